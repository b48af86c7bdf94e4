//! A* over weighted cells, and the nodes and the heuristic that it shares with jump point search.

use fogline_map::map::Cell;

use super::bucket_queue::FineBucketQueue;
use super::heuristic::LandmarkHeuristic;
use super::{Costs, DIAGONAL, STRAIGHT};

/// The step from one generation to the next. No route on the largest map costs this much.
const GENERATION: u64 = 1 << 48;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The cost from the start, plus the query's generation. Generations count down, so what an earlier query left
    /// is always too high, and nodes never need clearing.
    pub(super) g_cost: u64,
    /// A* caches the heuristic here, and jump point search keeps the parent's index.
    pub(super) h_or_parent: u32,
    pub(super) last_step: u8,
    pub(super) is_open: bool,
}

/// The end of a query, and what its heuristic needs.
pub(super) struct Goal<'a> {
    pub(super) cell: Cell,
    pub(super) index: usize,
    pub(super) costs: &'a Costs,
    pub(super) lightest: u64,
    pub(super) heaviest: u64,
    pub(super) landmarks: Option<LandmarkHeuristic<'a>>,
}

impl<'a> Goal<'a> {
    pub(super) fn new(costs: &'a Costs, index: usize, landmarks: Option<LandmarkHeuristic<'a>>) -> Self {
        let (lightest, heaviest) = costs.weight_range();
        Self { cell: costs.cell(index), index, costs, lightest, heaviest, landmarks }
    }

    /// Starts to load what the heuristic needs for a cell. An index out of range is harmless.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        if let Some(landmarks) = &self.landmarks {
            landmarks.prefetch(index);
        }
    }

    /// The larger of the ALT estimate and the octile or hexagonal distance at the lightest weight.
    #[inline(always)]
    pub(super) fn heuristic(&self, cell: Cell, index: usize) -> u64 {
        let lattice = self.costs.lattice();
        let along = lattice.axial(cell) - lattice.axial(self.cell);
        let apart = along.abs().as_u64vec2();
        let distance = match self.costs.has_diagonals() {
            true => STRAIGHT * apart.max_element() + (DIAGONAL - STRAIGHT) * apart.min_element(),
            false => STRAIGHT * apart.max_element().max(along.element_sum().unsigned_abs().into()),
        };
        (self.lightest * distance).max(self.landmarks.as_ref().map_or(0, |landmarks| landmarks.estimate(index)))
    }
}

/// Memory that is reused between queries, so that each touches only the cells that it searches.
#[derive(Default)]
pub(super) struct Search {
    pub(super) nodes: Vec<Node>,
    pub(super) generation: u64,
    pub(super) expansions: u64,
    open: FineBucketQueue,
}

impl Search {
    pub(super) fn begin(&mut self, costs: &Costs, start: usize) {
        if self.generation == 0 {
            self.nodes = vec![Node { g_cost: u64::MAX, ..Node::default() }; costs.cell_count()];
            self.generation = u64::MAX / GENERATION * GENERATION;
        }
        self.generation -= GENERATION;
        self.nodes[start] = Node { g_cost: self.generation, is_open: true, ..Node::default() };
    }

    /// The cells that the last A* reached, which it then forgets. They are connected, so a flood fill finds them.
    pub(super) fn take_reached(&mut self, costs: &Costs, start: usize) -> Vec<Cell> {
        let (mut reached, mut frontier) = (Vec::new(), vec![start]);
        while let Some(index) = frontier.pop() {
            if std::mem::replace(&mut self.nodes[index].g_cost, u64::MAX) < self.generation + GENERATION {
                reached.push(costs.cell(index));
                frontier.extend(costs.steps(index));
            }
        }
        reached
    }

    /// The cells of a cheapest route, from the goal back to the start. With `BACKWARDS`, it is cheapest in that order.
    pub(super) fn a_star<const BACKWARDS: bool>(&mut self, start: usize, goal: &Goal) -> Option<Vec<Cell>> {
        let (costs, generation, nodes) = (goal.costs, self.generation, &mut self.nodes[..]);
        // A step raises the f-cost by its own cost, and by at most that of the step back in the heuristic.
        let (weights, reach) = (costs.weights().values(), 2 * goal.heaviest * DIAGONAL);
        let first = generation + goal.heuristic(costs.cell(start), start).min(u32::MAX.into());
        self.open.restart(first, reach);
        self.open.push(first, start as u32);
        // A bucket is not sorted, so the goal's own must be emptied.
        while let Some(index) = self.open.pop().map(|index| index as usize)
            && self.open.least() < nodes[goal.index].g_cost
        {
            let Node { g_cost, h_or_parent: h_cost, .. } = nodes[index];
            if !std::mem::take(&mut nodes[index].is_open) || g_cost + u64::from(h_cost) >= nodes[goal.index].g_cost {
                continue;
            }
            self.expansions += 1;
            let cell = costs.cell(index);
            let cost = |next: usize, length| g_cost + length * u64::from(weights[if BACKWARDS { index } else { next }]);
            let is_cheaper = |next: usize, length| cost(next, length) < nodes[next].g_cost;
            for (step, next, length) in costs.steps_where(index, is_cheaper) {
                let node = &mut nodes[next];
                let h_cost = if node.g_cost < generation + GENERATION {
                    node.h_or_parent
                } else {
                    // The search will most likely go on that way.
                    goal.prefetch((2 * next).wrapping_sub(index));
                    goal.heuristic(costs.neighbour(cell, step), next).min(u32::MAX.into()) as u32
                };
                *node = Node { g_cost: cost(next, length), h_or_parent: h_cost, last_step: step as u8, is_open: true };
                self.open.push(node.g_cost + u64::from(h_cost), next as u32);
            }
        }
        if nodes[goal.index].g_cost >= generation + GENERATION {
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
