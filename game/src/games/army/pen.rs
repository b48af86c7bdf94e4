//! Marks on the ground: dots, rings and dashes, and what they show of orders.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::{Lattice, Layout};
use fogline_engine::{Canvas, Cell, Colour, Paint, Rect};

use crate::games::map_view::MapView;
use crate::nav::Costs;
use crate::sim::{Order, Ranks};
use crate::ui::{GOLD, INK};

/// Draws at places on the ground. Sizes are in cells, but never so small that they vanish from afar.
pub struct Pen<'a> {
    layout: &'a Layout,
    /// The side of a cell, and a point of the interface, in world pixels.
    pub cell: f32,
    pub point: f32,
    /// Time for animations.
    seconds: f64,
}

impl<'a> Pen<'a> {
    pub fn new(ground: &'a MapView, point: f32, seconds: f64) -> Self {
        Self { layout: &ground.visuals.layout, cell: ground.cell, point, seconds }
    }

    pub fn size(&self, cells: f32) -> f32 {
        (cells * self.cell).max(self.point * (16.0 * cells).clamp(0.8, 6.0))
    }

    pub fn at(&self, ground: Vec2) -> Vec2 {
        self.layout.to_world(ground)
    }

    pub fn dot(&self, canvas: &mut Canvas, ground: Vec2, radius: f32, colour: Colour) {
        let opacity = f32::from(colour.0[3]) / 255.0;
        canvas.circle(self.at(ground), 1.5 * self.size(radius), INK.faded(0.6 * opacity));
        canvas.circle(self.at(ground), self.size(radius), colour);
    }

    pub fn ring(&self, canvas: &mut Canvas, ground: Vec2, radius: f32, width: f32, colour: Colour) {
        canvas.circle(self.at(ground), self.size(radius), Paint::outline(colour, self.size(width)));
    }

    pub fn line(&self, canvas: &mut Canvas, from: Vec2, to: Vec2, width: f32, colour: Colour) {
        canvas.line(self.at(from), self.at(to), self.size(width), colour);
    }

    /// An arrowhead with its tip at `tip`, and `way` long.
    pub fn chevron(&self, canvas: &mut Canvas, tip: Vec2, way: Vec2, width: f32, colour: Colour) {
        for side in [-1.0, 1.0] {
            self.line(canvas, tip, tip - way + way.perp() * side, width, colour);
        }
    }

    /// Draws a line from a point of the world.
    pub fn line_from(&self, canvas: &mut Canvas, from: Vec2, to: Vec2, width: f32, colour: Colour) {
        canvas.line(from, self.at(to), self.size(width), colour);
    }

    /// The visible cells, or none when zoomed so far out that a mark in each would be a blur.
    pub fn cells_in_view(&self, canvas: &Canvas) -> impl Iterator<Item = Cell> + use<> {
        let cells = self.layout.cells_around(canvas.view().visible(canvas.size())).cells();
        cells.take(if self.cell < 9.0 * self.point { 0 } else { usize::MAX })
    }

    /// A straight line from a point of the world. The dashes are counted from its end, so they stand still as it shortens.
    pub fn dashes(&self, canvas: &mut Canvas, from: Vec2, to: Vec2, colour: Colour) {
        const MOST_DASHES: usize = 256;
        let end = self.at(to);
        let (way, length) = (from - end).normalize_and_length();
        let pitch = (0.6 * self.cell).max(10.0 * self.point).max(length / MOST_DASHES as f32);
        let last = length - 0.5 * self.cell;
        for start in (1..).map(|dash| dash as f32 * pitch).take_while(|&start| start < last) {
            let [near, far] = [start, last.min(start + 0.5 * pitch)].map(|along| end + way * along);
            canvas.line(near, far, self.size(0.13), INK.faded(0.5));
            canvas.line(near, far, self.size(0.06), colour.faded(0.85));
        }
    }

    pub fn target(&self, canvas: &mut Canvas, ground: Vec2, colour: Colour) {
        let radius = 0.4 * (1.0 + 0.08 * (6.0 * self.seconds).sin() as f32);
        self.ring(canvas, ground, radius + 0.035, 0.15, INK.faded(0.6));
        self.ring(canvas, ground, radius, 0.085, colour);
    }

    /// A small flag.
    pub fn pennant(&self, canvas: &mut Canvas, ground: Vec2, colour: Colour) {
        let (foot, height) = (self.at(ground), self.cell.max(20.0 * self.point));
        canvas.line(foot, foot - Vec2::Y * height, 0.1 * height, INK);
        canvas.polygon(
            [vec2(0.0, -1.0), vec2(0.65, -0.76), vec2(0.0, -0.52)].map(|corner| foot + corner * height),
            colour,
        );
    }

    /// Draws a ring at the `feet` of each unit, which are in the world.
    pub fn selected(&self, canvas: &mut Canvas, feet: impl Iterator<Item = Vec2>, colour: Colour) {
        let (size, visible) = (vec2(0.9, 0.6) * self.cell, canvas.view().visible(canvas.size()).grown(self.cell));
        let paint = Paint::outline(colour, self.size(0.045)).rounded(size.y / 2.0);
        for feet in feet.filter(|&feet| visible.contains(feet)) {
            canvas.rect(Rect::around(feet, size), paint);
        }
    }

    /// How `count` units would stand. They are fitted to the ground if `is_known` says that it is, to so many cells from the target.
    pub fn preview(
        &self,
        canvas: &mut Canvas,
        costs: &Costs,
        order: Order,
        count: usize,
        is_known: impl Fn(u16) -> bool,
    ) {
        /// Fitting more than this to the ground in every frame would be felt.
        const MOST_FITTED: usize = 1000;
        let facing = order.facing.unwrap_or(Vec2::X);
        let (ranks, centre) = (Ranks::new(order.shape, count, order.files), costs.lattice().ground_centre(order.to));
        let can_fit = costs.lattice() == Lattice::Square && costs.is_open(order.to) && count <= MOST_FITTED;
        let fitted = can_fit.then(|| ranks.fitted(costs, centre, facing)).filter(|places| {
            // Fitting looks at the ground out to its farthest place, and a little way round what is in between.
            let reach = places.iter().map(|place| place.distance(centre)).fold(ranks.half_size().length(), f32::max);
            is_known((1.1 * reach) as u16 + 5)
        });
        let places = fitted.unwrap_or_else(|| ranks.placed(centre, facing).collect());
        places.into_iter().take(count).for_each(|place| self.dot(canvas, place, 0.16, GOLD.faded(0.9)));
        let tip = centre + facing * (ranks.half_size().x + 1.6);
        self.chevron(canvas, tip, 0.7 * facing, 0.26, INK.faded(0.6));
        self.chevron(canvas, tip, 0.7 * facing, 0.15, GOLD);
    }
}
