//! Replaces a save without losing anything.

use std::fs;
use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError, StagedFile};
use fogline_engine::tell;

/// The folder that a game saves in.
#[derive(Clone)]
pub struct Slot {
    pub folder: PathBuf,
    /// Whether a whole save that is there may go: it is an earlier state of the same game, or a script asked for it.
    pub is_own: bool,
}

impl Slot {
    /// `names` are those of a save's files, and `opened` is the file that the game started from.
    pub fn of_game(folder: PathBuf, names: &[&str], opened: Option<&Path>) -> Self {
        let opened = opened.and_then(|path| path.canonicalize().ok());
        Self {
            is_own: opened.is_some() && names.iter().any(|name| folder.join(name).canonicalize().ok() == opened),
            folder,
        }
    }

    /// Puts `staged` in place, in order. The files of these `names` first get second names, if they are another game's or
    /// if `check` finds one damaged. Of a whole file, that says whether it holds anything that the first does not.
    pub fn replace(
        &self,
        names: &[&str],
        check: impl Fn(&Path) -> Result<bool, FileError>,
        staged: Vec<StagedFile>,
    ) -> Result<(), FileError> {
        let mut present: Vec<_> =
            names.iter().map(|name| self.folder.join(name)).filter(|path| path.is_file()).collect();
        let checked: Result<Vec<_>, _> =
            present.iter().map(|path| check(path).map(|is_needed| is_needed.then(|| path.clone()))).collect();
        let damage = checked.map(|needed| present = needed.into_iter().flatten().collect()).err();
        if let Some(first) = present.first().filter(|_| damage.is_some() || !self.is_own) {
            let kind = if damage.is_some() { "damaged" } else { "earlier" };
            let is_free =
                |number: &u32| names.iter().all(|name| !second_name(&self.folder.join(name), kind, *number).exists());
            let number = (1..).find(is_free).unwrap_or_default();
            present.iter().try_for_each(|path| copy(path, &second_name(path, kind, number)))?;
            let kept = second_name(first, kind, number);
            match damage {
                Some(fault) => {
                    tell!("warning: the last save cannot be opened, and is kept as {}. {fault}", kept.display())
                }
                None => tell!("The earlier save is kept as {}", kept.display()),
            }
        }
        staged.into_iter().try_for_each(StagedFile::commit)
    }
}

fn second_name(path: &Path, kind: &str, number: u32) -> PathBuf {
    path.with_extension(format!("{kind}-{number}.{}", path.extension().unwrap_or_default().display()))
}

/// A link takes no room, which a full disk may not have.
fn copy(from: &Path, to: &Path) -> Result<(), FileError> {
    match from.canonicalize().and_then(|real| fs::hard_link(real, to)) {
        Ok(()) => Ok(()),
        Err(_) if from.metadata().is_ok_and(|found| found.len() == 0) => Ok(()),
        Err(_) => StagedFile::holding(to, &files::read(from)?)?.commit(),
    }
}
