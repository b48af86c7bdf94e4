//! The cost grid: each cell's weight, and a bitmask of the steps that leave it.

use std::collections::VecDeque;

use fogline_map::map::{Axis, Cell, Grid, Lattice};
use glam::{IVec2, UVec2, Vec2, ivec2};

use super::{DIAGONAL, STRAIGHT};

/// The weight of a cell that cannot be entered.
pub const BLOCKED: u8 = fogline_map::map::BLOCKED;

/// The four straight steps, then the four diagonal ones, along a [`Lattice`]'s axes.
pub(super) const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// A bit for each of the six `STEPS` that lead to a hexagon's neighbours.
const HEXAGON_STEPS: u8 = 0b1010_1111;

/// Whether a diagonal step may brush past blocked cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Corners {
    /// Both cells beside the step must be open.
    #[default]
    Keep,
    /// Only the cell that it enters must be open.
    Cut,
}

impl Corners {
    /// [`Cut`](Self::Cut) if `cut`, as a flag gives it.
    pub fn cut_if(cut: bool) -> Self {
        if cut { Self::Cut } else { Self::Keep }
    }
}

/// A cost grid: each cell's weight, from 1 to 254 or [`BLOCKED`], and the rule for corners.
#[derive(Clone, Debug)]
pub struct Costs {
    weights: Grid<u8>,
    corners: Corners,
    lattice: Lattice,
    /// How many cells have each weight, so that the cheapest is known after any edit.
    histogram: [u32; 256],
    /// The lowest and the highest weight of an open cell.
    range: Option<(u8, u8)>,
    /// For each cell, a bit for each of `STEPS` that leads to an open one. Bit 8 picks its `offsets`.
    links: Vec<u16>,
    /// What each step adds to a cell's index. In staggered rows, that differs between the even and the odd ones.
    offsets: [[isize; 8]; 2],
}

#[inline]
pub(super) fn index_of(size: UVec2, cell: Cell) -> Option<usize> {
    cell.is_within(size).then(|| cell.y as usize * size.x as usize + cell.x as usize)
}

/// Yields each step's number, the index that it leads to, and its length.
pub(super) struct Steps<'a> {
    left: u8,
    index: usize,
    offsets: &'a [isize; 8],
    lengths: [u64; 2],
}

impl Iterator for Steps<'_> {
    type Item = (usize, usize, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let step = std::num::NonZeroU8::new(self.left)?.trailing_zeros() as usize;
        self.left &= self.left - 1;
        Some((step, self.index.wrapping_add_signed(self.offsets[step]), self.lengths[step / 4]))
    }
}

impl Costs {
    /// A weight of 0 counts as 1.
    pub fn new(mut weights: Grid<u8>, corners: Corners) -> Self {
        let mut histogram = [0; 256];
        for weight in weights.values_mut() {
            *weight = (*weight).max(1);
            histogram[usize::from(*weight)] += 1;
        }
        let lattice = Lattice::Square;
        let unlinked = Self { weights, corners, lattice, histogram, range: None, links: vec![], offsets: [[0; 8]; 2] };
        unlinked.with_links(lattice)
    }

    /// Puts the weights on cells of another shape. Hexagons have six neighbours, each a step of length 1 away.
    #[must_use]
    pub fn on(self, lattice: Lattice) -> Self {
        if lattice == self.lattice { self } else { self.with_links(lattice) }
    }

    fn with_links(mut self, lattice: Lattice) -> Self {
        self.lattice = lattice;
        self.range = self.find_range();
        self.offsets = [0, 1].map(|odd| {
            std::array::from_fn(|step| {
                let along = self.neighbour(Cell::new(odd, odd), step).coordinates() - odd;
                along.y as isize * self.size().x as isize + along.x as isize
            })
        });
        let is_odd = |cell: Cell| match lattice {
            Lattice::Square => 0,
            Lattice::Staggered(stagger) | Lattice::Hexagonal(stagger) => {
                (if stagger.axis == Axis::X { cell.x } else { cell.y }) as u16 & 1
            }
        };
        let links = |cell| {
            (0..8).fold(is_odd(cell) << 8, |bits, step| {
                bits | u16::from(self.is_open(self.neighbour(cell, step))) << step
            })
        };
        self.links = Cell::all(self.size()).map(links).collect();
        self
    }

