//! Immediate-mode widgets for the games and the viewer. All lengths are in points.

mod toolbar;

pub use toolbar::{Tool, Toolbar, route_icon};

use std::borrow::Borrow;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::{Area, Layout};
use fogline_engine::{Canvas, Colour, Paint, Rect, TextStyle};

pub const INK: Colour = Colour::hex(0x12151f);
pub const PAPER: Colour = Colour::hex(0xf3ead0);
pub const GOLD: Colour = Colour::hex(0xedcb55);
pub const RED: Colour = Colour::hex(0xf0503c);
pub const BLUE: Colour = Colour::hex(0x63a0f2);

pub const MARGIN: f32 = 12.0;
pub const HELP_HEIGHT: f32 = 26.0;
const NOTICE_SECONDS: f64 = 5.0;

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

/// Draws a title and a sentence at the top of the window.
pub fn banner(canvas: &mut Canvas, screen: Vec2, (title, colour): (&str, Colour), detail: &str) {
    let styles = [TextStyle::new(20.0, colour).bold(), TextStyle::new(14.0, PAPER).wrap(screen.x - 6.0 * MARGIN)]
        .map(|style| style.anchor(Vec2::splat(0.5)));
    let sizes = [canvas.text_size(title, styles[0]), canvas.text_size(detail, styles[1])];
    let size = vec2(sizes[0].x.max(sizes[1].x) + 36.0, sizes[1].y + 50.0);
    // Below the score, where there is no room beside it.
    let top = if screen.x - size.x < 460.0 { 2.0 * MARGIN + 66.0 } else { MARGIN };
    panel(canvas, Rect::new(vec2((screen.x - size.x) / 2.0, top), size), 1.0);
    canvas.text(title, vec2(screen.x / 2.0, top + 22.0), styles[0]);
    canvas.text(detail, vec2(screen.x / 2.0, top + 39.0 + sizes[1].y / 2.0), styles[1]);
}

/// Dims the whole window, with a title and a sentence in its middle.
pub fn curtain(canvas: &mut Canvas, screen: Vec2, title: &str, detail: &str) {
    let style = TextStyle::new(14.0, PAPER).anchor(Vec2::splat(0.5));
    let middle = screen / 2.0;
    canvas.rect(Rect::new(Vec2::ZERO, screen), INK.faded(0.45));
    panel(canvas, Rect::around(middle, vec2(canvas.text_size(detail, style).x + 48.0, 88.0)), 1.0);
    canvas.text(title, middle - Vec2::Y * 14.0, TextStyle::new(26.0, GOLD).bold().anchor(Vec2::splat(0.5)));
    canvas.text(detail, middle + Vec2::Y * 20.0, style);
}

/// Joins names as in "a, b or c".
pub fn listed(names: &[impl Borrow<str>], conjunction: &str) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {}", others.join(", "), last.borrow()),
        _ => names.concat(),
    }
}

pub fn minutes(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A line of keys and what they do. A narrow window shows as many as fit.
pub fn help(canvas: &mut Canvas, screen: Vec2, keys: &[(&str, &str)]) {
    let bar = Rect::new(vec2(0.0, screen.y - HELP_HEIGHT), vec2(screen.x, HELP_HEIGHT));
    canvas.rect(bar, INK.faded(0.88));
    let styles =
        [TextStyle::new(13.0, GOLD).bold(), TextStyle::new(13.0, PAPER)].map(|style| style.anchor(vec2(0.0, 0.5)));
    let mut x = MARGIN;
    for (key, action) in keys {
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

impl Notice {
    /// Draws it at the bottom left, within `width`.
    pub fn draw(&self, canvas: &mut Canvas, seconds: f64, screen: Vec2, width: f32) {
        let opacity = (2.0 * (NOTICE_SECONDS - (seconds - self.at_seconds))).min(1.0) as f32;
        if opacity > 0.0 {
            let style = TextStyle::new(14.0, self.colour.faded(opacity)).wrap(width - 4.0 * MARGIN);
            let size = canvas.text_size(&self.text, style) + vec2(24.0, 16.0);
            let rect = Rect::new(vec2(MARGIN, screen.y - HELP_HEIGHT - MARGIN - size.y), size);
            panel(canvas, rect, opacity);
            canvas.text(&self.text, rect.min + vec2(12.0, 8.0), style);
        }
    }
}

/// The outline through `corners`.
pub fn outline(canvas: &mut Canvas, corners: impl Iterator<Item = Vec2> + Clone, width: f32, colour: Colour) {
    corners.clone().zip(corners.cycle().skip(1)).for_each(|(from, to)| canvas.line(from, to, width, colour));
}

/// The lines between cells, one screen pixel wide.
pub fn grid(canvas: &mut Canvas, layout: &Layout, cells: Area, colour: Colour) {
    let (pixel, visible) = (1.0 / canvas.view().zoom, canvas.view().visible(canvas.size()));
    for cell in layout.cells_around(visible).intersection(cells).cells() {
        // Half of each outline, where there are neighbours to draw the rest.
        let is_inner = layout.lattice().neighbours(cell).all(|other| cells.contains(other));
        let corners = layout.corners(cell).map(|corner| corner + pixel / 2.0);
        let edges = corners.clone().zip(corners.clone().cycle().skip(1)).take(corners.count() >> u8::from(is_inner));
        edges.for_each(|(from, to)| canvas.line(from, to, pixel, colour));
    }
}
