//! `war` or `march` in a window: input becomes commands, and state becomes a frame.

use anyhow::Result;
use fogline_engine::glam::Vec2;
use fogline_engine::profile::span;
use fogline_engine::{Button, Frame, Input, Key, View};

use super::hud;
use super::markers::{Markers, Refusal};
use super::minimap::Minimap;
use super::rules::Progress;
use super::{Board, Detail, Plans, War};
use crate::camera::Camera;
use crate::games::army::{Controls, Table};
use crate::games::{Desk, Round};
use crate::mode::Mode;
use crate::procgen::art::Cue;
use crate::save::scenario::Step;
use crate::save::scene::{Looks, Scene, State};
use crate::sim::{Command, Digest};
use crate::ui::{self, BLUE, PAPER, RED};

/// The side of a cell on the screen, in points: at the start, with one unit or many, and at the closest zoom.
const USUAL_CELL: f32 = 48.0;
const ARMY_CELL: f32 = 32.0;
const LARGEST_CELL: f32 = 256.0;

pub struct WarRound {
    war: War,
    looks: Looks,
    board: Board,
    camera: Camera,
    controls: Controls,
    follows_unit: bool,
    minimap: Minimap,
    drags_minimap: bool,
    refusal: Option<Refusal>,
    shows_weights: bool,
}

impl Round for WarRound {
    fn obey(&mut self, step: &Step, start: &State, desk: &mut Desk) {
        step.for_army(start).into_iter().for_each(|command| self.carry_out(command, Vec2::NEG_ONE, desk));
    }

    fn tick(&mut self, input: &Input, desk: &mut Desk) {
        for stroke in input.strokes() {
            let commands = self.controls.handle(stroke, &Table::of(&self.war, &self.board, &self.camera, self.minimap));
            if !desk.is_replaying() {
                commands.into_iter().for_each(|command| self.carry_out(command, stroke.at, desk));
            }
        }
        if let Some(hint) = self.controls.hint.take() {
            desk.announce(hint, PAPER);
        }
        let flags_left = self.war.flags_left();
        self.war.tick();
        self.board.follow_sight(&self.war);
        if (1..flags_left).contains(&self.war.flags_left()) {
            desk.announce(format!("Flag taken! {} to go.", self.war.flags_left()), BLUE);
            desk.cues.push(Cue::Gain);
        } else if self.war.flags_left() < flags_left {
            desk.cues.push(Cue::Victory);
        }
    }

    fn draw(&mut self, frame: &mut Frame, desk: &mut Desk) {
        self.shows_weights ^= frame.input().pressed(Key::F1);
        self.board.fog_is_on ^= frame.input().pressed(Key::F2);
        // Whoever watches a replay may look where they like.
        if !self.board.fog_is_on && self.war.flags_left() > 0 && !desk.is_replaying() {
            self.war.fog_was_lifted = true;
            desk.has_acted |= desk.is_resumed;
            desk.recording.iter_mut().for_each(|recording| recording.fog_was_lifted = true);
        }
        self.follows_unit |= frame.input().pressed(Key::Space);
        self.board.advance(&self.war, frame.seconds(), frame.blend());
        self.move_camera(frame);
        let plans = Plans::known(&self.war, &self.board);
        self.draw_world(frame, &plans, desk);
        self.draw_interface(frame, &plans, desk);
    }

    fn scene(&self) -> Scene {
        Scene { state: self.war.state(), looks: self.looks.clone() }
    }

    fn digest(&self) -> Digest {
        self.war.digest()
    }

    fn may_be_left(&self) -> bool {
        matches!(self.war.progress(), Progress::Won | Progress::Overtime | Progress::FinishedLate)
    }

    fn has_clock(&self) -> bool {
        matches!(self.war.progress(), Progress::Racing | Progress::Overtime)
    }

    fn changed_rule(&self) -> Option<&'static str> {
        self.war.changed_rule()
    }
}

impl WarRound {
    pub fn new(Scene { state, looks }: Scene, mode: Mode, follows_unit: bool) -> Result<Self> {
        let war = War::new(&state, mode);
        let board = Board::new(&war, &looks)?;
        let controls = Controls::new(war.world());
        let centre = controls.focus(&board).unwrap_or(looks.frame.centre());
        // An army needs room around it.
        let count = war.world().units().len();
        let cell = if count > 1 { ARMY_CELL.min(400.0 / (count as f32).sqrt()) } else { USUAL_CELL };
        let camera =
            Camera::new(looks.frame, View::new(centre, cell / board.cell), (LARGEST_CELL / board.cell).max(2.0));
        let minimap = Minimap::default();
        Ok(Self {
            war,
            looks,
            board,
            camera,
            controls,
            follows_unit,
            minimap,
            drags_minimap: false,
            refusal: None,
            shows_weights: false,
        })
    }

