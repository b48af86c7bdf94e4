//! What the player has chosen in the menu's settings, but for what the window remembers by itself.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError};
use fogline_engine::{Switch, tell};
use serde::{Deserialize, Serialize};

use super::{GAMES, Mode, NAMES};
use crate::pan_zoom::EdgeScrolling;
use crate::save::keep_earlier;
use crate::ui::{Action, Keys, is_on_gamepad, key_name, listed};

const FORMAT_VERSION: u32 = 1;
/// In per cent.
const SCALES: RangeInclusive<u32> = 75..=300;
/// A slower frame would count as a stall, and the game would lose time.
pub const LOWEST_FPS_CAP: u32 = 8;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "preferences: an object with keys such as `volume`")]
pub struct Preferences {
    version: u32,
    /// In per cent, as is `interface_scale`.
    volume: u32,
    pub interface_scale: u32,
    pub monitor: Option<String>,
    pub fps_cap: Option<NonZeroU32>,
    pub edge_scrolling: EdgeScrolling,
    /// For each game, the actions that do not have their usual keys.
    keys: BTreeMap<String, BTreeMap<String, Vec<Switch>>>,
    /// That of `--volume`, which is for this run only.
    #[serde(skip)]
    pub given_volume: Option<u32>,
    #[serde(skip)]
    file: Option<PathBuf>,
    /// Why their file was not read.
    #[serde(skip)]
    pub fault: Option<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            volume: 80,
            interface_scale: 100,
            monitor: None,
            fps_cap: None,
            edge_scrolling: EdgeScrolling::default(),
            keys: BTreeMap::new(),
            given_volume: None,
            file: None,
            fault: None,
        }
    }
}

impl Preferences {
    /// A file with a fault is reported, and never written over.
    pub fn open(path: PathBuf) -> Self {
        match if files::exists(&path) { Self::read(&path) } else { Ok(Self::default()) } {
            Ok(read) => Self { file: Some(path), ..read },
            Err(error) => {
                tell!("warning: {error}. The usual preferences are used, and that file is left as it is");
                Self { fault: Some(error.to_string()), ..Self::default() }
            }
        }
    }

    /// Takes over the choices in another file, such as one from another machine. The file that they replace is kept.
    pub fn import(&mut self, path: &Path) -> Result<(), FileError> {
        let imported = Self { file: self.file.clone(), fault: self.fault.clone(), ..Self::read(path)? };
        if let Some(own) = self.file.as_deref().filter(|own| imported != *self && files::exists(own)) {
            tell!("The earlier settings are kept as {}", keep_earlier(own)?.display());
        }
        *self = imported;
        Ok(())
    }

    fn read(path: &Path) -> Result<Self, FileError> {
        let read: Self = files::read_json(path, "version", FORMAT_VERSION)?;
        read.check().map_err(|cause| FileError::new(path, cause))?;
        Ok(read)
    }

    fn check(&self) -> Result<(), String> {
        for (key, value, range) in [("volume", self.volume, 0..=100), ("interface_scale", self.interface_scale, SCALES)]
        {
            if !range.contains(&value) {
                return Err(format!("{key}: {value} is not from {} to {} per cent", range.start(), range.end()));
            }
        }
        if let Some(cap) = self.fps_cap.filter(|cap| cap.get() < LOWEST_FPS_CAP) {
            return Err(format!("fps_cap: {cap} is under {LOWEST_FPS_CAP}"));
        }
        for (name, actions) in &self.keys {
            let Some(game) = GAMES.iter().find(|game| game.name == name) else {
                return Err(format!("keys: there is no game {name:?}: there are {}", listed(&NAMES, "and")));
            };
            let known: Vec<_> = game.all_actions().map(|action| action.name).collect();
            if let Some(action) = actions.keys().find(|action| !known.contains(&action.as_str())) {
                return Err(format!("keys.{name}: there is no action {action:?}: there are {}", listed(&known, "and")));
            }
        }
        Ok(())
    }

    pub fn store(&self) -> Result<(), FileError> {
        let Some(path) = &self.file else { return Ok(()) };
        path.parent().map(files::make_folder).transpose()?;
        files::write_json(path, self)
    }

    pub fn volume(&self) -> u32 {
        self.given_volume.unwrap_or(self.volume)
    }

    pub fn set_volume(&mut self, percent: u32) {
        (self.volume, self.given_volume) = (percent, None);
    }

    /// The interface's scale as a factor.
    pub fn scale(&self) -> f32 {
        self.interface_scale as f32 / 100.0
    }

    pub fn switches(&self, game: Mode, action: Action) -> &[Switch] {
        self.keys.get(game.name).and_then(|actions| actions.get(action.name)).map_or(action.usual, Vec::as_slice)
    }

    pub fn keys_of(&self, game: Mode) -> Keys {
        let bindings = |action| self.switches(game, action).iter().map(move |&switch| (action, switch));
        game.all_actions().flat_map(bindings).collect()
    }

    /// Gives an action this key in place of its keys, or this button in place of its buttons. Returns the action that had it.
    pub fn bind(&mut self, game: Mode, action: Action, switch: Switch) -> Option<Action> {
        let is_it = |own: &Switch| is_on_gamepad(*own) == is_on_gamepad(switch) && key_name(*own) == key_name(switch);
        let loser = game.all_actions().find(|&other| other != action && self.switches(game, other).iter().any(is_it));
        if let Some(loser) = loser {
            self.change(game, loser, |switches| switches.retain(|own| !is_it(own)));
        }
        self.change(game, action, |switches| {
            switches.retain(|&own| is_on_gamepad(own) != is_on_gamepad(switch));
            switches.insert(if is_on_gamepad(switch) { switches.len() } else { 0 }, switch);
        });
        loser
    }

    fn change(&mut self, game: Mode, action: Action, change: impl FnOnce(&mut Vec<Switch>)) {
        let actions = self.keys.entry(game.name.into()).or_default();
        change(actions.entry(action.name.into()).or_insert_with(|| action.usual.into()));
    }

    pub fn restore_keys(&mut self, game: Mode) {
        self.keys.remove(game.name);
    }
}
