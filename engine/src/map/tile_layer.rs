use std::sync::Arc;

use glam::UVec2;

use super::{Cell, Tile, Tiles, Tileset, Tilesets};
use crate::{Error, Picture, Sheet};

/// A plain grid of a sheet's frames, with its top left corner at the world's origin. It takes one draw, whatever its
/// size. For more than that, there is [`Map`](super::Map).
pub struct TileLayer {
    pub(crate) tiles: Tiles,
    pub(crate) tilesets: Tilesets,
    sheet: Sheet,
    size: UVec2,
}

impl TileLayer {
    /// An empty layer of `size` cells, each as large as a frame of `sheet`.
    pub fn new(sheet: &Sheet, size: UVec2) -> Result<Self, Error> {
        Self::holding(sheet, size, Tiles::new(size)?)
    }

    /// A layer with the frame that `frame` gives for each cell.
    pub fn from_fn(sheet: &Sheet, size: UVec2, mut frame: impl FnMut(Cell) -> Option<u32>) -> Result<Self, Error> {
        Self::holding(sheet, size, Tiles::from_fn(size, |cell| tile_of(sheet, frame(cell)))?)
    }

    /// Cuts a picture of any size into tiles, and lays them out as they were.
    pub fn from_picture(picture: impl Into<Arc<Picture>>, tile_size: UVec2) -> Result<Self, Error> {
        let sheet = Sheet::cut(picture, tile_size)?;
        let size = sheet.grid();
        Self::from_fn(&sheet, size, |cell| Some(cell.y as u32 * size.x + cell.x as u32))
    }

    fn holding(sheet: &Sheet, size: UVec2, tiles: Tiles) -> Result<Self, Error> {
        let mut tilesets = Tilesets::default();
        tilesets.add(Tileset::new("", sheet).into())?;
        Ok(Self { tiles, tilesets, sheet: sheet.clone(), size })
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
        self.tiles.get(cell).id().checked_sub(1)
    }

    /// Puts a frame in a cell, or empties it. A cell outside the layer is ignored, and a frame that the sheet lacks
    /// counts as empty. Only the cell's chunk is uploaded again.
    pub fn set(&mut self, cell: Cell, frame: Option<u32>) {
        self.tiles.set(cell, tile_of(&self.sheet, frame));
    }
}

fn tile_of(sheet: &Sheet, frame: Option<u32>) -> Tile {
    frame.filter(|&frame| frame < sheet.frame_count()).map_or(Tile::EMPTY, |frame| Tile(frame + 1))
}
