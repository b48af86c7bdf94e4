//! Formation shapes, and the slots that each gives a number of units.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::nav::Costs;

/// The distance between neighbours in a rank or a file. Another formation's files fit in between.
pub const SPACING: f32 = 1.2;

/// How a formation stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// As wide as it is deep.
    #[default]
    Block,
    /// About six times as wide as it is deep.
    Line,
    /// About six times as deep as it is wide.
    Column,
    /// One in front, and one more in each rank behind.
    Wedge,
    /// A block with every other place left empty, like the black squares of a chessboard.
    Loose,
}

impl Shape {
    /// Each shape, and its name in files and on the screen.
    pub const ALL: [(Self, &str); 5] = [
        (Self::Block, "block"),
        (Self::Line, "line"),
        (Self::Column, "column"),
        (Self::Wedge, "wedge"),
        (Self::Loose, "loose"),
    ];

    /// Its name in files and on the screen.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The shape with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|&(_, own)| own == name).map(|(shape, _)| shape)
    }
}

/// A place in a formation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Slot {
    /// From the formation's centre: x is forward, and y is to the right.
    pub offset: Vec2,
    /// Counted from the front.
    pub rank: u32,
    /// Counted from the left.
    pub file: u32,
}

/// The slots of a formation, rank by rank.
#[derive(Clone, Debug)]
pub struct Ranks {
    slots: Vec<Slot>,
    files: u32,
}

impl Ranks {
    /// Slots for `count` units, in no more than `files` if that is given.
    pub fn new(shape: Shape, count: usize, files: Option<u32>) -> Self {
        let count = count.max(1) as u32;
        let thin = ((count as f32 / 6.0).sqrt().round() as u32).max(1);
        let usual = match shape {
            Shape::Block | Shape::Loose => (count - 1).isqrt() + 1,
            Shape::Line => count.div_ceil(thin),
            Shape::Column => thin.max(1 + u32::from(count > 5)),
            Shape::Wedge => count,
        };
        let widest = (8 * u64::from(count)).isqrt().div_ceil(2) as u32;
        let files = files.unwrap_or(usual).clamp(1, if shape == Shape::Wedge { widest } else { count });
        let mut slots = Vec::with_capacity(count as usize);
        for rank in 0.. {
            let length =
                files.min(count - slots.len() as u32).min(if shape == Shape::Wedge { rank + 1 } else { files });
            if length == 0 {
                break;
            }
            // A short rank stands in the files of the others, except in a wedge.
            let first = (files - length) / 2;
            let left = if shape == Shape::Wedge { (files - length) as f32 / 2.0 } else { first as f32 };
            let offset = |place: u32| vec2(-(rank as f32), left + place as f32 - (files - 1) as f32 / 2.0) * SPACING;
            slots.extend((0..length).map(|place| Slot { offset: offset(place), rank, file: first + place }));
        }
        let half_depth = -slots[slots.len() - 1].offset.x / 2.0;
        let is_loose = shape == Shape::Loose && count > 1;
        for slot in &mut slots {
            slot.offset.x += half_depth;
            if is_loose {
                slot.file = 2 * slot.file + slot.rank % 2;
                slot.offset.y = (slot.file as f32 + 0.5 - files as f32) * SPACING;
            }
        }
        Self { slots, files: files << u8::from(is_loose) }
    }

    /// The slots, rank by rank and each rank from the left.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// How many stand side by side.
    pub fn files(&self) -> u32 {
        self.files
    }

    /// From the centre to the front rank, and to the outer files.
    pub fn half_size(&self) -> Vec2 {
        vec2(self.slots[0].offset.x, (self.files - 1) as f32 * SPACING / 2.0)
    }

    /// The slots' places on square cells. Slots that fall in a wall, or behind one, move to the open ground that is
    /// nearest to the centre on foot. The centre's cell must be open.
    pub fn fitted(&self, costs: &Costs, centre: Vec2, facing: Vec2) -> Vec<Vec2> {
        super::halt::places(costs, self, centre, facing)
    }

    /// Where the slots are, with nothing in their way. `facing` has a length of 1.
    pub fn placed(&self, centre: Vec2, facing: Vec2) -> impl Iterator<Item = Vec2> {
        self.slots.iter().map(move |slot| centre + facing.rotate(slot.offset))
    }
}
