//! What orders look like on the ground: where units are going, and how they will stand.

use fogline_engine::Canvas;
use fogline_engine::glam::Vec2;

use crate::games::army::Pen;
use crate::games::war::{Board, Plans};
use crate::sim::World;
use crate::ui::{GOLD, PAPER};

pub fn orders(canvas: &mut Canvas, pen: &Pen, board: &Board, world: &World, plans: &Plans) {
    let lattice = world.costs().lattice();
    for bearing in &plans.bearings {
        pen.dashes(canvas, bearing.from, bearing.to, GOLD);
        pen.target(canvas, bearing.to, GOLD);
    }
    for &id in &plans.walkers {
        let unit = &world.units()[id];
        let Some(target) = unit.route().next_back() else { continue };
        // Dots belong to the cells, so they stand still as the unit passes over them.
        let centres = || unit.route().map(|cell| lattice.ground_centre(cell));
        for ground in centres().chain(centres().zip(centres().skip(1)).map(|(from, to)| from.midpoint(to))) {
            let opacity = (2.0 * pen.at(ground).distance(board.position(id)) / pen.cell - 0.6).clamp(0.0, 1.0);
            pen.dot(canvas, ground, 0.07, PAPER.faded(opacity));
        }
        pen.target(canvas, lattice.ground_centre(target), GOLD);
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
            pen.target(canvas, to, GOLD);
        }
        ids.iter().for_each(|&id| last_stops[id] = Some(to));
    }
}
