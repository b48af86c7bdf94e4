//! Best times, which are kept in `best-times.json` beside a game's saves.

use std::collections::BTreeMap;
use std::path::Path;

use fogline_engine::files::{self, FileError};
use serde::{Deserialize, Serialize};

use super::Slot;

const NAME: &str = "best-times.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "best times: an object with `version` and `ticks`")]
pub struct BestTimes {
    version: u32,
    /// For each course: a game, its map and its options.
    ticks: BTreeMap<String, u32>,
}

impl BestTimes {
    pub fn read(folder: &Path) -> Result<Self, FileError> {
        let path = folder.join(NAME);
        if files::exists(&path) { files::read_json(path, "version", FORMAT_VERSION) } else { Ok(Self::default()) }
    }

    pub fn is_empty(&self) -> bool {
        self.ticks.is_empty()
    }

    pub fn of(&self, course: &str) -> Option<u32> {
        self.ticks.get(course).copied()
    }

    /// Keeps a time, unless the course has a better one. A file with a fault is left alone.
    pub fn enter(folder: &Path, course: &str, ticks: u32) -> Result<(), FileError> {
        // Read afresh and under the lock, since another window may be playing too.
        let _lock = Slot::of_game(folder.into(), None).lock()?;
        let mut times = Self { version: FORMAT_VERSION, ..Self::read(folder)? };
        let best = times.ticks.entry(course.into()).or_insert(ticks);
        *best = ticks.min(*best);
        files::write_json(folder.join(NAME), &times)
    }
}
