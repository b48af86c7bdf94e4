use fogline_map::map::{Cell, Lattice};
use glam::IVec2;

use super::jump::JumpPoints;
use super::landmarks::Landmarks;
use super::regions::Regions;
use super::search::{Goal, Search};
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

/// Finds cheapest routes over a map that may change.
///
/// It answers at once, and many times faster after it has been given time to [`prepare`](Self::prepare). Its answers
/// depend only on the calls that it has had, never on a clock, so a game that uses it replays exactly.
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

impl Router {
    /// Finds the map's regions, in time that follows its size.
    pub fn new(costs: Costs) -> Self {
        let (regions, jump_points) = (Regions::new(&costs), JumpPoints::suit(&costs).then(|| JumpPoints::new(&costs)));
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
        self.landmarks.iter_mut().for_each(|landmarks| landmarks.set(index, weight.max(1)));
        match (was_open, weight != BLOCKED) {
            (true, false) => self.regions.block(&self.costs, &neighbours),
            (false, true) => self.regions.open(&self.costs, index),
            _ => return,
        }
        self.jump_points.iter_mut().for_each(|points| points.update(&self.costs, cell));
    }

    /// Works on the landmarks that speed up later routes, for about as long as searching `cells` cells takes, and says
    /// whether there is nothing left to do. All of it is about 40 times the number of cells in the map.
    ///
    /// They serve the region of the last route, so before the first there is nothing to do.
    pub fn prepare(&mut self, cells: u64) -> bool {
        if self.landmarks.is_none() {
            let seed =
                self.last_start.filter(|&start| self.costs.is_open(start)).and_then(|start| self.costs.index(start));
            self.landmarks = seed.and_then(|seed| Landmarks::start(&self.costs, seed));
        }
        self.landmarks.as_mut().is_none_or(|landmarks| landmarks.advance(cells))
    }

    /// The cheapest route, or `None` if an end is blocked or there is no way.
    pub fn route(&mut self, start: Cell, goal: Cell) -> Option<Route> {
        self.search.expansions = 0;
        let (from, to) = self.joined(start, goal)?;
        let costs = &self.costs;
        self.last_start = Some(start);

        let (lightest, heaviest) = costs.weight_range();
        let landmarks = self.landmarks.as_ref().and_then(|landmarks| landmarks.bound([from, to]));
        let is_backwards = landmarks.as_ref().is_some_and(|bound| bound.is_backwards);
        let (from, to) = if is_backwards { (to, from) } else { (from, to) };
        let goal = Goal { cell: costs.cell(to), index: to, costs, lightest, heaviest, landmarks };
        self.search.begin(costs, from);
        let mut cells = match self.jump_points.as_mut().filter(|_| lightest == heaviest) {
            Some(points) => points.route(&mut self.search, from, &goal),
            None if is_backwards => self.search.weighted::<true>(from, &goal),
            None => self.search.weighted::<false>(from, &goal),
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
        let from = self.costs.index(start).filter(|_| self.costs.is_open(start))?;
        let goal = goal.coordinates().clamp(IVec2::ZERO, self.costs.size().as_ivec2() - 1).into();
        let is_joined = |cell| self.costs.index(cell).is_some_and(|to| self.regions.joins(from, to));
        self.costs.nearest_where(self.costs.lattice().ground_centre(goal), is_joined)
    }

    /// A cheapest route by plain A*, and the cells that it looked at. It is for showing a search, and is far slower.
    pub fn route_and_search(&mut self, start: Cell, goal: Cell) -> Option<(Route, Vec<Cell>)> {
        self.search.expansions = 0;
        let ((from, index), costs) = (self.joined(start, goal)?, &self.costs);
        let (lightest, heaviest) = costs.weight_range();
        self.search.begin(costs, from);
        let goal = Goal { cell: goal, index, costs, lightest, heaviest, landmarks: None };
        let mut cells = self.search.weighted::<false>(from, &goal)?;
        cells.reverse();
        Some((Route { cost: cost_of(costs, &cells), cells }, self.search.take_reached(costs, from)))
    }

    /// Whether there is a route, with no search.
    pub fn can_reach(&mut self, start: Cell, goal: Cell) -> bool {
        self.joined(start, goal).is_some()
    }

    fn joined(&mut self, start: Cell, goal: Cell) -> Option<(usize, usize)> {
        let [from, to] = [start, goal].map(|end| self.costs.index(end).filter(|_| self.costs.is_open(end)));
        from.zip(to).filter(|&(from, to)| self.regions.joins(from, to))
    }

    /// How many cells the last query searched from.
    pub fn expansions(&self) -> u64 {
        self.search.expansions
    }

    /// The memory that it keeps for the map, in bytes.
    pub fn bytes(&self) -> usize {
        let optional =
            [self.jump_points.as_ref().map(JumpPoints::bytes), self.landmarks.as_ref().map(Landmarks::bytes)];
        self.costs.bytes()
            + self.regions.bytes()
            + size_of_val(&self.search.nodes[..])
            + optional.into_iter().flatten().sum::<usize>()
    }
}

fn cost_of(costs: &Costs, cells: &[Cell]) -> f64 {
    let (lattice, (lightest, heaviest)) = (costs.lattice(), costs.weight_range());
    let (mut all, mut diagonal) = (0, 0);
    if lightest == heaviest && lattice == Lattice::Square {
        // The search was so quick that looking the weights up would show.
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
