//! Scenarios: a starting scene, and commands with the ticks at which they run. A recording is one too.

mod lenient;
mod replay;
mod step;
mod teams;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use fogline_engine::Cell;
use fogline_engine::files::{self, FileError};
use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::{Axis, Lattice};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::nav::{BLOCKED, Corners};
use crate::procgen::land::DEFAULT_SEED;
use crate::save::scene::{Flag, MAX_TILE_SIZE, MAX_UNITS, Origin, SPEEDS, SceneUnit, Sources, State};

pub use replay::Replay;
pub use step::{Step, Verb};
pub use teams::{Player, Team, Troop};

/// Raise it when an older release would misread a scenario, and keep reading the earlier ones.
const FORMAT_VERSION: u32 = 2;

/// `Mode` is the type that names a game.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scenario: an object with `mode` and `ticks`")]
pub struct Scenario<Mode> {
    /// The file that it was read from.
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    pub mode: Mode,
    #[serde(deserialize_with = "lenient::whole")]
    pub ticks: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    terrain: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprite: Option<PathBuf>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    tile_size: Option<u32>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_corners: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units: Option<Vec<[f32; 2]>>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub army: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teams: Option<Vec<Team>>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    flags: Option<Vec<[i32; 2]>>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    spots: Option<Vec<[i32; 2]>>,
    #[serde(default, deserialize_with = "lenient::names", skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fog_was_lifted: bool,
    #[serde(default)]
    pub commands: Vec<Step>,
}

impl<Mode: Default + DeserializeOwned> Scenario<Mode> {
    /// The built-in map, and nothing happening.
    pub fn new(mode: Mode) -> Self {
        Self { version: Some(FORMAT_VERSION), mode, ..Self::default() }
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        Ok(Self { path: path.into(), ..files::read_json(path, "version", FORMAT_VERSION)? })
    }

    /// Whether it was made under the rules of the first release.
    pub fn has_first_rules(&self) -> bool {
        self.version == Some(1)
    }

    /// Adds a command at the start of the next tick.
    pub fn record(&mut self, step: Step) {
        self.commands.push(Step { tick: self.ticks, ..step });
    }

    /// The files and settings that it starts from.
    pub fn sources(&self) -> Sources {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        // A scenario that was written on Windows has backslashes.
        let beside = |file: &PathBuf| folder.join(file.to_string_lossy().replace('\\', "/"));
        Sources {
            map: self.map.as_ref().map(beside),
            terrain: self.terrain.as_ref().map(beside),
            sprite: self.sprite.as_ref().map(beside),
            tile_size: self.tile_size,
            seed: self.seed.unwrap_or(DEFAULT_SEED),
            walls: self.walls.clone(),
        }
    }

    /// Checks what needs no map. `refusal` says why the game does not take a key, if it does not.
    pub fn check_keys(&self, refusal: fn(&str) -> Option<&'static str>) -> Result<()> {
        let keys = [
            ("terrain", self.terrain.is_some()),
            ("sprite", self.sprite.is_some()),
            ("tile_size", self.tile_size.is_some()),
            ("speed", self.speed.is_some()),
            ("cut_corners", self.cut_corners.is_some()),
            ("units", self.units.is_some()),
            ("teams", self.teams.is_some()),
            ("army", self.army.is_some()),
            ("flags", self.flags.is_some()),
            ("spots", self.spots.is_some()),
        ];
        for (key, is_given) in keys {
            if is_given && let Some(reason) = refusal(key) {
                bail!("{key}: {reason}");
            }
        }
        if self.tile_size.is_some_and(|size| !(1..=MAX_TILE_SIZE).contains(&size)) {
            bail!("tile_size: the tile size must be from 1 to {MAX_TILE_SIZE}");
        }
        if self.speed.is_some_and(|speed| !SPEEDS.contains(&speed)) {
            bail!("speed: it must be from {} to {} cells a second", SPEEDS.start(), SPEEDS.end());
        }
        Ok(())
    }

