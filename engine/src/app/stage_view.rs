//! A [`Stage`] in a window: its cameras, and its keys and pointer.

use fogline_map::clock::TICKS_PER_SECOND;
use fogline_map::colour::Colour;
use fogline_map::rect::Rect;
use fogline_world::{Actor, Command, Control, Level, Stage};
use glam::{UVec2, Vec2, vec2};

use super::camera::steadied;
use super::{Frame, Input, InputEvent};
use crate::render::{Canvas, View};

/// The share of a gap that is left after one second, as a power of two: across, and down.
const EASING: Vec2 = vec2(-5.0, -6.0);
/// The camera looks at where its actor will be in this many seconds, but no farther than this share of the view.
const LOOK_AHEAD: Vec2 = vec2(0.55, 0.1);
const FARTHEST_LEAD: f32 = 0.25;
/// A map that hides those below comes out of the dark over this long.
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
#[derive(Default)]
pub struct StageView {
    /// Whether every hitbox is outlined and named.
    pub shows_hitboxes: bool,
    /// For each map of the stack: its serial number, the centre that its camera has, and the view that was drawn.
    cameras: Vec<(u64, Vec2, View)>,
    screen: UVec2,
    pointer: Option<Vec2>,
}

impl StageView {
    /// What the player has done since the last tick.
    pub fn commands(&mut self, stage: &Stage, input: &Input) -> Vec<Command> {
        let mut commands = Vec::new();
        for stroke in input.strokes() {
            match stroke.event {
                InputEvent::KeyDown(key) => commands.extend(Control::of(key).map(Command::Press)),
                InputEvent::KeyUp(key) => commands.extend(Control::of(key).map(Command::Release)),
                InputEvent::ButtonDown(button) => {
                    commands.extend(
                        self.point(stage, stroke.at).into_iter().chain(Control::of(button).map(Command::Press)),
                    );
                }
                InputEvent::ButtonUp(button) => commands.extend(Control::of(button).map(Command::Release)),
                InputEvent::PadMoved(pad, amount) => {
                    commands.extend(Control::of(pad).map(if amount > 0.0 { Command::Press } else { Command::Release }))
                }
                InputEvent::FocusLost => commands.extend(stage.held().map(Command::Release)),
                _ => {}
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
        let (level, &(_, _, view)) =
            stage.top().zip(self.cameras.last()).filter(|(level, own)| level.serial == own.0)?;
        let found = level.actors().iter().rfind(|actor| {
            let shift = (1.0 - actor.role.parallax) * (view.centre - level.map().parallax_origin);
            let inside = view.to_world(at, self.screen) - shift - actor.role.drawn_offset - actor.position.as_vec2();
            actor.takes_clicks() && level.map().object_box(actor.object()).contains(inside)
        });
        let found = found.map(Actor::id);
        (found != level.pointed_at).then_some(Command::Point(found))
    }

    /// Draws the top map, over those that show through it. It leaves the canvas with the top map's view.
    pub fn draw(&mut self, frame: &mut Frame, stage: &Stage) {
        let levels = stage.levels();
        self.screen = frame.size();
        let same = self.cameras.iter().zip(levels).take_while(|(camera, level)| camera.0 == level.serial).count();
        self.cameras.truncate(same);
        let lowest = levels.iter().rposition(|level| !level.script.settings.shows_below).unwrap_or(0);
        for (index, level) in levels.iter().enumerate() {
            let is_running = index + 1 == levels.len();
            let (blend, seconds) = if is_running { (frame.blend(), frame.seconds()) } else { (1.0, 0.0) };
            let (centre, view) =
                follow(level, self.cameras.get(index).map(|camera| camera.1), self.screen, blend, seconds);
            self.cameras.splice(index..self.cameras.len().min(index + 1), [(level.serial, centre, view)]);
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

/// The camera's new centre, and the view to draw.
fn follow(level: &Level, last: Option<Vec2>, screen: UVec2, blend: f32, seconds: f32) -> (Vec2, View) {
    let (settings, Rect { min, max }) = (&level.script.settings, level.frame);
    let fit = (screen.as_vec2() / settings.view).min_element();
    // A whole zoom is the sharpest, and worth showing a little more for.
    let zoom = if fit.floor() > 0.85 * fit { fit.floor() } else { fit };
    let half = screen.as_vec2() / zoom / 2.0;
    let middle = min.midpoint(max);
    // Where the map is too low for the window, the sky is a better thing to see more of than what is under the ground.
    let on_map = |at: Vec2| match settings.camera {
        Some(_) => at.max((min + half).min(middle)).min((max - half).max(middle.with_y(f32::NEG_INFINITY))),
        None => middle,
    };
    let Some(actor) = settings.camera.as_ref().and_then(|name| level.named(name).next()) else {
        let centre = on_map(last.unwrap_or(middle));
        return (centre, View::new(centre, zoom));
    };
    let (at, reach) = (actor.blended(blend).as_vec2(), FARTHEST_LEAD * settings.view);
    let wanted =
        on_map(at + (actor.velocity.as_vec2() * LOOK_AHEAD).clamp(-reach, reach) - Vec2::Y * 0.08 * settings.view.y);
    let eased = last.map_or(wanted, |last| wanted + (last - wanted) * (EASING * seconds).exp2());
    let centre = on_map(eased.clamp(at - 0.7 * half, at + 0.7 * half));
    (centre, View::new(on_map(steadied([last.unwrap_or(centre), centre], at, zoom)), zoom))
}
