use glam::UVec2;

use crate::map::{Cell, Grid};

/// When each chunk of a layer last changed. Readers keep their own place, so any number of renderers can follow.
#[doc(hidden)]
pub struct Changes {
    latest: u64,
    rows: Vec<u64>,
    chunks: Grid<u64>,
}

impl Changes {
    pub(crate) fn new(chunks: UVec2) -> Self {
        Self { latest: 0, rows: vec![0; chunks.y as usize], chunks: Grid::filled(chunks, 0) }
    }

    pub(crate) fn mark(&mut self, chunk: Cell) {
        self.latest += 1;
        self.rows[chunk.y as usize] = self.latest;
        self.chunks[chunk] = self.latest;
    }

    #[doc(hidden)]
    pub fn latest(&self) -> u64 {
        self.latest
    }

    /// The chunks that changed after `seen`, in reading order. Rows without a change are not read.
    #[doc(hidden)]
    pub fn since(&self, seen: u64) -> impl Iterator<Item = Cell> {
        let rows = if self.latest > seen { &self.rows[..] } else { &[] };
        let last_column = self.chunks.size().x as i32 - 1;
        (0..)
            .zip(rows)
            .filter(move |&(_, &changed)| changed > seen)
            .flat_map(move |(y, _)| Cell::block(Cell::new(0, y), Cell::new(last_column, y)))
            .filter(move |&chunk| self.chunks[chunk] > seen)
    }
}
