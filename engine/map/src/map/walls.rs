//! What a map's author meant as walls: the rules that routes and collisions share.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use glam::{Affine2, Vec2};

use super::{BLOCKED, ClassUse, LayerInMap, Map, Object, PlacedShape, Properties, Shape, Tile, Value};
use crate::files::FileError;

/// Which layers and classes of object are walls by their names, in any letter case. The default is `collision` and
/// `collisions`. [`Map::weights`] has all the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walls {
    names: Vec<String>,
    except: Vec<String>,
}

impl Default for Walls {
    fn default() -> Self {
        Self { names: vec!["collision".into(), "collisions".into()], except: Vec::new() }
    }
}

/// What was taken as walls in one map. It shows as a list in words, to tell the map's author.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WallSources(BTreeSet<WallSource>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum WallSource {
    Layer(String),
    Class(String),
    Property,
    TileShapes,
}

/// What a tile, an object, a shape or a layer says of the ground under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule<'a> {
    /// Its `weight`, under 255.
    Weight(u8),
    /// Its `blocked` is false.
    Open,
    /// Its `blocked` is true, or its `weight` is 255.
    Blocked,
    /// It is on the wall layer of this name.
    WallLayer(&'a str),
    /// It is an object of this wall class.
    WallClass(&'a str),
    /// It is a tile's collision shape with no name.
    WallShape,
}

impl Rule<'_> {
    pub fn is_wall(self) -> bool {
        !matches!(self, Self::Weight(_) | Self::Open)
    }
}

/// A layer, with its own rule or else its nearest group's.
#[derive(Clone, Copy)]
pub struct RuledLayer<'a> {
    pub placed: LayerInMap<'a>,
    pub rule: Option<Rule<'a>>,
}

impl Walls {
    /// Takes these names as walls, in place of the usual ones.
    pub fn named(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { names: names.into_iter().map(|name| name.as_ref().trim().to_lowercase()).collect(), except: Vec::new() }
    }

    /// Leaves out the objects of these classes, such as a game's own characters, whose `weight` may mean something else.
    #[must_use]
    pub fn except_classes(mut self, classes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.except.extend(classes.into_iter().map(Into::into));
        self
    }

    /// Whether a layer of this name, or an object of this class, is a wall.
    pub fn has_name(&self, name: &str) -> bool {
        !name.is_empty() && self.names.contains(&name.trim().to_lowercase())
    }

    /// The wall names that no layer and no object's class of a map has.
    pub fn unused_in(&self, map: &Map) -> Vec<&str> {
        let layers = map.all_layers().map(|placed| placed.layer.name.as_str());
        let used: BTreeSet<&str> = layers.chain(map.objects().map(|object| map.class_of(object))).collect();
        let is_unused = |name: &&str| used.iter().all(|own| own.trim().to_lowercase() != *name);
        self.names.iter().map(String::as_str).filter(is_unused).collect()
    }

    /// All the map's layers, from the back to the front.
    #[doc(hidden)]
    pub fn layers<'a>(&self, map: &'a Map) -> Result<Vec<RuledLayer<'a>>, FileError> {
        let mut layers = Vec::new();
        let mut of_groups: Vec<Option<Rule>> = Vec::new();
        for placed in map.all_layers() {
            let layer = placed.layer;
            let own =
                stated([Some(&layer.properties), defaults(map, &layer.class, ClassUse::Layer)?]).map_err(|cause| {
                    FileError::near(map.path(), layer.line(), format_args!("layer {:?} {cause}", layer.name))
                })?;
            of_groups.truncate(placed.depth);
            let by_name = self.has_name(&layer.name).then_some(Rule::WallLayer(&layer.name));
            let rule = own.or(by_name).or(of_groups.last().copied().flatten());
            of_groups.push(rule);
            layers.push(RuledLayer { placed, rule });
        }
        Ok(layers)
    }

    /// The parts of an object that say something of the ground, with its layer's offset.
    #[doc(hidden)]
    pub fn parts_of<'a>(
        &self,
        map: &'a Map,
        layer: RuledLayer<'a>,
        object: &'a Object,
    ) -> Result<Vec<(PlacedShape<'a>, Rule<'a>)>, FileError> {
        let class = map.class_of(object);
        if self.except.iter().any(|own| own == class) {
            return Ok(Vec::new());
        }
        let own = rule_of_object(map, object)?;
        let rule = own.or(self.has_name(class).then_some(Rule::WallClass(class))).or(layer.rule);
        let mut parts = Vec::new();
        if layer.placed.parallax == Vec2::ONE {
            let is_overruled = own.is_some_and(|own| !own.is_wall()) || rule == Some(Rule::Open);
            for shape in map.object_tile_shapes(object) {
                parts.extend(rule_of_shape(map, shape.object, is_overruled)?.map(|rule| (shape, rule)));
            }
        }
        // A tile object that is a wall has the outline of its tile's shapes, if there are any.
        if let Some(rule) = rule.filter(|rule| !rule.is_wall() || parts.iter().all(|(_, part)| !part.is_wall())) {
            parts.insert(0, (whole_shape(map, object), rule));
        }
        for (shape, _) in &mut parts {
            shape.transform = Affine2::from_translation(layer.placed.offset) * shape.transform;
        }
        Ok(parts)
    }
}

