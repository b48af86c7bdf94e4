//! The war game: reach the flags that are hidden in the fog, against the clock. `march` is the same rules with no flags.

mod army;
mod dust;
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

use super::map_view::Detail;
use super::{GameInfo, ShellAction, Start};
use crate::save::scene::SAVE_NAMES;
use crate::sim::Unreachable;
use markers::Markers;
use minimap::Minimap;
use plans::Plans;
use rules::War;
use view::Board;

pub const WAR: GameInfo = GameInfo {
    name: "war",
    about: "Find the flags in the fog of war, against the clock",
    save_names: &SAVE_NAMES,
    refusal: |key| (key == "spots").then_some("only tag has them"),
    escape: ShellAction::Quit,
    start: Start::OnAnyThread(|setup| session::start(setup, &setup::WAR, Unreachable::Refuse)),
};

pub const MARCH: GameInfo = GameInfo {
    name: "march",
    about: "March an army about in formation, and put obstacles in its way",
    start: Start::OnAnyThread(|setup| session::start(setup, &setup::MARCH, Unreachable::Approach)),
    ..WAR
};
