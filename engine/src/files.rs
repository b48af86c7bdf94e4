//! Reading and writing files, with errors that say where and what.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

/// The largest file that [`read`] takes, in bytes.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// A fault in a file, shown as `path:line: cause`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileError {
    /// The file, as the user named it.
    pub path: PathBuf,
    /// The line, from 1, where the file has lines.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl FileError {
    /// A fault in the file as a whole.
    pub fn new(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self { path: path.as_ref().into(), line: None, cause: cause.to_string() }
    }

    /// A fault on one line.
    pub fn at(path: impl AsRef<Path>, line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, cause) }
    }

    /// A failure to write the file.
    pub fn unwritable(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::new(path, format_args!("cannot be written: {cause}"))
    }

    /// The fault at a place that was noted earlier, with only the start of a cause.
    pub(crate) fn completed(&self, rest: impl Display) -> Self {
        Self { path: self.path.clone(), line: self.line, cause: format!("{}{rest}", self.cause) }
    }
}

impl Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}:{line}: {}", self.path.display(), self.cause),
            None => write!(out, "{}: {}", self.path.display(), self.cause),
        }
    }
}

impl std::error::Error for FileError {}

/// Reads a whole file. An empty one, or one past [`MAX_FILE_BYTES`], is an error.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let unreadable = |error| FileError::new(path, format_args!("cannot be read: {error}"));
    let file = File::open(path).map_err(unreadable)?;
    let stated_length = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if stated_length <= MAX_FILE_BYTES {
        bytes.reserve_exact(stated_length as usize + 1);
        // A pipe states no length.
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    match stated_length.max(bytes.len() as u64) {
        0 => Err(FileError::new(path, "the file is empty")),
        1..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(FileError::new(path, "the file is larger than the limit of 1 GiB")),
    }
}

/// The text of the file at `path`: UTF-8, or UTF-16 behind a byte order mark.
pub fn text<'a>(path: &Path, bytes: &'a [u8]) -> Result<std::borrow::Cow<'a, str>, FileError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let line = text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER).filter(|&c| c == '\n').count();
            Err(FileError::at(path, line + 1, format_args!("this is not {} text", encoding.name())))
        }
    }
}

/// Reads the JSON text of the file at `path`.
pub fn json<'a, T: serde::Deserialize<'a>>(path: &Path, text: &'a str) -> Result<T, FileError> {
    // The reader speaks of Rust's types.
    const PLAIN_WORDS: [(&str, &str); 7] = [
        ("expected u64", "expected a whole number from 0 up"),
        ("expected u32", "expected a whole number from 0 up"),
        ("expected usize", "expected a whole number from 0 up"),
        ("expected i32", "expected a whole number"),
        ("expected f32", "expected a number"),
        ("expected value", "this is not JSON"),
        ("EOF while parsing", "the file is cut off in"),
    ];
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
        let cause = PLAIN_WORDS.iter().fold(cause.to_owned(), |cause, (rust, plain)| cause.replace(rust, plain));
        FileError::at(path, error.line(), format_args!("column {}: {cause}", error.column()))
    })
}

/// Tells when some files have been saved. Looking, rather than being told, also works where a file is saved by renaming,
/// is not there yet, or is on a share.
#[derive(Default)]
pub struct Watch {
    /// Each file as it was when it was last reported, and at the last look.
    files: BTreeMap<PathBuf, [Stamp; 2]>,
}

/// A file's time and size, or `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    file.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok()
}

impl Watch {
    /// How long to leave between two looks.
    pub const INTERVAL: Duration = Duration::from_millis(120);

    /// Watches these files and no others. A change to one that was watched before is not lost.
    pub fn set_files(&mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) {
        let known = |file: PathBuf| (self.files.get(&file).copied().unwrap_or_else(|| [stamp(&file); 2]), file);
        self.files = files.into_iter().map(|file| known(file.into())).map(|(stamps, file)| (file, stamps)).collect();
    }

    /// Whether a file has changed, and none since the last look: one that is still changing is only half saved.
    pub fn look(&mut self) -> bool {
        let (mut has_changed, mut is_still) = (false, true);
        for (file, [reported, last]) in &mut self.files {
            is_still &= std::mem::replace(last, stamp(file)) == *last;
            has_changed |= reported != last;
        }
        if has_changed && is_still {
            self.files.values_mut().for_each(|[reported, last]| *reported = *last);
        }
        has_changed && is_still
    }
}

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
            .map_err(|error| FileError::unwritable(&self.destination, error))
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
