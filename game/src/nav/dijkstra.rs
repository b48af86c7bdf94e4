//! Dijkstra's algorithm from one source, time-sliced: it can stop and resume.

use super::bucket_queue::BucketQueue;
use super::{Costs, DIAGONAL, STRAIGHT};

pub(super) const UNREACHED: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct Dijkstra {
    /// By cell index. Before a start, all must be [`UNREACHED`].
    pub(super) costs: Vec<u64>,
    open: BucketQueue<u32>,
}

impl Dijkstra {
    pub(super) fn start(&mut self, costs: &Costs, source: usize) {
        self.costs.resize(costs.cell_count(), UNREACHED);
        self.costs[source] = 0;
        // With buckets no wider than a step, their order inside does not matter.
        let (lightest, heaviest) = costs.weight_range();
        self.open.restart(0, lightest * STRAIGHT, heaviest * DIAGONAL);
        self.open.push(0, source as u32);
    }

    /// Expands up to `work` cells, and subtracts them from it. Returns whether the search is complete.
    ///
    /// `entered` is given a step's two cells, the one nearer the source first, and picks the one whose weight is paid.
    pub(super) fn advance(&mut self, costs: &Costs, work: &mut u64, entered: impl Fn(usize, usize) -> usize) -> bool {
        let (weights, distances) = (costs.weights().values(), &mut self.costs[..]);
        while *work > 0 {
            let Some(cell) = self.open.pop().map(|cell| cell as usize) else { return true };
            let g_cost = distances[cell];
            // A stale entry: the cell was queued again at a lower cost.
            if g_cost < self.open.least() {
                continue;
            }
            *work -= 1;
            let cost = |next: usize, length| g_cost + length * u64::from(weights[entered(cell, next)]);
            for (_, next, length) in costs.steps_where(cell, |next, length| cost(next, length) < distances[next]) {
                distances[next] = cost(next, length);
                self.open.push(distances[next], next as u32);
            }
        }
        false
    }
}
