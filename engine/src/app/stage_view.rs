//! A [`Stage`] in a window: its cameras, and its keys and pointer.

use fogline_map::clock::TICKS_PER_SECOND;
use fogline_map::colour::Colour;
use fogline_map::rect::Rect;
use fogline_world::{Actor, Command, Control, Level, Stage};
use glam::{Vec2, vec2};

use super::{Camera, Frame};
use crate::input::{Actions, Input, InputEvent, Switch, all_switches};
use crate::render::{Canvas, View};

/// The camera's half-life in seconds: across, and down.
const LAG: Vec2 = vec2(1.0 / 5.0, 1.0 / 6.0);
/// The camera looks at where its actor will be in this many seconds, but no farther than this share of the view.
const LOOK_AHEAD: Vec2 = vec2(0.55, 0.1);
const FARTHEST_LEAD: f32 = 0.25;
/// A map that hides those below fades in over this long.
const FADE_SECONDS: f32 = 0.3;

/// Shows a [`Stage`], and turns input into its commands.
///
/// ```no_run
/// use fogline_engine::{Frame, Game, Input, StageView, WindowOptions, world::Stage};
///
/// struct Show(Stage, StageView);
///
/// impl Game for Show {
///     fn tick(&mut self, input: &Input) {
///         self.1.commands(&self.0, input).into_iter().for_each(|command| self.0.apply(command));
///         self.0.tick();
///     }
///
///     fn draw(&mut self, frame: &mut Frame) {
///         self.1.draw(frame, &self.0);
///     }
/// }
///
/// let mut stage = Stage::default();
/// stage.push("title.tmx")?;
/// fogline_engine::run(WindowOptions::new("Mine"), &mut Show(stage, StageView::default()))?;
/// # Ok::<(), fogline_engine::Error>(())
/// ```
pub struct StageView {
    /// Whether every hitbox is outlined and named.
    pub shows_hitboxes: bool,
    /// Which keys and buttons stand for the controls that maps name. At first each has [its own name](Control::of).
    pub bindings: Actions<Control>,
    cameras: Vec<LevelCamera>,
    pointer: Option<Vec2>,
}

/// The camera of one level of the stack.
struct LevelCamera {
    serial: u64,
    camera: Camera,
    drawn: View,
}

impl Default for StageView {
    fn default() -> Self {
        let bindings = all_switches().filter_map(|switch| Some((Control::of(switch)?, switch))).collect();
        Self { shows_hitboxes: false, bindings, cameras: Vec::new(), pointer: None }
    }
}

impl StageView {
    /// What the player has done since the last tick.
    pub fn commands(&mut self, stage: &Stage, input: &Input) -> Vec<Command> {
        let mut commands = Vec::new();
        for stroke in input.strokes() {
            let (switch, is_down): (Switch, _) = match stroke.event {
                InputEvent::KeyDown(key) => (key.into(), true),
                InputEvent::KeyUp(key) => (key.into(), false),
                InputEvent::ButtonDown(button) => {
                    commands.extend(self.point(stage, stroke.at));
                    (button.into(), true)
                }
                InputEvent::ButtonUp(button) => (button.into(), false),
                InputEvent::PadMoved(pad, amount) => (pad.into(), amount > 0.0),
                InputEvent::FocusLost => {
                    commands.extend(stage.held().map(Command::Release));
                    continue;
                }
                _ => continue,
            };
            for &(control, _) in self.bindings.bindings().iter().filter(|&&(_, own)| own == switch) {
                commands.push(if is_down { Command::Press(control) } else { Command::Release(control) });
            }
        }
        // A pointer that lies still must not fight the keys over a menu.
        let last = std::mem::replace(&mut self.pointer, input.pointer());
        commands.extend(
            self.pointer.filter(|&at| last.is_some_and(|last| last != at)).and_then(|at| self.point(stage, at)),
        );
        commands
    }

