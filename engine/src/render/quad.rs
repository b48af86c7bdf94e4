//! Textured quads as parallelograms, and snapping them to pixels.

use fogline_map::picture::Sheet;
use glam::{BVec2, Vec2};

use super::view::Projection;

/// Where a picture lies: its top left corner, and its two sides from there. That covers any scale, flip and turn.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    pub(crate) corner: Vec2,
    pub(crate) across: Vec2,
    pub(crate) down: Vec2,
}

impl Quad {
    pub(crate) fn upright(corner: Vec2, size: Vec2) -> Self {
        Self { corner, across: size * Vec2::X, down: size * Vec2::Y }
    }

    /// The centre and the half-size of its AABB.
    #[inline]
    pub(crate) fn extent(self) -> (Vec2, Vec2) {
        (self.corner + (self.across + self.down) / 2.0, (self.across.abs() + self.down.abs()) / 2.0)
    }

    #[inline]
    pub(crate) fn shows(self, projection: Projection) -> bool {
        let (centre, reach) = self.extent();
        projection.shows(centre, reach)
    }

    #[inline]
    pub(crate) fn flipped(mut self, flip: BVec2) -> Self {
        if flip.x {
            (self.corner, self.across) = (self.corner + self.across, -self.across);
        }
        if flip.y {
            (self.corner, self.down) = (self.corner + self.down, -self.down);
        }
        self
    }

    /// Where a part of a picture of `whole` texels lies. Multiplying first keeps whole numbers whole.
    pub(crate) fn part(self, start: Vec2, size: Vec2, whole: Vec2) -> Self {
        let along = |texels: Vec2| (self.across * texels.x / whole.x, self.down * texels.y / whole.y);
        let ((right, below), (across, down)) = (along(start), along(size));
        Self { corner: self.corner + right + below, across, down }
    }

    /// Shrinks it to a frame of `texels`. A frame at the edge of its sheet may be smaller than the others.
    pub(crate) fn of_frame(self, sheet: &Sheet, texels: Vec2) -> Self {
        let whole = sheet.frame_size().as_vec2();
        if texels == whole { self } else { self.part(Vec2::ZERO, texels, whole) }
    }

    fn is_upright(self) -> bool {
        self.across.y == 0.0 && self.down.x == 0.0 || self.across.x == 0.0 && self.down.y == 0.0
    }

    /// Snaps it to whole pixels, if that leaves nothing to filter. Otherwise its corners snap to a sub-pixel grid, on
    /// which sums are exact, so that its neighbours meet it with no crack.
    pub(crate) fn snapped(self, texels: Vec2) -> Self {
        const STEPS_PER_PIXEL: f32 = 64.0;
        let moved = Self { corner: nearest_pixel(self.corner), ..self };
        if moved.is_exact(texels) {
            return moved;
        }
        let on_grid = |at: Vec2| (at * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL;
        let corner = on_grid(self.corner);
        Self {
            corner,
            across: on_grid(self.corner + self.across) - corner,
            down: on_grid(self.corner + self.down) - corner,
        }
    }

    /// Whether each of its `texels` covers whole pixels.
    pub(crate) fn is_exact(self, texels: Vec2) -> bool {
        let is_whole = |vector: Vec2| vector == vector.as_ivec2().as_vec2();
        self.is_upright() && is_whole(self.corner) && is_whole(self.across / texels.x) && is_whole(self.down / texels.y)
    }
}

/// Halves go up on both sides of zero. `floor` would be a library call on plain x86-64.
#[inline]
pub(crate) fn nearest_pixel(at: Vec2) -> Vec2 {
    let raised = at + 0.5;
    let truncated = raised.as_ivec2().as_vec2();
    Vec2::select(truncated.cmpgt(raised), truncated - 1.0, truncated)
}
