//! The window's games, and the pause menu that leads from one to another.

use anyhow::Result;
use fogline_engine::world::Stage;
use fogline_engine::{Frame, Game, Input, Key, Pad, Speaker, StageView, Switch};

use super::play::Play;
use super::quest::{self, QuestSession};
use super::{Film, Mode, Setup};
use crate::events::play_event::Program;
use crate::ui::typed;

/// A game that is under way in the window.
pub trait Session: Game {
    /// Whether a key is the game's own, whatever it usually does.
    fn binds(&self, _: Switch) -> bool {
        false
    }

    /// Another game that its own menu has asked for.
    fn wanted(&mut self) -> Option<Mode> {
        None
    }

    /// Plays what its last tick gave to hear.
    fn sound(&mut self, speaker: &mut Speaker);

    /// It will get no input for a while.
    fn pause(&mut self) {}

    /// Saves it and writes its recording, and gives what went wrong.
    fn finish(&mut self) -> Vec<anyhow::Error>;
}

pub struct Shell {
    setup: Setup,
    speaker: Speaker,
    /// Those that have been started, with the one that shows last.
    sessions: Vec<(Mode, Box<dyn Session>)>,
    menu: Option<(Stage, StageView)>,
    /// The key that closed the menu must not reach the game in the same frame.
    was_paused: bool,
    faults: Vec<anyhow::Error>,
}

fn start(setup: &Setup, film: Film) -> Result<(Mode, Box<dyn Session>)> {
    Ok(match setup.sources.mode {
        Mode::Quest => (Mode::Quest, Box::new(QuestSession::new(setup, film)?)),
        mode => (mode, Box::new(Play::new(setup.clone(), film)?)),
    })
}

impl Shell {
    pub fn new(setup: Setup, film: Film, speaker: impl FnOnce() -> Speaker) -> Result<Self> {
        Ok(Self {
            sessions: vec![start(&setup, film)?],
            setup,
            speaker: speaker(),
            menu: None,
            was_paused: false,
            faults: Vec::new(),
        })
    }

    /// Saves every game that has been played, and gives what went wrong.
    pub fn finish(mut self) -> Vec<anyhow::Error> {
        self.faults.into_iter().chain(self.sessions.iter_mut().flat_map(|(_, session)| session.finish())).collect()
    }

    /// Ends it with no save, and gives the first thing that went wrong.
    pub fn abandon(self) -> Result<()> {
        self.faults.into_iter().next().map_or(Ok(()), Err)
    }

    fn switch_to(&mut self, mode: Mode) -> Result<()> {
        let session = match self.sessions.iter().position(|(own, _)| *own == mode) {
            Some(index) => self.sessions.remove(index),
            None => start(&self.setup.for_another(mode), None)?,
        };
        self.sessions.push(session);
        (self.menu, self.was_paused) = (None, true);
        Ok(())
    }

    fn run(&mut self, input: &Input) -> Result<()> {
        let Some((mode, session)) = self.sessions.last_mut() else { return Ok(()) };
        let is_free = || !input.presses().iter().any(|&key| session.binds(key));
        let wanted = match &mut self.menu {
            Some((stage, view)) => {
                view.commands(stage, input).into_iter().for_each(|command| stage.apply(command));
                stage.tick();
                self.speaker.follow(stage);
                stage.attached::<Program>().and_then(|program| program.wanted.take())
            }
            None if (typed(input, 'p', Key::KeyP)
                || input.pressed(Pad::Start)
                || *mode == Mode::Quest && input.pressed(Key::Escape))
                && is_free() =>
            {
                session.pause();
                let mut stage = quest::stage(true);
                stage.memory.variables.insert("mode".into(), mode.name().into());
                stage.push(quest::built_in("pause.tmx"))?;
                self.menu = Some((stage, StageView::default()));
                None
            }
            None => {
                session.tick(input);
                session.sound(&mut self.speaker);
                session.wanted().inspect(|_| session.pause())
            }
        };
        self.was_paused |= self.menu.take_if(|(stage, _)| stage.top().is_none() && !stage.has_quit()).is_some();
        wanted.map_or(Ok(()), |mode| self.switch_to(mode))
    }
}

impl Game for Shell {
    fn tick(&mut self, input: &Input) {
        if let Err(fault) = self.run(input) {
            self.faults.push(fault);
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        match self.sessions.last_mut() {
            Some((_, session)) if std::mem::take(&mut self.was_paused) || self.menu.is_some() => {
                frame.frozen(|frame| session.draw(frame))
            }
            Some((_, session)) => session.draw(frame),
            None => {}
        }
        if let Some((stage, view)) = &mut self.menu {
            view.draw(frame, stage);
        }
        if !self.faults.is_empty() || self.menu.as_ref().is_some_and(|(stage, _)| stage.has_quit()) {
            frame.quit();
        }
    }
}
