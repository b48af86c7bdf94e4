use std::sync::{Arc, LazyLock};

use fogline_engine::glam::UVec2;
use fogline_engine::{Cell, Error, Grid, Picture, Sheet, TileLayer, picture};

use crate::art;

/// A picture is cut into tiles of this side for drawing, whatever the size of the game's cells.
const DRAWING_TILE: UVec2 = UVec2::splat(32);

/// What a scene looks like. Clones share the pictures.
#[derive(Clone)]
pub struct Looks {
    /// The side of a cell, in the map's pixels.
    pub tile_size: u32,
    /// The map's size in pixels. The last cells may reach past it.
    pub size: UVec2,
    /// The player's own picture for the units.
    pub unit: Option<Arc<Picture>>,
    /// Painted at its first use, which a plain `simulate` never gets to.
    ground: Arc<LazyLock<Result<Ground, String>, Painter>>,
}

type Painter = Box<dyn FnOnce() -> Result<Ground, String> + Send>;

pub enum Ground {
    /// One picture of the whole map.
    Picture(Arc<Picture>),
    /// A frame of the sheet for each cell.
    Tiles(Sheet, Grid<Option<u32>>),
}

impl Looks {
    pub fn new(tile_size: u32, size: UVec2, paint: impl FnOnce() -> Result<Ground, Error> + Send + 'static) -> Self {
        let painter: Painter = Box::new(|| paint().map_err(|error| error.to_string()));
        Self { tile_size, size, unit: None, ground: Arc::new(LazyLock::new(painter)) }
    }

    pub fn of_picture(picture: Picture, tile_size: u32) -> Self {
        Self::new(tile_size, picture::size(&picture), || Ok(Ground::Picture(picture.into())))
    }

    /// For terrain with no picture: heavier ground is darker, and what is blocked is stone.
    pub fn of_weights(weights: Grid<u8>, tile_size: u32, size: UVec2) -> Self {
        Self::new(tile_size, size, move || {
            let frame = |cell: Cell| Some(art::plain_tile_for(cell, weights[cell]));
            Ok(Ground::Tiles(art::plain_tiles(tile_size)?, Grid::from_fn(weights.size(), frame)))
        })
    }

    pub fn ground(&self) -> Result<&Ground, Error> {
        LazyLock::force(&self.ground).as_ref().map_err(|message| Error::Size(message.clone()))
    }

    pub fn tile_layer(&self) -> Result<TileLayer, Error> {
        match self.ground()? {
            Ground::Picture(picture) => TileLayer::from_picture(picture.clone(), DRAWING_TILE),
            Ground::Tiles(sheet, frames) => TileLayer::from_fn(sheet, frames.size(), |cell| frames[cell]),
        }
    }
}
