//! Files in a browser: those in its storage, those on the page's server, and those that were dropped on the page.
//!
//! The engine's `web/files.js` keeps them. The game runs in a worker, where it may wait for the server.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::FileError;
use super::paths::normalise;

/// What stands for the current folder: that of the page.
const PAGE: &str = "/page";

mod script {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen(js_namespace = ["fogline", "files"])]
    extern "C" {
        #[wasm_bindgen(catch)]
        pub fn read(path: &str) -> Result<js_sys::Uint8Array, js_sys::Error>;
        #[wasm_bindgen(catch)]
        pub fn exists(path: &str) -> Result<bool, js_sys::Error>;
        /// Milliseconds since 1970, and bytes.
        pub fn stamp(path: &str) -> Option<Vec<f64>>;
        pub fn list(folder: &str) -> Vec<String>;
        pub fn write(path: &str, bytes: &[u8]);
        pub fn remove(path: &str) -> bool;
        pub fn batch() -> Batch;
    }

    #[wasm_bindgen]
    extern "C" {
        pub type Batch;
        #[wasm_bindgen(method, getter, js_name = isDone)]
        pub fn is_done(this: &Batch) -> bool;
        #[wasm_bindgen(method, getter)]
        pub fn fault(this: &Batch) -> Option<String>;
    }
}

fn whole(path: &Path) -> PathBuf {
    normalise(&Path::new(PAGE).join(path))
}

fn key(path: &Path) -> String {
    whole(path).to_string_lossy().into()
}

pub(super) fn read(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let bytes = script::read(&key(path)).map_err(|error| io::Error::other(String::from(error.message())))?;
    Ok((u64::from(bytes.length()) <= limit).then(|| bytes.to_vec()))
}

pub(super) fn exists(path: &Path) -> bool {
    script::exists(&key(path)).unwrap_or(false)
}

pub(super) use exists as is_file;

pub(super) fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let [time, size] = script::stamp(&key(path))?.try_into().ok()?;
    Some((SystemTime::UNIX_EPOCH + Duration::from_millis(time as u64), size as u64))
}

pub(super) fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    Ok(script::list(&key(folder)).into_iter().map(Into::into).collect())
}

pub(super) fn remove(path: &Path) -> io::Result<()> {
    if script::remove(&key(path)) { Ok(()) } else { Err(io::Error::other("it is not in the browser's storage")) }
}

pub(super) fn make_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(super) fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(whole(path))
}

pub(super) fn canonical(path: &Path) -> Option<PathBuf> {
    Some(whole(path))
}

/// A file that is gathered in memory, and replaces its destination on [`commit`](Self::commit).
pub struct StagedFile {
    destination: PathBuf,
    bytes: Vec<u8>,
}

impl StagedFile {
    /// Starts a new version of `path`.
    pub fn create(path: &Path) -> Result<Self, FileError> {
        Self::holding(path, &[])
    }

    /// Starts a new version of `path` with all its content.
    pub fn holding(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        Ok(Self { destination: path.into(), bytes: bytes.into() })
    }

    /// A browser has no streams.
    pub fn is_stream(&self) -> bool {
        false
    }

    /// Puts the new version in place. A [`Flush`] tells whether the browser had room for it.
    pub fn commit(self) -> Result<(), FileError> {
        script::write(&key(&self.destination), &self.bytes);
        Ok(())
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Tells whether the browser has stored the writes of one frame. If it has not, the files are as they were.
pub struct Flush(script::Batch);

impl Flush {
    /// For the writes of this frame so far.
    pub fn start() -> Self {
        Self(script::batch())
    }

    /// `None` until it is known. An error is the cause, for the player.
    pub fn outcome(&self) -> Option<Result<(), String>> {
        self.0.is_done().then(|| self.0.fault().map_or(Ok(()), Err))
    }
}
