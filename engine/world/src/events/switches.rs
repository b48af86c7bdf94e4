//! Events that switch a map's lights and emitters. Nothing in the rules can read those.

use std::rc::Rc;

use crate::arguments::Arguments;
use crate::context::Context;
use crate::event::{Event, Status};
use crate::level::Level;
use crate::register_event;
use crate::script::Reference;

/// Gives whether something is on after the event, from whether it was before.
fn change(arguments: &mut Arguments) -> fn(bool) -> bool {
    let changes: [fn(bool) -> bool; 3] = [|_| true, |_| false, |was_on| !was_on];
    changes[arguments.choice("to", &["on", "off", "opposite"], "what it becomes")]
}

#[derive(Clone)]
struct SwitchLight(Rc<str>, fn(bool) -> bool);
register_event!(SwitchLight);

impl Event<Level> for SwitchLight {
    const NAME: &str = "switch_light";
    const ABOUT: &str = "Switches the lights of a name on or off.";

    fn read(arguments: &mut Arguments) -> Self {
        Self(
            arguments.required_name("light", Reference::Light, "the name of the objects or the tile"),
            change(arguments),
        )
    }

    fn run(&mut self, context: &mut Context<Level>) -> Status {
        context.scope().atmosphere.switch_lights(&self.0, self.1);
        Status::Done
    }
}

#[derive(Clone)]
struct SwitchEmitter(Rc<str>, fn(bool) -> bool);
register_event!(SwitchEmitter);

impl Event<Level> for SwitchEmitter {
    const NAME: &str = "switch_emitter";
    const ABOUT: &str =
        "Starts or stops the emitters of a name. One with a single burst makes it each time that it is started.";

    fn read(arguments: &mut Arguments) -> Self {
        Self(
            arguments.required_name("emitter", Reference::Emitter, "the name of the objects or the tile"),
            change(arguments),
        )
    }

    fn run(&mut self, context: &mut Context<Level>) -> Status {
        let level = context.scope();
        level.atmosphere.switch_emitters(&self.0, level.time(), self.1);
        Status::Done
    }
}
