//! Files on a disk.

mod staged;
mod temporary;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use staged::StagedFile;
pub(crate) use temporary::remove_unfinished_and;

/// `None` for a file of more than `limit` bytes.
pub(super) fn read(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    let stated_length = file.metadata()?.len();
    if stated_length > limit {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(stated_length as usize + 1);
    // A pipe states no length.
    file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

pub(super) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(super) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// A file's time and size.
pub(super) fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    path.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok()
}

pub(super) fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
}

pub(super) fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub(super) fn make_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(super) fn absolute(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(Path::new(".").join(path))
}

pub(super) fn canonical(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// Tells whether what has been written is safe. A disk has it as soon as a write returns. A browser stores all the writes of one
/// frame together, a moment later, and if it has no room, none of them: the files are then as they were.
pub struct Flush(());

impl Flush {
    /// For the writes of this frame so far.
    pub fn start() -> Self {
        Self(())
    }

    /// `None` until it is known. An error is the cause, for the player.
    pub fn outcome(&self) -> Option<Result<(), String>> {
        Some(Ok(()))
    }
}
