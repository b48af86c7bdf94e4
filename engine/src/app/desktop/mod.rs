//! A window on Linux, Windows or macOS, through winit.

mod controls;
mod frame_callbacks;
#[cfg(feature = "gamepad")]
mod gamepads;
mod headless;
mod platform;
mod run;
mod window;
#[cfg_attr(not(all(unix, not(target_vendor = "apple"), not(target_os = "android"))), path = "no_x11.rs")]
mod x11;

pub use run::run;

/// What a surface is made on.
pub(super) type Drawable = std::sync::Arc<winit::window::Window>;
