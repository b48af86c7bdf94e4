//! The row of buttons at the bottom left. All lengths are in points, unless they come from the pointer.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Frame, Paint, Rect, TextStyle};

use crate::sim::{Ranks, Shape};
use crate::ui::{self, GOLD, HELP_HEIGHT, MARGIN, PAPER};

const BUTTON: Vec2 = vec2(66.0, 56.0);
const PADDING: f32 = 5.0;
const TITLE: f32 = 22.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Shape(Shape),
    Stop,
    /// Many desktops take Alt+click for themselves.
    Obstacle,
    Overlay,
}

const TOOLS: [(Tool, char, &str); 7] = [
    (Tool::Shape(Shape::Block), 'B', "Block"),
    (Tool::Shape(Shape::Line), 'L', "Line"),
    (Tool::Shape(Shape::Column), 'C', "Column"),
    (Tool::Shape(Shape::Wedge), 'W', "Wedge"),
    (Tool::Stop, 'S', "Stop"),
    (Tool::Obstacle, 'X', "Obstacle"),
    (Tool::Overlay, 'O', "Overlay"),
];

impl Tool {
    pub fn with_key(letter: char) -> Option<Self> {
        TOOLS.into_iter().find(|(_, key, _)| key.eq_ignore_ascii_case(&letter)).map(|(tool, ..)| tool)
    }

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
            Self::Overlay => {
                let corners =
                    [vec2(-11.0, 7.0), vec2(-3.0, -6.0), vec2(4.0, 4.0), vec2(11.0, -7.0)].map(|at| middle + at);
                corners.array_windows().for_each(|&[from, to]| canvas.line(from, to, 1.5, colour));
                corners.into_iter().for_each(|corner| canvas.circle(corner, 2.8, colour));
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Toolbar {
    /// `None` while it is hidden.
    rect: Option<Rect>,
    scale: f32,
}

impl Default for Toolbar {
    fn default() -> Self {
        Self { rect: None, scale: 1.0 }
    }
}

impl Toolbar {
    /// It ends before the pixel `right`, and is hidden if that leaves too little room.
    pub fn new(frame: &Frame, right: f32, is_wanted: bool) -> Self {
        let (scale, full) = (frame.scale(), vec2(BUTTON.x * TOOLS.len() as f32, BUTTON.y + TITLE) + 2.0 * PADDING);
        let size = full.with_x(full.x.min(right / scale - 2.0 * MARGIN));
        let corner = vec2(MARGIN, frame.size().y as f32 / scale - HELP_HEIGHT - MARGIN - size.y);
        Self { rect: (is_wanted && size.x > 0.75 * full.x).then(|| Rect::new(corner, size)), scale }
    }

    pub fn scale(self) -> f32 {
        self.scale
    }

    pub fn height(self) -> f32 {
        self.rect.map_or(0.0, |rect| rect.size().y + MARGIN)
    }

    pub fn covers(self, pointer: Vec2) -> bool {
        self.rect.is_some_and(|rect| rect.contains(pointer / self.scale))
    }

    pub fn tool_at(self, pointer: Vec2) -> Option<Tool> {
        self.buttons().zip(TOOLS).find(|(button, _)| button.contains(pointer / self.scale)).map(|(_, (tool, ..))| tool)
    }

    pub fn draw(self, frame: &mut Frame, title: &str, is_on: impl Fn(Tool) -> bool) {
        let Some(rect) = self.rect else { return };
        ui::panel(frame, rect, 1.0);
        frame.text(title, rect.min + vec2(2.0 * PADDING, PADDING + 2.0), TextStyle::new(13.0, PAPER).bold());
        let hovered = frame.input().pointer().and_then(|pointer| self.tool_at(pointer));
        for (button, (tool, key, name)) in self.buttons().zip(TOOLS) {
            let (button, colour) = (button.grown(-2.0), if is_on(tool) { GOLD } else { PAPER });
            frame.rect(button, Paint::fill(colour.faded(if hovered == Some(tool) { 0.2 } else { 0.07 })).rounded(5.0));
            if is_on(tool) {
                frame.rect(button, Paint::outline(GOLD, 1.5).rounded(5.0));
            }
            tool.draw_icon(frame, button.centre() - Vec2::Y * 7.0, colour);
            frame.text(name, button.centre() + Vec2::Y * 16.0, TextStyle::new(11.0, colour).anchor(Vec2::splat(0.5)));
            frame.text(&key.to_string(), button.min + vec2(4.0, 2.0), TextStyle::new(10.0, GOLD).bold());
        }
    }

    fn buttons(self) -> impl Iterator<Item = Rect> {
        self.rect.into_iter().flat_map(|rect| {
            let (first, size) = (
                rect.min + PADDING + Vec2::Y * TITLE,
                BUTTON.with_x((rect.size().x - 2.0 * PADDING) / TOOLS.len() as f32),
            );
            (0..TOOLS.len()).map(move |index| Rect::new(first + Vec2::X * size.x * index as f32, size))
        })
    }
}
