#![doc = include_str!("../README.md")]

mod app;
mod gpu;
mod logger;
pub mod profile;
mod render;
mod timing;
mod tools;

pub use app::{
    Actions, Button, Camera, Click, Driver, Frame, Game, Input, InputEvent, Key, Pacer, Pad, PixelCamera, Present,
    Speaker, StageView, Stroke, Switch, Way, WindowOptions, run,
};
#[doc(inline)]
pub use fogline_map::{
    Animation, Cell, Colour, Error, FogLayer, Grid, Lattice, Layout, Map, Orientation, Picture, Printable, Rect, Sheet,
    TICKS_PER_SECOND, TileLayer, Visibility, Vision, files, map, picture, tell,
};
#[doc(inline)]
pub use fogline_world::{self as world, Sound, register_event};
pub use gpu::Gpu;
pub use logger::log_to_stderr;
pub use render::{
    Canvas, DebugView, Effect, MapStyle, Offscreen, Paint, Renderer, Sprite, SpriteId, SpriteSet, TextStyle, View,
    layer,
};
pub use timing::Stats;
pub use {bytemuck, glam, image, log, wgpu, winit};
