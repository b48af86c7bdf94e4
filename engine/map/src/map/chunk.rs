//! A square of a layer's cells, stored in the narrowest integers that hold its tiles.

use super::Tile;

#[doc(hidden)]
pub const CHUNK_SIDE: u32 = 32;
const CELLS: usize = (CHUNK_SIDE * CHUNK_SIDE) as usize;

/// Tiles in reading order.
#[derive(Clone)]
pub(super) enum Chunk {
    U8(Box<[u8; CELLS]>),
    U16(Box<[u16; CELLS]>),
    U32(Box<[u32; CELLS]>),
}

/// Compiles `$body` once for each width, so that its loops do not branch on that.
macro_rules! with_cells {
    ($chunk:expr, $cells:ident => $body:expr) => {
        match $chunk {
            Chunk::U8($cells) => $body,
            Chunk::U16($cells) => $body,
            Chunk::U32($cells) => $body,
        }
    };
}

fn tile(stored: impl Into<u32>) -> Tile {
    Tile(stored.into())
}

impl Chunk {
    pub(super) fn empty() -> Self {
        Self::U8(Box::new([0; CELLS]))
    }

    #[inline]
    pub(super) fn get(&self, place: usize) -> Tile {
        with_cells!(self, cells => tile(cells[place]))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Tile> {
        (0..CELLS).map(|place| self.get(place))
    }

    pub(super) fn highest_id(&self) -> u32 {
        with_cells!(self, cells => cells.iter().fold(0, |highest, &stored| highest.max(tile(stored).id())))
    }

    /// Visits `count` cells that lie `stride` apart, leaving out the empty ones.
    #[inline]
    pub(super) fn for_each_along(&self, place: usize, stride: i32, count: u32, mut visit: impl FnMut(u32, Tile)) {
        with_cells!(self, cells => {
            for index in 0..count {
                let found = tile(cells[(place as i32 + stride * index as i32) as usize % CELLS]);
                if found != Tile::EMPTY {
                    visit(index, found);
                }
            }
        })
    }

    /// Sets cells from `place` on, and says whether any changed.
    pub(super) fn set(&mut self, place: usize, row: &[u32]) -> bool {
        let bits = row.iter().fold(0, |bits, tile| bits | tile);
        match self {
            Self::U8(cells) if bits > u16::MAX.into() => *self = Self::U32(Box::new(cells.map(u32::from))),
            Self::U8(cells) if bits > u8::MAX.into() => *self = Self::U16(Box::new(cells.map(u16::from))),
            Self::U16(cells) if bits > u16::MAX.into() => *self = Self::U32(Box::new(cells.map(u32::from))),
            _ => {}
        }
        let mut differences = 0;
        with_cells!(self, cells => {
            for (stored, &new) in cells[place..].iter_mut().zip(row) {
                differences |= tile(*stored).0 ^ new;
                *stored = new as _;
            }
        });
        differences != 0
    }
}
