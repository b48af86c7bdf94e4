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
pub mod web;

#[cfg(not(target_family = "wasm"))]
pub use app::run;
pub use app::{
    Camera, Cursor, Driver, Frame, Game, Pacer, PixelCamera, Present, Rumble, Speaker, StageView, WindowKey,
    WindowOptions, launch,
};
#[cfg(feature = "egui")]
pub use egui;
#[doc(inline)]
pub use fogline_map::{
    Animation, Aseprite, Cell, Colour, Emitter, Error, FogLayer, Grid, Lattice, Layout, Light, Lighting, Lights, Live,
    Map, Occluders, Orientation, Picture, Printable, Rect, Sheet, Sun, TICKS_PER_SECOND, TileLayer, Visibility, Vision,
    asset, files, map, picture, tell,
};
#[doc(inline)]
pub use fogline_world::{self as world, Atmosphere, Figure, Obstacles, Sound, register_event};
pub use gpu::Gpu;
pub use input::{Actions, Button, Click, Input, InputEvent, Key, Pad, Stroke, Switch, Touch, Way};
pub use logger::log_to_stderr;
pub use render::{
    Canvas, DebugView, Effect, MapStyle, Material, Offscreen, Paint, ReadBack, Renderer, Sprite, SpriteId, SpriteSet,
    Target, Uniform, View, layer,
};
#[cfg(feature = "text")]
pub use render::{Font, TextStyle};
pub use timing::Stats;
#[cfg(feature = "egui")]
pub use ui::UiSheets;
pub use web_time::Instant;
pub use {bytemuck, glam, image, log, wgpu, winit};
