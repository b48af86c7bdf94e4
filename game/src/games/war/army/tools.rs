//! The buttons for commanding an army.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Paint, Rect, Switch};

use crate::sim::{Ranks, Shape};
use crate::ui;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Shape(Shape),
    Stop,
    /// Many desktops take Alt+click for themselves.
    Obstacle,
    Overlay,
}

impl ui::Tool for Tool {
    const ALL: &[(Self, Switch, &str)] = &[
        (Tool::Shape(Shape::Block), Switch::Letter('B'), "Block"),
        (Tool::Shape(Shape::Line), Switch::Letter('L'), "Line"),
        (Tool::Shape(Shape::Column), Switch::Letter('C'), "Column"),
        (Tool::Shape(Shape::Wedge), Switch::Letter('W'), "Wedge"),
        (Tool::Stop, Switch::Letter('S'), "Stop"),
        (Tool::Obstacle, Switch::Letter('X'), "Obstacle"),
        (Tool::Overlay, Switch::Letter('O'), "Overlay"),
    ];
    const COLUMNS: usize = 7;
    const WIDTH: f32 = 66.0;

    fn draw_icon(self, canvas: &mut Canvas, middle: Vec2, colour: Colour) {
        match self {
            Self::Shape(shape) => {
                let (count, files) = [(16, 4), (14, 7), (10, 2), (10, 4)][shape as usize];
                let ranks = Ranks::new(shape, count, Some(files));
                ranks.placed(Vec2::ZERO, Vec2::NEG_Y).for_each(|at| canvas.circle(middle + 4.6 * at, 1.9, colour));
            }
            Self::Stop => canvas.rect(Rect::around(middle, Vec2::splat(15.0)), Paint::fill(colour).rounded(2.0)),
            Self::Obstacle => {
                for (offset, radius) in [(vec2(-6.5, 4.5), 5.0), (vec2(5.5, 3.5), 6.0), (vec2(-1.5, -4.5), 5.0)] {
                    canvas.circle(middle + offset, radius, colour);
                }
            }
            Self::Overlay => ui::route_icon(canvas, middle, colour),
        }
    }
}
