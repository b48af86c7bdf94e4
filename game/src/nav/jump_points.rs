//! Jump point search (Harabor and Grastien) with precomputed straight jumps, as in JPS+. It needs square cells of one
//! weight, whose corners are not cut.
//!
//! Of the equally cheap routes over open ground, it follows only those that go diagonally first. Such a route turns
//! only at a jump point, just past the end of a wall.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fogline_map::map::{Cell, Lattice};
use glam::IVec2;
use prefetch_index::prefetch_index;

use super::a_star::{Goal, Node, Search};
use super::costs::STEPS;
use super::{Corners, Costs, DIAGONAL, STRAIGHT};

/// A diagonal jump checks its f-cost at this interval, and is queued for later once that has grown by `DETOUR` cells.
const CHECK_EVERY: u32 = 6;
const DETOUR: u64 = 2;

/// A straight jump from a cell: the distance to the next wall or jump point, under two flags.
type Ray = u16;
const ENDS_AT_JUMP_POINT: Ray = 1 << 15;
/// Whether the next diagonal step clockwise may be taken.
const DIAGONAL_IS_LEGAL: Ray = 1 << 14;
const LENGTH: Ray = DIAGONAL_IS_LEGAL - 1;

pub(super) struct JumpPoints {
    /// For each cell, and each of the four straight steps.
    rays: Vec<[Ray; 4]>,
    /// The open list: f-cost, then the heuristic to break ties, then the cell's index.
    open: BinaryHeap<Reverse<(u64, u32, u32)>>,
    /// The successors of the node that is being expanded.
    found: Vec<(Cell, usize, Node)>,
}

impl JumpPoints {
    pub(super) fn new(costs: &Costs) -> Self {
        let mut points = Self { rays: vec![[0; 4]; costs.cell_count()], open: BinaryHeap::new(), found: Vec::new() };
        // Each ray follows from that of the next cell along it.
        for index in 0..costs.cell_count() {
            for step in 0..4 {
                points.cast(costs, if step < 2 { costs.cell_count() - 1 - index } else { index }, step);
            }
        }
        points
    }

