//! Integration tests of the `fogline` library. They are one binary, to link once.

mod backlog;
#[cfg(feature = "program")]
mod bench_scenes;
mod bodies;
mod chaos;
mod clearance;
mod drill;
mod faults;
mod formations;
mod orders;
#[cfg(feature = "program")]
mod pan_zoom;
#[cfg(feature = "program")]
mod quest;
mod resuming;
mod routes;
mod teams;
mod units;

use fogline::nav::BLOCKED;
use fogline::sim::Random;
use fogline_map::Grid;
use fogline_map::glam::uvec2;
use fogline_map::map::{Lattice, Layout};
use support::maps::orientations;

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
