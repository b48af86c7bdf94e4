use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::FileError;

/// A file that is written beside its destination, and replaces it only on [`commit`](Self::commit).
/// Dropped before that, it leaves nothing behind.
pub struct StagedFile {
    destination: PathBuf,
    out: BufWriter<File>,
    /// `None` for a pipe or a device, which is written in place because it cannot be replaced.
    beside: Option<tempfile::TempPath>,
}

impl StagedFile {
    /// Starts a new version of `path`.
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
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            let out = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { destination: path.into(), out, beside: None });
        }
        // A symbolic link stays one: the file that it points to is replaced.
        let destination = if path.is_symlink() { path.canonicalize().unwrap_or(path.into()) } else { path.into() };
        let folder = destination.parent().unwrap_or(Path::new("."));
        let made: NamedTempFile = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, beside) = made.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { destination, out: BufWriter::new(file), beside: Some(beside) })
    }

    fn sync(&mut self) -> io::Result<()> {
        self.out.flush()?;
        if self.beside.is_some() { self.out.get_ref().sync_all() } else { Ok(()) }
    }

    /// Puts the new version in place.
    pub fn commit(mut self) -> Result<(), FileError> {
        let synced = self.sync();
        drop(self.out);
        synced
            .and_then(|()| self.beside.map_or(Ok(()), |beside| Ok(beside.persist(&self.destination)?)))
            .map_err(|error| FileError::unwritable(&self.destination, error))?;
        // So that a power cut keeps the order of two renamings. Not every system can do this for a folder.
        _ = File::open(Path::new(".").join(&self.destination).with_file_name(".")).and_then(|folder| folder.sync_all());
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
