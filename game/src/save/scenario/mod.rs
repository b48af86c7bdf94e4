//! Scenarios: a starting scene, and commands with the ticks at which they run. A recording is one too.

mod lenient;
mod replay;
mod step;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fogline_engine::files::{self, FileError};
use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::{Axis, Lattice};
use fogline_engine::{Cell, tell};
use serde::{Deserialize, Serialize};

use crate::mode::Mode;
use crate::nav::{BLOCKED, Corners};
use crate::procgen::land::DEFAULT_SEED;
use crate::save::scene::{Flag, MAX_AGENTS, MAX_TILE_SIZE, MAX_UNITS, Origin, SPEEDS, Scene, Soldier, Sources};

pub use replay::Replay;
pub use step::{Action, Step};

/// Raise it when an older release would misread a scenario, and keep reading the earlier ones.
const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scenario: an object with `mode` and `ticks`")]
pub struct Scenario {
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
    units: Option<Vec<[f32; 2]>>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub army: Option<usize>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    flags: Option<Vec<[i32; 2]>>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    spots: Option<Vec<[i32; 2]>>,
    #[serde(default, deserialize_with = "lenient::names", skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fog_was_lifted: bool,
    #[serde(default)]
    commands: Vec<Step>,
}

impl Scenario {
    /// The built-in map, and nothing happening.
    pub fn new(mode: Mode) -> Self {
        Self {
            version: Some(FORMAT_VERSION),
            mode,
            ticks: 0,
            terrain: None,
            map: None,
            sprite: None,
            tile_size: None,
            seed: None,
            speed: None,
            cut_corners: None,
            units: None,
            army: None,
            flags: None,
            spots: None,
            walls: Vec::new(),
            fog_was_lifted: false,
            commands: Vec::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        files::read_json(path, "version", FORMAT_VERSION)
    }

    /// Whether it was made under the rules of the first release.
    pub fn has_first_rules(&self) -> bool {
        self.version == Some(1)
    }

    /// Adds a command at the start of the next tick.
    pub fn record(&mut self, step: Step) {
        self.commands.push(step.at(self.ticks));
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    /// For `quest`, which has no scene: its `map`, if that is not the built-in one.
    pub fn first_map(&self, path: &Path) -> Result<Option<PathBuf>, FileError> {
        let others = [
            ("terrain", self.terrain.is_some()),
            ("sprite", self.sprite.is_some()),
            ("tile_size", self.tile_size.is_some()),
            ("speed", self.speed.is_some()),
            ("cut_corners", self.cut_corners.is_some()),
            ("units", self.units.is_some()),
            ("army", self.army.is_some()),
            ("flags", self.flags.is_some()),
            ("spots", self.spots.is_some()),
        ];
        match others.into_iter().find(|(_, is_given)| *is_given) {
            Some((key, _)) => Err(FileError::new(path, format_args!("{key}: a quest takes all from its maps"))),
            None => Ok(self.map.as_ref().map(|file| resolve(path, file))),
        }
    }

    /// The scene at the start. `path` is the scenario's own.
    pub fn scene(&self, path: &Path) -> Result<Scene> {
        let fault = |cause: String| FileError::new(path, cause);
        if self.tile_size.is_some_and(|size| !(1..=MAX_TILE_SIZE).contains(&size)) {
            bail!(fault(format!("tile_size: the tile size must be from 1 to {MAX_TILE_SIZE}")));
        }
        if self.speed.is_some_and(|speed| !SPEEDS.contains(&speed)) {
            bail!(fault(format!("speed: it must be from {} to {} cells a second", SPEEDS.start(), SPEEDS.end())));
        }
        let beside = |file: &Option<PathBuf>| file.as_ref().map(|file| resolve(path, file));
        let sources = Sources {
            mode: self.mode,
            map: beside(&self.map),
            terrain: beside(&self.terrain),
            sprite: beside(&self.sprite),
            tile_size: self.tile_size,
            seed: self.seed(),
            walls: self.walls.clone(),
        };
        let (mut scene, origin) = sources.load().map_err(|error| fault(error.to_string()))?;

        let state = &mut scene.state;
        state.corners = self.cut_corners.map_or(state.corners, Corners::cut_if);
        let weights = state.weights();
        let require_open = |list: &str, index: usize, cell: Cell| match weights.get(cell) {
            None => Err(fault(format!("{list}[{index}]: {}", outside(cell, weights.size())))),
            Some(&BLOCKED) => Err(fault(format!("{list}[{index}]: cell {cell} is blocked"))),
            Some(_) => Ok(()),
        };
        if self.army.is_some() && (self.units.is_some() || origin != Origin::BuiltIn) {
            bail!(fault("army: it is for the built-in map, and takes the place of `units`".into()));
        }
        if self.army == Some(0) || self.army.max(self.units.as_ref().map(Vec::len)) > Some(MAX_UNITS) {
            bail!(fault(format!("{}: an army has from 1 to {MAX_UNITS} units", self.army.map_or("units", |_| "army"))));
        }
        if origin == Origin::BuiltIn {
            state.begin(self.mode, self.army, self.seed()).map_err(|error| fault(format!("army: {error}")))?;
        }
        if origin == Origin::Bare && self.mode == Mode::March {
            state.lay_open_for_march();
            if self.has_first_rules() {
                tell!("warning: {}: {}", path.display(), changed_rule_warning("march now starts explored on any map"));
            }
        }
        state.fog_was_lifted |= self.fog_was_lifted;
        state.speed = self.speed.unwrap_or(state.speed);
        match self.mode {
            Mode::Tag if self.flags.is_some() => bail!(fault("flags: there are none in tag".into())),
            Mode::Tag if self.units.as_ref().is_some_and(|units| units.len() > MAX_AGENTS + 1) => {
                bail!(fault(format!("units: tag takes a player and at most {MAX_AGENTS} agents")))
            }
            Mode::War | Mode::March if self.spots.is_some() => bail!(fault("spots: only tag has them".into())),
            _ => {}
        }
        if let Some(spots) = &self.spots {
            state.spots = spots.iter().map(|&cell| cell.into()).collect();
            if let Some(index) = state.spots.iter().position(|cell| !cell.is_within(weights.size())) {
                bail!(fault(format!("spots[{index}]: {}", outside(state.spots[index], weights.size()))));
            }
        }
        if let Some(units) = &self.units {
            state.orders.clear();
            (0..).zip(units).try_for_each(|(index, &at)| require_open("units", index, Cell::containing(at.into())))?;
            state.units = units.iter().map(|&at| Soldier::at(on_ground(state.lattice, at.into()))).collect();
        }
        if let Some(flags) = &self.flags {
            state.flags = flags.iter().map(|&cell| Flag { cell: cell.into(), taken: false }).collect();
            (0..).zip(&state.flags).try_for_each(|(index, flag)| require_open("flags", index, flag.cell))?;
        }
        Ok(scene)
    }

    /// The commands with their ticks, in the order in which they run.
    pub fn commands<C>(
        &self,
        path: &Path,
        read: impl Fn(&Step) -> Result<C, String>,
    ) -> Result<Vec<(u64, C)>, FileError> {
        let mut commands = Vec::new();
        for (index, step) in self.commands.iter().enumerate() {
            let command =
                read(step).map_err(|cause| FileError::new(path, format_args!("commands[{index}]: {cause}")))?;
            commands.push((step.tick, command));
        }
        commands.sort_by_key(|&(tick, _)| tick);
        Ok(commands)
    }
}

/// A place on the ground, as scenarios and traces give it: the whole parts are its cell's column and row.
pub fn in_cells(lattice: Lattice, ground: Vec2) -> Vec2 {
    let (Lattice::Staggered(stagger) | Lattice::Hexagonal(stagger)) = lattice else { return ground };
    let cell = lattice.ground_cell(ground);
    let Vec2 { x, y } = ground - lattice.ground_centre(cell);
    let inside = if stagger.axis == Axis::X { vec2(x + y, x - y) } else { vec2(x - y, x + y) };
    cell.centre() + (inside / 2.0).clamp(Vec2::splat(-0.499), Vec2::splat(0.499))
}

fn on_ground(lattice: Lattice, position: Vec2) -> Vec2 {
    let (Lattice::Staggered(stagger) | Lattice::Hexagonal(stagger)) = lattice else { return position };
    let cell = Cell::containing(position);
    let Vec2 { x, y } = position - cell.centre();
    let ground = lattice.ground_centre(cell) + vec2(x + y, if stagger.axis == Axis::X { x - y } else { y - x });
    // A square's corners are outside a diamond or a hexagon.
    if lattice.ground_cell(ground) == cell { ground } else { lattice.ground_centre(cell) }
}

/// What to tell of a scenario of version 1 that has met a `rule` which has changed since.
pub fn changed_rule_warning(rule: &str) -> String {
    format!("This was recorded by an earlier release, and may play out differently from here: {rule}.")
}

pub fn outside(cell: Cell, size: fogline_engine::glam::UVec2) -> String {
    format!("cell {cell} is outside the map, which is {}×{}", size.x, size.y)
}

/// A scenario that was written on Windows has backslashes.
fn resolve(scenario: &Path, file: &Path) -> PathBuf {
    scenario.parent().unwrap_or(Path::new("")).join(file.to_string_lossy().replace('\\', "/"))
}
