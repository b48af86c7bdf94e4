//! Atomic writes: a temporary file beside the destination, and a rename.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::temporary::Temporary;
use crate::files::paths::folder_of;
use crate::files::{FileError, numbered};

/// How long to wait before each further try at a rename, in milliseconds.
const RETRY_AFTER: [u64; 7] = [10, 20, 40, 80, 160, 320, 640];

/// A file that is written beside its destination, and replaces it atomically on [`commit`](Self::commit).
/// Dropped before that, it leaves nothing behind. What a killed program left is removed by the next write to that folder.
#[doc(alias = "atomic write")]
pub struct StagedFile {
    destination: PathBuf,
    out: BufWriter<File>,
    /// `None` for a stream, which is written in place because it cannot be replaced.
    beside: Option<Temporary>,
}

impl StagedFile {
    /// Starts a new version of `path`. A pipe, a device or an open stream such as `/dev/stdout` is appended to.
    pub fn create(path: &Path) -> Result<Self, FileError> {
        Self::open(path).map_err(|error| FileError::unwritable(path, error))
    }

    /// Starts a new version of `path` with all its content, and makes sure that the disk holds it.
    pub fn holding(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        let mut staged = Self::create(path)?;
        staged.write_all(bytes).and_then(|()| staged.sync()).map_err(|error| FileError::unwritable(path, error))?;
        Ok(staged)
    }

    fn open(path: &Path) -> io::Result<Self> {
        if let Some(stream) = open_stream(path)? {
            return Ok(Self { destination: path.into(), out: BufWriter::new(stream), beside: None });
        }
        // A symbolic link stays one: the file that it points to is replaced.
        let destination = if path.is_symlink() { path.canonicalize().unwrap_or(path.into()) } else { path.into() };
        let (file, beside) = Temporary::create_in(folder_of(&destination))?;
        if let Ok(existing) = path.metadata() {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { destination, out: BufWriter::new(file), beside: Some(beside) })
    }

    /// Whether it is written straight to a pipe, a device or an open stream, and so replaces nothing.
    pub fn is_stream(&self) -> bool {
        self.beside.is_none()
    }

    fn sync(&mut self) -> io::Result<()> {
        self.out.flush()?;
        if self.beside.is_some() { self.out.get_ref().sync_all() } else { Ok(()) }
    }

    /// Puts the new version in place. If the old one cannot be replaced, the new one is kept beside it under a name
    /// such as `save.new-1.json`, which the error gives.
    pub fn commit(mut self) -> Result<(), FileError> {
        self.sync().map_err(|error| FileError::unwritable(&self.destination, error))?;
        let Some(beside) = self.beside else { return Ok(()) };
        if let Err(error) = retry(is_held_by_scanner, || fs::rename(beside.path(), &self.destination)) {
            let kept = rescue(beside, &self.destination);
            let cause = format!("{error}. The new version is kept as {}", kept.display());
            return Err(FileError::unwritable(&self.destination, cause));
        }
        // So that a power cut keeps the order of two renamings. Not every system can do this for a folder.
        _ = File::open(folder_of(&self.destination)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// `None` if the path is an ordinary file, or nothing yet.
fn open_stream(path: &Path) -> io::Result<Option<File>> {
    let Ok(found) = path.metadata() else { return Ok(None) };
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        use std::os::unix::fs::MetadataExt;
        // Writing through the stream itself shares its position, so that neither writer overwrites the other.
        for stream in [io::stdout().as_fd(), io::stderr().as_fd()] {
            let stream = File::from(stream.try_clone_to_owned()?);
            if stream.metadata().is_ok_and(|own| (own.dev(), own.ino()) == (found.dev(), found.ino())) {
                return Ok(Some(stream));
            }
        }
    }
    let is_stream = !found.is_file() || path.starts_with("/dev/fd") || path.starts_with("/proc");
    is_stream.then(|| File::options().append(true).open(path)).transpose()
}

/// On Windows, a virus scanner or an indexer holds a new file for a moment: access denied, or a sharing violation.
fn is_held_by_scanner(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32))
}

fn retry(is_brief: impl Fn(&io::Error) -> bool, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for pause in RETRY_AFTER {
        match attempt() {
            Err(error) if is_brief(&error) => std::thread::sleep(Duration::from_millis(pause)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// Gives a finished file a name that the user can find, and says which.
fn rescue(beside: Temporary, destination: &Path) -> PathBuf {
    let mut names = (1..).map(|number| numbered(destination, "new", number));
    let spare = names.find(|name| !name.exists()).unwrap_or_default();
    // A file that a scanner holds cannot be renamed, but can be read.
    let is_kept = fs::rename(beside.path(), &spare).is_ok() || fs::copy(beside.path(), &spare).is_ok();
    if is_kept { spare } else { beside.keep() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_brief_failure_is_tried_again_and_not_for_ever() {
        let tries = |failures: usize, is_brief: bool| {
            let mut tries = 0;
            let attempt = || {
                tries += 1;
                if tries > failures { Ok(()) } else { Err(io::Error::from_raw_os_error(32)) }
            };
            (retry(|_| is_brief, attempt).is_ok(), tries)
        };
        assert_eq!([tries(2, true), tries(2, false), tries(99, true)], [(true, 3), (false, 1), (false, 8)]);
    }
}
