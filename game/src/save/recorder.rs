//! Writes a game's recording, and the file that it starts from, without losing an older one.

use std::path::{Path, PathBuf};

use fogline_engine::files::{FileError, StagedFile};
use serde::Serialize;

use super::scenario::Scenario;
use super::slot::{Fingerprint, Format, Slot};

/// Whatever is at the recording's path is worth keeping, whether or not it opens.
const FORMAT: Format = Format { noun: "recording", fingerprint: Fingerprint::of_file, check: &|_| Ok(()) };

/// The state that a recording starts from, where that has to be kept beside it.
pub struct StartFile {
    pub extension: &'static str,
    pub write: Box<WriteAt>,
}

type WriteAt = dyn Fn(&Path) -> Result<(), FileError> + Send;

pub struct Recorder {
    pub path: PathBuf,
    slot: Slot,
    start: Option<StartFile>,
    /// The name that the start was written under.
    start_name: Option<PathBuf>,
    /// A stream cannot be replaced, and so is written only at the end.
    is_stream: bool,
}

impl Recorder {
    pub fn new(path: PathBuf, start: Option<StartFile>) -> Result<Self, FileError> {
        // Better to learn now than after the game that it cannot be written.
        let is_stream = StagedFile::create(&path)?.is_stream();
        let slot = Slot::of_game(Path::new(".").join(path.parent().unwrap_or(&path)), None);
        Ok(Self { path, slot, start, start_name: None, is_stream })
    }

    pub fn write(&mut self, mut recording: Scenario<impl Serialize>, is_final: bool) -> Result<(), FileError> {
        if self.is_stream && !is_final {
            return Ok(());
        }
        let _lock = self.slot.lock()?;
        if let Some(start) = self.start.as_ref().filter(|_| self.start_name.is_none()) {
            let path = self.free_start_path(start.extension);
            (start.write)(&path)?;
            self.start_name = path.file_name().map(PathBuf::from);
        }
        recording.map = self.start_name.clone().or(recording.map);
        let json =
            serde_json::to_string_pretty(&recording).map_err(|error| FileError::unwritable(&self.path, error))? + "\n";
        let staged = StagedFile::holding(&self.path, json.as_bytes())?;
        // An empty file is what `mktemp` leaves for a script to fill.
        let holds_something = !self.is_stream && self.path.metadata().is_ok_and(|found| found.len() > 0);
        let older = holds_something.then(|| self.path.clone());
        self.slot.replace(&FORMAT, older.as_slice(), Fingerprint::of(json.as_bytes()), vec![staged])
    }

    /// An older recording still names its own start.
    fn free_start_path(&self, extension: &str) -> PathBuf {
        let names = std::iter::once("start".into()).chain((2u32..).map(|number| format!("start-{number}")));
        let mut paths = names.map(|name| self.path.with_extension(format!("{name}.{extension}")));
        paths.find(|path| !path.exists()).unwrap_or_default()
    }
}
