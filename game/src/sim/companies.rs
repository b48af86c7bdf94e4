//! Clusters the units of one order into companies, by breadth-first search: those that stand near each other on foot.

use std::collections::VecDeque;

use fogline_map::map::Cell;
use glam::{DVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{Order, Ranks, Unit};
use crate::nav::Costs;

/// A unit within this many steps of a company's middle belongs to it.
const NEAR: u32 = 12;
/// So does one within this many steps of a unit that belongs, so a dense army is one company however large.
const TOUCHING: u32 = 3;
/// Each company costs a route. After this many, `NEAR` doubles, so there are never thousands.
const COMPANIES_AT_EACH_SIZE: usize = 16;

/// The unit that is nearest to the mean of their places, and that mean.
pub(super) fn central(units: &[Unit], ids: &[usize]) -> Option<(usize, Vec2)> {
    let mean = (ids.iter().map(|&id| units[id].position().as_dvec2()).sum::<DVec2>() / ids.len() as f64).as_vec2();
    let distance = |&id: &usize| units[id].position().distance_squared(mean);
    Some((ids.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))?, mean))
}

/// Takes the company with this `number` out of those `left` of `all` units. Its ids keep their order. It also gives its work, in cells.
pub(super) fn take(
    costs: &Costs,
    units: &[Unit],
    left: &mut Vec<usize>,
    number: usize,
    all: usize,
    order: Order,
) -> (Vec<usize>, u64) {
    let Some((middle, _)) = central(units, left) else { return (Vec::new(), 0) };
    // No company is longer than any formation of its units could be, or its front would wait for its rear.
    let half_length = Ranks::new(order.shape, all, order.files).half_size().max_element();
    let farthest = NEAR + (2 * all.isqrt() as u32).max(half_length as u32);
    let near = NEAR << (number / COMPANIES_AT_EACH_SIZE).min(16);
    let mut is_reached = left.iter().map(|&id| (units[id].cell(), false)).collect();
    let work = 2 * reach(costs, units[middle].cell(), near, farthest.max(near), &mut is_reached) + left.len();
    (left.extract_if(.., |id| is_reached[&units[*id].cell()]).collect(), work as u64)
}

/// Marks the occupied cells that belong with `start`, and returns how many cells it has searched.
fn reach(costs: &Costs, start: Cell, near: u32, farthest: u32, occupied: &mut FxHashMap<Cell, bool>) -> usize {
    let mut unreached = occupied.len();
    // How many more steps the search may take from each cell.
    let mut spare = FxHashMap::from_iter([(start, near)]);
    let mut frontier = VecDeque::from([(start, 0)]);
    while let Some((cell, steps)) = frontier.pop_front().filter(|_| unreached > 0) {
        let mut own = spare[&cell];
        if let Some(is_reached) = occupied.get_mut(&cell) {
            unreached -= usize::from(!std::mem::replace(is_reached, true));
            own = own.max(TOUCHING);
        }
        if own == 0 || steps == farthest {
            continue;
        }
        for next in costs.steps_from(cell) {
            if spare.get(&next).is_none_or(|&known| known < own - 1) {
                spare.insert(next, own - 1);
                frontier.push_back((next, steps + 1));
            }
        }
    }
    spare.len()
}
