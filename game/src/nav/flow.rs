use fogline_engine::Cell;
use fogline_engine::glam::{IVec2, UVec2};
use fogline_engine::map::Lattice;

use super::costs::STEPS;
use super::distances::{Distances, UNREACHED};
use super::{Corners, Costs};

/// Breadcrumbs to one destination, for any number of units: in each cell, two bits say which of the four cells beside
/// it to go to next.
///
/// Each step leads to a cell with a cheaper route, so there is no dead end and no circle. A unit has a body, so the
/// routes never cut corners.
#[derive(Clone, Debug)]
pub struct FlowField {
    goal: Cell,
    size: UVec2,
    lattice: Lattice,
    /// Four cells to a byte.
    steps: Vec<u8>,
    /// A bit for each cell that has a way.
    reached: Vec<u8>,
}

impl FlowField {
    /// `None` if the goal is blocked, or the cells are hexagons.
    pub fn new(costs: &Costs, goal: Cell) -> Option<Self> {
        let mut search = Distances::default();
        search.start(costs, costs.index(goal).filter(|_| costs.is_open(goal) && costs.has_diagonals())?);
        search.advance(costs, Corners::Keep, &mut { u64::MAX }, |nearer, _| nearer);
        let (distances, count) = (search.costs, costs.cell_count());
        let (mut steps, mut reached) = (vec![0; count.div_ceil(4)], vec![0; count.div_ceil(8)]);
        for cell in (0..count).filter(|&cell| distances[cell] != UNREACHED) {
            // Beside a diagonal step, either cell is nearer the goal than the one that the step starts from.
            let mut best = u64::MAX;
            costs.for_each_straight_step(cell, |step, next| best = best.min(distances[next] << 2 | step as u64));
            steps[cell / 4] |= (best as u8 & 3) << (2 * (cell % 4));
            reached[cell / 8] |= 1 << (cell % 8);
        }
        Some(Self { goal, size: costs.size(), lattice: costs.lattice(), steps, reached })
    }

    /// Where it leads.
    pub fn goal(&self) -> Cell {
        self.goal
    }

    /// The cell to go to from this one. `None` at the goal, and where there is no way to it.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let index = (cell.is_within(self.size) && cell != self.goal)
            .then(|| cell.y as usize * self.size.x as usize + cell.x as usize)?;
        let step = STEPS[usize::from(self.steps[index / 4] >> (2 * (index % 4)) & 3)];
        (self.reached[index / 8] >> (index % 8) & 1 == 1)
            .then(|| self.lattice.cell(self.lattice.axial(cell) + IVec2::from(step)))
    }

    /// The cells after `from`, up to the goal.
    pub fn breadcrumbs(&self, from: Cell) -> impl Iterator<Item = Cell> + Clone {
        std::iter::successors(self.next(from), |&cell| self.next(cell))
    }
}
