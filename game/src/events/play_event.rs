use clap::ValueEnum;
use fogline_engine::register_event;
use fogline_engine::world::{Arguments, Context, Event, Formula, Scope, Status};

use crate::mode::Mode;

/// The program around a stage, as a scope of events.
#[derive(Default)]
pub struct Program {
    pub wanted: Option<Mode>,
}

impl Scope for Program {
    const NAME: &str = "program";
}

#[derive(Clone)]
struct Play(Formula);
register_event!(Play);

impl Event<Program> for Play {
    const NAME: &str = "play";
    const ABOUT: &str = "Goes to another of the program's games. This one waits as it is.";

    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.formula("game", "`\"war\"`, `\"march\"`, `\"tag\"` or `\"quest\"`"))
    }

    fn run(&mut self, context: &mut Context<Program>) -> Status {
        let name = context.value(&self.0).to_string();
        match Mode::from_str(&name, true) {
            Ok(mode) => context.scope().wanted = Some(mode),
            Err(_) => context.report(format_args!("there is no game {name:?}: there are war, march, tag and quest")),
        }
        Status::Done
    }
}
