//! The frame. Each kind of layer has one file here, and one WGSL file of the same name.

mod atlas;
mod backdrop;
mod canvas;
mod colour;
mod far_tiles;
mod fog;
mod level;
mod looks;
mod map;
mod map_shapes;
mod map_text;
mod pipeline;
mod quad;
mod rect;
mod renderer;
mod shapes;
mod sort;
mod sprites;
mod text;
mod tile_job;
mod tiles;
mod view;

pub use canvas::Canvas;
pub use colour::Colour;
pub use map::MapStyle;
pub use rect::Rect;
pub use renderer::Renderer;
pub use shapes::Paint;
pub use sprites::Sprite;
pub use text::TextStyle;
pub use view::View;
