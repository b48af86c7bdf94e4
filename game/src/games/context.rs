//! The services of a game in a window: notices, sound cues, saving, and its recording or replay.

use anyhow::Result;
use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Colour, Frame, Input, tell};

use super::{Mode, Session, Setup, Started};
use crate::procgen::art::Cue;
use crate::save::{Job, Outcome, Recorder, Replay, SaveReason, Saver, Scenario, Slot, Snapshot, Step};
use crate::ui::{GOLD, Notice, PAPER, RED, minutes};

pub struct SessionContext {
    /// Another game that this one asks to switch to.
    pub next_game: Option<Mode>,
    pub offers_new_map: bool,
    /// With `--record`, the commands and ticks so far.
    pub recording: Option<Scenario<Mode>>,
    /// The sounds to play after this tick.
    pub cues: Vec<Cue>,
    /// Whether the player has done anything. Until then, the game displaces no save.
    pub has_acted: bool,
    /// Whether it goes on from a save, which it may replace.
    pub is_resumed: bool,
    mode: Mode,
    saver: Saver,
    wanted_save: Option<SaveReason>,
    has_run_since_save: bool,
    replay: Option<Replay>,
    began_as_replay: bool,
    has_shown: bool,
    notice: Option<Notice>,
    seconds: f64,
}

impl SessionContext {
    /// Sets up the saves and the recording of a game that has started, and hands its session back.
    pub fn open(setup: &Setup, started: Started) -> Result<(Box<dyn Session>, Self)> {
        let Started { session, resumed, is_under_way, recording, start_file } = started;
        let recorder = setup.record.clone().map(|path| Recorder::new(path, start_file)).transpose()?;
        let context = Self {
            mode: setup.mode,
            next_game: None,
            offers_new_map: setup.sources.path().is_none() && recorder.is_none() && setup.scenario.is_none(),
            recording: recorder.is_some().then_some(recording),
            cues: Vec::new(),
            has_acted: is_under_way,
            is_resumed: resumed.is_some(),
            saver: Saver::new(Slot::of_game(setup.save_folder()?, resumed), setup.mode.save_names, recorder),
            wanted_save: None,
            has_run_since_save: false,
            began_as_replay: setup.scenario.is_some(),
            replay: setup.scenario.as_ref().map(Replay::of),
            has_shown: false,
            notice: None,
            seconds: 0.0,
        };
        Ok((session, context))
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

    /// During a replay, the player's own commands must not be carried out.
    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Runs one tick of the game: the replay's commands, the player's, and then the rules.
    pub fn tick(&mut self, session: &mut dyn Session, input: &Input) {
        for step in self.replay.as_mut().map(Replay::next_steps).unwrap_or_default() {
            session.replay(&step, self);
        }
        session.play(input, self);
        self.has_run_since_save = true;
        if let Some(recording) = &mut self.recording {
            recording.ticks += 1;
        }
        if let Some(warning) = self.replay.as_mut().and_then(|replay| replay.warning(session.changed_rule())) {
            tell!("warning: {warning}");
            self.announce(warning, GOLD);
        }
        if let Some(replay) = self.replay.take_if(|replay| replay.is_over()) {
            tell!("The replay has ended after {} ticks, with the hash {:016x}", replay.ticks, session.digest().0);
            self.announce("The replay has ended. You can play on from here.".into(), GOLD);
            session.pause(self);
        }
    }

    pub fn count_frame(&mut self, frame: &Frame) {
        self.seconds += f64::from(frame.seconds());
        self.has_shown = true;
    }

    pub fn announce(&mut self, text: String, colour: Colour) {
        self.notice = Some(Notice { text, colour, at_seconds: self.seconds });
    }

    /// Draws the notice at the bottom left of `screen`, within `width`.
    pub fn draw_notice(&self, canvas: &mut Canvas, mut screen: Vec2, width: f32) {
        if let Some(replay) = &self.replay {
            let [done, all] = replay.progress().map(minutes);
            Notice { text: format!("Replay: {done} of {all}"), colour: GOLD, at_seconds: 0.0 }
                .draw(canvas, 0.0, screen, width);
            screen.y -= 40.0;
        }
        if let Some(notice) = &self.notice {
            notice.draw(canvas, self.seconds, screen, width);
        }
    }

    pub fn ask_for_save(&mut self) {
        self.wanted_save = Some(SaveReason::Asked);
        self.announce("Saving…".into(), PAPER);
    }

    /// Reports a save that has ended, and starts the next one if it is due.
    pub fn update_saves(&mut self, session: &dyn Session, autosave_is_due: bool) {
        // A game that is only watched, or has not moved on, needs no autosave.
        if autosave_is_due && self.has_run_since_save && !self.began_as_replay {
            self.wanted_save.get_or_insert(SaveReason::Autosave);
        }
        if let Some(outcome) = self.saver.poll() {
            self.report(outcome);
        }
        if let Some(reason) = self.wanted_save.filter(|_| !self.saver.is_busy()) {
            self.start_save(reason, session.snapshot());
        }
    }

    pub fn is_saving(&self) -> bool {
        self.saver.is_busy()
    }

    /// Saves a game that gives way to a new map.
    pub fn leave(&mut self, snapshot: Snapshot) {
        self.start_save(SaveReason::Left, snapshot);
        self.has_acted = false;
    }

    fn start_save(&mut self, reason: SaveReason, snapshot: Snapshot) {
        // A save that is under way must not land after this one.
        if let Some(outcome) = self.saver.wait() {
            self.report(outcome);
        }
        let is_asked_for = self.wanted_save.take() == Some(SaveReason::Asked);
        let is_idle = !self.has_acted && !is_asked_for;
        self.has_run_since_save = false;
        self.saver.start(Job { reason, snapshot, is_idle, recording: self.recording.clone() });
    }

    fn report(&mut self, Outcome { reason, saved, recorded }: Outcome) {
        let (text, colour) = match (saved, recorded) {
            (Some(Err(error)), _) => (format!("Not saved. {error}"), RED),
            (_, Some(Err(error))) => (format!("Not recorded. {error}"), RED),
            (Some(Ok(path)), _) if reason == SaveReason::Asked => (format!("Saved {}", path.display()), PAPER),
            _ => return,
        };
        tell!("{text}");
        self.announce(text, colour);
    }

    /// Saves, writes the recording, and returns what went wrong. A game that never showed, or was only watched, leaves the
    /// last save alone.
    pub fn finish(&mut self, snapshot: Snapshot) -> Vec<FileError> {
        if self.has_shown && (!self.began_as_replay || self.wanted_save.is_some()) {
            self.start_save(SaveReason::Exit, snapshot);
        }
        let Some(Outcome { saved, recorded, .. }) = self.saver.wait() else { return Vec::new() };
        let command = if self.mode.is_default() { "play".into() } else { format!("play {}", self.mode.name) };
        match &saved {
            Some(Ok(path)) => tell!("Saved {0}\nResume it with: fogline {command} --map \"{0}\"", path.display()),
            None => tell!("Nothing was done in {}, so its last save is left as it is.", self.mode.name),
            Some(Err(_)) => {}
        }
        if let Some(Ok(path)) = &recorded {
            tell!("Recorded {}", path.display());
        }
        [recorded, saved].into_iter().flatten().filter_map(Result::err).collect()
    }
}
