//! How crowded each cell is. Those who press towards a fight wait their turn where it is full, and so keep some order.

use fogline_engine::glam::{UVec2, Vec2, vec2};
use fogline_engine::{Cell, Grid};

/// Nobody steps towards a cell that has this many.
const FULL: u8 = 2;
/// How far ahead a unit looks, and the ways that it tries: straight on, and then to each side.
const AHEAD: f32 = 0.8;
const TURNS: [Vec2; 3] = [Vec2::X, vec2(0.6, 0.8), vec2(0.6, -0.8)];

pub struct Crush {
    counts: Grid<u8>,
    /// The cells to clear, so that the work does not grow with the map.
    occupied: Vec<Cell>,
}

impl Crush {
    pub fn new(size: UVec2) -> Self {
        Self { counts: Grid::filled(size, 0), occupied: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.occupied.drain(..).for_each(|cell| self.counts[cell] = 0);
    }

    #[inline]
    pub fn add(&mut self, cell: Cell) {
        let count = &mut self.counts[cell];
        self.occupied.extend((*count == 0).then_some(cell));
        *count = count.saturating_add(1);
    }

    /// A point to walk to that is more or less along `way`, unless there is no room. `leans_left` picks between the sides.
    #[inline]
    pub fn step(&self, from: Vec2, way: Vec2, leans_left: bool) -> Option<Vec2> {
        let (own, ahead) = (from.as_ivec2(), way.normalize_or_zero() * AHEAD);
        let side = vec2(1.0, if leans_left { -1.0 } else { 1.0 });
        let has_room = |place: &Vec2| {
            let cell = place.as_ivec2();
            self.counts.get(cell.into()).is_some_and(|&count| count - u8::from(cell == own) < FULL)
        };
        TURNS.into_iter().map(|turn| from + (turn * side).rotate(ahead)).find(has_room)
    }
}
