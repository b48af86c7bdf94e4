//! Background saving: one job at a time on a thread, since encoding a map's picture takes many frames.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use fogline_engine::files::FileError;
use serde::Serialize;

use super::recorder::Recorder;
use super::scenario::Scenario;
use super::slot::Slot;

/// A copy of a game's state, which any thread can save. It returns the file to resume from.
pub type Snapshot = Box<dyn FnOnce(&mut Slot) -> Result<PathBuf, FileError> + Send>;

/// Why a game is saved.
#[derive(Clone, Copy, PartialEq)]
pub enum SaveReason {
    /// By F5.
    Asked,
    Autosave,
    /// It gives way to a new map.
    Left,
    Exit,
}

pub struct Job<Mode> {
    pub reason: SaveReason,
    pub snapshot: Snapshot,
    /// Whether the player has done nothing, so that this must not displace an existing save.
    pub is_idle: bool,
    pub recording: Option<Scenario<Mode>>,
}

/// The paths that a job wrote. Each is `None` if the job did not ask for it.
pub struct Outcome {
    pub reason: SaveReason,
    pub saved: Option<Result<PathBuf, FileError>>,
    pub recorded: Option<Result<PathBuf, FileError>>,
}

struct Files {
    slot: Slot,
    /// The names of a save's files.
    names: &'static [&'static str],
    recorder: Option<Recorder>,
}

pub struct Saver {
    files: Arc<Mutex<Files>>,
    writing: Option<JoinHandle<Outcome>>,
}

impl Saver {
    pub fn new(slot: Slot, names: &'static [&'static str], recorder: Option<Recorder>) -> Self {
        Self { files: Arc::new(Mutex::new(Files { slot, names, recorder })), writing: None }
    }

    pub fn is_busy(&self) -> bool {
        self.writing.is_some()
    }

    /// Take the last job's outcome first.
    pub fn start(&mut self, job: Job<impl Serialize + Send + 'static>) {
        let files = self.files.clone();
        self.writing = Some(thread::spawn(move || files.lock().unwrap_or_else(PoisonError::into_inner).write(job)));
    }

    /// The outcome of a job that has ended.
    pub fn poll(&mut self) -> Option<Outcome> {
        self.writing.as_ref().filter(|writing| writing.is_finished())?;
        self.wait()
    }

    pub fn wait(&mut self) -> Option<Outcome> {
        Some(self.writing.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl Files {
    fn write(&mut self, Job { reason, snapshot, is_idle, recording }: Job<impl Serialize>) -> Outcome {
        let is_taken = || self.names.iter().any(|name| self.slot.folder.join(name).exists());
        let saved = (!is_idle || !is_taken()).then(|| snapshot(&mut self.slot));
        if reason == SaveReason::Left {
            self.slot.disown();
        }
        let recorded = self.recorder.as_mut().zip(recording).map(|(recorder, recording)| {
            recorder.write(recording, reason == SaveReason::Exit).map(|()| recorder.path.clone())
        });
        Outcome { reason, saved, recorded }
    }
}
