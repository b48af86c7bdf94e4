//! A* over any ground, and the memory that both kinds of search keep between queries.

use fogline_engine::Cell;

use super::buckets::SortedBuckets;
use super::landmarks::Bound;
use super::{Costs, DIAGONAL, STRAIGHT};

/// Buckets are this many times narrower than the lightest step, as long as that makes no more than `MOST_BUCKETS`.
const BUCKETS_PER_STEP: u64 = 16;
const MOST_BUCKETS: u64 = 8192;
/// No route on the largest map costs 2⁴⁸.
const ERA: u64 = 1 << 48;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// With the query's era added. Each query has a lower one, so whatever an earlier one left is too high to matter.
    pub(super) cost: u64,
    /// A*: the bound on the rest of the way. Jump points: the cell that it was reached from.
    pub(super) note: u32,
    pub(super) last_step: u8,
    pub(super) is_open: bool,
}

/// A query's end, and a cost to it that is never too high.
pub(super) struct Goal<'a> {
    pub(super) cell: Cell,
    pub(super) index: usize,
    pub(super) costs: &'a Costs,
    pub(super) lightest: u64,
    pub(super) heaviest: u64,
    pub(super) landmarks: Option<Bound<'a>>,
}

impl Goal<'_> {
    #[inline]
    pub(super) fn bound_from(&self, cell: Cell, index: usize) -> u64 {
        let lattice = self.costs.lattice();
        let along = lattice.axial(cell) - lattice.axial(self.cell);
        let apart = along.abs().as_u64vec2();
        let distance = match self.costs.has_diagonals() {
            true => STRAIGHT * apart.max_element() + (DIAGONAL - STRAIGHT) * apart.min_element(),
            false => STRAIGHT * apart.max_element().max(along.element_sum().unsigned_abs().into()),
        };
        (self.lightest * distance).max(self.landmarks.as_ref().map_or(0, |bound| bound.from(index)))
    }
}

/// A query touches only the cells that it searches.
#[derive(Default)]
pub(super) struct Search {
    pub(super) nodes: Vec<Node>,
    pub(super) era: u64,
    pub(super) expansions: u64,
    open: SortedBuckets,
}

impl Search {
    pub(super) fn begin(&mut self, costs: &Costs, start: usize) {
        if self.era == 0 {
            (self.nodes, self.era) =
                (vec![Node { cost: u64::MAX, ..Node::default() }; costs.cell_count()], u64::MAX / ERA * ERA);
        }
        self.era -= ERA;
        self.nodes[start] = Node { cost: self.era, is_open: true, ..Node::default() };
    }

    /// The cells of a cheapest route.
    pub(super) fn weighted(&mut self, start: usize, goal: &Goal) -> Option<Vec<Cell>> {
        let (costs, era, nodes) = (goal.costs, self.era, &mut self.nodes[..]);
        // A step adds its own cost to an estimate, and at most that of the step back to the bound.
        let (weights, reach) = (costs.weights().values(), 2 * goal.heaviest * DIAGONAL);
        let bound = |cell, index| goal.bound_from(cell, index).try_into().unwrap_or(u32::MAX);
        let first = era + u64::from(bound(costs.cell(start), start));
        self.open.restart(first, (goal.lightest * STRAIGHT / BUCKETS_PER_STEP).max(2 * reach / MOST_BUCKETS), reach);
        self.open.push(first, 0, start);
        loop {
            let index = self.open.pop()?;
            if index == goal.index {
                break;
            }
            if !std::mem::take(&mut nodes[index].is_open) {
                continue;
            }
            self.expansions += 1;
            let (cell, so_far) = (costs.cell(index), nodes[index].cost);
            let cost = |next: usize, length| so_far + length * u64::from(weights[next]);
            for (step, next, length) in
                costs.steps_where(index, costs.corners(), |next, length| cost(next, length) < nodes[next].cost)
            {
                let (cost, node) = (cost(next, length), &mut nodes[next]);
                let note = if node.cost < era + ERA { node.note } else { bound(costs.neighbour(cell, step), next) };
                *node = Node { cost, note, last_step: step as u8, is_open: true };
                self.open.push(cost + u64::from(note), note, next);
            }
        }
        // Each step's opposite is two places from it.
        let before = |cell: &Cell| {
            let index = costs.index(*cell).filter(|&index| index != start)?;
            Some(costs.neighbour(*cell, (nodes[index].last_step ^ 2).into()))
        };
        let mut cells: Vec<_> = std::iter::successors(Some(goal.cell), before).collect();
        cells.reverse();
        Some(cells)
    }
}
