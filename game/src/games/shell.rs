//! The window's top level: it runs the current game, the keys that all games share, and the pause menu between them.

use anyhow::Result;
use fogline_engine::world::{Scope, Stage};
use fogline_engine::{Actions, Frame, Game, Input, Key, Pad, Speaker, StageView, Switch, TICKS_PER_SECOND, View, tell};

use super::{Mode, Session, SessionContext, Setup, quest};
use crate::ui::{self, PAPER, RED};

/// A crash or a power cut costs no more play than this.
const AUTOSAVE_TICKS: u64 = 60 * TICKS_PER_SECOND as u64;

#[derive(Clone, Copy, PartialEq)]
pub enum ShellAction {
    Pause,
    Quit,
    Save,
    NextMap,
}

const KEYS: [(ShellAction, Switch); 5] = [
    (ShellAction::Pause, Switch::Letter('p')),
    (ShellAction::Pause, Switch::Pad(Pad::Start)),
    (ShellAction::Quit, Switch::Letter('q')),
    (ShellAction::Save, Switch::Key(Key::F5)),
    (ShellAction::NextMap, Switch::Letter('n')),
];

/// The event scope through which a map asks for another game.
#[derive(Default)]
pub struct Program {
    pub next_game: Option<Mode>,
}

impl Scope for Program {
    const NAME: &str = "program";
}

/// A game that has been started in the window.
struct OpenGame {
    setup: Setup,
    session: Box<dyn Session>,
    context: SessionContext,
    keys: Actions<ShellAction>,
}

impl OpenGame {
    fn new(setup: Setup) -> Result<Self> {
        let (session, context) = SessionContext::start(&setup)?;
        let keys = KEYS.into_iter().chain([(setup.mode.escape, Key::Escape.into())]).collect();
        Ok(Self { setup, session, context, keys })
    }

    fn pressed(&self, input: &Input, action: ShellAction) -> bool {
        self.keys.pressed_unless(input, action, |switch| self.session.claims(switch, action, &self.context))
    }

    fn tick(&mut self, input: &Input, speaker: &mut Speaker) {
        self.context.tick(&mut *self.session, input);
        self.session.sound(speaker);
        self.context.cues.dedup();
        for cue in self.context.cues.drain(..) {
            speaker.play(cue.sound(), 1.0);
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        let input = frame.input();
        let may_leave = self.context.offers_new_map && self.session.may_be_left();
        self.context.count_frame(frame);
        if self.pressed(input, ShellAction::Save) {
            self.context.ask_for_save();
        }
        if self.pressed(input, ShellAction::Quit) {
            frame.quit();
        } else if may_leave && self.pressed(input, ShellAction::NextMap) {
            match self.start_next_map() {
                Ok(seed) => self.context.announce(format!("This is the map of --seed {seed}."), PAPER),
                Err(error) => self.context.announce(error.to_string(), RED),
            }
        }
        self.session.draw(frame, &mut self.context);
    }

    fn start_next_map(&mut self) -> Result<u64> {
        self.setup.sources.seed = self.setup.sources.seed.wrapping_add(1);
        let mut next = self.setup.start()?.session;
        next.open_view()?;
        self.context.leave(self.session.snapshot());
        self.session = next;
        Ok(self.setup.sources.seed)
    }
}

pub struct Shell {
    setup: Setup,
    speaker: Speaker,
    /// The last one is showing.
    games: Vec<OpenGame>,
    menu: Option<(Stage, StageView)>,
    /// The key that closed the menu must not reach the game in the same frame.
    was_paused: bool,
    /// Whether the game is paused until the window has the focus again.
    awaits_focus: bool,
    ticks: u64,
    faults: Vec<anyhow::Error>,
}

impl Shell {
    pub fn new(setup: Setup, speaker: impl FnOnce() -> Speaker) -> Result<Self> {
        Ok(Self {
            games: vec![OpenGame::new(setup.clone())?],
            setup,
            speaker: speaker(),
            menu: None,
            was_paused: false,
            awaits_focus: false,
            ticks: 0,
            faults: Vec::new(),
        })
    }

    pub fn has_failed(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Ends every game with no save, and returns the first error.
    pub fn abandon(self) -> Result<()> {
        self.faults.into_iter().next().map_or(Ok(()), Err)
    }

    fn switch_to(&mut self, mode: Mode) -> Result<()> {
        let game = match self.games.iter().position(|game| game.setup.mode.name == mode.name) {
            Some(index) => self.games.remove(index),
            None => OpenGame::new(self.setup.for_another(mode))?,
        };
        self.games.push(game);
        self.menu = None;
        self.was_paused = true;
        Ok(())
    }

    fn run(&mut self, input: &Input) -> Result<()> {
        let Some(game) = self.games.last_mut() else { return Ok(()) };
        let next_game = match &mut self.menu {
            Some((stage, view)) => {
                for command in view.commands(stage, input) {
                    stage.apply(command);
                }
                stage.tick();
                self.speaker.follow(stage);
                stage.attached::<Program>().and_then(|program| program.next_game.take())
            }
            None if self.awaits_focus && !input.has_focus() => None,
            None if game.pressed(input, ShellAction::Pause) => {
                game.session.pause(&mut game.context);
                let mut stage = quest::stage(true);
                stage.memory.variables.insert("mode".into(), game.setup.mode.name.into());
                stage.push(quest::built_in("pause.tmx"))?;
                self.menu = Some((stage, StageView::default()));
                None
            }
            None => {
                game.tick(input, &mut self.speaker);
                game.context.next_game.take().inspect(|_| game.session.pause(&mut game.context))
            }
        };
        // Only after the tick in which the focus went, so that the game has let go of its keys.
        self.awaits_focus =
            !input.has_focus() && self.menu.is_none() && game.session.has_clock() && !game.context.is_replaying();
        self.was_paused |= self.menu.take_if(|(stage, _)| stage.top().is_none() && !stage.has_quit()).is_some();
        next_game.map_or(Ok(()), |mode| self.switch_to(mode))
    }
}

impl Game for Shell {
    fn tick(&mut self, input: &Input) {
        if let Err(fault) = self.run(input) {
            self.faults.push(fault);
        }
        self.ticks += 1;
        for game in &mut self.games {
            game.context.update_saves(&*game.session, self.ticks.is_multiple_of(AUTOSAVE_TICKS));
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        let Some(game) = self.games.last_mut() else { return };
        if std::mem::take(&mut self.was_paused) || self.menu.is_some() || self.awaits_focus {
            frame.frozen(|frame| game.draw(frame));
        } else {
            game.draw(frame);
        }
        if let Some((stage, view)) = &mut self.menu {
            view.draw(frame, stage);
        } else if self.awaits_focus {
            frame.set_view(View::from_corner(frame.scale(), frame.size()));
            let screen = frame.size().as_vec2() / frame.scale();
            ui::curtain(frame, screen, "Paused", "The game goes on when you come back to this window.");
        }
        if !self.faults.is_empty() || self.menu.as_ref().is_some_and(|(stage, _)| stage.has_quit()) {
            frame.quit();
        }
    }

    /// Saves every game that has been played. It prints errors here, since `run` may never return.
    fn on_exit(&mut self) {
        for game in &mut self.games {
            self.faults.extend(game.context.finish(game.session.snapshot()).into_iter().map(Into::into));
        }
        for fault in &self.faults {
            tell!("error: {fault}");
        }
    }
}
