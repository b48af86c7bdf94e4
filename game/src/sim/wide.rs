//! Orders for units that are wider than the usual. Each walks alone, by a route that it fits through, to a place of its own.

use std::collections::BTreeMap;

use fogline_map::map::Cell;
use glam::Vec2;

use super::army::Army;
use super::formation::NearestCells;
use super::{Ground, Order, Unit, Unreachable};
use crate::nav::{Footprint, Router};

/// The router for a wide unit's body, and the first cell of its route there.
pub(super) fn start<'a>(ground: &'a mut Ground, unit: &Unit) -> Option<(&'a mut Router, Cell)> {
    let footprint = Footprint::of(unit.body.radius);
    let router = ground.router_for(footprint);
    let start = footprint.nearest_open(router.costs(), unit.position())?;
    Some((router, start))
}

/// The last cell of a wide unit's route, in its own costs. A target by a wall counts if its body would cover that.
pub(super) fn goal(ground: &mut Ground, unit: &Unit, to: Cell, unreachable: Unreachable) -> Option<Cell> {
    let (router, start) = start(ground, unit)?;
    let goal = router.nearest_reachable(start, to)?;
    (unreachable == Unreachable::Approach || Footprint::of(unit.body.radius).covers(goal, to)).then_some(goal)
}

impl Army {
    /// Sends off those that can go, and gives them.
    pub(super) fn dispatch_wide(&mut self, ground: &mut Ground, wide: Vec<usize>, order: Order) -> Vec<usize> {
        let mut groups: BTreeMap<(Footprint, Cell), Vec<usize>> = BTreeMap::new();
        for index in wide {
            if let Some(goal) = goal(ground, &self.units[index], order.to, self.unreachable) {
                groups.entry((Footprint::of(self.units[index].body.radius), goal)).or_default().push(index);
            }
        }
        let (mut sent, mut taken) = (Vec::new(), Vec::<(Vec2, f32)>::new());
        // The widest first, so that the others stand round them.
        for ((footprint, goal), group) in groups.into_iter().rev() {
            let mut nearest = NearestCells::new(ground.router_for(footprint).costs(), goal);
            let mut candidates = (0..).map_while(|number| nearest.nth(number));
            let mut own_cell = |&index: &usize| {
                let radius = self.units[index].body.radius;
                let is_free = |at: Vec2| taken.iter().rev().all(|&(other, its)| other.distance(at) >= radius + its);
                let cell = candidates.find(|&cell| is_free(footprint.place(cell))).unwrap_or(goal);
                taken.push((footprint.place(cell), radius));
                cell
            };
            let cells: Vec<Cell> = group.iter().map(&mut own_cell).collect();
            for (index, own) in group.into_iter().zip(cells) {
                sent.extend(self.send_alone(ground, index, order, own, own != goal).then_some(index));
            }
        }
        sent
    }
}
