//! Small vector pictures, for toolbars and legends.

use fogline_engine::Colour;
use fogline_engine::egui::{Align2, Painter, Pos2, Rect, Stroke};
use fogline_engine::glam::{Vec2, vec2};

use super::theme::{bold_font, tint};

/// Paints in one colour, at offsets from its middle. A toolbar's has about 12 points to each side.
#[derive(Clone, Copy)]
pub struct Icon<'a> {
    pub(super) painter: &'a Painter,
    pub(super) middle: Pos2,
    pub(super) colour: Colour,
}

impl Icon<'_> {
    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    fn at(self, offset: Vec2) -> Pos2 {
        self.middle + offset.to_array().into()
    }

    pub fn dot(self, offset: Vec2, radius: f32) {
        self.painter.circle_filled(self.at(offset), radius, tint(self.colour));
    }

    pub fn ring(self, offset: Vec2, radius: f32, width: f32) {
        self.painter.circle_stroke(self.at(offset), radius - width, Stroke::new(width, tint(self.colour)));
    }

    pub fn line(self, from: Vec2, to: Vec2, width: f32) {
        self.painter.line_segment([self.at(from), self.at(to)], Stroke::new(width, tint(self.colour)));
    }

    /// A box with rounded corners.
    pub fn slab(self, offset: Vec2, size: Vec2, radius: f32) {
        let rect = Rect::from_center_size(self.at(offset), size.to_array().into());
        self.painter.rect_filled(rect, radius, tint(self.colour));
    }

    pub fn sign(self, sign: &str, size: f32) {
        self.painter.text(self.middle, Align2::CENTER_CENTER, sign, bold_font(size), tint(self.colour));
    }

    /// A route with four corners.
    pub fn route(self) {
        let corners = [vec2(-11.0, 7.0), vec2(-3.0, -6.0), vec2(4.0, 4.0), vec2(11.0, -7.0)];
        for &[from, to] in corners.array_windows() {
            self.line(from, to, 1.5);
        }
        for corner in corners {
            self.dot(corner, 2.8);
        }
    }
}
