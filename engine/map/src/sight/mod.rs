//! Field of view and fog of war: who sees which cell. Nothing here touches the GPU.

mod bit_grid;
mod dirty_chunks;
mod fog_layer;
mod shadowcasting;
mod vision;

#[doc(hidden)]
pub use fog_layer::FOG_CHUNK_SIDE;
pub use fog_layer::FogLayer;
pub use vision::{Visibility, Vision};