    /// The command was given at the point `at` of the screen.
    fn carry_out(&mut self, command: Command, at: Vec2, desk: &mut Desk) {
        let target =
            if let Command::Move(_, order) | Command::Queue(_, order) = &command { Some(order.to) } else { None };
        // A click beside the map learns nothing, and a recording could not hold it.
        let is_off_map = target.is_some_and(|cell| !cell.is_within(self.war.world().costs().size()));
        let starts_clock = target.is_some() && !is_off_map && self.war.progress() == Progress::Waiting;
        let is_idle_stop = matches!(command, Command::Stop(_)) && self.war.world().orders().is_empty();
        let is_taken = self.war.apply(&command).is_ok();
        match command {
            Command::Move(_, order) | Command::Queue(_, order) if !is_taken => {
                self.refusal = Some(Refusal { cell: order.to, at_seconds: self.board.seconds });
                if self.minimap.rect.contains(at) {
                    desk.announce("No route to there.".into(), RED);
                }
            }
            Command::Block(cell) | Command::Unblock(cell)
                if !self.board.shows(&self.war, cell)
                    || self.board.weight(&self.war, cell) != self.war.world().costs().weight(cell) =>
            {
                desk.announce("That is under the fog, and shows when a unit sees it. F2 lifts the fog.".into(), PAPER);
            }
            _ => {}
        }
        desk.cues.push(if is_taken { Cue::Order } else { Cue::Refusal });
        if is_idle_stop {
            desk.record(command);
        } else if is_taken || starts_clock {
            desk.record_action(command);
        }
    }

    fn move_camera(&mut self, frame: &Frame) {
        let input = frame.input();
        self.minimap = Minimap::new(self.looks.frame, frame.size(), frame.scale());
        self.follows_unit &= !self.camera.update(frame);

        let click =
            input.clicks().iter().rfind(|click| click.button == Button::Left && self.minimap.rect.contains(click.at));
        self.drags_minimap = (self.drags_minimap || click.is_some()) && input.held(Button::Left);
        if let Some(at) = input.pointer().filter(|_| self.drags_minimap).or(click.map(|click| click.at)) {
            self.camera.look_at(self.minimap.to_world(at));
            self.follows_unit = false;
        }
        self.follows_unit |= std::mem::take(&mut self.controls.wants_focus);
        if let Some(position) = self.follows_unit.then(|| self.controls.focus(&self.board)).flatten() {
            self.camera.follow(position, frame.seconds());
        }
    }

    fn draw_world(&mut self, frame: &mut Frame, plans: &Plans, desk: &mut Desk) {
        let _span = span("world");
        frame.set_view(self.camera.view());
        self.board.draw_land(frame, &self.war, Detail::Close);
        let markers = Markers { war: &self.war, board: &self.board, point: frame.scale() / self.camera.view().zoom };
        let weights_too_small = self.shows_weights && !markers.weights(frame);
        let table = Table::of(&self.war, &self.board, &self.camera, self.minimap);
        if let Some(cell) = frame.input().pointer().and_then(|at| self.controls.hovered(at, &table)) {
            markers.hover(frame, cell);
        }
        self.controls.draw_on_ground(frame, &table, &markers, plans);
        markers.rumours(frame);
        self.board.draw_figures(frame, &self.war);
        if let Some(refusal) = self.refusal {
            markers.refusal(frame, refusal);
        }
        if weights_too_small && frame.input().pressed(Key::F1) {
            desk.announce("Zoom in to read the weights.".into(), PAPER);
        }
    }

    fn draw_interface(&mut self, frame: &mut Frame, plans: &Plans, desk: &Desk) {
        let _span = span("interface");
        let (screen, in_view) = (frame.size().as_vec2() / frame.scale(), self.camera.view().visible(frame.size()));
        self.minimap.draw(frame, &self.war, &self.board, plans, in_view);
        let has_army = self.war.world().units().len() > 1;
        ui::help(frame, screen, if has_army { &hud::ARMY_KEYS } else { &hud::KEYS });
        self.controls.draw_interface(frame, &Table::of(&self.war, &self.board, &self.camera, self.minimap));
        hud::score(frame, &self.war);
        hud::banner(frame, &self.war, screen, desk.offers_new_map);
        let width = self.minimap.rect.min.x / frame.scale();
        desk.draw_notice(frame, screen - Vec2::Y * self.controls.height(), width);
    }
}
