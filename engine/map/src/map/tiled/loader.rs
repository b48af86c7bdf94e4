//! The loader: it reads a map's files, detects their format, and caches tilesets and pictures between maps.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use super::image::PictureCache;
use super::node::MARKUP;
use super::read_object::Template;
use super::{Node, Result, json_read, paths, xml_read};
use crate::files::paths::{absolute, in_any_case};
use crate::files::{self, FileError};
use crate::map::classes::Classes;
use crate::map::{Map, Tileset};

/// The most cells in all the layers of a map. Each use of a template counts as many as its file has bytes.
const MAX_TOTAL_CELLS: u64 = 1 << 28;
/// A map names a template, which names a tileset, whose collision shapes name a template, and so on.
const MAX_OPEN_FILES: usize = 8;
const LDTK_ADVICE: &str =
    "In LDtk's project settings, switch on the export of Tiled files, and open the .tmx that it writes";

type ReadFile<'a> = Box<dyn FnMut(&Path) -> Result<Vec<u8>> + 'a>;

/// Reads maps. Those that one loader reads share their tilesets and pictures, which are freed with their last map.
/// To see files that have changed since, take a new loader.
#[derive(Default)]
pub struct Loader<'a> {
    read_file: Option<ReadFile<'a>>,
    pub(super) skips_pictures: bool,
    pub(super) tilesets: HashMap<PathBuf, Weak<Tileset>>,
    pub(super) pictures: PictureCache,
    /// The project that was given, and the classes of the one that was read last.
    pub(super) project: Option<PathBuf>,
    pub(super) classes: Arc<Classes>,
    files: BTreeSet<PathBuf>,
    pub(super) state: LoadState,
}

/// What belongs to the reading of one map.
#[derive(Default)]
pub(super) struct LoadState {
    /// The files that are being read, from the map inwards.
    open: Vec<PathBuf>,
    pub(super) templates: HashMap<PathBuf, Arc<Template>>,
    pub(super) warnings: Vec<FileError>,
    cells: u64,
}

impl<'a> Loader<'a> {
    /// A loader that gets the bytes of each file from `read`, and never looks at the disk: for archives, and for files
    /// that are embedded in a program.
    pub fn reading_with(read: impl FnMut(&Path) -> Result<Vec<u8>> + 'a) -> Self {
        Self { read_file: Some(Box::new(read)), ..Self::default() }
    }

    /// Leaves pictures unread. Its maps can be searched and saved, but their tiles are not drawn.
    #[must_use]
    pub fn without_pictures(self) -> Self {
        Self { skips_pictures: true, ..self }
    }

    /// Takes the defaults of classes from this `.tiled-project`, and not from the nearest. A loader that is
    /// [`reading_with`](Self::reading_with) a function cannot look for one.
    #[must_use]
    pub fn with_project(self, path: impl Into<PathBuf>) -> Self {
        Self { project: Some(path.into()), ..self }
    }

    /// Reads a map that another map names, in whichever letter case the disk has it.
    #[doc(hidden)]
    pub fn map_in_any_case(&mut self, path: &Path) -> Result<Map> {
        let found = self.resolve_case(path);
        let mut map = self.map(&found)?;
        map.warnings.extend(other_case(path, &found).map(|cause| FileError::new(&found, cause)));
        Ok(map)
    }

    /// Reads a map in either format, whatever its extension.
    pub fn map(&mut self, path: impl AsRef<Path>) -> Result<Map> {
        let path = path.as_ref();
        let bytes = self.read_given(path)?;
        self.map_from(path, bytes)
    }

    /// Reads a map from its bytes. The files that it names are relative to `path`.
    pub fn map_from(&mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<Map> {
        let path = path.as_ref();
        let map = self.parse(path, bytes, "map", Self::read_map);
        let classes = self.classes_for(path);
        let warnings = std::mem::take(&mut self.state).warnings;
        map.map(|map| Map { path: path.into(), classes, warnings, ..map })
    }

    /// Every file that it has read or looked for, which are those to watch for changes.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    pub(super) fn read_given(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.files.insert(path.into());
        self.read_file.as_mut().map_or_else(|| files::read(path), |read| read(path))
    }

    /// Reads a file that a map's property names.
    #[doc(hidden)]
    pub fn read_part(&mut self, path: &Path) -> Result<Vec<u8>> {
        let found = self.resolve_case(path);
        self.refuse_special(&found).map_err(|cause| FileError::new(path, cause))?;
        self.read_given(&found)
    }

    /// Reads the file that an element names. A fault names both files.
    pub(super) fn read_named(&mut self, path: &Path, by: &Node) -> Result<Vec<u8>> {
        let found = self.resolve_case(path);
        if let Some(cause) = other_case(path, &found) {
            self.warn(by.fault(cause));
        }
        self.refuse_special(&found).map_err(|cause| self.with_path(by.fault(cause)))?;
        self.read_given(&found).map_err(|error| self.with_path(by.fault(error)))
    }

    /// The path in the letter case that the disk has. The one that was asked for is watched too.
    fn resolve_case(&mut self, path: &Path) -> PathBuf {
        self.files.insert(path.into());
        self.reads_disk().then(|| in_any_case(path)).flatten().unwrap_or_else(|| path.into())
    }

