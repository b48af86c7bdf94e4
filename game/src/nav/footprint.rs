//! Clearance-based pathfinding (Harabor and Botea): the map as a body that is wider than a cell finds it.

use fogline_map::map::{Cell, Grid};
use glam::Vec2;

use super::{BLOCKED, Corners, Costs};

/// The square of cells that a body needs. Routes and flow fields over its [`costs`](Self::costs) lead only where it fits.
///
/// ```
/// use fogline::nav::{BLOCKED, Corners, Costs, Footprint, Router};
/// use fogline_map::{Grid, glam::{uvec2, vec2}};
///
/// // A wall with a gate two cells wide.
/// let weights = Grid::from_fn(uvec2(9, 6), |cell| if cell.x == 4 && cell.y > 1 { BLOCKED } else { 1 });
/// let costs = Costs::new(weights, Corners::Keep);
/// for (radius, passes) in [(0.9, true), (1.2, false)] {
///     let footprint = Footprint::of(radius);
///     let mut router = Router::new(footprint.costs(&costs));
///     let route = router.route(footprint.cell(vec2(1.5, 4.0)), footprint.cell(vec2(7.5, 4.0)));
///     assert_eq!(route.is_some(), passes);
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("clearance", "unit size"))]
pub struct Footprint {
    side: u8,
}

impl Footprint {
    /// For a body of this radius, in square cells.
    pub fn of(radius: f32) -> Self {
        Self { side: ((2.0 * radius).ceil() as u8).max(1) }
    }

    /// The costs with every cell blocked where the body has no room.
    pub fn costs(self, costs: &Costs) -> Costs {
        // The side of the largest open square that has its top left corner in each cell.
        let mut room = Grid::filled(costs.size(), 0u8);
        for y in (0..costs.size().y as i32).rev() {
            for cell in (0..costs.size().x as i32).rev().map(|x| Cell::new(x, y)).filter(|&cell| costs.is_open(cell)) {
                let beyond = [(1, 0), (0, 1), (1, 1)].map(|(x, y)| room.get(cell.offset(x, y)).copied().unwrap_or(0));
                room[cell] = beyond.into_iter().fold(u8::MAX - 1, u8::min) + 1;
            }
        }
        let fits = |cell| room.get(self.corners(cell).0).is_some_and(|&room| room >= self.side);
        let weights = Grid::from_fn(costs.size(), |cell| if fits(cell) { costs.weight(cell) } else { BLOCKED });
        Costs::new(weights, Corners::Keep).on(costs.lattice())
    }

    /// Where the body's centre is when it is in a cell of those costs: the cell's middle, or for an even side its far corner.
    pub fn place(self, cell: Cell) -> Vec2 {
        cell.centre() + self.shift()
    }

    /// The cell of those costs that a body is in.
    pub fn cell(self, place: Vec2) -> Cell {
        Cell::containing(place - self.shift())
    }

    /// The open cell of those costs that is nearest to a body. Its own may be blocked, as when it brushes a corner.
    pub fn nearest_open(self, own_costs: &Costs, place: Vec2) -> Option<Cell> {
        own_costs.nearest_open(place - self.shift())
    }

    pub(crate) fn shift(self) -> f32 {
        if self.side.is_multiple_of(2) { 0.5 } else { 0.0 }
    }

    /// The first and the last cell of the map that the body covers.
    fn corners(self, cell: Cell) -> (Cell, Cell) {
        let (before, after) = (i32::from(self.side - 1) / 2, i32::from(self.side) / 2);
        (cell.offset(-before, -before), cell.offset(after, after))
    }

    pub(crate) fn covers(self, cell: Cell, other: Cell) -> bool {
        let (first, last) = self.corners(cell);
        (first.x..=last.x).contains(&other.x) && (first.y..=last.y).contains(&other.y)
    }

    /// The cells of its own costs that depend on one of the map, with their weights.
    pub(crate) fn weights_around(self, costs: &Costs, changed: Cell) -> impl Iterator<Item = (Cell, u8)> {
        let reach = i32::from(self.side) / 2;
        Cell::block(changed.offset(-reach, -reach), changed.offset(reach, reach)).map(move |cell| {
            let (first, last) = self.corners(cell);
            (cell, if Cell::block(first, last).all(|own| costs.is_open(own)) { costs.weight(cell) } else { BLOCKED })
        })
    }
}
