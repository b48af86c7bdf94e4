//! RGBA colours.

/// Red, green, blue and alpha, as a picture stores them. Blending works on these values, as it does in Tiled.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable, serde::Serialize, serde::Deserialize,
)]
#[repr(transparent)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// Opaque white. As a tint, it changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Black with an alpha of 0.
    pub const TRANSPARENT: Self = Self([0; 4]);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r, g, b, 255])
    }

    /// This colour with its alpha multiplied by `opacity`.
    pub const fn faded(mut self, opacity: f32) -> Self {
        self.0[3] = (self.0[3] as f32 * opacity + 0.5) as u8;
        self
    }
}
