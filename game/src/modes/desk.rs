//! What every game in a window has: how it was set up, its notices and sounds, and its recording or replay.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fogline_engine::files::{self, FileError, StagedFile};
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Colour, Frame, tell};

use super::Mode;
use crate::art::Cue;
use crate::saves::Slot;
use crate::scenario::{Replay, Scenario, Step};
use crate::scene::Sources;
use crate::sim::Digest;
use crate::ui::{GOLD, Notice, PAPER, RED};

/// What the command line says of a game.
#[derive(Clone, Default)]
pub struct Setup {
    pub sources: Sources,
    pub units: Option<usize>,
    pub cut_corners: bool,
    pub save_dir: Option<PathBuf>,
    pub record: Option<PathBuf>,
}

impl Setup {
    /// A folder for each game, so that one never saves over another. `names` are those of a save's files.
    pub fn slot(&self, names: &[&str]) -> Result<Slot> {
        let own = |data: PathBuf| match self.sources.mode {
            Mode::War => data.join("fogline"),
            mode => data.join("fogline").join(mode.name()),
        };
        let folder = self.save_dir.clone().or_else(|| dirs::data_dir().map(own));
        let folder = folder.context("found no data folder to save in; give --save-dir")?;
        // With either of these, a save gives only the map of a new game.
        let is_resumed = self.sources.terrain.is_none() && self.units.is_none();
        Ok(Slot::of_game(folder, names, self.sources.map.as_deref().filter(|_| is_resumed)))
    }

    /// For a game that is reached from the pause menu: its built-in map, and a folder and a recording of its own.
    pub fn for_another(&self, mode: Mode) -> Self {
        Self {
            sources: Sources { mode, seed: self.sources.seed, ..Sources::default() },
            save_dir: self.save_dir.as_ref().map(|folder| folder.join(mode.name())),
            record: self.record.as_ref().map(|path| path.with_extension(format!("{}.json", mode.name()))),
            ..Self::default()
        }
    }
}

/// A recording to watch, and its file.
pub type Film<'a> = Option<(&'a Path, Scenario)>;

pub struct Desk {
    pub offers_new_map: bool,
    /// Gets each command and counts the ticks.
    pub recording: Option<(PathBuf, Scenario)>,
    /// To be played after this tick.
    pub cues: Vec<Cue>,
    replay: Option<Replay>,
    is_film: bool,
    has_shown: bool,
    mode: Mode,
    notice: Option<Notice>,
    seconds: f64,
}

impl Desk {
    pub fn new(Setup { sources, record, .. }: &Setup, film: Film) -> Result<Self, FileError> {
        // Better to learn now than after the game that it cannot be written.
        record.as_deref().map(StagedFile::create).transpose()?;
        Ok(Self {
            offers_new_map: sources.map.is_none() && sources.terrain.is_none() && record.is_none() && film.is_none(),
            recording: record.clone().map(|path| (path, Scenario::new(sources.mode))),
            cues: Vec::new(),
            is_film: film.is_some(),
            replay: film.map(|(_, scenario)| Replay::of(scenario)),
            has_shown: false,
            mode: sources.mode,
            notice: None,
            seconds: 0.0,
        })
    }

    pub fn record(&mut self, command: impl Into<Step>) {
        if let Some((_, recording)) = &mut self.recording {
            recording.record(command.into());
        }
    }

    /// While it is, the player's own commands are not carried out.
    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// The commands that a replay has for this tick.
    pub fn start_tick(&mut self) -> Vec<Step> {
        self.cues.clear();
        self.replay.as_mut().map(Replay::next_steps).unwrap_or_default()
    }

    /// Says whether a replay has ended with this tick.
    pub fn end_tick(&mut self, hash: impl FnOnce() -> Digest) -> bool {
        self.recording.iter_mut().for_each(|(_, recording)| recording.ticks += 1);
        let Some(replay) = self.replay.take_if(|replay| replay.is_over()) else { return false };
        tell!("The replay has ended after {} ticks, with the hash {:016x}", replay.ticks, hash().0);
        self.announce("The replay has ended. You can play on from here.".into(), GOLD);
        true
    }

    pub fn count_frame(&mut self, frame: &Frame) {
        (self.seconds, self.has_shown) = (self.seconds + f64::from(frame.seconds()), true);
    }

    pub fn announce(&mut self, text: String, colour: Colour) {
        self.notice = Some(Notice { text, colour, at_seconds: self.seconds });
    }

    /// For a save that the player asked for. Says whether it was made.
    pub fn announce_save(&mut self, outcome: Result<PathBuf>) -> bool {
        let (text, colour) = match &outcome {
            Ok(path) => (format!("Saved {}", path.display()), PAPER),
            Err(error) => (format!("Not saved. {error}"), RED),
        };
        tell!("{text}");
        self.announce(text, colour);
        outcome.is_ok()
    }

    /// At the bottom left of `screen`, within `width`.
    pub fn draw_notice(&self, canvas: &mut Canvas, mut screen: Vec2, width: f32) {
        if let Some(replay) = &self.replay {
            Notice { text: replay.progress(), colour: GOLD, at_seconds: 0.0 }.draw(canvas, 0.0, screen, width);
            screen.y -= 40.0;
        }
        self.notice.iter().for_each(|notice| notice.draw(canvas, self.seconds, screen, width));
    }

    /// Saves, writes the recording, and gives what went wrong. `keep_start` writes the file that the recording starts
    /// from, if that is to lie beside it. A game that never showed, or was only watched, leaves the last save alone.
    pub fn finish(
        &self,
        save: impl FnOnce() -> Result<PathBuf>,
        keep_start: impl Fn(&Path) -> Result<(), FileError>,
    ) -> Vec<anyhow::Error> {
        if !self.has_shown || self.is_film {
            return Vec::new();
        }
        let command = if self.mode == Mode::War { "play".into() } else { format!("play {}", self.mode.name()) };
        let saved =
            save().map(|path| tell!("Saved {0}\nResume it with: fogline {command} --map \"{0}\"", path.display()));
        let recorded = self.recording.iter().try_for_each(|(path, recording)| {
            recording.map.iter().try_for_each(|name| keep_start(&path.with_file_name(name)))?;
            files::write_json(path, recording).map(|()| tell!("Recorded {}", path.display()))
        });
        recorded.err().map(Into::into).into_iter().chain(saved.err()).collect()
    }
}