    /// How the cells join.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// All the weights.
    pub fn weights(&self) -> &Grid<u8> {
        &self.weights
    }

    /// Columns and rows.
    pub fn size(&self) -> UVec2 {
        self.weights.size()
    }

    /// The rule for diagonal steps.
    pub fn corners(&self) -> Corners {
        self.corners
    }

    /// A cell's weight. Those outside the map are blocked.
    pub fn weight(&self, cell: Cell) -> u8 {
        self.weights.get(cell).copied().unwrap_or(BLOCKED)
    }

    /// Whether a cell can be entered.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.weight(cell) != BLOCKED
    }

    /// Changes a cell's weight. A cell outside the map is ignored.
    pub fn set(&mut self, cell: Cell, weight: u8) {
        let Some(stored) = self.weights.get_mut(cell) else { return };
        self.histogram[usize::from(*stored)] -= 1;
        *stored = weight.max(1);
        self.histogram[usize::from(*stored)] += 1;
        self.range = self.find_range();
        for step in 0..8 {
            if let Some(index) = self.index(self.neighbour(cell, step)) {
                // Each step's opposite is two places from it.
                self.links[index] = self.links[index] & !(1 << (step ^ 2)) | u16::from(weight != BLOCKED) << (step ^ 2);
            }
        }
    }

    /// The lowest weight on the map, or `None` if no cell is open.
    pub fn cheapest(&self) -> Option<u8> {
        self.range.map(|(lightest, _)| lightest)
    }

    /// The cells that one step from this one may go to.
    pub fn steps_from(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let legal = self.index(cell).map_or(0, |index| self.legal_steps(index));
        (0..8).filter(move |step| legal >> step & 1 == 1).map(move |step| self.neighbour(cell, step))
    }

    fn find_range(&self) -> Option<(u8, u8)> {
        let in_use = (1..BLOCKED).filter(|&weight| self.histogram[usize::from(weight)] > 0);
        in_use.clone().next().zip(in_use.clone().next_back())
    }

    pub(super) fn weight_range(&self) -> (u64, u64) {
        self.range.map_or((1, 1), |(lightest, heaviest)| (lightest.into(), heaviest.into()))
    }

    pub(super) fn cell_count(&self) -> usize {
        self.links.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.weights.values()) + size_of_val(&self.links[..])
    }

    #[inline]
    pub(super) fn index(&self, cell: Cell) -> Option<usize> {
        index_of(self.size(), cell)
    }

    pub(super) fn open_index(&self, cell: Cell) -> Option<usize> {
        self.index(cell).filter(|_| self.is_open(cell))
    }

    #[inline]
    pub(super) fn cell(&self, index: usize) -> Cell {
        UVec2::new(index as u32 % self.size().x, index as u32 / self.size().x).into()
    }

    /// The cell that `STEPS[step]` leads to.
    #[inline]
    pub(super) fn neighbour(&self, cell: Cell, step: usize) -> Cell {
        self.lattice.cell(self.lattice.axial(cell) + IVec2::from(STEPS[step]))
    }

    pub(super) fn has_diagonals(&self) -> bool {
        !matches!(self.lattice, Lattice::Hexagonal(_))
    }

    #[inline]
    pub(super) fn open_neighbours(&self, index: usize) -> u8 {
        self.links[index] as u8
    }

    /// The legal steps from a cell that pass `keep`, which is given the index that a step leads to and its length.
    ///
    /// Which steps are wanted is unpredictable, so all eight are tested without branches. For one that is not legal,
    /// `keep` is given the cell's own index.
    #[inline(always)]
    pub(super) fn steps_where(&self, index: usize, keep: impl Fn(usize, u64) -> bool) -> Steps<'_> {
        let legal = self.legal_steps(index);
        let offsets = &self.offsets[usize::from(self.links[index] >> 8 & 1)];
        let lengths = [STRAIGHT, if self.has_diagonals() { DIAGONAL } else { STRAIGHT }];
        let mut wanted = 0;
        for step in 0..8 {
            let offset = offsets[step] & -isize::from(legal >> step & 1);
            wanted |= u8::from(keep(index.wrapping_add_signed(offset), lengths[step / 4])) << step;
        }
        Steps { left: wanted & legal, index, offsets, lengths }
    }

    /// The indices of the cells that one step may go to.
    #[inline]
    pub(super) fn steps(&self, index: usize) -> impl Iterator<Item = usize> {
        self.steps_where(index, |_, _| true).map(|(_, next, _)| next)
    }

    /// The indices that the four straight steps lead to. In place of a blocked cell's is the cell's own.
    #[inline(always)]
    pub(super) fn beside(&self, index: usize) -> [usize; 4] {
        let (open, offsets) = (self.open_neighbours(index), &self.offsets[usize::from(self.links[index] >> 8 & 1)]);
        std::array::from_fn(|step| index.wrapping_add_signed(offsets[step] & -isize::from(open >> step & 1)))
    }

    /// Bit `i` says whether `STEPS[i]` may be taken from a cell.
    #[inline]
    pub(super) fn legal_steps(&self, index: usize) -> u8 {
        let open = self.open_neighbours(index);
        if !self.has_diagonals() {
            return open & HEXAGON_STEPS;
        }
        let straight = open & 0xf;
        // Diagonal `i + 4` lies between the straight steps `i` and `i + 1`.
        let between_open_sides = (straight & (straight >> 1 | straight << 3)) << 4;
        if self.corners == Corners::Cut { open } else { open & (between_open_sides | 0xf) }
    }

    /// The open cell whose centre is nearest to a place on the ground, as the crow flies.
    pub fn nearest_open(&self, position: Vec2) -> Option<Cell> {
        self.nearest_where(position, |_| true)
    }

    pub(super) fn nearest_where(&self, position: Vec2, mut suits: impl FnMut(Cell) -> bool) -> Option<Cell> {
        let middle = position.floor().as_ivec2();
        let mut best: Option<(f32, Cell)> = None;
        for ring in 0..=self.size().element_sum() as i32 {
            // Between hexagons, a ring comes nearer than its number.
            if best.is_some_and(|(distance, _)| distance < 0.86 * (ring as f32 - 0.5)) {
                break;
            }
            let sides = (-ring..=ring).flat_map(|along| [(along, -ring), (along, ring), (-ring, along), (ring, along)]);
            let cells = sides.map(|(dx, dy)| self.lattice.cell(middle + ivec2(dx, dy)));
            for cell in cells.filter(|&cell| self.is_open(cell)) {
                let distance = self.lattice.length(self.lattice.ground_centre(cell) - position);
                if best.is_none_or(|(nearest, _)| distance < nearest) && suits(cell) {
                    best = Some((distance, cell));
                }
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// The connected component of an open cell: the cells that can be reached from it.
    pub fn region(&self, start: Cell) -> Vec<Cell> {
        self.flood_fill(start, &mut Grid::filled(self.size(), false))
    }

    /// The cells of the largest connected component.
    pub fn largest_region(&self) -> Vec<Cell> {
        let mut visited = Grid::filled(self.size(), false);
        let regions = Cell::all(self.size()).map(|seed| self.flood_fill(seed, &mut visited));
        regions.fold(Vec::new(), |largest, region| if region.len() > largest.len() { region } else { largest })
    }

    fn flood_fill(&self, seed: Cell, visited: &mut Grid<bool>) -> Vec<Cell> {
        if !self.is_open(seed) || std::mem::replace(&mut visited[seed], true) {
            return Vec::new();
        }
        let (mut region, mut frontier) = (Vec::new(), VecDeque::from([seed]));
        while let Some(cell) = frontier.pop_front() {
            region.push(cell);
            frontier.extend(self.steps_from(cell).filter(|&next| !std::mem::replace(&mut visited[next], true)));
        }
        region
    }
}
