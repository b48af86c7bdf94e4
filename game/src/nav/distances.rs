//! The cost between one cell and every other, worked out a little at a time.

use super::buckets::Buckets;
use super::{Corners, Costs, DIAGONAL, STRAIGHT};

pub(super) const UNREACHED: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct Distances {
    /// By cell index. Before a start, all must be [`UNREACHED`].
    pub(super) costs: Vec<u64>,
    open: Buckets<u32>,
}

impl Distances {
    pub(super) fn start(&mut self, costs: &Costs, source: usize) {
        self.costs.resize(costs.cell_count(), UNREACHED);
        self.costs[source] = 0;
        // With buckets no wider than a step, their order inside does not matter.
        let (lightest, heaviest) = costs.weight_range();
        self.open.restart(0, lightest * STRAIGHT, heaviest * DIAGONAL);
        self.open.push(0, source as u32);
    }

    /// Goes on through up to `work` cells, and takes them off it. Says whether it has finished.
    ///
    /// `entered` picks the cell that a step enters from its two: the nearer to the source, and the farther.
    pub(super) fn advance(
        &mut self,
        costs: &Costs,
        corners: Corners,
        work: &mut u64,
        entered: impl Fn(usize, usize) -> usize,
    ) -> bool {
        let (weights, distances) = (costs.weights().values(), &mut self.costs[..]);
        while *work > 0 {
            let Some(cell) = self.open.pop().map(|cell| cell as usize) else { return true };
            let so_far = distances[cell];
            // It has been queued again with a lower cost, and dealt with then.
            if so_far < self.open.least() {
                continue;
            }
            *work -= 1;
            let cost = |next: usize, length| so_far + length * u64::from(weights[entered(cell, next)]);
            for (_, next, length) in
                costs.steps_where(cell, corners, |next, length| cost(next, length) < distances[next])
            {
                distances[next] = cost(next, length);
                self.open.push(distances[next], next as u32);
            }
        }
        false
    }
}
