//! Cells, grids and tile layers. Nothing here touches the GPU.

mod cell;
mod changes;
mod grid;
mod tile_layer;

pub use cell::Cell;
pub(crate) use changes::Changes;
pub use grid::{Grid, MAX_CELLS, MAX_GRID_SIDE, check_grid_size};
pub use tile_layer::TileLayer;
pub(crate) use tile_layer::{CHUNK_SIDE, Chunk, MAX_TILE_SIDE};
