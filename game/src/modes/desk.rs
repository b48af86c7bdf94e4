//! What every game in a window has: how it was set up, its notices, and its recording.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fogline_engine::files::{FileError, StagedFile};
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Colour, Frame};

use super::Mode;
use crate::scenario::{Scenario, Step};
use crate::scene::Sources;
use crate::ui::Notice;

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
    /// A folder for each game, so that one never saves over another.
    pub fn save_folder(&self) -> Result<PathBuf> {
        let own = |data: PathBuf| match self.sources.mode {
            Mode::War => data.join("fogline"),
            mode => data.join("fogline").join(mode.name()),
        };
        self.save_dir
            .clone()
            .or_else(|| dirs::data_dir().map(own))
            .context("found no data folder to save in; give --save-dir")
    }

    /// For a game that is reached from the pause menu: its built-in map, and a folder of its own.
    pub fn for_another(&self, mode: Mode) -> Self {
        let sources = Sources { mode, seed: self.sources.seed, ..Sources::default() };
        Self { sources, save_dir: self.save_dir.as_ref().map(|folder| folder.join(mode.name())), ..Self::default() }
    }
}

pub struct Desk {
    pub offers_new_map: bool,
    /// Gets each command and counts the ticks.
    pub recording: Option<(PathBuf, Scenario)>,
    /// Whether any frame has been drawn. A game that never showed must not replace the last save.
    pub has_shown: bool,
    mode: Mode,
    notice: Option<Notice>,
    seconds: f64,
}

impl Desk {
    pub fn new(Setup { sources, record, .. }: &Setup) -> Result<Self, FileError> {
        // Better to learn now than after the game that it cannot be written.
        record.as_deref().map(StagedFile::create).transpose()?;
        Ok(Self {
            offers_new_map: sources.map.is_none() && sources.terrain.is_none() && record.is_none(),
            recording: record.clone().map(|path| (path, Scenario::new(sources.mode))),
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

    pub fn count_tick(&mut self) {
        self.recording.iter_mut().for_each(|(_, recording)| recording.ticks += 1);
    }

    pub fn count_frame(&mut self, frame: &Frame) {
        (self.seconds, self.has_shown) = (self.seconds + f64::from(frame.seconds()), true);
    }

    pub fn announce(&mut self, text: String, colour: Colour) {
        self.notice = Some(Notice { text, colour, at_seconds: self.seconds });
    }

    /// At the bottom left of `screen`, within `width`.
    pub fn draw_notice(&self, canvas: &mut Canvas, screen: Vec2, width: f32) {
        self.notice.iter().for_each(|notice| notice.draw(canvas, self.seconds, screen, width));
    }

    /// Reports the last save, writes the recording, and gives what went wrong. `keep_start` writes the file that the
    /// recording starts from, if that is to lie beside it.
    pub fn finish(
        &self,
        saved: Option<Result<PathBuf>>,
        keep_start: impl Fn(&Path) -> Result<(), FileError>,
    ) -> Vec<anyhow::Error> {
        let Some(saved) = saved else { return Vec::new() };
        let command = if self.mode == Mode::War { "play".into() } else { format!("play {}", self.mode.name()) };
        let saved =
            saved.map(|path| eprintln!("Saved {0}\nResume it with: fogline {command} --map \"{0}\"", path.display()));
        let recorded = self.recording.iter().try_for_each(|(path, recording)| {
            recording.map.iter().try_for_each(|name| keep_start(&path.with_file_name(name)))?;
            recording.write(path).map(|()| eprintln!("Recorded {}", path.display()))
        });
        recorded.err().map(Into::into).into_iter().chain(saved.err()).collect()
    }
}
