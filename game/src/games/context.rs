//! The services of a game in a window: its keys, notices, sound cues, saves and best time, and its recording or replay.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fogline_engine::files::FileError;
use fogline_engine::web::IN_BROWSER;
use fogline_engine::{Colour, Frame, Input, tell};

use super::controls::{MENU, QUIT, SCROLL};
use super::preview::Preview;
use super::{Beginning, Mode, Preferences, Session, Setup, Started};
use crate::pan_zoom::{EdgeScrolling, PanZoom};
use crate::procgen::art::Cue;
use crate::save::{
    BestTimes, Details, Fingerprint, Job, Outcome, Recorder, Replay, SaveReason, Saver, Scenario, Slot, Step,
};
use crate::ui::{self, Action, GOLD, Hint, Hud, Keys, Notice, PAPER, Place, RED, minutes};

/// An exit by the window's button has no frame for a picture, so one is taken when the game has shown for this long.
const FIRST_PICTURE_SECONDS: f64 = 1.0;

/// Where a game asks to be left for.
pub enum Exit {
    Menu,
    Title,
    Game(Mode),
}

pub struct SessionContext {
    pub exit: Option<Exit>,
    /// The game's actions and the common ones, as the player has bound them.
    pub keys: Keys,
    /// In ticks, on this map and with these options.
    pub best_time: Option<u32>,
    /// Whether the player has ever won this game, on any map.
    pub has_won_before: bool,
    pub offers_new_map: bool,
    /// With `--record`, the commands and ticks so far.
    pub recording: Option<Scenario<Mode>>,
    /// The sounds to play after this tick.
    pub cues: Vec<Cue>,
    /// Whether the player has done anything. Until then, the game displaces no save.
    pub has_acted: bool,
    /// Whether it goes on from a save, which it may replace.
    pub is_resumed: bool,
    pub(super) beginning: Option<Beginning>,
    pub(super) preview: Preview,
    mode: Mode,
    folder: PathBuf,
    edge_scrolling: EdgeScrolling,
    /// Why the game could not be saved when it was to give way to another.
    unleft: Option<FileError>,
    saver: Saver,
    wanted_save: Option<SaveReason>,
    has_run_since_save: bool,
    replay: Option<Replay>,
    began_as_replay: bool,
    has_shown: bool,
    uses_touch: bool,
    notice: Option<Notice>,
    seconds: f64,
}

impl SessionContext {
    /// Sets up the saves and the recording of a game that has started, and hands its session back.
    pub fn open(setup: &Setup, started: Started) -> Result<(Box<dyn Session>, Self)> {
        let Started { session, resumed, is_under_way, recording, start_file } = started;
        let recorder = setup.record.clone().map(|path| Recorder::new(path, start_file)).transpose()?;
        let (folder, beginning) = (setup.save_folder()?, beginning(setup, resumed));
        let times = BestTimes::read(&folder).inspect_err(|error| tell!("warning: {error}. No best time is kept"));
        let context = Self {
            mode: setup.mode,
            exit: None,
            keys: Keys::default(),
            has_won_before: times.as_ref().is_ok_and(|times| !times.is_empty()),
            best_time: times.ok().zip(beginning.as_ref()).and_then(|(times, own)| times.of(&own.course(setup.mode))),
            offers_new_map: beginning.as_ref().is_some_and(Beginning::is_built_in) && recorder.is_none(),
            beginning,
            preview: Preview::default(),
            edge_scrolling: EdgeScrolling::default(),
            unleft: None,
            recording: recorder.is_some().then_some(recording),
            cues: Vec::new(),
            has_acted: is_under_way,
            is_resumed: resumed.is_some(),
            saver: Saver::new(Slot::of_game(folder.clone(), resumed), setup.mode.save_names, recorder),
            folder,
            wanted_save: None,
            has_run_since_save: false,
            began_as_replay: setup.scenario.is_some(),
            replay: setup.scenario.as_ref().map(Replay::of),
            has_shown: false,
            uses_touch: false,
            notice: None,
            seconds: 0.0,
        };
        Ok((session, context))
    }

    pub(super) fn follow(&mut self, preferences: &Preferences) {
        (self.keys, self.edge_scrolling) = (preferences.keys_of(self.mode), preferences.edge_scrolling);
    }

