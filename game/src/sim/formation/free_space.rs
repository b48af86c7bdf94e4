//! Free space beside a formation's route, measured by ray marching from it to either side.

use fogline_map::map::Cell;
use glam::{FloatExt, Vec2};

use crate::nav::{BLOCKED, Costs};

/// How far a formation keeps its outer files' centres from walls.
pub const CLEARANCE: f32 = 0.45;
/// How fast an edge may close in, in cells to the side for each cell ahead.
const FUNNEL: f32 = 0.75;
/// The ranks part round an obstacle of up to this many cells, and up to a third of their width.
const LARGEST_ISLAND: f32 = 12.0;
/// Ground that is this many times as heavy as the route's is worth narrowing for, as on a road through a marsh.
const TOO_HEAVY: u8 = 2;
const STRIDE: f32 = 0.5;

/// The ground as one formation sees it.
#[derive(Clone, Copy)]
pub struct FreeSpace<'a> {
    pub costs: &'a Costs,
    pub half_width: f32,
    heaviest: u8,
}

impl<'a> FreeSpace<'a> {
    pub fn new(costs: &'a Costs, route: &[Cell], half_width: f32) -> Self {
        let mut weights: Vec<u8> = route.iter().map(|&cell| costs.weight(cell)).collect();
        let usual = *weights.select_nth_unstable(route.len() / 2).1;
        Self { costs, half_width, heaviest: usual.saturating_mul(TOO_HEAVY) }
    }

    /// The free space to the left and to the right of each point, tapered before gaps. It looks far enough to fit a
    /// corridor of half width `wanted` on either side.
    pub fn beside(self, points: &[Vec2], forward: &[Vec2], wanted: f32) -> Vec<[f32; 2]> {
        let reach = |index: usize| {
            let turn = forward[index.saturating_sub(1)].perp_dot(forward[(index + 1).min(points.len() - 1)]) / 2.0;
            // On the inside of a bend, the ranks would run into each other.
            let limit = |side: f32| (2.0 * wanted + 1.0).min(0.6 / (turn * side).max(1e-6));
            [-1.0, 1.0].map(|side| self.ray_march(points[index], forward[index].perp() * side, limit(side)))
        };
        let mut room: Vec<_> = (0..points.len()).map(reach).collect();
        taper(&mut room, |own, other| [0, 1].map(|side| own[side].min(other[side] + FUNNEL)));
        room
    }

    /// How far free space reaches one way, up to `limit`, past what the ranks can part for or wade through.
    pub fn ray_march(self, from: Vec2, way: Vec2, limit: f32) -> f32 {
        let (costs, own) = (self.costs, self.costs.weight_at(from));
        let heaviest =
            if own == BLOCKED || own <= self.heaviest { self.heaviest } else { own.saturating_mul(TOO_HEAVY) };
        let is_easy = |at: Vec2| costs.weight_at(at) <= heaviest;
        let (mut open, mut tried, mut in_the_way) = (0.0, 0.0, 0.0);
        while tried < limit {
            tried = limit.min(tried + STRIDE);
            let at = from + way * tried;
            if is_easy(at) && costs.is_in_the_open(at) {
                // So there is room a stride farther on, too.
                tried = limit.min(tried + STRIDE * f32::from(is_easy(at + way * STRIDE)));
                open = tried;
            } else if is_easy(at) && costs.fits(at, CLEARANCE) {
                open = tried;
            } else {
                in_the_way += STRIDE;
                if in_the_way > 0.7 * self.half_width + 1.0 || !self.is_passable(at) {
                    break;
                }
                // The end of the run says nothing of a rock's size, but heavy ground may go on.
                open = if tried == limit && !costs.fits(at, CLEARANCE) { limit } else { open };
            }
        }
        // Bisection finds the edge.
        let mut shut = limit.min(open + STRIDE);
        for _ in 0..if open < limit { 4 } else { 0 } {
            let middle = open.lerp(shut, 0.5);
            let at = from + way * middle;
            *if is_easy(at) && costs.fits(at, CLEARANCE) { &mut open } else { &mut shut } = middle;
        }
        open
    }

    /// Whether a body touches nothing at a place, or only a clump that the ranks part for.
    pub fn is_passable(self, at: Vec2) -> bool {
        if self.costs.fits(at, CLEARANCE) {
            return true;
        }
        let most = LARGEST_ISLAND.min(2.0 * self.half_width / 3.0) as usize;
        let touched = Cell::block(Cell::containing(at - CLEARANCE), Cell::containing(at + CLEARANCE));
        let mut clump: Vec<Cell> = touched.filter(|&cell| !self.costs.is_open(cell)).collect();
        let mut done = 0;
        while let Some(&cell) = clump.get(done).filter(|_| clump.len() <= most) {
            for next in Cell::block(cell.offset(-1, -1), cell.offset(1, 1)) {
                if !self.costs.is_open(next) && !clump.contains(&next) {
                    clump.push(next);
                }
            }
            done += 1;
        }
        clump.len() <= most
    }
}

/// A sweep forwards and one backwards, which limit each value by its neighbour and so taper sudden changes.
pub fn taper(values: &mut [[f32; 2]], limit: impl Fn([f32; 2], [f32; 2]) -> [f32; 2]) {
    for index in 1..values.len() {
        values[index] = limit(values[index], values[index - 1]);
    }
    for index in (1..values.len()).rev() {
        values[index - 1] = limit(values[index - 1], values[index]);
    }
}
