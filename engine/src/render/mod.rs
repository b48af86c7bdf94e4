//! The renderer: a [`Canvas`] collects a frame's draws, and a [`Renderer`] records them in render passes.
//!
//! [`layer`] has the trait for a kind of layer. Each built-in kind has a file or a folder here, and WGSL of the same name.

mod atlas;
mod canvas;
mod debug;
mod effect;
mod fog;
pub mod layer;
mod map;
#[cfg(feature = "egui")]
pub(crate) mod meshes;
mod names;
mod offscreen;
mod polygon;
mod quad;
mod renderer;
mod shapes;
mod sprites;
mod text;
mod tiles;
mod view;

pub use canvas::Canvas;
pub use debug::DebugView;
pub use effect::Effect;
pub use map::MapStyle;
pub use offscreen::Offscreen;
pub use renderer::Renderer;
pub use shapes::Paint;
pub use sprites::{Sprite, SpriteId, SpriteSet};
pub use text::TextStyle;
pub use view::View;
