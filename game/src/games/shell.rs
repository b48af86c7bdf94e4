//! The window's games, and the pause menu that leads from one to another.

use anyhow::Result;
use fogline_engine::world::Stage;
use fogline_engine::{Frame, Game, Input, Key, Pad, Speaker, StageView, Switch, TICKS_PER_SECOND, View, tell};

use super::play::Play;
use super::quest::{self, QuestSession};
use super::{Desk, Film, Setup, Snapshot};
use crate::events::play_event::Program;
use crate::mode::Mode;
use crate::ui::{self, shortcut};

/// A crash or a power cut costs no more play than this.
const AUTOSAVE_TICKS: u64 = 60 * TICKS_PER_SECOND as u64;

/// A game that is under way in the window.
pub trait Session: Game {
    /// Whether a key is the game's own, whatever it usually does.
    fn binds(&self, switch: Switch) -> bool;

    /// Whether time runs against the player, so that it must wait while they are away.
    fn has_clock(&self) -> bool;

    /// Another game that its own menu has asked for.
    fn wanted(&mut self) -> Option<Mode> {
        None
    }

    /// Plays what its last tick gave to hear.
    fn sound(&mut self, speaker: &mut Speaker);

    /// It will get no input for a while.
    fn pause(&mut self) {}

    fn desk(&mut self) -> &mut Desk;

    /// What a save would hold now.
    fn snapshot(&self) -> Snapshot;
}

pub struct Shell {
    setup: Setup,
    speaker: Speaker,
    /// Those that have been started, with the one that shows last.
    sessions: Vec<(Mode, Box<dyn Session>)>,
    menu: Option<(Stage, StageView)>,
    /// The key that closed the menu must not reach the game in the same frame.
    was_paused: bool,
    /// Whether the game stands until the window has the focus again.
    awaits_focus: bool,
    ticks: u64,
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
            awaits_focus: false,
            ticks: 0,
            faults: Vec::new(),
        })
    }

    pub fn has_failed(&self) -> bool {
        !self.faults.is_empty()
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
        let pressed = |switch: Switch| input.pressed(switch) && !session.binds(switch);
        let wanted = match &mut self.menu {
            Some((stage, view)) => {
                view.commands(stage, input).into_iter().for_each(|command| stage.apply(command));
                stage.tick();
                self.speaker.follow(stage);
                stage.attached::<Program>().and_then(|program| program.wanted.take())
            }
            None if self.awaits_focus && !input.has_focus() => None,
            None if shortcut(input, 'p', |key| session.binds(key))
                || pressed(Pad::Start.into())
                || *mode == Mode::Quest && pressed(Key::Escape.into()) =>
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
        // After the tick that brought the news, so that the game has let go of its keys.
        self.awaits_focus =
            !input.has_focus() && self.menu.is_none() && session.has_clock() && !session.desk().is_replaying();
        self.was_paused |= self.menu.take_if(|(stage, _)| stage.top().is_none() && !stage.has_quit()).is_some();
        wanted.map_or(Ok(()), |mode| self.switch_to(mode))
    }
}

impl Game for Shell {
    fn tick(&mut self, input: &Input) {
        if let Err(fault) = self.run(input) {
            self.faults.push(fault);
        }
        self.ticks += 1;
        for (_, session) in &mut self.sessions {
            if self.ticks.is_multiple_of(AUTOSAVE_TICKS) {
                session.desk().ask_for_autosave();
            }
            if session.desk().save_is_due() {
                let snapshot = session.snapshot();
                session.desk().start_wanted_save(snapshot);
            }
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        match self.sessions.last_mut() {
            Some((_, session)) if std::mem::take(&mut self.was_paused) || self.menu.is_some() || self.awaits_focus => {
                frame.frozen(|frame| session.draw(frame))
            }
            Some((_, session)) => session.draw(frame),
            None => {}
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

    /// Saves every game that has been played. It tells of faults here, since `run` may never return.
    fn on_exit(&mut self) {
        for (_, session) in &mut self.sessions {
            let snapshot = session.snapshot();
            self.faults.extend(session.desk().finish(snapshot).into_iter().map(Into::into));
        }
        for fault in &self.faults {
            tell!("error: {fault}");
        }
    }
}
