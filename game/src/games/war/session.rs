//! `war` or `march` as a [`Session`]: input becomes commands, and state becomes a frame.

use anyhow::Result;
use fogline_engine::glam::Vec2;
use fogline_engine::profile::span;
use fogline_engine::{Canvas, Frame, Input, Rect, View};
use serde::ser::SerializeMap;

use super::army::{Controls, PickContext};
use super::controls::{ARMY_HINTS, FOG, FOLLOW, RIDER_HINTS, WEIGHTS};
use super::markers::{Markers, Refusal};
use super::rules::Progress;
use super::{Board, Detail, Plans, War, hud, minimap};
use crate::games::army::{Minimap, Pen, TOUCH_HINTS};
use crate::games::scenes::{self, SceneSetup};
use crate::games::{Mode, SendSession, Session, SessionContext, Setup, Started};
use crate::json_lines::Line;
use crate::pan_zoom::PanZoom;
use crate::procgen::art::{self, Cue};
use crate::save::scene::SceneVisuals;
use crate::save::{Snapshot, Step, in_cells};
use crate::sim::{Command, Digest, Unit, Unreachable};
use crate::ui::{BLUE, Hud, PAPER, RED};

/// The side of a cell on the screen, in points: at the start, with one unit or many, and at the closest zoom.
const USUAL_CELL: f32 = 48.0;
const ARMY_CELL: f32 = 32.0;
const LARGEST_CELL: f32 = 256.0;

struct WarSession {
    mode: Mode,
    war: War,
    visuals: SceneVisuals,
    is_replay: bool,
    view: Option<WarView>,
}

struct WarView {
    board: Board,
    camera: PanZoom,
    controls: Controls,
    follows_unit: bool,
    minimap: Minimap,
    refusal: Option<Refusal>,
    shows_weights: bool,
    /// What the last frame has shown of the routes.
    plans: Plans,
    is_record: bool,
}

pub fn start(setup: &Setup, scene_setup: &SceneSetup, unreachable: Unreachable) -> Result<Started<SendSession>> {
    scene_setup.start(setup, |scene| {
        let war = War::new(&scene.state, unreachable);
        setup.check_steps(|step| step.for_army(war.world()))?;
        let is_replay = setup.scenario.is_some();
        Ok(WarSession { mode: setup.mode, war, visuals: scene.visuals.clone(), is_replay, view: None })
    })
}

impl Session for WarSession {
    fn apply(&mut self, step: &Step) -> Result<(), String> {
        let command = step.for_army(self.war.world())?;
        self.war.apply(&command).map_err(|_| match command {
            Command::Move(_, order) | Command::Queue(_, order) => format!("no route to {}", order.to),
            _ => "it is the last open cell".into(),
        })
    }

    fn tick(&mut self) {
        self.war.tick();
    }

    fn digest(&self) -> Digest {
        self.war.digest()
    }

    fn trace(&self, line: &mut Line) -> serde_json::Result<()> {
        let world = self.war.world();
        let traced = |unit: &Unit| (in_cells(world.costs().lattice(), unit.position()), unit.activity().name());
        scenes::trace_units(line, world.units().iter().map(traced))?;
        line.serialize_entry("flags_left", &self.war.flags_left())
    }

    fn snapshot(&self) -> Snapshot {
        scenes::snapshot(self.mode, self.war.state(), &self.visuals)
    }

