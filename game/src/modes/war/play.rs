//! `war` or `march` in a window: input becomes commands, and state becomes a frame.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::{Button, Colour, Frame, Game, Input, Key, View};

use super::hud;
use super::markers::{Markers, Refusal};
use super::minimap::Minimap;
use super::rules::Progress;
use super::{Board, Detail, War};
use crate::camera::Camera;
use crate::modes::Mode;
use crate::modes::army::{Controls, Table};
use crate::scenario::Scenario;
use crate::scene::{self, Looks, Scene, Sources};
use crate::sim::Command;
use crate::ui::{self, BLUE, Notice, PAPER, RED, typed};

/// The side of a cell on the screen, in points: at the start, with one unit or many, and at the closest zoom.
const USUAL_CELL: f32 = 48.0;
const ARMY_CELL: f32 = 32.0;
const LARGEST_CELL: f32 = 256.0;

pub struct PlayOptions {
    pub mode: Mode,
    /// The army's size on the next map.
    pub units: Option<usize>,
    pub save_folder: PathBuf,
    /// Where N finds the next built-in map. `None` when there is none to offer.
    pub sources: Option<Sources>,
    /// Gets each command and counts the ticks.
    pub recording: Option<Scenario>,
}

pub struct Play {
    pub options: PlayOptions,
    round: Round,
    shows_weights: bool,
    saving: Option<JoinHandle<Result<PathBuf, FileError>>>,
    save_is_wanted: bool,
    has_shown: bool,
}

/// All that belongs to one map.
struct Round {
    war: War,
    looks: Looks,
    board: Board,
    camera: Camera,
    controls: Controls,
    follows_unit: bool,
    minimap: Minimap,
    drags_minimap: bool,
    refusal: Option<Refusal>,
    notice: Option<Notice>,
}

impl Play {
    pub fn new(scene: Scene, options: PlayOptions) -> Result<Self> {
        Ok(Self {
            round: Round::new(scene, options.mode)?,
            options,
            shows_weights: false,
            saving: None,
            save_is_wanted: false,
            has_shown: false,
        })
    }

    /// Whether any frame has been drawn.
    pub fn has_shown(&self) -> bool {
        self.has_shown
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
            self.round.announce(text, colour);
        }
        if self.saving.is_none() && std::mem::take(&mut self.save_is_wanted) {
            let (scene, folder) = (self.round.scene(), self.options.save_folder.clone());
            self.saving = Some(thread::spawn(move || scene::save(&scene, &folder)));
            self.round.announce("Saving…".into(), PAPER);
        }
    }

    fn start_next_map(&mut self) {
        let Some(sources) = &mut self.options.sources else { return };
        sources.seed = sources.seed.wrapping_add(1);
        let next = sources.load().and_then(|(mut scene, _)| {
            scene.state.corners = self.round.war.world().costs().corners();
            scene.state.begin(self.options.mode, self.options.units)?;
            Round::new(scene, self.options.mode)
        });
        match next {
            Ok(round) => {
                self.round = round;
                self.round.announce(format!("This is the map of --seed {}.", sources.seed), PAPER);
            }
            Err(error) => self.round.announce(error.to_string(), RED),
        }
    }

    fn press_keys(&mut self, frame: &mut Frame) {
        for key in frame.input().presses() {
            match key {
                Key::Escape => frame.quit(),
                Key::F1 => self.shows_weights ^= true,
                Key::F2 => self.round.board.fog_is_on ^= true,
                Key::F5 => self.save_is_wanted = true,
                Key::Space => self.round.follows_unit = true,
                _ => {}
            }
        }
        let is_over = matches!(self.round.war.progress(), Progress::Won | Progress::Overtime | Progress::FinishedLate);
        if typed(frame.input(), 'q', Key::KeyQ) {
            frame.quit();
        } else if is_over && typed(frame.input(), 'n', Key::KeyN) {
            self.start_next_map();
        }
    }
}

