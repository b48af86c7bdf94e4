//! The enemies that a side sees, in two spatial hashes: a fine one for the crush of a fight, and a coarse one as wide as sight.

use fogline_engine::Cell;
use fogline_engine::glam::Vec2;
use fogline_map::spatial_hash::SpatialHash;

/// The sides of the hashes' cells, and so the longest query of each.
pub const NEAR: f32 = 2.5;
const FAR: f32 = 12.0;

#[derive(Default)]
pub struct Foes {
    /// Each one's index and position.
    all: Vec<(u32, Vec2)>,
    near: SpatialHash<(u32, Vec2)>,
    far: SpatialHash<(u32, Vec2)>,
}

fn cell_of(at: Vec2, side: f32) -> Cell {
    (at / side).as_ivec2().into()
}

impl Foes {
    pub fn clear(&mut self) {
        self.all.clear();
    }

    pub fn add(&mut self, index: usize, at: Vec2) {
        self.all.push((index as u32, at));
    }

    /// Call it after the last `add`.
    pub fn sort(&mut self) {
        if !self.all.is_empty() {
            for (hash, side) in [(&mut self.near, NEAR), (&mut self.far, FAR)] {
                hash.rebuild(self.all.len().max(64), self.all.iter().map(|&foe| (cell_of(foe.1, side), foe)));
            }
        }
    }

    /// Of those within `range`, the one with the lowest score. `score` is given each one's index and distance.
    #[inline]
    pub fn best(&self, at: Vec2, range: f32, score: impl Fn(usize, f32) -> Option<f32>) -> Option<usize> {
        if self.all.is_empty() {
            return None;
        }
        let (hash, side) = if range <= NEAR { (&self.near, NEAR) } else { (&self.far, FAR) };
        let (mut best, mut lowest) = (None, f32::INFINITY);
        for row in hash.around(cell_of(at, side)) {
            for &(index, place) in &hash.items()[row] {
                let squared = place.distance_squared(at);
                if squared <= range * range
                    && let Some(score) = score(index as usize, squared.sqrt()).filter(|&score| score < lowest)
                {
                    (best, lowest) = (Some(index as usize), score);
                }
            }
        }
        best
    }
}
