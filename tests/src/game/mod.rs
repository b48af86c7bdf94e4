mod camera;
mod chaos;
mod clearance;
mod faults;
mod formations;
mod orders;
mod routes;
mod units;

use fogline::nav::BLOCKED;
use fogline::sim::Random;
use fogline_engine::Grid;
use fogline_engine::glam::uvec2;
use fogline_engine::map::{Lattice, Layout};

use crate::support::maps::orientations;

fn random_lattice(random: &mut Random) -> Lattice {
    Layout::new(*random.pick(&orientations()), uvec2(8, 8), 0).lattice()
}

/// A small map with a random size, range of weights and share of walls.
fn random_weights(random: &mut Random) -> Grid<u8> {
    let (size, walls) = (uvec2(2 + random.below(24), 2 + random.below(24)), random.below(35));
    let lightest = 1 + random.below(40);
    let spread = *random.pick(&[1, 5, 255 - lightest]);
    Grid::from_fn(size, |_| if random.below(100) < walls { BLOCKED } else { (lightest + random.below(spread)) as u8 })
}
