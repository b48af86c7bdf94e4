//! Loads the maps again, on a thread, whenever one of their files has been saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};

use fogline_engine::files::FileError;
use fogline_engine::map::Loader;

use crate::maps::{Maps, is_world};

/// Looking, rather than being told, also works where a file is saved by renaming, is not there yet, or is on a share.
const INTERVAL: Duration = Duration::from_millis(120);

/// Each file's time and size, or `None` while it is missing.
type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

fn stamps<'a>(files: impl Iterator<Item = &'a Path>) -> Stamps {
    let stamp = |file: &Path| file.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok();
    files.map(|file| (file.into(), stamp(file))).collect()
}

/// Also gives the stamps of all the files that it needed, which for those in `before` are from before the reading.
fn load(path: &Path, before: &Stamps) -> (Result<Maps, FileError>, Stamps) {
    let mut loader = Loader::default();
    let maps = Maps::load(path, &mut loader);
    // A world's patterns may find a new map in its folder.
    let folder = is_world(path).then(|| Path::new(".").join(path).with_file_name("."));
    let mut after = stamps(loader.files().chain([path]).chain(folder.as_deref()));
    after.iter_mut().for_each(|(file, stamp)| *stamp = before.get(file).copied().unwrap_or(*stamp));
    (maps, after)
}

/// The maps as they are now, and the outcome of each later loading.
pub fn watch(path: PathBuf) -> Result<(Maps, Receiver<Result<Maps, FileError>>), FileError> {
    let (maps, mut loaded) = load(&path, &stamps([path.as_path()].into_iter()));
    let (maps, (sender, receiver)) = (maps?, channel());
    std::thread::spawn(move || {
        let mut last_look = loaded.clone();
        loop {
            std::thread::sleep(INTERVAL);
            let now = stamps(loaded.keys().map(PathBuf::as_path));
            // A file that is still changing is only half saved.
            if now != loaded && now == last_look {
                let maps;
                (maps, loaded) = load(&path, &now);
                if sender.send(maps).is_err() {
                    return;
                }
            }
            last_look = now;
        }
    });
    Ok((maps, receiver))
}
