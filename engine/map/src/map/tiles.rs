//! A tile layer's storage: sparse chunks, each with a change count by which a renderer finds the dirty ones.

use glam::{IVec2, UVec2, uvec2};

use super::{Area, Cell, MAX_GRID_SIDE, check_grid_size};
use crate::error::Error;
use crate::identity::Identity;

#[doc(hidden)]
pub const CHUNK_SIDE: u32 = 32;
/// How far from the origin an infinite map may have a tile, in cells.
pub(crate) const MAX_REACH: u32 = 1 << 20;

/// Tiles in reading order.
#[doc(hidden)]
pub type Chunk = [u32; (CHUNK_SIDE * CHUNK_SIDE) as usize];

/// What is in a cell: a tile's id in its map (Tiled's gid), with its flips in the top four bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile(pub u32);

impl Tile {
    /// No tile.
    pub const EMPTY: Self = Self(0);
    /// Mirrors left and right.
    pub const FLIP_X: u32 = 1 << 31;
    /// Mirrors top and bottom.
    pub const FLIP_Y: u32 = 1 << 30;
    /// Swaps x and y, before the other flips. On a hexagonal map it turns by 60° instead, after them.
    pub const FLIP_DIAGONAL: u32 = 1 << 29;
    /// Turns by 120°, on a hexagonal map.
    pub const TURN_120: u32 = 1 << 28;

    /// The id without the flips. 0 is no tile.
    pub const fn id(self) -> u32 {
        self.0 & (Self::TURN_120 - 1)
    }

    /// Whether it has this flip.
    pub const fn has(self, flip: u32) -> bool {
        self.0 & flip != 0
    }

    /// The tile `id`, with this one's flips.
    #[must_use]
    pub const fn with_id(self, id: u32) -> Self {
        Self(self.0 - self.id() + Self(id).id())
    }
}

/// How a layer's tiles are written in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// An XML element for each. JSON has no such form, and uses a plain array.
    Xml,
    /// Numbers with commas between them.
    #[default]
    Csv,
    /// Base64, not compressed.
    Base64,
    /// Base64 of zlib.
    Zlib,
    /// Base64 of gzip.
    Gzip,
    /// Base64 of Zstandard.
    Zstd,
}

/// The cells of a tile layer. They are kept in chunks of 32×32, and empty chunks take no room.
#[derive(Clone, Default)]
pub struct Tiles {
    /// How they are saved.
    pub encoding: Encoding,
    #[doc(hidden)]
    pub identity: Identity,
    /// The chunks that `slots` covers.
    #[doc(hidden)]
    pub reach: Area,
    /// For each chunk of `reach`, one more than its index in `chunks`, or 0 if it is empty.
    #[doc(hidden)]
    pub slots: Vec<u32>,
    /// Boxed, so that a layer grows without copying, and with no room to spare.
    #[doc(hidden)]
    pub chunks: Vec<Box<Chunk>>,
    /// Where each of `chunks` lies, and the value of `changes` when it last changed.
    #[doc(hidden)]
    pub places: Vec<(Cell, u64)>,
    #[doc(hidden)]
    pub changes: u64,
    /// Holds every cell that has had a tile.
    #[doc(hidden)]
    pub used: Area,
    /// `None` on an infinite map.
    pub(crate) limit: Option<Area>,
}

impl Tiles {
    /// Empty cells, this many across and down. The default has no edge, for an infinite map.
    pub fn new(size: UVec2) -> Result<Self, Error> {
        check_grid_size(size).map(|()| Self { limit: Some(size.into()), ..Self::default() })
    }

    /// The tile that `tile` gives for each cell.
    pub fn from_fn(size: UVec2, mut tile: impl FnMut(Cell) -> Tile) -> Result<Self, Error> {
        let (mut tiles, mut row) = (Self::new(size)?, Vec::new());
        for y in 0..size.y as i32 {
            row.clear();
            row.extend((0..size.x as i32).map(|x| tile(Cell::new(x, y)).0));
            tiles.set_row(Cell::new(0, y), &row);
        }
        Ok(tiles)
    }

    /// The tile in a cell. Those outside the layer are empty.
    #[inline]
    pub fn get(&self, cell: Cell) -> Tile {
        let (chunk, place) = locate(cell);
        Tile(self.slot(chunk).map_or(0, |slot| self.chunks[slot][place]))
    }

    /// Puts a tile in a cell, and says whether the layer has that cell. Only its chunk is uploaded again.
    ///
    /// An infinite layer takes any cell within 2²⁰ of the origin, until its tiles span [`MAX_GRID_SIDE`].
    pub fn set(&mut self, cell: Cell, tile: Tile) -> bool {
        self.set_row(cell, &[tile.0])
    }

