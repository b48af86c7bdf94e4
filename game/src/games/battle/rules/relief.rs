//! What the ground does besides slowing units: it blocks sight, hides them, and lifts them.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, Grid};

use crate::procgen::land::Lie;

pub struct Relief(pub Grid<Lie>);

impl Relief {
    pub fn of(&self, cell: Cell) -> Lie {
        self.0.get(cell).copied().unwrap_or_default()
    }

    #[inline]
    pub fn at(&self, place: Vec2) -> Lie {
        // No position is negative, and `floor` may be a call.
        self.of(place.as_ivec2().into())
    }

    /// 1 from higher ground, -1 from lower, and otherwise 0.
    pub fn advantage(&self, from: Vec2, to: Vec2) -> f32 {
        self.at(from).height.cmp(&self.at(to).height) as i8 as f32
    }
}
