//! Freeze tag in a window.

use anyhow::Result;
use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Cell, Frame, Input, Switch, TICKS_PER_SECOND, View};

use super::controls::{Controls, RUNNING_KEYS};
use super::eye::{Eye, Subject};
use super::rules::{Command, Game, Tag};
use super::{Field, hud, overlay};
use crate::games::{Desk, Round};
use crate::procgen::art::Cue;
use crate::save::scenario::Step;
use crate::save::scene::{Scene, State};
use crate::sim::Digest;
use crate::ui::{self, INK, PAPER};

pub struct TagRound {
    tag: Tag,
    field: Field,
    eye: Eye,
    controls: Controls,
    screen: UVec2,
    was_out_of_reach: bool,
}

impl TagRound {
    pub fn new(scene: &Scene, seed: u64) -> Result<Self> {
        let tag = Tag::new(&scene.state, seed);
        let field = Field::new(&tag, &scene.looks)?;
        let eye = Eye::new(scene.looks.frame, field.ground.cell);
        Ok(Self { tag, field, eye, controls: Controls::default(), screen: UVec2::ONE, was_out_of_reach: false })
    }

    /// The cell that the player saw at a point of the screen in the last frame.
    fn cell_at(&self, at: Vec2) -> Cell {
        self.field.layout().cell_at(self.eye.view.to_world(at, self.screen))
    }

    fn carry_out(&mut self, command: Option<Command>, desk: &mut Desk) {
        match command.filter(|_| !desk.is_replaying()).map(|command| (command, self.tag.apply(command))) {
            Some((command, Ok(()))) => desk.record_action(command),
            Some((_, Err(cause))) => desk.announce(format!("That cannot be done: {cause}."), PAPER),
            None => self.controls.hint.take().into_iter().for_each(|hint| desk.announce(hint.into(), PAPER)),
        }
    }

    fn subject(&self) -> Option<Subject> {
        let (walker, layout) = (&self.tag.player.as_ref()?.walker, self.field.layout());
        let along = |way: Vec2| layout.to_world(way) - layout.to_world(Vec2::ZERO);
        Some(Subject {
            position: self.field.figures(&self.tag).next()?.0,
            velocity: along((walker.position() - walker.previous) * TICKS_PER_SECOND as f32),
            facing: along(64.0 * walker.facing),
        })
    }
}

impl Round for TagRound {
    fn obey(&mut self, step: &Step, start: &State, _: &mut Desk) {
        step.for_tag(start).into_iter().for_each(|command| _ = self.tag.apply(command));
    }

    fn tick(&mut self, input: &Input, desk: &mut Desk) {
        for stroke in input.strokes() {
            let command = self.controls.handle(stroke, self.cell_at(stroke.at), &self.tag);
            self.carry_out(command, desk);
        }
        let pointed_at = input.pointer().map(|at| self.cell_at(at));
        let command = self.controls.drive(input, pointed_at, self.field.layout(), &self.tag);
        self.carry_out(command, desk);
        let (frozen, rescues, was_won) = (self.tag.frozen().count(), self.tag.rescues, self.tag.victory.is_some());
        self.tag.tick();
        if self.tag.frozen().count() > frozen {
            desk.cues.push(if self.tag.victory.is_some() && !was_won { Cue::Victory } else { Cue::Gain });
        }
        desk.cues.extend((self.tag.rescues > rescues).then_some(Cue::Loss));
        let is_out_of_reach = self.tag.game == Game::HideAndSeek && self.tag.out_of_reach() > 0;
        if !std::mem::replace(&mut self.was_out_of_reach, is_out_of_reach) && is_out_of_reach {
            desk.announce("A penguin is out of your reach. Take a mushroom away to get at it.".into(), PAPER);
        }
    }

    fn draw(&mut self, frame: &mut Frame, desk: &mut Desk) {
        self.screen = frame.size();
        self.field.advance(&self.tag, frame.seconds(), frame.blend());
        self.eye.update(frame, self.controls.scheme(&self.tag), self.subject());
        let (tag, field, view) = (&self.tag, &self.field, self.eye.view);
        frame.set_view(view);
        field.draw_ground(frame, tag);
        if self.controls.shows_overlay(tag) {
            overlay::draw(frame, tag, field);
        }
        overlay::target(frame, tag, field);
        let hovered = frame.input().pointer().filter(|&at| self.controls.is_free(at)).map(|at| self.cell_at(at));
        if let Some(cell) = hovered.filter(|cell| cell.is_within(tag.costs().size())) {
            let width = 1.5 * frame.scale() / view.zoom;
            ui::outline(frame, field.layout().corners(cell), width, INK.faded(0.4));
        }
        let least_cell = hud::LEAST_CELL * frame.scale();
        field.draw_figures(frame, tag, least_cell);

        let (interface, screen) =
            (View::from_corner(frame.scale(), frame.size()), frame.size().as_vec2() / frame.scale());
        frame.set_view(interface);
        if tag.game == Game::HideAndSeek {
            hud::score(frame, tag);
            hud::moods(frame, tag, screen);
        } else if self.controls.shows_overlay(tag) {
            hud::plans(frame, tag, screen);
        }
        let toolbar = self.controls.draw(frame, tag);
        if tag.game == Game::HideAndSeek {
            hud::badges(frame, tag, field, view);
        }
        let keys: &[_] = if tag.game == Game::Paths { &hud::PATH_KEYS } else { &hud::HIDING_KEYS };
        ui::help(frame, screen, &[keys, desk.offers_new_map.then_some(("N", "new field")).as_slice()].concat());
        hud::banner(frame, tag, screen);
        desk.draw_notice(frame, screen - Vec2::Y * toolbar, screen.x.min(440.0));
    }

    fn scene(&self) -> Scene {
        Scene { state: self.tag.state(), looks: self.field.ground.looks.clone() }
    }

    fn digest(&self) -> Digest {
        self.tag.digest()
    }

    fn may_be_left(&self) -> bool {
        true
    }

    fn has_clock(&self) -> bool {
        self.tag.game == Game::HideAndSeek
    }

    fn binds(&self, switch: Switch) -> bool {
        RUNNING_KEYS.map(Switch::from).contains(&switch)
    }
}