    /// Each cell that has a tile, a chunk at a time.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, Tile)> {
        self.chunks.iter().zip(&self.places).flat_map(|(chunk, &(place, _))| {
            let cells = Area::from(place).of_blocks(CHUNK_SIDE).cells();
            cells.zip(chunk.iter().copied().map(Tile)).filter(|&(_, tile)| tile != Tile::EMPTY)
        })
    }

    /// The blocks of 16×16 cells that hold a tile, in reading order. Tiled frames and saves infinite maps by them.
    pub(crate) fn blocks(&self) -> Vec<Area> {
        let quarters = self.places.iter().flat_map(|&(place, _)| Area::from(place).of_blocks(2).cells());
        let mut blocks: Vec<Area> = quarters.map(|quarter| Area::from(quarter).of_blocks(CHUNK_SIDE / 2)).collect();
        blocks.retain(|block| block.cells().any(|cell| self.get(cell) != Tile::EMPTY));
        blocks.sort_by_key(|block| (block.first.y, block.first.x));
        blocks
    }

    #[inline]
    #[doc(hidden)]
    pub fn slot(&self, chunk: Cell) -> Option<usize> {
        let slot = self.reach.contains(chunk).then(|| self.slots[self.slot_index(chunk)])?;
        (slot as usize).checked_sub(1)
    }

    #[doc(hidden)]
    pub fn slot_index(&self, chunk: Cell) -> usize {
        let Cell { x, y } = self.reach.relative(chunk);
        y as usize * self.reach.size.x as usize + x as usize
    }

    /// The slots of the dirty chunks: those that changed after `changes` was `seen`.
    #[doc(hidden)]
    pub fn changed_since(&self, seen: u64) -> impl Iterator<Item = usize> {
        (0..if self.changes > seen { self.places.len() } else { 0 }).filter(move |&slot| self.places[slot].1 > seen)
    }

    /// Sets cells from `first` on to the right. If any is outside the layer, it sets none.
    pub(crate) fn set_row(&mut self, first: Cell, row: &[u32]) -> bool {
        let run = Area { first, size: uvec2(row.len() as u32, 1) };
        if first.coordinates().as_i64vec2().abs().max_element() > MAX_REACH.into()
            || self.limit.is_some_and(|limit| limit.intersection(run) != run)
        {
            return false;
        }
        let filled = row.iter().position(|&tile| tile != 0).zip(row.iter().rposition(|&tile| tile != 0));
        if let Some((left, right)) = filled {
            let used = self.used.union(Area::spanning(first.offset(left as i32, 0), first.offset(right as i32, 0)));
            if used.size.max_element() > MAX_GRID_SIDE {
                return false;
            }
            self.used = used;
        }
        let (mut cell, mut rest) = (first, row);
        while !rest.is_empty() {
            let (chunk, place) = locate(cell);
            let part;
            (part, rest) = rest.split_at(rest.len().min(CHUNK_SIDE as usize - place % CHUNK_SIDE as usize));
            cell.x += part.len() as i32;
            let slot = match self.slot(chunk) {
                Some(slot) => slot,
                None if part.iter().all(|&tile| tile == 0) => continue,
                None => self.add_chunk(chunk),
            };
            let stored = &mut self.chunks[slot][place..][..part.len()];
            if stored != part {
                stored.copy_from_slice(part);
                self.changes += 1;
                self.places[slot].1 = self.changes;
            }
        }
        true
    }

    fn add_chunk(&mut self, chunk: Cell) -> usize {
        if !self.reach.contains(chunk) {
            // Room to spare, so that a layer that grows steadily is seldom laid out anew.
            let needed = self.used.in_blocks(CHUNK_SIDE);
            let spare = (needed.size / 4 + 1).as_ivec2();
            let roomy = Area::spanning(needed.first.offset(-spare.x, -spare.y), needed.last().offset(spare.x, spare.y));
            self.reach = self.limit.map_or(roomy, |limit| limit.in_blocks(CHUNK_SIDE));
            self.slots = vec![0; self.reach.size.element_product() as usize];
            for slot in 0..self.places.len() {
                let index = self.slot_index(self.places[slot].0);
                self.slots[index] = slot as u32 + 1;
            }
        }
        self.chunks.push(Box::new([0; _]));
        self.places.push((chunk, 0));
        let index = self.slot_index(chunk);
        self.slots[index] = self.chunks.len() as u32;
        self.chunks.len() - 1
    }
}

/// A cell's chunk, and its place in that.
#[inline]
fn locate(cell: Cell) -> (Cell, usize) {
    let IVec2 { x, y } = cell.coordinates() & (CHUNK_SIDE as i32 - 1);
    ((cell.coordinates() >> CHUNK_SIDE.ilog2()).into(), (y * CHUNK_SIDE as i32 + x) as usize)
}