    /// Whether it can search this map, and the map's rays fit in their bits.
    pub(super) fn supports(costs: &Costs) -> bool {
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

    /// Recomputes one ray, and returns whether it changed.
    #[inline(always)]
    fn cast(&mut self, costs: &Costs, index: usize, step: usize) -> bool {
        let (legal, open) = (costs.legal_steps(index), costs.open_neighbours(index));
        // The next cell is a jump point if a wall beside this one ends there, which forces a neighbour.
        let ends = |side: usize, ahead: usize| open >> (side % 4) & 1 == 0 && open >> (ahead % 4 + 4) & 1 == 1;
        let ray = match legal >> step & 1 {
            0 => 0,
            _ if ends(step + 1, step) || ends(step + 3, step + 3) => ENDS_AT_JUMP_POINT | 1,
            _ => (self.rays[index.wrapping_add_signed(offset(costs, step))][step] & !DIAGONAL_IS_LEGAL) + 1,
        };
        let ray = ray | (Ray::from(legal >> (step + 4) & 1) * DIAGONAL_IS_LEGAL);
        std::mem::replace(&mut self.rays[index][step], ray) != ray
    }

    /// The cells of a cheapest route, from the goal back to the start.
    pub(super) fn route(&mut self, search: &mut Search, start: usize, goal: &Goal) -> Option<Vec<Cell>> {
        let costs = goal.costs;
        self.open.clear();
        self.open.push(Reverse((search.generation + goal.heuristic(costs.cell(start), start), 0, start as u32)));
        loop {
            let Reverse((f_cost, _, index)) = self.open.pop()?;
            let index = index as usize;
            if index == goal.index {
                return Some(trace_back(search, costs, start, goal.cell));
            }
            if !std::mem::take(&mut search.nodes[index].is_open) {
                continue;
            }
            search.expansions += 1;
            let Node { g_cost: cost, last_step, .. } = search.nodes[index];
            let pruned = if index == start { 0xff } else { successors(costs, index, last_step.into()) };
            let onward = costs.legal_steps(index) & pruned;
            let mut jump = Jump { points: self, search, goal, from: index as u32, f_cost };
            for step in (0..8).filter(|step| onward >> step & 1 == 1) {
                let at = costs.cell(index).coordinates();
                if step < 4 {
                    jump.straight(at, jump.points.rays[index][step], step, cost)
                } else {
                    jump.diagonal(at, step, cost)
                }
            }
            for (cell, index, node) in self.found.drain(..) {
                if node.g_cost < search.nodes[index].g_cost {
                    search.nodes[index] = node;
                    let h_cost = goal.heuristic(cell, index);
                    self.open.push(Reverse((node.g_cost + h_cost, h_cost.min(u32::MAX.into()) as u32, index as u32)));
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

/// The steps left after pruning, from a node that was reached by `step`: its natural and its forced neighbours.
fn successors(costs: &Costs, index: usize, step: usize) -> u8 {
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
    f_cost: u64,
}

impl Jump<'_> {
    #[inline(always)]
    fn straight(&mut self, at: IVec2, ray: Ray, step: usize, cost: u64) {
        let (way, to_goal) = (IVec2::from(STEPS[step]), self.goal.cell.coordinates() - at);
        let meets_goal = way.perp_dot(to_goal) == 0 && (0..=i32::from(ray & LENGTH)).contains(&way.dot(to_goal));
        if meets_goal || ray & ENDS_AT_JUMP_POINT != 0 {
            let distance = if meets_goal { way.dot(to_goal) } else { i32::from(ray & LENGTH) };
            self.reach((at + way * distance).into(), step, cost + distance as u64 * STRAIGHT * self.goal.lightest);
        }
    }

    /// Cells on a diagonal are not queued: the straight jumps from them count as this node's. Only where the diagonal
    /// leads away from the goal is the rest of it queued.
    fn diagonal(&mut self, mut at: IVec2, step: usize, mut cost: u64) {
        let offset = offset(self.goal.costs, step);
        let sides = [step % 4, (step + 1) % 4];
        let mut index = self.from as usize;
        let most = self.f_cost + DETOUR * STRAIGHT * self.goal.lightest;
        for length in 1u32.. {
            if self.points.rays[index][sides[0]] & DIAGONAL_IS_LEGAL == 0 {
                return;
            }
            if length % CHECK_EVERY == 1 {
                self.goal.prefetch(index.wrapping_add_signed(offset * CHECK_EVERY as isize));
            }
            prefetch_index(&self.points.rays, index.wrapping_add_signed(6 * offset));
            (at, index) = (at + IVec2::from(STEPS[step]), index.wrapping_add_signed(offset));
            cost += DIAGONAL * self.goal.lightest;
            if length.is_multiple_of(CHECK_EVERY) && cost + self.goal.heuristic(at.into(), index) > most {
                return self.reach(at.into(), step, cost);
            }
            let rays = self.points.rays[index];
            if (rays[sides[0]] | rays[sides[1]]) & ENDS_AT_JUMP_POINT != 0
                || at.cmpeq(self.goal.cell.coordinates()).any()
            {
                for side in sides {
                    self.straight(at, rays[side], side, cost);
                }
            }
        }
    }

    /// Notes a successor. Its node is seldom in the cache, so it is prefetched now and relaxed after the other jumps.
    #[inline(always)]
    fn reach(&mut self, cell: Cell, step: usize, cost: u64) {
        let Some(index) = self.goal.costs.index(cell) else { return };
        prefetch_index(&self.search.nodes, index);
        self.goal.prefetch(index);
        let node = Node { g_cost: cost, h_or_parent: self.from, last_step: step as u8, is_open: true };
        self.points.found.push((cell, index, node));
    }
}

fn trace_back(search: &Search, costs: &Costs, start: usize, goal: Cell) -> Vec<Cell> {
    let cost = costs.index(goal).map_or(0, |goal| search.nodes[goal].g_cost - search.generation);
    let mut cells = Vec::with_capacity((cost / STRAIGHT / costs.weight_range().0) as usize + 1);
    let mut at = goal.coordinates();
    cells.push(goal);
    while let Some(index) = costs.index(at.into()).filter(|&index| index != start) {
        let way = costs.cell(search.nodes[index].h_or_parent as usize).coordinates() - at;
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
