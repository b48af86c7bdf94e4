//! A battle of two to four sides for villages, under fog, against the computer.

mod deployment;
mod opponent;
mod rules;
mod session;
mod setup;
mod steps;
mod tiled;

use super::{GameInfo, ShellAction, Start};
use crate::save::scene::SAVE_NAMES;

pub use setup::GREAT_ARMY;

pub const BATTLE: GameInfo = GameInfo {
    name: "battle",
    about: "Take villages with pikemen, riders and archers, against the computer",
    save_names: &SAVE_NAMES,
    refusal: |key| match key {
        "sprite" | "speed" | "cut_corners" => Some("a battle's units are its own"),
        "flags" | "spots" => Some("there are none in a battle"),
        "units" => Some("in a battle, each of the `teams` has its own"),
        _ => None,
    },
    escape: ShellAction::Quit,
    start: Start::OnAnyThread(setup::start),
};

pub fn tune(name: &str, usual: f32) -> f32 {
    //TUNE
    static T: std::sync::LazyLock<std::collections::HashMap<String, f32>> = std::sync::LazyLock::new(|| {
        std::env::var("T")
            .unwrap_or_default()
            .split(',')
            .filter_map(|p| p.split_once('='))
            .map(|(a, b)| (a.into(), b.parse().unwrap()))
            .collect()
    });
    T.get(name).copied().unwrap_or(usual)
}
