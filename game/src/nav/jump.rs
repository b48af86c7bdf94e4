//! Jump point search, for square cells of one weight whose corners are not cut.
//!
//! Of all the equally cheap routes over open ground, it follows only those that go diagonally first. Such a route can
//! turn only just past the end of a wall, and each cell knows how far it is to the next such place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fogline_map::map::{Cell, Lattice};
use glam::IVec2;
use prefetch_index::prefetch_index;

use super::costs::STEPS;
use super::search::{Goal, Node, Search};
use super::{Corners, Costs, DIAGONAL, STRAIGHT};

/// A diagonal is checked after this many steps, and put off if it has added a detour of this many cells.
const LOOK_EVERY: u32 = 6;
const DETOUR: u64 = 2;

/// What lies along a straight step from a cell: how many open cells come before a wall or up to a turning place, and
/// two flags. No map is wide enough for the number to reach them.
type Ray = u16;
const ENDS_AT_TURN: Ray = 1 << 15;
/// Of the diagonal step that comes next, clockwise.
const DIAGONAL_IS_LEGAL: Ray = 1 << 14;
const LENGTH: Ray = DIAGONAL_IS_LEGAL - 1;

pub(super) struct JumpPoints {
    /// For each cell, and each of the four straight steps.
    rays: Vec<[Ray; 4]>,
    /// The whole estimate, then of equals the one nearest the goal, and the cell's index.
    open: BinaryHeap<Reverse<(u64, u32, u32)>>,
    /// By the jumps from the present node.
    reached: Vec<(Cell, usize, Node)>,
}

impl JumpPoints {
    pub(super) fn new(costs: &Costs) -> Self {
        let mut points = Self { rays: vec![[0; 4]; costs.cell_count()], open: BinaryHeap::new(), reached: Vec::new() };
        // Each ray follows from that of the next cell along it.
        for index in 0..costs.cell_count() {
            [2, 3].into_iter().for_each(|step| _ = points.cast(costs, index, step));
            [0, 1].into_iter().for_each(|step| _ = points.cast(costs, costs.cell_count() - 1 - index, step));
        }
        points
    }

    /// Whether a map's rays fit in their bits.
    pub(super) fn suit(costs: &Costs) -> bool {
        (costs.lattice(), costs.corners()) == (Lattice::Square, Corners::Keep)
            && costs.size().max_element() <= u32::from(LENGTH) + 1
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.rays[..])
    }

    /// Call it after a cell has been opened or blocked.
    pub(super) fn update(&mut self, costs: &Costs, cell: Cell) {
        for (step, way) in STEPS[..4].iter().map(|&way| IVec2::from(way)).enumerate() {
            for side in [-1, 0, 1] {
                // Backwards along the three lines that pass it, for as long as that changes anything.
                for back in 0.. {
                    let Some(index) = costs.index((cell.coordinates() + way.perp() * side - way * back).into()) else {
                        break;
                    };
                    if !self.cast(costs, index, step) && back > 0 {
                        break;
                    }
                }
            }
        }
    }

    /// Says whether the ray has changed.
    #[inline(always)]
    fn cast(&mut self, costs: &Costs, index: usize, step: usize) -> bool {
        let (legal, open) = (costs.legal_steps(index, Corners::Keep), costs.open_neighbours(index));
        // The next cell is a turning place if a wall beside this one has ended there.
        let ends = |side: usize, ahead: usize| open >> (side % 4) & 1 == 0 && open >> (ahead % 4 + 4) & 1 == 1;
        let ray = match legal >> step & 1 {
            0 => 0,
            _ if ends(step + 1, step) || ends(step + 3, step + 3) => ENDS_AT_TURN | 1,
            _ => (self.rays[index.wrapping_add_signed(offset(costs, step))][step] & !DIAGONAL_IS_LEGAL) + 1,
        };
        let ray = ray | (Ray::from(legal >> (step + 4) & 1) * DIAGONAL_IS_LEGAL);
        std::mem::replace(&mut self.rays[index][step], ray) != ray
    }

    /// The cells of a cheapest route, from the goal back to the start.
    pub(super) fn route(&mut self, search: &mut Search, start: usize, goal: &Goal) -> Option<Vec<Cell>> {
        let costs = goal.costs;
        self.open.clear();
        self.open.push(Reverse((search.era + goal.bound_from(costs.cell(start), start), 0, start as u32)));
        loop {
            let Reverse((estimate, _, index)) = self.open.pop()?;
            let index = index as usize;
            if index == goal.index {
                return Some(trace_back(search, costs, start, goal.cell));
            }
            if !std::mem::take(&mut search.nodes[index].is_open) {
                continue;
            }
            search.expansions += 1;
            let Node { cost, last_step, .. } = search.nodes[index];
            let onward = costs.legal_steps(index, costs.corners())
                & if index == start { 0xff } else { turns(costs, index, last_step.into()) };
            let mut jump = Jump { points: self, search, goal, from: index as u32, estimate };
            for step in (0..8).filter(|step| onward >> step & 1 == 1) {
                let at = costs.cell(index).coordinates();
                if step < 4 {
                    jump.straight(at, jump.points.rays[index][step], step, cost)
                } else {
                    jump.diagonal(at, step, cost)
                }
            }
            for (cell, index, node) in self.reached.drain(..) {
                if node.cost < search.nodes[index].cost {
                    search.nodes[index] = node;
                    let remaining = goal.bound_from(cell, index);
                    self.open.push(Reverse((
                        node.cost + remaining,
                        remaining.min(u32::MAX.into()) as u32,
                        index as u32,
                    )));
                }
            }
        }
    }
}

