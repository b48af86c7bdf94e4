//! The pathfinder: it picks the search for a query, and keeps its acceleration structures up to date.

use fogline_map::map::{Cell, Lattice};
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::a_star::{Goal, Search};
use super::jump_points::JumpPoints;
use super::landmarks::{History, Landmarks};
use super::regions::Regions;
use super::{BLOCKED, Costs};

/// A cheapest way between two cells.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Every cell on the way, the start and the goal included.
    pub cells: Vec<Cell>,
    /// The sum of each step's length times the weight of the cell that it enters.
    pub cost: f64,
}

impl Route {
    /// A guess that needs no search. It has only its two ends.
    pub(crate) fn as_the_crow_flies(costs: &Costs, start: Cell, goal: Cell) -> Self {
        let cost = start.centre().distance(goal.centre()) * f32::from(costs.weight(start));
        Self { cells: vec![start, goal], cost: cost.into() }
    }

    pub(crate) fn goal(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }
}

/// Finds cheapest routes over a map that may change, by A\* or, on uniform ground, jump point search.
///
/// It answers at once, and many times faster after it has been given time to [`prepare`](Self::prepare) the landmarks
/// of its ALT heuristic. It is deterministic: its answers depend only on the calls that it has had, never on a clock.
#[doc(alias("pathfinder", "astar", "JPS"))]
pub struct Router {
    costs: Costs,
    regions: Regions,
    /// Only where the cells are square and keep their corners.
    jump_points: Option<JumpPoints>,
    landmarks: Option<Landmarks>,
    /// Where the last search began, which says which region landmarks are wanted for.
    last_start: Option<Cell>,
    search: Search,
}

/// How far a router's preparation has come.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Preparation {
    landmarks: Option<History>,
    last_start: Option<Cell>,
}

impl Router {
    /// Labels the map's connected components, in time proportional to its size.
    pub fn new(costs: Costs) -> Self {
        let regions = Regions::new(&costs);
        let jump_points = JumpPoints::supports(&costs).then(|| JumpPoints::new(&costs));
        Self { costs, regions, jump_points, landmarks: None, last_start: None, search: Search::default() }
    }

    /// The weights now.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// Changes a cell's weight. A cell outside the map is ignored.
    ///
    /// Making a cell lighter than it has been may leave some work to [`prepare`](Self::prepare). Putting an obstacle
    /// down and taking it away again does not.
    pub fn set(&mut self, cell: Cell, weight: u8) {
        let Some(index) = self.costs.index(cell) else { return };
        let (was_open, neighbours) = (self.costs.is_open(cell), self.costs.steps(index).collect::<Vec<_>>());
        self.costs.set(cell, weight);
        if let Some(landmarks) = &mut self.landmarks {
            landmarks.set(index, weight.max(1));
        }
        match (was_open, weight != BLOCKED) {
            (true, false) => self.regions.block(&self.costs, &neighbours),
            (false, true) => self.regions.open(&self.costs, index),
            _ => return,
        }
        if let Some(jump_points) = &mut self.jump_points {
            jump_points.update(&self.costs, cell);
        }
    }

    /// Works on the landmarks that speed up later routes, for about as long as searching `cells` cells takes, and says
    /// whether there is nothing left to do. All of it is about 40 times the number of cells in the map.
    ///
    /// They serve the region of the last route, so before the first there is nothing to do.
    pub fn prepare(&mut self, cells: u64) -> bool {
        if self.landmarks.is_none() {
            let seed = self.last_start.and_then(|start| self.costs.open_index(start));
            self.landmarks = seed.and_then(|seed| Landmarks::start(&self.costs, seed));
        }
        self.landmarks.as_mut().is_none_or(|landmarks| landmarks.advance(cells))
    }

    pub(crate) fn preparation(&self) -> Preparation {
        let landmarks = self.landmarks.as_ref().map(|landmarks| landmarks.history(&self.costs));
        Preparation { landmarks, last_start: self.last_start }
    }

    /// Does again what another router with these weights has done, so that both give the same answers.
    pub(crate) fn repeat(&mut self, preparation: &Preparation) -> Option<()> {
        self.last_start = preparation.last_start;
        if let Some(history) = &preparation.landmarks {
            self.landmarks = Some(Landmarks::replay(&self.costs, history)?);
        }
        Some(())
    }

