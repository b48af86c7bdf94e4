use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fogline_engine::{Cell, Grid};

use super::Costs;

// Whole numbers keep the search exact and the same on every platform. Their ratio is √2 to 1 part in 100 million.
const STRAIGHT: u64 = 5741;
const DIAGONAL: u64 = 8119;

/// A cheapest way between two cells.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Every cell on the way, the start and the goal included.
    pub cells: Vec<Cell>,
    /// The sum of each step's length times the weight of the cell that it enters.
    pub cost: f64,
}

/// A* with memory that it keeps between queries: a query touches only the cells that it searches.
#[derive(Default)]
pub struct Pathfinder {
    nodes: Option<Grid<Node>>,
    /// Nodes with another stamp are left over from earlier queries.
    stamp: u32,
    open: BinaryHeap<Reverse<Candidate>>,
    expansions: u64,
}

#[derive(Clone, Copy, Default)]
struct Node {
    cost: u64,
    stamp: u32,
    last_step: u8,
    settled: bool,
}

/// Ordered by the whole estimate. Of equals, the one nearest the goal comes first, which spares most of a plain.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    estimate: u64,
    remaining: u64,
    cell: Cell,
}

impl Pathfinder {
    /// The cheapest route, or `None` if an end is blocked or there is no way.
    pub fn route(&mut self, costs: &Costs, start: Cell, goal: Cell) -> Option<Route> {
        self.expansions = 0;
        if !costs.is_open(start) || !costs.is_open(goal) {
            return None;
        }
        self.stamp = self.stamp.wrapping_add(1);
        self.nodes.take_if(|nodes| nodes.size() != costs.size() || self.stamp == 0);
        self.stamp = self.stamp.max(1);
        let stamp = self.stamp;
        let nodes = self.nodes.get_or_insert_with(|| Grid::filled(costs.size(), Node::default()));

        // The distance over open ground of the cheapest kind never overestimates.
        let cheapest = u64::from(costs.cheapest()?);
        let candidate = |cell: Cell, cost: u64| {
            let along = costs.lattice().axial(cell) - costs.lattice().axial(goal);
            let apart = along.abs().as_u64vec2();
            let distance = match costs.has_diagonals() {
                true => STRAIGHT * apart.max_element() + (DIAGONAL - STRAIGHT) * apart.min_element(),
                false => STRAIGHT * apart.max_element().max(along.element_sum().unsigned_abs().into()),
            };
            let remaining = cheapest * distance;
            Reverse(Candidate { estimate: cost + remaining, remaining, cell })
        };
        nodes[start] = Node { stamp, ..Node::default() };
        self.open.clear();
        self.open.push(candidate(start, 0));

        while let Some(Reverse(Candidate { cell, .. })) = self.open.pop() {
            if cell == goal {
                return Some(trace_back(nodes, costs, start, goal));
            }
            if std::mem::replace(&mut nodes[cell].settled, true) {
                continue;
            }
            self.expansions += 1;
            let (so_far, legal) = (nodes[cell].cost, costs.legal_steps(cell));
            for step in (0..8).filter(|step| legal >> step & 1 == 1) {
                let next = costs.neighbour(cell, step.into());
                let cost =
                    so_far + u64::from(costs.weight(next)) * if is_straight(costs, step) { STRAIGHT } else { DIAGONAL };
                let node = &mut nodes[next];
                if node.stamp != stamp || cost < node.cost {
                    *node = Node { cost, stamp, last_step: step, settled: false };
                    self.open.push(candidate(next, cost));
                }
            }
        }
        None
    }

    /// How many cells the last query searched.
    pub fn expansions(&self) -> u64 {
        self.expansions
    }
}

fn is_straight(costs: &Costs, step: u8) -> bool {
    step < 4 || !costs.has_diagonals()
}

fn trace_back(nodes: &Grid<Node>, costs: &Costs, start: Cell, goal: Cell) -> Route {
    let mut cells = vec![goal];
    let [mut straight, mut diagonal] = [0.0; 2];
    let mut cell = goal;
    while cell != start {
        let step = nodes[cell].last_step;
        *if is_straight(costs, step) { &mut straight } else { &mut diagonal } += f64::from(costs.weight(cell));
        // Each step's opposite is two places from it.
        cell = costs.neighbour(cell, (step ^ 2).into());
        cells.push(cell);
    }
    cells.reverse();
    Route { cells, cost: straight + diagonal * std::f64::consts::SQRT_2 }
}
