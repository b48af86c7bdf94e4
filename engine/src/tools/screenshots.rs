//! Screenshots, which F12 takes.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use fogline_map::files::{self, FileError};
use fogline_map::picture::{self, Picture};

/// Encoding takes several frames, so it is done on a thread. Dropping this waits for that.
pub(crate) struct Screenshots {
    folder: PathBuf,
    writing: Option<JoinHandle<Result<PathBuf, FileError>>>,
    pub(crate) is_wanted: bool,
}

impl Screenshots {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), writing: None, is_wanted: false }
    }

    /// Whether to take one now.
    pub(crate) fn is_due(&mut self) -> bool {
        self.writing.is_none() && std::mem::take(&mut self.is_wanted)
    }

    pub(crate) fn write(&mut self, mut shot: Picture) {
        let folder = self.folder.clone();
        self.writing = Some(thread::spawn(move || {
            files::make_folder(&folder)?;
            // The window is opaque, whatever alpha was drawn.
            shot.pixels_mut().for_each(|pixel| pixel[3] = 255);
            let mut names = (1u32..).map(|number| folder.join(format!("screenshot-{number:03}.png")));
            let path = names.find(|path| !path.exists()).unwrap_or_default();
            picture::save_png(&shot, &path).map(|()| path)
        }));
    }

    /// What to tell the player, once a picture is written.
    pub(crate) fn news(&mut self) -> Option<String> {
        Some(match self.writing.take_if(|writing| writing.is_finished())?.join().ok()? {
            Ok(path) => format!("Saved {}", path.display()),
            Err(error) => format!("No screenshot was saved. {error}"),
        })
    }
}

impl Drop for Screenshots {
    fn drop(&mut self) {
        _ = self.writing.take().map(JoinHandle::join);
    }
}