    fn changed_rule(&self) -> Option<&'static str> {
        self.war.changed_rule()
    }

    fn bounds(&self) -> Rect {
        self.visuals.frame
    }

    fn open_view(&mut self) -> Result<()> {
        let Self { war, visuals, .. } = self;
        visuals.prepare_saves();
        let board = Board::new(war, visuals)?;
        let controls = Controls::new(war.world());
        let centre = controls.focus(&board).unwrap_or(visuals.frame.centre());
        // An army needs room around it.
        let count = war.world().units().len();
        let cell = if count > 1 { ARMY_CELL.min(400.0 / (count as f32).sqrt()) } else { USUAL_CELL };
        let camera =
            PanZoom::new(visuals.frame, View::new(centre, cell / board.cell), (LARGEST_CELL / board.cell).max(2.0));
        self.view = Some(WarView {
            plans: Plans::known(war, &board),
            is_record: false,
            board,
            camera,
            controls,
            follows_unit: self.is_replay || count == 1,
            minimap: Minimap::default(),
            refusal: None,
            shows_weights: false,
        });
        Ok(())
    }

    fn draw_map(&self, canvas: &mut Canvas) {
        let Some(view) = &self.view else { return };
        view.board.draw_land(canvas, &self.war, Detail::Whole);
        view.board.draw_figures(canvas);
    }

    fn play(&mut self, input: &Input, context: &mut SessionContext) {
        let Self { war, view: Some(view), .. } = self else { return };
        let commands = view.controls.handle_toolbar(war.world());
        view.give(war, commands, Vec2::NEG_ONE, context);
        for stroke in input.strokes() {
            let shown = PickContext::of(war, &view.board, &view.camera, view.minimap);
            let commands = view.controls.handle(stroke, &context.keys, &shown);
            view.give(war, commands, stroke.at, context);
        }
        if let Some(hint) = view.controls.selection.hint.take() {
            context.announce(hint, PAPER);
        }
        let flags_left = war.flags_left();
        war.tick();
        view.board.follow(war);
        if (1..flags_left).contains(&war.flags_left()) {
            context.announce(format!("Flag taken! {} to go.", war.flags_left()), BLUE);
            context.cues.push(Cue::Gain);
        } else if war.flags_left() < flags_left {
            context.cues.push(Cue::Victory);
            if war.progress() == Progress::Won && !war.fog_was_lifted {
                view.is_record = context.enter_time(war.state().clock);
            }
        }
    }

    fn draw(&mut self, frame: &mut Frame, context: &mut SessionContext) {
        let Self { war, view: Some(view), .. } = self else { return };
        let pressed = |action| context.keys.pressed(frame.input(), action);
        view.shows_weights ^= pressed(WEIGHTS);
        view.board.fog_is_on ^= pressed(FOG);
        view.follows_unit |= pressed(FOLLOW);
        // Whoever watches a replay may look where they like.
        if !view.board.fog_is_on && war.flags_left() > 0 && !context.is_replaying() {
            war.fog_was_lifted = true;
            context.has_acted |= context.is_resumed;
            if let Some(recording) = &mut context.recording {
                recording.fog_was_lifted = true;
            }
        }
        view.board.advance(war, frame.seconds(), frame.blend());
        view.move_camera(frame, context);
        view.plans = Plans::known(war, &view.board);
        view.draw_world(frame, war, context);
    }

    fn draw_hud(&mut self, frame: &mut Frame, hud: &mut Hud, context: &mut SessionContext) {
        let Self { war, view: Some(view), visuals, .. } = self else { return };
        let has_army = war.world().units().len() > 1;
        let hints = if has_army { [&ARMY_HINTS[..], &TOUCH_HINTS].concat() } else { RIDER_HINTS.into() };
        context.key_line(frame, hud, &hints);
        let in_view = view.camera.view().visible(frame.size());
        frame.named("minimap", |frame| {
            view.minimap.show(frame, hud, visuals.frame, |canvas| view.board.draw_land(canvas, war, Detail::Minimap));
            minimap::mark(frame, view.minimap, war, &view.board, &view.plans, in_view);
        });
        hud::score(frame, hud, war);
        let shown = PickContext::of(war, &view.board, &view.camera, view.minimap);
        view.controls.draw_hud(frame, hud, &context.keys, &shown);
        hud::banner(frame, hud, war, context, view.is_record);
    }

    fn summary(&self) -> String {
        hud::summary(&self.war)
    }

    fn preview(&self) -> Option<View> {
        let view = self.view.as_ref()?;
        let centre = view.controls.focus(&view.board).unwrap_or(view.camera.view().centre);
        Some(View::new(centre, art::CELL as f32 / view.board.cell))
    }

    fn cancel(&mut self) -> bool {
        self.view.as_mut().is_some_and(|view| view.controls.cancel())
    }

    fn has_clock(&self) -> bool {
        matches!(self.war.progress(), Progress::Racing | Progress::Overtime)
    }

    fn replay(&mut self, step: &Step, context: &mut SessionContext) {
        if let (Some(view), Ok(command)) = (&mut self.view, step.for_army(self.war.world())) {
            view.carry_out(&mut self.war, command, Vec2::NEG_ONE, context);
        }
    }

    fn may_be_left(&self) -> bool {
        matches!(self.war.progress(), Progress::Won | Progress::Overtime | Progress::FinishedLate)
    }
}

