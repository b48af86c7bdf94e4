//! The temporary files behind atomic writes, and their removal when a program does not finish them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const PREFIX: &str = ".fogline-";
const SUFFIX: &str = ".part";
/// An empty file that is younger may belong to a program that is about to lock it.
const SURELY_LOCKED_AFTER: Duration = Duration::from_secs(5);

/// This process's own. A signal is for the whole process, so this list is too.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The name of a temporary file, which is removed when this is dropped.
pub(super) struct Temporary(PathBuf);

impl Temporary {
    /// The file is locked while it is open, which tells other programs that it is not abandoned.
    pub(super) fn create_in(folder: &Path) -> io::Result<(File, Self)> {
        let mut unfinished = unfinished();
        remove_abandoned(folder, &unfinished);
        let made =
            tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| File::create_new(path));
        let (file, path) = made?.keep()?;
        // Where the file system has no locks, nothing is taken for abandoned either.
        _ = file.lock();
        unfinished.push(path.clone());
        Ok((file, Self(path)))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    /// Leaves the file where it is.
    pub(super) fn keep(mut self) -> PathBuf {
        unfinished().retain(|path| *path != self.0);
        std::mem::take(&mut self.0)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
        unfinished().retain(|path| *path != self.0);
    }
}

/// Removes this process's temporary files, and calls `end` while no thread can make another.
pub(crate) fn remove_unfinished_and(end: impl FnOnce()) {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        _ = fs::remove_file(path);
    }
    end();
}

fn remove_abandoned(folder: &Path, own: &[PathBuf]) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_temporary = name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if is_temporary && own.iter().all(|path| path.file_name() != Some(&name)) && is_abandoned(&entry) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let Ok(found) = entry.metadata() else { return false };
    let age = found.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
    found.is_file()
        && (found.len() > 0 || age > SURELY_LOCKED_AFTER)
        && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
}
