//! Lexical path operations. Like Tiled, they follow `..` without asking the disk.

use std::path::{Component, Path, PathBuf};

use super::store;

pub fn absolute(path: &Path) -> PathBuf {
    normalise(&store::absolute(path).unwrap_or_else(|_| path.into()))
}

/// The path with its links followed, if the file is there.
pub fn canonical(path: &Path) -> Option<PathBuf> {
    store::canonical(path)
}

/// For [`asset!`](crate::asset).
pub fn asset(crate_folder: &str, name: impl AsRef<Path>) -> PathBuf {
    // A browser has no program's file, and counts from the page.
    let Ok(program) = std::env::current_exe() else { return name.as_ref().into() };
    let (shipped, source) = (program.with_file_name("").join(&name), Path::new(crate_folder).join(&name));
    if !shipped.exists() && Path::new(crate_folder).exists() { source } else { shipped }
}

/// A file's folder: `.` for a bare name.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn normalise(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match (part, tidied.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = tidied.pop(),
            _ => tidied.push(part),
        }
    }
    tidied
}

/// What to write in `file` to name `target`: a path from its folder, with forward slashes.
pub fn relative_path(target: &Path, file: &Path) -> String {
    let (target, folder) = (absolute(target), absolute(folder_of(file)));
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up: PathBuf = folder.components().skip(shared).map(|_| Component::ParentDir).collect();
    let ancestor: PathBuf = folder.components().take(shared).collect();
    // Out of a symbolic link, `..` means one thing to Tiled and another to the system.
    let is_misleading =
        folder.join(&up).canonicalize().is_ok_and(|reached| Some(reached) != ancestor.canonicalize().ok());
    let relative = up.components().chain(target.components().skip(shared)).collect();
    let way = if shared == 0 || is_misleading { target } else { relative };
    way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The file that a system which ignores letter case would open.
pub(crate) fn in_any_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path.components() {
        found.push(part);
        if !found.exists() {
            found.pop();
            let wanted = part.as_os_str().to_string_lossy().to_lowercase();
            let names =
                std::fs::read_dir(Path::new(".").join(&found)).ok()?.filter_map(|entry| Some(entry.ok()?.file_name()));
            found.push(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?);
        }
    }
    Some(found)
}
