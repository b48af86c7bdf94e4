//! The game loop: fixed ticks, frames, the camera, sound, and the window around them.

mod camera;
mod clock;
mod controls;
mod driver;
mod frame;
mod frame_callbacks;
#[cfg(feature = "gamepad")]
mod gamepads;
mod headless;
mod pacer;
mod platform;
mod run;
mod settings;
mod speaker;
mod stage_view;
mod surface;
mod window;
mod window_keys;
#[cfg_attr(not(all(unix, not(target_vendor = "apple"), not(target_os = "android"))), path = "no_x11.rs")]
mod x11;

pub use camera::{Camera, PixelCamera};
pub use driver::{Driver, Game};
pub use frame::{Frame, Rumble};
pub use pacer::Pacer;
pub use run::run;
pub use settings::{Cursor, WindowOptions};
pub use speaker::Speaker;
pub use stage_view::StageView;
pub use surface::Present;
pub use window_keys::WindowKey;
