use fogline_engine::Cell;
use fogline_engine::glam::Vec2;
use fogline_engine::map::Lattice;

use super::Digest;
use crate::nav::{Costs, Router};

/// One unit, and the route that it is on.
#[derive(Clone, Debug)]
pub struct Unit {
    lattice: Lattice,
    position: Vec2,
    previous: Vec2,
    facing: Vec2,
    /// The cells still to reach, the next one last.
    waypoints: Vec<Cell>,
}

impl Unit {
    /// Half the width of a unit's body.
    pub const RADIUS: f32 = 0.35;

    pub(super) fn new(lattice: Lattice, position: Vec2) -> Self {
        Self { lattice, position, previous: position, facing: Vec2::X, waypoints: Vec::new() }
    }

    /// Where it is after the last tick.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Where to draw it, `blend` of the way through the last tick.
    pub fn blended(&self, blend: f32) -> Vec2 {
        self.previous + (self.position - self.previous) * blend
    }

    /// The cell that it is in.
    pub fn cell(&self) -> Cell {
        self.lattice.cell_at(self.position)
    }

    /// The way that it last walked, of length 1.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// Where it is going, if anywhere.
    pub fn target(&self) -> Option<Cell> {
        self.waypoints.first().copied()
    }

    /// The cells whose centres it has yet to pass, from the next to the target.
    pub fn route(&self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator {
        self.waypoints.iter().rev().copied()
    }

    /// Takes the cheapest route from where it stands. With no route, it changes nothing and says so.
    pub(super) fn head_for(&mut self, target: Cell, router: &mut Router) -> bool {
        let Some(route) = router.route(self.cell(), target) else { return false };
        // In mid-step it turns on the spot, unless its body would then clip a wall: then it goes by its cell's centre.
        let go_straight = route
            .cells
            .get(1)
            .is_some_and(|&next| self.waypoints.last() == Some(&next) || self.has_room(next, router.costs()));
        self.waypoints = route.cells;
        self.waypoints.reverse();
        if go_straight {
            self.waypoints.pop();
        }
        true
    }

    /// Whether its body clears all walls on the straight way to a neighbouring cell.
    fn has_room(&self, next: Cell, costs: &Costs) -> bool {
        let (lattice, ahead) = (self.lattice, self.lattice.centre(next));
        if let Lattice::Hexagonal(_) = lattice {
            let mut beside =
                lattice.neighbours(self.cell()).filter(|&cell| lattice.neighbours(next).any(|other| other == cell));
            return beside.all(|cell| costs.is_open(cell));
        }
        let [first, last] = [(self.position - Self::RADIUS).min(ahead), (self.position + Self::RADIUS).max(ahead)];
        Cell::block(Cell::containing(first), Cell::containing(last))
            .all(|axial| costs.is_open(lattice.cell(axial.coordinates())))
    }

    /// Gives up its route, and steps to the middle of its cell.
    pub(super) fn halt(&mut self) {
        self.waypoints = vec![self.cell()];
    }

    pub(super) fn put_in(&mut self, cell: Cell) {
        self.position = self.lattice.centre(cell);
    }

    /// Walks as far as `budget` pays for, at the prices that routes are planned with: so the cheapest is the quickest.
    pub(super) fn walk(&mut self, mut budget: f32, costs: &Costs, mut entered: impl FnMut(Cell, Cell)) {
        self.previous = self.position;
        while let Some(&next) = self.waypoints.last() {
            let from = self.cell();
            let weight = f32::from(costs.weight(next));
            let centre = self.lattice.centre(next);
            let ahead = centre - self.position;
            let distance = self.lattice.length(ahead);
            if distance > 1e-4 {
                self.facing = ahead / distance;
            }
            let arrives = distance * weight <= budget;
            self.position = if arrives { centre } else { self.position + ahead * (budget / weight / distance) };
            // Rounding at a cut corner must not leave it in one of the walls beside it.
            if !costs.is_open(self.cell()) {
                let corner = centre - 0.5;
                self.position = self.position.clamp(corner, (corner + 1.0).map(f32::next_down));
            }
            entered(from, self.cell());
            if !arrives {
                break;
            }
            budget -= distance * weight;
            self.waypoints.pop();
        }
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let digest = digest.and_point(self.position).and_point(self.facing).and(self.waypoints.len() as u64);
        self.route().fold(digest, Digest::and_cell)
    }
}
