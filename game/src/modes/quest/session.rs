//! A game that is made in Tiled, in a window.

use std::path::PathBuf;

use anyhow::Result;
use fogline_engine::files;
use fogline_engine::world::{Command, Control};
use fogline_engine::{Frame, Game, Input, Key, Speaker, StageView, Switch, View, tell};

use super::save::SAVE_NAME;
use super::{Quest, Saved};
use crate::events::play_event::Program;
use crate::modes::{Desk, Film, Mode, Session, Setup};
use crate::saves::Slot;
use crate::scenario::Step;
use crate::ui::{RED, typed};

pub struct QuestSession {
    quest: Quest,
    view: StageView,
    desk: Desk,
    slot: Slot,
    /// As it was in the last tick with a map, so that quitting from a menu saves the level under that.
    latest: Saved,
    /// For a recording of a resumed game.
    start: Option<Saved>,
}

impl QuestSession {
    pub fn new(setup: &Setup, film: Film) -> Result<Self> {
        let quest = match &film {
            Some((path, scenario)) => {
                scenario.commands(path, Step::for_quest)?;
                Quest::of_scenario(scenario, path)?
            }
            None => Quest::open(setup.sources.map.as_deref())?,
        };
        let mut desk = Desk::new(setup, film)?;
        if let Some((path, recording)) = &mut desk.recording {
            recording.map = match &quest.home {
                _ if quest.is_resumed => path.with_extension("start.json").file_name().map(PathBuf::from),
                home => home.as_ref().map(std::path::absolute).transpose()?,
            };
        }
        let (latest, start) = (Saved::of(&quest), quest.is_resumed.then(|| Saved::of(&quest)));
        Ok(Self { quest, view: StageView::default(), desk, slot: setup.slot(&[SAVE_NAME])?, latest, start })
    }

    /// One of the player's own.
    fn apply(&mut self, command: Command) {
        if !self.desk.is_replaying() {
            self.quest.stage.apply(command);
            self.desk.record(command);
        }
    }
}

impl Game for QuestSession {
    fn tick(&mut self, input: &Input) {
        self.desk.start_tick().iter().flat_map(Step::for_quest).for_each(|command| self.quest.stage.apply(command));
        self.view.commands(&self.quest.stage, input).into_iter().for_each(|command| self.apply(command));
        self.quest.stage.tick();
        if self.desk.is_replaying() {
            // The game that the player went to has a recording of its own.
            self.wanted();
        }
        if self.desk.end_tick(|| self.quest.digest()) {
            self.pause();
        }
        for message in self.quest.stage.take_messages() {
            tell!("{message}");
            self.desk.announce(message.to_string(), RED);
        }
        if self.quest.stage.top().is_some() {
            self.latest = Saved::of(&self.quest);
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.desk.count_frame(frame);
        let (input, stage) = (frame.input(), &self.quest.stage);
        let pressed = |key: Key| input.pressed(key) && !self.binds(key.into());
        let is_free = !input.presses().iter().any(|&key| self.binds(key));
        let (toggles, saves) = (pressed(Key::F1), pressed(Key::F5));
        if stage.top().is_none() || is_free && typed(input, 'q', Key::KeyQ) {
            frame.quit();
        }
        self.view.shows_hitboxes ^= toggles;
        self.view.draw(frame, stage);
        if saves {
            self.slot.is_own |= self.desk.announce_save(self.latest.write_in(&self.slot));
        }
        let (view, screen) = (View::from_corner(frame.scale(), frame.size()), frame.size().as_vec2() / frame.scale());
        frame.set_view(view);
        self.desk.draw_notice(frame, screen, screen.x);
    }
}

impl Session for QuestSession {
    fn binds(&self, switch: Switch) -> bool {
        let top = self.quest.stage.top().filter(|_| !self.desk.is_replaying());
        top.zip(Control::of(switch)).is_some_and(|(level, control)| level.binds(control))
    }

    fn sound(&mut self, speaker: &mut Speaker) {
        speaker.follow(&mut self.quest.stage);
    }

    fn wanted(&mut self) -> Option<Mode> {
        self.quest.stage.attached::<Program>()?.wanted.take()
    }

    fn pause(&mut self) {
        self.quest.stage.held().collect::<Vec<_>>().into_iter().for_each(|key| self.apply(Command::Release(key)));
    }

    fn finish(&mut self) -> Vec<anyhow::Error> {
        let keep_start = |path: &_| self.start.as_ref().map_or(Ok(()), |start| files::write_json(path, start));
        self.desk.finish(|| self.latest.write_in(&self.slot), keep_start)
    }
}
