//! A game that is made in Tiled, in a window.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fogline_engine::files::relative_path;
use fogline_engine::world::{Command, Control};
use fogline_engine::{Frame, Game, Input, Key, Speaker, StageView, Switch, View, tell};

use super::{Quest, SAVE_NAME, Saved, built_in};
use crate::events::play_event::Program;
use crate::games::recorder::Start;
use crate::games::{Desk, Film, Session, Setup, Simulation, Snapshot};
use crate::mode::Mode;
use crate::save::scenario::Step;
use crate::save::slot::Fingerprint;
use crate::ui::{RED, shortcut};

pub struct QuestSession {
    quest: Quest,
    view: StageView,
    desk: Desk,
    /// As it was in the last tick with a map, so that quitting from a menu saves the level under that.
    latest: Saved,
    /// The keys that the player has played with. One of those does not quit, even when a map comes that does not bind it.
    used_keys: HashSet<Control>,
    /// Whether the player has pressed one of a level's keys in this tick.
    has_pressed: bool,
}

/// How a recording names its game's first map: so that the two can move together, unless they have no folder in common.
fn name_in_recording(home: &Path, recording: &Path) -> std::io::Result<PathBuf> {
    let way = PathBuf::from(relative_path(home, recording));
    let is_elsewhere = way.starts_with("..") && way.components().filter(|part| part.as_os_str() != "..").count() > 1;
    if is_elsewhere { std::path::absolute(home) } else { Ok(way) }
}

impl QuestSession {
    pub fn new(setup: &Setup, film: Film) -> Result<Self> {
        let quest = match &film {
            Some((path, scenario)) => {
                scenario.commands(path, Step::for_quest)?;
                Quest::of_scenario(scenario, path)?
            }
            None => Quest::open(setup.sources.map.as_deref(), &setup.sources.walls)?,
        };
        let latest = Saved::of(&quest);
        let resumed =
            setup.sources.map.as_deref().filter(|_| quest.is_resumed).map(Fingerprint::of_file).transpose()?;
        let start = quest.is_resumed.then(|| latest.sendable());
        let start = start.map(|start| Start { extension: "json", write: Box::new(move |path| start.write_at(path)) });
        let mut desk = Desk::new(setup, film, resumed, start)?;
        if let Some((recording, path)) = desk.recording.as_mut().zip(setup.record.as_ref()) {
            recording.map = quest.home.as_ref().map(|home| name_in_recording(home, path)).transpose()?;
            recording.walls = quest.walls.clone();
        }
        Ok(Self { quest, view: StageView::default(), desk, latest, used_keys: HashSet::new(), has_pressed: false })
    }

    /// One of the player's own.
    fn apply(&mut self, command: Command) {
        if self.desk.is_replaying() {
            return;
        }
        if let (Command::Press(control), [level]) = (command, self.quest.stage.levels())
            && level.map().path() != built_in(Quest::TITLE)
        {
            self.has_pressed |= control == Control::CLICK || level.binds(control);
            self.used_keys.extend(level.binds(control).then_some(control));
        }
        self.quest.stage.apply(command);
        self.desk.record(command);
    }
}

impl Game for QuestSession {
    fn tick(&mut self, input: &Input) {
        self.desk.start_tick().iter().flat_map(Step::for_quest).for_each(|command| self.quest.stage.apply(command));
        self.view.commands(&self.quest.stage, input).into_iter().for_each(|command| self.apply(command));
        let top_map = |quest: &Quest| quest.stage.top().map(|level| level.map().path().to_owned());
        let before = std::mem::take(&mut self.has_pressed).then(|| top_map(&self.quest));
        self.quest.stage.tick();
        // A key that leaves a title or opens a menu is not playing.
        self.desk.has_acted |= before.is_some_and(|before| before == top_map(&self.quest));
        if self.desk.is_replaying() {
            // The game that the player went to has a recording of its own.
            self.wanted();
        }
        if self.desk.end_tick(self.quest.changed_rule(), || self.quest.digest()) {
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
        let is_taken =
            |key| self.binds(key) || Control::of(key).is_some_and(|control| self.used_keys.contains(&control));
        let (toggles, saves) = (pressed(Key::F1), pressed(Key::F5));
        if stage.top().is_none() || shortcut(input, 'q', is_taken) {
            frame.quit();
        }
        self.view.shows_hitboxes ^= toggles;
        self.view.draw(frame, stage);
        if saves {
            self.desk.ask_for_save();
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

    fn has_clock(&self) -> bool {
        true
    }

    fn desk(&mut self) -> &mut Desk {
        &mut self.desk
    }

    fn snapshot(&self) -> Snapshot {
        let saved = self.latest.sendable();
        Snapshot { names: &[SAVE_NAME], write: Box::new(move |slot| saved.write_in(slot)) }
    }
}
