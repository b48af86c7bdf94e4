//! Reading and writing files, with errors that say where and what.
//!
//! In a browser, `std::fs` has nothing, and these work all the same. What is written goes to the browser's storage. A relative
//! path that is not there is fetched from beside the page.

mod finite;
mod inputs;
mod live;
#[doc(hidden)]
pub mod paths;
#[cfg_attr(not(target_family = "wasm"), path = "disk/mod.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod store;
mod watch;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use encoding_rs::Encoding;

use crate::terminal::Printable;

pub use inputs::Inputs;
pub use live::Live;
pub use paths::relative_path;
#[cfg(not(target_family = "wasm"))]
pub(crate) use store::remove_unfinished_and;
pub use store::{Flush, StagedFile};
pub use watch::Watch;

#[cfg(not(target_family = "wasm"))]
pub use crate::interrupt::clean_up_on_interrupt;

/// The largest file that [`read`] takes, in bytes.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// A fault in a file, shown as `path:line: cause`.
#[derive(Clone)]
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

    /// A fault on a line, if that is known.
    pub fn near(path: impl AsRef<Path>, line: Option<usize>, cause: impl Display) -> Self {
        Self { line, ..Self::new(path, cause) }
    }

    /// A failure to write the file.
    pub fn unwritable(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::new(path, format_args!("cannot be written: {cause}"))
    }

    /// Appends to the cause. A place can thus be noted early, as a fault with only the start of its message.
    #[doc(hidden)]
    pub fn completed(&self, rest: impl Display) -> Self {
        Self { path: self.path.clone(), line: self.line, cause: format!("{}{rest}", self.cause) }
    }
}

impl Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = Printable(self.path.to_string_lossy().replace('\n', "\\n"));
        match self.line {
            Some(line) => write!(out, "{path}:{line}: {}", Printable(&self.cause)),
            None => write!(out, "{path}: {}", Printable(&self.cause)),
        }
    }
}

/// The message, since this is what a player sees when `main` returns it.
impl fmt::Debug for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}

impl std::error::Error for FileError {}

/// Reads a whole file. An empty one, or one past [`MAX_FILE_BYTES`], is an error.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>, FileError> {
    let path = path.as_ref();
    // Also one that is missing, so that hot reload notices when it comes.
    inputs::note_read(path);
    match store::read(path, MAX_FILE_BYTES) {
        Err(error) => Err(FileError::new(path, format_args!("cannot be read: {error}"))),
        Ok(None) => Err(FileError::new(path, "the file is larger than the limit of 1 GiB")),
        Ok(Some(bytes)) if bytes.is_empty() => Err(FileError::new(path, "the file is empty")),
        Ok(Some(bytes)) => Ok(bytes),
    }
}

/// Whether there is anything at this path. A browser has only files, and no folders.
pub fn exists(path: impl AsRef<Path>) -> bool {
    store::exists(path.as_ref())
}

/// Whether this is an ordinary file: no folder, pipe or device.
pub fn is_file(path: impl AsRef<Path>) -> bool {
    store::is_file(path.as_ref())
}

/// When a file was last written. A browser does not know that of its server's files.
pub fn modified(path: impl AsRef<Path>) -> Option<SystemTime> {
    store::stamp(path.as_ref()).map(|(time, _)| time)
}

/// A file's length in bytes. A browser does not know that of its server's files.
pub fn size(path: impl AsRef<Path>) -> Option<u64> {
    store::stamp(path.as_ref()).map(|(_, length)| length)
}

/// The paths in a folder, in order. A browser cannot list its server's files, and gives only the others.
pub fn list(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
    let folder = folder.as_ref();
    let names = store::names_in(&Path::new(".").join(folder));
    let mut names = names.map_err(|error| FileError::new(folder, format_args!("cannot be listed: {error}")))?;
    names.sort();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

/// Deletes a file.
pub fn remove(path: impl AsRef<Path>) -> Result<(), FileError> {
    store::remove(path.as_ref()).map_err(|error| FileError::new(path, format_args!("cannot be deleted: {error}")))
}

/// Where a file that ships with your game is. `asset!("maps/town.tmx")` is beside the program if it is there, and otherwise in
/// the folder of your crate, so both `cargo run` and a download find it. In a browser it is beside the page.
#[macro_export]
macro_rules! asset {
    ($name:expr) => {
        $crate::files::paths::asset(::std::env!("CARGO_MANIFEST_DIR"), $name)
    };
}

/// The text of the file at `path`: UTF-8, or UTF-16 behind a byte order mark.
pub fn text<'a>(path: &Path, bytes: &'a [u8]) -> Result<Cow<'a, str>, FileError> {
    text_in(encoding_rs::UTF_8, path, bytes)
}

/// The text of a file in `encoding`, unless its byte order mark names another.
pub(crate) fn text_in<'a>(
    encoding: &'static Encoding,
    path: &Path,
    bytes: &'a [u8],
) -> Result<Cow<'a, str>, FileError> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    if is_malformed {
        let line = 1 + text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER).filter(|&c| c == '\n').count();
        let cause = format!("this is not {} text; save the file as UTF-8", encoding.name());
        return Err(FileError::at(path, line, cause));
    }
    Ok(text)
}

/// Reads the JSON text of the file at `path`.
pub fn json<'a, T: serde::Deserialize<'a>>(path: &Path, text: &'a str) -> Result<T, FileError> {
    serde_json::from_str(text).map_err(|error| FileError::at(path, error.line(), &error))
}

/// Reads a JSON file. Give your format a number, in a field such as `version`, and name that as `key`: a file whose number
/// is past `latest` is then refused as being from a later release.
pub fn read_json<T: serde::de::DeserializeOwned>(
    path: impl AsRef<Path>,
    key: &str,
    latest: u32,
) -> Result<T, FileError> {
    let path = path.as_ref();
    let bytes = read(path)?;
    let text = text(path, &bytes)?;
    // First, since a later format would otherwise be reported as a misspelt key.
    let members: BTreeMap<String, &serde_json::value::RawValue> = serde_json::from_str(&text).unwrap_or_default();
    match members.get(key).and_then(|version| version.get().parse::<f64>().ok()) {
        Some(version) if !(1.0..=latest.into()).contains(&version) => {
            Err(FileError::new(path, format_args!("it has version {version}, and this release reads 1 to {latest}")))
        }
        _ => json(path, &text),
    }
}

/// Writes a JSON file atomically, as a [`StagedFile`]. NaN or infinity is an error, since it could not be read back.
pub fn write_json(path: impl AsRef<Path>, value: &impl serde::Serialize) -> Result<(), FileError> {
    let path = path.as_ref();
    let json = finite::require_finite(value).and_then(|()| serde_json::to_string_pretty(value));
    let json = json.map_err(|error| FileError::unwritable(path, error))?;
    StagedFile::holding(path, (json + "\n").as_bytes())?.commit()
}

/// Makes a folder and those above it, unless it is there.
pub fn make_folder(path: impl AsRef<Path>) -> Result<(), FileError> {
    store::make_folder(path.as_ref())
        .map_err(|error| FileError::new(path, format_args!("cannot make this folder: {error}")))
}

/// A name for another version of a file: `game.json` gives `game.earlier-2.json`.
pub fn numbered(path: &Path, kind: &str, number: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!(".{kind}-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}
