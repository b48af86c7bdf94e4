//! Games that are made in Tiled: the built-in quest, or anyone's own. All their rules are in their maps.

mod files;
mod save;
mod session;

use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
pub use files::{FILES, built_in, stage};
use fogline_engine::files::FileError;
use fogline_engine::world::{Command, Stage};
use fogline_engine::{Canvas, Rect, tell};
use save::Saved;
pub use session::QuestSession;

use super::Simulation;
use crate::saves::Slot;
use crate::scenario::Scenario;
use crate::sim::Digest;

pub struct Quest {
    pub stage: Stage,
    /// The first map of a player's own game.
    home: Option<PathBuf>,
    is_resumed: bool,
}

impl Quest {
    /// The built-in quest, a game from its first map, or a saved one. All its maps are checked first.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let saved = path.map(Saved::read).transpose()?.flatten();
        let home = saved.as_ref().map_or(path.map(Path::to_owned), |saved| saved.home.clone());
        let (mut stage, first) = (stage(home.is_none()), home.clone().unwrap_or_else(|| built_in("title.tmx")));
        match &stage.check(&first)[..] {
            [] => stage.set_home(&first),
            [fault] => bail!(fault.clone()),
            [fault, more @ ..] => bail!("{fault}\n`fogline check` lists this and {} more", more.len()),
        }
        let is_resumed = saved.is_some();
        match saved {
            Some(saved) => saved.resume(&mut stage, path.unwrap_or(&first))?,
            None => stage.push(first)?,
        }
        Ok(Self { stage, home, is_resumed })
    }

    /// The game that a scenario starts from. `path` is the scenario's own.
    pub fn of_scenario(scenario: &Scenario, path: &Path) -> Result<Self, FileError> {
        Self::open(scenario.first_map(path)?.as_deref()).map_err(|error| FileError::new(path, error))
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

    fn write_trace(&self, out: &mut impl Write, tick: u64) -> io::Result<()> {
        let units = self.stage.top().into_iter().flat_map(|level| {
            let layout = level.map().layout();
            level.actors().iter().map(|actor| {
                let at = crate::scenario::in_cells(layout.lattice(), layout.to_ground(actor.position.as_vec2()));
                serde_json::json!({"id": actor.id().0, "name": actor.name(), "at": at.to_array(), "state": actor.animation()})
            })
        });
        let stack: Vec<_> = self.stage.levels().iter().map(|level| level.name()).collect();
        let [units, stack, vars] = [units.collect(), stack.into(), serde_json::json!(self.stage.memory.variables)];
        writeln!(
            out,
            r#"{{"tick": {tick}, "hash": "{:016x}", "units": {units}, "stack": {stack}, "vars": {vars}}}"#,
            self.digest().0
        )
    }

    fn save(&self, slot: &Slot) -> Result<PathBuf> {
        Saved::of(self).write_in(slot)
    }

    fn frame(&self) -> Rect {
        let whole = |map: &fogline_engine::Map| map.layout().bounds(map.area());
        self.stage.top().map_or(Rect::new(Default::default(), [1.0; 2].into()), |level| whole(level.map()))
    }

    fn painter(&self) -> Result<impl Fn(&mut Canvas)> {
        Ok(|canvas: &mut Canvas| self.stage.top().into_iter().for_each(|level| canvas.level(&self.stage, level, 1.0)))
    }
}
