//! The interface of the games and the viewer: egui under one theme. All lengths are in points.
//!
//! A [`Hud`] lays out what shows during play, and [`menu`] has the parts of a menu.

mod actions;
mod floating;
mod focus;
mod grid;
mod hud;
mod icon;
pub mod menu;
mod theme;
mod toolbar;

pub use actions::{Action, Hint, Keys, is_on_gamepad, key_name};
pub use grid::{grid, outline};
pub use hud::{Hud, KEY_LINE_HEIGHT, MARGIN, Notice, Place, legend_row};
pub use icon::Icon;
pub use theme::{BLUE, GOLD, GREY, INK, PAPER, RED, bold, fit_scale, text, tint};
pub use toolbar::{Tool, actions_of};

use std::borrow::Borrow;

use fogline_engine::TICKS_PER_SECOND;

/// Joins names as in "a, b or c".
pub fn listed(names: &[impl Borrow<str>], conjunction: &str) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {}", others.join(", "), last.borrow()),
        _ => names.concat(),
    }
}

pub fn minutes(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A time to a tenth of a second, as in `1:07.4`.
pub fn stopwatch(ticks: u32) -> String {
    format!("{}.{}", minutes(ticks / TICKS_PER_SECOND), ticks % TICKS_PER_SECOND * 10 / TICKS_PER_SECOND)
}
