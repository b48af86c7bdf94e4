//! The table for ALT (A*, landmarks and the triangle inequality; Goldberg and Harrelson): every cell's cost from and to
//! a few remote cells. It is built a slice at a time, and repaired in place when cells get lighter.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::Costs;
use super::dijkstra::{Dijkstra, UNREACHED};
use super::heuristic::{LANDMARKS, LandmarkHeuristic, MAX_COST, Row};

/// The table then takes 128 MiB. Larger maps do without.
const MOST_CELLS: usize = 1 << 20;
/// Budgets are counted in Dijkstra expansions. Repairing a cell counts as this many.
const REPAIR_COST: u64 = 4;
const STORES_PER_EXPANSION: u64 = 4;

pub(super) struct Landmarks {
    /// The lightest that each cell has been. The heuristic is admissible on any map with no cell lighter than this.
    base: Costs,
    /// A row for each cell. Even columns hold its cost from a landmark, and odd ones minus its cost to one, so along a
    /// route neither grows by more than the route costs. Rounded costs would be inconsistent, and make A* reopen cells.
    table: Vec<i32>,
    /// Where the first row starts, so that each fills whole cache lines.
    first_row: usize,
    /// For each finished column, the cells to relax again, by cost. A column is not used while it has any.
    dirty: Vec<BinaryHeap<Reverse<(i32, u32)>>>,
    build: Option<Build>,
    history: History,
}

/// What has been done to a table. It is far smaller than the table, which it gives again exactly: that decides between
/// routes of equal cost, and how much of a tick's budget each takes.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct History {
    source: usize,
    /// In a saved one, the weights at its start that differ from the map's at the time of saving.
    weights: Vec<(usize, u8)>,
    changes: Vec<Change>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Change {
    Advance { budget: u64, times: u32 },
    Lighten { cell: usize, from: u8, to: u8 },
}

struct Build {
    search: Dijkstra,
    source: usize,
    is_searching: bool,
    /// The first search only finds the first landmark.
    is_scouting: bool,
    /// How many cells have been copied from the finished search to the table.
    stored: usize,
    /// For each cell, the logarithms of its costs from the landmarks: their sum, which is highest at the edge of open
    /// ground, and the least, which is highest in a dead end. New landmarks go to each by turns.
    remoteness: Vec<[u32; 2]>,
    /// The highest so far, and its cell.
    remotest: (u32, usize),
    /// The cells that have become lighter since the search began.
    lightened: Vec<usize>,
}

impl Landmarks {
    /// Begins a table for the region of the open cell `source`. `None` if the map is too large.
    pub(super) fn start(costs: &Costs, source: usize) -> Option<Self> {
        let remoteness = vec![[0, u32::MAX]; Some(costs.cell_count()).filter(|&count| count <= MOST_CELLS)?];
        let mut search = Dijkstra::default();
        search.start(costs, source);
        let (remotest, lightened) = ((0, source), Vec::new());
        let build =
            Build { search, source, is_searching: true, is_scouting: true, stored: 0, remoteness, remotest, lightened };
        let table = vec![0; (costs.cell_count() + 1) * LANDMARKS];
        let first_row = table.as_ptr().align_offset(size_of::<Row>()).min(LANDMARKS);
        let history = History { source, weights: Vec::new(), changes: Vec::new() };
        Some(Self { base: costs.clone(), table, first_row, dirty: Vec::new(), build: Some(build), history })
    }

    pub(super) fn history(&self, now: &Costs) -> History {
        let mut first = self.base.weights().values().to_vec();
        for change in self.history.changes.iter().rev() {
            if let Change::Lighten { cell, from, .. } = *change {
                first[cell] = from;
            }
        }
        let weights = first.into_iter().enumerate().filter(|&(cell, weight)| weight != now.weights().values()[cell]);
        History { weights: weights.collect(), ..self.history.clone() }
    }

    /// `None` if the history is not of this map.
    pub(super) fn replay(now: &Costs, history: &History) -> Option<Self> {
        let on_map = |cell: usize| (cell < now.cell_count()).then_some(cell);
        let mut first = now.clone();
        for &(cell, weight) in &history.weights {
            first.set(now.cell(on_map(cell)?), weight);
        }
        let mut table = Self::start(&first, on_map(history.source)?)?;
        for &change in &history.changes {
            match change {
                Change::Advance { budget, times } => _ = (0..times).any(|_| table.advance(budget.max(1))),
                Change::Lighten { cell, to, .. } => table.set(on_map(cell)?, to),
            }
        }
        Some(table)
    }

    /// Records a cell's new weight. Most changes spread only a short way, and are repaired at once.
    pub(super) fn set(&mut self, cell: usize, weight: u8) {
        const AT_ONCE: u64 = 64 * REPAIR_COST;
        let from = self.base.weights().values()[cell];
        if weight >= from {
            return;
        }
        self.history.changes.push(Change::Lighten { cell, from, to: weight });
        self.base.set(self.base.cell(cell), weight);
        if let Some(build) = &mut self.build {
            if build.is_searching {
                build.search.costs.fill(UNREACHED);
                build.search.start(&self.base, build.source);
            } else {
                build.lightened.push(cell);
            }
        }
        for column in 0..self.dirty.len() {
            self.mark_dirty(column, cell);
            self.repair(column, &mut { AT_ONCE });
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.table[..]) + self.base.bytes()
    }

