//! Finds a map's `.tiled-project`, and reads its classes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use super::attributes::Attribute;
use super::{Loader, Result, paths};
use crate::files::paths::{absolute, folder_of};
use crate::files::{self, FileError};
use crate::map::classes::{Class, Classes};
use crate::map::{ClassUse, Map, Properties, Property, Value};

const USES: [(ClassUse, &str); 6] = [
    (ClassUse::Map, "map"),
    (ClassUse::Layer, "layer"),
    (ClassUse::Object, "object"),
    (ClassUse::Tile, "tile"),
    (ClassUse::Tileset, "tileset"),
    (ClassUse::Property, "property"),
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a Tiled project: an object with `propertyTypes`")]
struct Project {
    #[serde(default)]
    property_types: Vec<CustomType>,
}

/// A class, or an enum, which has no members.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CustomType {
    name: String,
    members: Option<Vec<Member>>,
    /// Tiled 1.8 did not write it.
    use_as: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Member {
    name: String,
    #[serde(default, rename = "type")]
    kind: String,
    #[serde(default)]
    property_type: String,
    #[serde(default)]
    value: Json,
}

impl Loader<'_> {
    /// The classes for the map at `path`. Maps of one project share them.
    pub(super) fn classes_for(&mut self, path: &Path) -> Arc<Classes> {
        let found = self.project.clone().or_else(|| self.reads_disk().then(|| nearest_project(path)).flatten());
        let Some(file) = found else { return Arc::default() };
        if self.classes.file != file {
            let classes =
                self.read_project(&file).unwrap_or_else(|fault| Classes { fault: Some(fault), ..Classes::default() });
            self.classes = Arc::new(Classes { file, ..classes });
        }
        if let Some(fault) = &self.classes.fault {
            self.warn(fault.completed("; the defaults of its classes are unknown"));
        }
        self.classes.clone()
    }

    fn read_project(&mut self, file: &Path) -> Result<Classes, FileError> {
        let bytes = self.read_given(file)?;
        let project: Project = files::json(file, &files::text(file, &bytes)?)?;
        let class_of = |CustomType { name, members, use_as }| {
            let is_used = |word| use_as.as_ref().is_none_or(|uses: &Vec<String>| uses.iter().any(|own| own == word));
            let uses = USES.into_iter().filter(|&(_, word)| is_used(word)).map(|(kind, _)| kind).collect();
            let defaults = members?.into_iter().filter_map(|member| member.read(file));
            Some((name, Class { uses, defaults: Properties(defaults.collect()) }))
        };
        Ok(Classes { by_name: project.property_types.into_iter().filter_map(class_of).collect(), ..Classes::default() })
    }
}

impl Map {
    /// A warning, if a copy at `path` would lose defaults that the map has from its project.
    pub(super) fn loss_of_project(&self, path: &Path) -> Option<FileError> {
        let tiles = self.tilesets().flat_map(|(_, tileset)| tileset.tiles.values()).map(|tile| &tile.class);
        let layers = self.all_layers().map(|placed| &placed.layer.class);
        let mut used = tiles.chain(layers).chain(self.objects().map(|object| &object.class)).chain([&self.class]);
        let has_defaults =
            |name: &&String| self.classes.by_name.get(*name).is_some_and(|class| !class.defaults.0.is_empty());
        let class = used.find(has_defaults).filter(|_| nearest_project(path).as_ref() != Some(&self.classes.file))?;
        let project = self.classes.file.display();
        let lack = format!("lacks the defaults of classes such as {class:?}");
        Some(FileError::new("", format_args!("the copy is outside the project {project}, and so {lack}")))
    }
}

fn nearest_project(map: &Path) -> Option<PathBuf> {
    absolute(folder_of(map)).ancestors().find_map(|folder| {
        let mut entries = files::list(folder).ok()?.into_iter();
        // Copies from a Mac come with a hidden `._NAME` beside each file.
        let is_project = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tiled-project"))
                && !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"._")
                && files::is_file(path)
        };
        entries.find(is_project)
    })
}

impl Member {
    fn read(self, project: &Path) -> Option<Property> {
        let value = match (self.kind.as_str(), self.value) {
            ("color", Json::String(text)) => Value::Colour(Attribute::parse(&text).flatten()),
            ("file", Json::String(text)) if text.is_empty() => Value::File(PathBuf::new()),
            ("file", Json::String(text)) => Value::File(paths::resolve(project, &text)),
            ("object", Json::Number(id)) => Value::Object(id.as_u64()?.try_into().ok()?),
            ("float", Json::Number(number)) => Value::Float(number.as_f64()?),
            (_, Json::Null) => return None,
            (_, Json::Bool(truth)) => Value::Bool(truth),
            (_, Json::Number(number)) => number.as_i64().map(Value::Int).or(number.as_f64().map(Value::Float))?,
            (_, Json::String(text)) => Value::String(text),
            (_, Json::Array(items)) => {
                Value::List(items.into_iter().filter_map(|item| list_item(item, project)).collect())
            }
            (_, Json::Object(members)) => {
                let bare = |(name, value)| Self { name, value, kind: String::new(), property_type: String::new() };
                Value::Class(Properties(members.into_iter().filter_map(|pair| bare(pair).read(project)).collect()))
            }
        };
        Some(Property { custom_type: self.property_type, ..Property::new(self.name, value) })
    }
}

/// An item has the form of a member, without the name.
fn list_item(mut item: Json, project: &Path) -> Option<Property> {
    item.as_object_mut()?.insert("name".into(), "".into());
    Member::deserialize(item).ok()?.read(project)
}
