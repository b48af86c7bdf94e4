//! Shares one formation's places at the target among companies that march there separately.

use fogline_map::map::Cell;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::assign::assign;
use super::{Ranks, SPACING};
use crate::nav::{Costs, Route};
use crate::sim::{Order, Unit};

/// A company's direction of approach is measured from this many cells before the target.
const LAST_STRETCH: usize = 12;

/// Units that set off together.
pub struct Company {
    pub ids: Vec<usize>,
    /// Their centre, in the first cell of the route.
    pub start: Vec2,
    pub route: Route,
}

/// Where some units stand at the end, and which way they face.
#[derive(Clone, Serialize, Deserialize)]
pub struct Halts {
    pub(super) places: Vec<Vec2>,
    pub(super) facing: Vec2,
}

/// Where a formation goes on to, whose lane ends short of that.
#[derive(Clone, Serialize, Deserialize)]
pub struct Onward {
    pub goal: Cell,
    /// Its places there, if it is one company of several.
    pub halts: Option<Halts>,
}

impl Halts {
    /// The first `count` places, unless an obstacle has been put on one.
    pub fn for_fewer(mut self, costs: &Costs, count: usize) -> Option<Self> {
        self.places.truncate(count);
        let is_open = self.places.iter().all(|&place| costs.is_open(Cell::containing(place)));
        (is_open && self.places.len() == count).then_some(self)
    }
}

impl Company {
    fn arriving(&self) -> Vec2 {
        let cells = &self.route.cells;
        (cells[cells.len() - 1].centre() - cells[cells.len().saturating_sub(LAST_STRETCH)].centre())
            .normalize_or(Vec2::X)
    }
}

/// The halts of each company. Each takes the side that it comes from, and of those from one side the first goes the
/// farthest, so that none has to push through another.
pub fn gather(costs: &Costs, units: &[Unit], companies: &[Company], order: Order, goal: Cell) -> Vec<Halts> {
    let largest = companies.iter().max_by_key(|company| company.ids.len());
    let facing = order.facing.and_then(Vec2::try_normalize).or(largest.map(Company::arriving)).unwrap_or(Vec2::X);
    let ranks = Ranks::new(order.shape, companies.iter().map(|company| company.ids.len()).sum(), order.files);
    let places = ranks.fitted(costs, goal.centre(), facing);

    // Each company is imagined waiting outside the target, in the order of arrival.
    let mut in_turn: Vec<_> = companies.iter().enumerate().collect();
    in_turn.sort_by(|(_, a), (_, b)| a.route.cost.total_cmp(&b.route.cost));
    let turned = |offset: Vec2| facing.with_y(-facing.y).rotate(offset);
    let mut distance = ranks.half_size().length();
    let mut owners = Vec::new();
    let mut waiting = Vec::new();
    for (index, company) in in_turn {
        distance += SPACING * (company.ids.len() as f32).sqrt();
        let centre = -distance * company.arriving();
        waiting.extend(company.ids.iter().map(|&id| turned(centre + units[id].position() - company.start)));
        owners.resize(waiting.len(), index);
    }
    let offsets: Vec<Vec2> = places.iter().map(|&place| turned(place - goal.centre())).collect();
    let mut halts: Vec<Halts> = companies.iter().map(|_| Halts { places: Vec::new(), facing }).collect();
    for (holder, place) in assign(&waiting, &offsets, ranks.files() as usize).into_iter().zip(places) {
        halts[owners[holder]].places.push(place);
    }
    halts
}