    pub fn check_army(&self, origin: Origin) -> Result<()> {
        if self.army.is_some() && (self.units.is_some() || origin != Origin::BuiltIn) {
            bail!("army: it is for the built-in map, and takes the place of `units`");
        }
        if self.army == Some(0) || self.army.max(self.units.as_ref().map(Vec::len)) > Some(MAX_UNITS) {
            bail!("{}: an army has from 1 to {MAX_UNITS} units", self.army.map_or("units", |_| "army"));
        }
        Ok(())
    }

    /// Overrides the scene's settings, units, flags and spots with those that the scenario gives.
    pub fn apply_to(&self, state: &mut State) -> Result<()> {
        state.corners = self.cut_corners.map_or(state.corners, Corners::cut_if);
        state.fog_was_lifted |= self.fog_was_lifted;
        state.speed = self.speed.unwrap_or(state.speed);
        if let Some(spots) = &self.spots {
            state.spots = spots.iter().map(|&cell| cell.into()).collect();
        }
        let weights = state.weights();
        for (index, &cell) in state.spots.iter().enumerate() {
            ensure!(cell.is_within(weights.size()), "spots[{index}]: {}", outside(cell, weights.size()));
        }
        let require_open = |list: &str, index: usize, cell: Cell| match weights.get(cell) {
            None => bail!("{list}[{index}]: {}", outside(cell, weights.size())),
            Some(&BLOCKED) => bail!("{list}[{index}]: cell {cell} is blocked"),
            Some(_) => Ok(()),
        };
        if let Some(units) = &self.units {
            state.orders.clear();
            (0..).zip(units).try_for_each(|(index, &at)| require_open("units", index, Cell::containing(at.into())))?;
            state.units = units.iter().map(|&at| SceneUnit::at(on_ground(state.lattice, at.into()))).collect();
        }
        if let Some(flags) = &self.flags {
            state.flags = flags.iter().map(|&cell| Flag { cell: cell.into(), taken: false }).collect();
            (0..).zip(&state.flags).try_for_each(|(index, flag)| require_open("flags", index, flag.cell))?;
        }
        Ok(())
    }
}

/// Converts a place on the ground to the coordinates of scenarios and traces, whose whole parts are the column and row.
pub fn in_cells(lattice: Lattice, ground: Vec2) -> Vec2 {
    let (Lattice::Staggered(stagger) | Lattice::Hexagonal(stagger)) = lattice else { return ground };
    let cell = lattice.ground_cell(ground);
    let Vec2 { x, y } = ground - lattice.ground_centre(cell);
    let inside = if stagger.axis == Axis::X { vec2(x + y, x - y) } else { vec2(x - y, x + y) };
    cell.centre() + (inside / 2.0).clamp(Vec2::splat(-0.499), Vec2::splat(0.499))
}

/// The inverse of [`in_cells`].
fn on_ground(lattice: Lattice, position: Vec2) -> Vec2 {
    let (Lattice::Staggered(stagger) | Lattice::Hexagonal(stagger)) = lattice else { return position };
    let cell = Cell::containing(position);
    let Vec2 { x, y } = position - cell.centre();
    let ground = lattice.ground_centre(cell) + vec2(x + y, if stagger.axis == Axis::X { x - y } else { y - x });
    // A square's corners are outside a diamond or a hexagon.
    if lattice.ground_cell(ground) == cell { ground } else { lattice.ground_centre(cell) }
}

/// The warning for a scenario of version 1 that meets a `rule` which has changed since.
pub fn changed_rule_warning(rule: &str) -> String {
    format!("This was recorded by an earlier release, and may play out differently from here: {rule}.")
}

pub fn outside(cell: Cell, size: fogline_engine::glam::UVec2) -> String {
    format!("cell {cell} is outside the map, which is {}×{}", size.x, size.y)
}
