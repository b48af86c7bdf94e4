//! Freeze tag: catch a flock of penguins that hide, flee and thaw each other. Or watch them find their way.

mod camera_rig;
mod controls;
mod field;
mod hud;
mod overlay;
mod rules;
mod session;
mod setup;
mod snow;
mod steps;

use super::{GameInfo, ShellAction, Start};
use crate::save::scene::SAVE_NAMES;
use field::Field;

pub const TAG: GameInfo = GameInfo {
    name: "tag",
    about: "Freeze a flock of penguins before they thaw each other",
    save_names: &SAVE_NAMES,
    refusal: |key| (key == "flags").then_some("there are none in tag"),
    escape: ShellAction::Quit,
    start: Start::OnAnyThread(session::start),
};
