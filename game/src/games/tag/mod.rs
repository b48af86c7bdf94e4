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
mod tools;

use super::controls::NEXT_MAP;
use super::menu::{choose_map, choose_units};
use super::{GameInfo, Start};
use crate::save::scene::SAVE_NAMES;
use field::Field;

pub const TAG: GameInfo = GameInfo {
    name: "tag",
    title: "Freeze tag",
    about: "Freeze a flock of penguins before they thaw each other",
    cover: include_bytes!("../../../assets/covers/tag.png"),
    save_names: &SAVE_NAMES,
    refusal: |key| matches!(key, "flags" | "teams").then_some("there are none in tag"),
    actions: &[&tools::RUN, &tools::ACTIONS, &[NEXT_MAP]],
    fixed_controls: &tools::FIXED_CONTROLS,
    options: Some(|ui, setup| {
        choose_map(ui, "Field", setup);
        choose_units(ui, "Penguins", setup, setup::USUAL_AGENTS, &[3, 4, 6, 8, 12, 20, 50]);
    }),
    start: Start::OnAnyThread(session::start),
};
