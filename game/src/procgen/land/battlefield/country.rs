//! A battlefield's nature: the coast, a river between each two sides, and mountains, forests and hills by thresholded noise.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, Grid};

use super::symmetry::Symmetry;
use crate::procgen::land::{Kind, Land, steps_from};
use crate::procgen::noise::Noise;
use crate::sim::Random;

const RIVER_HALF_WIDTH: f32 = 1.2;
/// Rivers rise this far from the centre, as a share of the way to the edge.
const SPRING: f32 = 0.36;

/// Grass in a sea whose width varies by up to `bays`, as a share of the way to the centre.
pub fn island(symmetry: Symmetry, bays: f32, random: &mut Random) -> Grid<Kind> {
    let coast = Noise::new(random);
    Grid::from_fn(symmetry.size, |cell| {
        let shore = 0.985 - bays * (2.5 * symmetry.noise(coast, 13.0, cell) - 0.8).clamp(0.0, 1.0);
        match (symmetry.outwards(cell) - shore) * symmetry.centre().min_element() {
            0.0.. => Kind::Sea,
            -1.1.. => Kind::Beach,
            _ => Kind::Grass,
        }
    })
}

/// Carves a river along `way` from the centre, and its images, each from a mountain and under a bridge.
pub fn add_rivers(land: &mut Land, symmetry: Symmetry, way: Vec2, random: &mut Random) -> Option<()> {
    let bends = Noise::new(random);
    let at = |share: f32| {
        let aside = 14.0 * (bends.at(Vec2::new(5.0 * share, 0.0)) - 0.5);
        Cell::containing(symmetry.centre() * (1.0 + way * share) + way.perp() * aside)
    };
    let mut paint = |middle: Cell, radius: f32, kind: Kind| {
        for middle in symmetry.cells(middle) {
            let around = Cell::block(middle.offset(-3, -3), middle.offset(3, 3));
            for cell in around.filter(|cell| cell.centre().distance(middle.centre()) < radius) {
                if let Some(own @ (Kind::Grass | Kind::Beach)) = land.kinds.get_mut(cell) {
                    *own = kind;
                }
            }
        }
    };
    paint(at(SPRING), 3.1, Kind::Mountain);
    (0..200).for_each(|step| paint(at(SPRING + step as f32 / 300.0), RIVER_HALF_WIDTH, Kind::River));
    symmetry.cells(at(random.between(0.62, 0.7))).try_for_each(|middle| add_bridge(land, middle))
}

/// Three cells wide, by the shorter way across.
fn add_bridge(land: &mut Land, middle: Cell) -> Option<()> {
    let bank = |dx: i32, dy: i32| {
        let is_dry =
            |cell: Cell| (-1..=1).all(|side| land.kinds.get(cell.offset(dy * side, dx * side)) == Some(&Kind::Grass));
        (1..6).map(|steps| middle.offset(dx * steps, dy * steps)).find(|&cell| is_dry(cell))
    };
    let ways = [(1, 0), (0, 1)].into_iter().filter_map(|(dx, dy)| Some(([bank(-dx, -dy)?, bank(dx, dy)?], dx, dy)));
    let length = |&([from, to], ..): &([Cell; 2], i32, i32)| from.coordinates().distance_squared(to.coordinates());
    let shortest = ways.clone().min_by_key(length)?;
    // Between two of one length, each side's would be chosen differently.
    let ([from, to], dx, dy) =
        Some(shortest).filter(|_| ways.filter(|way| length(way) == length(&shortest)).count() == 1)?;
    for cell in Cell::block(from.offset(-dy, -dx), to.offset(dy, dx)) {
        if land.kinds[cell] == Kind::River {
            land.kinds[cell] = Kind::Bridge;
        }
    }
    land.bridges.push([from, to]);
    Some(())
}

/// The `share` of the cells that `suit` where the noise is highest, less specks.
pub fn patches(
    symmetry: Symmetry,
    share: f32,
    scale: f32,
    random: &mut Random,
    suits: impl Fn(Cell) -> bool,
) -> Vec<Cell> {
    let noise = Noise::new(random);
    let scores =
        Grid::from_fn(symmetry.size, |cell| if suits(cell) { symmetry.noise(noise, scale, cell) } else { 0.0 });
    let mut sorted: Vec<f32> = scores.values().iter().copied().filter(|&score| score > 0.0).collect();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let least = sorted.get((sorted.len() as f32 * share) as usize).copied().unwrap_or(1.0);
    let is_in = |cell: &Cell| scores.get(*cell).is_some_and(|&score| score > least);
    let is_solid = |cell: &Cell| Cell::block(cell.offset(-1, -1), cell.offset(1, 1)).filter(is_in).count() >= 5;
    Cell::all(symmetry.size).filter(is_in).filter(is_solid).collect()
}

/// Adds mountains, forests, marshes and hills, clear of the villages and the bridges.
pub fn add_cover(land: &mut Land, symmetry: Symmetry, random: &mut Random) {
    let (from_bridge, from_water) =
        (steps_from(&land.kinds, |kind| kind == Kind::Bridge), steps_from(&land.kinds, Kind::is_water));
    let covers = [(Kind::Mountain, 0.13, 9.0, 10.0), (Kind::Forest, 0.3, 8.0, 6.5), (Kind::Marsh, 0.07, 7.0, 8.0)];
    for (kind, share, scale, room) in covers {
        let suits = |cell: Cell| {
            let is_clear = land.villages.iter().all(|village| village.centre().distance(cell.centre()) > room);
            land.kinds[cell] == Kind::Grass && is_clear && from_bridge[cell] as f32 > room - 2.0
        };
        patches(symmetry, share, scale, random, suits).into_iter().for_each(|cell| land.kinds[cell] = kind);
    }
    let from_marsh = steps_from(&land.kinds, |kind| kind == Kind::Marsh);
    let hills = patches(symmetry, 0.2, 12.0, random, |cell| from_water[cell] > 4 && from_marsh[cell] > 2);
    let centre = Cell::all(symmetry.size).filter(|cell| cell.centre().distance(symmetry.centre()) < 6.5);
    hills.into_iter().chain(centre).for_each(|cell| land.heights[cell] = 1);
}
