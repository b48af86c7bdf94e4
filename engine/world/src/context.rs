//! What an event can see and do while it runs.

use std::any::Any;
use std::marker::PhantomData;

use fogline_map::files::FileError;

use crate::RATE;
use crate::actor::Actor;
use crate::collision::Partner;
use crate::event::{Anywhere, Call, Scope};
use crate::formula::Formula;
use crate::level::Level;
use crate::queue::{Cause, Owner};
use crate::stage::Stage;
use crate::variables::{Datum, Holder, Variable};

/// One run of an event, whatever its scope.
pub(crate) struct Invocation<'a> {
    pub(crate) stage: &'a mut Stage,
    pub(crate) owner: Owner,
    pub(crate) cause: &'a Cause,
    pub(crate) runs: u32,
    pub(crate) place: &'a FileError,
}

/// An event's view of the game, from the queue of a scope `S`.
pub struct Context<'a, S> {
    pub(crate) invocation: Invocation<'a>,
    anywhere: Anywhere,
    scope: PhantomData<S>,
}

impl<'a, S: Scope> Context<'a, S> {
    pub(crate) fn new(invocation: Invocation<'a>) -> Self {
        Self { invocation, anywhere: Anywhere, scope: PhantomData }
    }

    /// The actor, the map, the game or the attached value that the event acts on.
    ///
    /// # Panics
    /// If this very event has closed the map that it asks for.
    pub fn scope(&mut self) -> &mut S {
        let Invocation { stage, owner, .. } = &mut self.invocation;
        let found: Option<&mut dyn Any> = match *owner {
            _ if S::NAME == Anywhere::NAME => Some(&mut self.anywhere),
            Owner::Actor(serial, id) => {
                stage.level_mut(serial).and_then(|level| level.actor_mut(id)).map(|own| own as _)
            }
            Owner::Level(serial) => stage.level_mut(serial).map(|own| own as _),
            Owner::Game => Some(*stage),
            Owner::Attached(index) => Some(&mut *stage.attached[index].value),
        };
        found.and_then(|scope| scope.downcast_mut()).expect("an event runs only in a queue of its scope")
    }

    /// The whole game.
    pub fn stage(&mut self) -> &mut Stage {
        self.invocation.stage
    }

    /// The map that the event is from, unless that has closed.
    pub fn level(&mut self) -> Option<&mut Level> {
        self.invocation.stage.level_mut(self.invocation.cause.level)
    }

    /// `self` in formulas: the actor that it runs on, or that sent it.
    pub fn actor(&mut self) -> Option<&mut Actor> {
        let id = self.invocation.cause.actor?;
        self.level()?.actor_mut(id)
    }

    /// `other` in formulas: the partner in a collision, or the actor that sent the event to this one.
    pub fn other(&self) -> Option<Partner> {
        self.invocation.cause.other
    }

    /// How many ticks it has run before this one.
    pub fn ticks(&self) -> u32 {
        self.invocation.runs
    }

    /// How long it has run before this tick, in seconds.
    pub fn seconds(&self) -> f64 {
        f64::from(self.invocation.runs) / RATE
    }

    /// Whether a key started it that has come up since.
    pub fn key_is_up(&self) -> bool {
        self.invocation.cause.key.is_some_and(|key| !self.invocation.stage.held.contains(&key))
    }

    /// Evaluates a formula.
    pub fn value(&self, formula: &Formula) -> Datum {
        let cut = || self.invocation.stage.messages.tell_once(self.invocation.place.completed(Formula::CUT));
        formula.value(&|variable| self.get(variable), &cut)
    }

    /// A variable's value.
    pub fn get(&self, variable: &Variable) -> Datum {
        self.invocation.stage.get(variable, self.invocation.cause).unwrap_or_default()
    }

    /// Sets a variable, unless its holder is gone.
    pub fn set(&mut self, Variable { holder, name }: &Variable, datum: Datum) {
        let Invocation { stage, cause, .. } = &mut self.invocation;
        let id = stage.holding_actor(holder, cause).map(Actor::id);
        match (holder, stage.level_mut(cause.level)) {
            (Holder::Game, _) => _ = stage.memory.variables.insert(name.clone(), datum),
            (Holder::Map, Some(level)) => _ = level.variables.insert(name.clone(), datum),
            (_, Some(level)) => {
                if let Some(actor) = id.and_then(|id| level.actor_mut(id)) {
                    actor.set(name, datum);
                }
            }
            _ => {}
        }
    }

    /// Starts other events, each in the queue that it belongs to, and does not wait for them.
    pub fn start(&mut self, call: &Call) {
        self.invocation.stage.start(call, self.invocation.owner, self.invocation.cause.clone());
    }

    /// Tells the player that something has gone wrong, with the event's file and name. The game goes on.
    pub fn report(&mut self, cause: impl std::fmt::Display) {
        self.invocation.stage.messages.tell(self.invocation.place.completed(cause));
    }
}

impl Stage {
    fn holding_actor(&self, holder: &Holder, cause: &Cause) -> Option<&Actor> {
        match (holder, cause.other) {
            (Holder::Own, _) => self.level(cause.level)?.actor(cause.actor?),
            (Holder::Other, Some(Partner::Actor(id))) => self.level(cause.level)?.actor(id),
            (Holder::Named(name), _) => self.level(cause.level)?.named(name).next(),
            _ => None,
        }
    }

    fn get(&self, Variable { holder, name }: &Variable, cause: &Cause) -> Option<Datum> {
        let level = || self.level(cause.level);
        let (cell, place) = match (holder, cause.other) {
            (Holder::Game, _) => return self.memory.variables.get(name).cloned(),
            (Holder::Map, _) => return Some(level()?.get(name)),
            (Holder::Hit, _) => {
                return Some(Datum::Text(cause.hitboxes.as_ref()?[usize::from(&**name == "theirs")].clone()));
            }
            (Holder::Other, Some(Partner::Tile { cell, tile })) => match &**name {
                "column" | "row" | "x" | "y" => (cell, level()?.map.layout().centre(cell)),
                _ => return Datum::of(level()?.map.tile_property(tile, name)?),
            },
            (Holder::Other, Some(Partner::Wall { object })) => {
                let map = &level()?.map;
                let object = map.object(object)?;
                let place = map.layout().object_to_world(object.position);
                match &**name {
                    "column" | "row" | "x" | "y" => (map.layout().cell_at(place), place),
                    "name" => return Some(object.name.as_str().into()),
                    _ => return Datum::of(map.property_of(object, name)?),
                }
            }
            _ => match (self.holding_actor(holder, cause)?, &**name) {
                (actor, "column" | "row") => {
                    (level()?.map.layout().cell_at(actor.position.as_vec2()), Default::default())
                }
                (actor, _) => return Some(actor.get(name)),
            },
        };
        let index = ["column", "row", "x", "y"].iter().position(|own| *own == &**name)?;
        Some([cell.x.into(), cell.y.into(), place.x.into(), f64::from(place.y)][index].into())
    }

    /// What a text actor says now, if it has formulas in it.
    pub fn text_of(&self, level: &Level, actor: &Actor) -> Option<String> {
        let formula = actor.prefab.text.as_ref()?;
        let cause = Cause::of(level.serial, Some(actor.id));
        let cut = || {
            let cause = format!("object {}: {}", actor.prefab.id, Formula::CUT);
            self.messages.tell_once(FileError::new(level.map.path(), cause));
        };
        Some(formula.value(&|variable| self.get(variable, &cause).unwrap_or_default(), &cut).to_string())
    }
}
