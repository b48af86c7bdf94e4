//! Games that are made in Tiled: the built-in quest, or anyone's own. All their rules are in their maps.

mod files;
mod save;
mod session;
mod steps;

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::map::{Content, LayerInMap, Orientation};
use fogline_engine::world::{Command, Findings, Partner, Stage, Variables};
use fogline_engine::{Canvas, Rect, tell};
use save::Saved;

use super::Simulation;
use crate::maps::print_warnings;
use crate::save::scenario::{Scenario, in_cells};
use crate::save::scene::terrain;
use crate::save::slot::Slot;
use crate::sim::Digest;

pub use files::{FILES, built_in, stage};
pub use save::SAVE_NAME;
use serde::Serialize;
pub use session::QuestSession;

pub struct Quest {
    pub stage: Stage,
    /// The first map of a player's own game.
    home: Option<PathBuf>,
    walls: Vec<String>,
    is_resumed: bool,
}

impl Quest {
    /// The built-in quest's first map.
    const TITLE: &str = "title.tmx";

    /// The built-in quest, a game from its first map, or a saved one. All its maps are checked first. A save
    /// keeps its `walls`, unless others are given.
    pub fn open(path: Option<&Path>, walls: &[String]) -> Result<Self> {
        let saved = path.map(Saved::read).transpose()?.flatten();
        let home = saved.as_ref().map_or(path.map(Path::to_owned), |saved| saved.home.clone());
        let (mut stage, first) = (stage(home.is_none()), home.clone().unwrap_or_else(|| built_in(Self::TITLE)));
        let walls = saved.as_ref().filter(|_| walls.is_empty()).map_or(walls, |saved| &saved.walls).to_vec();
        stage.set_walls(terrain::walls(&walls));
        let findings = stage.inspect(&first);
        match &findings.faults[..] {
            [] => stage.set_home(&first),
            [fault] => bail!(fault.clone()),
            [fault, more @ ..] => bail!("{fault}\n`fogline check` lists this and {} more", more.len()),
        }
        if home.is_some() {
            tell_of_maps(&findings);
        }
        let is_resumed = saved.is_some();
        match saved {
            Some(saved) => saved.resume(&mut stage, path.unwrap_or(&first))?,
            None => stage.push(first)?,
        }
        Ok(Self { stage, home, walls, is_resumed })
    }

    /// The game that a scenario starts from. `path` is the scenario's own.
    pub fn of_scenario(scenario: &Scenario, path: &Path) -> Result<Self, FileError> {
        Self::open(scenario.first_map(path)?.as_deref(), &scenario.walls).map_err(|error| FileError::new(path, error))
    }
}

/// Says on standard error what is odd about a game's maps, and what is taken as their walls.
fn tell_of_maps(findings: &Findings) {
    print_warnings(&findings.warnings);
    for (path, walls) in &findings.walls {
        match walls.is_empty() {
            true => tell!("{}: nothing was taken as walls", path.display()),
            false => tell!("{}: the walls are {walls}", path.display()),
        }
    }
}

impl Simulation for Quest {
    type Command = Command;

    fn apply(&mut self, command: Command) -> Result<(), String> {
        self.stage.apply(command);
        Ok(())
    }

    fn tick(&mut self) {
        self.stage.tick();
        self.stage.take_messages().into_iter().for_each(|message| tell!("{message}"));
    }

    fn changed_rule(&self) -> Option<&'static str> {
        let level = self.stage.top().filter(|_| self.home.is_some())?;
        let has_odd_hexagons =
            matches!(level.map().layout().orientation(), Orientation::Hexagonal { side, .. } if side % 2 == 1);
        let is_shifted = |placed: LayerInMap| {
            matches!(placed.layer.content, Content::Objects(_))
                && placed.parallax != Vec2::ONE
                && placed.offset != Vec2::ZERO
        };
        let hits_wall = level.hits().iter().any(|hit| matches!(hit.partner, Partner::Wall { .. }));
        let rules = [
            (
                hits_wall || !level.has_only_tile_shapes(),
                "wall layers, wall objects, `blocked` and `weight` now decide what is solid",
            ),
            (has_odd_hexagons, "hexagons with an odd side are now laid out as in Tiled 1.10.1"),
            (
                level.map().all_layers().any(is_shifted),
                "the offset of a layer with parallax is no longer in its actors' positions",
            ),
        ];
        rules.into_iter().find(|&(is_met, _)| is_met).map(|(_, rule)| rule)
    }

    fn digest(&self) -> Digest {
        struct Mixer(Digest);
        impl Hasher for Mixer {
            fn write(&mut self, bytes: &[u8]) {
                let word = |chunk: &[u8]| chunk.iter().fold(0u64, |word, &byte| word << 8 | u64::from(byte));
                self.0 = bytes.chunks(8).map(word).fold(self.0, Digest::and);
            }

            fn write_usize(&mut self, number: usize) {
                self.write_u64(number as u64);
            }

            fn finish(&self) -> u64 {
                self.0.0
            }
        }
        let mut mixer = Mixer(Digest::default());
        self.stage.hash(&mut mixer);
        mixer.0
    }

    fn trace(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct TracedActor<'a> {
            at: [f64; 2],
            id: u32,
            name: &'a str,
            state: &'a str,
        }
        #[derive(Serialize)]
        struct Line<'a> {
            units: Vec<TracedActor<'a>>,
            stack: Vec<&'a str>,
            vars: &'a Variables,
        }
        let units = self.stage.top().into_iter().flat_map(|level| {
            let layout = level.map().layout();
            level.actors().iter().map(|actor| {
                let at = in_cells(layout.lattice(), layout.to_ground(actor.position.as_vec2()));
                TracedActor { at: at.as_dvec2().into(), id: actor.id().0, name: actor.name(), state: actor.animation() }
            })
        });
        let stack = self.stage.levels().iter().map(|level| level.name()).collect();
        Line { units: units.collect(), stack, vars: &self.stage.memory.variables }
    }

    fn save(&self, slot: &mut Slot) -> Result<PathBuf> {
        Ok(Saved::of(self).write_in(slot)?)
    }

    fn frame(&self) -> Rect {
        let whole = |map: &fogline_engine::Map| map.layout().bounds(map.area());
        self.stage.top().map_or(Rect::new(Default::default(), [1.0; 2].into()), |level| whole(level.map()))
    }

    fn painter(&self) -> Result<impl Fn(&mut Canvas)> {
        Ok(|canvas: &mut Canvas| self.stage.top().into_iter().for_each(|level| canvas.level(&self.stage, level, 1.0)))
    }
}
