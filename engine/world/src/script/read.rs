//! Extracts a map's events and actors from its objects and tiles.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use fogline_map::files::FileError;
use fogline_map::map::{ClassUse, Content, LayerInMap, Map, Object, Shape, Tile, Value, Walls};
use fogline_map::suggest::{is_typo, unknown};
use glam::Vec2;

use super::detect::has_logic;
use super::links::Pending;
use super::{ActorOptions, Callbacks, Common, Definition, Prefab, Reference, Script, Settings, Source, Target};
use crate::actor::Actor;
use crate::arguments::Arguments;
use crate::atmosphere::{EMITTER, LIGHT, blocks_light, fields_of_classes, shapes_light};
use crate::event::{Anywhere, EventType, Scope, event_types};
use crate::formula::Formula;
use crate::level::Level;
use crate::stage::Stage;
use crate::variables::{Datum, Variables};

pub(super) const ACTOR: &str = "actor";

/// What can be checked only with all of a game's maps at hand, each with the fault to complete if it is wrong.
#[derive(Default)]
pub(crate) struct Links {
    pub(crate) maps: Vec<(PathBuf, FileError)>,
    pub(crate) sounds: Vec<(PathBuf, FileError)>,
    pub(crate) reads: Vec<(Rc<str>, FileError)>,
    pub(crate) writes: BTreeSet<Rc<str>>,
    pub(crate) faults: Vec<FileError>,
    pub(crate) has_logic: bool,
}

/// A layer, with its index in [`Map::all_layers`].
type Placed<'a> = (usize, LayerInMap<'a>);

struct Reader<'a> {
    map: &'a Map,
    walls: &'a Walls,
    types: Vec<&'static EventType>,
    /// The names of the scopes that there are, but for actors.
    scopes: Vec<&'static str>,
    script: Script,
    pending: Pending,
    /// The events that are objects of the map, with those objects' ids.
    own_events: BTreeMap<Rc<str>, u32>,
    faults: Vec<FileError>,
}

