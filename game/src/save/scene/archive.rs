//! `wargame.cdc`: a zip archive of a saved scene's files.

use std::io::{Cursor, Read, Write};
use std::path::Path;

use fogline_engine::files::FileError;
use fogline_engine::files::paths::canonical;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::MAP_NAME;
use super::document::Document;

/// How much larger than the archive its entries may be, in all. A map that is larger is stored without compression.
const MAX_GROWTH: u64 = 64 << 20;

pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
}

pub fn pack(document: &Document) -> ZipResult<Vec<u8>> {
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let is_large = document.map.len() as u64 > MAX_GROWTH;
    zip.start_file(MAP_NAME, if is_large { stored } else { SimpleFileOptions::default() })?;
    zip.write_all(document.map.as_bytes())?;
    for (name, png) in &document.pictures {
        zip.start_file(name, stored)?;
        zip.write_all(png)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Returns a reader for which `path` is the map, and the other entries lie beside it. Nothing is written to the disk.
pub fn open<'a>(
    path: &'a Path,
    bytes: &'a [u8],
) -> Result<impl FnMut(&Path) -> Result<Vec<u8>, FileError> + 'a, FileError> {
    let damaged = |error| FileError::new(path, format_args!("the archive is damaged: {error}"));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw());
        if name.starts_with(['/', '\\']) || name.contains(':') || name.split(['/', '\\']).any(|part| part == "..") {
            return Err(FileError::new(path, format_args!("its entry {name:?} points outside the archive")));
        }
    }
    let mut room = MAX_GROWTH + bytes.len() as u64;
    Ok(move |file: &Path| {
        let fault = |cause: &dyn std::fmt::Display| FileError::new(file, format_args!("cannot be unpacked: {cause}"));
        let folder = |file: &Path| canonical(&Path::new(".").join(file).with_file_name("."));
        let name = file.file_name().filter(|_| folder(file) == folder(path));
        let name = name.ok_or_else(|| FileError::new(file, "is outside the archive"))?.to_string_lossy();
        let entry = archive.by_name(if file == path { MAP_NAME } else { &name }).map_err(|error| fault(&error))?;
        let size = entry.size();
        room =
            room.checked_sub(size).ok_or_else(|| fault(&"the archive would grow by more than the limit of 64 MiB"))?;
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| fault(&error))?;
        Ok(bytes)
    })
}
