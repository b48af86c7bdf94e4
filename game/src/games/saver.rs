//! Writes a game's saves and its recording on a thread, one job at a time. Encoding a map's picture takes many frames.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use fogline_engine::files::FileError;

use super::recorder::Recorder;
use crate::save::scenario::Scenario;
use crate::save::slot::Slot;

/// A game's state at one moment, ready to be written from another thread.
pub struct Snapshot {
    /// Those of a save's files.
    pub names: &'static [&'static str],
    pub write: Box<WriteIn>,
}

/// Gives the file to resume from.
type WriteIn = dyn FnOnce(&mut Slot) -> Result<PathBuf, FileError> + Send;

/// Why a game is saved.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// By F5.
    Asked,
    Autosave,
    /// It gives way to a new map.
    Left,
    Exit,
}

pub struct Job {
    pub occasion: Occasion,
    pub snapshot: Snapshot,
    /// Whether it is saved only where there is no save.
    pub is_idle: bool,
    pub recording: Option<Scenario>,
}

/// Each is `None` if it was not to be written.
pub struct Outcome {
    pub occasion: Occasion,
    pub saved: Option<Result<PathBuf, FileError>>,
    pub recorded: Option<Result<PathBuf, FileError>>,
}

struct Files {
    slot: Slot,
    recorder: Option<Recorder>,
}

pub struct Saver {
    files: Arc<Mutex<Files>>,
    writing: Option<JoinHandle<Outcome>>,
}

impl Saver {
    pub fn new(slot: Slot, recorder: Option<Recorder>) -> Self {
        Self { files: Arc::new(Mutex::new(Files { slot, recorder })), writing: None }
    }

    pub fn is_busy(&self) -> bool {
        self.writing.is_some()
    }

    /// The last job's outcome has been taken.
    pub fn start(&mut self, job: Job) {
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
    fn write(&mut self, Job { occasion, snapshot, is_idle, recording }: Job) -> Outcome {
        let is_taken = || snapshot.names.iter().any(|name| self.slot.folder.join(name).exists());
        let saved = (!is_idle || !is_taken()).then(|| (snapshot.write)(&mut self.slot));
        if occasion == Occasion::Left {
            self.slot.disown();
        }
        let recorded = self.recorder.as_mut().zip(recording).map(|(recorder, recording)| {
            recorder.write(recording, occasion == Occasion::Exit).map(|()| recorder.path.clone())
        });
        Outcome { occasion, saved, recorded }
    }
}
