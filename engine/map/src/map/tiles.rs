//! A tile layer's storage: sparse, copy-on-write chunks, and a log of edits by which a renderer finds the dirty cells.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{IVec2, UVec2, uvec2};

use super::chunk::{CHUNK_SIDE, Chunk};
use super::{Area, Cell, MAX_GRID_SIDE, check_grid_size};
use crate::error::Error;
use crate::identity::Identity;

/// How far from the origin an infinite map may have a tile, in cells.
pub(crate) const MAX_REACH: u32 = 1 << 20;
/// Older edits are known only by their chunks.
const LOGGED_EDITS: usize = 4096;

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
    #[doc(hidden)]
    pub changes: u64,
    /// Holds every cell that has had a tile.
    #[doc(hidden)]
    pub used: Area,
    /// `None` on an infinite map.
    pub(crate) limit: Option<Area>,
    /// Clones share it until one of them changes.
    storage: Arc<Storage>,
}

#[derive(Clone, Default)]
struct Storage {
    /// The chunks that `slots` covers.
    reach: Area,
    /// For each chunk of `reach`, one more than its index in `chunks`, or 0 if it is empty.
    slots: Vec<u32>,
    chunks: Vec<Chunk>,
    /// Where each of `chunks` lies, and the layer's change count when it last changed.
    places: Vec<(Cell, u64)>,
    /// The cell of each of the last changes, as far back as each changed only one.
    edits: VecDeque<Cell>,
}

impl Tiles {
    pub(crate) fn within(limit: Option<Area>) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Empty cells, this many across and down. The default has no edge, for an infinite map.
    pub fn new(size: UVec2) -> Result<Self, Error> {
        check_grid_size(size).map(|()| Self::within(Some(size.into())))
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
        self.storage.chunk(chunk).map_or(Tile::EMPTY, |chunk| chunk.get(place))
    }

    /// Puts a tile in a cell, and says whether the layer has that cell. Only that cell is drawn again.
    ///
    /// An infinite layer takes any cell within 2²⁰ of the origin, until its tiles span [`MAX_GRID_SIDE`].
    pub fn set(&mut self, cell: Cell, tile: Tile) -> bool {
        self.set_row(cell, &[tile.0])
    }

