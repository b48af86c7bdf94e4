//! Who sees which cell. Nothing here touches the GPU.

mod bits;
mod changes;
mod fog_layer;
mod shadows;
mod vision;

#[doc(hidden)]
pub use fog_layer::FOG_CHUNK_SIDE;
pub use fog_layer::FogLayer;
pub use vision::{Visibility, Vision};
