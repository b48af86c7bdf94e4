use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError};
use fogline_engine::world::{Memory, Stage};
use serde::{Deserialize, Serialize};

use super::{Quest, built_in};
use crate::scenario::write_json;

/// Raise it when an older release would misread a save, and keep reading the earlier ones.
const FORMAT_VERSION: u32 = 1;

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
        #[derive(Deserialize)]
        struct Versioned {
            fogline_quest: u32,
        }
        let bytes = files::read(path)?;
        let is_save =
            |text: &std::borrow::Cow<str>| text.trim_start().starts_with('{') && text.contains("\"fogline_quest\"");
        let Some(text) = files::text(path, &bytes).ok().filter(is_save) else { return Ok(None) };
        match files::json::<Versioned>(path, &text)?.fogline_quest {
            1..=FORMAT_VERSION => files::json(path, &text).map(Some),
            other => Err(FileError::new(
                path,
                format_args!("this save has version {other}, and this release reads 1 to {FORMAT_VERSION}"),
            )),
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        write_json(path, self)
    }

    pub fn write_in(&self, folder: &Path) -> anyhow::Result<PathBuf> {
        std::fs::create_dir_all(folder).map_err(|error| FileError::unwritable(folder, error))?;
        let path = folder.join("quest.json");
        self.write(&path)?;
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
