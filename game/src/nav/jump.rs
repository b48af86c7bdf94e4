//! Jump point search, for square cells of one weight whose corners are not cut.
//!
//! Of all the equally cheap routes over open ground, it follows only those that go diagonally first. Such a route can
//! turn only just past the end of a wall, and those places are found 55 cells at a time in rows of bits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fogline_engine::Cell;
use fogline_engine::glam::{IVec2, ivec2};

use super::costs::STEPS;
use super::search::{Goal, Node, Search};
use super::{Corners, Costs, DIAGONAL, STRAIGHT};

/// Eight bytes hold this many bits after any one of them, and some to spare.
const STRIDE: u32 = 55;
/// A diagonal is checked after this many steps, and put off if it has added a detour of this many cells.
const LOOK_EVERY: u32 = 4;
const DETOUR: u64 = 2;

/// A bit for each open cell, in lines that run one way, with a wall all round.
struct Lines {
    bytes: Vec<u8>,
    line_bytes: usize,
}

impl Lines {
    /// The bits from a place on. Its x is along the line.
    #[inline]
    fn from(&self, place: IVec2) -> u64 {
        let start = place.y as usize * self.line_bytes + place.x as usize / 8;
        self.bytes[start..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes)) >> (place.x % 8)
    }

    /// How far on the next wall or turning place is, and whether it is a turning place.
    #[inline]
    fn scan(&self, start: IVec2) -> (i32, bool) {
        let mut place = start;
        loop {
            let [before, here, after] = [-1, 0, 1].map(|side| self.from(place + ivec2(0, side)));
            let stops = (!here | before & !(before << 1) | after & !(after << 1)) & !1;
            match stops.trailing_zeros() {
                ahead @ ..=STRIDE => return (place.x - start.x + ahead as i32, here >> ahead & 1 == 1),
                _ => place.x += STRIDE as i32,
            }
        }
    }
}

pub(super) struct JumpPoints {
    /// For each of the four straight steps.
    lines: [Lines; 4],
    size: IVec2,
    /// The whole estimate, then of equals the one nearest the goal, and the cell's index.
    open: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

impl JumpPoints {
    pub(super) fn new(costs: &Costs) -> Self {
        let size = costs.size().as_ivec2();
        let lines = [size, ivec2(size.y, size.x)].map(|size| (size.x as usize / 8 + 2, size.y as usize + 2));
        let lines = [0, 1, 0, 1]
            .map(|axis| Lines { bytes: vec![0; lines[axis].0 * lines[axis].1 + 16], line_bytes: lines[axis].0 });
        let mut points = Self { lines, size, open: BinaryHeap::new() };
        Cell::all(costs.size()).filter(|&cell| costs.is_open(cell)).for_each(|cell| points.toggle(cell));
        points
    }

    pub(super) fn bytes(&self) -> usize {
        self.lines.iter().map(|lines| lines.bytes.len()).sum()
    }

    /// Opens a blocked cell, or blocks an open one.
    pub(super) fn toggle(&mut self, cell: Cell) {
        for step in 0..4 {
            let (place, lines) = (place(self.size, cell.coordinates(), step), &mut self.lines[step]);
            lines.bytes[place.y as usize * lines.line_bytes + place.x as usize / 8] ^= 1 << (place.x % 8);
        }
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
                if step < 4 { jump.straight(at, step, cost) } else { jump.diagonal(at, step, cost) }
            }
        }
    }
}

/// A cell's place in the lines of a straight step.
#[inline]
fn place(size: IVec2, cell: IVec2, step: usize) -> IVec2 {
    match step {
        0 => cell + 1,
        1 => ivec2(cell.y + 1, cell.x + 1),
        2 => ivec2(size.x - cell.x, cell.y + 1),
        _ => ivec2(size.y - cell.y, cell.x + 1),
    }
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
    fn straight(&mut self, at: IVec2, step: usize, cost: u64) {
        let [here, goal] = [at, self.goal.cell.coordinates()].map(|cell| place(self.points.size, cell, step));
        let (mut distance, mut is_node) = self.points.lines[step].scan(here);
        if here.y == goal.y && (0..=distance).contains(&(goal.x - here.x)) {
            (distance, is_node) = (goal.x - here.x, true);
        }
        if is_node {
            self.reach(
                (at + IVec2::from(STEPS[step]) * distance).into(),
                step,
                cost + distance as u64 * STRAIGHT * self.goal.lightest,
            );
        }
    }

    /// Cells on the diagonal are no nodes: what is found from them is reached from this one. Only where the diagonal
    /// leads away from the goal is the rest of it left in the queue.
    fn diagonal(&mut self, mut at: IVec2, step: usize, mut cost: u64) {
        let (costs, mut index) = (self.goal.costs, self.from as usize);
        let offset = STEPS[step].1 as isize * self.points.size.x as isize + STEPS[step].0 as isize;
        for length in 1u32.. {
            if costs.legal_steps(index, Corners::Keep) >> step & 1 == 0 {
                return;
            }
            (at, index) = (at + IVec2::from(STEPS[step]), index.wrapping_add_signed(offset));
            cost += DIAGONAL * self.goal.lightest;
            let slack = DETOUR * STRAIGHT * self.goal.lightest;
            if length.is_multiple_of(LOOK_EVERY)
                && cost + self.goal.bound_from(at.into(), index) > self.estimate + slack
            {
                return self.reach(at.into(), step, cost);
            }
            self.straight(at, step % 4, cost);
            self.straight(at, (step + 1) % 4, cost);
        }
    }

    fn reach(&mut self, cell: Cell, step: usize, cost: u64) {
        let Some(index) = self.goal.costs.index(cell) else { return };
        let node = &mut self.search.nodes[index];
        if cost < node.cost {
            *node = Node { cost, note: self.from, last_step: step as u8, is_open: true };
            let remaining = self.goal.bound_from(cell, index);
            self.points.open.push(Reverse((cost + remaining, remaining.min(u32::MAX.into()) as u32, index as u32)));
        }
    }
}

fn trace_back(search: &Search, costs: &Costs, start: usize, goal: Cell) -> Vec<Cell> {
    let (mut cells, mut at) = (vec![goal], goal.coordinates());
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
