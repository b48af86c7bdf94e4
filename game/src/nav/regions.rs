//! Which cells can reach each other, so that "no route" needs no search.

use super::{BLOCKED, Costs};

/// A pocket of up to this many cells is found as soon as it is sealed.
const POCKET: usize = 2048;
const NO_LABEL: u32 = 0;

/// Cells in different regions are never joined. Cells in the same one are, unless an obstacle has since cut a large
/// part off: the first search that fails finds that out.
pub(super) struct Regions {
    labels: Vec<u32>,
    /// For each label, one that it has been merged with, or itself.
    merged: Vec<u32>,
    /// The cells of the last flood, with the labels that they had.
    flooded: Vec<(u32, u32)>,
}

impl Regions {
    pub(super) fn new(costs: &Costs) -> Self {
        let mut regions =
            Self { labels: vec![NO_LABEL; costs.cell_count()], merged: vec![NO_LABEL], flooded: Vec::new() };
        for (cell, &weight) in costs.weights().values().iter().enumerate() {
            if weight != BLOCKED && regions.labels[cell] == NO_LABEL {
                regions.relabel(costs, cell, usize::MAX);
            }
        }
        Self { flooded: Vec::new(), ..regions }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.merged[..])
    }

    pub(super) fn may_join(&mut self, a: usize, b: usize) -> bool {
        self.region(a) == self.region(b)
    }

    /// Call it after the change to `costs`.
    pub(super) fn open(&mut self, costs: &Costs, cell: usize) {
        let mut region = None;
        for next in costs.steps(cell) {
            let other = self.region(next);
            self.merged[other as usize] = *region.get_or_insert(other);
        }
        self.labels[cell] = region.unwrap_or_else(|| self.new_label());
    }

    /// Call it after the change to `costs`, with the cells that could be reached from the blocked one.
    pub(super) fn block(&mut self, costs: &Costs, neighbours: &[usize]) {
        let mut rest = neighbours.to_vec();
        while let Some(seed) = rest.pop() {
            self.relabel(costs, seed, POCKET);
            rest.retain(|&other| !self.flooded.iter().any(|&(cell, _)| cell as usize == other));
        }
    }

    /// Gives the cells that `seed` reaches a region of their own, unless there are more than `limit` of them.
    pub(super) fn relabel(&mut self, costs: &Costs, seed: usize, limit: usize) {
        let label = self.new_label();
        self.flooded.clear();
        self.flooded.push((seed as u32, std::mem::replace(&mut self.labels[seed], label)));
        let mut done = 0;
        while let Some(&(cell, _)) = self.flooded.get(done) {
            if self.flooded.len() > limit {
                self.flooded.iter().for_each(|&(cell, before)| self.labels[cell as usize] = before);
                self.merged.pop();
                return;
            }
            for (_, next, _) in costs.steps_where(cell as usize, costs.corners(), |next, _| self.labels[next] != label)
            {
                self.flooded.push((next as u32, std::mem::replace(&mut self.labels[next], label)));
            }
            done += 1;
        }
    }

    fn new_label(&mut self) -> u32 {
        let label = self.merged.len() as u32;
        *self.merged.push_mut(label)
    }

    fn region(&mut self, cell: usize) -> u32 {
        let mut label = self.labels[cell] as usize;
        while self.merged[label] as usize != label {
            self.merged[label] = self.merged[self.merged[label] as usize];
            label = self.merged[label] as usize;
        }
        label as u32
    }
}
