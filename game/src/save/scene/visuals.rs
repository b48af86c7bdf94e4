//! A scene's art, which is generated lazily, and where its cells are drawn.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::map::{Area, Content, Layer, Layout, Orientation, PngCache, Tile, Tiles, Tileset};
use fogline_engine::web::IN_BROWSER;
use fogline_engine::{Cell, Error, Grid, Map, Picture, Rect, Sheet, picture};

use crate::procgen::art;

/// What a scene looks like. Clones share the pictures.
#[derive(Clone)]
pub struct SceneVisuals {
    /// Where the game's cells are drawn.
    pub layout: Layout,
    /// The game's cells as the ground's map numbers them. Only on an infinite map is the first not `[0, 0]`.
    pub cells: Area,
    /// The part of the world that is shown. The last cells of a picture may reach past it.
    pub frame: Rect,
    /// The player's own picture for the units.
    pub unit: Option<Arc<Picture>>,
    /// Painted at its first use, which a plain `simulate` never gets to.
    art: Arc<LazyLock<Result<MapArt, String>, Painter>>,
    pngs: Arc<Mutex<PngCache>>,
}

type Painter = Box<dyn FnOnce() -> Result<MapArt, String> + Send>;

pub enum MapArt {
    /// One picture of the whole map.
    Picture(Arc<Picture>),
    /// A map with none of the game's own layers. Its layer or group `terrain` has the ground.
    Map(Box<Map>),
}

impl SceneVisuals {
    /// For square cells over `size` pixels.
    pub fn square(tile_size: u32, size: UVec2, paint: impl FnOnce() -> Result<MapArt, Error> + Send + 'static) -> Self {
        let painter: Painter = Box::new(|| paint().map_err(|error| error.to_string()));
        Self {
            layout: UVec2::splat(tile_size).into(),
            cells: size.map(|side| side.div_ceil(tile_size)).into(),
            frame: Rect::new(Vec2::ZERO, size.as_vec2()),
            unit: None,
            art: Arc::new(LazyLock::new(painter)),
            pngs: Arc::default(),
        }
    }

    pub fn of_picture(picture: impl Into<Arc<Picture>>, tile_size: u32) -> Self {
        let picture = picture.into();
        Self::square(tile_size, picture::size(&picture), || Ok(MapArt::Picture(picture)))
    }

    /// For terrain with no picture: heavier ground is darker, and what is blocked is stone.
    pub fn of_weights(weights: Grid<u8>, tile_size: u32, size: UVec2) -> Self {
        Self::square(tile_size, size, move || {
            let map = terrain_map(&art::plain_tiles(tile_size)?, weights.size(), |cell| {
                art::plain_tile_for(cell, weights[cell])
            });
            Ok(MapArt::Map(Box::new(map?)))
        })
    }

    pub fn of_map(map: Map, cells: Area) -> Self {
        let (layout, frame) = (layout_of(&map, cells), map.bounds());
        Self { layout, cells, frame, ..Self::square(1, UVec2::ONE, || Ok(MapArt::Map(Box::new(map)))) }
    }

    /// The ground as a map, which a save adds its own layers to.
    pub(super) fn ground_map(&self) -> Result<Map, Error> {
        Ok(match self.art()? {
            MapArt::Map(map) => Map::clone(map),
            MapArt::Picture(picture) => {
                let sheet = Sheet::cut(picture.clone(), self.layout.tile_size())?;
                picture::check_size(sheet.grid() * sheet.frame_size())?;
                terrain_map(&sheet, sheet.grid(), |cell| cell.y as u32 * sheet.grid().x + cell.x as u32)?
            }
        })
    }

    pub(super) fn pngs(&self) -> MutexGuard<'_, PngCache> {
        self.pngs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A browser saves between two frames, so it encodes the pictures while the game loads. Any error waits for the save.
    pub fn prepare_saves(&self) {
        if IN_BROWSER && let Ok(map) = self.ground_map() {
            map.bundle_cached("", &mut self.pngs(), |_, _| String::new());
        }
    }

    pub fn art(&self) -> Result<&MapArt, Error> {
        LazyLock::force(&self.art).as_ref().map_err(|message| Error::Size(message.clone()))
    }
}

/// Where the game's cells lie on a map.
pub fn layout_of(map: &Map, cells: Area) -> Layout {
    map.layout().counted_from(cells.first).moved(map.ground_offset())
}

/// A map with one layer of a sheet's frames.
pub fn terrain_map(sheet: &Sheet, size: UVec2, frame: impl Fn(Cell) -> u32) -> Result<Map, Error> {
    let mut map = Map::new(Orientation::Orthogonal, size, sheet.frame_size())?;
    let first = map.add_tileset(Tileset::new("terrain", sheet))?;
    map.layers.push(Layer::new("terrain", Content::Tiles(Tiles::from_fn(size, |cell| Tile(first + frame(cell)))?)));
    Ok(map)
}
