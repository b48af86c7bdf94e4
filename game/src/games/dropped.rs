//! Works out what to open, of the files that the player has dropped on the window.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fogline_engine::files;

use super::{GAMES, Mode, Setup, quest};
use crate::maps::is_world;
use crate::save::{self, Scenario};

pub enum Dropped {
    /// A save or a recording.
    Game(Box<Setup>),
    /// A Tiled map or world, to look at.
    Map(PathBuf),
    Preferences(PathBuf),
}

/// Each may come with files of the later kinds, as a recording does with the save that it starts from.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Recording,
    /// With its game's place in [`GAMES`].
    Save(usize),
    World,
    Map,
    Preferences,
}

fn kind_of(path: &Path) -> Option<Kind> {
    if is_world(path) {
        return Some(Kind::World);
    }
    let extension = path.extension()?.to_str()?.to_lowercase();
    let bytes = ["cdc", "tmx", "tmj", "json"].contains(&&*extension).then(|| save::document(path))?;
    let text = files::text(path, bytes.as_deref().unwrap_or_default()).unwrap_or_default();
    let has_key = |key: &str| text.contains(&format!("\"{key}\""));
    let save_of = |name: &str| GAMES.iter().position(|game| game.name == name).map(Kind::Save);
    if extension == "cdc" || has_key("fogline_format") {
        save::game_named_in(&text).and_then(save_of).or_else(|| save_of(Mode::default().name))
    } else if extension != "json" || has_key("tilesets") {
        Some(Kind::Map)
    } else if has_key("fogline_quest") {
        save_of(quest::QUEST.name)
    } else if has_key("mode") {
        Some(Kind::Recording)
    } else {
        has_key("interface_scale").then_some(Kind::Preferences)
    }
}

/// The game that wrote a file, if that is a save.
pub fn game_of_save(path: &Path) -> Option<Mode> {
    let Some(Kind::Save(game)) = files::is_file(path).then(|| kind_of(path))? else { return None };
    Some(GAMES[game])
}

impl Dropped {
    /// `setup` is how the program was started.
    pub fn among(paths: &[PathBuf], setup: &Setup) -> Result<Self> {
        let all = paths.iter().flat_map(|path| files::list(path).unwrap_or_default().into_iter().chain([path.clone()]));
        let Some((kind, path)) = all.filter_map(|path| Some((kind_of(&path)?, path))).min() else {
            bail!("There is no Tiled map or world, save, recording or preferences.json among those files.");
        };
        Ok(match kind {
            Kind::Recording => {
                let replay = Setup::of_scenario(Scenario::read(&path)?);
                Self::Game(Setup { save_dir: setup.for_game(replay.mode).save_dir, ..replay }.into())
            }
            Kind::Save(game) => Self::Game(setup.resuming(GAMES[game], path).into()),
            Kind::World | Kind::Map => Self::Map(path),
            Kind::Preferences => Self::Preferences(path),
        })
    }
}
