//! The score, the clock, messages and the help line. All lengths are in points.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Paint, Rect, TextStyle};

use super::War;
use super::rules::Progress;

pub const INK: Colour = Colour::hex(0x12151f);
pub const PAPER: Colour = Colour::hex(0xf3ead0);
pub const GOLD: Colour = Colour::hex(0xedcb55);
pub const RED: Colour = Colour::hex(0xf0503c);
pub const BLUE: Colour = Colour::hex(0x63a0f2);

pub const MARGIN: f32 = 12.0;
pub const HELP_HEIGHT: f32 = 26.0;
const MIDDLE: Vec2 = Vec2::splat(0.5);
const NOTICE_SECONDS: f64 = 5.0;
const HURRY_SECONDS: u32 = 20;

/// Most useful first: a narrow window shows as many as fit.
const KEYS: [(&str, &str); 9] = [
    ("Right click", "move"),
    ("Arrows", "scroll"),
    ("Wheel", "zoom"),
    ("Q", "quit"),
    ("Space", "follow"),
    ("F1", "weights"),
    ("F2", "fog"),
    ("F5", "save"),
    ("F11", "full screen"),
];

/// A line of news that shows for a few seconds.
pub struct Notice {
    pub text: String,
    pub colour: Colour,
    pub at_seconds: f64,
}

pub fn panel(canvas: &mut Canvas, rect: Rect, opacity: f32) {
    canvas.rect(rect, Paint::fill(INK.faded(0.88 * opacity)).rounded(7.0));
    canvas.rect(rect, Paint::outline(GOLD.faded(0.35 * opacity), 1.0).rounded(7.0));
}

pub fn help(canvas: &mut Canvas, screen: Vec2) {
    let bar = Rect::new(vec2(0.0, screen.y - HELP_HEIGHT), vec2(screen.x, HELP_HEIGHT));
    canvas.rect(bar, INK.faded(0.88));
    let styles =
        [TextStyle::new(13.0, GOLD).bold(), TextStyle::new(13.0, PAPER)].map(|style| style.anchor(vec2(0.0, 0.5)));
    let mut x = MARGIN;
    for (key, action) in KEYS {
        let action_x = x + canvas.text_size(key, styles[0]).x + 6.0;
        let end = action_x + canvas.text_size(action, styles[1]).x;
        if end > screen.x {
            break;
        }
        canvas.text(key, vec2(x, bar.centre().y), styles[0]);
        canvas.text(action, vec2(action_x, bar.centre().y), styles[1]);
        x = end + 20.0;
    }
}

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
    let (title, colour, detail) = match war.progress() {
        Progress::FreeRoam | Progress::Racing => return,
        Progress::Waiting => (
            format!(
                "Take {} within {}",
                if flags == 1 { "the flag".into() } else { format!("all {flags} flags") },
                minutes(allowed)
            ),
            GOLD,
            "Each gold ring on the minimap hides one. Right-click to ride out.".into(),
        ),
        Progress::Overtime => ("Time is up".into(), RED, format!("You can still ride on. {again}")),
        Progress::Won => (
            "Victory!".into(),
            GOLD,
            format!("Every flag in {}, with {} to spare. {again}", minutes(used), minutes(allowed - used)),
        ),
        Progress::FinishedLate => {
            ("Every flag, but too late".into(), RED, format!("It took {}. {again}", minutes(used)))
        }
    };
    let styles = [TextStyle::new(20.0, colour).bold().anchor(MIDDLE), TextStyle::new(14.0, PAPER).anchor(MIDDLE)];
    let detail = wrapped(canvas, &detail, styles[1], screen.x - 6.0 * MARGIN);
    let sizes = [canvas.text_size(&title, styles[0]), canvas.text_size(&detail, styles[1])];
    let size = vec2(sizes[0].x.max(sizes[1].x) + 36.0, sizes[1].y + 50.0);
    // Below the score, where there is no room beside it.
    let top = if screen.x - size.x < 460.0 { 2.0 * MARGIN + 40.0 } else { MARGIN };
    panel(canvas, Rect::new(vec2((screen.x - size.x) / 2.0, top), size), 1.0);
    canvas.text(&title, vec2(screen.x / 2.0, top + 22.0), styles[0]);
    canvas.text(&detail, vec2(screen.x / 2.0, top + 39.0 + sizes[1].y / 2.0), styles[1]);
}

impl Notice {
    /// At the bottom left, within `width`.
    pub fn draw(&self, canvas: &mut Canvas, seconds: f64, screen: Vec2, width: f32) {
        let opacity = (2.0 * (NOTICE_SECONDS - (seconds - self.at_seconds))).min(1.0) as f32;
        if opacity > 0.0 {
            let style = TextStyle::new(14.0, self.colour.faded(opacity));
            let text = wrapped(canvas, &self.text, style, width - 4.0 * MARGIN);
            let size = canvas.text_size(&text, style) + vec2(24.0, 16.0);
            let rect = Rect::new(vec2(MARGIN, screen.y - HELP_HEIGHT - MARGIN - size.y), size);
            panel(canvas, rect, opacity);
            canvas.text(&text, rect.min + vec2(12.0, 8.0), style);
        }
    }
}

/// Breaks lines after spaces, and after the slashes of a path.
fn wrapped(canvas: &Canvas, text: &str, style: TextStyle, width: f32) -> String {
    let mut lines = String::new();
    for word in text.split_inclusive([' ', '/', '\\']) {
        let line = lines.rsplit('\n').next().unwrap_or_default();
        if !line.is_empty() && canvas.text_size(&format!("{line}{word}"), style).x > width {
            lines.push('\n');
        }
        lines.push_str(word);
    }
    lines
}

fn minutes(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
