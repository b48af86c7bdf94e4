//! Keeps a command from writing over a file that it has read.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::FileError;
use super::paths::{canonical, folder_of};

thread_local! {
    /// `Some` during [`Inputs::read_by`].
    static READ: RefCell<Option<BTreeSet<PathBuf>>> = const { RefCell::new(None) };
}

/// The files that some work has read, however deep in maps, tilesets and pictures they were named.
///
/// ```no_run
/// # use fogline_map as fogline_engine;
/// use fogline_engine::{Map, files::Inputs};
///
/// let (map, mut inputs) = Inputs::read_by(|| Map::load("forest.tmx"))?;
/// inputs.claim_output("forest.tmj".as_ref())?;
/// map.save("forest.tmj")?;
/// # Ok::<(), fogline_engine::files::FileError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub(super) read: BTreeSet<PathBuf>,
    outputs: BTreeSet<PathBuf>,
}

impl Inputs {
    /// Runs `work`, and notes each file that the engine reads for it on this thread.
    pub fn read_by<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, Self), E> {
        let mut outer = READ.replace(Some(BTreeSet::new()));
        let outcome = work();
        let read = READ.take().unwrap_or_default();
        if let Some(outer) = &mut outer {
            outer.extend(read.iter().cloned());
        }
        READ.set(outer);
        Ok((outcome?, Self { read, outputs: BTreeSet::new() }))
    }

    /// Refuses an output that is one of the inputs, under whichever name, or that has been claimed already.
    pub fn claim_output(&mut self, path: &Path) -> Result<(), FileError> {
        // A pipe or a terminal loses nothing by being used twice.
        if path.exists() && !path.is_file() {
            return Ok(());
        }
        let real = real_path(path);
        if self.read.contains(&real) {
            Err(FileError::new(path, "this command reads that file, and will not write over it; give another name"))
        } else if !self.outputs.insert(real) {
            Err(FileError::new(path, "this command would write two things to that file; give another name"))
        } else {
            Ok(())
        }
    }
}

pub(super) fn note_read(path: &Path) {
    READ.with_borrow_mut(|read| {
        if let Some(read) = read {
            read.insert(real_path(path));
        }
    });
}

/// The path with its links followed. The file need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(canonical(folder_of(path))?.join(path.file_name()?));
    canonical(path).or_else(in_real_folder).unwrap_or_else(|| path.into())
}
