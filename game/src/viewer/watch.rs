//! Hot reload: a thread loads the maps again whenever one of their files is saved.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use fogline_engine::files::{FileError, Watch};
use fogline_engine::map::Loader;
use fogline_engine::web::IN_BROWSER;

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

/// The outcome of the latest loading. The thread ends when this is dropped.
#[derive(Default)]
pub struct Reloads(Arc<Mutex<Option<Result<Maps, FileError>>>>);

impl Reloads {
    pub fn take(&self) -> Option<Result<Maps, FileError>> {
        self.0.lock().ok()?.take()
    }
}

/// The maps as they are now, and later. A browser has only copies of the files, which never change.
pub fn watch(path: PathBuf) -> Result<(Maps, Reloads), FileError> {
    let mut watch = Watch::default();
    watch.set_files([&path]);
    let (maps, reloads) = (load(&path, &mut watch)?, Reloads::default());
    let latest = Arc::downgrade(&reloads.0);
    let follow = move || -> Option<()> {
        loop {
            std::thread::sleep(Watch::INTERVAL);
            let latest = latest.upgrade()?;
            if watch.look() {
                let loaded = load(&path, &mut watch);
                *latest.lock().ok()? = Some(loaded);
            }
        }
    };
    if !IN_BROWSER {
        std::thread::spawn(follow);
    }
    Ok((maps, reloads))
}
