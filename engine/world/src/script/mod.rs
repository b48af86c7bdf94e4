//! A map's logic, as it is read at load: its events, and the prefabs (prefabs) that its actors are made from.

mod detect;
mod links;
mod properties;
mod read;
mod source;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use fogline_map::files::FileError;
use fogline_map::map::{Object, Tile};
use glam::{DVec2, Vec2};
use rustc_hash::FxHashSet;

use crate::event::{AnyEvent, Call};
use crate::formula::Formula;
use crate::variables::{Variable, Variables};

pub(crate) use properties::{ActorOptions, Callbacks, Common, Settings, Target};
pub(crate) use read::{Links, read};
pub(crate) use source::Source;

/// It holds no pictures, so an event that outlives its map does not keep those.
#[doc(hidden)]
pub struct Script {
    pub(crate) events: BTreeMap<Rc<str>, Rc<Definition>>,
    pub(crate) prefabs: Vec<Rc<Prefab>>,
    /// The different callbacks that its prefabs have, to tell when a pass over all the actors would find nothing.
    pub(crate) prefab_callbacks: FxHashSet<Rc<Callbacks>>,
    pub(crate) callbacks: Callbacks,
    pub settings: Settings,
    pub(crate) variables: Variables,
    /// The tiles that have a `name`, and those that have an `on_collision`, by their id in the map.
    pub(crate) tiles: BTreeMap<Rc<str>, Tile>,
    pub(crate) tile_calls: BTreeMap<u32, Call>,
}

pub(crate) struct Definition {
    pub(crate) name: Rc<str>,
    pub(crate) scope: &'static str,
    pub(crate) target: Target,
    pub(crate) priority: f64,
    pub(crate) holds: bool,
    pub(crate) event: Box<dyn AnyEvent>,
    /// Where it was written, as the start of a message.
    pub(crate) place: FileError,
    /// Set for good once it has been part of an infinite loop.
    pub(crate) is_disabled: Cell<bool>,
}

/// What an actor starts as.
#[doc(hidden)]
pub struct Prefab {
    /// Its shape, size and rotation, at the origin, and with nothing that refers to a file.
    pub(crate) object: Object,
    pub(crate) name: Rc<str>,
    /// Its object's id, or 0 for a tile.
    pub(crate) id: u32,
    pub(crate) position: DVec2,
    /// Its layer's place in [`Map::all_layers`](crate::Map::all_layers), and that layer's parallax.
    pub(crate) layer: Option<usize>,
    pub parallax: Vec2,
    /// In a layer with parallax, that layer's offset, which moves the picture and is no part of the position.
    pub drawn_offset: Vec2,
    pub blocks_light: bool,
    /// Shared between the prefabs that have equal ones.
    pub(crate) callbacks: Rc<Callbacks>,
    pub(crate) options: ActorOptions,
    pub(crate) variables: Variables,
    /// For text with formulas in it.
    pub(crate) text: Option<Formula>,
}

/// A name that must exist.
#[derive(Clone)]
pub(crate) enum Reference {
    Event(Rc<str>),
    /// An event that is named but not started, as by `cancel`.
    EventName(Rc<str>),
    Actor(Rc<str>),
    Animation(Rc<str>),
    Layer(Rc<str>),
    Light(Rc<str>),
    Emitter(Rc<str>),
    Tile(Rc<str>),
    Map(PathBuf),
    Sound(PathBuf),
    Read(Variable),
    Write(Variable),
}
