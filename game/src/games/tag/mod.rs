//! Freeze tag: catch a flock of penguins that hide, flee and thaw each other. Or watch them find their way.

mod controls;
mod eye;
mod field;
mod hud;
mod overlay;
mod round;
mod rules;
mod steps;

pub use field::Field;
pub use round::TagRound;
pub use rules::{Command, Tag};
