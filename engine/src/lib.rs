#![doc = include_str!("../README.md")]

mod app;
pub mod bench;
mod gpu;
mod input;
mod logger;
pub mod profile;
mod render;
mod timing;
mod tools;
#[cfg(feature = "egui")]
mod ui;

pub use app::{Camera, Driver, Frame, Game, Pacer, PixelCamera, Present, Speaker, StageView, WindowOptions, run};
#[cfg(feature = "egui")]
pub use egui;
#[doc(inline)]
pub use fogline_map::{
    Animation, Cell, Colour, Error, FogLayer, Grid, Lattice, Layout, Map, Orientation, Picture, Printable, Rect, Sheet,
    TICKS_PER_SECOND, TileLayer, Visibility, Vision, files, map, picture, tell,
};
#[doc(inline)]
pub use fogline_world::{self as world, Sound, register_event};
pub use gpu::Gpu;
pub use input::{Actions, Button, Click, Input, InputEvent, Key, Pad, Stroke, Switch, Way};
pub use logger::log_to_stderr;
pub use render::{
    Canvas, DebugView, Effect, MapStyle, Offscreen, Paint, Renderer, Sprite, SpriteId, SpriteSet, TextStyle, View,
    layer,
};
pub use timing::Stats;
pub use {bytemuck, glam, image, log, wgpu, winit};
