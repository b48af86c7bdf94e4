//! The built-in maps of `battle`: an island that is the same for each side, and a plain for a great battle.

mod country;
mod symmetry;
mod villages;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::{Cell, Grid};

use super::{Kind, Land};
use crate::sim::Random;
use symmetry::Symmetry;

const BRIDGE_WIDTH: u32 = 3;
/// With three sides, none may have farther to go to the villages than another by more than this share, in all.
const UNFAIRNESS: f32 = 0.02;

fn bare(seed: u64, kinds: Grid<Kind>) -> Land {
    Land { bridge_width: BRIDGE_WIDTH, ..Land::of(seed, kinds) }
}

/// For two to four sides. The first villages are their homes.
pub fn battlefield(seed: u64, sides: usize) -> Land {
    // The way from the centre to the first home and along the first river, and how many more villages each side gets.
    let (size, home, river, each) = match sides {
        3 => (uvec2(119, 119), vec2(-0.7, 0.0), Vec2::X, 3),
        4 => (uvec2(119, 119), vec2(-0.62, -0.62), Vec2::X, 2),
        _ => (uvec2(125, 79), vec2(-0.77, 0.0), Vec2::Y, 4),
    };
    let (symmetry, random) = (Symmetry::new(sides, size), &mut Random::new(seed));
    let mut attempt = || {
        let mut land = bare(seed, country::island(symmetry, 0.12, random));
        let home = Cell::containing(symmetry.centre() * (1.0 + home + home.perp() * random.between(-0.12, 0.12)));
        country::add_rivers(&mut land, symmetry, river, random)?;
        villages::choose(&mut land, symmetry, home, each, random)?;
        country::add_cover(&mut land, symmetry, random);
        villages::build_roads(&mut land, symmetry, random)?;
        villages::build_houses(&mut land, symmetry, random)?;
        let totals = villages::journeys(&land, sides)?.into_iter().map(|costs| costs.iter().sum::<u32>() as f32);
        let (least, most) = totals.fold((f32::INFINITY, 0.0f32), |(least, most), own| (least.min(own), most.max(own)));
        (most <= least * (1.0 + UNFAIRNESS)).then_some(land)
    };
    // Some landscapes leave no room, or cut a village off; the next one will do.
    loop {
        if let Some(land) = attempt() {
            return land;
        }
    }
}

/// Open ground with a few woods and hills, for two hosts that stand within a box of this size.
pub fn plain(seed: u64, room: UVec2) -> Land {
    let (symmetry, random) = (Symmetry::new(2, (room + 12) | 1), &mut Random::new(seed));
    let mut land = bare(seed, Grid::filled(symmetry.size, Kind::Grass));
    let is_verge = |cell: Cell| (cell.centre().y - symmetry.centre().y).abs() > room.y as f32 / 2.0;
    let woods = [
        country::patches(symmetry, 0.6, 8.0, random, is_verge),
        country::patches(symmetry, 0.03, 9.0, random, |_| true),
    ];
    woods.into_iter().flatten().for_each(|cell| land.kinds[cell] = Kind::Forest);
    country::patches(symmetry, 0.14, 22.0, random, |_| true).into_iter().for_each(|cell| land.heights[cell] = 1);
    land
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Digest;

    #[test]
    fn each_side_has_the_same_land_and_the_same_ways_to_the_villages() {
        for (seed, sides) in (0..8).flat_map(|seed| [2, 3, 4].map(|sides| (seed, sides))) {
            let land = battlefield(seed, sides);
            let symmetry = Symmetry::new(sides, land.kinds.size());
            let ground = |cell| {
                land.kinds
                    .get(cell)
                    .map(|kind| (kind.weight(), land.lie(cell)))
                    .filter(|_| land.kinds[cell] != Kind::Sea)
            };
            let is_unlike = |&cell: &Cell| symmetry.cells(cell).any(|other| ground(other) != ground(cell));
            let unlike = Cell::all(symmetry.size).filter(is_unlike).count();
            assert!(
                unlike <= if sides == 3 { land.kinds.values().len() / 5 } else { 0 },
                "seed {seed}, {sides} sides: {unlike}"
            );
            let journeys = villages::journeys(&land, sides).unwrap();
            for (own, first) in journeys.iter().flat_map(|own| own.iter().zip(&journeys[0])) {
                assert!(own.abs_diff(*first) <= if sides == 3 { 150 } else { 1 }, "seed {seed}: {journeys:?}");
            }
            for kind in [Kind::Forest, Kind::Mountain, Kind::Bridge, Kind::Road, Kind::Tower] {
                assert!(land.kinds.values().contains(&kind), "seed {seed}, {sides} sides: no {kind:?}");
            }
        }
    }

    /// A recording names its map by the seed, so a change here needs a new version of that format.
    #[test]
    fn a_seed_gives_the_map_that_it_always_gave() {
        let digest = |land: Land| {
            land.weights().values().iter().chain(land.heights.values()).copied().fold(Digest::default(), Digest::and).0
        };
        let lands = [battlefield(3, 2), battlefield(3, 3), battlefield(3, 4), plain(3, uvec2(60, 40))];
        assert_eq!(
            lands.map(digest),
            [15140327313854688533, 5261944618504111313, 18354995528223345008, 1169922430819605671]
        );
    }
}
