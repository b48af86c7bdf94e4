//! Where the mushrooms grow on the built-in field of freeze tag.

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Cell, Grid};

use crate::nav::{BLOCKED, Corners, Costs};
use crate::sim::Random;

pub const FIELD: UVec2 = UVec2::splat(40);
const CLUMPS: usize = 26;
/// Clumps start this far apart, and keep this far from the middle.
const APART: f32 = 5.5;
const CLEARING: f32 = 3.5;

/// Rows, hooks and broken rings to dodge behind. They seal nothing off.
pub fn mushrooms(seed: u64) -> Vec<Cell> {
    let (random, middle) = (&mut Random::new(seed), FIELD.as_vec2() / 2.0);
    let (mut weights, mut clumps) = (Grid::filled(FIELD, 1), Vec::<Vec2>::new());
    for _ in 0..40 * CLUMPS {
        let root = random.cell(FIELD - 4).offset(2, 2);
        if clumps.len() < CLUMPS && clumps.iter().all(|other| other.distance(root.centre()) > APART) {
            clumps.push(root.centre());
            for cell in clump(root, random).into_iter().filter(|cell| cell.centre().distance(middle) > CLEARING) {
                if let Some(weight) = weights.get_mut(cell) {
                    *weight = BLOCKED;
                }
            }
        }
    }
    let mut is_open = Grid::filled(FIELD, false);
    Costs::new(weights, Corners::Keep).largest_region().into_iter().for_each(|cell| is_open[cell] = true);
    Cell::all(FIELD).filter(|&cell| !is_open[cell]).collect()
}

fn clump(root: Cell, random: &mut Random) -> Vec<Cell> {
    let (x, y) = *random.pick(&[(1, 0), (0, 1), (-1, 0), (0, -1)]);
    let place = |along: i32, aside: i32| root.offset(along * x - aside * y, along * y + aside * x);
    let length = 3 + random.below(3) as i32;
    match random.below(6) {
        0 => vec![root],
        1 => vec![root, place(1, 0), place(0, 1), place(1, 1)],
        2 => (-2..length - 1).map(|along| place(along, 0)).collect(),
        3 | 4 => (0..length).map(|along| place(along - 1, -1)).chain((0..2).map(|aside| place(-1, aside))).collect(),
        _ => (-1..=1).flat_map(|along| [place(-2, along), place(along, -2), place(along, 2)]).collect(),
    }
}
