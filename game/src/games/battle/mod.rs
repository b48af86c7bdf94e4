//! A battle of two to four sides for villages, under fog, against the computer.

mod controls;
mod deployment;
mod hud;
mod opponent;
mod replay;
mod rules;
mod screen;
mod session;
mod setup;
mod steps;
mod tiled;
mod view;

use fogline_engine::egui::Ui;

use super::controls::{NEXT_MAP, SCROLL};
use super::menu::choose_map;
use super::{GameInfo, Setup, Start};
use crate::save::Player;
use crate::save::scene::SAVE_NAMES;
use crate::ui::{actions_of, menu};

pub use setup::GREAT_ARMY;

pub const BATTLE: GameInfo = GameInfo {
    name: "battle",
    title: "Battle",
    about: "Take the villages with pikemen, riders and archers, against the computer",
    cover: include_bytes!("../../../assets/covers/battle.png"),
    save_names: &SAVE_NAMES,
    refusal: |key| match key {
        "sprite" | "speed" | "cut_corners" => Some("a battle's units are its own"),
        "flags" | "spots" => Some("there are none in a battle"),
        "units" => Some("in a battle, each of the `teams` has its own"),
        _ => None,
    },
    actions: &[
        &actions_of(controls::TOOLS),
        &controls::RAISE,
        &[controls::RALLY, controls::LOOK],
        &SCROLL,
        &[NEXT_MAP],
    ],
    fixed_controls: &controls::FIXED_CONTROLS,
    options: Some(options),
    start: Start::OnAnyThread(setup::start),
};

fn options(ui: &mut Ui, setup: &mut Setup) {
    const KINDS: [(&str, usize, Option<usize>); 4] = [
        ("Two sides", 1, None),
        ("Three sides", 2, None),
        ("Four sides", 3, None),
        ("Great battle", 1, Some(GREAT_ARMY)),
    ];
    let mut kind =
        KINDS.into_iter().find(|kind| (kind.1, kind.2) == (setup.opponents.len(), setup.units)).unwrap_or(KINDS[0]);
    let mut level = setup.opponents.first().copied().unwrap_or(Player::Easy);
    menu::choice(ui, "Battle", &mut kind, &KINDS, |kind| kind.0.into());
    let levels = [Player::Easy, Player::Normal, Player::Hard];
    menu::choice(ui, "Computer", &mut level, &levels, |level| level.name()[..1].to_uppercase() + &level.name()[1..]);
    (setup.opponents, setup.units) = (vec![level; kind.1], kind.2);
    choose_map(ui, "Map", setup);
}
