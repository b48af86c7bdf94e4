//! Save slots: atomic replacement of a save or a recording, which keeps any other that was there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError, StagedFile};
use fogline_engine::tell;

use crate::sim::Digest;

/// A content hash of a saved state, which is equal whichever of a save's files holds it.
#[derive(Clone, Copy, PartialEq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(bytes.iter().copied().fold(Digest::default(), Digest::and).0)
    }

    pub fn of_file(path: &Path) -> Result<Self, FileError> {
        files::read(path).map(|bytes| Self::of(&bytes))
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

/// A kind of file that a game writes, such as a save or a recording.
pub struct Format<'a> {
    /// What messages call it.
    pub noun: &'static str,
    pub fingerprint: fn(&Path) -> Result<Fingerprint, FileError>,
    /// Opens a file whole, to find any damage.
    pub check: &'a dyn Fn(&Path) -> Result<(), FileError>,
}

/// The folder that a game saves in, and which of the saves there the game may replace.
#[derive(Clone)]
pub struct Slot {
    pub folder: PathBuf,
    /// Whether any whole save may go, as when a script asks for it.
    pub replaces_any: bool,
    /// The state that the game was resumed from, until it has saved.
    resumed: Option<Fingerprint>,
    written: Option<Fingerprint>,
}

impl Slot {
    pub fn of_game(folder: PathBuf, resumed: Option<Fingerprint>) -> Self {
        Self { folder, replaces_any: false, resumed, written: None }
    }

    pub fn of_script(folder: PathBuf) -> Self {
        Self { replaces_any: true, ..Self::of_game(folder, None) }
    }

    /// The state that this game last saved, or else was resumed from.
    pub(super) fn own_state(&self) -> Option<Fingerprint> {
        self.written.or(self.resumed)
    }

    /// Treats this state as another game's, which must not be replaced.
    pub(super) fn disown(&mut self, state: Fingerprint) {
        self.resumed.take_if(|own| *own == state);
        self.written.take_if(|own| *own == state);
    }

    /// Makes the folder, and keeps other games from saving there until the result is dropped. Windows cannot lock a folder.
    pub fn lock(&self) -> Result<Option<File>, FileError> {
        files::make_folder(&self.folder)?;
        Ok(File::open(&self.folder).ok().filter(|folder| folder.lock().is_ok()))
    }

    /// Puts `staged` in place, in order. The files at `paths` first get second names, if they hold another game or are
    /// damaged. It looks at them now, since another game may have saved there meanwhile.
    pub fn replace(
        &mut self,
        format: &Format,
        paths: &[PathBuf],
        new: Fingerprint,
        staged: Vec<StagedFile>,
    ) -> Result<(), FileError> {
        let present: Vec<&Path> = paths.iter().map(PathBuf::as_path).filter(|path| files::is_file(path)).collect();
        let noun = format.noun;
        let mut was_displaced = false;
        match self.foreign(format, &present, new) {
            Err(fault) => {
                let kept = keep_aside(&present, paths, "damaged")?;
                tell!("warning: the last {noun} cannot be opened, and is kept as {}. {fault}", kept.display());
            }
            Ok(foreign) if foreign.is_empty() || self.replaces_any => {}
            Ok(foreign) => {
                tell!("The earlier {noun} is kept as {}", keep_aside(&foreign, paths, "earlier")?.display());
                was_displaced = true;
            }
        }
        staged.into_iter().try_for_each(StagedFile::commit)?;
        if let Some(outdated) = self.written.filter(|_| was_displaced) {
            self.remove_kept_copies(format, paths, outdated);
        }
        self.resumed = None;
        self.written = Some(new);
        Ok(())
    }

    /// The files that hold a state which is not this game's, one file for each state.
    fn foreign<'a>(&self, format: &Format, present: &[&'a Path], new: Fingerprint) -> Result<Vec<&'a Path>, FileError> {
        let mut known = vec![Some(new), self.resumed, self.written];
        let mut foreign = Vec::new();
        for &path in present {
            let state = Some((format.fingerprint)(path)?);
            if !known.contains(&state) {
                (format.check)(path)?;
                known.push(state);
                foreign.push(path);
            }
        }
        Ok(foreign)
    }

    /// Removes the copies that another game kept of this one's last save, or two games would add two files every minute.
    fn remove_kept_copies(&self, format: &Format, paths: &[PathBuf], outdated: Fingerprint) {
        for file in files::list(&self.folder).unwrap_or_default() {
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let number = name.rsplit_once(".earlier-").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
            let is_kept_name =
                |number| paths.iter().any(|path| files::numbered(path, "earlier", number).ends_with(&name));
            if number.is_some_and(is_kept_name) && (format.fingerprint)(&file).is_ok_and(|own| own == outdated) {
                _ = files::remove(file);
            }
        }
    }
}

/// Keeps a file that is about to be replaced under a second name, which it returns.
pub fn keep_earlier(path: &Path) -> Result<PathBuf, FileError> {
    keep_aside(&[path], &[path.into()], "earlier")
}

/// Gives `present` second names such as `wargame.earlier-2.tmx`, with a number that none of `all` has used. Returns the first.
fn keep_aside(present: &[&Path], all: &[PathBuf], kind: &str) -> Result<PathBuf, FileError> {
    let is_taken = |path: PathBuf| files::exists(&path) || path.is_symlink();
    let is_free = |&number: &u32| !all.iter().any(|path| is_taken(files::numbered(path, kind, number)));
    let number = (1..).find(is_free).unwrap_or_default();
    for path in present {
        copy(path, &files::numbered(path, kind, number))?;
    }
    Ok(present.first().map(|path| files::numbered(path, kind, number)).unwrap_or_default())
}

/// Tries a hard link first, since that works on a full disk.
fn copy(from: &Path, to: &Path) -> Result<(), FileError> {
    match from.canonicalize().and_then(|real| fs::hard_link(real, to)) {
        Ok(()) => Ok(()),
        Err(_) if from.metadata().is_ok_and(|found| found.len() == 0) => Ok(()),
        Err(_) => StagedFile::holding(to, &files::read(from)?)?.commit(),
    }
}
