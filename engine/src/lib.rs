#![doc = include_str!("../README.md")]

mod app;
mod error;
pub mod files;
mod gpu;
mod identity;
mod interrupt;
pub mod map;
pub mod picture;
pub mod profile;
mod render;
mod sight;
mod sound;
mod suggest;
mod terminal;
pub mod world;

pub use app::{
    Actions, Button, Click, Driver, Frame, Game, Input, InputEvent, Key, Pacer, Pad, PixelCamera, Present, StageView,
    Stroke, Switch, TICKS_PER_SECOND, Way, WindowOptions, run,
};
pub use error::Error;
pub use gpu::{Gpu, Offscreen};
pub use map::{Cell, Grid, Lattice, Layout, Map, Orientation, TileLayer};
pub use picture::{Animation, Picture, Sheet};
pub use profile::Stats;
pub use render::{Canvas, Colour, DebugView, Effect, MapStyle, Paint, Rect, Renderer, Sprite, TextStyle, View};
pub use sight::{FogLayer, Visibility, Vision};
pub use sound::{Sound, Speaker};
pub use terminal::Printable;
pub use {glam, image, wgpu, winit};
