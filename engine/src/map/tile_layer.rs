use std::sync::Arc;

use glam::UVec2;

use super::{Cell, Changes, Grid, check_grid_size};
use crate::identity::Identity;
use crate::{Error, Picture, Sheet};

pub(crate) const CHUNK_SIDE: u32 = 32;
pub(crate) const MAX_TILE_SIDE: u32 = 2048;

/// Each cell's frame plus one, or 0, in reading order: the form that the shader reads.
pub(crate) type Chunk = [u32; (CHUNK_SIDE * CHUNK_SIDE) as usize];

/// A grid of a sheet's frames, with its top left corner at the world's origin. It takes one draw, whatever its size.
pub struct TileLayer {
    pub(crate) identity: Identity,
    /// Each chunk's place in `chunks`. Those that never held a tile share the first, which stays empty.
    pub(crate) slots: Grid<u32>,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) changes: Changes,
    sheet: Sheet,
    size: UVec2,
    translucent_tiles: u32,
}

impl TileLayer {
    /// An empty layer of `size` cells, each as large as a frame of `sheet`.
    pub fn new(sheet: &Sheet, size: UVec2) -> Result<Self, Error> {
        check_grid_size(size)?;
        if sheet.frame_size().max_element() > MAX_TILE_SIDE {
            let UVec2 { x, y } = sheet.frame_size();
            return Err(Error::Size(format!("a tile of {x}×{y} pixels is past the limit of {MAX_TILE_SIDE} a side")));
        }
        let chunks = (size + CHUNK_SIDE - 1) / CHUNK_SIDE;
        Ok(Self {
            identity: Identity::default(),
            slots: Grid::filled(chunks, 0),
            chunks: vec![[0; _]],
            changes: Changes::new(chunks),
            sheet: sheet.clone(),
            size,
            translucent_tiles: 0,
        })
    }

    /// A layer with the frame that `tile` gives for each cell.
    pub fn from_fn(sheet: &Sheet, size: UVec2, mut tile: impl FnMut(Cell) -> Option<u32>) -> Result<Self, Error> {
        let mut layer = Self::new(sheet, size)?;
        Cell::all(size).for_each(|cell| layer.set(cell, tile(cell)));
        Ok(layer)
    }

    /// Cuts a picture of any size into tiles, and lays them out as they were.
    pub fn from_picture(picture: impl Into<Arc<Picture>>, tile_size: UVec2) -> Result<Self, Error> {
        let sheet = Sheet::cut(picture, tile_size)?;
        let size = sheet.grid();
        Self::from_fn(&sheet, size, |cell| Some(cell.y as u32 * size.x + cell.x as u32))
    }

    /// Columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The sheet that the tiles come from.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// The frame in a cell. `None` if it is empty or outside the layer.
    pub fn get(&self, cell: Cell) -> Option<u32> {
        let (chunk, place) = cell.is_within(self.size).then(|| locate(cell))?;
        self.chunks[self.slots[chunk] as usize][place].checked_sub(1)
    }

    /// Puts a frame in a cell, or empties it. A cell outside the layer is ignored, and a frame that the sheet lacks
    /// counts as empty. Only the cell's chunk is uploaded again.
    pub fn set(&mut self, cell: Cell, frame: Option<u32>) {
        let frame = frame.filter(|&frame| frame < self.sheet.frame_count());
        let before = self.get(cell);
        if before == frame || !cell.is_within(self.size) {
            return;
        }
        let (chunk, place) = locate(cell);
        if self.slots[chunk] == 0 {
            self.slots[chunk] = self.chunks.len() as u32;
            self.chunks.push([0; _]);
        }
        self.chunks[self.slots[chunk] as usize][place] = frame.map_or(0, |frame| frame + 1);
        let translucent = |frame: Option<u32>| u32::from(frame.is_some_and(|frame| !self.sheet.is_opaque(frame)));
        self.translucent_tiles = self.translucent_tiles + translucent(frame) - translucent(before);
        self.changes.mark(chunk);
    }

    /// Whether the layer can be drawn without blending, which nearly halves its cost on a software driver.
    pub(crate) fn is_opaque(&self) -> bool {
        self.translucent_tiles == 0
    }
}

fn locate(cell: Cell) -> (Cell, usize) {
    let cell = cell.coordinates().as_uvec2();
    let inside = cell % CHUNK_SIDE;
    ((cell / CHUNK_SIDE).into(), (inside.y * CHUNK_SIDE + inside.x) as usize)
}
