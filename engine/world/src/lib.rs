//! Games made in [Tiled](https://www.mapeditor.org): a stack of maps whose actors collide by hitboxes, and whose logic
//! is events.
//!
//! Start at [`Stage`]: a deterministic, fixed-step simulation that needs no GPU and no window, so it also runs in a
//! server or a test. It holds a [`Level`] for each open map, and each of those holds [`Actor`]s. `fogline-engine`
//! re-exports this crate as `world`, which is the path in the examples, and its `StageView` draws a stage.
//!
//! A new type of event is one struct, anywhere in the program:
//!
//! ```
//! # mod fogline_engine { pub use fogline_map::*; pub use fogline_world::{self as world, *}; }
//! use fogline_engine::world::{Actor, Arguments, Context, Event, Status};
//!
//! #[derive(Clone)]
//! struct Fade {
//!     seconds: f64,
//! }
//!
//! impl Event<Actor> for Fade {
//!     const NAME: &str = "fade";
//!     const ABOUT: &str = "Fades the actor out.";
//!
//!     fn read(arguments: &mut Arguments) -> Self {
//!         Self { seconds: arguments.number("seconds", 1.0, "how long it takes") }
//!     }
//!
//!     fn run(&mut self, context: &mut Context<Actor>) -> Status {
//!         let left = 1.0 - context.seconds() / self.seconds;
//!         context.scope().opacity = left.max(0.0) as f32;
//!         if left > 0.0 { Status::Running } else { Status::Done }
//!     }
//! }
//!
//! fogline_engine::register_event!(Fade);
//! assert!(fogline_engine::world::event_types().iter().any(|kind| kind.name == "fade"));
//! ```

mod actor;
mod arguments;
mod atmosphere;
mod check;
mod collision;
mod context;
mod custom_types;
mod event;
mod events;
mod formula;
mod inline_deque;
mod keys;
mod level;
mod messages;
mod queue;
mod script;
mod sound;
mod stage;
mod tick;
mod variables;

pub use actor::{Actor, ActorId};
pub use arguments::{Arguments, Field, FieldKind};
pub use atmosphere::Atmosphere;
#[doc(hidden)]
pub use atmosphere::LayerLighting;
pub use check::Findings;
pub use collision::{Figure, Hit, Hitbox, Impact, Obstacles, Partner, Slide};
pub use context::Context;
pub use custom_types::custom_types;
pub use event::{Anywhere, Call, Event, EventType, Scope, Status, event_types};
pub use formula::Formula;
#[doc(hidden)]
pub use inventory;
pub use keys::{Bindable, Control};
pub use level::Level;
#[doc(hidden)]
pub use sound::Playable;
pub use sound::Sound;
pub use stage::{Command, Memory, Stage};
pub use variables::{Datum, Variable, Variables};

/// Ticks of the rules in a second.
const RATE: f64 = fogline_map::clock::TICKS_PER_SECOND as f64;
