//! Hot reload: a thread loads the maps again whenever one of their files is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use fogline_engine::files::{FileError, Watch};
use fogline_engine::map::Loader;

use crate::maps::{Maps, is_world};

/// Leaves `watch` on all the files that it needed.
fn load(path: &Path, watch: &mut Watch) -> Result<Maps, FileError> {
    let mut loader = Loader::default();
    let maps = Maps::load(path, &mut loader);
    // A world's patterns may find a new map in its folder.
    let folder = is_world(path).then(|| Path::new(".").join(path).with_file_name("."));
    watch.set_files(loader.files().chain([path]).chain(folder.as_deref()));
    maps
}

/// The maps as they are now, and the outcome of each later loading.
pub fn watch(path: PathBuf) -> Result<(Maps, Receiver<Result<Maps, FileError>>), FileError> {
    let mut watch = Watch::default();
    watch.set_files([&path]);
    let (maps, (sender, receiver)) = (load(&path, &mut watch)?, channel());
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Watch::INTERVAL);
            if watch.look() && sender.send(load(&path, &mut watch)).is_err() {
                return;
            }
        }
    });
    Ok((maps, receiver))
}
