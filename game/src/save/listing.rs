//! Lists the saves in a folder, the kept ones too, and deletes them.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fogline_engine::files::{self, FileError};

use super::{Details, Fingerprint, Slot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Latest,
    /// It was kept when another game saved there.
    Earlier,
    Damaged,
}

#[derive(Clone, Debug)]
pub struct SaveFile {
    /// The file to resume from.
    pub path: PathBuf,
    pub standing: Standing,
    pub saved_at: SystemTime,
    /// The names of the latest save's files.
    names: &'static [&'static str],
}

/// What is known once a save has been read.
pub struct Contents {
    /// The game that it names, if it names one.
    pub game: Option<String>,
    pub details: Details,
}

/// The saves in `folder`, of a game whose files have these `names`. No file is opened.
pub fn list(folder: &Path, names: &'static [&'static str]) -> Vec<SaveFile> {
    let mut saves = all_files(folder, names);
    // The latest is in several files, and the first that is there stands for all.
    let first = names.iter().map(|name| folder.join(name)).find(|path| files::is_file(path));
    saves.retain(|save| save.standing != Standing::Latest || Some(&save.path) == first.as_ref());
    saves
}

fn all_files(folder: &Path, names: &'static [&'static str]) -> Vec<SaveFile> {
    let save_at = |path: PathBuf| {
        let standing = names.iter().find_map(|name| standing_of(path.file_name()?.to_str()?, name))?;
        let saved_at = files::modified(&path).filter(|_| files::is_file(&path))?;
        Some(SaveFile { path, standing, saved_at, names })
    };
    files_in(folder).filter_map(save_at).collect()
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    files::list(folder).into_iter().flatten()
}

fn standing_of(file: &str, latest: &str) -> Option<Standing> {
    if file == latest {
        return Some(Standing::Latest);
    }
    let (stem, extension) = latest.rsplit_once('.')?;
    let middle = file.strip_prefix(stem)?.strip_suffix(extension)?.strip_prefix('.')?.strip_suffix('.')?;
    match middle.split_once('-').filter(|(_, number)| number.parse::<u32>().is_ok())?.0 {
        "earlier" => Some(Standing::Earlier),
        "damaged" => Some(Standing::Damaged),
        _ => None,
    }
}

/// A save's own text, which in an archive is the first entry.
pub fn document(path: &Path) -> Option<Vec<u8>> {
    let bytes = files::read(path).ok()?;
    if !bytes.starts_with(b"PK") {
        return Some(bytes);
    }
    // As much as a save may grow when it is opened.
    let (limit, mut text) = (bytes.len() as u64 + (64 << 20), Vec::new());
    zip::ZipArchive::new(Cursor::new(bytes)).ok()?.by_index(0).ok()?.take(limit).read_to_end(&mut text).ok()?;
    Some(text)
}

/// The game that a saved scene's text names. One of format 1 names none.
pub fn game_named_in(text: &str) -> Option<&str> {
    text.split_once(r#"name="fogline_game" value=""#)?.1.split('"').next()
}

fn fingerprint(path: &Path) -> Option<Fingerprint> {
    document(path).map(|text| Fingerprint::of(&text))
}

/// Removes the details of a state, unless a save in the folder still holds it.
pub(super) fn forget_unless_saved(folder: &Path, names: &'static [&'static str], state: Fingerprint) {
    if !all_files(folder, names).iter().any(|save| fingerprint(&save.path) == Some(state)) {
        Details::remove(folder, state);
    }
}

impl SaveFile {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    pub fn read(&self) -> Contents {
        let text = document(&self.path).unwrap_or_default();
        let details = Details::read(self.folder(), Fingerprint::of(&text));
        Contents { game: game_named_in(&String::from_utf8_lossy(&text)).map(Into::into), details }
    }

    /// The name and the content of one file that holds the whole save.
    pub fn portable(&self) -> Result<(String, Vec<u8>), FileError> {
        let is_map = self.path.extension().is_some_and(|kind| kind == "tmx");
        let (path, bytes) = match is_map {
            true => (self.path.with_extension("cdc"), super::scene::repack(&self.path)?),
            false => (self.path.clone(), files::read(&self.path)?),
        };
        Ok((path.file_name().unwrap_or_default().to_string_lossy().into(), bytes))
    }

    /// Removes its files, and those of its pictures that no other file in the folder names.
    pub fn delete(&self) -> Result<(), FileError> {
        let folder = self.folder();
        let _lock = Slot::of_game(folder.into(), None).lock()?;
        if files::modified(&self.path).is_some_and(|time| time != self.saved_at) {
            return Err(FileError::new(&self.path, "a game has saved there since it was listed"));
        }
        let text = document(&self.path).unwrap_or_default();
        let state = Fingerprint::of(&text);
        let twins =
            self.names.iter().map(|name| folder.join(name)).filter(|path| {
                self.standing == Standing::Latest && *path != self.path && fingerprint(path) == Some(state)
            });
        for path in twins.chain([self.path.clone()]) {
            files::remove(path)?;
        }
        forget_unless_saved(folder, self.names, state);
        let text = String::from_utf8_lossy(&text);
        super::scene::remove_unused_pictures(folder, |name| text.contains(name));
        Ok(())
    }
}
