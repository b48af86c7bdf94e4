//! Picks where an agent flees to: a breadth-first search of the cells nearby, scored by utility.

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Cell, Grid};

use crate::nav::Costs;

/// How far an agent thinks ahead, in cells.
const HORIZON: i32 = 8;
/// A place is worth its distance from the threat, up to this.
const SAFE: f32 = 12.0;
/// What it is worth besides, in cells, to have nothing but open ground around it, and to lie straight ahead.
const OPEN_GROUND: f32 = 11.0;
const AHEAD: f32 = 1.0;

/// The route to the best place nearby that it can reach before the threat can cut it off.
pub fn escape(costs: &Costs, from: Vec2, heading: Vec2, threat: Vec2) -> Vec<Cell> {
    let (start, margin) = (Cell::containing(from), 0.6 * from.distance(threat).min(1.5));
    let local = |cell: Cell| cell.offset(HORIZON - start.x, HORIZON - start.y);
    let mut is_reached = Grid::filled(UVec2::splat(2 * HORIZON as u32 + 1), false);
    is_reached[local(start)] = true;
    // Each cell, the index of the one before it, and the length of the way there.
    let (mut reached, mut done) = (vec![(start, 0, 0.0)], 0);
    while let Some(&(cell, _, length)) = reached.get(done) {
        for next in costs.steps_from(cell) {
            let length = length + next.centre().distance(if done == 0 { from } else { cell.centre() });
            let is_safe = length <= HORIZON as f32 && next.centre().distance(threat) >= 0.6 * length + margin;
            if is_safe && is_reached.get_mut(local(next)).is_some_and(|seen| !std::mem::replace(seen, true)) {
                reached.push((next, done, length));
            }
        }
        done += 1;
    }
    let worth = |cell: Cell| {
        // Close by, and in long strides, which feel the corners of the field.
        let around = Cell::block(Cell::new(-2, -2), Cell::new(2, 2));
        let samples = around.flat_map(|Cell { x, y }| [cell.offset(x, y), cell.offset(3 * x, 3 * y)]);
        let open = samples.filter(|&near| costs.is_open(near)).count();
        let ahead = (cell.centre() - from).normalize_or_zero().dot(heading);
        cell.centre().distance(threat).min(SAFE) + OPEN_GROUND * open as f32 / 50.0 + AHEAD * ahead
    };
    let best = reached.iter().map(|&(cell, ..)| worth(cell)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    let back = std::iter::successors(best.map(|(index, _)| index), |&index| (index > 0).then(|| reached[index].1));
    let mut route: Vec<Cell> = back.map(|index| reached[index].0).collect();
    route.reverse();
    route
}
