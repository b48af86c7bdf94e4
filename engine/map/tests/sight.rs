//! Field of view (shadowcasting) and step distances on every lattice.

use fogline_map::glam::UVec2;
use fogline_map::map::{Axis, Lattice, Stagger};
use fogline_map::{Cell, Grid};
use support::Random;

const LATTICES: [Lattice; 4] = [
    Lattice::Square,
    Lattice::Staggered(Stagger { axis: Axis::X, even: false }),
    Lattice::Hexagonal(Stagger { axis: Axis::Y, even: false }),
    Lattice::Hexagonal(Stagger { axis: Axis::X, even: true }),
];

#[test]
fn with_no_walls_it_is_the_disc() {
    for (lattice, radius) in LATTICES.into_iter().flat_map(|lattice| (0..16).map(move |radius| (lattice, radius))) {
        let mut disc: Vec<_> = lattice.disc(Cell::new(-3, 4), radius).collect();
        disc.sort();
        assert_eq!(lattice.sight(Cell::new(-3, 4), radius, |_| false), disc);
    }
}

#[test]
fn a_room_shows_all_its_walls_and_nothing_past_them() {
    let is_wall = |cell: Cell| cell.x.abs().max(cell.y.abs()) == 4;
    let mut room: Vec<_> = Cell::block(Cell::new(-4, -4), Cell::new(4, 4)).collect();
    room.sort();
    for from in Cell::block(Cell::new(-3, -3), Cell::new(3, 3)) {
        assert_eq!(Lattice::Square.sight(from, 20, is_wall), room, "from {from}");
        let seen = LATTICES[2].sight(from, 20, is_wall);
        assert!(seen.iter().all(|cell| room.contains(cell)), "from {from}");
    }
}

#[test]
fn one_wall_hides_what_is_straight_behind_it() {
    for lattice in LATTICES {
        let from = Cell::new(5, 5);
        for wall in lattice.neighbours(from) {
            let behind = lattice.cell(3 * lattice.axial(wall) - 2 * lattice.axial(from));
            let seen = lattice.sight(from, 5, |cell| cell == wall);
            assert!(seen.contains(&wall) && !seen.contains(&behind), "{lattice:?}, {wall}");
        }
    }
}

#[test]
fn open_cells_see_each_other_or_neither_does() {
    let size = UVec2::splat(14);
    for (seed, lattice) in (0..24).zip(LATTICES.into_iter().cycle()) {
        let mut random = Random::new(seed);
        let walls = Grid::from_fn(size, |_| random.below(100) < 8 + seed as u32);
        let is_wall = |cell| walls.get(cell) != Some(&false);
        let sights = Grid::from_fn(size, |cell| lattice.sight(cell, 9, is_wall));
        for from in Cell::all(size).filter(|&cell| !is_wall(cell)) {
            for &to in sights[from].iter().filter(|&&cell| !is_wall(cell)) {
                assert!(sights[to].binary_search(&from).is_ok(), "seed {seed}: {from} sees {to} alone");
            }
        }
    }
}

#[test]
fn each_step_to_a_neighbour_can_bring_one_nearer() {
    for (lattice, from) in LATTICES.into_iter().flat_map(|own| Cell::all(UVec2::splat(12)).map(move |cell| (own, cell)))
    {
        let steps = |cell| lattice.steps(cell, Cell::new(5, 6));
        let expected = if from == Cell::new(5, 6) { 0 } else { 1 + lattice.neighbours(from).map(steps).min().unwrap() };
        assert_eq!(steps(from), expected, "{lattice:?}, {from}");
    }
}
