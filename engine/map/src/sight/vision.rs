//! Fog of war's state: a reference count of each cell's viewers, updated incrementally, with a log of dirty cells.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, ivec2};

use crate::map::{Cell, Grid, Lattice};

/// What a player knows of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Visibility {
    /// Never seen.
    Unseen = 0,
    /// Seen before, but not now.
    Explored = 1,
    /// In some viewer's sight.
    Visible = 2,
}

/// The log of changes keeps at least this many, and at least one for every eight cells.
const FEWEST_CHANGES_KEPT: usize = 1 << 14;

/// What one side sees and has seen. It counts the viewers of each cell, so any number can share it. Its work is
/// proportional to the viewers that move, never to the size of the map.
///
/// ```
/// # use fogline_map as fogline_engine;
/// use fogline_engine::{Cell, FogLayer, Lattice, Visibility, Vision, glam::uvec2};
///
/// let mut vision = Vision::new(Lattice::Square, uvec2(40, 30));
/// let mut fog = FogLayer::new(&vision, uvec2(16, 16))?;
/// for x in [5, 20] {
///     vision.set_sight(0, Lattice::Square.disc(Cell::new(x, 5), 3));
///     fog.follow(&vision);
/// }
/// assert_eq!(vision.get(Cell::new(5, 5)), Visibility::Explored);
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "fog of war")]
pub struct Vision {
    /// 0 where never seen, and otherwise one more than the number of viewers.
    counts: Grid<u32>,
    pub(super) lattice: Lattice,
    sights: BTreeMap<u64, Vec<Cell>>,
    /// The latest changes, and how many came before those.
    changed: Vec<Cell>,
    forgotten: u64,
    explored_digest: u64,
    explored: u64,
    /// For each radius that has moved, and each step: the cells of a disc that were not in it before the step.
    rims: BTreeMap<u16, [Vec<IVec2>; 9]>,
}

impl Vision {
    /// A map of which nothing has been seen.
    pub fn new(lattice: Lattice, size: UVec2) -> Self {
        let (sights, changed, forgotten, explored_digest, explored, rims) = Default::default();
        Self { counts: Grid::filled(size, 0), lattice, sights, changed, forgotten, explored_digest, explored, rims }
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

    /// How many cells have never been seen.
    pub fn unseen_count(&self) -> u64 {
        self.counts.values().len() as u64 - self.explored
    }

    /// Marks a cell as seen before, as when a saved game is opened.
    pub fn explore(&mut self, cell: Cell) {
        if let Some(count @ 0) = self.counts.get_mut(cell) {
            *count = 1;
            self.discover(cell);
        }
    }

    /// Notes that a cell has been seen for the first time.
    fn discover(&mut self, cell: Cell) {
        self.explored += 1;
        self.mark_dirty(cell);
        let mixed = ((cell.y as u64) << 32 | cell.x as u64 | 1 << 63).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.explored_digest = self.explored_digest.wrapping_add((mixed ^ mixed >> 29).wrapping_mul(mixed | 1));
    }

    /// Sets what a viewer sees now, such as a [`Lattice::sight`]. `viewer` is any id of yours. No cells removes it.
    pub fn set_sight(&mut self, viewer: u64, sees: impl IntoIterator<Item = Cell>) {
        let (saw, sees) = (self.sights.remove(&viewer), Vec::from_iter(sees));
        // In this order, cells that stay in sight do not change.
        self.add_viewer(sees.iter().copied());
        self.remove_viewer(saw.into_iter().flatten());
        self.sights.extend((!sees.is_empty()).then_some((viewer, sees)));
    }

    /// Adds a viewer with no id, which suits one that never moves, or thousands for [`move_disc`](Self::move_disc).
    pub fn add_viewer(&mut self, sees: impl IntoIterator<Item = Cell>) {
        sees.into_iter().for_each(|cell| {
            let Some(count) = self.counts.get_mut(cell) else { return };
            match std::mem::replace(count, (*count).max(1) + 1) {
                0 => self.discover(cell),
                1 => self.mark_dirty(cell),
                _ => {}
            }
        });
    }

    /// Takes away a viewer who was added with these cells.
    pub fn remove_viewer(&mut self, saw: impl IntoIterator<Item = Cell>) {
        saw.into_iter().for_each(|cell| {
            if let Some(count @ 2..) = self.counts.get_mut(cell) {
                *count -= 1;
                if *count == 1 {
                    self.mark_dirty(cell);
                }
            }
        });
    }

    /// Moves a viewer who was added with a [`Lattice::disc`]. A step to a neighbour touches only the rims.
    #[inline]
    pub fn move_disc(&mut self, from: Cell, to: Cell, radius: u16) {
        if from != to {
            self.move_rims(from, to, radius);
        }
    }

    fn move_rims(&mut self, from: Cell, to: Cell, radius: u16) {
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
        self.add_viewer(rims[index].iter().map(|&at| lattice.cell(middle.wrapping_add(at))));
        self.remove_viewer(rims[8 - index].iter().map(|&at| lattice.cell(middle.wrapping_add(at - step))));
        self.rims = known;
    }

    fn mark_dirty(&mut self, cell: Cell) {
        let kept = (self.counts.values().len() / 8).max(FEWEST_CHANGES_KEPT);
        if self.changed.len() == 2 * kept {
            self.changed.drain(..kept);
            self.forgotten += kept as u64;
        }
        self.changed.push(cell);
    }

    /// How many changes there have been, for [`changes_since`](Self::changes_since).
    pub fn change_count(&self) -> u64 {
        self.forgotten + self.changed.len() as u64
    }

    /// The cells whose visibility may have changed since that count. One may come twice, and after very many, all come.
    pub fn changes_since(&self, count: u64) -> impl Iterator<Item = Cell> {
        let known = count.checked_sub(self.forgotten).and_then(|start| self.changed.get(start as usize..));
        known.unwrap_or_default().iter().copied().chain(Cell::all(self.size() * u32::from(known.is_none())))
    }

    /// A digest of which cells have been seen, in whatever order, for a state hash that need not scan the map.
    pub fn explored_digest(&self) -> u64 {
        self.explored_digest
    }
}
