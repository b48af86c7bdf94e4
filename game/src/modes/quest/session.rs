//! A game that is made in Tiled, in a window.

use std::path::PathBuf;

use anyhow::Result;
use fogline_engine::world::{Command, Control};
use fogline_engine::{Frame, Game, Input, Key, StageView, View};

use super::{Quest, Saved};
use crate::events::play_event::Program;
use crate::modes::{Desk, Mode, Session, Setup};
use crate::ui::{PAPER, RED, typed};

pub struct QuestSession {
    quest: Quest,
    view: StageView,
    desk: Desk,
    save_folder: PathBuf,
    /// As it was in the last tick with a map, so that quitting from a menu saves the level under that.
    latest: Saved,
    /// For a recording of a resumed game.
    start: Option<Saved>,
}

impl QuestSession {
    pub fn new(setup: &Setup) -> Result<Self> {
        let quest = Quest::open(setup.sources.map.as_deref())?;
        let mut desk = Desk::new(setup)?;
        if let Some((path, recording)) = &mut desk.recording {
            recording.map = match &quest.home {
                _ if quest.is_resumed => path.with_extension("start.json").file_name().map(PathBuf::from),
                home => home.as_ref().map(std::path::absolute).transpose()?,
            };
        }
        let (latest, start) = (Saved::of(&quest), quest.is_resumed.then(|| Saved::of(&quest)));
        Ok(Self { quest, view: StageView::default(), desk, save_folder: setup.save_folder()?, latest, start })
    }

    fn apply(&mut self, command: Command) {
        self.quest.stage.apply(command);
        self.desk.record(command);
    }

    fn save(&self) -> Result<PathBuf> {
        self.latest.write_in(&self.save_folder)
    }
}

impl Game for QuestSession {
    fn tick(&mut self, input: &Input) {
        self.view.commands(&self.quest.stage, input).into_iter().for_each(|command| self.apply(command));
        self.quest.stage.tick();
        self.desk.count_tick();
        for message in self.quest.stage.take_messages() {
            eprintln!("{message}");
            self.desk.announce(message.to_string(), RED);
        }
        if self.quest.stage.top().is_some() {
            self.latest = Saved::of(&self.quest);
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.desk.count_frame(frame);
        let (input, stage) = (frame.input(), &self.quest.stage);
        let pressed = |key| input.pressed(key) && !self.binds(key);
        let is_free = !input.presses().iter().any(|&key| self.binds(key));
        let (toggles, saves) = (pressed(Key::F1), pressed(Key::F5));
        if stage.top().is_none() || is_free && typed(input, 'q', Key::KeyQ) {
            frame.quit();
        }
        self.view.shows_hitboxes ^= toggles;
        self.view.draw(frame, stage);
        match saves.then(|| self.save()) {
            Some(Ok(path)) => self.desk.announce(format!("Saved {}", path.display()), PAPER),
            Some(Err(error)) => self.desk.announce(format!("Not saved. {error}"), RED),
            None => {}
        }
        let (view, screen) = (View::from_corner(frame.scale(), frame.size()), frame.size().as_vec2() / frame.scale());
        frame.set_view(view);
        self.desk.draw_notice(frame, screen, screen.x);
    }
}

impl Session for QuestSession {
    fn binds(&self, key: Key) -> bool {
        self.quest.stage.top().zip(Control::of_key(key)).is_some_and(|(level, control)| level.binds(control))
    }

    fn wanted(&mut self) -> Option<Mode> {
        self.quest.stage.attached::<Program>()?.wanted.take()
    }

    fn pause(&mut self) {
        self.quest.stage.held().collect::<Vec<_>>().into_iter().for_each(|key| self.apply(Command::Release(key)));
    }

    fn finish(&mut self) -> Vec<anyhow::Error> {
        self.desk.finish(self.desk.has_shown.then(|| self.save()), |path| {
            self.start.as_ref().map_or(Ok(()), |start| start.write(path))
        })
    }
}
