//! What each side sees: a bitmap that is rebuilt from its viewers' fields of view, which are cached for each cell.

use fogline_engine::glam::UVec2;
use fogline_engine::{Cell, Grid, Lattice, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use super::relief::Relief;

/// The longest sight, so that a row of a field of view fits in 32 bits.
const FARTHEST: i32 = 15;
const SIDE: usize = 2 * FARTHEST as usize + 1;
const HILL_BONUS: u8 = 3;
const NIGHT_PENALTY: f32 = 4.0;
/// The square of the distance at which a viewer sees into a forest, and out of one.
const THROUGH_TREES: i32 = 8;
/// The cache starts again here, at 60 MB.
const MOST_CACHED: usize = 500_000;

const DAY_SECONDS: f32 = 360.0;
/// The seconds into a day at which dusk and dawn begin, and how long each takes.
const DUSK: f32 = 210.0;
const DAWN: f32 = 330.0;
const TWILIGHT: f32 = 30.0;

/// From 0 by day to 1 at night.
pub fn darkness(tick: u32) -> f32 {
    let seconds = tick as f32 / TICKS_PER_SECOND as f32 % DAY_SECONDS;
    ((seconds - DUSK) / TWILIGHT).clamp(0.0, 1.0) - ((seconds - DAWN) / TWILIGHT).clamp(0.0, 1.0)
}

/// A bit for each cell about a viewer.
type Mask = [u32; SIDE];

/// The cells that a side sees. Its margin of `FARTHEST` cells saves clipping a field of view.
#[derive(Clone, Serialize, Deserialize)]
pub struct Seen {
    /// 32 cells in each, with room for a row of a field of view to be added in one step.
    words: Vec<u64>,
    /// Words in a row.
    stride: usize,
}

impl Seen {
    pub fn new(size: UVec2) -> Self {
        let stride = (size.x as usize + SIDE).div_ceil(32) + 1;
        Self { words: vec![0; stride * (size.y as usize + SIDE)], stride }
    }

    pub fn fits(&self, size: UVec2) -> bool {
        let blank = Self::new(size);
        (self.stride, self.words.len()) == (blank.stride, blank.words.len())
    }

    /// The cell is on the map.
    #[inline]
    pub fn has(&self, cell: Cell) -> bool {
        let [x, y] = [cell.x, cell.y].map(|along| (along + FARTHEST) as usize);
        self.words[y * self.stride + x / 32] >> (x % 32) & 1 == 1
    }
}

pub struct FieldsOfView {
    /// For each cell, one more than its index in `masks`, or 0.
    known: Grid<u32>,
    masks: Vec<Mask>,
    /// For each radius.
    discs: Vec<Mask>,
}

impl FieldsOfView {
    pub fn new(size: UVec2) -> Self {
        let disc = |radius| mask_of(Cell::default(), Lattice::Square.disc(Cell::default(), radius));
        Self { known: Grid::filled(size, 0), masks: Vec::new(), discs: (0..=FARTHEST as u16).map(disc).collect() }
    }

    /// Fills the cache now, so that a great host does not do it in the ticks of its first march.
    pub fn prepare(&mut self, relief: &Relief) {
        for cell in Cell::all(self.known.size()).take(MOST_CACHED / 8) {
            self.index_for(relief, cell);
        }
    }

    /// Sets `seen` to what the viewers see, each from its cell and with its sight by day on low ground.
    pub fn survey(&mut self, relief: &Relief, tick: u32, viewers: impl Iterator<Item = (Cell, u8)>, seen: &mut Seen) {
        let penalty = (NIGHT_PENALTY * darkness(tick) + 0.5) as u8;
        seen.words.fill(0);
        for (cell, sight) in viewers {
            let radius = usize::from(sight - penalty + HILL_BONUS * relief.of(cell).height.min(1));
            let index = self.index_for(relief, cell);
            let (mask, disc, x) = (&self.masks[index], &self.discs[radius], cell.x as usize);
            for row in FARTHEST as usize - radius..=FARTHEST as usize + radius {
                seen.words[(cell.y as usize + row) * seen.stride + x / 32] |=
                    u64::from(mask[row] & disc[row]) << (x % 32);
            }
        }
        // Each word's upper half has run over into the next one's cells.
        for index in 1..seen.words.len() {
            seen.words[index] |= seen.words[index - 1] >> 32;
        }
    }

    fn index_for(&mut self, relief: &Relief, from: Cell) -> usize {
        if self.known[from] == 0 {
            if self.masks.len() == MOST_CACHED {
                self.masks.clear();
                self.known.values_mut().fill(0);
            }
            self.masks.push(field_of_view(relief, from));
            self.known[from] = self.masks.len() as u32;
        }
        self.known[from] as usize - 1
    }
}

/// A viewer on a hill looks over a lower forest, but nobody sees into one from afar.
fn field_of_view(relief: &Relief, from: Cell) -> Mask {
    let height = relief.of(from).height;
    let is_thicket = |cell: Cell| {
        relief.of(cell).is_forest && cell.coordinates().distance_squared(from.coordinates()) > THROUGH_TREES
    };
    let blocks = |cell| relief.of(cell).blocks_sight || is_thicket(cell) && relief.of(cell).height >= height;
    mask_of(from, Lattice::Square.sight(from, FARTHEST as u16, blocks).into_iter().filter(|&cell| !is_thicket(cell)))
}

fn mask_of(middle: Cell, cells: impl Iterator<Item = Cell>) -> Mask {
    let mut mask = [0; SIDE];
    for cell in cells {
        mask[(cell.y - middle.y + FARTHEST) as usize] |= 1 << (cell.x - middle.x + FARTHEST);
    }
    mask
}
