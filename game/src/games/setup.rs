//! How any game starts, from the command line or from a scenario.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use fogline_engine::files::FileError;

use super::{Mode, Session};
use crate::save::scene::Sources;
use crate::save::{Fingerprint, Player, Scenario, StartFile, Step, own_folder};

#[derive(Clone, Default)]
pub struct Setup {
    pub mode: Mode,
    pub sources: Sources,
    pub units: Option<usize>,
    pub cut_corners: bool,
    /// The computer's sides in a battle.
    pub opponents: Vec<Player>,
    pub save_dir: Option<PathBuf>,
    pub record: Option<PathBuf>,
    /// The scenario to replay, which `mode` and `sources` come from.
    pub scenario: Option<Scenario<Mode>>,
}

pub type SendSession = dyn Session + Send;

/// The function that starts a game.
#[derive(Clone, Copy)]
pub enum Start {
    OnAnyThread(fn(&Setup) -> Result<Started<SendSession>>),
    /// For a session that is not `Send`. The window waits for it, so it has to be quick.
    OnThisThread(fn(&Setup) -> Result<Started>),
}

/// A game at its first tick, and what its saves and its recording need to know.
pub struct Started<S: ?Sized = dyn Session> {
    pub session: Box<S>,
    /// The save that it goes on from, and may replace.
    pub resumed: Option<Fingerprint>,
    /// Whether it will change with no input, and so is worth saving.
    pub is_under_way: bool,
    /// A scenario with no commands that starts the same game.
    pub recording: Scenario<Mode>,
    pub start_file: Option<StartFile>,
}

impl<S: Session + ?Sized> Started<S> {
    pub fn with_view(mut self) -> Result<Self> {
        self.session.open_view()?;
        Ok(self)
    }
}

impl From<Started<SendSession>> for Started {
    fn from(Started { session, resumed, is_under_way, recording, start_file }: Started<SendSession>) -> Self {
        Self { session, resumed, is_under_way, recording, start_file }
    }
}

impl Setup {
    pub fn of_scenario(scenario: Scenario<Mode>) -> Self {
        Self { mode: scenario.mode, sources: scenario.sources(), scenario: Some(scenario), ..Self::default() }
    }

    /// For a game that is started from a menu: its built-in map. Any but the program's first gets a folder and a recording of its own.
    pub fn for_game(&self, mode: Mode) -> Self {
        let Self { mut save_dir, mut record, .. } = self.clone();
        if mode.name != self.mode.name {
            save_dir = save_dir.map(|folder| folder.join(mode.name));
            record = record.map(|path| path.with_extension(format!("{}.json", mode.name)));
        }
        Self {
            mode,
            sources: Sources { seed: self.sources.seed, ..Sources::default() },
            save_dir,
            record,
            ..Self::default()
        }
    }

    /// For a save that is resumed from a menu.
    pub fn resuming(&self, mode: Mode, save: PathBuf) -> Self {
        let mut setup = self.for_game(mode);
        setup.sources.map = Some(save);
        setup
    }

    /// Each game has its own folder, so that one never saves over another.
    pub fn save_folder(&self) -> Result<PathBuf> {
        let own = |all: PathBuf| if self.mode.is_default() { all } else { all.join(self.mode.name) };
        let folder = self.save_dir.clone().or_else(|| Some(own(own_folder(dirs::data_dir)?)));
        folder.context("found no data folder to save in; give --save-dir")
    }

    pub fn start(&self) -> Result<Started> {
        match self.mode.start {
            Start::OnAnyThread(start) => self.start_by(start).map(Into::into),
            Start::OnThisThread(start) => self.start_by(start),
        }
    }

    pub(super) fn start_by<T>(&self, start: fn(&Self) -> Result<T>) -> Result<T> {
        let Some(scenario) = &self.scenario else { return start(self) };
        let started = scenario.check_keys(self.mode.refusal).and_then(|()| start(self));
        Ok(started.map_err(|error| FileError::new(&scenario.path, error))?)
    }

    /// Refuses the scenario if the game cannot `read` one of its commands.
    pub(super) fn check_steps<C>(&self, read: impl Fn(&Step) -> Result<C, String>) -> Result<()> {
        for (index, step) in self.scenario.iter().flat_map(|scenario| &scenario.commands).enumerate() {
            read(step).map_err(|cause| anyhow!("commands[{index}]: {cause}"))?;
        }
        Ok(())
    }
}
