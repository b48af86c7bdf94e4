//! Freeze tag as a [`Session`]: input becomes commands, and state becomes a frame.

use anyhow::{Result, anyhow};
use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Canvas, Cell, Frame, Input, Rect, TICKS_PER_SECOND, View};
use serde::ser::SerializeMap;

use super::camera_rig::{CameraRig, Subject};
use super::controls::Controls;
use super::rules::{Tag, TagCommand, Variant};
use super::setup::{SETUP, check_unit_count};
use super::snow::Snow;
use super::tools::{HIDING_HINTS, PATH_HINTS};
use super::{Field, TAG, hud, overlay};
use crate::games::controls::NEXT_MAP;
use crate::games::{SendSession, Session, SessionContext, Setup, Started, scenes};
use crate::json_lines::Line;
use crate::procgen::art::{self, Cue};
use crate::save::scene::SceneVisuals;
use crate::save::{Snapshot, Step};
use crate::sim::Digest;
use crate::ui::{self, Hint, Hud, INK, PAPER};

struct TagSession {
    tag: Tag,
    visuals: SceneVisuals,
    view: Option<TagView>,
}

struct TagView {
    field: Field,
    snow: Snow,
    rig: CameraRig,
    controls: Controls,
    screen: UVec2,
    was_out_of_reach: bool,
    is_record: bool,
}

pub fn start(setup: &Setup) -> Result<Started<SendSession>> {
    SETUP.start(setup, |scene| {
        // A scenario may have replaced the map's units.
        check_unit_count(&scene.state).map_err(|error| anyhow!("units: {error}"))?;
        setup.check_steps(|step| step.for_tag(scene.state.terrain.size()))?;
        Ok(TagSession { tag: Tag::new(&scene.state, setup.sources.seed), visuals: scene.visuals.clone(), view: None })
    })
}

impl Session for TagSession {
    fn apply(&mut self, step: &Step) -> Result<(), String> {
        Ok(self.tag.apply(step.for_tag(self.tag.costs().size())?)?)
    }

    fn tick(&mut self) {
        self.tag.tick();
    }

    fn digest(&self) -> Digest {
        self.tag.digest()
    }

    fn trace(&self, line: &mut Line) -> serde_json::Result<()> {
        let tag = &self.tag;
        let states = tag.player.iter().map(|_| "player").chain(tag.agents.iter().map(|agent| agent.state.name()));
        scenes::trace_units(line, tag.walkers().map(|walker| walker.position()).zip(states))?;
        line.serialize_entry("round", &tag.round)?;
        line.serialize_entry("clock", &tag.clock)
    }

    fn snapshot(&self) -> Snapshot {
        scenes::snapshot(&TAG, self.tag.state(), &self.visuals)
    }

    fn bounds(&self) -> Rect {
        self.visuals.frame
    }

    fn open_view(&mut self) -> Result<()> {
        self.visuals.prepare_saves();
        let field = Field::new(&self.tag, &self.visuals)?;
        let rig = CameraRig::new(self.visuals.frame, field.ground.cell);
        let snow = Snow::new(self.visuals.frame, field.ground.cell);
        self.view = Some(TagView {
            field,
            snow,
            rig,
            controls: Controls::new(&self.tag),
            screen: UVec2::ONE,
            was_out_of_reach: false,
            is_record: false,
        });
        Ok(())
    }

    fn draw_map(&self, canvas: &mut Canvas) {
        let Some(view) = &self.view else { return };
        view.field.draw_ground(canvas, &self.tag);
        view.field.draw_figures(canvas, &self.tag, 0.0);
    }

    fn play(&mut self, input: &Input, context: &mut SessionContext) {
        let Self { tag, view: Some(view), .. } = self else { return };
        let command = view.controls.handle_toolbar(tag);
        view.carry_out(tag, command, context);
        for stroke in input.strokes() {
            let command =
                view.controls.handle(stroke, !input.touches().is_empty(), &context.keys, view.cell_at(stroke.at), tag);
            view.carry_out(tag, command, context);
        }
        let pointed_at = input.pointer().map(|at| view.cell_at(at));
        let command = view.controls.drive(input, &context.keys, pointed_at, view.field.layout(), tag);
        view.carry_out(tag, command, context);
        let (frozen, rescues, was_won) = (tag.frozen().count(), tag.rescues, tag.victory.is_some());
        tag.tick();
        if tag.frozen().count() > frozen {
            context.cues.push(if tag.victory.is_some() && !was_won { Cue::Victory } else { Cue::Gain });
        }
        if tag.victory.is_some() && !was_won && tag.clock > 0 {
            view.is_record = context.enter_time(tag.clock);
        }
        context.cues.extend((tag.rescues > rescues).then_some(Cue::Loss));
        let is_out_of_reach = tag.variant == Variant::HideAndSeek && tag.out_of_reach() > 0;
        if !std::mem::replace(&mut view.was_out_of_reach, is_out_of_reach) && is_out_of_reach {
            context.announce("A penguin is out of your reach. Take a mushroom away to get at it.".into(), PAPER);
        }
    }

