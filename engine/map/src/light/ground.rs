//! The geometry that light needs of a layout, in one form for squares, diamonds and hexagons.

use glam::{DAffine2, DVec2, IVec2, Vec2, ivec2, vec2};

use crate::map::{Area, Lattice, Layout, Orientation};
use crate::rect::Rect;

/// Places on the ground are in cells, along the axes of the [`Lattice`].
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Ground {
    pub lattice: Lattice,
    pub to_world: DAffine2,
    pub from_world: DAffine2,
    /// Multiplies a move in the world, so that what is round on the ground is round.
    pub stretch: Vec2,
    /// A cell has a corner at `(tip, tip)` from its middle: ½ for a square, and ⅓ for a regular hexagon.
    pub tip: f32,
}

#[doc(hidden)]
impl Ground {
    /// The steps to a hexagon's neighbours, in order round it. A square lacks the third and the sixth.
    pub const STEPS: [IVec2; 6] = [ivec2(1, 0), ivec2(0, 1), ivec2(-1, 1), ivec2(-1, 0), ivec2(0, -1), ivec2(1, -1)];

    pub fn new(layout: &Layout) -> Self {
        let (to_world, tile) = (layout.ground_to_world(), layout.tile_size().as_vec2());
        let is_slanted = matches!(layout.orientation(), Orientation::Isometric | Orientation::Staggered(_));
        Self {
            lattice: layout.lattice(),
            to_world,
            from_world: to_world.inverse(),
            stretch: vec2(1.0, if is_slanted { tile.x / tile.y } else { 1.0 }),
            tip: layout.tip(),
        }
    }

    pub fn has_hexagons(&self) -> bool {
        self.tip < 0.5
    }

    /// A cell's corners, from its middle. The side to each of [`STEPS`](Self::STEPS) ends at the corner of the same index.
    pub fn corners(&self) -> [Vec2; 6] {
        let (near, far) = (self.tip, 1.0 - self.tip);
        [vec2(near, near), vec2(-near, far), vec2(-far, near), vec2(-near, -near), vec2(near, -far), vec2(far, -near)]
    }

    /// The cell that holds a place.
    pub fn axial_at(&self, place: DVec2) -> IVec2 {
        let (axial, part) = (place.floor().as_ivec2(), (place - place.floor()).as_vec2() - 0.5);
        let past = 2.0 * self.tip * part + (1.0 - 2.0 * self.tip) * vec2(part.y, part.x);
        if past.abs().max_element() <= self.tip {
            return axial;
        }
        let axis = if part.x.abs() > part.y.abs() { IVec2::X } else { IVec2::Y };
        axial.saturating_add(axis * part.signum().as_ivec2())
    }

    /// The axial coordinates of the cells that a part of the world touches.
    pub fn axials_around(&self, world: Rect) -> Area {
        let middle = self.from_world.transform_point2(world.centre().as_dvec2());
        let reach = self.from_world.matrix2.abs() * world.size().as_dvec2() / 2.0 + f64::from(0.5 - self.tip);
        // Far past any map, and small enough to add and to double.
        let cell = |at: DVec2| at.floor().as_ivec2().clamp(IVec2::splat(-1 << 28), IVec2::splat(1 << 28)).into();
        Area::spanning(cell(middle - reach), cell(middle + reach))
    }
}
