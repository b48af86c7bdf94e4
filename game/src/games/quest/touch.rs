//! Buttons on a touch screen, for the hero's four moves.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::world::Command;
use fogline_engine::{Frame, Paint, TextStyle, Touch};

use super::controls::{MOVES, control};
use crate::ui::{INK, PAPER};

/// In points.
const RADIUS: f32 = 38.0;
/// A thumb is placed without looking, so it counts for the nearest button within this many radii.
const REACH: f32 = 1.8;
/// For each of [`MOVES`]: its label, and its middle in radii from a bottom corner. A negative x counts from the right.
const BUTTONS: [(&str, Vec2); 4] =
    [("◀", vec2(1.5, 1.5)), ("▶", vec2(3.9, 1.5)), ("Jump", vec2(-1.5, 2.1)), ("Spin", vec2(-3.8, 1.5))];

#[derive(Default)]
pub struct TouchButtons {
    /// Their middles and their radius in screen pixels, while they show.
    shown: Option<([Vec2; 4], f32)>,
    held: [bool; 4],
}

impl TouchButtons {
    /// The presses and releases since the last tick.
    pub fn commands(&mut self, touches: &[Touch]) -> Vec<Command> {
        // A tap that ends within a tick is held for that tick.
        let down = || touches.iter().filter(|touch| touch.is_new || !touch.has_ended);
        let now = std::array::from_fn(|button| down().any(|touch| self.under(touch.at) == Some(button)));
        let before = std::mem::replace(&mut self.held, now);
        let changed = (0..MOVES.len()).filter(|&button| now[button] != before[button]);
        let command = |button: usize| if now[button] { Command::Press } else { Command::Release };
        changed.filter_map(|button| control(MOVES[button]).map(command(button))).collect()
    }

    fn under(&self, at: Vec2) -> Option<usize> {
        let (middles, radius) = self.shown?;
        let distances = middles.map(|middle| middle.distance(at)).into_iter().enumerate();
        let (button, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance < REACH * radius).then_some(button)
    }

    pub fn hide(&mut self) {
        self.shown = None;
    }

    /// Draws them in the interface's view.
    pub fn show(&mut self, frame: &mut Frame) {
        let (scale, screen) = (frame.scale(), frame.size().as_vec2() / frame.scale());
        // Smaller on a narrow screen, so that the two pairs stay apart.
        let radius = RADIUS.min(screen.x / 10.5);
        let middles = BUTTONS.map(|(_, at)| vec2((at.x * radius).rem_euclid(screen.x), screen.y - at.y * radius));
        for (((label, _), middle), is_held) in BUTTONS.into_iter().zip(middles).zip(self.held) {
            let (ground, mark) = if is_held { (PAPER, INK) } else { (INK, PAPER) };
            frame.circle(middle, radius, Paint::fill(ground.faded(0.55)));
            frame.circle(middle, radius, Paint::outline(PAPER.faded(0.8), 2.0));
            frame.text(label, middle, TextStyle::new(0.5 * radius, mark).bold().anchor(Vec2::splat(0.5)));
        }
        self.shown = Some((middles.map(|middle| middle * scale), radius * scale));
    }
}
