//! The properties of a map, a layer, an object or a tile, each with the file and line to report a fault at.

use std::fmt::Display;
use std::path::Path;

use fogline_map::files::FileError;
use fogline_map::map::{ClassUse, Layer, Map, Object, Property, Tile, TileInfo, Value};

pub(crate) struct Source<'a> {
    label: String,
    /// For what an object has from its template or its tile.
    shared_label: String,
    file: &'a Path,
    line: Option<usize>,
    /// Of two with one name, the later counts.
    properties: Vec<(&'a Property, &'a Path)>,
    /// Its class's, from the Tiled project.
    defaults: Vec<(&'a Property, &'a Path)>,
}

impl<'a> Source<'a> {
    pub(crate) fn of_map(map: &'a Map) -> Self {
        let properties = map.properties.iter().map(|property| (property, map.path())).collect();
        let defaults = defaults_of(map, &map.class, ClassUse::Map);
        let file = map.path();
        Self { label: "the map".into(), shared_label: String::new(), file, line: None, properties, defaults }
    }

    pub(crate) fn of_layer(map: &'a Map, layer: &'a Layer) -> Self {
        let properties = layer.properties.iter().map(|property| (property, map.path())).collect();
        let (label, defaults) = (format!("layer {:?}", layer.name), defaults_of(map, &layer.class, ClassUse::Layer));
        Self { label, shared_label: String::new(), file: map.path(), line: layer.line(), properties, defaults }
    }

    pub(crate) fn of_tile(map: &'a Map, tile: Tile, id: u32, info: &'a TileInfo) -> Self {
        let file = map.tileset_file(tile).unwrap_or(map.path());
        let properties = info.properties.iter().map(|property| (property, file)).collect();
        let name = info.properties.get("name").and_then(Value::as_str);
        let label = name.map_or(format!("tile {id}"), |name| format!("tile {id} {name:?}"));
        let defaults = defaults_of(map, &info.class, ClassUse::Tile);
        Self { label, shared_label: String::new(), file, line: info.line(), properties, defaults }
    }

    /// With its tile's properties, if it has the same class as that.
    pub(crate) fn of_object(map: &'a Map, object: &'a Object) -> Self {
        let tile = object.tile().unwrap_or_default();
        let info = map.tile_info(tile).filter(|info| info.class.is_empty() || info.class == map.class_of(object));
        let mut properties = info.map_or(Vec::new(), |info| Self::of_tile(map, tile, 0, info).properties);
        let file_of = |property: &Property| object.template().filter(|_| property.is_inherited()).unwrap_or(map.path());
        properties.extend(object.properties.iter().map(|property| (property, file_of(property))));
        let name = if object.name.is_empty() { String::new() } else { format!(" {:?}", object.name) };
        Self {
            label: format!("object {}{name}", object.id),
            shared_label: format!("object{name}"),
            file: map.path(),
            line: object.line(),
            properties,
            defaults: defaults_of(map, map.class_of(object), ClassUse::Object),
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&'a Value> {
        self.find(name).map(|(property, _)| property.value())
    }

    fn find(&self, name: &str) -> Option<(&'a Property, &'a Path)> {
        self.defaults.iter().chain(&self.properties).copied().rfind(|(property, _)| property.name() == name)
    }

    /// The names of its own properties, and of its class's.
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &'a str> {
        self.defaults.iter().chain(&self.properties).map(|(property, _)| property.name())
    }

    /// The names of its own properties.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.properties.iter().map(|(property, _)| property.name())
    }

    pub(crate) fn fault(&self, cause: impl Display) -> FileError {
        FileError::near(self.file, self.line, format_args!("{}: {cause}", self.label))
    }

    /// At the line of a property, if it has that.
    pub(crate) fn fault_in(&self, name: &str, cause: impl Display) -> FileError {
        let fault = self.fault(format_args!("`{name}`: {cause}"));
        match self.find(name) {
            // All objects that share the property give one message, so it is reported once.
            Some((property, file)) if file != self.file => {
                FileError::near(file, property.line(), format_args!("{}: `{name}`: {cause}", self.shared_label))
            }
            Some((property, file)) => FileError::near(file, property.line(), fault.cause),
            None => fault,
        }
    }
}

/// An empty default stands for none, as it does for a field that was left alone in Tiled.
fn defaults_of<'a>(map: &'a Map, class: &str, used_as: ClassUse) -> Vec<(&'a Property, &'a Path)> {
    let is_empty = |value: &Value| value.as_str() == Some("") || *value == Value::File(Default::default());
    let defaults = map.class_defaults(class, used_as).into_iter().flat_map(|defaults| defaults.iter());
    defaults.filter(|property| !is_empty(property.value())).map(|property| (property, &*map.classes.file)).collect()
}
