//! Name resolution for a map's logic: a reachability walk from each callback, which checks every name on the way.
//!
//! A tileset's events may serve many maps, so those that a map cannot reach may name what it does not have.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use fogline_map::files::FileError;
use fogline_map::map::{Map, Shape, Tile, Value};
use fogline_map::suggest::Suggestions;

use super::{Links, Reference, Script, Target};
use crate::actor::Actor;
use crate::atmosphere::{EMITTER, LIGHT, names_of};
use crate::event::Scope;
use crate::level::Level;
use crate::variables::{Holder, Variable};

pub(super) type References = Vec<(Reference, FileError)>;

#[derive(Default)]
pub(super) struct Pending {
    pub(super) of_map: References,
    pub(super) of_events: BTreeMap<Rc<str>, References>,
    /// In the order of the prefabs, each with whether it is an object of the map.
    pub(super) of_prefabs: Vec<(bool, References)>,
    /// By the tiles' ids.
    pub(super) of_tiles: BTreeMap<u32, References>,
    /// The map's own events, which are checked even if nothing starts them.
    pub(super) always: Vec<Rc<str>>,
    /// The variables that some actor or tile has.
    pub(super) members: BTreeSet<Rc<str>>,
}

/// Who `self` is in the event that is being checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Runner {
    Nobody,
    Somebody,
    /// An actor whose tile is in the tileset with this index.
    WithTiles(usize),
}

struct Checker<'a> {
    first_tile_ids: Vec<u32>,
    script: &'a Script,
    pending: &'a Pending,
    links: Links,
    waiting: VecDeque<(&'a References, Runner)>,
    seen: BTreeSet<(usize, Runner)>,
    members: BTreeSet<&'a str>,
    of_map: BTreeSet<&'a str>,
    prefabs: BTreeMap<&'a str, Vec<usize>>,
    visited_prefabs: BTreeSet<&'a str>,
    /// The names of tiles, each with the indices of the tilesets that have one.
    animations: BTreeMap<&'a str, BTreeSet<usize>>,
    tile_layers: BTreeSet<&'a str>,
    lights: BTreeSet<&'a str>,
    emitters: BTreeSet<&'a str>,
    suggestions: Suggestions,
}

impl Pending {
    pub(super) fn check(&self, map: &Map, script: &Script, faults: Vec<FileError>) -> Links {
        let written = self.of_events.values().flatten().filter_map(|(reference, _)| match reference {
            Reference::Write(variable) => Some(variable),
            _ => None,
        });
        let of_actors = written.clone().filter(|variable| !matches!(variable.holder, Holder::Game | Holder::Map));
        let of_map = written.filter(|variable| variable.holder == Holder::Map).map(|variable| &variable.name);
        let members = of_actors.map(|variable| &variable.name).chain(&self.members).map(|name| &**name);
        let mut prefabs: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, prefab) in script.prefabs.iter().enumerate().filter(|(_, prefab)| !prefab.name.is_empty()) {
            prefabs.entry(&prefab.name).or_default().push(index);
        }
        let mut animations: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for (index, (_, tileset)) in map.tilesets().enumerate() {
            for name in tileset.tiles.values().filter_map(|tile| tile.properties.get("name").and_then(Value::as_str)) {
                animations.entry(name.trim()).or_default().insert(index);
            }
        }
        let tile_layers = map.all_layers().filter(|placed| placed.layer.tiles().is_some());
        let mut checker = Checker {
            first_tile_ids: map.tilesets().map(|(first, _)| first).collect(),
            prefabs,
            visited_prefabs: BTreeSet::new(),
            animations,
            tile_layers: tile_layers.map(|placed| &*placed.layer.name).collect(),
            lights: names_of(map, LIGHT).collect(),
            emitters: names_of(map, EMITTER).collect(),
            suggestions: Suggestions::default(),
            script,
            pending: self,
            links: Links { faults, ..Links::default() },
            waiting: VecDeque::new(),
            seen: BTreeSet::new(),
            members: members.chain(Actor::SETTABLE).chain(Actor::READ_ONLY).collect(),
            of_map: of_map.chain(script.variables.keys()).map(|name| &**name).chain(Level::READ_ONLY).collect(),
        };
        checker.visit(&self.of_map, Runner::Nobody);
        for prefab in (0..script.prefabs.len()).filter(|&prefab| self.of_prefabs[prefab].0) {
            checker.visit_prefab(prefab);
        }
        if !self.of_tiles.is_empty() {
            let laid = map.tile_layers().flat_map(|tiles| tiles.iter().map(|(_, tile)| tile.id()));
            for id in laid.collect::<BTreeSet<u32>>() {
                checker.visit_tile(Tile(id));
            }
        }
        for name in &self.always {
            checker.visit(&self.of_events[name], Runner::Somebody);
        }
        while let Some((references, runner)) = checker.waiting.pop_front() {
            for (reference, place) in references {
                if let Err(cause) = checker.follow(reference, place, runner) {
                    checker.links.faults.push(place.completed(cause));
                }
            }
        }
        checker.links
    }
}

