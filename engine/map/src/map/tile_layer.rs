//! A tilemap of one layer and one sheet, for games that need no Tiled map.

use std::sync::Arc;

use glam::UVec2;

use super::{Cell, Layout, Orientation, Tile, Tiles, Tileset, Tilesets};
use crate::error::Error;
use crate::picture::{Picture, Sheet};

/// A plain grid of a sheet's frames. Its cost follows the pixels that it covers, whatever its size. For more than that, there is
/// [`Map`](super::Map).
///
/// ```
/// # use fogline_map as fogline_engine;
/// use fogline_engine::{Cell, Picture, Sheet, TileLayer, glam::{uvec2, vec2}, map::Orientation};
///
/// let sheet = Sheet::cut(Picture::new(64, 16), uvec2(32, 16))?;
/// let mut floor = TileLayer::from_fn(&sheet, uvec2(8, 8), |_| Some(0))?.laid_out(Orientation::Isometric, uvec2(32, 16));
/// floor.set(Cell::new(2, 3), Some(1));
/// assert_eq!(floor.layout().cell_at(vec2(128.0, 8.0)), Cell::new(0, 0));
/// # Ok::<(), fogline_engine::Error>(())
/// ```
pub struct TileLayer {
    layout: Layout,
    #[doc(hidden)]
    pub tiles: Tiles,
    #[doc(hidden)]
    pub tilesets: Tilesets,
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
        Ok(Self { layout: sheet.frame_size().into(), tiles, tilesets, sheet: sheet.clone(), size })
    }

    /// Lays it out on cells of another shape or size. As in Tiled, a frame stands on the bottom left of its cell's box.
    #[must_use]
    pub fn laid_out(self, orientation: Orientation, cell_size: UVec2) -> Self {
        Self { layout: Layout::new(orientation, cell_size, self.size.y), ..self }
    }

    /// The box around its cells, in the world.
    pub fn bounds(&self) -> crate::rect::Rect {
        self.layout.bounds(self.size.into())
    }

    /// Where its cells lie in the world.
    pub fn layout(&self) -> &Layout {
        &self.layout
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
    /// counts as empty. Only that cell is drawn again.
    pub fn set(&mut self, cell: Cell, frame: Option<u32>) {
        self.tiles.set(cell, tile_of(&self.sheet, frame));
    }
}

fn tile_of(sheet: &Sheet, frame: Option<u32>) -> Tile {
    frame.filter(|&frame| frame < sheet.frame_count()).map_or(Tile::EMPTY, |frame| Tile(frame + 1))
}
