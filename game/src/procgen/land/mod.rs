//! The built-in map: where its coast, mountains, rivers, villages and roads lie. `art` paints it.
//!
//! Only arithmetic that is the same on every platform is used, since a seed must give everyone the same map.

mod battlefield;
pub mod grove;
mod nature;
mod settlement;
mod survey;

use fogline_engine::glam::{UVec2, uvec2};
use fogline_engine::image::Rgba;
use fogline_engine::{Cell, Grid, Picture};

use crate::nav::BLOCKED;
use crate::sim::Random;

pub use battlefield::{battlefield, plain};

pub const SIZE: UVec2 = uvec2(120, 68);
pub const DEFAULT_SEED: u64 = 3;
const SIDES: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sea,
    River,
    Beach,
    Grass,
    Field,
    Forest,
    Marsh,
    Mountain,
    Road,
    Bridge,
    House,
    Tower,
}

impl Kind {
    /// The colour in the heightmap: brighter is easier, and red is blocked.
    fn height_colour(self) -> [u8; 4] {
        let grey = match self {
            Self::Sea | Self::River | Self::Mountain | Self::House | Self::Tower => return [255, 0, 0, 255],
            Self::Road | Self::Bridge => 255,
            Self::Grass => 233,
            Self::Field | Self::Beach => 219,
            Self::Forest => 187,
            Self::Marsh => 128,
        };
        [grey, grey, grey, 255]
    }

    fn weight(self) -> u8 {
        weight_of(self.height_colour())
    }

    fn is_open(self) -> bool {
        self.weight() != BLOCKED
    }

    pub fn is_water(self) -> bool {
        matches!(self, Self::Sea | Self::River | Self::Bridge)
    }
}

/// What a cell does in a battle, besides slowing units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lie {
    pub is_forest: bool,
    pub blocks_sight: bool,
    pub height: u8,
}

pub struct Land {
    pub seed: u64,
    pub kinds: Grid<Kind>,
    /// 1 on a hill.
    pub heights: Grid<u8>,
    /// Each stretch of road, cell by cell.
    pub roads: Vec<Vec<Cell>>,
    /// Each bridge's two ends, on the banks.
    pub bridges: Vec<[Cell; 2]>,
    /// In cells.
    pub bridge_width: u32,
    /// The villages' squares, joined by road. The first is the player's home.
    pub villages: Vec<Cell>,
    /// Where the flags stand. Each can be reached from home.
    pub flags: Vec<Cell>,
}

impl Land {
    fn of(seed: u64, kinds: Grid<Kind>) -> Self {
        let (heights, (roads, bridges, villages, flags)) = (Grid::filled(kinds.size(), 0), Default::default());
        Self { seed, kinds, heights, roads, bridges, bridge_width: 1, villages, flags }
    }

    pub fn generate(seed: u64) -> Self {
        let mut random = Random::new(seed);
        // Some landscapes leave too little room for a game; the next one will do.
        loop {
            let mut land = Self::of(seed, nature::shape(&mut random));
            if settlement::settle(&mut land, &mut random).is_some() {
                return land;
            }
        }
    }

    /// The heightmap, with a square of `tile_size` pixels for each cell.
    pub fn heightmap(&self, tile_size: u32) -> Picture {
        let size = SIZE * tile_size;
        Picture::from_fn(size.x, size.y, |x, y| Rgba(self.kinds[(uvec2(x, y) / tile_size).into()].height_colour()))
    }

    pub fn weights(&self) -> Grid<u8> {
        Grid::from_fn(self.kinds.size(), |cell| self.kinds[cell].weight())
    }

    pub fn lie(&self, cell: Cell) -> Lie {
        let kind = self.kinds[cell];
        Lie { is_forest: kind == Kind::Forest, blocks_sight: kind == Kind::Mountain, height: self.heights[cell] }
    }
}

/// Each cell's number of straight steps from the nearest one that `is_source`.
pub fn steps_from(kinds: &Grid<Kind>, is_source: impl Fn(Kind) -> bool) -> Grid<u32> {
    let mut steps = Grid::from_fn(kinds.size(), |cell| if is_source(kinds[cell]) { 0 } else { u32::MAX });
    let mut frontier: std::collections::VecDeque<Cell> =
        Cell::all(kinds.size()).filter(|&cell| steps[cell] == 0).collect();
    while let Some(cell) = frontier.pop_front() {
        for next in SIDES.map(|(dx, dy)| cell.offset(dx, dy)) {
            if steps.get(next) == Some(&u32::MAX) {
                steps[next] = steps[cell] + 1;
                frontier.push_back(next);
            }
        }
    }
    steps
}

/// The weight that a heightmap's pixel stands for.
pub fn weight_of([r, g, b, _]: [u8; 4]) -> u8 {
    if r > 200 && g < 50 && b < 50 {
        return BLOCKED;
    }
    let brightness = (u32::from(r) + u32::from(g) + u32::from(b)) / 3;
    (128 - brightness * 439 / 1000).max(16) as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nav::{Corners, Costs, Router};
    use crate::sim::Digest;

    #[test]
    fn every_seed_gives_all_kinds_of_ground_and_flags_within_reach() {
        use Kind::*;
        for seed in (0..40).chain([u64::MAX]) {
            let land = Land::generate(seed);
            for kind in [Sea, River, Beach, Grass, Field, Forest, Marsh, Mountain, Road, Bridge, House, Tower] {
                assert!(land.kinds.values().contains(&kind), "seed {seed} has no {kind:?}");
            }
            let mut router = Router::new(Costs::new(land.weights(), Corners::Keep));
            for &place in land.flags.iter().chain(&land.villages) {
                assert!(router.route(land.villages[0], place).is_some(), "seed {seed}: no way to {place}");
            }
        }
    }

    /// A recording names its map by the seed, so a change here needs a new version of that format.
    #[test]
    fn a_seed_gives_the_map_that_it_always_gave() {
        let digest = |seed| {
            let land = Land::generate(seed);
            let ground = land.weights().values().iter().copied().fold(Digest::default(), Digest::and);
            land.flags.into_iter().chain(land.villages).fold(ground, Digest::and_cell).0
        };
        assert_eq!([1, 3].map(digest), [15493896009707301730, 12142588759338666814]);
    }
}
