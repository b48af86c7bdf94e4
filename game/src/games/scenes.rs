//! Loading, saving and tracing for the games that are played on a [`Scene`]: a weighted grid with units on it.

use anyhow::{Result, anyhow};
use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, Lattice};
use serde::ser::SerializeMap;

use super::{GAMES, Mode, SendSession, Session, Setup, Started};
use crate::json_lines::Line;
use crate::nav::Corners;
use crate::save::scene::{self, Flag, Origin, SAVE_NAMES, Scene, SceneUnit, SceneVisuals, State};
use crate::save::{Scenario, Snapshot, StartFile};
use crate::sim::{Random, Unit};

const FLAGS: usize = 6;
/// On a player's own map, flags are no farther from the start than this many cells.
const FLAG_RANGE: f32 = 60.0;

/// What differs between games in making the first scene.
pub struct SceneSetup {
    /// Makes the built-in map of a seed.
    pub built_in: fn(u64) -> Scene,
    /// Adapts a map that was read from a file, or says why the game cannot be played on it.
    pub accept: fn(&mut State, Origin, &Setup) -> Result<()>,
    /// Sets a new game up around unit 0, given `--units` and the seed.
    pub begin: fn(&mut State, Option<usize>, u64) -> Result<()>,
}

impl SceneSetup {
    fn load(&self, setup: &Setup) -> Result<(Scene, Origin)> {
        let (mut scene, origin) = setup.sources.load(self.built_in, &scene_games())?;
        let (state, seed) = (&mut scene.state, setup.sources.seed);
        if let Some(path) = setup.sources.path() {
            (self.accept)(state, origin, setup).map_err(|error| FileError::new(path, error))?;
        }
        if origin != Origin::Resumed || setup.units.is_some() {
            state.game = Some(setup.mode.name.into());
        } else if state.game.is_none() {
            state.game = Some(game_of_format_1(state).into());
        }
        state.exact.take_if(|_| setup.units.is_some() || state.game.as_deref() != Some(setup.mode.name));
        if let Some(scenario) = &setup.scenario {
            scenario.check_army(origin)?;
            if origin == Origin::BuiltIn {
                (self.begin)(state, scenario.army, seed).map_err(|error| anyhow!("army: {error}"))?;
            }
            scenario.apply_to(state)?;
            return Ok((scene, origin));
        }
        if origin == Origin::Bare {
            populate(state, seed);
        }
        if origin != Origin::Resumed || setup.units.is_some() {
            (self.begin)(state, setup.units, seed).map_err(|error| anyhow!("--units: {error}"))?;
        }
        if setup.cut_corners {
            state.corners = Corners::Cut;
        }
        Ok((scene, origin))
    }

    /// Loads the first scene, and has `new` make the game's session on it.
    pub fn start<S: Session + Send + 'static>(
        &self,
        setup: &Setup,
        new: impl Fn(&Scene) -> Result<S>,
    ) -> Result<Started<SendSession>> {
        let (scene, origin) = self.load(setup)?;
        // With --units, or in another game, a save gives only the map.
        let is_resumed = origin == Origin::Resumed
            && setup.scenario.is_none()
            && setup.units.is_none()
            && scene.state.game.as_deref() == Some(setup.mode.name);
        let mut recording = Scenario::new(setup.mode);
        recording.seed = Some(setup.sources.seed);
        if origin == Origin::BuiltIn {
            recording.army = setup.units;
            recording.cut_corners = Some(setup.cut_corners);
        }
        Ok(Started {
            session: Box::new(new(&scene)?),
            resumed: setup.sources.map.as_deref().filter(|_| is_resumed).map(scene::fingerprint).transpose()?,
            is_under_way: is_resumed && !scene.state.orders.is_empty(),
            recording,
            // The files that it started from may change, and a resumed save is about to, so a recording keeps the start.
            start_file: (origin != Origin::BuiltIn && setup.record.is_some())
                .then(|| StartFile { extension: "cdc", write: Box::new(move |path| scene::archive(&scene, path)) }),
        })
    }
}

pub fn snapshot(mode: Mode, state: State, visuals: &SceneVisuals) -> Snapshot {
    let scene = Scene { state: State { game: Some(mode.name.into()), ..state }, visuals: visuals.clone() };
    Box::new(move |slot| scene::save(&scene, slot, &scene_games()))
}

/// Writes a trace's `units`, given the position of each in cells and the name of its state.
pub fn trace_units(line: &mut Line, units: impl Iterator<Item = (Vec2, &'static str)>) -> serde_json::Result<()> {
    #[derive(serde::Serialize)]
    struct Traced {
        id: usize,
        at: [f64; 2],
        radius: f32,
        state: &'static str,
    }
    let units =
        (0..).zip(units).map(|(id, (at, state))| Traced { id, at: at.as_dvec2().into(), radius: Unit::RADIUS, state });
    line.serialize_entry("units", &units.collect::<Vec<_>>())
}

/// The names of the games that save scenes.
pub fn scene_games() -> Vec<&'static str> {
    GAMES.iter().filter(|game| game.save_names == SAVE_NAMES).map(|game| game.name).collect()
}

/// A save of format 1 does not name its game, which was one of these three.
fn game_of_format_1(state: &State) -> &'static str {
    match (state.time_limit, state.flags.is_empty()) {
        (_, false) => "war",
        (Some(_), true) => "march",
        (None, true) => "tag",
    }
}

/// Gives bare terrain what it lacks: a unit in the middle of its largest open area, and reachable flags.
fn populate(state: &mut State, seed: u64) {
    let (lattice, costs) = (state.lattice, state.costs());
    let apart = |a: Cell, b: Cell| lattice.length(lattice.ground_centre(a) - lattice.ground_centre(b));
    let first = state.units.first().map(|unit| lattice.ground_cell(unit.place));
    let mut region = first.map_or_else(|| costs.largest_region(), |cell| costs.region(cell));
    let middle = first.unwrap_or(Cell::from(state.terrain.size() / 2));
    let Some(&start) = region.iter().min_by(|&&a, &&b| apart(a, middle).total_cmp(&apart(b, middle))) else {
        return;
    };
    if state.units.is_empty() {
        state.units.push(SceneUnit::at(lattice.ground_centre(start)));
    }
    region.retain(|&cell| apart(cell, start) <= FLAG_RANGE);
    let (random, mut places) = (&mut Random::new(seed), vec![start]);
    for _ in 0..if state.flags.is_empty() { FLAGS } else { 0 } {
        let (best, clearance) = best_candidate(lattice, &region, &places, random);
        places.extend((clearance > 4.0).then_some(best));
    }
    state.flags.extend(places[1..].iter().map(|&cell| Flag { cell, taken: false }));
}

/// Mitchell's best-candidate sampling: a cell of `region`, which is not empty, that is far from the `taken` ones, and how far.
pub fn best_candidate(lattice: Lattice, region: &[Cell], taken: &[Cell], random: &mut Random) -> (Cell, f32) {
    let apart = |a: Cell, b: Cell| lattice.length(lattice.ground_centre(a) - lattice.ground_centre(b));
    let rated = |cell: Cell| (cell, taken.iter().map(|&place| apart(cell, place)).fold(f32::INFINITY, f32::min));
    let candidates = (0..20).map(|_| rated(*random.pick(region)));
    candidates.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are twenty")
}
