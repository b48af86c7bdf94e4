use std::collections::VecDeque;

use fogline_engine::glam::{IVec2, UVec2, Vec2, ivec2};
use fogline_engine::map::Lattice;
use fogline_engine::{Cell, Grid};

/// The weight of a cell that cannot be entered.
pub const BLOCKED: u8 = 255;

/// The four straight steps, then the four diagonal ones, along a [`Lattice`]'s axes.
pub(super) const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The six of those that lead to a hexagon's neighbours.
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

/// Each cell's weight, from 1 to 254 or [`BLOCKED`], and the rule for corners.
#[derive(Clone, Debug)]
pub struct Costs {
    weights: Grid<u8>,
    corners: Corners,
    lattice: Lattice,
    /// How many cells have each weight, so that the cheapest is known after any edit.
    census: [u32; 256],
}

impl Costs {
    /// A weight of 0 counts as 1.
    pub fn new(mut weights: Grid<u8>, corners: Corners) -> Self {
        let mut census = [0; 256];
        for weight in weights.values_mut() {
            *weight = (*weight).max(1);
            census[usize::from(*weight)] += 1;
        }
        Self { weights, corners, lattice: Lattice::Square, census }
    }

    /// The same weights, on cells that are not square. Hexagons have six neighbours, each a step of length 1 away.
    #[must_use]
    pub fn on(self, lattice: Lattice) -> Self {
        Self { lattice, ..self }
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
        if let Some(stored) = self.weights.get_mut(cell) {
            self.census[usize::from(*stored)] -= 1;
            *stored = weight.max(1);
            self.census[usize::from(*stored)] += 1;
        }
    }

    /// The lowest weight on the map, or `None` if no cell is open.
    pub fn cheapest(&self) -> Option<u8> {
        (1..BLOCKED).find(|&weight| self.census[usize::from(weight)] > 0)
    }

    /// The cell that `STEPS[step]` leads to.
    #[inline]
    pub(super) fn neighbour(&self, cell: Cell, step: usize) -> Cell {
        self.lattice.cell(self.lattice.axial(cell) + IVec2::from(STEPS[step]))
    }

    pub(super) fn has_diagonals(&self) -> bool {
        !matches!(self.lattice, Lattice::Hexagonal(_))
    }

    /// Bit `i` says whether `STEPS[i]` may be taken from `cell`.
    pub(super) fn legal_steps(&self, cell: Cell) -> u8 {
        let open = (0..8).fold(0, |bits, i| bits | u8::from(self.is_open(self.neighbour(cell, i))) << i);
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
        let middle = position.floor().as_ivec2();
        let mut best: Option<(f32, Cell)> = None;
        for ring in 0..=self.size().element_sum() as i32 {
            // Between hexagons, a ring comes nearer than its number.
            if best.is_some_and(|(distance, _)| distance < 0.86 * (ring as f32 - 0.5)) {
                break;
            }
            let sides = (-ring..=ring).flat_map(|along| [(along, -ring), (along, ring), (-ring, along), (ring, along)]);
            for cell in
                sides.map(|(dx, dy)| self.lattice.cell(middle + ivec2(dx, dy))).filter(|&cell| self.is_open(cell))
            {
                let distance = self.lattice.length(self.lattice.centre(cell) - position);
                if best.is_none_or(|(nearest, _)| distance < nearest) {
                    best = Some((distance, cell));
                }
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// The cells that can be reached from an open cell.
    pub fn region(&self, start: Cell) -> Vec<Cell> {
        self.claim_region(start, &mut Grid::filled(self.size(), false))
    }

    /// The cells of the largest area within which every cell can be reached from every other.
    pub fn largest_region(&self) -> Vec<Cell> {
        let mut claimed = Grid::filled(self.size(), false);
        let regions = Cell::all(self.size()).map(|seed| self.claim_region(seed, &mut claimed));
        regions.fold(Vec::new(), |largest, region| if region.len() > largest.len() { region } else { largest })
    }

    fn claim_region(&self, seed: Cell, claimed: &mut Grid<bool>) -> Vec<Cell> {
        if !self.is_open(seed) || std::mem::replace(&mut claimed[seed], true) {
            return Vec::new();
        }
        let (mut region, mut frontier) = (Vec::new(), VecDeque::from([seed]));
        while let Some(cell) = frontier.pop_front() {
            region.push(cell);
            let legal = self.legal_steps(cell);
            let neighbours = (0..8).filter(|i| legal >> i & 1 == 1).map(|i| self.neighbour(cell, i));
            frontier.extend(neighbours.filter(|&next| !std::mem::replace(&mut claimed[next], true)));
        }
        region
    }
}
