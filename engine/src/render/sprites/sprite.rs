//! The description of one sprite.

use fogline_map::colour::Colour;
use fogline_map::map::Blend;
use glam::{BVec2, Vec2};

use super::sort::Depth;

/// One frame of a [`Sheet`](crate::Sheet), placed in the world.
///
/// ```
/// # use fogline_engine::{Colour, Sprite, glam::vec2};
/// let guard = Sprite::new(3, vec2(80.0, 48.0)).anchor(vec2(0.5, 1.0)).flip_x(true).tint(Colour::hex(0xff8080));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    pub(crate) frame: u32,
    pub(crate) position: Vec2,
    pub(crate) anchor: Vec2,
    pub(crate) scale: Vec2,
    pub(crate) rotation: f32,
    pub(crate) tint: Colour,
    /// Its alpha is the amount.
    pub(crate) flash: Colour,
    pub(crate) blend: Blend,
    pub(crate) flip: BVec2,
    pub(crate) layer: i8,
    pub(crate) between_pixels: bool,
}

impl Sprite {
    /// A frame with its middle at `position`, whose y also sorts it.
    #[inline]
    pub const fn new(frame: u32, position: Vec2) -> Self {
        Self {
            frame,
            position,
            anchor: Vec2::splat(0.5),
            scale: Vec2::ONE,
            rotation: 0.0,
            tint: Colour::WHITE,
            flash: Colour::TRANSPARENT,
            blend: Blend::Normal,
            flip: BVec2::FALSE,
            layer: 0,
            between_pixels: false,
        }
    }

    /// The point that is at the position, from (0, 0) at the top left to (1, 1). The feet suit a sort by y.
    #[inline]
    pub const fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Scales about the anchor.
    #[inline]
    pub const fn scale(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }

    /// Turns clockwise about the anchor, in radians.
    #[inline]
    pub const fn rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Multiplies the colours and the alpha.
    #[inline]
    pub const fn tint(self, tint: Colour) -> Self {
        Self { tint, ..self }
    }

    /// Mixes its colours towards `colour`, by an `amount` from 0 to 1, as when it is hit. It keeps its shape, and costs no draw.
    #[inline]
    pub const fn flash(self, colour: Colour, amount: f32) -> Self {
        Self { flash: colour.faded(amount.clamp(0.0, 1.0)), ..self }
    }

    /// Sets how it mixes with what is behind it. [`Blend::Add`] costs no draw. With any other mode it keeps its place in the sort,
    /// and so ends the draw before and after it: give such sprites a [layer](Self::layer) of their own, and they are one draw.
    #[inline]
    pub const fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Mirrors left and right, in place.
    #[inline]
    pub const fn flip_x(mut self, flip: bool) -> Self {
        self.flip.x = flip;
        self
    }

    /// Mirrors top and bottom, in place.
    #[inline]
    pub const fn flip_y(mut self, flip: bool) -> Self {
        self.flip.y = flip;
        self
    }

    /// Among the sprites that it is sorted with, a higher layer is in front, whatever the y. The default is 0.
    ///
    /// A sprite is sorted with those drawn just before and after it. A shape or text between them parts them, unless all are
    /// drawn inside [`Canvas::sorted`](crate::Canvas::sorted).
    #[inline]
    pub const fn layer(self, layer: i8) -> Self {
        Self { layer, ..self }
    }

    /// Lets the sprite lie between screen pixels, for the smoothest slow motion. Otherwise one that is neither
    /// scaled nor turned goes to the nearest pixel, which is sharper and cheaper.
    #[inline]
    pub const fn between_pixels(self) -> Self {
        Self { between_pixels: true, ..self }
    }

    /// Whether it flashes or has a blend mode.
    #[inline(always)]
    pub(super) fn is_styled(&self) -> bool {
        self.flash.0[3] != 0 || self.blend != Blend::Normal
    }

    #[inline(always)]
    pub(super) fn depth(&self) -> Depth {
        Depth::new(self.layer, self.position.y)
    }

    /// Whether it goes to the nearest pixel, in a view that is not turned.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.rotation == 0.0 && self.scale == Vec2::ONE && !self.between_pixels
    }
}
