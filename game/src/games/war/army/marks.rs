//! What orders look like on the ground: who is selected, where they are going, and how they will stand.

use fogline_engine::glam::Vec2;
use fogline_engine::map::Lattice;
use fogline_engine::{Canvas, Cell, Colour, Paint, Rect};

use crate::games::war::{Board, Markers, Plans, War};
use crate::sim::{Order, Ranks, World};
use crate::ui::{GOLD, INK, PAPER};

/// Draws at places on the ground. Sizes are in cells, but never so small that they vanish from afar.
pub struct Pen<'a> {
    board: &'a Board,
    point: f32,
}

impl<'a> Pen<'a> {
    pub fn new(markers: &Markers<'a>) -> Self {
        Self { board: markers.board, point: markers.point }
    }

    fn size(&self, cells: f32) -> f32 {
        (cells * self.board.cell).max(self.point * (16.0 * cells).clamp(0.8, 6.0))
    }

    fn at(&self, ground: Vec2) -> Vec2 {
        self.board.layout().to_world(ground)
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

    /// Draws a line from where a unit is drawn.
    pub fn line_from(&self, canvas: &mut Canvas, id: usize, to: Vec2, width: f32, colour: Colour) {
        canvas.line(self.board.position(id), self.at(to), self.size(width), colour);
    }

    /// The visible cells, or none when zoomed so far out that a mark in each would be a blur.
    pub fn cells_in_view(&self, canvas: &Canvas) -> impl Iterator<Item = Cell> + use<> {
        let cells = self.board.layout().cells_around(canvas.view().visible(canvas.size())).cells();
        cells.take(if self.board.cell < 9.0 * self.point { 0 } else { usize::MAX })
    }

    /// A straight line from a point of the world. The dashes are counted from its end, so they stand still as it shortens.
    fn dashes(&self, canvas: &mut Canvas, from: Vec2, to: Vec2) {
        const MOST_DASHES: usize = 256;
        let end = self.at(to);
        let (way, length) = (from - end).normalize_and_length();
        let pitch = (0.6 * self.board.cell).max(10.0 * self.point).max(length / MOST_DASHES as f32);
        let last = length - 0.5 * self.board.cell;
        for start in (1..).map(|dash| dash as f32 * pitch).take_while(|&start| start < last) {
            let [near, far] = [start, last.min(start + 0.5 * pitch)].map(|along| end + way * along);
            canvas.line(near, far, self.size(0.13), INK.faded(0.5));
            canvas.line(near, far, self.size(0.06), GOLD.faded(0.85));
        }
    }

    fn target(&self, canvas: &mut Canvas, ground: Vec2) {
        let radius = 0.4 * (1.0 + 0.08 * (6.0 * self.board.seconds).sin() as f32);
        self.ring(canvas, ground, radius + 0.035, 0.15, INK.faded(0.6));
        self.ring(canvas, ground, radius, 0.085, GOLD);
    }
}

pub fn selected(canvas: &mut Canvas, pen: &Pen, ids: &[usize]) {
    let (size, visible) =
        (Vec2::new(0.9, 0.6) * pen.board.cell, canvas.view().visible(canvas.size()).grown(pen.board.cell));
    let paint = Paint::outline(PAPER.faded(0.85), pen.size(0.045)).rounded(size.y / 2.0);
    for feet in ids.iter().map(|&id| pen.board.position(id)).filter(|&feet| visible.contains(feet)) {
        canvas.rect(Rect::around(feet, size), paint);
    }
}

pub fn orders(canvas: &mut Canvas, pen: &Pen, world: &World, plans: &Plans) {
    let lattice = world.costs().lattice();
    for bearing in &plans.bearings {
        pen.dashes(canvas, bearing.from, bearing.to);
        pen.target(canvas, bearing.to);
    }
    for &id in &plans.walkers {
        let unit = &world.units()[id];
        let Some(target) = unit.route().next_back() else { continue };
        // Dots belong to the cells, so they stand still as the unit passes over them.
        let centres = || unit.route().map(|cell| lattice.ground_centre(cell));
        for ground in centres().chain(centres().zip(centres().skip(1)).map(|(from, to)| from.midpoint(to))) {
            let opacity =
                (2.0 * pen.at(ground).distance(pen.board.position(id)) / pen.board.cell - 0.6).clamp(0.0, 1.0);
            pen.dot(canvas, ground, 0.07, PAPER.faded(opacity));
        }
        pen.target(canvas, lattice.ground_centre(target));
    }
    for formation in plans.formations.iter().map(|&(index, _)| &world.formations()[index]) {
        formation.route().for_each(|ground| pen.dot(canvas, ground, 0.06, PAPER.faded(0.7)));
        formation.members().for_each(|member| {
            pen.chevron(canvas, member.halt() + 0.1 * formation.facing(), 0.16 * formation.facing(), 0.07, GOLD)
        });
    }
    // Each queued order is joined to the one before it.
    let mut last_stops: Vec<Option<Vec2>> = Vec::new();
    for (ids, order) in world.queued() {
        last_stops.resize(world.units().len(), None);
        let (first, to) = (&world.units()[ids[0]], lattice.ground_centre(order.to));
        let from = last_stops[ids[0]].or(first.aim().map(|cell| lattice.ground_centre(cell)));
        let is_bearing = from.is_none() && ids.iter().all(|&id| world.units()[id].order().is_none());
        if !is_bearing {
            pen.line(canvas, from.unwrap_or(first.position()), to, 0.05, GOLD.faded(0.6));
            pen.target(canvas, to);
        }
        ids.iter().for_each(|&id| last_stops[id] = Some(to));
    }
}

/// How `count` units would stand, while the player drags.
pub fn preview(canvas: &mut Canvas, pen: &Pen, war: &War, order: Order, count: usize) {
    /// Fitting more than this to the ground in every frame would be felt.
    const MOST_FITTED: usize = 1000;
    let (costs, facing) = (war.world().costs(), order.facing.unwrap_or(Vec2::X));
    let (ranks, centre) = (Ranks::new(order.shape, count, order.files), costs.lattice().ground_centre(order.to));
    let can_fit = costs.lattice() == Lattice::Square && costs.is_open(order.to) && count <= MOST_FITTED;
    let fitted = can_fit.then(|| ranks.fitted(costs, centre, facing)).filter(|places| {
        // Fitting looks at the ground out to its farthest place, and a little way round what is in between.
        let reach = places.iter().map(|place| place.distance(centre)).fold(ranks.half_size().length(), f32::max);
        let mut around = Lattice::Square.disc(order.to, (1.1 * reach) as u16 + 5);
        pen.board.shows_all(war) || around.all(|cell| !cell.is_within(costs.size()) || war.has_seen(cell))
    });
    let places = fitted.unwrap_or_else(|| ranks.placed(centre, facing).collect());
    places.into_iter().take(count).for_each(|place| pen.dot(canvas, place, 0.16, GOLD.faded(0.9)));
    let tip = centre + facing * (ranks.half_size().x + 1.6);
    pen.chevron(canvas, tip, 0.7 * facing, 0.26, INK.faded(0.6));
    pen.chevron(canvas, tip, 0.7 * facing, 0.15, GOLD);
}
