//! The minimap. It draws the same tile and fog layers under another view, so it uploads nothing.

use fogline_engine::glam::Vec2;
use fogline_engine::{Button, Canvas, Colour, Frame, Input, Rect, View};

use crate::ui::Hud;

#[derive(Clone, Copy, Default)]
pub struct Minimap {
    /// In screen pixels.
    pub rect: Rect,
    /// The part of the world that it shows.
    map: Rect,
    /// Screen pixels for each world pixel.
    zoom: f32,
    scale: f32,
    is_dragged: bool,
}

impl Minimap {
    /// Takes its place in the HUD, and has `land` draw in it. It leaves the frame with the interface's view.
    pub fn show(&mut self, frame: &mut Frame, hud: &mut Hud, map: Rect, land: impl FnOnce(&mut Canvas)) {
        let rect = hud.minimap(frame, map.size());
        *self = Self { rect, map, zoom: rect.size().x / map.size().x, scale: frame.scale(), ..*self };
        let interface = View::from_corner(self.scale, frame.size());
        frame.set_view(interface);
        frame.rect(self.area(map), Colour::BLACK);
        frame.set_view(View::pinning(map.min, rect.min, self.zoom, frame.size()));
        land(frame);
        frame.set_view(interface);
    }

    /// The point of the world that a point of the screen stands for.
    pub fn to_world(self, at: Vec2) -> Vec2 {
        self.map.min + (at - self.rect.min) / self.zoom
    }

    /// Where a point of the world is on it, in points.
    pub fn place(self, world: Vec2) -> Vec2 {
        (self.rect.min + (world.clamp(self.map.min, self.map.max) - self.map.min) * self.zoom) / self.scale
    }

    pub fn area(self, world: Rect) -> Rect {
        Rect { min: self.place(world.min), max: self.place(world.max) }
    }

    /// A length in the world, in points.
    pub fn length(self, world: f32) -> f32 {
        world * self.zoom / self.scale
    }

    /// The point of the world that the player clicks on or drags to. Call it in each frame.
    pub fn pointed_at(&mut self, input: &Input) -> Option<Vec2> {
        let click = input.clicks().iter().rfind(|click| click.button == Button::Left && self.rect.contains(click.at));
        self.is_dragged = (self.is_dragged || click.is_some()) && input.held(Button::Left);
        input.pointer().filter(|_| self.is_dragged).or(click.map(|click| click.at)).map(|at| self.to_world(at))
    }
}
