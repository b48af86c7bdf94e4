//! Flow fields: a time-sliced Dijkstra search from the goal, which leaves a direction in each cell.

use fogline_map::map::{Cell, Lattice};
use glam::{IVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::bucket_queue::BucketQueue;
use super::costs::{STEPS, index_of};
use super::{BLOCKED, Costs};

const BATCH: usize = 64;

/// Directions to one destination, for any number of units. Two bits in each cell, its breadcrumb, say which of its four
/// neighbours to go to next.
///
/// Each cell points to one that was reached earlier, so there are no dead ends and no cycles. With no diagonal steps,
/// no corner is ever cut. The field is valid until a cell that it [reaches](Self::reaches) is blocked.
#[doc(alias("vector field", "Dijkstra map"))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FlowField {
    goal: Cell,
    size: UVec2,
    lattice: Lattice,
    /// Four cells to a byte.
    steps: Vec<u8>,
    /// A bit for each cell that has a way.
    reached: Vec<u8>,
    /// The cells to expand, keyed by the cost of a route through them.
    frontier: BucketQueue<u32>,
}

impl FlowField {
    /// The cheapest way from every cell. `None` if the goal is blocked, or the cells are hexagons.
    pub fn new(costs: &Costs, goal: Cell) -> Option<Self> {
        let mut field = Self::along(costs, &[goal])?;
        field.spread(costs, &mut { u64::MAX });
        Some(field)
    }

    /// A field that covers only `route`, which must cut no corners. As it [spreads](Self::spread), it leads to the
    /// route by the cheapest way and then along it, so all who follow it take the same bridge.
    pub fn along(costs: &Costs, route: &[Cell]) -> Option<Self> {
        let goal = *route.last().filter(|_| costs.has_diagonals() && route.iter().all(|&cell| costs.is_open(cell)))?;
        let lattice = costs.lattice();
        let steps = vec![0; costs.cell_count().div_ceil(4)];
        let reached = vec![0; costs.cell_count().div_ceil(8)];
        let mut field = Self { goal, size: costs.size(), lattice, steps, reached, frontier: BucketQueue::default() };
        field.frontier.restart(0, 1, BLOCKED.into());
        field.seed(costs, costs.index(goal)?, 0);
        for &[from, to] in route.array_windows().rev() {
            let [from, to] = [from, to].map(|cell| lattice.axial(cell));
            let beside = [IVec2::new(from.x, to.y), IVec2::new(to.x, from.y)];
            let by = beside.into_iter().min_by_key(|&axial| costs.weight(lattice.cell(axial)))?;
            for (from, to) in [(by, to), (from, by)].into_iter().filter(|(from, to)| from != to) {
                let step = STEPS[..4].iter().position(|&step| from + IVec2::from(step) == to)?;
                field.seed(costs, costs.open_index(lattice.cell(from))?, step);
            }
        }
        Some(field)
    }

    /// Expands up to `work` cells, and subtracts them from it. Returns whether every cell that has a route is reached.
    pub fn spread(&mut self, costs: &Costs, work: &mut u64) -> bool {
        // Branchless: whether a neighbour is new is unpredictable, so a batch of them is gathered first.
        let mut found = [0u32; 4 * BATCH];
        while *work > 0 {
            let mut count = 0;
            for cell in self.frontier.pop_batch((*work).min(BATCH as u64) as usize) {
                *work -= 1;
                // A step costs the same from every side, so the first way into a cell is the cheapest.
                for (step, next) in (0..).zip(costs.beside(cell as usize)) {
                    let (byte, bit) = (&mut self.reached[next / 8], 1 << (next % 8));
                    // Each step's opposite is two places from it.
                    found[count % (4 * BATCH)] = (next as u32) << 2 | step ^ 2;
                    count += usize::from(*byte & bit == 0);
                    *byte |= bit;
                }
            }
            for &packed in &found[..count] {
                self.set_direction(costs, packed as usize >> 2, packed as usize & 3);
            }
            if self.frontier.is_empty() {
                return true;
            }
        }
        false
    }

    /// Whether one that was read from a file is whole, and of this map.
    pub(crate) fn fits(&self, costs: &Costs) -> bool {
        let cells = costs.cell_count();
        (self.size, self.lattice, self.steps.len(), self.reached.len())
            == (costs.size(), costs.lattice(), cells.div_ceil(4), cells.div_ceil(8))
            && self.frontier.is_sound(|&cell| (cell as usize) < cells)
    }

    /// The destination.
    pub fn goal(&self) -> Cell {
        self.goal
    }

    /// Whether a cell has a breadcrumb, or is the goal.
    pub fn reaches(&self, cell: Cell) -> bool {
        index_of(self.size, cell).is_some_and(|index| self.is_reached(index))
    }

    /// The cell to go to from this one. `None` at the goal, and where it does not reach.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let index = index_of(self.size, cell).filter(|&index| self.is_reached(index) && cell != self.goal)?;
        let step = STEPS[usize::from(self.steps[index / 4] >> (2 * (index % 4)) & 3)];
        Some(self.lattice.cell(self.lattice.axial(cell) + IVec2::from(step)))
    }

    /// The cells after `from`, up to the goal.
    pub fn breadcrumbs(&self, from: Cell) -> impl Iterator<Item = Cell> + Clone {
        std::iter::successors(self.next(from), |&cell| self.next(cell))
    }

    #[inline]
    fn is_reached(&self, index: usize) -> bool {
        self.reached[index / 8] >> (index % 8) & 1 == 1
    }

    fn seed(&mut self, costs: &Costs, index: usize, step: usize) {
        if !self.is_reached(index) {
            self.reached[index / 8] |= 1 << (index % 8);
            self.set_direction(costs, index, step);
        }
    }

    #[inline(always)]
    fn set_direction(&mut self, costs: &Costs, index: usize, step: usize) {
        self.steps[index / 4] |= (step as u8) << (2 * (index % 4));
        self.frontier.push(self.frontier.least() + u64::from(costs.weights().values()[index]), index as u32);
    }
}
