//! Maps as Tiled has them: one model for every format and orientation. Nothing here touches the GPU.
//!
//! ```no_run
//! # use fogline_map as fogline_engine;
//! use fogline_engine::{Cell, map::{Map, Tile}};
//!
//! let mut map = Map::load("forest.tmx")?;
//! let start = map.object_named("start").map(|object| map.layout().object_to_world(object.position));
//! if let Some(trees) = map.tiles_mut("trees") {
//!     trees.set(Cell::new(3, 4), Tile::EMPTY);
//! }
//! map.save("felled.tmj")?;
//! # Ok::<(), fogline_engine::Error>(())
//! ```

mod area;
mod autotile;
mod cell;
mod chunk;
mod classes;
mod grid;
mod lattice;
mod layer;
mod layout;
mod model;
mod object;
mod placement;
mod properties;
mod tile_layer;
mod tiled;
mod tiles;
mod tileset;
mod visible_cells;
#[doc(hidden)]
pub mod walls;
mod weights;

pub use area::Area;
pub use autotile::{Terrain, TerrainBrush};
pub use cell::Cell;
pub use classes::ClassUse;
pub use grid::{Grid, MAX_CELLS, MAX_GRID_SIDE, check_grid_size};
pub use lattice::{Axis, Lattice, Stagger};
pub use layer::{Blend, Content, Layer, LayerInMap, ObjectLayer, PictureLayer};
pub use layout::{Layout, Orientation, RenderOrder};
pub use model::Map;
pub use object::{Align, Object, Shape, Text};
pub use placement::PlacedShape;
pub use properties::{Properties, Property, Value};
pub use tile_layer::TileLayer;
pub use tiled::{Bundle, Loader, PngCache, World, WorldMap};
pub use tiles::{Encoding, Tile, Tiles};
pub use tileset::{AnimationFrame, TileInfo, Tileset};
pub use walls::{WallSources, Walls};
pub use weights::{BLOCKED, Weights};
#[doc(hidden)]
pub use {chunk::CHUNK_SIDE, tileset::Tilesets, visible_cells::Run, visible_cells::VisibleCells};