/// Takes the events and the actors out of a map. With any fault in the links, the script is not fit to run.
pub(crate) fn read(map: &mut Map, attached: &[&'static str], walls: &Walls) -> (Script, Links) {
    let source = Source::of_map(map);
    let mut arguments = Arguments::new(map, &source);
    let (callbacks, settings) = (Callbacks::of_map(&mut arguments), Settings::read(&mut arguments));
    let mut variables = own_variables(&mut arguments, &source);
    // The class's defaults for its light are no part of the rules.
    let [.., of_light] = fields_of_classes();
    variables.retain(|name, _| {
        of_light.iter().all(|field| field.name != &**name) || source.names().any(|own| own == &**name)
    });
    let (events, prefabs, prefab_callbacks, tiles, tile_calls) = Default::default();
    let mut reader = Reader {
        map,
        walls,
        types: event_types(),
        scopes: [&[Level::NAME, Stage::NAME], attached].concat(),
        script: Script { events, prefabs, prefab_callbacks, callbacks, settings, variables, tiles, tile_calls },
        pending: Pending { of_map: arguments.references, ..Pending::default() },
        own_events: BTreeMap::new(),
        faults: arguments.faults,
    };
    for twins in reader.types.array_windows().filter(|[a, b]| a.name == b.name) {
        let cause = format!("the program has two types of event named {:?}", twins[0].name);
        reader.faults.push(FileError::new(map.path(), cause));
    }
    if !has_logic(map, &reader.types) {
        return without_logic(reader);
    }
    reader.read_tiles();
    let mut is_taken = Vec::new();
    for (index, placed) in map.all_layers().enumerate() {
        is_taken.extend(placed.layer.objects().iter().map(|object| reader.read_object((index, placed), object)));
    }
    for object in map.objects().filter(|object| shapes_light(map.class_of(object))) {
        let source = Source::of_object(map, object);
        let mut arguments = Arguments::new(map, &source);
        arguments.name("follows", Reference::Actor, "");
        reader.pending.of_map.extend(arguments.references);
    }
    let Reader { script, pending, faults, .. } = reader;
    let links = Links { has_logic: true, ..pending.check(map, &script, faults) };

    let mut is_taken = is_taken.into_iter();
    map.for_each_layer(|layer| {
        if let Content::Objects(layer) = &mut layer.content {
            layer.objects.retain(|_| is_taken.next() != Some(true));
        }
    });
    (script, links)
}

/// A map with no logic keeps its music and its view, if they make sense, and has no faults.
fn without_logic(Reader { mut script, pending, faults, .. }: Reader) -> (Script, Links) {
    if !faults.is_empty() {
        script.settings = Settings::read(&mut Arguments::default());
    }
    let sound = |(reference, place)| if let Reference::Sound(path) = reference { Some((path, place)) } else { None };
    (script, Links { sounds: pending.of_map.into_iter().filter_map(sound).collect(), ..Links::default() })
}

impl Reader<'_> {
    /// Whether an object's class is meant as it stands, and is no typo of an event's: it is a wall's, or the project's.
    fn is_scenery(&self, object: &Object, layer: LayerInMap) -> bool {
        let has_rule = ["blocked", "weight"].iter().any(|name| object.properties.get_in_any_case(name).is_some());
        has_rule
            || shapes_light(&object.class)
            || object.properties.get_in_any_case("blocks_light").is_some()
            || self.walls.has_name(&object.class)
            || self.walls.has_name(&layer.layer.name)
            || self.map.class_defaults(&object.class, ClassUse::Object).is_some()
    }

    fn classes(&self) -> impl Iterator<Item = &'static str> {
        self.types.iter().map(|kind| kind.name).chain([ACTOR])
    }

    fn read_tiles(&mut self) {
        let map = self.map;
        for (first, tileset) in map.tilesets() {
            for (&id, info) in &tileset.tiles {
                let tile = Tile(first.saturating_add(id));
                let source = Source::of_tile(map, tile, id, info);
                let name: Option<Rc<str>> = source.get("name").and_then(Value::as_str).map(|name| name.trim().into());
                if let Some(name) = &name {
                    self.script.tiles.entry(name.clone()).or_insert(tile);
                }
                match (self.types.iter().find(|kind| kind.name == info.class), name) {
                    (Some(kind), Some(name)) if !self.script.events.contains_key(&name) => {
                        self.read_event(kind, name, &source)
                    }
                    (Some(_), Some(name)) => {
                        self.faults.push(source.fault(format_args!("another tile is the event {name:?}")))
                    }
                    (None, Some(name)) if info.class == ACTOR => {
                        let mut prefab =
                            self.read_prefab(&Object::new(Shape::Tile(tile), Vec2::ZERO), name, None, &source);
                        prefab.options.is_template = true;
                        self.script.prefabs.push(Rc::new(prefab));
                    }
                    // Other games' tilesets have classes of their own.
                    (None, Some(_)) if !info.class.is_empty() && is_typo(&info.class, self.classes()) => {
                        self.faults.push(source.fault(unknown("class", &info.class, self.classes())));
                    }
                    (None, _) if info.class != ACTOR => self.read_ground(tile, &source),
                    _ => {}
                }
            }
        }
    }

    fn read_ground(&mut self, tile: Tile, source: &Source) {
        let mut arguments = Arguments::new(self.map, source);
        let call = arguments.events("on_collision", "");
        for name in source.names().filter(|&name| name != "on_collision" && name.starts_with("on_")) {
            arguments.refuse(name, unknown("callback of a tile", name, ["on_collision"]));
        }
        if !call.0.is_empty() {
            self.script.tile_calls.insert(tile.id(), call);
            self.pending.of_tiles.insert(tile.id(), arguments.references);
        }
        self.faults.extend(arguments.faults);
        self.pending.members.extend(source.all_names().map(Rc::from));
    }

    /// Returns whether the object is an event or an actor, and so no longer a part of the map.
    fn read_object(&mut self, layer: Placed, object: &Object) -> bool {
        let (source, class) = (Source::of_object(self.map, object), self.map.class_of(object));
        let of_tile = source.get("name").and_then(Value::as_str).unwrap_or("");
        let name: Rc<str> = if object.name.trim().is_empty() { of_tile } else { &object.name }.trim().into();
        let has_formulas = matches!(&object.shape, Shape::Text(text) if text.text.contains('{'));
        match self.types.iter().find(|kind| kind.name == class) {
            Some(_) if name.is_empty() => self.faults.push(source.fault("an event needs a name")),
            Some(kind) => match self.own_events.insert(name.clone(), object.id) {
                Some(other) => {
                    self.faults.push(source.fault(format_args!("object {other} is an event of the same name")))
                }
                None => {
                    self.pending.always.push(name.clone());
                    self.read_event(kind, name, &source);
                }
            },
            None if class == ACTOR || class.is_empty() && has_formulas => {
                let prefab = self.read_prefab(object, name, Some(layer), &source);
                self.script.prefabs.push(Rc::new(prefab));
            }
            None if !object.class.is_empty() && !self.is_scenery(object, layer.1) => {
                self.faults.push(source.fault(unknown("class", class, self.classes().chain([LIGHT, EMITTER]))))
            }
            None => {
                // What a wall has, `other` may have in a hit.
                self.pending.members.extend(source.all_names().map(Rc::from));
                if let Some(callback) = object.properties.iter().find(|own| own.name().starts_with("on_")) {
                    self.faults
                        .push(source.fault_in(callback.name(), "only an object of the class actor has callbacks"));
                }
                return false;
            }
        }
        true
    }

    fn read_event(&mut self, kind: &EventType, name: Rc<str>, source: &Source) {
        let mut arguments = Arguments::new(self.map, source);
        let (event, Common { on, priority, holds }) = ((kind.read)(&mut arguments), Common::read(&mut arguments));
        let known: Vec<&str> = arguments.fields.iter().map(|field| field.name).collect();
        for given in source.names().filter(|given| *given != "name" && !known.contains(given)) {
            arguments.refuse(given, unknown(&format!("argument of {}", kind.name), given, known.iter().copied()));
        }
        let target = match on.as_deref() {
            None | Some("self") => Target::Usual,
            Some("other") => Target::Other,
            Some(on) if self.scopes.contains(&on) => Target::Scope(on.into()),
            Some(on) => Target::Named(on.into()),
        };
        match (&target, kind.scope) {
            (_, scope) if ![Anywhere::NAME, Actor::NAME].contains(&scope) && !self.scopes.contains(&scope) => {
                self.faults
                    .push(source.fault(format_args!("{} acts on {scope}, which this game does not have", kind.name)));
            }
            (Target::Scope(on), scope) if scope != Anywhere::NAME && scope != &**on => {
                arguments.refuse("on", format_args!("{} acts on the scope {scope}, not on {on}", kind.name));
            }
            (Target::Named(actor), _) => arguments.refer("on", Reference::Actor(actor.clone())),
            _ => {}
        }
        self.faults.extend(arguments.faults);
        self.pending.of_events.insert(name.clone(), arguments.references);
        let (scope, place, is_disabled) = (kind.scope, source.fault(""), false.into());
        let definition = Definition { name: name.clone(), scope, target, priority, holds, event, place, is_disabled };
        self.script.events.insert(name, Rc::new(definition));
    }

    fn read_prefab(&mut self, object: &Object, name: Rc<str>, layer: Option<Placed>, source: &Source) -> Prefab {
        let mut arguments = Arguments::new(self.map, source);
        let (callbacks, options) = (Callbacks::of_actor(&mut arguments), ActorOptions::read(&mut arguments));
        let variables = own_variables(&mut arguments, source);
        for name in variables.keys().filter(|name| Actor::READ_ONLY.contains(&&***name)) {
            arguments.refuse(name, "an actor has this variable already, and it cannot be set");
        }
        let text = match &object.shape {
            Shape::Text(text) if text.text.contains('{') => {
                Formula::parse_text(&text.text).map_err(|cause| arguments.refuse("text", cause)).ok()
            }
            _ => None,
        };
        for variable in text.iter().flat_map(Formula::variables) {
            arguments.refer("text", Reference::Read(variable.clone()));
        }
        self.faults.extend(arguments.faults);
        self.pending.of_prefabs.push((layer.is_some(), arguments.references));
        self.pending.members.extend(variables.keys().cloned());

        let callbacks = self.script.prefab_callbacks.get(&callbacks).cloned().unwrap_or_else(|| Rc::new(callbacks));
        self.script.prefab_callbacks.insert(callbacks.clone());

        let layout = self.map.layout();
        let mut bare = Object::new(object.shape.clone(), layout.world_to_object(Vec2::ZERO));
        (bare.size, bare.rotation, bare.opacity, bare.visible) =
            (object.size, object.rotation, object.opacity, object.visible);
        let (offset, parallax) = layer.map_or((Vec2::ZERO, Vec2::ONE), |(_, placed)| (placed.offset, placed.parallax));
        let drawn_offset = if parallax == Vec2::ONE { Vec2::ZERO } else { offset };
        let position = (layout.object_to_world(object.position) + (offset - drawn_offset)).as_dvec2();
        let blocks_light = blocks_light(source, &mut Vec::new()) == Some(true);
        let (id, layer) = (object.id, layer.map(|(index, _)| index));
        Prefab {
            object: bare,
            name,
            id,
            position,
            layer,
            parallax,
            drawn_offset,
            blocks_light,
            callbacks,
            options,
            variables,
            text,
        }
    }
}

/// The properties that nothing has asked for, unless they look like typos of those that have been.
fn own_variables(arguments: &mut Arguments, source: &Source) -> Variables {
    let known: Vec<&str> = arguments.fields.iter().map(|field| field.name).collect();
    let mut variables = Variables::new();
    let is_unasked = |name: &&str| *name != "name" && !known.contains(name);
    for name in source.names().filter(is_unasked) {
        if name.starts_with("on_") || is_typo(name, known.iter().copied()) {
            arguments.refuse(name, unknown("property", name, known.iter().copied()));
        }
    }
    for name in source.all_names().filter(is_unasked) {
        variables.extend(source.get(name).and_then(Datum::of).map(|datum| (name.into(), datum)));
    }
    variables
}
