//! A quest's save: what outlives a map, and the map at the bottom of the stack. Resuming opens that afresh.

use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError, StagedFile, relative_path};
use fogline_engine::world::{Memory, Stage};
use serde::{Deserialize, Serialize};

use super::{Quest, TITLE, built_in};
use crate::save::{Fingerprint, Format, Slot};

/// Raise it when an older release would misread a save, and keep reading the earlier ones.
const FORMAT_VERSION: u32 = 2;
const VERSION_KEY: &str = "fogline_quest";
pub const SAVE_NAME: &str = "quest.json";
const FORMAT: Format =
    Format { noun: "save", fingerprint: Fingerprint::of_file, check: &|path| Saved::read_save(path).map(drop) };

/// In memory its paths are ready to open. In a file they are relative, so that folders can be renamed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved<M = Memory> {
    fogline_quest: u32,
    /// The game's first map, from the save's folder. Without it, the game is the built-in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home: Option<PathBuf>,
    /// Where that map was when the game was saved, for a save that has moved without its game.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_home: Option<PathBuf>,
    /// From the first map's folder. `None` once the game is over.
    map: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<String>,
    memory: M,
}

impl Saved {
    pub(super) fn of(quest: &Quest) -> Self {
        Self {
            fogline_quest: FORMAT_VERSION,
            home: quest.home.clone(),
            last_home: None,
            map: quest.stage.levels().first().map(|level| level.map().path().into()),
            walls: quest.walls.clone(),
            memory: quest.stage.memory.clone(),
        }
    }

    /// `None` if the file is something else.
    pub fn read(path: &Path) -> Result<Option<Self>, FileError> {
        let bytes = files::read(path)?;
        let is_save = |text: &str| text.trim_start().starts_with('{') && text.contains(&format!("\"{VERSION_KEY}\""));
        if !files::text(path, &bytes).is_ok_and(|text| is_save(&text)) {
            return Ok(None);
        }
        let mut saved = Self::read_save(path)?;
        if let Some(home) = &saved.home {
            let beside = path.with_file_name(home);
            let found =
                [Some(&beside), saved.last_home.as_ref()].into_iter().flatten().find(|home| files::exists(home));
            let Some(found) = found else {
                let missing = saved.last_home.as_ref().unwrap_or(&beside).display();
                let advice = "If that has moved, put its new path in `home`";
                return Err(FileError::new(
                    path,
                    format_args!("its game's first map, {missing}, is missing. {advice}"),
                ));
            };
            saved.home = Some(found.clone());
        }
        let first = saved.home.clone().unwrap_or_else(|| built_in(TITLE));
        saved.map = saved.map.map(|map| first.with_file_name(map));
        Ok(Some(saved))
    }

    fn read_save(path: &Path) -> Result<Self, FileError> {
        files::read_json(path, VERSION_KEY, FORMAT_VERSION)
    }

    /// A copy that can go to another thread, which a [`Memory`] cannot.
    pub fn sendable(&self) -> Saved<serde_json::Value> {
        let Self { fogline_quest, home, last_home, map, walls, memory } = self.clone();
        Saved { fogline_quest, home, last_home, map, walls, memory: serde_json::json!(memory) }
    }

    /// `path` is the save's own.
    pub fn resume(self, stage: &mut Stage, path: &Path) -> Result<(), FileError> {
        let map = self.map.ok_or_else(|| FileError::new(path, "the game was over when it was saved"))?;
        stage.memory = self.memory;
        stage.push(map).map_err(|error| FileError::new(path, error))
    }
}

impl<M: Clone + Serialize> Saved<M> {
    /// The content of a file at `path`.
    fn json_at(&self, path: &Path) -> Result<String, FileError> {
        let first = self.home.clone().unwrap_or_else(|| built_in(TITLE));
        let in_file = Self {
            home: self.home.as_ref().map(|home| relative_path(home, path).into()),
            last_home: self.home.as_ref().and_then(|home| files::paths::canonical(home)),
            map: self.map.as_ref().map(|map| relative_path(map, &first).into()),
            ..self.clone()
        };
        Ok(serde_json::to_string_pretty(&in_file).map_err(|error| FileError::unwritable(path, error))? + "\n")
    }

    /// Writes it under any name.
    pub fn write_at(&self, path: &Path) -> Result<(), FileError> {
        StagedFile::holding(path, self.json_at(path)?.as_bytes())?.commit()
    }

    pub fn write_in(&self, slot: &mut Slot) -> Result<PathBuf, FileError> {
        let _lock = slot.lock()?;
        let path = slot.folder.join(SAVE_NAME);
        let json = self.json_at(&path)?;
        let staged = StagedFile::holding(&path, json.as_bytes())?;
        slot.replace(&FORMAT, std::slice::from_ref(&path), Fingerprint::of(json.as_bytes()), vec![staged])?;
        Ok(path)
    }
}