    fn draw(&mut self, frame: &mut Frame, _: &mut SessionContext) {
        if let Some(view) = &mut self.view {
            view.draw(frame, &self.tag);
        }
    }

    fn draw_hud(&mut self, frame: &mut Frame, hud: &mut Hud, context: &mut SessionContext) {
        let Self { tag, view: Some(view), .. } = self else { return };
        let mut hints = if tag.variant == Variant::Paths { PATH_HINTS.to_vec() } else { HIDING_HINTS.to_vec() };
        hints.extend(context.offers_new_map.then_some(Hint::Key(NEXT_MAP, "new field")));
        hints.push(Hint::Fixed("F3", "profiler"));
        context.key_line(frame, hud, &hints);
        view.controls.show_toolbar(frame, hud, &context.keys, tag);
        if tag.variant == Variant::HideAndSeek {
            hud::score(frame, hud, tag, context.best_time.or(tag.best));
            hud::states(frame, hud, tag);
        } else if view.controls.shows_overlay(tag) {
            hud::plans(frame, hud, tag);
        }
        hud::banner(frame, hud, tag, view.is_record);
        if tag.variant == Variant::HideAndSeek {
            hud::badges(frame, hud, tag, &view.field, view.rig.view);
        }
    }

    fn summary(&self) -> String {
        let count = self.tag.agents.len();
        format!("A field with {count} {}", if count == 1 { "penguin" } else { "penguins" })
    }

    fn preview(&self) -> Option<View> {
        let view = self.view.as_ref()?;
        let player = view.subject(&self.tag).filter(|_| self.tag.variant == Variant::HideAndSeek);
        Some(View::new(
            player.map_or(view.rig.view.centre, |player| player.position),
            art::CELL as f32 / view.field.ground.cell,
        ))
    }

    fn cancel(&mut self) -> bool {
        self.view.as_mut().is_some_and(|view| view.controls.cancel())
    }

    fn has_clock(&self) -> bool {
        self.tag.variant == Variant::HideAndSeek
    }

    fn may_be_left(&self) -> bool {
        true
    }
}

impl TagView {
    fn draw(&mut self, frame: &mut Frame, tag: &Tag) {
        self.screen = frame.size();
        self.field.advance(tag, frame.seconds(), frame.blend());
        self.rig.update(frame, self.controls.scheme(tag), self.subject(tag));
        let (field, view) = (&self.field, self.rig.view);
        frame.set_view(view);
        field.draw_ground(frame, tag);
        if self.controls.shows_overlay(tag) {
            overlay::draw(frame, tag, field);
        }
        overlay::target(frame, tag, field);
        let hovered = frame.input().pointer().map(|at| self.cell_at(at));
        if let Some(cell) = hovered.filter(|cell| cell.is_within(tag.costs().size())) {
            let width = 1.5 * frame.scale() / view.zoom;
            ui::outline(frame, field.layout().corners(cell), width, INK.faded(0.4));
        }
        let least_cell = hud::LEAST_CELL * frame.scale();
        frame.named("trees and penguins", |frame| field.draw_figures(frame, tag, least_cell));
        frame.named("snow", |frame| self.snow.draw(frame));
    }

    /// The cell that the player saw at a point of the screen in the last frame.
    fn cell_at(&self, at: Vec2) -> Cell {
        self.field.layout().cell_at(self.rig.view.to_world(at, self.screen))
    }

    /// Applies and records the player's command. Without one, it shows the controls' hint.
    fn carry_out(&mut self, tag: &mut Tag, command: Option<TagCommand>, context: &mut SessionContext) {
        if let Some(command) = command.filter(|_| !context.is_replaying()) {
            match tag.apply(command) {
                Ok(()) => context.record_action(command),
                Err(cause) => context.announce(format!("That cannot be done: {cause}."), PAPER),
            }
        } else if let Some(hint) = self.controls.hint.take() {
            context.announce(hint.into(), PAPER);
        }
    }

    fn subject(&self, tag: &Tag) -> Option<Subject> {
        let (walker, layout) = (&tag.player.as_ref()?.walker, self.field.layout());
        let along = |way: Vec2| layout.to_world(way) - layout.to_world(Vec2::ZERO);
        Some(Subject {
            position: self.field.figures(tag).next()?.0,
            velocity: along((walker.position() - walker.previous) * TICKS_PER_SECOND as f32),
            facing: along(64.0 * walker.facing),
        })
    }
}
