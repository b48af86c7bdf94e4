//! The default properties of classes, which a Tiled project holds and its maps leave out.

use std::collections::HashMap;
use std::path::PathBuf;

use super::{Map, Properties};
use crate::files::FileError;

/// What has a class. A class gives its defaults only to the kinds that it is "used as" in Tiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
#[non_exhaustive]
pub enum ClassUse {
    Map,
    Layer,
    Object,
    Tile,
    Tileset,
    /// The value of a property.
    Property,
}

/// The classes of one project.
#[derive(Default)]
#[doc(hidden)]
pub struct Classes {
    pub file: PathBuf,
    pub(super) by_name: HashMap<String, Class>,
    /// Why the project could not be read. That stops only what needs a class's defaults.
    pub(super) fault: Option<FileError>,
}

pub(super) struct Class {
    pub(super) uses: Vec<ClassUse>,
    pub(super) defaults: Properties,
}

impl Map {
    /// The properties that something of this class has unless it sets its own. They come from the nearest
    /// `.tiled-project` beside or above the map's file.
    pub fn class_defaults(&self, class: &str, used_as: ClassUse) -> Option<&Properties> {
        let class = self.classes.by_name.get(class)?;
        class.uses.contains(&used_as).then_some(&class.defaults)
    }
}
