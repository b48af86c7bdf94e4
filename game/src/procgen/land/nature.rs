//! Generates the sea, mountains, forest and marsh by thresholding noise, and carves rivers with A*.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, Grid};

use super::survey::course;
use super::{Kind, SIDES, SIZE, steps_from};
use crate::nav::{BLOCKED, Corners, Costs};
use crate::procgen::noise::Noise;
use crate::sim::Random;

const RIVERS: usize = 5;

pub fn shape(random: &mut Random) -> Grid<Kind> {
    let mut kinds = Grid::filled(SIZE, Kind::Grass);
    let [height, ridges, woods, damp, shore] = [(); 5].map(|()| Noise::new(random));

    // Ground falls away towards the map's edges, and more on one side, so that the coast is long and varied.
    let tilt = random.offset(0.12);
    cover(&mut kinds, Kind::Sea, 0.25, |cell| {
        let from_middle = cell.centre() / SIZE.as_vec2() * 2.0 - 1.0;
        let rim = (from_middle * from_middle * from_middle * from_middle).element_sum();
        0.42 * rim + tilt.dot(from_middle) - height.layered(cell.centre() / 20.0, 4)
    });
    smooth(&mut kinds, Kind::Sea);
    let inland = steps_from(&kinds, |kind| kind == Kind::Sea);
    cover(&mut kinds, Kind::Mountain, 0.13, |cell| {
        let crest = -(ridges.layered(cell.centre() / 24.0, 3) - 0.5).abs();
        crest + 0.009 * inland[cell].min(13) as f32 + 0.16 * height.at(cell.centre() / 7.0)
    });
    smooth(&mut kinds, Kind::Mountain);
    carve_rivers(&mut kinds, &inland, random);

    let from_water = steps_from(&kinds, Kind::is_water);
    for cell in Cell::all(SIZE) {
        let width = 4.2 * shore.at(cell.centre() / 9.0) - 0.5;
        if kinds[cell] == Kind::Grass && inland[cell] as f32 <= width {
            kinds[cell] = Kind::Beach;
        }
    }
    cover(&mut kinds, Kind::Marsh, 0.09, |cell| {
        damp.layered(cell.centre() / 11.0, 2) - 0.025 * from_water[cell] as f32
    });
    smooth(&mut kinds, Kind::Marsh);
    cover(&mut kinds, Kind::Forest, 0.36, |cell| {
        woods.layered(cell.centre() / 8.0, 3) + 0.02 * inland[cell].min(5) as f32
    });
    kinds
}

/// Turns the share of the grass with the highest `score` into `kind`.
fn cover(kinds: &mut Grid<Kind>, kind: Kind, share: f32, score: impl Fn(Cell) -> f32) {
    let mut grass: Vec<_> =
        Cell::all(SIZE).filter(|&cell| kinds[cell] == Kind::Grass).map(|cell| (score(cell), cell)).collect();
    grass.sort_by(|a, b| b.0.total_cmp(&a.0));
    for &(_, cell) in &grass[..(grass.len() as f32 * share) as usize] {
        kinds[cell] = kind;
    }
}

/// A cellular automaton that takes away specks and spikes of `kind`, and fills pinholes in it.
fn smooth(kinds: &mut Grid<Kind>, kind: Kind) {
    for _ in 0..2 {
        *kinds = Grid::from_fn(SIZE, |cell| {
            let nearby = Cell::block(cell.offset(-1, -1), cell.offset(1, 1));
            match (kinds[cell], nearby.filter(|&near| *kinds.get(near).unwrap_or(&kinds[cell]) == kind).count()) {
                (here, ..=3) if here == kind => Kind::Grass,
                (Kind::Grass, 5..) => kind,
                (here, _) => here,
            }
        });
    }
}

fn carve_rivers(kinds: &mut Grid<Kind>, inland: &Grid<u32>, random: &mut Random) {
    let valleys = Noise::new(random);
    let beds = Grid::from_fn(SIZE, |cell| match (kinds[cell], valleys.layered(cell.centre() / 5.0, 2)) {
        (Kind::Mountain, _) => BLOCKED,
        (_, height) => (2.0 + 250.0 * height * height * height) as u8,
    });
    let beds = Costs::new(beds, Corners::Keep);
    let beside_mountain =
        |cell: Cell| SIDES.iter().any(|&(dx, dy)| kinds.get(cell.offset(dx, dy)) == Some(&Kind::Mountain));
    let is_spring = |&cell: &Cell| kinds[cell] == Kind::Grass && inland[cell] >= 12 && beside_mountain(cell);
    let mut springs: Vec<Cell> = Cell::all(SIZE).filter(is_spring).collect();
    let sea: Vec<Cell> = Cell::all(SIZE).filter(|&cell| kinds[cell] == Kind::Sea).collect();

    for _ in 0..RIVERS {
        if springs.is_empty() {
            return;
        }
        let spring = *random.pick(&springs);
        // One of the nearer shores, seldom the very nearest, so that rivers run across the land.
        let mouths = (0..3).map(|_| *random.pick(&sea));
        let mouth = mouths.min_by_key(|&cell| cell.coordinates().distance_squared(spring.coordinates()));
        let Some(route) = mouth.and_then(|mouth| course(&beds, spring, mouth)) else { continue };
        let length = route.iter().position(|&cell| kinds[cell].is_water()).unwrap_or(0);
        let course = &route[..=length];
        for (index, step) in course.windows(2).enumerate() {
            // Water that touched only at corners would look like a way through.
            let corner = Cell::new(step[1].x, step[0].y);
            let widened = (index > 14).then(|| [step[0].offset(1, 0), step[0].offset(0, 1)]);
            for cell in [step[0], corner].into_iter().chain(widened.into_iter().flatten()) {
                if let Some(kind @ Kind::Grass) = kinds.get_mut(cell) {
                    *kind = Kind::River;
                }
            }
        }
        let apart = |a: Vec2, b: Vec2| a.distance_squared(b) > 12.0 * 12.0;
        springs.retain(|other| course.iter().all(|cell| apart(cell.centre(), other.centre())));
    }
}
