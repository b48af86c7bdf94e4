//! The banner in which the tools show a notice or a fault.

use fogline_map::colour::Colour;
use fogline_map::rect::Rect;
use glam::{Vec2, vec2};

use crate::render::{Canvas, Paint, TextStyle};

/// Text above where a game has its toolbar, broken into lines that fit.
pub(super) fn draw(canvas: &mut Canvas, scale: f32, text: &str, colour: Colour) {
    canvas.overlay(scale, |canvas| {
        let (screen, style) = (canvas.size().as_vec2() / scale, TextStyle::new(14.0, Colour::WHITE));
        let style = style.wrap(screen.x - 64.0);
        let size = canvas.text_size(text, style);
        let corner = vec2((screen.x - size.x) / 2.0, screen.y - size.y - 140.0).max(Vec2::ZERO);
        canvas.rect(Rect::new(corner, size).grown(10.0), Paint::fill(colour.faded(0.94)).rounded(6.0));
        canvas.text(text, corner, style);
    });
}
