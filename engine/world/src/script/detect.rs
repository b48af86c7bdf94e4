//! Tells a map with Fogline's logic from one that was made for another game, whose classes and properties are its own.

use fogline_map::map::{Map, Shape, Tile};
use fogline_map::suggest::is_typo;

use super::read::ACTOR;
use super::{Callbacks, Common, Source};
use crate::arguments::Arguments;
use crate::event::EventType;
use crate::formula::Formula;

/// A class alone is no sign of an event, since `spawn` and `move` are common words in maps.
pub(super) fn has_logic(map: &Map, types: &[&EventType]) -> bool {
    let callbacks = Arguments::fields_of(|arguments| (Callbacks::of_actor(arguments), Callbacks::of_map(arguments)));
    let is_callback = |name: &str| name.starts_with("on_") && is_typo(name, callbacks.iter().map(|field| field.name));
    let has_callback = |source: &Source| source.all_names().any(is_callback);
    let common = Arguments::fields_of(Common::read);
    let arguments: Vec<_> = types.iter().map(|kind| (kind.name, [kind.fields(), common.clone()].concat())).collect();
    let is_event = |class: &str, source: &Source| {
        let Some((_, fields)) = arguments.iter().find(|(name, _)| *name == class) else { return false };
        let mut given = source.names().filter(|&name| name != "name").peekable();
        given.peek().is_some() && given.all(|name| is_typo(name, fields.iter().map(|field| field.name)))
    };
    let is_logic = |class: &str, source: Source| class == ACTOR || has_callback(&source) || is_event(class, &source);
    let is_formula = |text: &str| text.contains('{') && Formula::parse_text(text).is_ok();
    let in_objects = map.objects().any(|object| {
        matches!(&object.shape, Shape::Text(text) if is_formula(&text.text))
            || is_logic(map.class_of(object), Source::of_object(map, object))
    });
    let in_tiles = || {
        let mut tiles = map.tilesets().flat_map(|(first, tileset)| tileset.tiles.iter().map(move |tile| (first, tile)));
        tiles.any(|(first, (&id, info))| {
            is_logic(&info.class, Source::of_tile(map, Tile(first.saturating_add(id)), id, info))
        })
    };
    in_objects || has_callback(&Source::of_map(map)) || in_tiles()
}
