//! Costs from and to a few far-flung cells. By the triangle inequality, they bound the cost between any two.

use super::Costs;
use super::distances::{Distances, UNREACHED};

const COUNT: usize = 32;
/// The table then takes 128 MiB. Larger maps do without.
const MOST_CELLS: usize = 1 << 20;

type Row = [i32; COUNT];

pub(super) struct Landmarks {
    /// The map that they were worked out on. They hold for any other in which no cell is lighter.
    base: Costs,
    /// A row for each cell: by turns its cost from a landmark, and minus its cost to one. Either grows along a route by
    /// no more than the route costs. They are exact, because rounded ones would make a search go over cells again.
    table: Vec<i32>,
    /// Where the first row starts, so that each fills whole cache lines.
    first_row: usize,
    ready: usize,
    work: Option<Work>,
}

struct Work {
    search: Distances,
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
}

/// The landmarks' bound on the cost to one goal.
pub(super) struct Bound<'a> {
    rows: &'a [Row],
    /// The values of the landmarks that are ready.
    goal: &'a [i32],
    /// On ground of one weight a route costs the same both ways, so a fall in value counts like a rise.
    is_two_way: bool,
}

impl Bound<'_> {
    #[inline]
    pub(super) fn from(&self, cell: usize) -> u64 {
        let most = |goal: &[i32]| {
            let gains = goal.iter().zip(&self.rows[cell]).map(|(goal, here)| goal - here);
            if self.is_two_way { gains.fold(0, |most, gain| most.max(gain.abs())) } else { gains.fold(0, i32::max) }
        };
        // With their number known, the loop is unrolled.
        <&Row>::try_from(self.goal).map_or_else(|_| most(self.goal), |all| most(all)) as u64
    }
}

impl Landmarks {
    /// They will serve the region of the open cell `seed`.
    pub(super) fn start(costs: &Costs, seed: usize) -> Option<Self> {
        let remoteness = vec![[0, u32::MAX]; Some(costs.cell_count()).filter(|&count| count <= MOST_CELLS)?];
        let mut search = Distances::default();
        search.start(costs, seed);
        let work = Work { search, is_searching: true, is_scouting: true, stored: 0, remoteness, remotest: (0, seed) };
        let table = vec![0; (costs.cell_count() + 1) * COUNT];
        let first_row = table.as_ptr().align_offset(size_of::<Row>()).min(COUNT);
        Some(Self { base: costs.clone(), table, first_row, ready: 0, work: Some(work) })
    }

    pub(super) fn hold_with(&self, cell: usize, weight: u8) -> bool {
        weight >= self.base.weights().values()[cell]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.table[..]) + self.base.bytes()
    }

    pub(super) fn bound(&self, goal: usize) -> Option<Bound<'_>> {
        let (lightest, heaviest) = self.base.weight_range();
        let rows: &[Row] = self.table[self.first_row..].as_chunks().0;
        (self.ready > 0).then_some(Bound { rows, goal: &rows[goal][..self.ready], is_two_way: lightest == heaviest })
    }

    /// Goes on through about `budget` cells. Says whether all are ready.
    pub(super) fn advance(&mut self, mut budget: u64) -> bool {
        while let Some(work) = self.work.as_mut().filter(|_| budget > 0) {
            let (base, is_outward) = (&self.base, self.ready.is_multiple_of(2));
            let rows = self.table[self.first_row..].as_chunks_mut().0;
            if work.is_searching {
                work.is_searching = !match is_outward {
                    true => work.search.advance(base, base.corners(), &mut budget, |_, farther| farther),
                    false => work.search.advance(base, base.corners(), &mut budget, |nearer, _| nearer),
                };
            } else if work.store(rows, self.ready, &mut budget) {
                self.ready += usize::from(!std::mem::take(&mut work.is_scouting));
                work.search.start(base, std::mem::take(&mut work.remotest).1);
                (work.is_searching, work.stored) = (true, 0);
                self.work.take_if(|_| self.ready == COUNT);
            }
        }
        self.work.is_none()
    }
}

impl Work {
    /// Moves some of the search's costs to a landmark's column. Says whether that is full.
    fn store(&mut self, rows: &mut [Row], landmark: usize, budget: &mut u64) -> bool {
        /// Storing a cell is this many times less work than searching it.
        const EASE: u64 = 4;
        let (first, left) = (self.stored, self.remoteness.len() - self.stored);
        let (sign, measure) = ([1, -1][landmark % 2], landmark / 2 % 2);
        let count = budget.saturating_mul(EASE).min(left as u64);
        *budget -= count.div_ceil(EASE);
        self.stored += count as usize;
        for (cell, row) in (first..self.stored).zip(&mut rows[first..]) {
            let cost = std::mem::replace(&mut self.search.costs[cell], UNREACHED);
            if cost != UNREACHED {
                // Cutting a cost off weakens the bound, and leaves it true.
                row[landmark] = sign * cost.try_into().unwrap_or(i32::MAX);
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
