//! The fonts, and the style of a label.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScaleFont};
use fogline_map::colour::Colour;
use glam::Vec2;

use super::layout::{LayoutOptions, TextLayout};

/// A font at one size.
pub(crate) type Face = PxScaleFont<&'static FontRef<'static>>;

/// The largest size on the screen at which any glyph fits in a block of the glyph cache.
pub(crate) const MAX_PIXELS: f32 = 256.0;

/// Regular, then bold.
static FONTS: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("an embedded font"))
});

/// How text looks. The font is DejaVu Sans.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct TextStyle {
    size: f32,
    pub(super) colour: Colour,
    pub(super) anchor: Vec2,
    pub(super) bold: bool,
    wrap: Option<f32>,
}

impl TextStyle {
    /// `size` is the font's em, in world pixels. On the screen it is rounded, and at most 256 pixels.
    pub const fn new(size: f32, colour: Colour) -> Self {
        Self { size, colour, anchor: Vec2::ZERO, bold: false, wrap: None }
    }

    /// The point of the text that is at the position, from (0, 0) at the top left to (1, 1). Lines align likewise.
    pub const fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// The bold face.
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// Breaks lines that would be wider than this many world pixels: after a space, a hyphen or a slash, or else anywhere.
    pub const fn wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }

    /// The em on the target, in whole pixels.
    pub(super) fn pixels(self, zoom: f32) -> u16 {
        (self.size * zoom).round().min(MAX_PIXELS) as u16
    }

    pub(crate) fn face(self, em: f32) -> Face {
        let font = &FONTS[usize::from(self.bold)];
        font.as_scaled(em * font.height_unscaled() / font.units_per_em().unwrap_or(1.0))
    }

    /// Equal for styles that lay out a label alike.
    pub(super) fn layout_key(self, zoom: f32) -> [u32; 4] {
        let wrap = self.wrap.map_or(f32::INFINITY, |width| width * zoom);
        [
            u32::from(self.pixels(zoom)) << 1 | u32::from(self.bold),
            self.anchor.x.to_bits(),
            self.anchor.y.to_bits(),
            wrap.to_bits(),
        ]
    }

    /// Lays out a label in target pixels.
    pub(super) fn lay_out(self, text: &str, zoom: f32, layout: &mut TextLayout) {
        let options =
            LayoutOptions { wrap: self.wrap.map(|width| width * zoom), justify: false, kerning: true, snap: true };
        layout.set(&self.face(self.pixels(zoom).into()), text.lines(), options);
    }

    /// A label's size in target pixels.
    pub(crate) fn measure(self, text: &str, zoom: f32) -> Vec2 {
        let mut layout = TextLayout::default();
        self.lay_out(text, zoom, &mut layout);
        layout.size()
    }
}
