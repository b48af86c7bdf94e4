//! The HUD: the score, the clock and the banners. All lengths are in points.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Rect, TextStyle};

use super::War;
use super::rules::Progress;
use crate::ui::{self, BLUE, GOLD, MARGIN, PAPER, RED, minutes, panel};

const HURRY_SECONDS: u32 = 20;

/// The help line, with the most useful keys first.
pub const KEYS: [(&str, &str); 11] = [
    ("Right click", "move"),
    ("Arrows", "scroll"),
    ("Wheel", "zoom"),
    ("P", "menu"),
    ("Q", "quit"),
    ("Space", "follow"),
    ("F1", "weights"),
    ("F2", "fog"),
    ("F3", "profiler"),
    ("F5", "save"),
    ("F11", "full screen"),
];

/// The help line for more than one unit.
pub const ARMY_KEYS: [(&str, &str); 12] = [
    ("Drag", "select"),
    ("Right click", "move"),
    ("Right drag", "face"),
    ("Shift", "add, queue"),
    ("Ctrl+A", "all"),
    ("Ctrl+1", "group"),
    ("Alt+click", "obstacle"),
    ("Space", "follow"),
    ("F2", "fog"),
    ("F3", "profiler"),
    ("P", "menu"),
    ("Arrows", "scroll"),
];

pub fn score(canvas: &mut Canvas, war: &War) {
    let (used, allowed) = war.seconds();
    let (clock, colour) = match war.progress() {
        Progress::FreeRoam => return,
        Progress::Overtime | Progress::FinishedLate => (format!("+{}", minutes(used - allowed)), RED),
        Progress::Won => (minutes(allowed - used), BLUE),
        Progress::Waiting | Progress::Racing => {
            (minutes(allowed - used), if allowed - used <= HURRY_SECONDS { RED } else { PAPER })
        }
    };
    let style = TextStyle::new(20.0, colour).bold().anchor(vec2(0.0, 0.5));
    let count = format!("{} / {}", war.flags().len() - war.flags_left(), war.flags().len());
    let clock_x = 62.0 + canvas.text_size(&count, style).x;
    let rect = Rect::new(Vec2::splat(MARGIN), vec2(clock_x + canvas.text_size(&clock, style).x + 14.0, 40.0));
    panel(canvas, rect, 1.0);
    let at = |x: f32| vec2(rect.min.x + x, rect.centre().y);
    canvas.text("⚑", at(12.0), TextStyle::new(24.0, BLUE).anchor(vec2(0.0, 0.5)));
    canvas.text(&count, at(38.0), TextStyle::new(20.0, PAPER).bold().anchor(vec2(0.0, 0.5)));
    canvas.text(&clock, at(clock_x), style);
}

/// What to do at the start, and how it went at the end.
pub fn banner(canvas: &mut Canvas, war: &War, screen: Vec2, offers_new_map: bool) {
    let ((used, allowed), flags) = (war.seconds(), war.flags().len());
    let again = if offers_new_map { "Press N for a new map." } else { "Press Q to quit." };
    let mut show = |title: &str, colour, detail: &str| ui::banner(canvas, screen, (title, colour), detail);
    match war.progress() {
        Progress::FreeRoam | Progress::Racing => {}
        Progress::Waiting => {
            let goal = if flags == 1 { "the flag".into() } else { format!("all {flags} flags") };
            let detail = "Each gold ring on the minimap hides one. Right-click to ride out.";
            show(&format!("Take {goal} within {}", minutes(allowed)), GOLD, detail);
        }
        Progress::Overtime => show("Time is up", RED, &format!("You can still ride on. {again}")),
        Progress::Won => {
            let detail = format!("Every flag in {}, with {} to spare. {again}", minutes(used), minutes(allowed - used));
            show(if war.fog_was_lifted { "Victory, with the fog lifted" } else { "Victory!" }, GOLD, &detail);
        }
        Progress::FinishedLate => show("Every flag, but too late", RED, &format!("It took {}. {again}", minutes(used))),
    }
}
