//! Puts a scene on the disk, so that at every moment a whole save is there: the old one or the new.

use std::fs;
use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError, StagedFile};

use super::archive::{is_archive, open, pack};
use super::document::{self, Document};
use super::{ARCHIVE_NAME, MAP_NAME, SAVE_NAMES, Scene};
use crate::saves::Slot;

/// Writes the map, its pictures and the archive into the slot, and gives the map's path.
pub fn save(scene: &Scene, slot: &Slot) -> Result<PathBuf, FileError> {
    let folder = &slot.folder;
    let (map_path, archive_path) = (folder.join(MAP_NAME), folder.join(ARCHIVE_NAME));
    files::make_folder(folder)?;
    let document = Document::of(scene, &map_path).map_err(|error| FileError::unwritable(&map_path, error))?;

    // All is written before anything is replaced, and the pictures are in place before the map that names them.
    let mut staged = Vec::new();
    for (name, png) in &document.pictures {
        staged.push(StagedFile::holding(&folder.join(name), png)?);
    }
    staged.push(stage_archive(&document, &archive_path)?);
    staged.push(StagedFile::holding(&map_path, document.map.as_bytes())?);
    // Maps share their pictures, so an earlier save takes little room without its archive.
    let check = |path: &Path| {
        let bytes = files::read(path)?;
        super::read(path, &bytes)?;
        Ok(!is_archive(&bytes) || path == map_path || open(path, &bytes)?(path).ok() != files::read(&map_path).ok())
    };
    slot.replace(&SAVE_NAMES, check, staged)?;

    remove_unused_pictures(folder);
    Ok(map_path)
}

/// Writes only the archive, under any name.
pub fn archive(scene: &Scene, path: &Path) -> Result<(), FileError> {
    stage_archive(&Document::of(scene, path).map_err(|error| FileError::unwritable(path, error))?, path)?.commit()
}

fn stage_archive(document: &Document, path: &Path) -> Result<StagedFile, FileError> {
    StagedFile::holding(path, &pack(document).map_err(|error| FileError::unwritable(path, error))?)
}

/// Removes our own pictures that no map in the folder names. A player's copy of an earlier save keeps its own.
fn remove_unused_pictures(folder: &Path) -> Option<()> {
    let paths: Vec<PathBuf> =
        fs::read_dir(folder).ok()?.map(|entry| Some(entry.ok()?.path())).collect::<Option<_>>()?;
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut unused: Vec<&PathBuf> = paths.iter().filter(|path| document::is_picture_name(&name_of(path))).collect();
    let is_map = |path: &&PathBuf| {
        [".tmx", ".tmj", ".tsx", ".json"].iter().any(|kind| name_of(path).to_lowercase().contains(kind))
    };
    for map in paths.iter().filter(is_map).filter(|path| path.is_file()) {
        let text = fs::read_to_string(map).ok()?;
        unused.retain(|picture| !text.contains(&name_of(picture)));
    }
    // One that stays wastes a little room, and harms nothing.
    unused.into_iter().try_for_each(|picture| fs::remove_file(picture).ok())
}
