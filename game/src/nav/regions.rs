//! Connected components, so that "no route" needs no search. A flood fill labels them, union-find merges them when a
//! cell opens, and racing floods split them when one is blocked.

use super::{BLOCKED, Costs};

const NO_LABEL: u32 = 0;
/// While a cut is looked for, this and the seven labels after it mark the floods.
const FIRST_FLOOD: u32 = u32::MAX - 7;

pub(super) struct Regions {
    labels: Vec<u32>,
    /// The union-find forest: each label's parent, or itself.
    parents: Vec<u32>,
}

/// The cells that have been reached from one side of a new obstacle.
struct Flood {
    cells: Vec<u32>,
    done: usize,
    /// Floods that have met share a side.
    side: usize,
}

impl Regions {
    pub(super) fn new(costs: &Costs) -> Self {
        let mut regions = Self { labels: vec![NO_LABEL; costs.cell_count()], parents: vec![NO_LABEL] };
        let mut frontier = Vec::new();
        for (seed, &weight) in costs.weights().values().iter().enumerate() {
            if weight != BLOCKED && regions.labels[seed] == NO_LABEL {
                let (label, labels) = (regions.new_label(), &mut regions.labels);
                labels[seed] = label;
                frontier.push(seed as u32);
                while let Some(cell) = frontier.pop() {
                    for (_, next, _) in costs.steps_where(cell as usize, |next, _| labels[next] != label) {
                        labels[next] = label;
                        frontier.push(next as u32);
                    }
                }
            }
        }
        regions
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.parents[..])
    }

    pub(super) fn are_connected(&mut self, a: usize, b: usize) -> bool {
        self.region(a) == self.region(b)
    }

    /// Call it after the change to `costs`.
    pub(super) fn open(&mut self, costs: &Costs, cell: usize) {
        let mut region = None;
        for next in costs.steps(cell) {
            let other = self.region(next);
            self.parents[other as usize] = *region.get_or_insert(other);
        }
        self.labels[cell] = region.unwrap_or_else(|| self.new_label());
    }

    /// Call it after the change to `costs`, with the cells that could be reached from the blocked one.
    ///
    /// It floods from all of them in turn, until they have met or only one side is still growing. So the work is
    /// proportional to the way round the obstacle, or to the part that is cut off, and not to the map.
    pub(super) fn block(&mut self, costs: &Costs, neighbours: &[usize]) {
        let Some(old) = neighbours.first().map(|&cell| self.region(cell)) else { return };
        let mut floods: Vec<Flood> = Vec::new();
        for (side, &cell) in neighbours.iter().enumerate() {
            self.labels[cell] = FIRST_FLOOD + side as u32;
            floods.push(Flood { cells: vec![cell as u32], done: 0, side });
        }
        let going = |floods: &[Flood]| {
            floods.iter().fold(0u8, |sides, flood| sides | u8::from(flood.done < flood.cells.len()) << flood.side)
        };
        let mut turn = 2;
        while going(&floods).count_ones() > 1 {
            for own in 0..floods.len() {
                self.spread(costs, &mut floods, own, turn);
            }
            turn = (2 * turn).min(256);
        }
        let largest = going(&floods).checked_ilog2().map_or(floods[0].side, |side| side as usize);
        let mut labels = [None; 8];
        labels[largest] = Some(old);
        for flood in floods {
            let label = *labels[flood.side].get_or_insert_with(|| self.new_label());
            for cell in flood.cells {
                self.labels[cell as usize] = label;
            }
        }
    }

    fn spread(&mut self, costs: &Costs, floods: &mut [Flood], own: usize, cells: usize) {
        let mark = FIRST_FLOOD + own as u32;
        for _ in 0..cells {
            let Some(&cell) = floods[own].cells.get(floods[own].done) else { return };
            floods[own].done += 1;
            for (_, next, _) in costs.steps_where(cell as usize, |next, _| self.labels[next] != mark) {
                if let Some(other) = self.labels[next].checked_sub(FIRST_FLOOD) {
                    let (kept, met) = (floods[own].side, floods[other as usize].side);
                    floods.iter_mut().filter(|flood| flood.side == met).for_each(|flood| flood.side = kept);
                } else {
                    self.labels[next] = mark;
                    floods[own].cells.push(next as u32);
                }
            }
        }
    }

    fn new_label(&mut self) -> u32 {
        let label = self.parents.len() as u32;
        *self.parents.push_mut(label)
    }

    /// Union-find's `find`, with path halving.
    fn region(&mut self, cell: usize) -> u32 {
        let mut label = self.labels[cell] as usize;
        while self.parents[label] as usize != label {
            self.parents[label] = self.parents[self.parents[label] as usize];
            label = self.parents[label] as usize;
        }
        label as u32
    }
}
