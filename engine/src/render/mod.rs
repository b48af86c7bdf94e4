//! The renderer: a [`Canvas`] collects a frame's draws, and a [`Renderer`] records them in render passes.
//!
//! [`layer`] has the trait for a kind of layer. Each built-in kind has a file or a folder here, and WGSL of the same name.

mod atlas;
mod canvas;
mod debug;
mod effect;
mod fog;
pub mod layer;
mod light;
mod map;
mod material;
#[cfg(feature = "egui")]
pub(crate) mod meshes;
mod names;
mod offscreen;
mod particles;
mod polygon;
mod quad;
mod read_back;
mod renderer;
mod shading;
mod shapes;
mod sprites;
mod targets;
#[cfg(feature = "text")]
pub(crate) mod text;
mod tiles;
mod view;
mod viewport;

pub use canvas::Canvas;
pub use debug::DebugView;
pub use effect::Effect;
pub use map::MapStyle;
pub use material::Material;
pub use offscreen::Offscreen;
pub use read_back::ReadBack;
pub use renderer::Renderer;
pub use shading::Uniform;
pub use shapes::Paint;
pub use sprites::{Sprite, SpriteId, SpriteSet};
pub use targets::Target;
#[cfg(feature = "text")]
pub use text::{Font, TextStyle};
pub use view::View;
