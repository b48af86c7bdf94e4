//! Sites that `scripts/web` writes, and their sizes.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::folder::repository;

pub fn build(out: &Path, arguments: &str) {
    let mut script = Command::new(repository().join("scripts/web"));
    crate::program::build(script.current_dir(repository()).arg("--out").arg(out).args(arguments.split(' ')));
}

/// The bytes after gzip of the files in a folder, and in its folders, whose names start so.
pub fn gzipped_size(folder: &Path, start: &str) -> usize {
    let size = |file: std::fs::DirEntry| {
        if file.path().is_dir() {
            return gzipped_size(&file.path(), "");
        }
        let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        out.write_all(&std::fs::read(file.path()).unwrap()).unwrap();
        out.finish().unwrap().len()
    };
    let files = folder.read_dir().unwrap().map(Result::unwrap);
    files.filter(|file| file.file_name().to_string_lossy().starts_with(start)).map(size).sum()
}
