//! Deterministic random numbers (SplitMix64), and the state hash that is built on them.

use fogline_map::map::Cell;
use glam::{UVec2, Vec2};

/// A seeded generator (SplitMix64). It is our own so that no update of a crate can change a map or a replay.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Random(u64);

impl Random {
    /// A generator whose numbers depend only on `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Sixty-four random bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A whole number from 0 to one less than `limit`.
    pub fn below(&mut self, limit: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(limit)) >> 32) as u32
    }

    /// A number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A point with each coordinate from `-reach` to `reach`.
    pub fn offset(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.between(-reach, reach), self.between(-reach, reach))
    }

    /// Any cell of a grid of this size.
    pub fn cell(&mut self, size: UVec2) -> Cell {
        UVec2::new(self.below(size.x), self.below(size.y)).into()
    }

    /// Any one of `items`, which is not empty.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len() as u32) as usize]
    }
}

/// A state hash, to detect desyncs. Unlike the standard hasher, it is the same on every platform and in every build.
#[doc(alias = "checksum")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Digest {
    /// Mixes in a number.
    #[must_use]
    pub fn and(self, value: impl Into<u64>) -> Self {
        Self(Random::new(self.0.rotate_left(23) ^ value.into()).bits())
    }

    /// Mixes in a cell.
    #[must_use]
    pub fn and_cell(self, cell: Cell) -> Self {
        self.and(u64::from(cell.x.cast_unsigned()) << 32 | u64::from(cell.y.cast_unsigned()))
    }

    /// Mixes in a position, to the last bit.
    #[must_use]
    pub fn and_point(self, point: Vec2) -> Self {
        self.and(point.x.to_bits()).and(point.y.to_bits())
    }
}
