//! A battle in a window: its camera, controls and panels, for the player's side or for a replay.

use anyhow::Result;
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Frame, Input, Rect, Speaker, View};

use super::controls::{ATTACK, Controls, HOLD, LOOK, RALLY, TOOLS};
use super::hud::result::{self, Choice};
use super::hud::{Hints, News, panels};
use super::replay::{Change, Replay};
use super::rules::{Arm, Battle, BattleCommand, Knowledge, Stance};
use super::view::{Board, Din, marks};
use crate::games::SessionContext;
use crate::games::army::{Minimap, PINCH_HINT, Pen, Pointing, Selection, TOUCH_HINTS, tools};
use crate::games::context::Exit;
use crate::games::controls::{NEXT_MAP, SCROLL};
use crate::games::map_view::Detail;
use crate::pan_zoom::PanZoom;
use crate::procgen::art::{self, Cue};
use crate::save::Step;
use crate::save::scene::SceneVisuals;
use crate::ui::{GOLD, Hint, Hud, PAPER, menu};

/// The side that the window shows and commands.
pub const PLAYER: u8 = 0;
/// The side of a cell on the screen, in points: at the start, with an army or a host, and at the closest zoom.
const USUAL_CELL: f32 = 26.909;
const HOST_CELL: f32 = 4.0;
const LARGEST_CELL: f32 = 128.0;
/// The last blows are seen for this long before the result covers them.
const SECONDS_TO_RESULT: f64 = 2.0;

const HINTS: [Hint; 9] = [
    Hint::Fixed("Drag", "select"),
    Hint::Fixed("Right click", "move"),
    Hint::Key(ATTACK, "attack"),
    Hint::Fixed("Right drag", "face"),
    Hint::Ways(SCROLL, "scroll"),
    Hint::Fixed("Wheel", "zoom"),
    Hint::Key(LOOK, "alarm"),
    Hint::Fixed("Ctrl+A", "all"),
    Hint::Fixed("Ctrl+1", "group"),
];

pub struct Screen {
    board: Board,
    camera: PanZoom,
    minimap: Minimap,
    controls: Controls,
    /// Until the first tick, which knows whether the player has won before.
    hints: Option<Hints>,
    news: News,
    din: Din,
    /// The part of the world that the last frame showed.
    in_view: Rect,
    seconds: f64,
    /// When the battle ended for the player, and whether the result has been closed since.
    ended_at: Option<f64>,
    hides_result: bool,
    focus: menu::Focus,
    replay: Option<Replay>,
}

impl Screen {
    pub fn new(battle: &Battle, visuals: &SceneVisuals) -> Result<Self> {
        let known = battle.known_to(Some(PLAYER));
        let (board, controls) = (Board::new(known, visuals)?, Controls::new(known));
        let is_host = known.own().count() > 500;
        let centre = middle_of(&board, &controls.selection).filter(|_| !is_host).unwrap_or(visuals.frame.centre());
        let view = View::new(centre, if is_host { HOST_CELL } else { USUAL_CELL } / board.ground.cell);
        Ok(Self {
            camera: PanZoom::new(visuals.frame, view, (LARGEST_CELL / board.ground.cell).max(2.0)),
            board,
            minimap: Minimap::default(),
            controls,
            hints: None,
            news: News::default(),
            din: Din::default(),
            in_view: visuals.frame,
            seconds: 0.0,
            ended_at: known.sides().map(|_| -SECONDS_TO_RESULT),
            hides_result: false,
            focus: menu::Focus::default(),
            replay: None,
        })
    }

