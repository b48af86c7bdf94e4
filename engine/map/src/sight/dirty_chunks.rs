//! Dirty tracking for the fog's chunks, by change counts.

use glam::UVec2;

use crate::map::{Cell, Grid};

/// When each chunk last changed. Each renderer keeps the count that it last saw, so any number can follow.
#[doc(hidden)]
pub struct DirtyChunks {
    latest: u64,
    rows: Vec<u64>,
    chunks: Grid<u64>,
}

impl DirtyChunks {
    pub(crate) fn new(chunks: UVec2) -> Self {
        Self { latest: 0, rows: vec![0; chunks.y as usize], chunks: Grid::filled(chunks, 0) }
    }

    pub(crate) fn mark(&mut self, chunk: Cell) {
        self.latest += 1;
        self.rows[chunk.y as usize] = self.latest;
        self.chunks[chunk] = self.latest;
    }

    pub(crate) fn mark_all(&mut self) {
        Cell::all(self.chunks.size()).for_each(|chunk| self.mark(chunk));
    }

    pub fn latest(&self) -> u64 {
        self.latest
    }

    /// The chunks that changed after `seen`, in reading order. Rows without a change are not read.
    pub fn since(&self, seen: u64) -> impl Iterator<Item = Cell> {
        let rows = if self.latest > seen { &self.rows[..] } else { &[] };
        let last_column = self.chunks.size().x as i32 - 1;
        let dirty_rows = (0..).zip(rows).filter(move |&(_, &changed)| changed > seen);
        let chunks = dirty_rows.flat_map(move |(y, _)| Cell::block(Cell::new(0, y), Cell::new(last_column, y)));
        chunks.filter(move |&chunk| self.chunks[chunk] > seen)
    }
}
