//! The `play` event, by which a map switches to another game.

use std::sync::LazyLock;

use clap::ValueEnum;
use fogline_engine::register_event;
use fogline_engine::world::{Arguments, Context, Event, Formula, Status};

use crate::games::{Mode, NAMES, Program};
use crate::ui::listed;

#[derive(Clone)]
struct Play(Formula);
register_event!(Play);

impl Event<Program> for Play {
    const NAME: &str = "play";
    const ABOUT: &str = "Goes to another of the program's games. This one waits as it is.";

    fn read(arguments: &mut Arguments) -> Self {
        static CHOICES: LazyLock<String> =
            LazyLock::new(|| listed(&NAMES.iter().map(|name| format!("`{name:?}`")).collect::<Vec<_>>(), "or"));
        Self(arguments.formula("game", &CHOICES))
    }

    fn run(&mut self, context: &mut Context<Program>) -> Status {
        let name = context.value(&self.0).to_string();
        match Mode::from_str(&name, true) {
            Ok(mode) => context.scope().next_game = Some(mode),
            Err(_) => context.report(format_args!("there is no game {name:?}: there are {}", listed(&NAMES, "and"))),
        }
        Status::Done
    }
}