impl<'a> Checker<'a> {
    fn visit(&mut self, references: &'a References, runner: Runner) {
        if self.seen.insert((std::ptr::from_ref(references).addr(), runner)) {
            self.waiting.push_back((references, runner));
        }
    }

    fn runner(&self, prefab: usize) -> Runner {
        let Shape::Tile(tile) = self.script.prefabs[prefab].object.shape else { return Runner::Somebody };
        let before = self.first_tile_ids.partition_point(|&first| first <= tile.id());
        before.checked_sub(1).map_or(Runner::Somebody, Runner::WithTiles)
    }

    fn visit_prefab(&mut self, prefab: usize) {
        self.visit(&self.pending.of_prefabs[prefab].1, self.runner(prefab));
    }

    fn visit_tile(&mut self, tile: Tile) {
        if let Some(references) = self.pending.of_tiles.get(&tile.id()) {
            self.visit(references, Runner::Somebody);
        }
    }

    fn among(&self, what: &str, name: &str, valid: &BTreeSet<&str>) -> Result<(), String> {
        if valid.contains(name) { Ok(()) } else { Err(self.suggestions.unknown(what, name, valid.iter().copied())) }
    }

    fn roles_named(&self, name: &str) -> Result<&Vec<usize>, String> {
        self.prefabs.get(name).ok_or_else(|| self.suggestions.unknown("actor", name, self.prefabs.keys().copied()))
    }

    fn follow(&mut self, reference: &'a Reference, place: &FileError, runner: Runner) -> Result<(), String> {
        let script = self.script;
        match reference {
            Reference::Event(name) | Reference::EventName(name) if !script.events.contains_key(name) => {
                return Err(self.suggestions.unknown("event", name, script.events.keys().map(|name| &**name)));
            }
            Reference::EventName(_) => {}
            Reference::Event(name) => {
                let (definition, references) = (&script.events[name], &self.pending.of_events[name]);
                match &definition.target {
                    Target::Usual if definition.scope == Actor::NAME && runner == Runner::Nobody => {
                        return Err(format!(
                            "{name:?} acts on an actor, and none starts it here. Name one in its `on`"
                        ));
                    }
                    Target::Usual | Target::Scope(_) => self.visit(references, runner),
                    Target::Other => self.visit(references, Runner::Somebody),
                    Target::Named(actor) => {
                        let runner =
                            self.prefabs.get(&**actor).map_or(Runner::Somebody, |prefabs| self.runner(prefabs[0]));
                        self.visit(references, runner);
                    }
                }
            }
            Reference::Actor(name) if self.visited_prefabs.contains(&**name) => {}
            Reference::Actor(name) => {
                for prefab in self.roles_named(name)?.clone() {
                    self.visit_prefab(prefab);
                }
                self.visited_prefabs.insert(name);
            }
            Reference::Animation(name) => {
                let is_own =
                    |tilesets: &BTreeSet<usize>| !matches!(runner, Runner::WithTiles(own) if !tilesets.contains(&own));
                if !self.animations.get(&**name).is_some_and(is_own) {
                    let names = self.animations.iter().filter(|(_, tilesets)| is_own(tilesets)).map(|(name, _)| *name);
                    return Err(self.suggestions.unknown("tile in the actor's tileset with the name", name, names));
                }
            }
            Reference::Layer(name) => self.among("tile layer", name, &self.tile_layers)?,
            Reference::Light(name) => self.among(LIGHT, name, &self.lights)?,
            Reference::Emitter(name) => self.among(EMITTER, name, &self.emitters)?,
            Reference::Tile(name) => {
                let names = script.tiles.keys().map(|name| &**name);
                let unknown = || self.suggestions.unknown("tile with the name", name, names);
                self.visit_tile(*script.tiles.get(name).ok_or_else(unknown)?);
            }
            Reference::Map(path) => self.links.maps.push((path.clone(), place.clone())),
            Reference::Sound(path) => self.links.sounds.push((path.clone(), place.clone())),
            Reference::Read(variable) => self.variable(variable, place, runner, false)?,
            Reference::Write(variable) => self.variable(variable, place, runner, true)?,
        }
        Ok(())
    }

    fn variable(&mut self, variable: &Variable, place: &FileError, runner: Runner, is_set: bool) -> Result<(), String> {
        let name = &variable.name;
        if let Holder::Named(actor) = &variable.holder {
            self.roles_named(actor)?;
        }
        let read_only: &[&str] = match variable.holder {
            Holder::Game => {
                self.links.writes.extend(is_set.then(|| name.clone()));
                self.links.reads.push((name.clone(), place.clone()));
                &[]
            }
            Holder::Own if runner == Runner::Nobody => {
                return Err("it uses `self`, but the map starts it, not an actor".into());
            }
            Holder::Hit => &["mine", "theirs"],
            Holder::Map => self.among("variable of the map", name, &self.of_map).map(|()| &Level::READ_ONLY)?,
            _ => self.among("variable of an actor", name, &self.members).map(|()| &Actor::READ_ONLY)?,
        };
        if is_set && read_only.contains(&&**name) { Err(format!("{name} can only be read")) } else { Ok(()) }
    }
}
