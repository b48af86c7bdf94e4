//! The first scene of `war` and of `march`: the built-in island, and the army's deployment.

use anyhow::{Result, bail};
use fogline_engine::glam::Vec2;
use fogline_engine::map::Lattice;
use fogline_engine::{Cell, Visibility, tell};

use crate::games::scenes::SceneSetup;
use crate::nav::{Corners, Costs};
use crate::procgen::art;
use crate::procgen::land::{self, Land};
use crate::save::changed_rule_warning;
use crate::save::scene::{Flag, MapArt, Origin, Scene, SceneUnit, SceneVisuals, State};
use crate::sim::{Kind, Ranks, Shape};

/// The radius around the home village that starts explored, in cells.
const HOME_KNOWLEDGE: u16 = 15;
/// The army of `march`, where there is room for it.
const USUAL_ARMY: usize = 36;
/// An army keeps the pace of its slowest, and can seldom keep to the roads.
const MARCH_SPEED: f32 = 8.0;
/// An army looks for easy ground this far from the start.
const DEPLOY_RANGE: u16 = 12;
const CELLS_PER_UNIT: usize = 2;

pub const WAR: SceneSetup = SceneSetup {
    built_in: island,
    accept: |_, _, _| Ok(()),
    // The clock is set for riders, so there are no others.
    begin: |state, count, _| if count.is_some() { deploy(state, count, Kind::Rider) } else { Ok(()) },
};

pub const MARCH: SceneSetup = SceneSetup {
    built_in: island,
    accept: |state, origin, setup| {
        if let (Origin::Bare, Some(scenario)) = (origin, &setup.scenario) {
            reveal_map(state);
            if scenario.has_first_rules() {
                let warning = changed_rule_warning("march now starts explored on any map");
                tell!("warning: {}: {warning}", scenario.path.display());
            }
        }
        Ok(())
    },
    begin: |state, count, _| {
        reveal_map(state);
        state.speed = MARCH_SPEED;
        if count.is_some() || state.units.len() == 1 { deploy(state, count, Kind::Pikeman) } else { Ok(()) }
    },
};

fn island(seed: u64) -> Scene {
    let land = Land::generate(seed);
    let home = land.villages[0];
    let mut state = State::bare(land.weights());
    state.units.push(SceneUnit::at(home.centre()));
    state.flags = land.flags.iter().map(|&cell| Flag { cell, taken: false }).collect();
    state.home = Some(home);
    for cell in Lattice::Square.disc(home, HOME_KNOWLEDGE).filter(|cell| cell.is_within(land::SIZE)) {
        state.seen[cell] = Visibility::Explored;
    }
    let paint = move || Ok(MapArt::Map(Box::new(art::island_at_dusk(&land)?)));
    Scene { state, visuals: SceneVisuals::square(art::CELL, land::SIZE * art::CELL, paint) }
}

/// Finding the way is not what `march` tests, so it has no flags and starts explored.
fn reveal_map(state: &mut State) {
    state.flags.clear();
    state.seen.values_mut().fill(Visibility::Explored);
}

/// Replaces the units with an army where the first one stood. Its front third is riders, and the others are `rear`.
fn deploy(state: &mut State, count: Option<usize>, rear: Kind) -> Result<()> {
    let Some(first) = state.units.first() else { return Ok(()) };
    let costs = Costs::new(state.weights(), Corners::Keep).on(state.lattice);
    let start = state.lattice.ground_cell(first.place);
    let region = costs.region(start);
    let room = (region.len() / CELLS_PER_UNIT).max(1);
    let count = count.unwrap_or(USUAL_ARMY.min(room));
    if count > room {
        bail!("there is room for {room} units on this map, not for {count}");
    }
    let (places, facing) = match state.lattice {
        Lattice::Square if count > 1 => starting_block(&costs, start, &region, count),
        _ => (region[..count].iter().map(|&cell| state.lattice.ground_centre(cell)).collect(), Vec2::X),
    };
    let third = (count / 3).next_multiple_of((count - 1).isqrt() + 1).clamp(1, count.div_ceil(2));
    let kind = |index| if index < third { Kind::Rider } else { rear };
    state.units =
        (0..).zip(places).map(|(index, place)| SceneUnit { kind: kind(index), team: 0, place, facing }).collect();
    state.orders.clear();
    Ok(())
}

/// The places and the facing of a block formation on the easiest ground near the start. It faces open ground.
fn starting_block(costs: &Costs, start: Cell, region: &[Cell], count: usize) -> (Vec<Vec2>, Vec2) {
    let ranks = Ranks::new(Shape::Block, count, None);
    let burden = |centre: &Cell| {
        let samples = ranks.placed(centre.centre(), Vec2::X).step_by(count / 200 + 1);
        let weights = samples.map(|place| if costs.fits(place, 0.45) { costs.weight_at(place).into() } else { 1000 });
        weights.sum::<u32>() + centre.centre().distance(start.centre()) as u32
    };
    let nearby = region.iter().copied().take(Lattice::Square.disc(start, DEPLOY_RANGE).count());
    let centre = nearby.min_by_key(burden).unwrap_or(start);
    let view = |way: &Vec2| (0..30).take_while(|&far| costs.fits(centre.centre() + way * far as f32, 0.45)).count();
    let facing = [Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X].into_iter().max_by_key(view).unwrap_or(Vec2::X);
    (ranks.fitted(costs, centre.centre(), facing), facing)
}
