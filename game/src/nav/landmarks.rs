//! Costs from and to a few far-flung cells. By the triangle inequality, they bound the cost between any two.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Costs;
use super::bound::{Bound, COUNT, FARTHEST, Row};
use super::distances::{Distances, UNREACHED};

/// The table then takes 128 MiB. Larger maps do without.
const MOST_CELLS: usize = 1 << 20;
/// Mending a cell of the table is this many times the work of searching one, and storing one this many times less.
const MENDING: u64 = 4;
const STORING: u64 = 4;

pub(super) struct Landmarks {
    /// The lightest that each cell has been. They hold for any map in which no cell is lighter than this.
    base: Costs,
    /// A row for each cell: by turns its cost from a landmark, and minus its cost to one. Either grows along a route by
    /// no more than the route costs. They are exact, because rounded ones would make a search go over cells again.
    table: Vec<i32>,
    /// Where the first row starts, so that each fills whole cache lines.
    first_row: usize,
    /// For each column that has been filled, the cells from which a lighter one may lead on more cheaply, with their
    /// costs. While there are any, it is not used.
    unsound: Vec<BinaryHeap<Reverse<(i32, u32)>>>,
    work: Option<Work>,
}

struct Work {
    search: Distances,
    source: usize,
    is_searching: bool,
    /// The first search only finds the first landmark.
    is_scouting: bool,
    /// How many cells have gone from the search to the table, once that is over.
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
    /// They will serve the region of the open cell `source`.
    pub(super) fn start(costs: &Costs, source: usize) -> Option<Self> {
        let remoteness = vec![[0, u32::MAX]; Some(costs.cell_count()).filter(|&count| count <= MOST_CELLS)?];
        let mut search = Distances::default();
        search.start(costs, source);
        let (remotest, lightened) = ((0, source), Vec::new());
        let work =
            Work { search, source, is_searching: true, is_scouting: true, stored: 0, remoteness, remotest, lightened };
        let table = vec![0; (costs.cell_count() + 1) * COUNT];
        let first_row = table.as_ptr().align_offset(size_of::<Row>()).min(COUNT);
        Some(Self { base: costs.clone(), table, first_row, unsound: Vec::new(), work: Some(work) })
    }

    /// Takes note of a cell's new weight. Most lighter cells change little, and that is mended at once.
    pub(super) fn set(&mut self, cell: usize, weight: u8) {
        const AT_ONCE: u64 = 64 * MENDING;
        if weight >= self.base.weights().values()[cell] {
            return;
        }
        self.base.set(self.base.cell(cell), weight);
        if let Some(work) = &mut self.work {
            if work.is_searching {
                work.search.costs.fill(UNREACHED);
                work.search.start(&self.base, work.source);
            } else {
                work.lightened.push(cell);
            }
        }
        for column in 0..self.unsound.len() {
            self.doubt(column, cell);
            self.mend(column, &mut { AT_ONCE });
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.table[..]) + self.base.bytes()
    }

    pub(super) fn bound(&self, ends: [usize; 2]) -> Option<Bound<'_>> {
        let (lightest, heaviest) = self.base.weight_range();
        let is_sound = |column: usize| self.unsound.get(column).is_some_and(BinaryHeap::is_empty);
        let rows = self.table[self.first_row..].as_chunks().0;
        (0..COUNT).any(is_sound).then(|| Bound::new(rows, ends, is_sound, lightest == heaviest))
    }

    /// Goes on through about `budget` cells. Says whether all are ready.
    pub(super) fn advance(&mut self, mut budget: u64) -> bool {
        (0..self.unsound.len()).for_each(|column| self.mend(column, &mut budget));
        while let Some(work) = self.work.as_mut().filter(|_| budget > 0) {
            let (base, column) = (&self.base, self.unsound.len());
            if work.is_searching {
                work.is_searching = !match column.is_multiple_of(2) {
                    true => work.search.advance(base, base.corners(), &mut budget, |_, farther| farther),
                    false => work.search.advance(base, base.corners(), &mut budget, |nearer, _| nearer),
                };
            } else if work.store(self.table[self.first_row..].as_chunks_mut().0, column, &mut budget) {
                (work.source, work.is_searching, work.stored) = (std::mem::take(&mut work.remotest).1, true, 0);
                work.search.start(base, work.source);
                let lightened = std::mem::take(&mut work.lightened);
                if !std::mem::take(&mut work.is_scouting) {
                    self.unsound.push(BinaryHeap::new());
                    lightened.into_iter().for_each(|cell| self.doubt(column, cell));
                    self.mend(column, &mut budget);
                }
                self.work.take_if(|_| self.unsound.len() == COUNT);
            }
        }
        self.work.is_none() && self.unsound.iter().all(BinaryHeap::is_empty)
    }

    /// A lighter cell changes the steps into it, out of it and past its corners.
    fn doubt(&mut self, column: usize, cell: usize) {
        for cell in self.base.steps(cell).chain([cell]) {
            self.unsound[column].push(Reverse((self.table[self.first_row + cell * COUNT + column].abs(), cell as u32)));
        }
    }

    fn mend(&mut self, column: usize, budget: &mut u64) {
        let (rows, weights): (&mut [Row], _) =
            (self.table[self.first_row..].as_chunks_mut().0, self.base.weights().values());
        let (is_outward, sign) = (column.is_multiple_of(2), [1, -1][column % 2]);
        while *budget > 0
            && let Some(Reverse((cost, cell))) = self.unsound[column].pop()
        {
            *budget = budget.saturating_sub(MENDING);
            let (cell, is_latest) = (cell as usize, cost == rows[cell as usize][column].abs());
            for (_, next, length) in self.base.steps_where(cell, self.base.corners(), |_, _| is_latest) {
                let onward = cost + length as i32 * i32::from(weights[if is_outward { next } else { cell }]);
                if onward < rows[next][column].abs() {
                    rows[next][column] = sign * onward;
                    self.unsound[column].push(Reverse((onward, next as u32)));
                }
            }
        }
    }
}

impl Work {
    /// Moves some of the search's costs to a landmark's column. Says whether that is full.
    fn store(&mut self, rows: &mut [Row], column: usize, budget: &mut u64) -> bool {
        let (first, left) = (self.stored, self.remoteness.len() - self.stored);
        let (sign, measure) = ([1, -1][column % 2], column / 2 % 2);
        let count = budget.saturating_mul(STORING).min(left as u64);
        *budget -= count.div_ceil(STORING);
        self.stored += count as usize;
        for (cell, row) in (first..self.stored).zip(&mut rows[first..]) {
            let cost = std::mem::replace(&mut self.search.costs[cell], UNREACHED);
            // Cutting a cost off weakens the bound, and leaves it true.
            row[column] = sign * cost.min(FARTHEST as u64) as i32;
            if cost != UNREACHED {
                // A float's bits are close to its logarithm, and the same on every platform.
                let (logarithm, [sum, least]) = ((cost as f32).to_bits() / COUNT as u32, self.remoteness[cell]);
                let remoteness = [sum + logarithm, least.min(logarithm)];
                self.remoteness[cell] = if self.is_scouting { [sum, least] } else { remoteness };
                self.remotest = self.remotest.max((remoteness[measure], cell));
            }
        }
        count == left as u64
    }
}
