//! Events that move actors: by a distance, by acceleration, by gravity, and by a jump with coyote time and buffering.

use glam::DVec2;

use crate::actor::Actor;
use crate::arguments::Arguments;
use crate::context::Context;
use crate::event::{Event, Scope, Status};
use crate::formula::Formula;
use crate::{RATE, register_event};

/// The arguments `x` and `y`, each of which may be left out.
#[derive(Clone)]
pub(super) struct Pair([Option<Formula>; 2]);

impl Pair {
    pub(super) fn read(arguments: &mut Arguments, [x, y]: [&'static str; 2]) -> Self {
        Self([arguments.optional_formula("x", x), arguments.optional_formula("y", y)])
    }

    pub(super) fn or(&self, usual: DVec2, context: &Context<impl Scope>) -> DVec2 {
        DVec2::from([0, 1].map(|axis| self.0[axis].as_ref().map_or(usual[axis], |part| context.value(part).number())))
    }
}

#[derive(Clone)]
struct Move {
    by: Pair,
    seconds: f64,
    step: DVec2,
}
register_event!(Move);

impl Event<Actor> for Move {
    const NAME: &str = "move";
    const ABOUT: &str = "Moves the actor by a distance, on top of its velocity. Tiles stop it.";

    fn read(arguments: &mut Arguments) -> Self {
        let by = Pair::read(arguments, ["pixels to the right", "pixels down"]);
        Self { by, seconds: arguments.number("seconds", 0.0, "how long it takes"), step: DVec2::ZERO }
    }

    fn run(&mut self, context: &mut Context<Actor>) -> Status {
        let (ticks, done) = ((self.seconds * RATE).round(), f64::from(context.ticks()));
        if done == 0.0 {
            self.step = self.by.or(DVec2::ZERO, context) / ticks.max(1.0);
        }
        if done < ticks.max(1.0) {
            context.scope().shift(self.step);
        }
        if done < ticks { Status::Running } else { Status::Done }
    }
}

#[derive(Clone)]
struct Accelerate(Pair, Formula);
register_event!(Accelerate);

impl Event<Actor> for Accelerate {
    const NAME: &str = "accelerate";
    const ABOUT: &str = "Brings the actor's velocity one tick nearer to another. It is for `on_tick` and `on_hold`.";

    fn read(arguments: &mut Arguments) -> Self {
        let to = Pair::read(arguments, ["pixels a second to the right; left alone unless given", "the same, down"]);
        Self(to, arguments.formula("rate", "the most that it changes in a second"))
    }

    fn run(&mut self, context: &mut Context<Actor>) -> Status {
        let (now, most) = (context.scope().velocity, context.value(&self.1).number().abs() / RATE);
        context.scope().velocity = now.move_towards(self.0.or(now, context), most);
        Status::Done
    }
}

#[derive(Clone)]
struct Fall(f64, f64);
register_event!(Fall);

impl Event<Actor> for Fall {
    const NAME: &str = "fall";
    const ABOUT: &str = "Gives the actor weight from now on. It then stands on slopes, and keeps to them going down.";

    fn read(arguments: &mut Arguments) -> Self {
        let gravity = arguments.number("gravity", 1500.0, "pixels a second, each second; 0 ends it");
        Self(gravity, arguments.number("limit", 600.0, "the fastest fall, in pixels a second"))
    }

    fn run(&mut self, context: &mut Context<Actor>) -> Status {
        let actor = context.scope();
        (actor.gravity, actor.fall_limit) = (self.0, self.1.abs());
        Status::Done
    }
}

#[derive(Clone)]
struct Jump {
    height: f64,
    grace: f64,
    buffer: f64,
    cut: f64,
    has_left: bool,
}
register_event!(Jump);

impl Event<Actor> for Jump {
    const NAME: &str = "jump";
    const ABOUT: &str = "Makes an actor that has weight jump from the ground. It lasts until the top of the jump.";

    fn read(arguments: &mut Arguments) -> Self {
        Self {
            height: arguments.number("height", 80.0, "in pixels"),
            grace: arguments.number("grace", 0.1, "for how many seconds after a ledge it still works"),
            buffer: arguments.number("buffer", 0.12, "for how many seconds it waits for the ground"),
            cut: arguments.number("cut", 0.45, "the share of its speed that is left when its key comes up"),
            has_left: false,
        }
    }

    fn run(&mut self, context: &mut Context<Actor>) -> Status {
        let (key_is_up, is_late, actor) = (context.key_is_up(), context.seconds() >= self.buffer, context.scope());
        if !self.has_left && f64::from(actor.ticks_in_air()) <= self.grace * RATE {
            // Gravity comes before the first move, and takes off half a tick's worth too much.
            let gravity = actor.gravity.max(0.0);
            actor.velocity.y = -(2.0 * gravity * self.height.max(0.0)).sqrt() - gravity / RATE / 2.0;
            (actor.physics.ticks_in_air, self.has_left) = (u32::MAX, true);
        } else if !self.has_left {
            return if is_late { Status::Done } else { Status::Running };
        }
        if key_is_up && actor.velocity.y < 0.0 {
            actor.velocity.y *= self.cut;
        }
        if key_is_up || actor.velocity.y >= 0.0 { Status::Done } else { Status::Running }
    }
}
