//! Tiled's files. Both formats are read into one tree of [`Node`]s, shaped as the XML is, and written from one.
//! Each part of the model keeps its own element, so that whatever the model does not know is saved as it was.

mod attribute_list;
mod attributes;
mod data;
mod image;
mod json_read;
mod json_schema;
mod json_write;
mod loader;
mod node;
mod paths;
mod png_cache;
mod project;
mod properties;
mod read_map;
mod read_object;
mod read_tileset;
mod wang;
mod world;
mod write;
mod xml_read;
mod xml_write;

pub(super) use attributes::parse_colour;
pub(super) use image::Image;
pub use loader::Loader;
pub(super) use node::Node;
pub use png_cache::PngCache;
pub(super) use wang::{WangId, WangSet};
pub use world::{World, WorldMap};
pub use write::Bundle;

/// How deep elements may nest, groups and classes among them.
const MAX_DEPTH: usize = 128;
/// The most elements in a file, besides the tiles of its layers.
const MAX_ELEMENTS: usize = 2_000_000;

/// A fault has no path until it leaves the reader of its file.
type Result<T, E = crate::files::FileError> = std::result::Result<T, E>;
