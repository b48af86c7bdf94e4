//! The files that a Tiled file's elements name.

use std::path::{Path, PathBuf};

use super::Node;
use crate::files::paths::{absolute, folder_of, normalise, relative_path};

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
        let Some((name, target)) = naming(node).zip(node.reference.take()) else { return };
        let still_leads_there = |text: &str| is_elsewhere(text) || absolute(&resolve(file, text)) == absolute(&target);
        if !node.attribute(name).is_some_and(still_leads_there) {
            node.set(name, &relative_path(&target, file));
        }
    });
}

/// An address, one of Tiled's own resources, or a drive's letter: nothing that a folder can be put before.
fn is_elsewhere(text: &str) -> bool {
    text.split(['/', '\\']).next().is_some_and(|start| start.ends_with(':') || start.starts_with("ext:"))
}

/// What `text` names, when it stands in `file`.
pub(super) fn resolve(file: &Path, text: &str) -> PathBuf {
    if is_elsewhere(text) { text.into() } else { normalise(&folder_of(file).join(text.replace('\\', "/"))) }
}
