use std::collections::BTreeMap;

use glam::{IVec2, UVec2, ivec2};

use crate::map::Lattice;
use crate::{Cell, Grid};

/// What a player knows of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// Never seen.
    Unseen = 0,
    /// Seen before, but not now.
    Explored = 1,
    /// In some viewer's sight.
    Visible = 2,
}

/// Counts the viewers of each cell, so that any number can share it. Work follows the viewers that move, never the
/// size of the map.
#[derive(Clone, Debug)]
pub struct Vision {
    /// 0 where never seen, and otherwise one more than the number of viewers.
    counts: Grid<u32>,
    lattice: Lattice,
    changed: Vec<Cell>,
    explored_digest: u64,
    /// For each radius that has moved, and each step: the cells of a disc that were not in it before the step.
    rims: BTreeMap<u16, [Vec<IVec2>; 9]>,
}

impl Vision {
    /// A map of which nothing has been seen.
    pub fn new(size: UVec2) -> Self {
        Self::on(Lattice::Square, size)
    }

    /// The same, for cells that are not square.
    pub fn on(lattice: Lattice, size: UVec2) -> Self {
        Self { counts: Grid::filled(size, 0), lattice, changed: Vec::new(), explored_digest: 0, rims: BTreeMap::new() }
    }

    /// Columns and rows.
    pub fn size(&self) -> UVec2 {
        self.counts.size()
    }

    /// What is known of a cell. Those outside the map are unseen.
    pub fn get(&self, cell: Cell) -> Visibility {
        match self.counts.get(cell) {
            None | Some(0) => Visibility::Unseen,
            Some(1) => Visibility::Explored,
            Some(_) => Visibility::Visible,
        }
    }

    /// Marks a cell as seen before, as when a saved game is opened.
    pub fn explore(&mut self, cell: Cell) {
        if let Some(count @ 0) = self.counts.get_mut(cell) {
            *count = 1;
            self.changed.push(cell);
            let mixed = ((cell.y as u64) << 32 | cell.x as u64 | 1 << 63).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.explored_digest = self.explored_digest.wrapping_add((mixed ^ mixed >> 29).wrapping_mul(mixed | 1));
        }
    }

    /// Adds a viewer who sees these cells, such as a [`Cell::disc`].
    pub fn add_viewer(&mut self, sees: impl IntoIterator<Item = Cell>) {
        sees.into_iter().for_each(|cell| {
            let was_explored = self.get(cell) == Visibility::Explored;
            self.explore(cell);
            if let Some(count) = self.counts.get_mut(cell) {
                *count += 1;
            }
            if was_explored {
                self.changed.push(cell);
            }
        });
    }

    /// Takes away a viewer who was added with these cells.
    pub fn remove_viewer(&mut self, saw: impl IntoIterator<Item = Cell>) {
        saw.into_iter().for_each(|cell| {
            if let Some(count @ 2..) = self.counts.get_mut(cell) {
                *count -= 1;
                if *count == 1 {
                    self.changed.push(cell);
                }
            }
        });
    }

    /// Moves a viewer who sees a [`Lattice::disc`]. Cells that stay in sight are not reported as changed.
    #[inline]
    pub fn move_viewer(&mut self, from: Cell, to: Cell, radius: u16) {
        if from != to {
            self.move_disc(from, to, radius);
        }
    }

    /// For a step to a neighbour, only the two discs' rims are touched.
    fn move_disc(&mut self, from: Cell, to: Cell, radius: u16) {
        let lattice = self.lattice;
        let (middle, step) = (lattice.axial(to), lattice.axial(to).saturating_sub(lattice.axial(from)));
        if step.clamp(IVec2::NEG_ONE, IVec2::ONE) != step {
            self.add_viewer(lattice.disc(to, radius));
            return self.remove_viewer(lattice.disc(from, radius));
        }
        let mut known = std::mem::take(&mut self.rims);
        let rims = known.entry(radius).or_insert_with(|| {
            let rows: Vec<_> = lattice.disc_rows(radius).collect();
            let holds = |at: IVec2| rows.get((at.y - rows[0].0) as usize).is_some_and(|(_, row)| row.contains(&at.x));
            let disc = rows.iter().flat_map(|(y, row)| row.clone().map(|x| ivec2(x, *y)));
            let rim = |step: IVec2| disc.clone().filter(|&at| !holds(at + step)).collect();
            std::array::from_fn(|index| rim(ivec2(index as i32 % 3 - 1, index as i32 / 3 - 1)))
        });
        let index = (3 * step.y + step.x + 4) as usize;
        self.add_viewer(rims[index].iter().map(|&at| lattice.cell(middle.saturating_add(at))));
        self.remove_viewer(rims[8 - index].iter().map(|&at| lattice.cell(middle.saturating_add(at - step))));
        self.rims = known;
    }

    /// The cells whose visibility changed since [`forget_changes`](Self::forget_changes). One may come twice.
    pub fn changes(&self) -> &[Cell] {
        &self.changed
    }

    /// Empties the list of changes. Call it at the start of each tick.
    pub fn forget_changes(&mut self) {
        self.changed.clear();
    }

    /// A digest of which cells have been seen, in whatever order, for a state hash that need not scan the map.
    pub fn explored_digest(&self) -> u64 {
        self.explored_digest
    }
}
