//! Lines, rectangles and circles. Each is a rounded box, anti-aliased by its signed distance.

use fogline_map::colour::Colour;
use fogline_map::rect::Rect;
use glam::Vec2;

use super::Canvas;
use super::layer::Projection;
use super::quad::Quad;
use super::sprites::{Instance, SpriteInput, SpriteRenderer, Traits};

/// In the second word of an instance's region, this marks a shape, and in the first too, a triangle. Mirrored in shapes.wgsl.
pub(super) const SHAPE: u32 = 1 << 31;

/// How a rectangle, a circle or a polygon is drawn. A [`Colour`] converts to a fill.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Paint {
    pub(super) colour: Colour,
    pub(super) outline: f32,
    corner_radius: f32,
}

impl Paint {
    /// Covers the whole shape.
    pub const fn fill(colour: Colour) -> Self {
        Self::outline(colour, 0.0)
    }

    /// Covers a band of this width inside the shape's edge.
    pub const fn outline(colour: Colour, width: f32) -> Self {
        Self { colour, outline: width, corner_radius: 0.0 }
    }

    /// Rounds a rectangle's corners.
    pub const fn rounded(self, corner_radius: f32) -> Self {
        Self { corner_radius, ..self }
    }
}

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        Self::fill(colour)
    }
}

impl Canvas<'_> {
    /// Draws a line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Colour) {
        let projection = self.state().projection;
        self.line_under(projection, [from, to], width, colour);
    }

    /// Draws a rectangle.
    pub fn rect(&mut self, rect: Rect, paint: impl Into<Paint>) {
        let projection = self.state().projection;
        self.rounded_box(projection, (rect.centre(), rect.size(), Vec2::X), paint.into());
    }

    /// Draws a disc or a ring.
    pub fn circle(&mut self, centre: Vec2, radius: f32, paint: impl Into<Paint>) {
        let projection = self.state().projection;
        self.rounded_box(projection, (centre, Vec2::splat(2.0 * radius), Vec2::X), paint.into().rounded(radius));
    }

    pub(super) fn line_under(&mut self, projection: Projection, [from, to]: [Vec2; 2], width: f32, colour: Colour) {
        let (axis, length) = (to - from).normalize_and_length();
        let size = Vec2::new(length + width, width);
        self.rounded_box(projection, (from.midpoint(to), size, axis), Paint::fill(colour).rounded(width));
    }

    /// Draws a box of `size` around `centre` in the world, whose width lies along the unit vector `axis`.
    pub(super) fn rounded_box(
        &mut self,
        projection: Projection,
        (centre, size, axis): (Vec2, Vec2, Vec2),
        paint: Paint,
    ) {
        let (centre, half_size) = (projection.to_target(centre), size.abs() * projection.zoom / 2.0);
        let radius = (paint.corner_radius * projection.zoom).min(half_size.min_element());
        let [radius, outline] =
            [radius, paint.outline * projection.zoom].map(|length| length.max(0.0).to_bits() & !SHAPE);
        let quad = Quad { corner: centre, across: axis, down: half_size };
        let instance = [Instance { quad, region: bytemuck::cast([radius, outline | SHAPE]), tint: paint.colour }];
        let shows = projection.shows(centre, half_size.x * axis.abs() + half_size.y * axis.perp().abs() + 1.0);
        self.layer::<SpriteRenderer>(SpriteInput::Unsorted(&instance[..shows.into()], Traits::SHAPE));
    }
}
