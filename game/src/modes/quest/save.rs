use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError, StagedFile};
use fogline_engine::world::{Memory, Stage};
use serde::{Deserialize, Serialize};

use super::{Quest, built_in};
use crate::saves::Slot;

/// Raise it when an older release would misread a save, and keep reading the earlier ones.
const FORMAT_VERSION: u32 = 1;
const VERSION_KEY: &str = "fogline_quest";
pub const SAVE_NAME: &str = "quest.json";

/// What outlives a map, and the map at the bottom of the stack. Resuming opens that afresh.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    fogline_quest: u32,
    /// Without it, the game is the built-in one, and `map` is the name of one of its files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home: Option<PathBuf>,
    /// `None` once the game is over.
    map: Option<PathBuf>,
    memory: Memory,
}

impl Saved {
    pub fn of(quest: &Quest) -> Self {
        let place = |path: &Path| match quest.home {
            Some(_) => std::path::absolute(path).unwrap_or(path.into()),
            None => path.file_name().unwrap_or_default().into(),
        };
        let map = quest.stage.levels().first().map(|level| place(level.map().path()));
        Self {
            fogline_quest: FORMAT_VERSION,
            home: quest.home.as_deref().map(place),
            map,
            memory: quest.stage.memory.clone(),
        }
    }

    /// `None` if the file is something else.
    pub fn read(path: &Path) -> Result<Option<Self>, FileError> {
        let bytes = files::read(path)?;
        let is_save = |text: &str| text.trim_start().starts_with('{') && text.contains(&format!("\"{VERSION_KEY}\""));
        files::text(path, &bytes).is_ok_and(|text| is_save(&text)).then(|| Self::read_save(path)).transpose()
    }

    fn read_save(path: &Path) -> Result<Self, FileError> {
        files::read_json(path, VERSION_KEY, FORMAT_VERSION)
    }

    pub fn write_in(&self, slot: &Slot) -> anyhow::Result<PathBuf> {
        files::make_folder(&slot.folder)?;
        let path = slot.folder.join(SAVE_NAME);
        let staged = StagedFile::holding(&path, (serde_json::to_string_pretty(self)? + "\n").as_bytes())?;
        slot.replace(&[SAVE_NAME], |path| Self::read_save(path).map(|_| true), vec![staged])?;
        Ok(path)
    }

    /// `path` is the save's own.
    pub fn resume(self, stage: &mut Stage, path: &Path) -> Result<(), FileError> {
        let map = self.map.ok_or_else(|| FileError::new(path, "the game was over when it was saved"))?;
        stage.memory = self.memory;
        let map = if self.home.is_some() { map } else { built_in(&map.to_string_lossy()) };
        stage.push(map).map_err(|error| FileError::new(path, error))
    }
}
