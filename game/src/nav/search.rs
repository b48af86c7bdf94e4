//! A* over any ground, and the memory that both kinds of search keep between queries.

use fogline_map::map::Cell;

use super::bound::Bound;
use super::buckets::FineBuckets;
use super::{Costs, DIAGONAL, STRAIGHT};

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
    /// Says that the bound from a cell will soon be wanted. The index may be anything.
    #[inline(always)]
    pub(super) fn expect(&self, index: usize) {
        if let Some(bound) = &self.landmarks {
            bound.expect(index);
        }
    }

    #[inline(always)]
    pub(super) fn bound_from(&self, cell: Cell, index: usize) -> u64 {
        let lattice = self.costs.lattice();
        let along = lattice.axial(cell) - lattice.axial(self.cell);
        let apart = along.abs().as_u64vec2();
        let distance = match self.costs.has_diagonals() {
            true => STRAIGHT * apart.max_element() + (DIAGONAL - STRAIGHT) * apart.min_element(),
            false => STRAIGHT * apart.max_element().max(along.element_sum().unsigned_abs().into()),
        };
        match &self.landmarks {
            Some(bound) => bound.from(index).max(self.lightest * distance),
            None => self.lightest * distance,
        }
    }
}

/// A query touches only the cells that it searches.
#[derive(Default)]
pub(super) struct Search {
    pub(super) nodes: Vec<Node>,
    pub(super) era: u64,
    pub(super) expansions: u64,
    open: FineBuckets,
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

    /// The cells that the last A* reached, which it then forgets. They all hang together with its start.
    pub(super) fn take_reached(&mut self, costs: &Costs, start: usize) -> Vec<Cell> {
        let (mut reached, mut edge) = (Vec::new(), vec![start]);
        while let Some(index) = edge.pop() {
            if std::mem::replace(&mut self.nodes[index].cost, u64::MAX) < self.era + ERA {
                reached.push(costs.cell(index));
                edge.extend(costs.steps(index));
            }
        }
        reached
    }

    /// The cells of a cheapest route, from the goal back to the start. `BACKWARDS`, it is cheapest in that order.
    pub(super) fn weighted<const BACKWARDS: bool>(&mut self, start: usize, goal: &Goal) -> Option<Vec<Cell>> {
        let (costs, era, nodes) = (goal.costs, self.era, &mut self.nodes[..]);
        // A step adds its own cost to an estimate, and at most that of the step back to the bound.
        let (weights, reach) = (costs.weights().values(), 2 * goal.heaviest * DIAGONAL);
        let first = era + goal.bound_from(costs.cell(start), start).min(u32::MAX.into());
        self.open.restart(first, reach);
        self.open.push(first, start as u32);
        // A bucket is not in order, so the goal's own is gone through to its end.
        while let Some(index) = self.open.pop().map(|index| index as usize)
            && self.open.least() < nodes[goal.index].cost
        {
            let Node { cost: so_far, note, .. } = nodes[index];
            if !std::mem::take(&mut nodes[index].is_open) || so_far + u64::from(note) >= nodes[goal.index].cost {
                continue;
            }
            self.expansions += 1;
            let cell = costs.cell(index);
            let cost = |next: usize, length| so_far + length * u64::from(weights[if BACKWARDS { index } else { next }]);
            for (step, next, length) in
                costs.steps_where(index, costs.corners(), |next, length| cost(next, length) < nodes[next].cost)
            {
                let (cost, node) = (cost(next, length), &mut nodes[next]);
                let note = if node.cost < era + ERA {
                    node.note
                } else {
                    // The search will most likely go on that way.
                    goal.expect((2 * next).wrapping_sub(index));
                    goal.bound_from(costs.neighbour(cell, step), next).min(u32::MAX.into()) as u32
                };
                *node = Node { cost, note, last_step: step as u8, is_open: true };
                self.open.push(cost + u64::from(note), next as u32);
            }
        }
        if nodes[goal.index].cost >= era + ERA {
            return None;
        }
        // Each step's opposite is two places from it.
        let before = |cell: &Cell| {
            let index = costs.index(*cell).filter(|&index| index != start)?;
            Some(costs.neighbour(*cell, (nodes[index].last_step ^ 2).into()))
        };
        Some(std::iter::successors(Some(goal.cell), before).collect())
    }
}