impl Game for Play {
    fn tick(&mut self, input: &Input) {
        let round = &mut self.round;
        for stroke in input.strokes() {
            for command in
                round.controls.handle(stroke, &Table::of(&round.war, &round.board, &round.camera, round.minimap))
            {
                if round.carry_out(&command, stroke.at) {
                    self.options.recording.iter_mut().for_each(|recording| recording.record(&command));
                }
            }
        }
        if let Some(hint) = round.controls.hint.take() {
            round.announce(hint, PAPER);
        }
        let flags_left = round.war.flags_left();
        round.war.tick();
        round.board.fog.follow(round.war.world().vision());
        if (1..flags_left).contains(&round.war.flags_left()) {
            round.announce(format!("Flag taken! {} to go.", round.war.flags_left()), BLUE);
        }
        if let Some(recording) = &mut self.options.recording {
            recording.ticks += 1;
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.has_shown = true;
        self.press_keys(frame);
        self.save_in_background();
        let round = &mut self.round;
        round.board.advance(&round.war, frame.seconds(), frame.blend());
        round.move_camera(frame);
        round.draw_world(frame, self.shows_weights);
        round.draw_interface(frame, self.options.sources.is_some());
    }
}

impl Round {
    fn new(Scene { state, looks }: Scene, mode: Mode) -> Result<Self> {
        let war = War::new(&state, mode);
        let board = Board::new(&war, &looks)?;
        let controls = Controls::new(war.world());
        let centre = controls.focus(&board).unwrap_or(looks.frame.centre());
        // An army needs room around it.
        let count = war.world().units().len();
        let cell = if count > 1 { ARMY_CELL.min(400.0 / (count as f32).sqrt()) } else { USUAL_CELL };
        let camera =
            Camera::new(looks.frame, View { centre, zoom: cell / board.cell }, (LARGEST_CELL / board.cell).max(2.0));
        let minimap = Minimap::default();
        Ok(Self {
            war,
            looks,
            board,
            camera,
            controls,
            follows_unit: false,
            minimap,
            drags_minimap: false,
            refusal: None,
            notice: None,
        })
    }

    fn scene(&self) -> Scene {
        Scene { state: self.war.state(), looks: self.looks.clone() }
    }

    fn announce(&mut self, text: String, colour: Colour) {
        self.notice = Some(Notice { text, colour, at_seconds: self.board.seconds });
    }

    /// Says whether the command, which was given at this point of the screen, was taken.
    fn carry_out(&mut self, command: &Command, at: Vec2) -> bool {
        let is_taken = self.war.apply(command).is_ok();
        match *command {
            Command::Move(_, order) | Command::Queue(_, order) if !is_taken => {
                self.refusal = Some(Refusal { cell: order.to, at_seconds: self.board.seconds });
                if self.minimap.rect.contains(at) {
                    self.announce("No route to there.".into(), RED);
                }
            }
            Command::Block(cell) | Command::Unblock(cell)
                if self.board.weight(&self.war, cell) != self.war.world().costs().weight(cell) =>
            {
                self.announce("That is under the fog, and shows when a unit sees it. F2 lifts the fog.".into(), PAPER);
            }
            _ => {}
        }
        is_taken
    }

    fn move_camera(&mut self, frame: &Frame) {
        let input = frame.input();
        self.minimap = Minimap::new(self.looks.frame, frame.size(), frame.scale());
        self.follows_unit &= !self.camera.update(frame);

        let click =
            input.clicks().iter().rfind(|click| click.button == Button::Left && self.minimap.rect.contains(click.at));
        self.drags_minimap = (self.drags_minimap || click.is_some()) && input.button_held(Button::Left);
        if let Some(at) = input.pointer().filter(|_| self.drags_minimap).or(click.map(|click| click.at)) {
            self.camera.look_at(self.minimap.to_world(at));
            self.follows_unit = false;
        }
        self.follows_unit |= std::mem::take(&mut self.controls.wants_focus);
        if let Some(position) = self.follows_unit.then(|| self.controls.focus(&self.board)).flatten() {
            self.camera.follow(position, frame.seconds());
        }
    }

    fn draw_world(&mut self, frame: &mut Frame, shows_weights: bool) {
        frame.set_view(self.camera.view());
        self.board.draw_land(frame, &self.war, Detail::Close);
        let markers = Markers { war: &self.war, board: &self.board, point: frame.scale() / self.camera.view().zoom };
        let weights_too_small = shows_weights && !markers.weights(frame);
        let table = Table::of(&self.war, &self.board, &self.camera, self.minimap);
        if let Some(cell) = frame.input().pointer().and_then(|at| self.controls.hovered(at, &table)) {
            markers.hover(frame, cell);
        }
        self.controls.draw_on_ground(frame, &table, &markers);
        markers.rumours(frame);
        self.board.draw_figures(frame, &self.war);
        if let Some(refusal) = self.refusal {
            markers.refusal(frame, refusal);
        }
        if weights_too_small && frame.input().pressed(Key::F1) {
            self.announce("Zoom in to read the weights.".into(), PAPER);
        }
    }

    fn draw_interface(&mut self, frame: &mut Frame, offers_new_map: bool) {
        let (screen, in_view) = (frame.size().as_vec2() / frame.scale(), self.camera.view().visible(frame.size()));
        self.minimap.draw(frame, &self.war, &self.board, in_view);
        let has_army = self.war.world().units().len() > 1;
        ui::help(frame, screen, if has_army { &hud::ARMY_KEYS } else { &hud::KEYS });
        self.controls.draw_interface(frame, &Table::of(&self.war, &self.board, &self.camera, self.minimap));
        hud::score(frame, &self.war);
        hud::banner(frame, &self.war, screen, offers_new_map);
        if let Some(notice) = &self.notice {
            let width = self.minimap.rect.min.x / frame.scale();
            notice.draw(frame, self.board.seconds, screen - Vec2::Y * self.controls.height(), width);
        }
    }
}