    fn point(&self, stage: &Stage, at: Vec2) -> Option<Command> {
        let (level, &LevelCamera { camera, drawn: view, .. }) =
            stage.top().zip(self.cameras.last()).filter(|(level, own)| level.serial == own.serial)?;
        let found = level.actors().iter().rfind(|actor| {
            let shift = (1.0 - actor.prefab.parallax) * (view.centre - level.map().parallax_origin);
            let inside =
                view.to_world(at, camera.screen) - shift - actor.prefab.drawn_offset - actor.position.as_vec2();
            actor.takes_clicks() && level.map().object_box(actor.object()).contains(inside)
        });
        let found = found.map(Actor::id);
        (found != level.pointed_at).then_some(Command::Point(found))
    }

    /// Draws the top map, over those that show through it. It leaves the canvas with the top map's view.
    pub fn draw(&mut self, frame: &mut Frame, stage: &Stage) {
        let levels = stage.levels();
        let same = self.cameras.iter().zip(levels).take_while(|(camera, level)| camera.serial == level.serial).count();
        self.cameras.truncate(same);
        let lowest = levels.iter().rposition(|level| !level.script.settings.shows_below).unwrap_or(0);
        for (index, level) in levels.iter().enumerate() {
            let is_running = index + 1 == levels.len();
            let (blend, seconds) = if is_running { (frame.blend(), frame.seconds()) } else { (1.0, 0.0) };
            if index >= same {
                let camera = Camera::new(View::new(level.frame.centre(), 1.0), None);
                self.cameras.push(LevelCamera { serial: level.serial, camera, drawn: camera.view });
            }
            let LevelCamera { camera, drawn, .. } = &mut self.cameras[index];
            camera.screen = frame.size();
            *drawn = follow(camera, index >= same, level, blend, seconds);
            let view = *drawn;
            if index >= lowest {
                frame.set_view(view);
                frame.level(stage, level, blend);
                if self.shows_hitboxes {
                    let point = frame.scale() / view.zoom;
                    frame.hitboxes(level, blend, point);
                }
                if is_running && !level.script.settings.shows_below {
                    fade_in(frame, (level.ticks as f32 + blend) / TICKS_PER_SECOND as f32);
                }
            }
        }
    }
}

fn fade_in(canvas: &mut Canvas, seconds: f32) {
    if seconds < FADE_SECONDS {
        let all = canvas.view().visible(canvas.size()).grown(1.0);
        canvas.rect(all, Colour::BLACK.faded(1.0 - seconds / FADE_SECONDS));
    }
}

/// Moves a level's camera after its actor, and gives the view to draw. A new camera goes straight there.
fn follow(camera: &mut Camera, is_new: bool, level: &Level, blend: f32, seconds: f32) -> View {
    let (settings, screen) = (&level.script.settings, camera.screen.as_vec2());
    let fit = (screen / settings.view).min_element();
    // A whole zoom is the sharpest, and worth showing a little more for.
    camera.view.zoom = if fit.floor() > 0.85 * fit { fit.floor() } else { fit };
    let shown = screen / camera.view.zoom;
    // A map that is lower than the window rests on its bottom edge, to show more sky and nothing under the ground.
    let Rect { min, max } = level.frame;
    camera.bounds = settings.camera.as_ref().map(|_| Rect { min: min.with_y(min.y.min(max.y - shown.y)), max });

    let Some(actor) = settings.camera.as_ref().and_then(|name| level.named(name).next()) else {
        camera.look_at(camera.view.centre);
        return camera.view;
    };
    let (at, reach) = (actor.blended(blend).as_vec2(), FARTHEST_LEAD * settings.view);
    let wanted = at + (actor.velocity.as_vec2() * LOOK_AHEAD).clamp(-reach, reach) - Vec2::Y * 0.08 * settings.view.y;
    if is_new {
        camera.look_at(wanted);
    }
    camera.glide_to(wanted, LAG, seconds);
    // However fast the actor is, it stays on the screen.
    camera.look_at(camera.view.centre.clamp(at - 0.35 * shown, at + 0.35 * shown));
    camera.view_following(at)
}
