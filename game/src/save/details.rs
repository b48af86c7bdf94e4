//! What a list of saves shows of each: a picture and a line of text. They are in `previews`, under the save's fingerprint, so
//! they follow a save that is renamed. No save needs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fogline_engine::files::{self, FileError};
use fogline_engine::{Picture, picture};
use serde::{Deserialize, Serialize};

use super::Fingerprint;

const FOLDER: &str = "previews";
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Details {
    version: u32,
    /// How the game stands.
    pub summary: String,
    /// How the game was started, so that it can start again.
    pub beginning: Option<serde_json::Value>,
    #[serde(skip)]
    pub picture: Option<Arc<Picture>>,
}

fn paths(folder: &Path, save: Fingerprint) -> [PathBuf; 2] {
    ["json", "png"].map(|extension| folder.join(FOLDER).join(format!("{save}.{extension}")))
}

impl Details {
    pub fn new(summary: String, beginning: Option<serde_json::Value>, picture: Option<Arc<Picture>>) -> Self {
        Self { version: FORMAT_VERSION, summary, beginning, picture }
    }

    /// What is missing or cannot be read is left out.
    pub fn read(folder: &Path, save: Fingerprint) -> Self {
        let [text, png] = paths(folder, save);
        let details: Self = files::read_json(text, "version", FORMAT_VERSION).unwrap_or_default();
        Self { picture: picture::load(png).ok().map(Arc::new), ..details }
    }

    pub(super) fn write(&self, folder: &Path, save: Fingerprint) -> Result<(), FileError> {
        let [text, png] = paths(folder, save);
        files::make_folder(folder.join(FOLDER))?;
        files::write_json(text, self)?;
        self.picture.as_ref().map_or(Ok(()), |shot| picture::save_png(shot, png))
    }

    pub(super) fn remove(folder: &Path, save: Fingerprint) {
        for path in paths(folder, save) {
            _ = files::remove(path);
        }
    }
}
