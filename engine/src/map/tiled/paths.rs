//! The files that a file names. Like Tiled, this follows `..` by the names alone.

use std::path::{Component, Path, PathBuf};

use super::Node;

/// The attribute with which an element names a file.
fn naming(node: &Node) -> Option<&'static str> {
    match node.name.as_str() {
        "tileset" | "image" => Some("source"),
        "object" => Some("template"),
        "export" => Some("target"),
        "property" | "item" if node.attribute("type") == Some("file") => Some("value"),
        _ => None,
    }
}

/// Gives each element that names a file the path to that file.
pub(super) fn resolve_all(document: &mut Node, file: &Path) {
    document.visit(&mut |node| {
        let text = naming(node).and_then(|name| node.attribute(name)).filter(|text| !text.is_empty());
        node.reference = text.map(|text| resolve(file, text));
    });
}

/// Rewrites the names that would not lead to their files from `file`.
pub(super) fn rebase_all(document: &mut Node, file: &Path) {
    document.visit(&mut |node| {
        if let Some((name, target)) = naming(node).zip(node.reference.take())
            && node
                .attribute(name)
                .is_none_or(|text| !is_elsewhere(text) && absolute(&resolve(file, text)) != absolute(&target))
        {
            node.set(name, &way_to(&target, file));
        }
    });
}

/// An address, one of Tiled's own resources, or a drive's letter: nothing that a folder can be put before.
fn is_elsewhere(text: &str) -> bool {
    text.split(['/', '\\']).next().is_some_and(|start| start.ends_with(':') || start.starts_with("ext:"))
}

/// What `text` names, when it stands in `file`.
pub(super) fn resolve(file: &Path, text: &str) -> PathBuf {
    if is_elsewhere(text) { text.into() } else { tidy(&folder_of(file).join(text.replace('\\', "/"))) }
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into()))
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn tidy(path: &Path) -> PathBuf {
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

/// What to write in `file` to name `target`.
pub(crate) fn way_to(target: &Path, file: &Path) -> String {
    let (target, folder) = (absolute(target), absolute(folder_of(file)));
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up: PathBuf = folder.components().skip(shared).map(|_| Component::ParentDir).collect();
    let ancestor: PathBuf = folder.components().take(shared).collect();
    // Out of a symbolic link, `..` means one thing to Tiled and another to the system.
    let is_misleading =
        folder.join(&up).canonicalize().is_ok_and(|reached| Some(reached) != ancestor.canonicalize().ok());
    let way = if shared == 0 || is_misleading {
        target
    } else {
        up.components().chain(target.components().skip(shared)).collect()
    };
    way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The file that a system which ignores letter case would open.
pub(super) fn in_any_case(path: &Path) -> Option<PathBuf> {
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
