//! What the games on a scene share in a window: saving, and going on to the next map.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use fogline_engine::files::FileError;
use fogline_engine::{Frame, Game, Input, Key, Speaker};

use super::tag::TagRound;
use super::war::WarRound;
use super::{Desk, Film, Mode, Session, Setup};
use crate::nav::Corners;
use crate::saves::Slot;
use crate::scenario::Step;
use crate::scene::{self, Origin, SAVE_NAMES, Scene, State};
use crate::sim::Digest;
use crate::ui::{PAPER, RED, typed};

/// A game on one map: input becomes commands, and state becomes a frame.
pub trait Round {
    /// Carries out a recording's command, which has been checked.
    fn obey(&mut self, step: &Step, start: &State, desk: &mut Desk);
    fn tick(&mut self, input: &Input, desk: &mut Desk);
    fn draw(&mut self, frame: &mut Frame, desk: &mut Desk);
    /// What a save holds.
    fn scene(&self) -> Scene;
    fn digest(&self) -> Digest;
    /// Whether N may go on to the next map.
    fn may_be_left(&self) -> bool;
}

pub struct Play {
    setup: Setup,
    slot: Slot,
    desk: Desk,
    /// For a recording.
    start: Scene,
    round: Box<dyn Round>,
    /// With the seed of the map that is being saved.
    saving: Option<(JoinHandle<Result<PathBuf, FileError>>, u64)>,
    save_is_wanted: bool,
}

fn new_game(setup: &Setup) -> Result<(Scene, Origin)> {
    let (mut scene, origin) = setup.sources.new_game(setup.units)?;
    if setup.cut_corners {
        scene.state.corners = Corners::Cut;
    }
    Ok((scene, origin))
}

/// The camera of a replay goes with the units.
fn round_on(scene: &Scene, setup: &Setup, is_replay: bool) -> Result<Box<dyn Round>> {
    Ok(match setup.sources.mode {
        Mode::Tag => Box::new(TagRound::new(scene, setup.sources.seed)?),
        mode => Box::new(WarRound::new(scene.clone(), mode, is_replay)?),
    })
}

impl Play {
    pub fn new(setup: Setup, film: Film) -> Result<Self> {
        let (start, origin) = match &film {
            Some((path, scenario)) => {
                let scene = scenario.scene(path)?;
                scenario.commands(path, |step| match scenario.mode {
                    Mode::Tag => step.for_tag(&scene.state).map(drop),
                    _ => step.for_army(&scene.state).map(drop),
                })?;
                (scene, Origin::Bare)
            }
            None => new_game(&setup)?,
        };
        let (slot, round, mut desk) =
            (setup.slot(&SAVE_NAMES)?, round_on(&start, &setup, film.is_some())?, Desk::new(&setup, film)?);
        if let Some((path, recording)) = &mut desk.recording {
            recording.seed = Some(setup.sources.seed);
            if origin == Origin::BuiltIn {
                (recording.army, recording.cut_corners) = (setup.units, Some(setup.cut_corners));
            } else {
                // The files that it started from may change, and a resumed save is about to, so the start is kept beside it.
                recording.map = path.with_extension("start.cdc").file_name().map(PathBuf::from);
            }
        }
        Ok(Self { setup, slot, desk, start, round, saving: None, save_is_wanted: false })
    }

    /// Encoding the map's picture takes many frames, so it is done on a thread.
    fn save_in_background(&mut self) {
        if self.saving.as_ref().is_some_and(|(saving, _)| saving.is_finished()) {
            self.end_saving();
        }
        if self.saving.is_none() && std::mem::take(&mut self.save_is_wanted) {
            let (scene, slot) = (self.round.scene(), self.slot.clone());
            self.saving = Some((thread::spawn(move || scene::save(&scene, &slot)), self.setup.sources.seed));
            self.desk.announce("Saving…".into(), PAPER);
        }
    }

    fn end_saving(&mut self) {
        if let Some((Ok(outcome), seed)) = self.saving.take().map(|(saving, seed)| (saving.join(), seed)) {
            self.slot.is_own |= self.desk.announce_save(outcome.map_err(Into::into)) && seed == self.setup.sources.seed;
        }
    }

    fn start_next_map(&mut self) {
        self.setup.sources.seed = self.setup.sources.seed.wrapping_add(1);
        match new_game(&self.setup).and_then(|(scene, _)| round_on(&scene, &self.setup, false)) {
            Ok(round) => {
                (self.round, self.slot.is_own) = (round, false);
                self.desk.announce(format!("This is the map of --seed {}.", self.setup.sources.seed), PAPER);
            }
            Err(error) => self.desk.announce(error.to_string(), RED),
        }
    }
}

impl Game for Play {
    fn tick(&mut self, input: &Input) {
        for step in self.desk.start_tick() {
            self.round.obey(&step, &self.start.state, &mut self.desk);
        }
        self.round.tick(input, &mut self.desk);
        self.desk.end_tick(|| self.round.digest());
    }

    fn draw(&mut self, frame: &mut Frame) {
        let input = frame.input();
        self.desk.count_frame(frame);
        self.save_is_wanted |= input.pressed(Key::F5);
        if input.pressed(Key::Escape) || typed(input, 'q', Key::KeyQ) {
            frame.quit();
        } else if self.desk.offers_new_map && self.round.may_be_left() && typed(input, 'n', Key::KeyN) {
            self.start_next_map();
        }
        self.save_in_background();
        self.round.draw(frame, &mut self.desk);
    }
}

impl Session for Play {
    fn sound(&mut self, speaker: &mut Speaker) {
        speaker.set_music(None);
        self.desk.cues.dedup();
        self.desk.cues.iter().for_each(|cue| speaker.play(cue.sound(), 1.0));
    }

    fn finish(&mut self) -> Vec<anyhow::Error> {
        // A save that is under way must not land after this one.
        self.end_saving();
        self.desk.finish(|| Ok(scene::save(&self.round.scene(), &self.slot)?), |path| scene::archive(&self.start, path))
    }
}
