//! The built-in quest's files, which are part of the program.

use std::path::{Path, PathBuf};

use fogline_engine::files::FileError;
use fogline_engine::map::Loader;
use fogline_engine::world::Stage;
use include_dir::{Dir, include_dir};

use crate::games::Program;

pub static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/quest");
const FOLDER: &str = "built-in";

pub fn built_in(name: &str) -> PathBuf {
    Path::new(FOLDER).join(name)
}

/// An empty stage that reads the built-in files, or else the disk.
pub fn stage(is_built_in: bool) -> Stage {
    let read = |path: &Path| {
        let file = path.strip_prefix(FOLDER).ok().and_then(|name| FILES.get_file(name));
        file.map(|file| file.contents().into()).ok_or_else(|| FileError::new(path, "the program has no such file"))
    };
    let mut stage = if is_built_in { Stage::with_loader(Loader::reading_with(read)) } else { Stage::default() };
    stage.attach(Program::default());
    stage
}