    fn pointing(&self) -> Pointing<'_> {
        Pointing { camera: &self.camera, minimap: self.minimap, layout: self.board.layout(), seconds: self.seconds }
    }

    /// Carries out the player's commands, and runs a tick of the battle or of its replay.
    pub fn play(&mut self, battle: &mut Battle, input: &Input, context: &mut SessionContext) {
        if let Some(replay) = &mut self.replay {
            let Self { board, din, in_view, .. } = self;
            return replay.advance(|known| {
                board.follow(known);
                din.follow(known, board.layout(), *in_view);
            });
        }
        for action in std::mem::take(&mut self.controls.clicked) {
            let commands = self.controls.act(action, battle.known_to(Some(PLAYER)));
            self.give(battle, commands, context);
        }
        for stroke in input.strokes() {
            let Self { camera, minimap, board, seconds, controls, .. } = self;
            let pointing = Pointing { camera, minimap: *minimap, layout: board.layout(), seconds: *seconds };
            let commands = controls.handle(stroke, &context.keys, pointing, board, battle.known_to(Some(PLAYER)));
            self.give(battle, commands, context);
        }
        if let Some(hint) = self.controls.selection.hint.take() {
            context.announce(hint, PAPER);
        }
        battle.tick();
        self.follow(battle.known_to(Some(PLAYER)), context);
    }

    fn give(&mut self, battle: &mut Battle, commands: Vec<BattleCommand>, context: &mut SessionContext) {
        for command in commands {
            if !context.is_replaying() && self.ended_at.is_none() && battle.apply(PLAYER, &command).is_ok() {
                self.hints.iter_mut().for_each(|hints| hints.note(&command));
                context.cues.push(Cue::Order);
                context.record_action(Step::of_battle(PLAYER, command));
            }
        }
    }

    fn follow(&mut self, known: Knowledge, context: &mut SessionContext) {
        self.board.follow(known);
        self.controls.follow(known);
        self.din.follow(known, self.board.layout(), self.in_view);
        self.news.follow(known, &self.board, self.in_view, context);
        self.hints.get_or_insert_with(|| Hints::new(!context.has_won_before && !context.is_replaying())).follow(known);
        if known.sides().is_some() && self.ended_at.is_none() {
            self.ended_at = Some(self.seconds);
            let has_won = known.outcome().is_some_and(|outcome| outcome.winner == Some(PLAYER));
            context.cues.push(if has_won { Cue::Victory } else { Cue::Loss });
            if has_won && context.enter_time(known.tick()) {
                context.announce("That is your best time on this field.".into(), GOLD);
            }
        }
    }

    pub fn sound(&mut self, speaker: &mut Speaker) {
        self.din.play(speaker);
    }

    pub fn has_ended(&self) -> bool {
        self.ended_at.is_some()
    }

    pub fn cancel(&mut self, battle: &Battle) -> bool {
        if self.replay.take().is_some() {
            self.board.look_anew(battle.known_to(Some(PLAYER)));
            return true;
        }
        self.has_ended() && std::mem::take(&mut self.hides_result) || self.controls.cancel()
    }

    /// For a save's picture.
    pub fn preview(&self) -> View {
        View::new(self.camera.view().centre, art::CELL as f32 / self.board.ground.cell)
    }

    pub fn draw_map(&self, canvas: &mut Canvas, battle: &Battle) {
        let known = self.replay.as_ref().map_or(battle.known_to(Some(PLAYER)), Replay::known);
        self.board.draw(canvas, known, Detail::Whole, None, |_| {});
    }

    pub fn draw(&mut self, frame: &mut Frame, battle: &Battle, context: &SessionContext) {
        self.seconds += f64::from(frame.seconds());
        self.board.advance(
            frame.seconds(),
            if self.replay.as_ref().is_none_or(Replay::is_running) { frame.blend() } else { 1.0 },
        );
        self.move_camera(frame, context);
        frame.set_view(self.camera.view());
        let Self { board, controls, .. } = &*self;
        let known = self.replay.as_ref().map_or(battle.known_to(Some(PLAYER)), Replay::known);
        let (scale, is_playing) = (frame.scale(), self.replay.is_none());
        let pen = Pen::new(&board.ground, scale / self.camera.view().zoom, self.seconds);
        let icons = marks::is_far(&pen).then(|| if is_playing { controls.selection.ids() } else { &[] });
        board.draw(frame, known, Detail::Close, icons, |canvas| {
            marks::squares(canvas, &pen, known, controls);
            if is_playing {
                marks::orders(canvas, &pen, board, known, controls);
            }
        });
        frame.named("marks", |frame| {
            marks::levies(frame, &pen, board, known);
            if let Some(at) = frame.input().pointer().filter(|_| is_playing) {
                marks::pointer(frame, &pen, board, known, controls, (at, self.pointing()));
            }
        });
    }

    fn move_camera(&mut self, frame: &Frame, context: &SessionContext) {
        context.steer(&mut self.camera, frame);
        let looks = context.keys.pressed(frame.input(), LOOK);
        let alarm = self.news.alarms.last().filter(|_| looks).map(|&(at, _)| self.board.layout().to_world(at));
        let wants_focus = std::mem::take(&mut self.controls.selection.wants_focus) || looks;
        let selection = wants_focus.then(|| middle_of(&self.board, &self.controls.selection)).flatten();
        let on_minimap = self.minimap.pointed_at(frame.input()).filter(|_| !self.controls.has_left_button());
        if let Some(point) = on_minimap.or(alarm).or(selection) {
            self.camera.look_at(point);
        }
        self.in_view = self.camera.view().visible(frame.size());
    }

    pub fn draw_hud(&mut self, frame: &mut Frame, hud: &mut Hud, battle: &Battle, context: &mut SessionContext) {
        let own = battle.known_to(Some(PLAYER));
        let shows_result = self.ended_at.is_some_and(|ended| self.seconds - ended >= SECONDS_TO_RESULT);
        if let Some(sides) = own.sides().filter(|_| shows_result && !self.hides_result && self.replay.is_none()) {
            match result::show(frame, own, sides, &mut self.focus) {
                Some(Choice::Replay) => self.board.look_anew(self.replay.insert(Replay::of(battle)).known()),
                Some(Choice::Close) => self.hides_result = true,
                Some(Choice::Leave) => context.exit = Some(Exit::Title),
                None => {}
            }
            return;
        }
        self.focus.leave();
        let hints = if self.has_ended() {
            let new_map = context.offers_new_map.then_some(Hint::Key(NEXT_MAP, "new map"));
            [&[Hint::Fixed("Esc", "result")], new_map.as_slice(), &[HINTS[4], HINTS[5], PINCH_HINT]].concat()
        } else {
            [&HINTS[..], &TOUCH_HINTS].concat()
        };
        context.key_line(frame, hud, &hints);
        let known = self.replay.as_ref().map_or(own, Replay::known);
        frame.named("minimap", |frame| {
            self.minimap.show(frame, hud, self.board.ground.visuals.frame, |canvas| self.board.draw_land(canvas));
            let news = if self.replay.is_some() { &News::default() } else { &self.news };
            panels::mark_minimap(frame, self.minimap, &self.board, known, news, self.in_view);
        });
        panels::score(frame, hud, known);
        if let Some(replay) = &mut self.replay {
            match replay.show_panel(frame, hud) {
                Some(Change::OtherSide) => self.board.look_anew(replay.known()),
                Some(Change::Close) => _ = self.cancel(battle),
                None => {}
            }
        } else if !self.has_ended() {
            self.draw_controls(frame, hud, own, context);
        }
    }

    fn draw_controls(&mut self, frame: &mut Frame, hud: &mut Hud, known: Knowledge, context: &SessionContext) {
        let controls = &mut self.controls;
        controls.gestures.draw(frame, &self.camera);
        panels::recruits(frame, hud, &self.board, known, controls, context);
        let mut counts = [0; 3];
        for unit in known.own().filter(|unit| controls.selection.has(unit.id)) {
            counts[unit.arm as usize] += 1;
        }
        let title = match controls.in_hand {
            Some(ATTACK) => "Click where to attack, or on whom".into(),
            Some(RALLY) => "Click where the recruits should meet".into(),
            _ if controls.village.is_some() => format!("A village. {} to set its rally point", context.right_click()),
            _ => Selection::describe(Arm::ALL.map(|arm| (counts[arm as usize], arm.name(), arm.stats().plural))),
        };
        let is_holding = controls.selection.ids().first().is_some_and(|&id| known.stance_of(id) == Some(Stance::Hold));
        let is_on = |action| match action {
            HOLD => is_holding,
            _ => controls.in_hand == Some(action) || tools::shape_of(action) == Some(controls.shape),
        };
        let clicked = hud.toolbar(frame, &title, &TOOLS, &context.keys, is_on);
        controls.clicked.extend(clicked);
        self.hints.iter().for_each(|hints| hints.show(frame, hud, context));
    }
}

/// The middle of the selection, in the world.
fn middle_of(board: &Board, selection: &Selection) -> Option<Vec2> {
    let places = selection.ids().iter().filter_map(|&id| Some(board.figures.get(id)?.1));
    Some(places.clone().sum::<Vec2>() / places.count() as f32).filter(|middle| middle.is_finite())
}