/// What a step adds to a cell's index.
#[inline(always)]
fn offset(costs: &Costs, step: usize) -> isize {
    STEPS[step].1 as isize * costs.size().x as isize + STEPS[step].0 as isize
}

/// The steps worth taking from a node that was reached by `step`: on, and round each wall that has just ended.
fn turns(costs: &Costs, index: usize, step: usize) -> u8 {
    if step >= 4 {
        return 1 << step | 1 << (step % 4) | 1 << ((step + 1) % 4);
    }
    let open = costs.open_neighbours(index);
    // Diagonal `i + 4` lies between the straight steps `i` and `i + 1`.
    let round = |side: usize, behind: usize, ahead: usize| {
        if open >> (behind % 4 + 4) & 1 == 0 { 1 << (side % 4) | 1 << (ahead % 4 + 4) } else { 0 }
    };
    1 << step | round(step + 1, step + 1, step) | round(step + 3, step + 2, step + 3)
}

/// The jumps from one node.
struct Jump<'a> {
    points: &'a mut JumpPoints,
    search: &'a mut Search,
    goal: &'a Goal<'a>,
    from: u32,
    estimate: u64,
}

impl Jump<'_> {
    #[inline(always)]
    fn straight(&mut self, at: IVec2, ray: Ray, step: usize, cost: u64) {
        let (way, to_goal) = (IVec2::from(STEPS[step]), self.goal.cell.coordinates() - at);
        let meets_goal = way.perp_dot(to_goal) == 0 && (0..=i32::from(ray & LENGTH)).contains(&way.dot(to_goal));
        if meets_goal || ray & ENDS_AT_TURN != 0 {
            let distance = if meets_goal { way.dot(to_goal) } else { i32::from(ray & LENGTH) };
            self.reach((at + way * distance).into(), step, cost + distance as u64 * STRAIGHT * self.goal.lightest);
        }
    }

    /// Cells on the diagonal are no nodes: what is found from them is reached from this one. Only where the diagonal
    /// leads away from the goal is the rest of it left in the queue.
    fn diagonal(&mut self, mut at: IVec2, step: usize, mut cost: u64) {
        let (offset, mut index, sides) =
            (offset(self.goal.costs, step), self.from as usize, [step % 4, (step + 1) % 4]);
        let most = self.estimate + DETOUR * STRAIGHT * self.goal.lightest;
        for length in 1u32.. {
            if self.points.rays[index][sides[0]] & DIAGONAL_IS_LEGAL == 0 {
                return;
            }
            if length % LOOK_EVERY == 1 {
                self.goal.expect(index.wrapping_add_signed(offset * LOOK_EVERY as isize));
            }
            prefetch_index(&self.points.rays, index.wrapping_add_signed(6 * offset));
            (at, index) = (at + IVec2::from(STEPS[step]), index.wrapping_add_signed(offset));
            cost += DIAGONAL * self.goal.lightest;
            if length.is_multiple_of(LOOK_EVERY) && cost + self.goal.bound_from(at.into(), index) > most {
                return self.reach(at.into(), step, cost);
            }
            let rays = self.points.rays[index];
            if (rays[sides[0]] | rays[sides[1]]) & ENDS_AT_TURN != 0 || at.cmpeq(self.goal.cell.coordinates()).any() {
                sides.into_iter().for_each(|side| self.straight(at, rays[side], side, cost));
            }
        }
    }

    /// What is known of the cell is far from the cache, so it is sent for now, and looked at after the other jumps.
    #[inline(always)]
    fn reach(&mut self, cell: Cell, step: usize, cost: u64) {
        let Some(index) = self.goal.costs.index(cell) else { return };
        prefetch_index(&self.search.nodes, index);
        self.goal.expect(index);
        self.points.reached.push((cell, index, Node { cost, note: self.from, last_step: step as u8, is_open: true }));
    }
}

fn trace_back(search: &Search, costs: &Costs, start: usize, goal: Cell) -> Vec<Cell> {
    let most =
        costs.index(goal).map_or(0, |goal| (search.nodes[goal].cost - search.era) / STRAIGHT / costs.weight_range().0);
    let (mut cells, mut at) = (Vec::with_capacity(most as usize + 1), goal.coordinates());
    cells.push(goal);
    while let Some(index) = costs.index(at.into()).filter(|&index| index != start) {
        let way = costs.cell(search.nodes[index].note as usize).coordinates() - at;
        // Backwards, the straight part comes first.
        let diagonals = way.abs().min_element();
        let straight = way - way.signum() * diagonals;
        for (step, count) in [(straight.signum(), straight.abs().max_element()), (way.signum(), diagonals)] {
            cells.extend((1..=count).map(|done| Cell::from(at + step * done)));
            at += step * count;
        }
    }
    cells
}
