//! Path following for a lone unit: from cell centre to cell centre of its route, on cells of any shape.

use fogline_map::map::{Cell, Lattice};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::steering::RADIUS;
use crate::nav::{Corners, Costs, Footprint};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PathFollower {
    /// The cells still to reach, the next one last.
    pub(super) cells: Vec<Cell>,
    /// The body's radius against walls, and how far it passes from each cell's centre along both axes.
    radius: f32,
    shift: f32,
}

impl PathFollower {
    pub(super) fn new(radius: f32) -> Self {
        Self { cells: Vec::new(), radius, shift: Footprint::of(radius).shift() }
    }

    pub(super) fn is_wide(&self) -> bool {
        self.radius > RADIUS
    }

    /// Where it is when it is in a cell of its route.
    pub(super) fn place(&self, lattice: Lattice, cell: Cell) -> Vec2 {
        lattice.ground_centre(cell) + self.shift
    }

    /// `route` starts in the cell that holds `from`, or for a wide body near that.
    pub(super) fn follow(&mut self, costs: &Costs, from: Vec2, route: Vec<Cell>) {
        // In mid-step it turns on the spot, unless its body would then clip a wall: then it goes by its cell's centre.
        let lattice = costs.lattice();
        let is_on_its_way = |next: Cell| {
            let (centre, ahead) = (lattice.ground_centre(route[0]), lattice.ground_centre(next));
            self.cells.last() == Some(&next) && (from - centre).perp_dot(ahead - centre).abs() < 1e-3
        };
        let go_straight = route.get(1).is_some_and(|&next| match self.is_wide() {
            true => costs.is_clear(from, self.place(lattice, next), self.radius),
            false => is_on_its_way(next) || has_room(costs, from, next),
        });
        self.cells = route;
        self.cells.reverse();
        if go_straight {
            self.cells.pop();
        }
    }

    /// Goes as far as `budget` pays for, at the prices that routes are planned with: so the cheapest is the quickest.
    pub(super) fn advance(&mut self, costs: &Costs, mut at: Vec2, mut budget: f32) -> Vec2 {
        let lattice = costs.lattice();
        while let Some(&next) = self.cells.last() {
            let (weight, centre) = (f32::from(costs.weight(next)), self.place(lattice, next));
            let distance = lattice.length(centre - at);
            if distance * weight > budget {
                at += (centre - at) * (budget / weight / distance);
                // Rounding at a cut corner must not leave it in one of the walls beside it.
                let corner = centre - 0.5;
                let is_open = costs.is_open(lattice.ground_cell(at));
                return if is_open || self.is_wide() {
                    at
                } else {
                    at.clamp(corner, (corner + 1.0).map(f32::next_down))
                };
            }
            (at, budget) = (centre, budget - distance * weight);
            self.cells.pop();
        }
        at
    }

    /// Whether it is slipping past a corner where its body has no room, or is about to.
    pub(super) fn cuts_a_corner(&self, costs: &Costs, at: Vec2) -> bool {
        let here = Cell::containing(at);
        let brushes =
            |next: &Cell| !costs.is_open(Cell::new(here.x, next.y)) || !costs.is_open(Cell::new(next.x, here.y));
        let next = self.cells.iter().rfind(|&&next| next != here);
        let next = next.filter(|next| next.centre().distance(here.centre()) < 1.5);
        costs.corners() == Corners::Cut && !self.is_wide() && (!costs.fits(at, RADIUS) || next.is_some_and(brushes))
    }

    /// After others have moved it off its line: passes over the cells that it is level with, and says whether it can
    /// still walk straight to the next.
    pub(super) fn rejoin(&mut self, costs: &Costs, at: Vec2) -> bool {
        let (radius, shift) = (self.radius, self.shift);
        let sees = |cell: Cell| costs.is_clear(at, cell.centre() + shift, radius);
        let distance = |cell: Cell| at.distance(cell.centre() + shift);
        while let [.., after, next] = self.cells[..]
            && (distance(next) < 0.9 + (radius - RADIUS) || distance(after) < distance(next))
            && sees(after)
        {
            self.cells.pop();
        }
        let (here, Some(&next)) = (Cell::containing(at), self.cells.last()) else { return true };
        if self.is_wide() {
            return sees(next);
        }
        if !sees(next) && costs.steps_from(here).any(|cell| cell == next) {
            self.cells.push(here);
            return true;
        }
        next == here || sees(next)
    }
}

/// Whether a body clears all walls on the straight way to a neighbouring cell.
fn has_room(costs: &Costs, from: Vec2, next: Cell) -> bool {
    let (lattice, ahead) = (costs.lattice(), costs.lattice().ground_centre(next));
    if let Lattice::Hexagonal(_) = lattice {
        let is_beside = |cell: &Cell| lattice.neighbours(next).any(|other| other == *cell);
        return lattice.neighbours(lattice.ground_cell(from)).filter(is_beside).all(|cell| costs.is_open(cell));
    }
    let [first, last] = [(from - RADIUS).min(ahead), (from + RADIUS).max(ahead)];
    Cell::block(Cell::containing(first), Cell::containing(last))
        .all(|axial| costs.is_open(lattice.cell(axial.coordinates())))
}