impl WarView {
    /// Carries out the player's own commands, unless a replay is running.
    fn give(&mut self, war: &mut War, commands: Vec<Command>, at: Vec2, context: &mut SessionContext) {
        for command in commands {
            if !context.is_replaying() {
                self.carry_out(war, command, at, context);
            }
        }
    }

    /// Applies and records a command, and gives the player feedback. `at` is where on the screen it was given.
    fn carry_out(&mut self, war: &mut War, command: Command, at: Vec2, context: &mut SessionContext) {
        let target =
            if let Command::Move(_, order) | Command::Queue(_, order) = &command { Some(order.to) } else { None };
        // A click beside the map learns nothing, and a recording could not hold it.
        let is_off_map = target.is_some_and(|cell| !cell.is_within(war.world().costs().size()));
        let starts_clock = target.is_some() && !is_off_map && war.progress() == Progress::Waiting;
        let is_idle_stop = matches!(command, Command::Stop(_)) && war.world().orders().is_empty();
        let is_taken = war.apply(&command).is_ok();
        // The camera goes back to a lone rider who sets off, but not to one whose route is still being laid.
        let sets_off = is_taken && matches!(command, Command::Move(..)) && !context.is_replaying();
        self.follows_unit |= sets_off && war.world().units().len() == 1;
        match command {
            Command::Move(_, order) | Command::Queue(_, order) if !is_taken => {
                self.refusal = Some(Refusal { cell: order.to, at_seconds: self.board.seconds });
                if self.minimap.rect.contains(at) {
                    context.announce("No route to there.".into(), RED);
                }
            }
            Command::Block(cell) | Command::Unblock(cell)
                if !self.board.shows(war, cell) || self.board.weight(war, cell) != war.world().costs().weight(cell) =>
            {
                let advice = format!("{} lifts the fog", context.key(FOG));
                context.announce(format!("That is under the fog, and shows when a unit sees it. {advice}."), PAPER);
            }
            _ => {}
        }
        context.cues.push(if is_taken { Cue::Order } else { Cue::Refusal });
        if is_idle_stop {
            context.record(command);
        } else if is_taken || starts_clock {
            context.record_action(command);
        }
    }

    fn move_camera(&mut self, frame: &Frame, context: &SessionContext) {
        self.follows_unit &= !context.steer(&mut self.camera, frame);
        if let Some(point) = self.minimap.pointed_at(frame.input()) {
            self.camera.look_at(point);
            self.follows_unit = false;
        }
        self.follows_unit |= std::mem::take(&mut self.controls.selection.wants_focus);
        if let Some(position) = self.follows_unit.then(|| self.controls.focus(&self.board)).flatten() {
            self.camera.follow(position, frame.seconds());
        }
    }

    fn draw_world(&mut self, frame: &mut Frame, war: &War, context: &mut SessionContext) {
        let _span = span("world");
        frame.set_view(self.camera.view());
        self.board.draw_land(frame, war, Detail::Close);
        let markers = Markers { war, board: &self.board, point: frame.scale() / self.camera.view().zoom };
        let weights_too_small = self.shows_weights && !frame.named("weights", |frame| markers.weights(frame));
        let shown = PickContext::of(war, &self.board, &self.camera, self.minimap);
        frame.named("routes and marks", |frame| {
            if let Some(cell) = frame.input().pointer().and_then(|at| self.controls.hovered(at, &shown)) {
                markers.hover(frame, cell);
            }
            let pen = Pen::new(&self.board.ground, markers.point, self.board.seconds);
            self.controls.draw_on_ground(frame, &shown, &pen, &self.plans);
            markers.rumours(frame);
        });
        self.board.draw_figures(frame);
        if let Some(refusal) = self.refusal {
            markers.refusal(frame, refusal);
        }
        if weights_too_small && context.keys.pressed(frame.input(), WEIGHTS) {
            context.announce("Zoom in to read the weights.".into(), PAPER);
        }
    }
}
