//! A level: one open map with its actors, variables and collision state.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::time::Duration;

use fogline_map::files::FileError;
use fogline_map::map::{Cell, Content, Map, Tile, WallSources};
use fogline_map::rect::Rect;
use glam::DVec2;

use crate::RATE;
use crate::actor::{Actor, ActorId};
use crate::atmosphere::Atmosphere;
use crate::collision::{Collider, Hit, Hitbox};
use crate::keys::Control;
use crate::queue::Queue;
use crate::script::{Prefab, Script};
use crate::variables::{Datum, Variables};

/// An open map, with its actors and its variables.
pub struct Level {
    /// An id that the stage never reuses.
    #[doc(hidden)]
    pub serial: u64,
    pub(crate) map: Map,
    pub(crate) atmosphere: Atmosphere,
    /// Whether a tile that has to do with light has changed in this tick.
    has_stale_light: bool,
    #[doc(hidden)]
    pub script: Rc<Script>,
    /// Sorted by id.
    pub(crate) actors: Vec<Actor>,
    pub(crate) named: BTreeSet<(Rc<str>, ActorId)>,
    pub(crate) variables: Variables,
    pub(crate) queue: Queue,
    #[doc(hidden)]
    pub pointed_at: Option<ActorId>,
    pub(crate) collider: Collider,
    #[doc(hidden)]
    pub frame: Rect,
    #[doc(hidden)]
    pub ticks: u32,
    /// Whether any actor has been removed and is not yet gone.
    pub(crate) has_dying: bool,
    next_id: u32,
    /// The index of the actor that was last looked up. Events go through the actors in order, and stay with each a while.
    last_found: std::cell::Cell<usize>,
    /// What went wrong in laying a tile, until the stage tells of it.
    pub(crate) fault: Option<FileError>,
}

impl Level {
    pub(crate) const READ_ONLY: [&str; 4] = ["name", "width", "height", "seconds"];

    pub(crate) fn new(serial: u64, (map, atmosphere): (Map, Atmosphere), script: Script, collider: Collider) -> Self {
        Self {
            serial,
            frame: map.layout().bounds(map.area()),
            map,
            atmosphere,
            has_stale_light: false,
            variables: script.variables.clone(),
            script: Rc::new(script),
            actors: Vec::new(),
            named: BTreeSet::new(),
            queue: Queue::default(),
            pointed_at: None,
            collider,
            ticks: 0,
            has_dying: false,
            next_id: 0,
            last_found: 0.into(),
            fault: None,
        }
    }

    /// Its file's name, without the folder and the extension.
    pub fn name(&self) -> &str {
        self.map.path().file_stem().and_then(|name| name.to_str()).unwrap_or("")
    }

    /// Its tiles and scenery. The events and the actors have been taken out.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Its lights, shadows and particles.
    pub fn atmosphere(&self) -> &Atmosphere {
        &self.atmosphere
    }

    /// Its lights, shadows and particles, to change. They are no part of its hash.
    pub fn atmosphere_mut(&mut self) -> &mut Atmosphere {
        &mut self.atmosphere
    }

