//! Saves a scene atomically: at every moment a whole save is on the disk, the old one or the new.

use std::path::{Path, PathBuf};

use fogline_engine::files::{self, FileError, StagedFile};
use fogline_engine::tell;

use super::archive::{is_archive, open, pack};
use super::document::{self, Document};
use super::read::require_whole_save;
use super::{ARCHIVE_NAME, MAP_NAME, Scene};
use crate::save::{Fingerprint, Format, Slot, keep_earlier};

/// A save's fingerprint is its map's, which names the pictures by their content. So it is equal for both of its files.
pub fn fingerprint(path: &Path) -> Result<Fingerprint, FileError> {
    let bytes = files::read(path)?;
    Ok(if is_archive(&bytes) { Fingerprint::of(&open(path, &bytes)?(path)?) } else { Fingerprint::of(&bytes) })
}

/// Writes the map, its pictures and the archive into the slot, and returns the map's path. `games` are those that save scenes.
pub fn save(scene: &Scene, slot: &mut Slot, games: &[&str]) -> Result<PathBuf, FileError> {
    let map_path = slot.folder.join(MAP_NAME);
    let archive_path = slot.folder.join(ARCHIVE_NAME);
    let document = Document::of(scene, &map_path).map_err(|error| FileError::unwritable(&map_path, error))?;
    let _lock = slot.lock()?;

    // All is written before anything is replaced. The archive goes first, since it is a whole save by itself, and the
    // pictures are in place before the map that names them.
    let mut staged = vec![stage_archive(&document, &archive_path)?];
    for (name, png) in &document.pictures {
        let path = slot.folder.join(name);
        match files::read(&path) {
            Ok(present) if present == *png => continue,
            Ok(_) => tell!("The edited picture is kept as {}", keep_earlier(&path)?.display()),
            Err(_) => {}
        }
        staged.push(StagedFile::holding(&path, png)?);
    }
    staged.push(StagedFile::holding(&map_path, document.map.as_bytes())?);
    let format = Format { noun: "save", fingerprint, check: &|path| require_whole_save(path, games) };
    slot.replace(&format, &[map_path.clone(), archive_path], Fingerprint::of(document.map.as_bytes()), staged)?;

    // A player's save leaves next to nothing unused, and a copy of it in another folder may name its pictures.
    if slot.replaces_any {
        remove_unused_pictures(&slot.folder, |_| true);
    }
    Ok(map_path)
}

/// Gives a copy of a save its own pictures, since a later save may remove the original's. Any other `file` is left alone.
pub fn copy_picture_beside(copy: &Path, file: &Path) -> Result<PathBuf, FileError> {
    let name = file.file_name().unwrap_or_default();
    if !document::is_picture_name(&name.to_string_lossy()) || !files::is_file(file) {
        return Ok(file.into());
    }
    let beside = copy.with_file_name(name);
    if !files::exists(&beside) {
        StagedFile::holding(&beside, &files::read(file)?)?.commit()?;
    }
    Ok(beside)
}

/// Writes only the archive, under any name.
pub fn archive(scene: &Scene, path: &Path) -> Result<(), FileError> {
    stage_archive(&Document::of(scene, path).map_err(|error| FileError::unwritable(path, error))?, path)?.commit()
}

/// A saved map and the pictures beside it that it names, as the bytes of one archive.
pub fn repack(map_path: &Path) -> Result<Vec<u8>, FileError> {
    let map = files::text(map_path, &files::read(map_path)?)?.into_owned();
    let mut pictures = Vec::new();
    for path in files::list(map_path.with_file_name(""))? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if document::is_picture_name(&name) && map.contains(&*name) {
            pictures.push((name.into(), files::read(&path)?));
        }
    }
    pack(&Document { map, pictures }).map_err(|error| FileError::new(map_path, error))
}

fn stage_archive(document: &Document, path: &Path) -> Result<StagedFile, FileError> {
    StagedFile::holding(path, &pack(document).map_err(|error| FileError::unwritable(path, error))?)
}

/// Removes a save's pictures that `is_picked` picks by name, and that no map in the folder names. If one cannot be read, all stay.
pub fn remove_unused_pictures(folder: &Path, is_picked: impl Fn(&str) -> bool) -> Option<()> {
    let paths = files::list(folder).ok()?;
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut unused: Vec<String> = paths.iter().map(|path| name_of(path)).collect();
    unused.retain(|name| document::is_picture_name(name) && is_picked(name));
    let is_map = |path: &&PathBuf| {
        [".tmx", ".tmj", ".tsx", ".tsj", ".json"].iter().any(|kind| name_of(path).to_lowercase().contains(kind))
    };
    for map in paths.iter().filter(is_map).filter(|path| files::is_file(path) && files::size(path) != Some(0)) {
        let bytes = files::read(map).ok()?;
        let text = files::text(map, &bytes).ok()?;
        unused.retain(|name| !text.contains(name));
    }
    // A leftover file wastes a little room, and harms nothing.
    unused.into_iter().try_for_each(|name| files::remove(folder.join(name)).ok())
}