    /// The name of an action's key, for a sentence.
    pub fn key(&self, action: Action) -> String {
        Hint::Key(action, "")
            .words(&self.keys)
            .map_or_else(|| format!("the key for “{}”", action.label), |words| words.0)
    }

    /// Whether the player has used a finger since the last key or button.
    pub fn uses_touch(&self) -> bool {
        self.uses_touch
    }

    /// How the player gives an order, for the start of a sentence.
    pub fn right_click(&self) -> &'static str {
        if self.uses_touch { "Long-press" } else { "Right-click" }
    }

    /// Updates a camera by the player's keys and preferences. Returns whether the player scrolled.
    pub fn steer(&self, camera: &mut PanZoom, frame: &Frame) -> bool {
        camera.edge_scrolling = self.edge_scrolling;
        camera.update_with(frame, self.keys.direction(frame.input(), SCROLL))
    }

    /// Shows the key line: the keys for the menu and for quitting, and as many of `hints` as fit.
    pub fn key_line(&mut self, frame: &mut Frame, hud: &mut Hud, hints: &[Hint]) {
        let suits = |hint: &&Hint| matches!(hint, Hint::Touch(..)) == self.uses_touch;
        let words = |hints: &[Hint]| hints.iter().filter(suits).filter_map(|hint| hint.words(&self.keys)).collect();
        let (others, mut pinned): (Vec<_>, Vec<_>) = (words(hints), words(&[Hint::Key(QUIT, "quit")]));
        if !self.uses_touch {
            let menu = Hint::Key(MENU, "").words(&self.keys).map_or("Esc".into(), |(key, _)| format!("Esc, {key}"));
            pinned.insert(0, (menu, "menu"));
        }
        hud.key_line(frame, &others, &pinned);
        self.menu_button(frame, hud);
    }

    /// A touch screen has no Esc, so there the menu has a button.
    pub fn menu_button(&mut self, frame: &mut Frame, hud: &mut Hud) {
        if self.uses_touch && hud.widgets(frame, "menu", Place::TopRight, |ui| ui.button("Menu").clicked()) {
            self.exit = Some(Exit::Menu);
        }
    }

    /// Enters the time of a win. Returns whether it beats an earlier one. A replay sets none.
    pub fn enter_time(&mut self, ticks: u32) -> bool {
        let is_best = self.best_time.is_none_or(|best| ticks < best);
        let Some(beginning) = self.beginning.as_ref().filter(|_| is_best) else { return false };
        if let Err(error) = BestTimes::enter(&self.folder, &beginning.course(self.mode), ticks) {
            self.announce(format!("The time is not kept. {error}"), RED);
        }
        self.best_time.replace(ticks).is_some()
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
        let input = frame.input();
        self.uses_touch = !input.touches().is_empty() || self.uses_touch && input.presses().is_empty();
        let was_new = self.seconds < FIRST_PICTURE_SECONDS;
        self.seconds += f64::from(frame.seconds());
        if was_new && self.seconds >= FIRST_PICTURE_SECONDS && !self.began_as_replay {
            self.preview.ask();
        }
        self.has_shown = true;
    }

    pub fn announce(&mut self, text: String, colour: Colour) {
        self.notice = Some(Notice { text, colour, at_seconds: self.seconds });
    }

    pub fn show_notices(&self, frame: &mut Frame, hud: &mut Hud) {
        if let Some(replay) = &self.replay {
            let [done, all] = replay.progress().map(minutes);
            hud.panel(frame, "replay", Place::BottomLeft, |ui| {
                ui.label(ui::text(format!("Replay: {done} of {all}"), 14.0, GOLD))
            });
        }
        if let Some(notice) = &self.notice {
            hud.notice(frame, notice, self.seconds);
        }
    }

    pub fn ask_for_save(&mut self) {
        self.wanted_save = Some(SaveReason::Asked);
        self.preview.ask();
        self.announce("Saving…".into(), PAPER);
    }

    /// Takes the picture for an autosave that is about to come.
    pub fn prepare_autosave(&mut self) {
        if self.needs_autosave() {
            self.preview.ask();
        }
    }

    /// A game that is only watched, or has not moved on, needs none.
    fn needs_autosave(&self) -> bool {
        self.has_run_since_save && !self.began_as_replay
    }

    /// Reports a save that has ended, and starts the next one if it is due.
    pub fn update_saves(&mut self, session: &dyn Session, autosave_is_due: bool) {
        if autosave_is_due && self.needs_autosave() {
            self.wanted_save.get_or_insert(SaveReason::Autosave);
        }
        if let Some(outcome) = self.saver.poll() {
            self.report(outcome);
        }
        let awaits_picture = self.wanted_save == Some(SaveReason::Asked) && self.preview.is_pending();
        if let Some(reason) = self.wanted_save.filter(|_| !self.saver.is_busy() && !awaits_picture) {
            self.start_save(reason, session);
        }
    }

    /// Saves at once, since no more ticks may come.
    pub fn suspend(&mut self, session: &dyn Session) {
        if let Some(reason) = self.wanted_save.or(self.needs_autosave().then_some(SaveReason::Autosave)) {
            self.start_save(reason, session);
        }
    }

    /// Whether anything that the player has done would be lost if the program ended with no save.
    pub fn has_unsaved_play(&self) -> bool {
        self.has_acted && (self.needs_autosave() || self.is_saving())
    }

    pub fn is_saving(&self) -> bool {
        self.saver.is_busy()
    }

    /// Starts to save a game that gives way to another, which may have `resumed` a save.
    pub fn leave(&mut self, session: &dyn Session, resumed: Option<Fingerprint>) {
        self.unleft = None;
        if self.saves_at_the_end() {
            self.start_save(SaveReason::Left(resumed), session);
        }
    }

    /// Returns why that save has failed, if it has.
    pub fn wait_until_left(&mut self) -> Option<FileError> {
        if let Some(outcome) = self.saver.wait() {
            self.report(outcome);
        }
        self.unleft.take()
    }

    fn start_save(&mut self, reason: SaveReason, session: &dyn Session) {
        // A save that is under way must not land after this one.
        if let Some(outcome) = self.saver.wait() {
            self.report(outcome);
        }
        let is_asked_for = self.wanted_save.take() == Some(SaveReason::Asked);
        let is_idle = !self.has_acted && !is_asked_for;
        self.has_run_since_save = false;
        let beginning = self.beginning.as_ref().and_then(|beginning| serde_json::to_value(beginning).ok());
        let details = Details::new(session.summary(), beginning, self.preview.latest.clone());
        self.saver.start(Job {
            reason,
            snapshot: session.snapshot(),
            details,
            is_idle,
            recording: self.recording.clone(),
        });
    }

    fn report(&mut self, Outcome { reason, saved, recorded }: Outcome) {
        self.has_run_since_save |= matches!(saved, Some(Err(_)));
        let (text, colour) = match (saved, recorded) {
            (Some(Err(error)), _) | (_, Some(Err(error))) if matches!(reason, SaveReason::Left(_)) => {
                return self.unleft = Some(error);
            }
            (Some(Err(error)), _) => (format!("Not saved. {error}"), RED),
            (_, Some(Err(error))) => (format!("Not recorded. {error}"), RED),
            (Some(Ok(_)), _) if reason == SaveReason::Asked && IN_BROWSER => ("Saved in this browser".into(), PAPER),
            (Some(Ok(path)), _) if reason == SaveReason::Asked => (format!("Saved {}", path.display()), PAPER),
            _ => return,
        };
        tell!("{text}");
        self.announce(text, colour);
    }

    /// A game that never showed, or was only watched, leaves the last save alone.
    fn saves_at_the_end(&self) -> bool {
        self.has_shown && (!self.began_as_replay || self.wanted_save.is_some())
    }

    /// Saves, writes the recording, and returns what went wrong.
    pub fn finish(&mut self, session: &dyn Session) -> Vec<FileError> {
        if self.saves_at_the_end() {
            self.start_save(SaveReason::Exit, session);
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

/// A resumed game's is kept beside its save. A replay has none.
fn beginning(setup: &Setup, resumed: Option<Fingerprint>) -> Option<Beginning> {
    let Some(save) = resumed else { return setup.scenario.is_none().then(|| Beginning::of(setup)) };
    let folder = setup.sources.map.as_deref().and_then(Path::parent)?;
    serde_json::from_value(Details::read(folder, save).beginning?).ok()
}