    /// How long it has run, which is the time that its lights and particles go by.
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(f64::from(self.ticks) / RATE)
    }

    /// Brings the atmosphere up to date with the tiles and the actors.
    pub(crate) fn follow_with_light(&mut self) {
        if std::mem::take(&mut self.has_stale_light) {
            self.atmosphere.follow_tiles(&self.map);
        }
        let (time, Self { atmosphere, actors, named, .. }) = (self.time(), self);
        atmosphere.carry(time, |name| {
            let (_, id) = named.range((name.into(), ActorId(0))..).next().filter(|(own, _)| **own == *name)?;
            let actor = &actors[actors.binary_search_by_key(id, Actor::id).ok()?];
            actor.is_visible.then(|| actor.position.as_vec2())
        });
    }

    /// Its actors, in the order of their ids.
    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    /// Its actors to change, in the order of their ids.
    pub fn actors_mut(&mut self) -> impl Iterator<Item = &mut Actor> {
        self.actors.iter_mut()
    }

    /// The actor with this id, unless it is gone.
    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.index_of(id).map(|index| &self.actors[index])
    }

    /// The actor with this id to change, unless it is gone.
    pub fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.index_of(id).map(|index| &mut self.actors[index])
    }

    pub(crate) fn index_of(&self, id: ActorId) -> Option<usize> {
        let last = self.last_found.get();
        let close_by =
            [last, last + 1].into_iter().find(|&index| self.actors.get(index).is_some_and(|own| own.id == id));
        let index = close_by.or_else(|| self.actors.binary_search_by_key(&id, Actor::id).ok())?;
        self.last_found.set(index);
        Some(index)
    }

    /// The actors with this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Actor> {
        let name: Rc<str> = name.into();
        self.named.range((name.clone(), ActorId(0))..=(name, ActorId(u32::MAX))).filter_map(|&(_, id)| self.actor(id))
    }

    /// A variable of its own, or `name`, `width`, `height` or `seconds`.
    pub fn get(&self, name: &str) -> Datum {
        match name {
            "name" => self.name().into(),
            "width" => f64::from(self.frame.size().x).into(),
            "height" => f64::from(self.frame.size().y).into(),
            "seconds" => (f64::from(self.ticks) / RATE).into(),
            _ => self.variables.get(name).cloned().unwrap_or_default(),
        }
    }

    /// Whether it, or one of its actors, has a binding for a key.
    pub fn binds(&self, control: Control) -> bool {
        self.script.callbacks.binds(control) || self.actors.iter().any(|actor| actor.callbacks.binds(control))
    }

    /// Puts a tile in a cell of the first tile layer with this name, and says whether there is such a cell.
    pub fn set_tile(&mut self, layer: &str, cell: Cell, tile: Tile) -> bool {
        let mut is_set = None;
        let mut old = Tile::EMPTY;
        self.map.for_each_layer(|own| {
            if is_set.is_none()
                && own.name == layer
                && let Content::Tiles(tiles) = &mut own.content
            {
                old = tiles.get(cell);
                is_set = Some(tiles.set(cell, tile));
            }
        });
        let index =
            self.map.all_layers().position(|placed| placed.layer.name == layer && placed.layer.tiles().is_some());
        self.has_stale_light |=
            old != tile && index.is_some_and(|index| self.atmosphere.depends_on(index, [old, tile]));
        if let Err(fault) = self.collider.on_tile_changed(&self.map, old, tile) {
            self.fault = Some(fault);
        }
        is_set == Some(true)
    }

    /// Moves every actor by a tick's worth of its velocity, and finds the hits. [`Stage::tick`](super::Stage::tick) does
    /// this between the events.
    pub fn collide(&mut self) {
        let _span = fogline_map::spans::span("collisions");
        self.collider.run(&self.map, &mut self.actors);
    }

    /// The hits of the last tick: with tiles as each actor moved, with tiles' other hitboxes, and then between actors.
    pub fn hits(&self) -> &[Hit] {
        &self.collider.hits
    }

    /// What is taken as its walls.
    pub fn wall_sources(&self) -> &WallSources {
        &self.collider.solids.sources
    }

    /// Whether its tile layers are solid just where their tiles' collision shapes are: no name, `weight` or `blocked`
    /// changes that.
    pub fn has_only_tile_shapes(&self) -> bool {
        self.collider.solids.is_only_tile_shapes
    }

    /// How many pairs of actors' AABBs the broad phase compared in the last tick.
    pub fn pairs_compared(&self) -> u64 {
        self.collider.broad_phase.tests
    }

    /// Gives each hitbox of the tiles and the walls in a part of the world, with the point that it is measured from.
    pub fn tile_hitboxes(&self, within: Rect, visit: impl FnMut(&Hitbox, DVec2)) {
        self.collider.tile_hitboxes(&self.map, within, visit);
    }

    pub(crate) fn add(&mut self, prefab: &Rc<Prefab>) -> &mut Actor {
        let id = ActorId(self.next_id);
        self.next_id += 1;
        self.named.insert((prefab.name.clone(), id));
        let actor = self.actors.push_mut(Actor::new(id, prefab, &self.map));
        self.collider.hitbox_cache.update(&self.map, actor);
        actor
    }

    /// Drops the actors that have been removed, once their last events are over.
    pub(crate) fn remove_dead(&mut self) {
        if !std::mem::take(&mut self.has_dying) {
            return;
        }
        self.actors.retain(|actor| {
            let is_gone = actor.is_dying && actor.queue.is_empty();
            if is_gone {
                self.named.remove(&(actor.prefab.name.clone(), actor.id));
            }
            self.has_dying |= actor.is_dying && !is_gone;
            !is_gone
        });
    }
}

impl Hash for Level {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.ticks, self.next_id, self.pointed_at, &self.variables, &self.queue, &self.actors)
            .hash(state);
        self.map.tile_layers().for_each(|tiles| tiles.changes.hash(state));
    }
}
