//! The toolbar at the bottom left. All lengths are in points, unless they come from the pointer.

use std::marker::PhantomData;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Frame, Paint, Rect, Switch, TextStyle};

use super::{GOLD, HELP_HEIGHT, MARGIN, PAPER, panel};

const BUTTON_HEIGHT: f32 = 56.0;
const PADDING: f32 = 5.0;
const TITLE: f32 = 22.0;

/// What a game's buttons do.
pub trait Tool: Copy + PartialEq + 'static {
    /// Each tool, with its key and its name.
    const ALL: &[(Self, Switch, &str)];
    const COLUMNS: usize;
    const WIDTH: f32;

    fn draw_icon(self, canvas: &mut Canvas, middle: Vec2, colour: Colour);
}

pub fn route_icon(canvas: &mut Canvas, middle: Vec2, colour: Colour) {
    let corners = [vec2(-11.0, 7.0), vec2(-3.0, -6.0), vec2(4.0, 4.0), vec2(11.0, -7.0)].map(|at| middle + at);
    corners.array_windows().for_each(|&[from, to]| canvas.line(from, to, 1.5, colour));
    corners.into_iter().for_each(|corner| canvas.circle(corner, 2.8, colour));
}

#[derive(Clone, Copy)]
pub struct Toolbar<T> {
    /// `None` while it is hidden.
    rect: Option<Rect>,
    scale: f32,
    tools: PhantomData<T>,
}

impl<T> Default for Toolbar<T> {
    fn default() -> Self {
        Self { rect: None, scale: 1.0, tools: PhantomData }
    }
}

impl<T: Tool> Toolbar<T> {
    /// It ends before the pixel `right`, and is hidden if that leaves too little room.
    pub fn new(frame: &Frame, right: f32, is_wanted: bool) -> Self {
        let (scale, rows) = (frame.scale(), T::ALL.len().div_ceil(T::COLUMNS) as f32);
        let full = vec2(T::WIDTH * T::COLUMNS as f32, BUTTON_HEIGHT * rows + TITLE) + 2.0 * PADDING;
        let size = full.with_x(full.x.min(right / scale - 2.0 * MARGIN));
        let corner = vec2(MARGIN, frame.size().y as f32 / scale - HELP_HEIGHT - MARGIN - size.y);
        Self { rect: (is_wanted && size.x > 0.75 * full.x).then(|| Rect::new(corner, size)), scale, tools: PhantomData }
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

    pub fn tool_at(self, pointer: Vec2) -> Option<T> {
        let index = self.buttons().position(|button| button.contains(pointer / self.scale))?;
        Some(T::ALL[index].0)
    }

    pub fn draw(self, frame: &mut Frame, title: &str, is_on: impl Fn(T) -> bool) {
        let Some(rect) = self.rect else { return };
        panel(frame, rect, 1.0);
        frame.text(title, rect.min + vec2(2.0 * PADDING, PADDING + 2.0), TextStyle::new(13.0, PAPER).bold());
        let hovered = frame.input().pointer().and_then(|pointer| self.tool_at(pointer));
        for (button, &(tool, key, name)) in self.buttons().zip(T::ALL) {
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
            let size = vec2((rect.size().x - 2.0 * PADDING) / T::COLUMNS as f32, BUTTON_HEIGHT);
            let place = |index: usize| vec2((index % T::COLUMNS) as f32, (index / T::COLUMNS) as f32);
            (0..T::ALL.len())
                .map(move |index| Rect::new(rect.min + PADDING + Vec2::Y * TITLE + place(index) * size, size))
        })
    }
}
