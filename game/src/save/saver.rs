//! Background saving: one job at a time on a thread, since encoding a map's picture takes many frames.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use fogline_engine::files::{self, FileError};
use fogline_engine::tell;
use serde::Serialize;

use super::recorder::Recorder;
use super::scenario::Scenario;
use super::slot::{Fingerprint, Slot};
use super::writing::Writing;
use super::{Details, listing};

/// A copy of a game's state, which any thread can save. It returns the file to resume from.
pub type Snapshot = Box<dyn FnOnce(&mut Slot) -> Result<PathBuf, FileError> + Send>;

/// Why a game is saved.
#[derive(Clone, Copy, PartialEq)]
pub enum SaveReason {
    /// By its key, or in the menu.
    Asked,
    Autosave,
    /// It gives way to another game of its kind. If that resumes a save, the save must stay.
    Left(Option<Fingerprint>),
    Exit,
}

pub struct Job<Mode> {
    pub reason: SaveReason,
    pub snapshot: Snapshot,
    pub details: Details,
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
    /// With the slot as it was before the job.
    writing: Option<Writing<(Outcome, Slot)>>,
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
        self.writing = Some(Writing::start(move || {
            let mut files = files.lock().unwrap_or_else(PoisonError::into_inner);
            let before = files.slot.clone();
            (files.write(job), before)
        }));
    }

    /// The outcome of a job that has ended.
    pub fn poll(&mut self) -> Option<Outcome> {
        self.writing.as_ref().filter(|writing| writing.is_finished())?;
        self.wait()
    }

    pub fn wait(&mut self) -> Option<Outcome> {
        let ((mut outcome, before), undone) = self.writing.take()?.wait();
        if let (Some(cause), Some(Ok(path))) = (undone, &outcome.saved) {
            outcome.saved = Some(Err(FileError::unwritable(path, cause)));
            self.files.lock().unwrap_or_else(PoisonError::into_inner).slot = before;
        }
        Some(outcome)
    }
}

impl Files {
    fn write(&mut self, Job { reason, snapshot, details, is_idle, recording }: Job<impl Serialize>) -> Outcome {
        if let SaveReason::Left(Some(resumed)) = reason {
            self.slot.disown(resumed);
        }
        let is_left = matches!(reason, SaveReason::Left(_));
        let is_taken = || self.names.iter().any(|name| files::exists(self.slot.folder.join(name)));
        let saved = (!is_idle || !is_left && !is_taken()).then(|| self.save(snapshot, &details));
        let recorded = self.recorder.as_mut().zip(recording).map(|(recorder, recording)| {
            recorder.write(recording, is_left || reason == SaveReason::Exit).map(|()| recorder.path.clone())
        });
        Outcome { reason, saved, recorded }
    }

    fn save(&mut self, snapshot: Snapshot, details: &Details) -> Result<PathBuf, FileError> {
        let before = self.slot.own_state();
        let path = snapshot(&mut self.slot)?;
        let (folder, now) = (&self.slot.folder, self.slot.own_state());
        if let Some(Err(error)) = now.map(|state| details.write(folder, state)) {
            tell!("warning: the save has no picture. {error}");
        }
        if let Some(outdated) = before.filter(|_| before != now) {
            listing::forget_unless_saved(folder, self.names, outdated);
        }
        Ok(path)
    }
}