    /// Each cell that has a tile, a chunk at a time.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, Tile)> {
        self.storage.chunks.iter().zip(&self.storage.places).flat_map(|(chunk, &(place, _))| {
            let cells = Area::from(place).of_blocks(CHUNK_SIDE).cells();
            cells.zip(chunk.iter()).filter(|&(_, tile)| tile != Tile::EMPTY)
        })
    }

    /// The blocks of 16×16 cells that hold a tile, in reading order. Tiled frames and saves infinite maps by them.
    pub(crate) fn blocks(&self) -> Vec<Area> {
        let quarters = self.storage.places.iter().flat_map(|&(place, _)| Area::from(place).of_blocks(2).cells());
        let mut blocks: Vec<Area> = quarters.map(|quarter| Area::from(quarter).of_blocks(CHUNK_SIDE / 2)).collect();
        blocks.retain(|block| block.cells().any(|cell| self.get(cell) != Tile::EMPTY));
        blocks.sort_by_key(|block| (block.first.y, block.first.x));
        blocks
    }

    /// The tiles of each chunk that has an id from `first` up.
    pub(crate) fn in_chunks_from_id(&self, first: u32) -> impl Iterator<Item = Tile> {
        self.storage.chunks.iter().filter(move |chunk| chunk.highest_id() >= first).flat_map(Chunk::iter)
    }

    /// How many chunks its index has room for.
    pub(crate) fn slot_count(&self) -> usize {
        self.storage.slots.len()
    }

    #[doc(hidden)]
    pub fn chunk_count(&self) -> usize {
        self.storage.chunks.len()
    }

    /// The chunks that it has among these cells.
    #[doc(hidden)]
    pub fn chunks_in(&self, cells: Area) -> impl Iterator<Item = Cell> {
        cells.intersection(self.used).in_blocks(CHUNK_SIDE).cells().filter(|&chunk| self.storage.slot(chunk).is_some())
    }

    /// Visits the tiles of `count` cells in a line, each with its index in that. Empty chunks cost one step.
    #[inline]
    #[doc(hidden)]
    pub fn for_each_along(&self, first: Cell, step: IVec2, count: u32, mut visit: impl FnMut(u32, Tile)) {
        const LAST: i32 = CHUNK_SIDE as i32 - 1;
        let steps_left = |at: i32, step: i32| match step {
            0 => LAST,
            1.. => (LAST - (at & LAST)) / step,
            _ => (at & LAST) / -step,
        };
        let mut done = 0;
        while done < count {
            let cell = first.coordinates() + step * done as i32;
            let length = (count - done).min(1 + steps_left(cell.x, step.x).min(steps_left(cell.y, step.y)) as u32);
            let (chunk, place) = locate(cell.into());
            if let Some(chunk) = self.storage.chunk(chunk) {
                let stride = step.y * CHUNK_SIDE as i32 + step.x;
                chunk.for_each_along(place, stride, length, |index, tile| visit(done + index, tile));
            }
            done += length;
        }
    }

    /// Areas that hold every cell that changed after `changes` was `seen`: those cells if they are few, or else their chunks.
    #[doc(hidden)]
    pub fn changed_since(&self, seen: u64) -> impl Iterator<Item = Area> {
        let Storage { edits, places, .. } = &*self.storage;
        let (cells, chunks) = match (edits.len() as u64).checked_sub(self.changes - seen) {
            Some(first) => (edits.range(first as usize..), &[][..]),
            None => (edits.range(..0), &places[..]),
        };
        let chunks = chunks.iter().filter(move |&&(_, changed)| changed > seen);
        cells.map(|&cell| cell.into()).chain(chunks.map(|&(chunk, _)| Area::from(chunk).of_blocks(CHUNK_SIDE)))
    }

    /// Sets cells from `first` on to the right. If any is outside the layer, it sets none.
    pub(crate) fn set_row(&mut self, first: Cell, row: &[u32]) -> bool {
        let run = Area { first, size: uvec2(row.len() as u32, 1) };
        if first.coordinates().as_i64vec2().abs().max_element() > i64::from(MAX_REACH)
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
        let storage = Arc::make_mut(&mut self.storage);
        let (mut cell, mut rest) = (first, row);
        while !rest.is_empty() {
            let (chunk, place) = locate(cell);
            let part;
            (part, rest) = rest.split_at(rest.len().min(CHUNK_SIDE as usize - place % CHUNK_SIDE as usize));
            cell.x += part.len() as i32;
            let slot = match storage.slot(chunk) {
                Some(slot) => slot,
                None if part.iter().all(|&tile| tile == 0) => continue,
                None => storage.add_chunk(chunk, self.used, self.limit),
            };
            if storage.chunks[slot].set(place, part) {
                self.changes += 1;
                storage.places[slot].1 = self.changes;
                storage.log_edit(run);
            }
        }
        true
    }
}

impl Storage {
    #[inline]
    fn slot(&self, chunk: Cell) -> Option<usize> {
        let slot = self.reach.contains(chunk).then(|| self.slots[self.slot_index(chunk)])?;
        (slot as usize).checked_sub(1)
    }

    #[inline]
    fn chunk(&self, chunk: Cell) -> Option<&Chunk> {
        self.slot(chunk).map(|slot| &self.chunks[slot])
    }

    #[inline]
    fn slot_index(&self, chunk: Cell) -> usize {
        let Cell { x, y } = self.reach.relative(chunk);
        y as usize * self.reach.size.x as usize + x as usize
    }

    fn log_edit(&mut self, cells: Area) {
        if cells.size != UVec2::ONE {
            return self.edits.clear();
        }
        if self.edits.len() == LOGGED_EDITS {
            self.edits.pop_front();
        }
        self.edits.push_back(cells.first);
    }

    fn add_chunk(&mut self, chunk: Cell, used: Area, limit: Option<Area>) -> usize {
        if !self.reach.contains(chunk) {
            // Room to spare, so that a layer that grows steadily is seldom laid out anew.
            let needed = used.in_blocks(CHUNK_SIDE);
            let spare = (needed.size / 4 + 1).as_ivec2();
            let roomy = Area::spanning(needed.first.offset(-spare.x, -spare.y), needed.last().offset(spare.x, spare.y));
            self.reach = limit.map_or(roomy, |limit| limit.in_blocks(CHUNK_SIDE));
            self.slots = vec![0; self.reach.size.element_product() as usize];
            for slot in 0..self.places.len() {
                let index = self.slot_index(self.places[slot].0);
                self.slots[index] = slot as u32 + 1;
            }
        }
        self.chunks.push(Chunk::empty());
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
