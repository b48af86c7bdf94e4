//! The first scene of `tag`: the built-in field, and where the agents and their hiding spots spawn.

use anyhow::{Result, bail, ensure};
use fogline_engine::{Cell, Grid, Lattice};

use crate::games::scenes::SceneSetup;
use crate::nav::{Corners, Costs};
use crate::procgen::art;
use crate::procgen::land::grove;
use crate::save::scene::{LEVEL_GROUND, MapArt, Scene, SceneUnit, SceneVisuals, State};
use crate::sim::Random;

const MAX_AGENTS: usize = 1000;
pub const USUAL_AGENTS: usize = 6;
const SPOTS: usize = 4;
const TAG_SPEED: f32 = 6.0;
/// In cells from the player: the agents start just out of sight, and their spots are not far.
const SPAWN_DISTANCE: f32 = 9.0;
const SPOT_RANGE: f32 = 24.0;

pub const SETUP: SceneSetup = SceneSetup {
    built_in: snowfield,
    accept: |state, _, _| {
        ensure!(state.lattice == Lattice::Square, "tag needs square cells, and this map is staggered or hexagonal");
        check_unit_count(state)
    },
    begin: spawn,
};

pub fn check_unit_count(state: &State) -> Result<()> {
    ensure!(state.units.len() <= MAX_AGENTS + 1, "tag takes a player and at most {MAX_AGENTS} agents");
    Ok(())
}

/// The mushrooms are edits, so that each can be taken away.
fn snowfield(seed: u64) -> Scene {
    let mut state = State::bare(Grid::filled(grove::FIELD, LEVEL_GROUND));
    state.edited = grove::mushrooms(seed);
    state.units.push(SceneUnit::at(Cell::from(grove::FIELD / 2).centre()));
    let paint = move || Ok(MapArt::Picture(art::snowfield(grove::FIELD, seed).into()));
    Scene { state, visuals: SceneVisuals::square(art::CELL, grove::FIELD * art::CELL, paint) }
}

/// Unit 0 becomes the player. With a `count`, or with no other units, agents are put round it.
fn spawn(state: &mut State, count: Option<usize>, seed: u64) -> Result<()> {
    let Some(&player) = state.units.first() else { return Ok(()) };
    let (costs, random) = (Costs::new(state.weights(), Corners::Keep), &mut Random::new(seed));
    let mut region = costs.region(Cell::containing(player.place)).split_off(1);
    let (room, away) = ((region.len() / 2).min(MAX_AGENTS), |cell: Cell| cell.centre().distance(player.place));
    if let Some(count) = count.filter(|&count| count > room) {
        bail!("there is room for {room} agents on this field, not for {count}");
    }
    if count.is_some() || state.units.len() == 1 {
        let count = count.unwrap_or(USUAL_AGENTS.min(room));
        region.sort_by_cached_key(|&cell| ((away(cell) - SPAWN_DISTANCE - 1.0).abs() as u32, random.bits()));
        state.units = [player].into_iter().chain(region[..count].iter().map(|at| SceneUnit::at(at.centre()))).collect();
    }
    region.retain(|&cell| (SPAWN_DISTANCE..SPOT_RANGE).contains(&away(cell)));
    for _ in 0..if state.spots.is_empty() && !region.is_empty() { SPOTS } else { 0 } {
        // In a nook, and far from the others.
        let worth = |cell: &Cell| {
            let around = Cell::block(cell.offset(-1, -1), cell.offset(1, 1));
            let cover = around.filter(|&near| near.is_within(costs.size()) && !costs.is_open(near)).count();
            let apart = state.spots.iter().map(|spot| spot.centre().distance(cell.centre()) as usize).min();
            3 * cover.min(5) + apart.unwrap_or(0).min(16)
        };
        state.spots.extend((0..200).map(|_| *random.pick(&region)).max_by_key(worth));
    }
    state.speed = TAG_SPEED;
    Ok(())
}