    pub(super) fn reads_disk(&self) -> bool {
        self.read_file.is_none()
    }

    /// Whether there is no such file, in any letter case.
    pub(super) fn is_missing(&mut self, path: &Path) -> bool {
        self.reads_disk() && !files::exists(self.resolve_case(path))
    }

    /// A pipe or a device might never end.
    fn refuse_special(&self, path: &Path) -> Result<(), String> {
        let is_special = self.reads_disk() && path.exists() && !path.is_file();
        if is_special { Err(format!("{} is not a file", path.display())) } else { Ok(()) }
    }

    /// Hands the root element of a file that `by` names to `build`, with the file's size.
    pub(super) fn load_referenced<T>(
        &mut self,
        path: &Path,
        by: &Node,
        root: &str,
        build: impl FnOnce(&mut Self, Node, usize) -> Result<T>,
    ) -> Result<T> {
        if self.state.open.iter().any(|open| absolute(open) == absolute(path)) {
            return Err(by.fault(format_args!("{} refers to itself", path.display())));
        }
        if self.state.open.len() == MAX_OPEN_FILES {
            return Err(by.fault(format_args!("files name each other deeper than the limit of {MAX_OPEN_FILES}")));
        }
        let bytes = self.read_named(path, by)?;
        let size = bytes.len();
        self.parse(path, bytes, root, |loader, mut document| build(loader, document.take(&[root]).remove(0), size))
    }

    /// Hands the document to `build`, once it is known to have the element `root`.
    fn parse<T>(
        &mut self,
        path: &Path,
        bytes: impl AsRef<[u8]>,
        root: &str,
        build: impl FnOnce(&mut Self, Node) -> Result<T>,
    ) -> Result<T> {
        self.state.open.push(path.into());
        let document = self.document(path, bytes.as_ref(), root);
        // Freed now, to lower the peak memory while the tiles are decoded.
        drop(bytes);
        let built = document.and_then(|document| build(self, document)).map_err(|error| self.with_path(error));
        self.state.open.pop();
        built
    }

    fn document(&mut self, path: &Path, bytes: &[u8], root: &str) -> Result<Node> {
        if image::guess_format(bytes).is_ok() {
            return Err(FileError::new(path, format_args!("this is a picture, not a Tiled {root}")));
        }
        let text = files::text_in(xml_read::declared_encoding(bytes), path, bytes)?;
        let refuse = |cause: std::fmt::Arguments| Err(FileError::new(path, cause));
        let mut document = match text.trim_start().as_bytes().first() {
            Some(b'<') => xml_read::parse(text.trim_start_matches('\u{feff}'))?,
            Some(b'{') if is_ldtk(&text) => {
                return refuse(format_args!("this is an LDtk file, not a Tiled {root}. {LDTK_ADVICE}"));
            }
            Some(b'{') => json_read::parse(&text, root)?,
            _ => return refuse(format_args!("this is not a Tiled {root}: it is neither XML nor JSON")),
        };
        drop(text);
        match document.children.iter().filter(|child| child.name != MARKUP).collect::<Vec<_>>()[..] {
            [found] if found.name == root => {}
            [found] if matches!(found.name.as_str(), "map" | "tileset" | "template" | "world") => {
                return refuse(format_args!("this is a Tiled {}, not a {root}", found.name));
            }
            _ => return refuse(format_args!("this is not a Tiled {root}")),
        }
        paths::resolve_all(&mut document, path);
        Ok(document)
    }

    /// Gives a fault the path of the file that is being read, unless it has one.
    pub(super) fn with_path(&self, mut error: FileError) -> FileError {
        if let Some(open) = self.state.open.last().filter(|_| error.path.as_os_str().is_empty()) {
            error.path = open.clone();
        }
        error
    }

    pub(super) fn warn(&mut self, warning: FileError) {
        self.state.warnings.push(self.with_path(warning));
    }

    /// Guards against decompression bombs: counts what a few bytes of a file can make large.
    pub(super) fn count_cells(&mut self, node: &Node, cells: u64) -> Result<()> {
        self.state.cells += cells;
        let fault =
            || node.fault(format_args!("the map is past the limit of {MAX_TOTAL_CELLS} cells in all its layers"));
        if self.state.cells > MAX_TOTAL_CELLS { Err(fault()) } else { Ok(()) }
    }
}

fn other_case(wanted: &Path, found: &Path) -> Option<String> {
    let [wanted_name, found_name] = [wanted.display(), found.display()];
    (wanted != found)
        .then(|| format!("{wanted_name} is missing; using {found_name}, which differs only in letter case"))
}

/// Recognises LDtk by the keys of its projects and its levels, since a minified project has no header.
fn is_ldtk(json: &str) -> bool {
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Keys {
        json_version: Option<serde::de::IgnoredAny>,
        layer_instances: Option<serde::de::IgnoredAny>,
    }
    // The search is far quicker than parsing, which a Tiled file is spared.
    (json.contains("\"jsonVersion\"") || json.contains("\"layerInstances\""))
        && serde_json::from_str::<Keys>(json).is_ok_and(|keys| keys.json_version.or(keys.layer_instances).is_some())
}

impl Map {
    /// Reads a map that Tiled saved, as XML or as JSON, with its tilesets, templates and pictures. To share those
    /// between maps, use a [`Loader`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::default().map(path)
    }
}
