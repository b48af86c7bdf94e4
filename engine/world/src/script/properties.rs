//! The properties that all events, all actors or all maps have: targets, callbacks, options and settings.

use std::rc::Rc;

use glam::{Vec2, vec2};

use super::Reference;
use crate::arguments::Arguments;
use crate::event::Call;
use crate::keys::Control;

/// Whose queue an event goes to.
#[derive(Clone, PartialEq)]
pub(crate) enum Target {
    /// The queue of its type's scope.
    Usual,
    Other,
    /// The map's, the game's, or that of a scope that has been attached.
    Scope(Rc<str>),
    /// The queue of each actor with this name.
    Named(Rc<str>),
}

pub(crate) struct Common {
    pub(crate) on: Option<Rc<str>>,
    pub(crate) priority: f64,
    pub(crate) holds: bool,
}

impl Common {
    pub(crate) fn read(arguments: &mut Arguments) -> Self {
        Self {
            on: arguments.text("on", "`other`, `map`, `game`, or an actor's name"),
            priority: arguments.number("priority", 0.0, "higher ones run first"),
            holds: arguments.flag("holds", false, "whether those behind it wait until it is over"),
        }
    }
}

pub(crate) type Bindings = Vec<(Vec<Control>, Call)>;

#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Callbacks {
    /// For a map, `on_load`.
    pub(crate) spawn: Call,
    pub(crate) resume: Call,
    pub(crate) tick: Call,
    pub(crate) idle: Call,
    pub(crate) collision: Call,
    pub(crate) point: Call,
    pub(crate) activate: Call,
    pub(crate) death: Call,
    /// For a press, for each tick while it is held, and for the release.
    pub(crate) keys: [Bindings; 3],
}

impl Callbacks {
    fn of_both(arguments: &mut Arguments) -> Self {
        Self {
            tick: arguments.events("on_tick", "in every tick"),
            keys: ["on_press", "on_hold", "on_release"].map(|name| arguments.bindings(name, "keys and their events")),
            ..Self::default()
        }
    }

    pub(crate) fn of_actor(arguments: &mut Arguments) -> Self {
        Self {
            spawn: arguments.events("on_spawn", "when it appears"),
            idle: arguments.events("on_idle", "when its queue is empty"),
            collision: arguments.events("on_collision", "for each hit"),
            point: arguments.events("on_point", "when the pointer comes onto it"),
            activate: arguments.events("on_activate", "when it is clicked or activated"),
            death: arguments.events("on_death", "when it is removed"),
            ..Self::of_both(arguments)
        }
    }

    pub(crate) fn of_map(arguments: &mut Arguments) -> Self {
        Self {
            spawn: arguments.events("on_load", "when it opens"),
            resume: arguments.events("on_resume", "when the map above it closes"),
            ..Self::of_both(arguments)
        }
    }

    pub(crate) fn has_keys(&self) -> bool {
        self.keys.iter().any(|bindings| !bindings.is_empty())
    }

    pub(crate) fn binds(&self, control: Control) -> bool {
        self.keys.iter().flatten().any(|(controls, _)| controls.contains(&control))
    }
}

/// What an actor is, besides its callbacks.
#[derive(Default)]
pub(crate) struct ActorOptions {
    pub(crate) is_template: bool,
    pub(crate) stays_dead: bool,
    pub(crate) is_solid: bool,
    pub(crate) hitbox: Option<Rc<str>>,
}

impl ActorOptions {
    pub(crate) fn read(arguments: &mut Arguments) -> Self {
        let about_death = "whether, once removed, it is gone when the map opens again";
        Self {
            is_template: arguments.flag("template", false, "whether it appears only by `spawn`"),
            stays_dead: arguments.flag("stays_dead", false, about_death),
            is_solid: arguments.flag("solid", true, "whether tiles stop it"),
            hitbox: arguments.text("hitbox", "for an actor that is a shape, the name of that"),
        }
    }
}

#[doc(hidden)]
pub struct Settings {
    pub camera: Option<Rc<str>>,
    pub view: Vec2,
    pub shows_below: bool,
    pub(crate) music: Option<std::path::PathBuf>,
}

impl Settings {
    pub(crate) fn read(arguments: &mut Arguments) -> Self {
        let [width, height] = [("view_width", 640.0), ("view_height", 360.0)].map(|(name, usual)| {
            let side = arguments.number(name, usual, "the least that the window shows, in pixels");
            if side < 16.0 {
                arguments.refuse(name, "it must be at least 16");
            }
            side as f32
        });
        Self {
            camera: arguments.name("camera", Reference::Actor, "the actor to follow"),
            view: vec2(width, height),
            shows_below: arguments.flag("shows_below", false, "whether the map under it is drawn"),
            music: arguments.sound_file("music", "what plays in a loop while it is open"),
        }
    }
}