/// An object's own shape, or for a tile object the box that it is drawn in.
fn whole_shape<'a>(map: &'a Map, object: &'a Object) -> PlacedShape<'a> {
    static UNIT_SQUARE: LazyLock<Object> = LazyLock::new(|| Object { size: Vec2::ONE, ..Object::default() });
    match object.shape {
        Shape::Tile(tile) if let Some((tileset, id)) = map.tileset_of(tile) => {
            PlacedShape { object: &UNIT_SQUARE, transform: tileset.quad_of_object(id, id, tile, object, &map.layout) }
        }
        _ => map.object_shape(object),
    }
}

pub(super) fn rule_of_map(map: &Map) -> Result<Option<Rule<'static>>, FileError> {
    stated([Some(&map.properties), defaults(map, &map.class, ClassUse::Map)?])
        .map_err(|cause| FileError::near(map.path(), None, format_args!("the map {cause}")))
}

/// What a tile says itself, or through its class.
pub fn rule_of_tile(map: &Map, tile: Tile) -> Result<Option<Rule<'static>>, FileError> {
    let Some(((tileset, id), info)) = map.tileset_of(tile).zip(map.tile_info(tile)) else { return Ok(None) };
    let file = map.tileset_file(tile).unwrap_or(map.path());
    stated([Some(&info.properties), defaults(map, &info.class, ClassUse::Tile)?]).map_err(|cause| {
        FileError::near(file, info.line(), format_args!("tile {id} of tileset {:?} {cause}", tileset.name))
    })
}

/// What an object says itself, or through its tile or its class.
pub(crate) fn rule_of_object(map: &Map, object: &Object) -> Result<Option<Rule<'static>>, FileError> {
    defaults(map, map.class_of(object), ClassUse::Object)?;
    stated(map.property_sources(object))
        .map_err(|cause| FileError::near(map.path(), object.line(), format_args!("object {} {cause}", object.id)))
}

/// For one of a tile's collision shapes. A name makes it a hitbox, and the tile's own rule may have overruled it.
pub fn rule_of_shape(map: &Map, shape: &Object, is_overruled: bool) -> Result<Option<Rule<'static>>, FileError> {
    let own = stated([Some(&shape.properties), defaults(map, &shape.class, ClassUse::Object)?])
        .map_err(|cause| FileError::near(map.path(), None, format_args!("a tile's collision shape {cause}")))?;
    Ok(own.or((shape.is_default_hitbox() && !is_overruled).then_some(Rule::WallShape)))
}

/// With a project that cannot be read, no class's meaning is known.
fn defaults<'a>(map: &'a Map, class: &str, used_as: ClassUse) -> Result<Option<&'a Properties>, FileError> {
    match &map.classes.fault {
        Some(fault) if !class.is_empty() => Err(fault.clone()),
        _ => Ok(map.class_defaults(class, used_as)),
    }
}

/// For each of the two properties, the first source that has it counts.
fn stated<const N: usize>(sources: [Option<&Properties>; N]) -> Result<Option<Rule<'static>>, &'static str> {
    let value = |name| sources.iter().flatten().find_map(|source| source.get_in_any_case(name));
    let blocked = value("blocked").map(|value| truth(value).ok_or("has a `blocked` that is not true or false"));
    let weight = value("weight").map(|value| match value.as_number() {
        Some(weight @ 1.0..=255.0) if weight.fract() == 0.0 => Ok(weight as u8),
        _ => Err("has a `weight` that is not a whole number from 1 to 254, or 255 for blocked"),
    });
    let blocked = blocked.transpose()?;
    if blocked == Some(true) {
        return Ok(Some(Rule::Blocked));
    }
    Ok(match weight.transpose()? {
        Some(BLOCKED) => Some(Rule::Blocked),
        Some(weight) => Some(Rule::Weight(weight)),
        None => blocked.map(|_| Rule::Open),
    })
}

/// Maps from before Tiled had types often say 1 and 0.
fn truth(value: &Value) -> Option<bool> {
    value.as_bool().or(value.as_number().filter(|&number| number == 0.0 || number == 1.0).map(|number| number == 1.0))
}

impl WallSources {
    /// Whether nothing was taken as a wall.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[doc(hidden)]
    pub fn extend(&mut self, rule: Option<Rule>) {
        self.0.insert(match rule {
            None | Some(Rule::Weight(_) | Rule::Open) => return,
            Some(Rule::Blocked) => WallSource::Property,
            Some(Rule::WallLayer(name)) => WallSource::Layer(name.into()),
            Some(Rule::WallClass(name)) => WallSource::Class(name.into()),
            Some(Rule::WallShape) => WallSource::TileShapes,
        });
    }
}

impl fmt::Display for WallSources {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return out.write_str("nothing");
        }
        for (index, source) in self.0.iter().enumerate() {
            if index > 0 {
                out.write_str(if index + 1 == self.0.len() { " and " } else { ", " })?;
            }
            match source {
                WallSource::Layer(name) => write!(out, "layer {name:?}")?,
                WallSource::Class(name) => write!(out, "objects of the class {name:?}")?,
                WallSource::Property => out.write_str("what is marked `blocked`")?,
                WallSource::TileShapes => out.write_str("tiles' collision shapes")?,
            }
        }
        Ok(())
    }
}
