//! World-space markers: the rings that hint at flags, refused orders and the grid of weights.

use std::f32::consts::TAU;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::Lattice;
use fogline_engine::{Canvas, Cell, Colour, Paint, Rect, TextStyle};

use super::rules::RUMOUR_RADIUS;
use super::{Board, War};
use crate::nav::BLOCKED;
use crate::ui::{self, GOLD, INK, PAPER, RED};

/// How long the cross of a refused order shows.
const REFUSAL_SECONDS: f64 = 1.2;
/// On the screen, in points, the smallest cells that get their weight written in, and that get a grid at all.
const CELL_FOR_NUMBERS: f32 = 20.0;
const CELL_FOR_GRID: f32 = 7.0;

/// Draws in the world, with lines and text that keep their size on the screen.
pub struct Markers<'a> {
    pub war: &'a War,
    pub board: &'a Board,
    /// World pixels for each point of the interface.
    pub point: f32,
}

/// An order that had no route.
#[derive(Clone, Copy)]
pub struct Refusal {
    pub cell: Cell,
    pub at_seconds: f64,
}

impl Markers<'_> {
    pub fn rumours(&self, canvas: &mut Canvas) {
        const DASHES: u32 = 36;
        let layout = self.board.layout();
        for rumour in self.war.rumours() {
            let on_ring = |dash: f32| {
                layout.to_world(rumour + on_circle(layout.lattice(), TAU * dash / DASHES as f32) * RUMOUR_RADIUS)
            };
            for dash in (0..DASHES).map(|dash| dash as f32 + (0.4 * self.board.seconds).fract() as f32) {
                canvas.line(on_ring(dash), on_ring(dash + 0.5), 2.0 * self.point, GOLD.faded(0.7));
            }
        }
        let style = TextStyle::new(32.0 * self.point, GOLD.faded(0.7)).bold().anchor(Vec2::splat(0.5));
        for rumour in self.war.rumours() {
            canvas.text("?", layout.to_world(rumour), style);
        }
    }

    pub fn hover(&self, canvas: &mut Canvas, cell: Cell) {
        let costs = self.war.world().costs();
        if cell.is_within(costs.size()) {
            let is_blocked = self.board.shows(self.war, cell) && self.board.weight(self.war, cell) == BLOCKED;
            let colour = if is_blocked { RED } else { PAPER };
            ui::outline(canvas, self.board.layout().corners(cell), 1.5 * self.point, colour.faded(0.55));
        }
    }

    pub fn refusal(&self, canvas: &mut Canvas, refusal: Refusal) {
        let left = (1.0 - (self.board.seconds - refusal.at_seconds) / REFUSAL_SECONDS) as f32;
        if left <= 0.0 {
            return;
        }
        let (opacity, arm) = ((3.0 * left).min(1.0), (0.28 * self.board.cell).max(7.0 * self.point));
        let shake = (28.0 * left).sin() * 3.0 * self.point * left.powi(4);
        let middle = self.board.layout().centre(refusal.cell) + vec2(shake, 0.0);
        let style = TextStyle::new(13.0 * self.point, PAPER.faded(opacity)).bold().anchor(Vec2::splat(0.5));
        let label = middle - vec2(0.0, arm + 18.0 * self.point);
        let plate = Rect::around(label, canvas.text_size("No route", style) + vec2(14.0, 6.0) * self.point);
        canvas.rect(plate, Paint::fill(INK.faded(0.85 * opacity)).rounded(5.0 * self.point));
        for (colour, width) in [(INK, 0.75 * arm), (RED, 0.45 * arm)] {
            for reach in [vec2(arm, arm), vec2(arm, -arm)] {
                canvas.line(middle - reach, middle + reach, width, colour.faded(opacity));
            }
        }
        canvas.text("No route", label, style);
    }

    /// Draws the grid and the weights. Returns whether the cells were large enough for their numbers.
    pub fn weights(&self, canvas: &mut Canvas) -> bool {
        let (cell, costs) = (self.board.cell, self.war.world().costs());
        if cell < CELL_FOR_GRID * self.point {
            return false;
        }
        let (layout, visible) = (self.board.layout(), canvas.view().visible(canvas.size()));
        let shown = layout.cells_around(visible).intersection(costs.size().into());
        let known = || shown.cells().filter(|&cell| self.board.shows(self.war, cell));
        let weight = |cell| self.board.weight(self.war, cell);
        canvas.rect(visible, INK.faded(0.3));
        for cell in known().filter(|&cell| weight(cell) == BLOCKED) {
            self.board.ground.fill(canvas, cell, RED.faded(0.35));
        }
        ui::grid(canvas, layout, costs.size().into(), PAPER.faded(0.3));
        if cell < CELL_FOR_NUMBERS * self.point {
            return false;
        }
        let size = (0.36 * cell).clamp(9.0 * self.point, 20.0 * self.point);
        for at in known() {
            let colour = if weight(at) == BLOCKED { PAPER.faded(0.55) } else { Colour::WHITE };
            let style = TextStyle::new(size, colour).anchor(Vec2::splat(0.5));
            canvas.text(&weight(at).to_string(), layout.centre(at), style);
        }
        true
    }
}

/// A move of length 1 on the ground.
fn on_circle(lattice: Lattice, angle: f32) -> Vec2 {
    Vec2::from_angle(angle) / lattice.length(Vec2::from_angle(angle))
}
