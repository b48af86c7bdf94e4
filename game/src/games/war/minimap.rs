//! The minimap. It draws the same tile and fog layers under another view, so it uploads nothing.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Frame, Paint, Rect, View};

use super::rules::RUMOUR_RADIUS;
use super::{Board, Detail, Plans, War};
use crate::ui::{BLUE, GOLD, Hud, INK, PAPER, RED};

const MOST_DOTS: usize = 1000;

#[derive(Clone, Copy, Default)]
pub struct Minimap {
    /// In screen pixels.
    pub rect: Rect,
    /// The part of the world that it shows.
    map: Rect,
    /// Screen pixels for each world pixel.
    zoom: f32,
    scale: f32,
}

impl Minimap {
    /// Takes its place in the HUD.
    pub fn new(frame: &mut Frame, hud: &mut Hud, map: Rect) -> Self {
        let rect = hud.minimap(frame, map.size());
        Self { rect, map, zoom: rect.size().x / map.size().x, scale: frame.scale() }
    }

    /// The point of the world that a point of the screen stands for.
    pub fn to_world(self, at: Vec2) -> Vec2 {
        self.map.min + (at - self.rect.min) / self.zoom
    }

    /// `in_view` is the part of the world that the camera shows. It leaves the canvas with the interface's view.
    pub fn draw(self, canvas: &mut Canvas, war: &War, board: &Board, plans: &Plans, in_view: Rect) {
        let interface = View::from_corner(self.scale, canvas.size());
        let place = |world: Vec2| {
            (self.rect.min + (world.clamp(self.map.min, self.map.max) - self.map.min) * self.zoom) / self.scale
        };
        let whole = Rect { min: place(self.map.min), max: place(self.map.max) };
        let layout = board.layout();
        canvas.set_view(interface);
        canvas.rect(whole, Colour::BLACK);
        canvas.set_view(View::pinning(self.map.min, self.rect.min, self.zoom, canvas.size()));
        board.draw_land(canvas, war, Detail::Minimap);

        canvas.set_view(interface);
        let radius = (RUMOUR_RADIUS * board.cell * self.zoom / self.scale).clamp(3.0, 14.0);
        for rumour in war.rumours() {
            let inside = place(layout.to_world(rumour)).max(whole.min + radius).min(whole.max - radius);
            canvas.circle(inside, radius, GOLD.faded(0.15));
            canvas.circle(inside, radius, Paint::outline(GOLD, 1.2));
        }
        let world = war.world();
        let alone = plans.walkers.iter().flat_map(|&id| world.units()[id].route());
        let marching = plans.formations.iter().flat_map(|&(index, _)| world.formations()[index].route());
        for ground in alone.map(|cell| layout.lattice().ground_centre(cell)).chain(marching) {
            canvas.circle(place(layout.to_world(ground)), 0.7, PAPER);
        }
        for bearing in &plans.bearings {
            let to = place(layout.to_world(bearing.to));
            canvas.line(place(bearing.from), to, 1.0, GOLD.faded(0.6));
            canvas.circle(to, 1.6, GOLD);
        }
        for flag in war.flags().iter().filter(|flag| board.shows(war, flag.cell)) {
            let foot = place(layout.centre(flag.cell));
            let cloth = Rect::new(foot - vec2(0.0, 9.0), vec2(7.0, 5.0));
            canvas.rect(cloth.grown(1.0), INK);
            canvas.rect(cloth, if flag.taken { BLUE } else { RED });
            canvas.line(foot, cloth.min, 1.2, PAPER);
        }
        canvas.rect(Rect { min: place(in_view.min), max: place(in_view.max) }, Paint::outline(PAPER.faded(0.8), 1.0));
        // A large army is one patch, which some of its units are enough to draw.
        let count = war.world().units().len();
        let dot = if count == 1 { 2.7 } else { 1.3 };
        for (radius, colour) in [(dot + 1.3, INK), (dot, Colour::WHITE)] {
            board.positions().step_by(count / MOST_DOTS + 1).for_each(|at| canvas.circle(place(at), radius, colour));
        }
    }
}
