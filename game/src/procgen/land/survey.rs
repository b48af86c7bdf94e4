//! Plain A* for the courses of rivers and roads. A seed must always give the same map, and how the `Router` breaks ties
//! may change as it is tuned, so the generator has its own search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fogline_engine::{Cell, Grid};

use crate::nav::Costs;

const STRAIGHT: u64 = 5741;
const DIAGONAL: u64 = 8119;

/// Every cell of a cheapest way, if there is one.
pub fn course(costs: &Costs, start: Cell, goal: Cell) -> Option<Vec<Cell>> {
    let cheapest = u64::from(costs.cheapest().filter(|_| costs.is_open(start) && costs.is_open(goal))?);
    let candidate = |cell: Cell, cost: u64| {
        let apart = (cell.coordinates() - goal.coordinates()).abs().as_u64vec2();
        let remaining = cheapest * (STRAIGHT * apart.max_element() + (DIAGONAL - STRAIGHT) * apart.min_element());
        Reverse((cost + remaining, remaining, cell))
    };
    let mut best = Grid::from_fn(costs.size(), |cell| (if cell == start { 0 } else { u64::MAX }, start));
    let mut open = BinaryHeap::from([candidate(start, 0)]);
    loop {
        let Reverse((_, _, cell)) = open.pop()?;
        if cell == goal {
            let mut cells: Vec<_> =
                std::iter::successors(Some(goal), |&cell| (cell != start).then(|| best[cell].1)).collect();
            cells.reverse();
            return Some(cells);
        }
        for next in costs.steps_from(cell) {
            let length = if next.x == cell.x || next.y == cell.y { STRAIGHT } else { DIAGONAL };
            let cost = best[cell].0 + length * u64::from(costs.weight(next));
            if cost < best[next].0 {
                best[next] = (cost, cell);
                open.push(candidate(next, cost));
            }
        }
    }
}
