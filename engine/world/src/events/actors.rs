//! Events that spawn, animate, activate and remove actors.

use std::rc::Rc;

use glam::DVec2;

use super::motion::Pair;
use crate::actor::Actor;
use crate::arguments::Arguments;
use crate::collision::Partner;
use crate::context::Context;
use crate::event::{Event, Status};
use crate::level::Level;
use crate::queue::Cause;
use crate::register_event;
use crate::script::Reference;

const MOST_ACTORS: usize = 100_000;

#[derive(Clone)]
struct Animate(Rc<str>, bool);
register_event!(Animate);

impl Event<Actor> for Animate {
    const NAME: &str = "animate";
    const ABOUT: &str = "Shows another tile of the actor's tileset, with its animation.";

    fn read(arguments: &mut Arguments) -> Self {
        let name = arguments.required_name("animation", Reference::Animation, "the tile's property `name`");
        Self(name, arguments.flag("loops", true, "if not, it plays once, and the event lasts as long"))
    }

    fn run(&mut self, context: &mut Context<Actor>) -> Status {
        let (id, tile, is_new) = (context.scope().id, context.scope().tile(), context.ticks() == 0);
        if let Some(level) = context.level().filter(|_| is_new)
            && let Some((tileset, _)) = tile.and_then(|tile| level.map.tileset_of(tile))
            && let Some(index) = level.index_of(id)
        {
            level.actors[index].animate(tileset, &self.0, self.1);
        }
        let animation = &context.scope().animation;
        if animation.is_playing && animation.name == self.0 { Status::Running } else { Status::Done }
    }
}

#[derive(Clone)]
struct Activate;
register_event!(Activate);

impl Event<Actor> for Activate {
    const NAME: &str = "activate";
    const ABOUT: &str = "Starts the actor's `on_activate`, as a click on it does.";

    fn read(_: &mut Arguments) -> Self {
        Self
    }

    fn run(&mut self, context: &mut Context<Actor>) -> Status {
        if !context.scope().is_dying {
            let call = context.scope().prefab.callbacks.activate.clone();
            context.start(&call);
        }
        Status::Done
    }
}

#[derive(Clone)]
struct Remove;
register_event!(Remove);

impl Event<Actor> for Remove {
    const NAME: &str = "remove";
    const ABOUT: &str = "Cancels the actor's events, this sequence too, and starts its `on_death`. It hits no more, and goes when that is over.";

    fn read(_: &mut Arguments) -> Self {
        Self
    }

    fn run(&mut self, context: &mut Context<Actor>) -> Status {
        let prefab = context.scope().prefab.clone();
        if !std::mem::replace(&mut context.scope().is_dying, true) {
            if let Some(level) = context.level() {
                level.has_dying = true;
            }
            let stage = &mut *context.invocation.stage;
            if let Some(level) = stage.level(context.invocation.cause.level).filter(|_| prefab.options.stays_dead) {
                stage.memory.dead.entry(stage.key_of(level)).or_default().insert(prefab.id);
            }
            stage.cancel(context.invocation.owner, |_| true);
            context.start(&prefab.callbacks.death);
        }
        Status::Done
    }
}

#[derive(Clone)]
struct Spawn(Rc<str>, Pair);
register_event!(Spawn);

impl Event<Level> for Spawn {
    const NAME: &str = "spawn";
    const ABOUT: &str = "Adds an actor, facing as `self` does. In its `on_spawn`, `other` is `self`.";

    fn read(arguments: &mut Arguments) -> Self {
        let name = arguments.required_name("actor", Reference::Actor, "the name of the object or the tile to copy");
        let about = ["pixels from `self`, or with none, from where the object stands", "the same, down"];
        Self(name, Pair::read(arguments, about))
    }

    fn run(&mut self, context: &mut Context<Level>) -> Status {
        let offset = self.1.or(DVec2::ZERO, context);
        let parent = context.actor().map(|parent| (parent.id, parent.position, parent.is_flipped, parent.layer));
        let level = context.scope();
        if level.actors.len() >= MOST_ACTORS {
            let message =
                context.invocation.place.completed(format_args!("the map is at its limit of {MOST_ACTORS} actors"));
            context.stage().messages.tell_once(message);
        } else if let Some(prefab) = level.script.prefabs.iter().rfind(|prefab| prefab.name == self.0).cloned() {
            let (serial, actor) = (level.serial, level.add(&prefab));
            if let Some((_, position, is_flipped, layer)) = parent {
                (actor.position, actor.is_flipped, actor.layer) = (position, is_flipped, actor.layer.or(layer));
            }
            actor.position += offset;
            actor.previous = actor.position;
            actor.is_visible = true;
            let cause = Cause { other: parent.map(|(id, ..)| Partner::Actor(id)), ..Cause::of(serial, Some(actor.id)) };
            context.stage().trigger(&prefab.callbacks.spawn, cause);
        }
        Status::Done
    }
}
