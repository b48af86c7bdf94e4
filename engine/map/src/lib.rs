#![doc = include_str!("../README.md")]

pub mod clock;
pub mod colour;
pub mod error;
pub mod files;
#[doc(hidden)]
pub mod identity;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod interrupt;
pub mod light;
pub mod map;
pub mod particles;
pub mod picture;
pub mod rect;
pub mod sight;
pub mod spans;
pub mod spatial_hash;
#[doc(hidden)]
pub mod suggest;
pub mod terminal;

pub use clock::TICKS_PER_SECOND;
pub use colour::Colour;
pub use error::Error;
pub use files::Live;
pub use light::{Light, Lighting, Lights, Occluders, Sun};
pub use map::{Cell, Grid, Lattice, Layout, Map, Orientation, TileLayer};
pub use particles::Emitter;
pub use picture::{Animation, Aseprite, Picture, Sheet};
pub use rect::Rect;
pub use sight::{FogLayer, Visibility, Vision};
pub use terminal::Printable;
pub use {glam, image};