    /// The cheapest route, or `None` if an end is blocked or there is no way.
    pub fn route(&mut self, start: Cell, goal: Cell) -> Option<Route> {
        self.search.expansions = 0;
        let (from, to) = self.connected_ends(start, goal)?;
        let costs = &self.costs;
        self.last_start = Some(start);

        let landmarks = self.landmarks.as_ref().and_then(|landmarks| landmarks.heuristic([from, to]));
        let is_backwards = landmarks.as_ref().is_some_and(|heuristic| heuristic.is_backwards);
        let (from, to) = if is_backwards { (to, from) } else { (from, to) };
        let goal = Goal::new(costs, to, landmarks);
        self.search.begin(costs, from);
        let mut cells = match self.jump_points.as_mut().filter(|_| goal.lightest == goal.heaviest) {
            Some(points) => points.route(&mut self.search, from, &goal),
            None if is_backwards => self.search.a_star::<true>(from, &goal),
            None => self.search.a_star::<false>(from, &goal),
        }?;
        if !is_backwards {
            cells.reverse();
        }
        Some(Route { cost: cost_of(costs, &cells), cells })
    }

    /// The cheapest route to the [`nearest_reachable`](Self::nearest_reachable) cell.
    pub fn route_towards(&mut self, start: Cell, goal: Cell) -> Option<Route> {
        let nearest = self.nearest_reachable(start, goal)?;
        self.route(start, nearest)
    }

    /// The goal, or else the nearest cell to it that can be reached, as the crow flies. `None` only if the start is blocked.
    pub fn nearest_reachable(&mut self, start: Cell, goal: Cell) -> Option<Cell> {
        let from = self.costs.open_index(start)?;
        let goal = goal.coordinates().clamp(IVec2::ZERO, self.costs.size().as_ivec2() - 1).into();
        let is_joined = |cell| self.costs.index(cell).is_some_and(|to| self.regions.are_connected(from, to));
        self.costs.nearest_where(self.costs.lattice().ground_centre(goal), is_joined)
    }

    /// A cheapest route by plain A*, and the cells that it looked at. It is for showing a search, and is far slower.
    pub fn route_and_search(&mut self, start: Cell, goal: Cell) -> Option<(Route, Vec<Cell>)> {
        self.search.expansions = 0;
        let (from, to) = self.connected_ends(start, goal)?;
        let costs = &self.costs;
        self.search.begin(costs, from);
        let mut cells = self.search.a_star::<false>(from, &Goal::new(costs, to, None))?;
        cells.reverse();
        Some((Route { cost: cost_of(costs, &cells), cells }, self.search.take_reached(costs, from)))
    }

    /// Whether there is a route, with no search.
    pub fn can_reach(&mut self, start: Cell, goal: Cell) -> bool {
        self.connected_ends(start, goal).is_some()
    }

    fn connected_ends(&mut self, start: Cell, goal: Cell) -> Option<(usize, usize)> {
        let (from, to) = (self.costs.open_index(start)?, self.costs.open_index(goal)?);
        self.regions.are_connected(from, to).then_some((from, to))
    }

    /// How many nodes the last query expanded.
    pub fn expansions(&self) -> u64 {
        self.search.expansions
    }

    /// The memory that it keeps for the map, in bytes.
    pub fn bytes(&self) -> usize {
        let jump_points = self.jump_points.as_ref().map_or(0, JumpPoints::bytes);
        let landmarks = self.landmarks.as_ref().map_or(0, Landmarks::bytes);
        self.costs.bytes() + self.regions.bytes() + size_of_val(&self.search.nodes[..]) + jump_points + landmarks
    }
}

fn cost_of(costs: &Costs, cells: &[Cell]) -> f64 {
    let (lattice, (lightest, heaviest)) = (costs.lattice(), costs.weight_range());
    let (mut all, mut diagonal) = (0, 0);
    if lightest == heaviest && lattice == Lattice::Square {
        // After jump point search, looking each weight up would be a large part of the query.
        let diagonals: u32 =
            cells.array_windows().map(|[from, to]| ((from.x ^ to.x) & (from.y ^ to.y) & 1) as u32).sum();
        (all, diagonal) = ((cells.len() as u64 - 1) * lightest, u64::from(diagonals) * lightest);
    } else {
        for &[from, to] in cells.array_windows() {
            let (along, weight) = (lattice.axial(to) - lattice.axial(from), u64::from(costs.weight(to)));
            all += weight;
            diagonal += weight * u64::from(costs.has_diagonals() && along.element_product() != 0);
        }
    }
    (all - diagonal) as f64 + diagonal as f64 * std::f64::consts::SQRT_2
}