    pub(super) fn heuristic(&self, ends: [usize; 2]) -> Option<LandmarkHeuristic<'_>> {
        let (lightest, heaviest) = self.base.weight_range();
        let is_valid = |column: usize| self.dirty.get(column).is_some_and(BinaryHeap::is_empty);
        let rows = self.table[self.first_row..].as_chunks().0;
        (0..LANDMARKS).any(is_valid).then(|| LandmarkHeuristic::new(rows, ends, is_valid, lightest == heaviest))
    }

    /// Repairs and builds for about `budget` expansions. Returns whether the table is complete and clean.
    pub(super) fn advance(&mut self, mut budget: u64) -> bool {
        if self.is_finished() {
            return true;
        }
        match self.history.changes.last_mut() {
            Some(Change::Advance { budget: last, times }) if *last == budget => *times = times.saturating_add(1),
            _ => self.history.changes.push(Change::Advance { budget, times: 1 }),
        }
        for column in 0..self.dirty.len() {
            self.repair(column, &mut budget);
        }
        while let Some(build) = self.build.as_mut().filter(|_| budget > 0) {
            let (base, column) = (&self.base, self.dirty.len());
            if build.is_searching {
                // Costs from the landmark, or to it. Two closures, so that the inner loop has no branch on the column.
                build.is_searching = !match column.is_multiple_of(2) {
                    true => build.search.advance(base, &mut budget, |_, farther| farther),
                    false => build.search.advance(base, &mut budget, |nearer, _| nearer),
                };
            } else if build.store(self.table[self.first_row..].as_chunks_mut().0, column, &mut budget) {
                (build.source, build.is_searching, build.stored) = (std::mem::take(&mut build.remotest).1, true, 0);
                build.search.start(base, build.source);
                let lightened = std::mem::take(&mut build.lightened);
                if !std::mem::take(&mut build.is_scouting) {
                    self.dirty.push(BinaryHeap::new());
                    for cell in lightened {
                        self.mark_dirty(column, cell);
                    }
                    self.repair(column, &mut budget);
                }
                self.build.take_if(|_| self.dirty.len() == LANDMARKS);
            }
        }
        self.is_finished()
    }

    fn is_finished(&self) -> bool {
        self.build.is_none() && self.dirty.iter().all(BinaryHeap::is_empty)
    }

    /// A lighter cell changes the steps into it, out of it and past its corners.
    fn mark_dirty(&mut self, column: usize, cell: usize) {
        for cell in self.base.steps(cell).chain([cell]) {
            let cost = self.table[self.first_row + cell * LANDMARKS + column].abs();
            self.dirty[column].push(Reverse((cost, cell as u32)));
        }
    }

    fn repair(&mut self, column: usize, budget: &mut u64) {
        let rows: &mut [Row] = self.table[self.first_row..].as_chunks_mut().0;
        let weights = self.base.weights().values();
        let (is_outward, sign) = (column.is_multiple_of(2), [1, -1][column % 2]);
        while *budget > 0
            && let Some(Reverse((cost, cell))) = self.dirty[column].pop()
        {
            *budget = budget.saturating_sub(REPAIR_COST);
            let (cell, is_latest) = (cell as usize, cost == rows[cell as usize][column].abs());
            for (_, next, length) in self.base.steps_where(cell, |_, _| is_latest) {
                let onward = cost + length as i32 * i32::from(weights[if is_outward { next } else { cell }]);
                if onward < rows[next][column].abs() {
                    rows[next][column] = sign * onward;
                    self.dirty[column].push(Reverse((onward, next as u32)));
                }
            }
        }
    }
}

impl Build {
    /// Moves some of the search's costs to a landmark's column. Returns whether that is full.
    fn store(&mut self, rows: &mut [Row], column: usize, budget: &mut u64) -> bool {
        let (first, left) = (self.stored, self.remoteness.len() - self.stored);
        let (sign, measure) = ([1, -1][column % 2], column / 2 % 2);
        let count = budget.saturating_mul(STORES_PER_EXPANSION).min(left as u64);
        *budget -= count.div_ceil(STORES_PER_EXPANSION);
        self.stored += count as usize;
        for (cell, row) in (first..self.stored).zip(&mut rows[first..]) {
            let cost = std::mem::replace(&mut self.search.costs[cell], UNREACHED);
            // Clamping weakens the heuristic, but keeps it admissible.
            row[column] = sign * cost.min(MAX_COST as u64) as i32;
            if cost != UNREACHED {
                // A float's bits are close to its logarithm, and the same on every platform.
                let (logarithm, [sum, least]) = ((cost as f32).to_bits() / LANDMARKS as u32, self.remoteness[cell]);
                let remoteness = [sum + logarithm, least.min(logarithm)];
                self.remoteness[cell] = if self.is_scouting { [sum, least] } else { remoteness };
                self.remotest = self.remotest.max((remoteness[measure], cell));
            }
        }
        count == left as u64
    }
}
