//! The war game: reach the flags that are hidden in the fog, against the clock. `march` is the same rules with no flags.

mod army;
mod controls;
mod figures;
mod hud;
mod markers;
mod minimap;
mod plans;
mod rules;
mod session;
mod setup;
mod steps;
mod view;

use super::controls::{NEXT_MAP, SCROLL};
use super::map_view::Detail;
use super::menu::{choose_map, choose_units};
use super::{GameInfo, Start};
use crate::save::scene::SAVE_NAMES;
use crate::sim::Unreachable;
use plans::Plans;
use rules::War;
use view::Board;

pub const WAR: GameInfo = GameInfo {
    name: "war",
    title: "War game",
    about: "Find the flags in the fog of war, against the clock",
    cover: include_bytes!("../../../assets/covers/war.png"),
    save_names: &SAVE_NAMES,
    refusal: |key| match key {
        "spots" => Some("only tag has them"),
        "teams" => Some("only a battle has sides"),
        _ => None,
    },
    actions: &[&SCROLL, &controls::VIEW, &[NEXT_MAP], &army::ACTIONS],
    fixed_controls: &controls::FOR_A_RIDER,
    options: Some(|ui, setup| choose_map(ui, "Map", setup)),
    start: Start::OnAnyThread(|setup| session::start(setup, &setup::WAR, Unreachable::Refuse)),
};

pub const MARCH: GameInfo = GameInfo {
    name: "march",
    title: "Marching",
    about: "March an army about in formation, and put obstacles in its way",
    cover: include_bytes!("../../../assets/covers/march.png"),
    actions: &[&army::ACTIONS, &SCROLL, &controls::VIEW],
    fixed_controls: &army::FIXED_CONTROLS,
    options: Some(|ui, setup| {
        choose_map(ui, "Map", setup);
        choose_units(ui, "Army", setup, 36, &[12, 36, 100, 300, 1000]);
    }),
    start: Start::OnAnyThread(|setup| session::start(setup, &setup::MARCH, Unreachable::Approach)),
    ..WAR
};
