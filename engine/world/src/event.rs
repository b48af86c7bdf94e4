//! The `Event` trait, and the registry of event types, which `inventory` gathers from all crates.

use std::rc::Rc;

use crate::actor::Actor;
use crate::arguments::{Arguments, Field};
use crate::context::{Context, Invocation};
use crate::level::Level;
use crate::stage::Stage;

/// What events act on. Each actor, each map and the game has a queue of them.
///
/// For a scope of your own, give its name and hand a value to [`Stage::attach`]. Maps can then start its events.
pub trait Scope: Sized + 'static {
    /// Its name in the argument `on`.
    const NAME: &str;
}

/// The scope of events that run in whichever queue starts them, such as `wait`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Anywhere;

impl Scope for Anywhere {
    const NAME: &str = "any";
}

impl Scope for Actor {
    const NAME: &str = "actor";
}

impl Scope for Level {
    const NAME: &str = "map";
}

impl Scope for Stage {
    const NAME: &str = "game";
}

/// A type of event. [`register_event!`](crate::register_event) makes it known to every map.
///
/// Each event of a map is read once, and is cloned each time that it starts.
pub trait Event<S: Scope>: Clone + 'static {
    /// Its class in Tiled.
    const NAME: &str;
    /// What it does, in a sentence or two.
    const ABOUT: &str;

    /// Asks for each of its arguments, whatever the others are: this also lists them for Tiled and for the manual.
    fn read(arguments: &mut Arguments) -> Self;

    /// Runs it for one tick.
    fn run(&mut self, context: &mut Context<S>) -> Status;
}

/// What an event says after a tick's work.
#[derive(Debug)]
#[non_exhaustive]
pub enum Status {
    /// It is over.
    Done,
    /// It runs again in the next tick.
    Running,
    /// These events take its place at once, one after another.
    Then(Call),
}

/// The names of some events, as an argument or a callback gives them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call(pub(crate) Rc<[Rc<str>]>);

/// An event with its type and scope erased.
pub(crate) trait AnyEvent {
    fn run(&mut self, invocation: Invocation) -> Status;
    fn fresh(&self) -> Box<dyn AnyEvent>;
}

struct Typed<E, S>(E, std::marker::PhantomData<S>);

impl<E: Event<S>, S: Scope> AnyEvent for Typed<E, S> {
    fn run(&mut self, invocation: Invocation) -> Status {
        self.0.run(&mut Context::new(invocation))
    }

    fn fresh(&self) -> Box<dyn AnyEvent> {
        Box::new(Self(self.0.clone(), self.1))
    }
}

/// A registered type of event.
pub struct EventType {
    /// Its class in Tiled.
    pub name: &'static str,
    /// The name of its scope.
    pub scope: &'static str,
    /// What it does.
    pub about: &'static str,
    pub(crate) read: fn(&mut Arguments) -> Box<dyn AnyEvent>,
}

inventory::collect!(EventType);

impl EventType {
    #[doc(hidden)]
    pub const fn of<E: Event<S>, S: Scope>() -> Self {
        let read = |arguments: &mut Arguments| Box::new(Typed(E::read(arguments), std::marker::PhantomData)) as _;
        Self { name: E::NAME, scope: S::NAME, about: E::ABOUT, read }
    }

    /// Its own arguments. Every event has `on`, `priority` and `holds` besides.
    pub fn fields(&self) -> Vec<Field> {
        Arguments::fields_of(self.read)
    }
}

/// Every type of event in the program, by name.
pub fn event_types() -> Vec<&'static EventType> {
    let mut types: Vec<_> = inventory::iter::<EventType>().collect();
    types.sort_by_key(|kind| kind.name);
    types
}

/// Makes a type of [`Event`] known to every map. Write it beside the type.
///
/// It works from any crate that is part of the program. If nothing else uses that crate, add `use that_crate as _;`.
#[macro_export]
macro_rules! register_event {
    ($event:ty) => {
        $crate::inventory::submit! { $crate::EventType::of::<$event, _>() }
    };
}
