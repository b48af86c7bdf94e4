//! What the games on a scene share in a window: saving, and going on to the next map.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use fogline_engine::files::FileError;
use fogline_engine::{Frame, Game, Input, Key};

use super::tag::TagRound;
use super::war::WarRound;
use super::{Desk, Mode, Session, Setup};
use crate::nav::Corners;
use crate::scene::{self, Origin, Scene};
use crate::ui::{PAPER, RED, typed};

/// A game on one map: input becomes commands, and state becomes a frame.
pub trait Round {
    fn tick(&mut self, input: &Input, desk: &mut Desk);
    fn draw(&mut self, frame: &mut Frame, desk: &mut Desk);
    /// What a save holds.
    fn scene(&self) -> Scene;
    /// Whether N may go on to the next map.
    fn may_be_left(&self) -> bool;
}

pub struct Play {
    setup: Setup,
    save_folder: PathBuf,
    desk: Desk,
    /// For a recording.
    start: Scene,
    round: Box<dyn Round>,
    saving: Option<JoinHandle<Result<PathBuf, FileError>>>,
    save_is_wanted: bool,
}

fn start(setup: &Setup) -> Result<(Box<dyn Round>, Scene, Origin)> {
    let (mut scene, origin) = setup.sources.new_game(setup.units)?;
    if setup.cut_corners {
        scene.state.corners = Corners::Cut;
    }
    Ok(match setup.sources.mode {
        Mode::Tag => (Box::new(TagRound::new(&scene, setup.sources.seed)?), scene, origin),
        mode => (Box::new(WarRound::new(scene.clone(), mode)?), scene, origin),
    })
}

impl Play {
    pub fn new(setup: Setup) -> Result<Self> {
        let (save_folder, (round, start, origin)) = (setup.save_folder()?, start(&setup)?);
        let mut desk = Desk::new(&setup)?;
        if let Some((path, recording)) = &mut desk.recording {
            recording.seed = Some(setup.sources.seed);
            if origin == Origin::BuiltIn {
                (recording.army, recording.cut_corners) = (setup.units, Some(setup.cut_corners));
            } else {
                // The files that it started from may change, and a resumed save is about to, so the start is kept beside it.
                recording.map = path.with_extension("start.cdc").file_name().map(PathBuf::from);
            }
        }
        Ok(Self { setup, save_folder, desk, start, round, saving: None, save_is_wanted: false })
    }

    /// Encoding the map's picture takes many frames, so it is done on a thread.
    fn save_in_background(&mut self) {
        if let Some(Ok(outcome)) = self.saving.take_if(|saving| saving.is_finished()).map(JoinHandle::join) {
            let (text, colour) = match outcome {
                Ok(path) => (format!("Saved {}", path.display()), PAPER),
                Err(error) => (format!("Not saved. {error}"), RED),
            };
            eprintln!("{text}");
            self.desk.announce(text, colour);
        }
        if self.saving.is_none() && std::mem::take(&mut self.save_is_wanted) {
            let (scene, folder) = (self.round.scene(), self.save_folder.clone());
            self.saving = Some(thread::spawn(move || scene::save(&scene, &folder)));
            self.desk.announce("Saving…".into(), PAPER);
        }
    }

    fn start_next_map(&mut self) {
        self.setup.sources.seed = self.setup.sources.seed.wrapping_add(1);
        match start(&self.setup) {
            Ok((round, ..)) => {
                self.round = round;
                self.desk.announce(format!("This is the map of --seed {}.", self.setup.sources.seed), PAPER);
            }
            Err(error) => self.desk.announce(error.to_string(), RED),
        }
    }
}

impl Game for Play {
    fn tick(&mut self, input: &Input) {
        self.round.tick(input, &mut self.desk);
        self.desk.count_tick();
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
    fn finish(&mut self) -> Vec<anyhow::Error> {
        // A save that is under way must not land after this one, which says all that it would have.
        _ = self.saving.take().map(JoinHandle::join);
        let saved = self.desk.has_shown.then(|| Ok(scene::save(&self.round.scene(), &self.save_folder)?));
        self.desk.finish(saved, |path| scene::archive(&self.start, path))
    }
}
