//! The game loop: fixed ticks, frames, the camera, sound, and the window around them.

#[cfg(target_family = "wasm")]
mod browser;
mod camera;
mod clock;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod driver;
mod frame;
mod launch;
mod pacer;
mod presenter;
mod script;
mod settings;
mod speaker;
mod stage_view;
mod surface;
mod window_keys;

pub use camera::{Camera, PixelCamera};
#[cfg(not(target_family = "wasm"))]
pub use desktop::run;
pub use driver::{Driver, Game};
pub use frame::{Frame, Rumble};
pub use launch::launch;
pub use pacer::Pacer;
pub use settings::{Cursor, WindowOptions};
pub use speaker::Speaker;
pub use stage_view::StageView;
pub use surface::Present;
pub use window_keys::WindowKey;
