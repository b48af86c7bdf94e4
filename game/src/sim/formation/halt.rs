//! Where a formation stands at the end of its march. Slots in or behind walls move to the nearest open ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fogline_map::map::Cell;
use glam::Vec2;
use rustc_hash::FxHashMap;

use super::shape::{Ranks, SPACING};
use crate::nav::Costs;
use crate::sim::steering::RADIUS;

/// A place is this far from the walls, and at least this far from the next.
const WALL_ROOM: f32 = RADIUS + 0.05;
const NEIGHBOUR_ROOM: f32 = 0.8;
/// A slot that is more than this much farther from the centre on foot than in a line is behind a wall.
const WAY_ROUND: f32 = 3.0;

/// A place for each slot. Those that have to move stand in the same ranks and files where they can.
pub fn places(costs: &Costs, ranks: &Ranks, centre: Vec2, facing: Vec2) -> Vec<Vec2> {
    let (count, half) = (ranks.slots().len(), ranks.half_size());
    let corner = facing.abs() * half.x + facing.perp().abs() * half.y + WALL_ROOM;
    let [first, last] = [centre - corner, centre + corner].map(Cell::containing);
    if Cell::block(first, last).all(|cell| costs.is_open(cell)) {
        return ranks.placed(centre, facing).collect();
    }

    let mut nearest = NearestCells::new(costs, Cell::containing(centre));
    let mut taken = Taken::default();
    // Looking along a line is quicker than a flood only where few slots are spread far.
    let is_thin = half.min_element() < 8.0;
    for place in ranks.placed(centre, facing) {
        // Steps of the grid are up to 8% longer than a line.
        let limit = 1.1 * place.distance(centre) + WAY_ROUND;
        if is_thin && costs.is_clear(centre, place, RADIUS)
            || costs.fits(place, RADIUS) && nearest.is_within(place, limit)
        {
            taken.take(costs.pushed_clear(place, WALL_ROOM));
        }
    }
    let origin = centre + facing.rotate(ranks.slots()[0].offset);
    let in_line = |cell: Cell| {
        let along = facing.with_y(-facing.y).rotate(cell.centre() - origin);
        origin + facing.rotate((along / SPACING).round() * SPACING)
    };
    let mut next = 0;
    while let Some(cell) = nearest.nth(next).filter(|_| taken.all.len() < count) {
        let is_open_ground = Cell::block(cell.offset(-1, -1), cell.offset(1, 1)).all(|cell| costs.is_open(cell));
        if costs.is_clear(cell.centre(), in_line(cell), WALL_ROOM) {
            taken.take(in_line(cell));
        } else if !is_open_ground {
            taken.take(cell.centre());
        }
        next += 1;
    }
    // In a pocket that is too small, they share.
    let mut places = taken.all;
    let shared = nearest.order.iter().cycle().map(|cell| cell.centre());
    places.extend(shared.take(count - places.len()));
    places
}

#[derive(Default)]
struct Taken {
    all: Vec<Vec2>,
    by_cell: FxHashMap<Cell, Vec<Vec2>>,
}

impl Taken {
    fn take(&mut self, place: Vec2) {
        let around = Cell::block(Cell::containing(place - NEIGHBOUR_ROOM), Cell::containing(place + NEIGHBOUR_ROOM));
        let mut others = around.filter_map(|cell| self.by_cell.get(&cell)).flatten();
        if others.all(|other| other.distance(place) >= NEIGHBOUR_ROOM) {
            self.all.push(place);
            self.by_cell.entry(Cell::containing(place)).or_default().push(place);
        }
    }
}

/// A lazy Dijkstra search that ignores weights: cells in the order of their distance on foot from a start.
pub struct NearestCells<'a> {
    costs: &'a Costs,
    order: Vec<Cell>,
    /// In tenths of a cell.
    distances: FxHashMap<Cell, u32>,
    frontier: BinaryHeap<Reverse<(u32, Cell)>>,
}

impl<'a> NearestCells<'a> {
    pub fn new(costs: &'a Costs, start: Cell) -> Self {
        let distances = FxHashMap::from_iter([(start, 0)]);
        Self { costs, order: Vec::new(), distances, frontier: [Reverse((0, start))].into() }
    }

    pub fn nth(&mut self, index: usize) -> Option<Cell> {
        while self.order.len() <= index && self.spread() {}
        self.order.get(index).copied()
    }

    fn is_within(&mut self, place: Vec2, limit: f32) -> bool {
        let (cell, limit) = (Cell::containing(place), (10.0 * limit) as u32);
        while self.frontier.peek().is_some_and(|frontier| frontier.0.0 < limit) && self.spread() {}
        self.distances.get(&cell).is_some_and(|&distance| distance <= limit)
    }

    fn spread(&mut self) -> bool {
        let Some(Reverse((distance, cell))) = self.frontier.pop() else { return false };
        if self.distances[&cell] == distance {
            self.order.push(cell);
            let lattice = self.costs.lattice();
            for next in self.costs.steps_from(cell) {
                let step = lattice.length(lattice.ground_centre(next) - lattice.ground_centre(cell));
                let farther = distance + (10.0 * step).round() as u32;
                let known = self.distances.entry(next).or_insert(u32::MAX);
                if farther < *known {
                    *known = farther;
                    self.frontier.push(Reverse((farther, next)));
                }
            }
        }
        true
    }
}
