//! A low-level, GPU-rendered engine for tile games.
//!
//! A game is a struct that implements [`Game`], handed to [`run`]. What it draws ([`Sheet`], [`TileLayer`],
//! [`Map`], [`FogLayer`]) are plain values that need no GPU: the renderer uploads them when they are first drawn, follows
//! their changes, and frees its copies when they are dropped.
//!
//! ```no_run
//! use fogline_engine::{Frame, Game, TileLayer, View, WindowOptions, glam::uvec2, picture, run};
//!
//! struct Stroll {
//!     ground: TileLayer,
//!     camera: View,
//! }
//!
//! impl Game for Stroll {
//!     fn draw(&mut self, frame: &mut Frame) {
//!         self.camera.centre += frame.input().arrows() * 240.0 * frame.seconds();
//!         frame.set_view(self.camera);
//!         frame.tiles(&self.ground);
//!     }
//! }
//!
//! let ground = TileLayer::from_picture(picture::load("island.png")?, uvec2(32, 32))?;
//! run(WindowOptions::new("Stroll"), &mut Stroll { ground, camera: View::default() })?;
//! # Ok::<(), fogline_engine::Error>(())
//! ```

mod app;
mod error;
pub mod files;
mod gpu;
mod identity;
pub mod map;
pub mod picture;
pub mod profile;
mod render;
mod sight;
pub mod world;

pub use app::{
    Button, Click, Driver, Frame, Game, Input, InputEvent, Key, Pacer, Present, StageView, Stroke, TICKS_PER_SECOND,
    WindowOptions, run,
};
pub use error::Error;
pub use gpu::{Gpu, Offscreen};
pub use map::{Cell, Grid, Map, TileLayer};
pub use picture::{Animation, Picture, Sheet};
pub use profile::Stats;
pub use render::{Canvas, Colour, DebugView, MapStyle, Paint, Rect, Renderer, Sprite, TextStyle, View};
pub use sight::{FogLayer, Visibility, Vision};
pub use {glam, image, wgpu, winit};
