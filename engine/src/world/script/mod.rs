//! A map's logic, as it is read at load: its events, and the roles that its actors play.

mod links;
mod logic;
mod parts;
mod read;
mod source;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DVec2, Vec2};
pub(crate) use parts::{Callbacks, Common, Settings, Target, Traits};
pub(crate) use read::{Links, read};
use rustc_hash::FxHashSet;
pub(crate) use source::Source;

use super::event::AnyEvent;
use super::{Call, Formula, Variable, Variables};
use crate::files::FileError;
use crate::map::{Object, Tile};

/// It holds no pictures, so an event that outlives its map does not keep those.
pub(crate) struct Script {
    pub(super) events: BTreeMap<Rc<str>, Rc<Definition>>,
    pub(super) roles: Vec<Rc<Role>>,
    /// The different callbacks that its roles have, to tell when a pass over all the actors would find nothing.
    pub(super) role_callbacks: FxHashSet<Rc<Callbacks>>,
    pub(super) callbacks: Callbacks,
    pub(crate) settings: Settings,
    pub(super) variables: Variables,
    /// The tiles that have a `name`, and those that have an `on_collision`, by their id in the map.
    pub(super) tiles: BTreeMap<Rc<str>, Tile>,
    pub(super) tile_calls: BTreeMap<u32, Call>,
}

pub(super) struct Definition {
    pub(super) name: Rc<str>,
    pub(super) scope: &'static str,
    pub(super) target: Target,
    pub(super) priority: f64,
    pub(super) holds: bool,
    pub(super) event: Box<dyn AnyEvent>,
    /// Where it was written, as the start of a message.
    pub(super) place: FileError,
    /// Set for good once it has run away.
    pub(super) is_stopped: Cell<bool>,
}

/// What an actor starts as.
pub(crate) struct Role {
    /// Its shape, size and rotation, at the origin, and with nothing that refers to a file.
    pub(crate) object: Object,
    pub(super) name: Rc<str>,
    /// Its object's id, or 0 for a tile.
    pub(super) id: u32,
    pub(super) position: DVec2,
    /// Its layer's place in [`Map::all_layers`](crate::Map::all_layers), and that layer's parallax.
    pub(super) layer: Option<usize>,
    pub(crate) parallax: Vec2,
    /// In a layer with parallax, that layer's offset, which moves the picture and is no part of the position.
    pub(crate) drawn_offset: Vec2,
    /// Roles that have the same share them.
    pub(super) callbacks: Rc<Callbacks>,
    pub(super) traits: Traits,
    pub(super) variables: Variables,
    /// For text with formulas in it.
    pub(super) text: Option<Formula>,
}

/// A name that must exist.
#[derive(Clone)]
pub(crate) enum Mention {
    /// One that is started, and one that is only named.
    Event(Rc<str>),
    EventName(Rc<str>),
    Actor(Rc<str>),
    Animation(Rc<str>),
    Layer(Rc<str>),
    Tile(Rc<str>),
    Map(PathBuf),
    Sound(PathBuf),
    Read(Variable),
    Write(Variable),
}
