//! The war game: reach the flags that are hidden in the fog, against the clock.

mod hud;
mod markers;
mod minimap;
mod plans;
mod round;
mod rules;
mod steps;
mod view;

pub use plans::Plans;
pub use round::WarRound;
pub use rules::War;
pub use view::{Board, Detail};
pub(super) use {markers::Markers, minimap::Minimap};
