//! Whole matches on the built-in map.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, TICKS_PER_SECOND};

use crate::games::Setup;
use crate::games::battle::rules::{Battle, BattleCommand, Knowledge, Player};
use crate::games::battle::{BATTLE, setup};
use crate::save::{Scenario, Team};
use crate::sim::Order;

/// A newcomer's plan: every ten seconds, send the whole army at the nearest village that is not theirs, and the home last.
fn one_big_blob(known: Knowledge) -> Option<BattleCommand> {
    let middle = known.own().map(|unit| unit.at).sum::<Vec2>() / known.own().count() as f32;
    let cost = |cell: Cell, is_home: bool| cell.centre().distance(middle) as u32 + 200 * u32::from(is_home);
    let target = known
        .villages()
        .filter(|village| village.levy.is_none())
        .min_by_key(|village| cost(village.cell, village.is_home))?;
    Some(BattleCommand::Go { units: None, order: Order::to(target.cell), fights: true, is_queued: false })
}

fn winner(seed: u64, players: [Player; 2]) -> Option<u8> {
    let mut scenario = Scenario::new(&BATTLE);
    (scenario.seed, scenario.teams) = (Some(seed), Some(players.map(|player| Team { player, units: None }).into()));
    let mut battle: Battle = setup::open(&Setup::of_scenario(scenario)).unwrap().battle;
    loop {
        let known = battle.known_to(Some(0));
        if let Some(outcome) = known.outcome() {
            return outcome.winner;
        }
        if players[0] == Player::Human
            && known.tick().is_multiple_of(10 * TICKS_PER_SECOND)
            && let Some(command) = one_big_blob(known)
        {
            _ = battle.apply(0, &command);
        }
        battle.tick();
    }
}

fn wins(players: [Player; 2]) -> usize {
    (0..5).filter(|&seed| winner(seed, players) == Some(0)).count()
}

#[test]
fn one_big_blob_beats_easy() {
    assert!(wins([Player::Human, Player::Easy]) >= 3);
}

#[test]
fn hard_punishes_one_big_blob() {
    assert!(wins([Player::Human, Player::Hard]) <= 1);
}
