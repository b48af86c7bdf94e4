//! A game's loop: input, fixed ticks, frames, and the window around them.

mod clock;
mod driver;
mod input;
mod pacer;
mod stage_view;
mod surface;
mod tools;
mod window;

pub use clock::TICKS_PER_SECOND;
pub use driver::{Driver, Frame, Game};
pub use input::{Button, Click, Input, InputEvent, Key, Stroke};
pub use pacer::Pacer;
pub use stage_view::StageView;
pub use surface::Present;
pub use window::{WindowOptions, run};
