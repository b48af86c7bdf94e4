//! What every game in a window has: how it was set up, its notices and sounds, its saves, and its recording or replay.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Colour, Frame, tell};

use super::Snapshot;
use super::recorder::{Recorder, Start};
use super::saver::{Job, Occasion, Outcome, Saver};
use crate::mode::Mode;
use crate::procgen::art::Cue;
use crate::save::scenario::{Replay, Scenario, Step, changed_rule_warning};
use crate::save::scene::Sources;
use crate::save::slot::{Fingerprint, Slot};
use crate::sim::Digest;
use crate::ui::{GOLD, Notice, PAPER, RED, minutes};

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
        let folder = self.save_dir.clone().or_else(|| dirs::data_dir().map(own));
        folder.context("found no data folder to save in; give --save-dir")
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
    pub recording: Option<Scenario>,
    /// To be played after this tick.
    pub cues: Vec<Cue>,
    /// Whether the player has done anything. Until then, the game displaces no save.
    pub has_acted: bool,
    /// Whether it goes on from a save, which it may replace.
    pub is_resumed: bool,
    saver: Saver,
    wanted_save: Option<Occasion>,
    has_run_since_save: bool,
    replay: Option<Replay>,
    is_film: bool,
    /// Whether the replay is from the first release, and has met no rule that has changed since.
    follows_first_rules: bool,
    has_shown: bool,
    mode: Mode,
    notice: Option<Notice>,
    seconds: f64,
}

impl Desk {
    /// `resumed` is the save that the game goes on from, and `start` what a recording of it needs beside it.
    pub fn new(setup: &Setup, film: Film, resumed: Option<Fingerprint>, start: Option<Start>) -> Result<Self> {
        let Setup { sources, record, .. } = setup;
        let recorder = record.clone().map(|path| Recorder::new(path, start)).transpose()?;
        Ok(Self {
            offers_new_map: sources.map.is_none() && sources.terrain.is_none() && record.is_none() && film.is_none(),
            recording: record.as_ref().map(|_| Scenario::new(sources.mode)),
            cues: Vec::new(),
            has_acted: false,
            is_resumed: resumed.is_some(),
            saver: Saver::new(Slot::of_game(setup.save_folder()?, resumed), recorder),
            wanted_save: None,
            has_run_since_save: false,
            is_film: film.is_some(),
            follows_first_rules: film.as_ref().is_some_and(|(_, scenario)| scenario.has_first_rules()),
            replay: film.map(|(_, scenario)| Replay::of(scenario)),
            has_shown: false,
            mode: sources.mode,
            notice: None,
            seconds: 0.0,
        })
    }

    pub fn record(&mut self, command: impl Into<Step>) {
        if let Some(recording) = &mut self.recording {
            recording.record(command.into());
        }
    }

    /// Records a command that changes the game.
    pub fn record_action(&mut self, command: impl Into<Step>) {
        self.has_acted = true;
        self.record(command);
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

    /// Says whether a replay has ended with this tick. `changed_rule` is one that the game has met, and the first release lacked.
    pub fn end_tick(&mut self, changed_rule: Option<&str>, hash: impl FnOnce() -> Digest) -> bool {
        self.has_run_since_save = true;
        if let Some(recording) = &mut self.recording {
            recording.ticks += 1;
        }
        if let Some(rule) = changed_rule.filter(|_| self.follows_first_rules && self.is_replaying()) {
            self.follows_first_rules = false;
            tell!("warning: {}", changed_rule_warning(rule));
            self.announce(changed_rule_warning(rule), GOLD);
        }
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

    /// At the bottom left of `screen`, within `width`.
    pub fn draw_notice(&self, canvas: &mut Canvas, mut screen: Vec2, width: f32) {
        if let Some(replay) = &self.replay {
            let [done, all] = replay.progress().map(minutes);
            Notice { text: format!("Replay: {done} of {all}"), colour: GOLD, at_seconds: 0.0 }
                .draw(canvas, 0.0, screen, width);
            screen.y -= 40.0;
        }
        self.notice.iter().for_each(|notice| notice.draw(canvas, self.seconds, screen, width));
    }

    /// For F5.
    pub fn ask_for_save(&mut self) {
        self.wanted_save = Some(Occasion::Asked);
        self.announce("Saving…".into(), PAPER);
    }

    /// A game that is only watched, or has not moved on, needs none.
    pub fn ask_for_autosave(&mut self) {
        if self.has_run_since_save && !self.is_film {
            self.wanted_save.get_or_insert(Occasion::Autosave);
        }
    }

    /// Tells of a save that has ended, and says whether it is time to [start another](Self::start_wanted_save).
    pub fn save_is_due(&mut self) -> bool {
        if let Some(outcome) = self.saver.poll() {
            self.tell_of(outcome);
        }
        self.wanted_save.is_some() && !self.saver.is_busy()
    }

    pub fn start_wanted_save(&mut self, snapshot: Snapshot) {
        if let Some(occasion) = self.wanted_save {
            self.start_save(occasion, snapshot);
        }
    }

    /// Saves a game that gives way to a new map.
    pub fn leave(&mut self, snapshot: Snapshot) {
        self.start_save(Occasion::Left, snapshot);
        self.has_acted = false;
    }

    fn start_save(&mut self, occasion: Occasion, snapshot: Snapshot) {
        // A save that is under way must not land after this one.
        if let Some(outcome) = self.saver.wait() {
            self.tell_of(outcome);
        }
        let is_asked_for = self.wanted_save.take() == Some(Occasion::Asked);
        let is_idle = !self.has_acted && !is_asked_for;
        self.has_run_since_save = false;
        self.saver.start(Job { occasion, snapshot, is_idle, recording: self.recording.clone() });
    }

    fn tell_of(&mut self, Outcome { occasion, saved, recorded }: Outcome) {
        let (text, colour) = match (saved, recorded) {
            (Some(Err(error)), _) => (format!("Not saved. {error}"), RED),
            (_, Some(Err(error))) => (format!("Not recorded. {error}"), RED),
            (Some(Ok(path)), _) if occasion == Occasion::Asked => (format!("Saved {}", path.display()), PAPER),
            _ => return,
        };
        tell!("{text}");
        self.announce(text, colour);
    }

    /// Saves, writes the recording, and gives what went wrong. A game that never showed, or was only watched, leaves the
    /// last save alone.
    pub fn finish(&mut self, snapshot: Snapshot) -> Vec<FileError> {
        if self.has_shown && (!self.is_film || self.wanted_save.is_some()) {
            self.start_save(Occasion::Exit, snapshot);
        }
        let Some(Outcome { saved, recorded, .. }) = self.saver.wait() else { return Vec::new() };
        let command = if self.mode == Mode::War { "play".into() } else { format!("play {}", self.mode.name()) };
        match &saved {
            Some(Ok(path)) => tell!("Saved {0}\nResume it with: fogline {command} --map \"{0}\"", path.display()),
            None => tell!("Nothing was done in {}, so its last save is left as it is.", self.mode.name()),
            Some(Err(_)) => {}
        }
        if let Some(Ok(path)) = &recorded {
            tell!("Recorded {}", path.display());
        }
        [recorded, saved].into_iter().flatten().filter_map(Result::err).collect()
    }
}
