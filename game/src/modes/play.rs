//! What the games on a scene share in a window: saving, recording, notices, and going on to the next map.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Colour, Frame, Game, Input, Key};

use super::Mode;
use super::tag::TagRound;
use super::war::WarRound;
use crate::scenario::{Scenario, Step};
use crate::scene::{self, Scene, Sources};
use crate::ui::{Notice, PAPER, RED, typed};

/// A game on one map: input becomes commands, and state becomes a frame.
pub trait Round {
    fn tick(&mut self, input: &Input, desk: &mut Desk);
    fn draw(&mut self, frame: &mut Frame, desk: &mut Desk);
    /// What a save holds.
    fn scene(&self) -> Scene;
    /// Whether N may go on to the next map.
    fn may_be_left(&self) -> bool;
}

/// What a round may ask of the window that it is in.
pub struct Desk {
    pub offers_new_map: bool,
    /// Gets each command and counts the ticks.
    pub recording: Option<Scenario>,
    /// Whether any frame has been drawn.
    pub has_shown: bool,
    notice: Option<Notice>,
    seconds: f64,
}

impl Desk {
    pub fn record(&mut self, command: impl Into<Step>) {
        if let Some(recording) = &mut self.recording {
            recording.record(command.into());
        }
    }

    pub fn announce(&mut self, text: String, colour: Colour) {
        self.notice = Some(Notice { text, colour, at_seconds: self.seconds });
    }

    /// At the bottom left of `screen`, within `width`.
    pub fn draw_notice(&self, canvas: &mut Canvas, screen: Vec2, width: f32) {
        self.notice.iter().for_each(|notice| notice.draw(canvas, self.seconds, screen, width));
    }
}

pub struct PlayOptions {
    pub sources: Sources,
    /// As `--units`, for the next map.
    pub units: Option<usize>,
    pub save_folder: PathBuf,
}

pub struct Play {
    options: PlayOptions,
    pub desk: Desk,
    round: Box<dyn Round>,
    saving: Option<JoinHandle<Result<PathBuf, FileError>>>,
    save_is_wanted: bool,
}

fn start(scene: Scene, sources: &Sources) -> Result<Box<dyn Round>> {
    Ok(match sources.mode {
        Mode::Tag => Box::new(TagRound::new(&scene, sources.seed)?),
        mode => Box::new(WarRound::new(scene, mode)?),
    })
}

impl Play {
    pub fn new(scene: Scene, options: PlayOptions, recording: Option<Scenario>) -> Result<Self> {
        let offers_new_map = options.sources.map.is_none() && options.sources.terrain.is_none() && recording.is_none();
        let desk = Desk { offers_new_map, recording, has_shown: false, notice: None, seconds: 0.0 };
        Ok(Self { round: start(scene, &options.sources)?, options, desk, saving: None, save_is_wanted: false })
    }

    /// Saves now, and gives the map's path.
    pub fn save(&mut self) -> Result<PathBuf, FileError> {
        // A save that is under way must not land after this one, which says all that it would have.
        _ = self.saving.take().map(JoinHandle::join);
        scene::save(&self.round.scene(), &self.options.save_folder)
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
            let (scene, folder) = (self.round.scene(), self.options.save_folder.clone());
            self.saving = Some(thread::spawn(move || scene::save(&scene, &folder)));
            self.desk.announce("Saving…".into(), PAPER);
        }
    }

    fn start_next_map(&mut self) {
        let sources = &mut self.options.sources;
        sources.seed = sources.seed.wrapping_add(1);
        let next = sources.new_game(self.options.units).and_then(|(mut scene, _)| {
            scene.state.corners = self.round.scene().state.corners;
            start(scene, sources)
        });
        match next {
            Ok(round) => {
                self.round = round;
                self.desk.announce(format!("This is the map of --seed {}.", sources.seed), PAPER);
            }
            Err(error) => self.desk.announce(error.to_string(), RED),
        }
    }
}

impl Game for Play {
    fn tick(&mut self, input: &Input) {
        self.round.tick(input, &mut self.desk);
        self.desk.recording.iter_mut().for_each(|recording| recording.ticks += 1);
    }

    fn draw(&mut self, frame: &mut Frame) {
        let input = frame.input();
        (self.desk.seconds, self.desk.has_shown) = (self.desk.seconds + f64::from(frame.seconds()), true);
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
