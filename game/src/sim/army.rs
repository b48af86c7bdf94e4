//! The units and their orders: it starts queued ones, replans dirty ones within a budget, and steps everyone.
//!
//! Units are named here by their indices, which change as others are removed. `queued` and the backlog have their stable ids.

use fogline_map::map::{Cell, Lattice};
use serde::{Deserialize, Serialize};

use super::backlog::Backlog;
use super::formation::NearestCells;
use super::steering::RADIUS;
use super::{Activity, Crowd, Digest, Formation, Ground, Order, OrderCounts, Refused, Steering, Unit, Unreachable};
use crate::nav::Costs;

/// Budgets for each tick. They are counted in cells and not in time, to be deterministic.
const FLOW_CELLS_PER_TICK: u64 = 40_000;
const PLANNING_PER_TICK: u64 = 4_000;
/// Planning takes about as long for each unit as searching this many cells.
pub(super) const PLANNING_PER_UNIT: u64 = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Army {
    /// In the order of their ids.
    pub(super) units: Vec<Unit>,
    pub(super) next_id: usize,
    /// The highest speed that any unit has had.
    pub(super) fastest: f32,
    pub(super) formations: Vec<Formation>,
    /// In the order in which they were given.
    pub(super) queued: Vec<(Vec<usize>, Order)>,
    pub(super) backlog: Backlog,
    pub(super) unreachable: Unreachable,
    /// All the cells that have been searched for routes.
    pub(super) searched: u64,
    pub(super) counts: OrderCounts,
    /// Planning that earlier ticks did beyond their share.
    overspent: u64,
    /// A dirty flag: some unit may be wedged in or need a new route. Without it, each tick would scan them all.
    has_dirty_units: bool,
    has_deserters: bool,
    crowd: Crowd,
}

impl Army {
    /// The index of the unit with this id.
    pub(super) fn index_of(&self, id: usize) -> Option<usize> {
        match self.units.get(id) {
            Some(unit) if unit.id == id => Some(id),
            _ => self.units.binary_search_by_key(&id, Unit::id).ok(),
        }
    }

    pub(super) fn ids_of(&self, indices: Vec<usize>) -> Vec<usize> {
        indices.into_iter().map(|index| self.units[index].id).collect()
    }

    /// Takes units out, and gives them.
    pub(super) fn remove(&mut self, indices: &[usize]) -> Vec<Unit> {
        self.release_steered();
        self.release(indices, self.formations.len());
        self.forget_queued(indices);
        let is_leaving = self.mask_of(indices);
        let mut next = 0..;
        let moved_to: Vec<Option<usize>> =
            is_leaving.iter().map(|&is_leaving| if is_leaving { None } else { next.next() }).collect();
        for formation in &mut self.formations {
            formation.renumber(&moved_to);
        }
        for unit in &mut self.units {
            unit.body.blocker = unit.body.blocker.and_then(|other| Some(moved_to[other as usize]? as u32));
        }
        let mut is_leaving = is_leaving.into_iter();
        self.units.extract_if(.., |_| is_leaving.next() == Some(true)).collect()
    }

    /// The units of a formation's order: its own, and those of the companies that it will gather with.
    pub(super) fn ids_with(&self, formation: &Formation) -> Vec<usize> {
        match self.gathering_of(formation) {
            None => formation.ids(),
            number => (0..self.units.len()).filter(|&id| self.units[id].gathering == number).collect(),
        }
    }

    pub(super) fn gathering_of(&self, formation: &Formation) -> Option<u64> {
        self.units[formation.members().next()?.unit].gathering
    }

    /// Takes units out of the formations before `end`.
    pub(super) fn release(&mut self, ids: &[usize], end: usize) {
        if end > 0 && !ids.is_empty() {
            let is_leaving = self.mask_of(ids);
            for formation in &mut self.formations[..end] {
                formation.release(&mut self.units, &is_leaving);
            }
            self.formations.retain(|formation| formation.members().next().is_some());
        }
    }

    pub(super) fn steer(&mut self, index: usize, steering: Steering) {
        self.units[index].steer(steering);
        self.has_deserters |= self.units[index].has_deserted;
    }

    /// Takes the units that have been steered out of their formations, all in one pass.
    pub(super) fn release_steered(&mut self) {
        if std::mem::take(&mut self.has_deserters) {
            for formation in &mut self.formations {
                formation.release_steered(&mut self.units);
            }
            self.formations.retain(|formation| formation.members().next().is_some());
            for unit in &mut self.units {
                unit.has_deserted = false;
            }
        }
    }

    pub(super) fn mask_of(&self, ids: &[usize]) -> Vec<bool> {
        let mut mask = vec![false; self.units.len()];
        for &id in ids {
            mask[id] = true;
        }
        mask
    }

    pub(super) fn forget_queued(&mut self, ids: &[usize]) {
        if !self.queued.is_empty() {
            let (is_leaving, mut queued) = (self.mask_of(ids), std::mem::take(&mut self.queued));
            queued.retain_mut(|(ids, _)| {
                ids.retain(|&id| self.index_of(id).is_some_and(|index| !is_leaving[index]));
                !ids.is_empty()
            });
            self.queued = queued;
        }
    }

    pub(super) fn queue(&mut self, ground: &mut Ground, mut ids: Vec<usize>, order: Order) -> Result<(), Refused> {
        ids.retain(|&id| self.can_reach(ground, id, order.to));
        if ids.is_empty() {
            return Err(Refused::NoRoute);
        }
        self.queued.push((self.ids_of(ids), order));
        Ok(())
    }

    pub(super) fn halt(&mut self, costs: &Costs, ids: &[usize]) {
        self.release(ids, self.formations.len());
        for &id in ids {
            self.units[id].halt(costs);
            self.units[id].gathering = None;
        }
    }

    /// Marks the plans that a blocked or opened cell affects as dirty, and moves any unit that it would trap.
    pub(super) fn on_cell_changed(&mut self, costs: &Costs, cell: Cell) {
        self.has_dirty_units = true;
        let (is_blocked, lattice) = (!costs.is_open(cell), costs.lattice());
        for unit in &mut self.units {
            unit.on_cell_changed(cell, is_blocked);
            if unit.is_wide() {
                if is_blocked && unit.position().distance(cell.centre()) < unit.body.radius + 1.0 {
                    unit.teleport(costs.refuge(unit.position(), unit.body.radius));
                }
            } else if is_blocked && unit.cell() == cell {
                let refuge = costs.nearest_open(unit.position());
                unit.teleport(refuge.map_or(unit.position(), |refuge| lattice.ground_centre(refuge)));
            } else if is_blocked && lattice == Lattice::Square && unit.position().distance(cell.centre()) < 1.1 {
                unit.teleport(costs.pushed_clear(unit.position(), RADIUS));
            }
        }
        for formation in &mut self.formations {
            if is_blocked { formation.on_cell_blocked(costs, cell) } else { formation.on_cell_opened(cell) }
        }
    }

    /// Starts the queued orders that are due, and replans as many dirty ones as the tick's budget allows.
    pub(super) fn plan(&mut self, ground: &mut Ground) {
        self.release_steered();
        self.extend_lane(ground);
        self.work_off_backlog(ground);
        if !self.queued.is_empty() {
            self.start_queued(ground);
        }
        if self.has_dirty_units {
            self.make_room(ground);
        }
        self.overspent = self.overspent.saturating_sub(PLANNING_PER_TICK);
        let (mut next_unit, mut spent) = (if self.has_dirty_units { 0 } else { usize::MAX }, 0);
        while spent < PLANNING_PER_TICK {
            let (before, has_time) = (self.searched, self.overspent == 0);
            let is_due = |unit: &Unit| unit.is_dirty && (unit.is_held || has_time);
            if let Some(dirty) = self.formations.iter().find(|formation| formation.is_dirty) {
                let ids = self.ids_with(dirty);
                spent += PLANNING_PER_UNIT * ids.len() as u64;
                self.replan(ground, ids, dirty.order_for_replan());
            } else if let Some(id) = (next_unit..self.units.len()).find(|&id| is_due(&self.units[id])) {
                (next_unit, spent) = (id + 1, spent + PLANNING_PER_UNIT);
                self.replan(ground, vec![id], self.units[id].order().unwrap_or(Order::to(self.units[id].cell())));
            } else if let Some(index) =
                self.formations.iter().position(|formation| has_time && !formation.opened.is_empty())
            {
                spent += PLANNING_PER_UNIT;
                self.look_for_shortcut(ground, index);
            } else {
                break;
            }
            spent += self.searched - before;
        }
        self.overspent += spent.saturating_sub(PLANNING_PER_TICK);
        self.backlog.end_tick();
    }

    /// An order with no route waits for one, and those behind it wait too.
    fn start_queued(&mut self, ground: &mut Ground) {
        let mut is_busy: Vec<bool> = self.units.iter().map(|unit| unit.activity() != Activity::Idle).collect();
        for formation in self.formations.iter().filter(|formation| formation.is_closing(&self.units)) {
            for member in formation.members() {
                is_busy[member.unit] = false;
            }
        }
        let (mut due, mut queued) = (Vec::new(), std::mem::take(&mut self.queued));
        for (ids, order) in &mut queued {
            let indices = ids.iter().filter_map(|&id| self.index_of(id));
            if indices.filter(|&index| std::mem::replace(&mut is_busy[index], true)).count() > 0 {
                continue;
            }
            let mut going = Vec::new();
            ids.retain(|&id| {
                let index = self.index_of(id).filter(|&index| self.can_reach(ground, index, order.to));
                going.extend(index);
                index.is_none()
            });
            self.counts.waiting_ticks += u64::from(!ids.is_empty());
            due.extend((!going.is_empty()).then_some((going, *order)));
        }
        queued.retain(|(ids, _)| !ids.is_empty());
        self.queued = queued;
        for (ids, order) in due {
            self.dispatch(ground, ids, order);
        }
    }

    /// Routes units again. Any that are cut off halt, and keep the order at the front of their queue.
    pub(super) fn replan(&mut self, ground: &mut Ground, mut ids: Vec<usize>, order: Order) {
        let sent = self.dispatch(ground, ids.clone(), order);
        if sent.len() < ids.len() {
            let is_sent = self.mask_of(&sent);
            ids.retain(|&id| !is_sent[id]);
            self.halt(ground.costs(), &ids);
            self.queued.insert(0, (self.ids_of(ids), order));
        }
    }

    /// A formation is disturbed only if its cheapest route now goes by an opened cell, or ends nearer its target.
    fn look_for_shortcut(&mut self, ground: &mut Ground, index: usize) {
        let (opened, formation) = (std::mem::take(&mut self.formations[index].opened), &self.formations[index]);
        let (to, goal) = (formation.order().to, formation.goal());
        let start = self.middle_of(ground.costs(), &formation.ids()).map(Cell::containing);
        let route = start.and_then(|start| self.find_route(ground.strict_router(), start, to));
        let is_opened = |cell: &Cell| opened.iter().any(|other| other.centre().distance(cell.centre()) < 1.5);
        self.formations[index].is_dirty =
            route.is_none_or(|route| route.goal() != goal || route.cells.iter().any(is_opened));
    }

    /// Sends one unit that is wedged in to the nearest free cell, if there is one close by.
    fn make_room(&mut self, ground: &mut Ground) {
        const CLOSE_BY: usize = 200;
        let Some(id) = self.units.iter().position(Unit::is_wedged) else { return };
        self.units[id].cramped = 0.0;
        if self.units[id].is_wide() {
            return;
        }
        let from = self.units[id].cell();
        let mut nearest = NearestCells::new(ground.costs(), from);
        let is_aimed_at = |cell| self.units.iter().any(|unit| unit.route().next_back() == Some(cell));
        let is_free = |&cell: &Cell| !self.crowd.is_taken(cell.centre(), 2.0 * RADIUS + 0.03, id) && !is_aimed_at(cell);
        let free = (0..CLOSE_BY).map_while(|index| nearest.nth(index)).find(is_free);
        if let Some(route) = free.and_then(|free| ground.router.route(from, free)) {
            self.units[id].set_out(ground.costs(), Order::to(route.goal()), route.cells);
        }
    }

    /// Moves everyone for a tick, in substeps if need be. An ordinary unit can pay `budget` for the ground it crosses.
    pub(super) fn advance(&mut self, ground: &Ground, budget: f32) {
        let costs = ground.costs();
        if costs.lattice() != Lattice::Square {
            for unit in &mut self.units {
                unit.previous = unit.position();
                if unit.activity() == Activity::Moving {
                    let has_route = unit.awaits.is_none();
                    if !has_route {
                        unit.step_greedily(costs);
                    }
                    unit.body.position = unit.walk(costs, budget * unit.kind().speed());
                    if has_route {
                        unit.end_walk(true);
                    }
                }
            }
            return;
        }
        let steps = (budget * self.fastest.max(1.0) / f32::from(ground.cheapest) / Crowd::LONGEST_STEP).ceil().max(1.0);
        self.has_dirty_units = false;
        let (mut flow_budget, mut walkers) = (FLOW_CELLS_PER_TICK, Vec::new());
        for step in 0..steps as u32 {
            for (id, unit) in self.units.iter_mut().enumerate() {
                unit.previous = if step == 0 { unit.position() } else { unit.previous };
                let budget = budget / steps * unit.kind().speed();
                unit.body.pace = budget / f32::from(costs.weight_at(unit.position()));
                match unit.activity() {
                    Activity::Idle => unit.rest(costs, &self.crowd, id),
                    Activity::Moving if unit.awaits.is_none() => walkers.push((id, unit.walk(costs, budget))),
                    Activity::Moving | Activity::Steered => unit.head_on(costs),
                    _ => continue,
                }
                self.has_dirty_units |= unit.is_dirty || unit.is_wedged();
            }
            self.formations.retain_mut(|formation| {
                formation.step(costs, &mut self.units, &mut flow_budget);
                formation.members().next().is_some()
            });
            self.crowd.step(costs, &mut self.units);
            for (id, to) in walkers.drain(..) {
                let unit = &mut self.units[id];
                // Adding its wish to its place may have been rounded, and at a cut corner that may be into a wall.
                let is_exact = unit.position().distance(to) < 1e-3 * unit.body.pace.max(to.max_element() / 1000.0);
                unit.body.position = if is_exact { to } else { unit.position() };
                unit.end_walk(is_exact);
            }
        }
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let digest = self.backlog.digest(digest.and(self.unreachable as u8).and(self.overspent));
        let mut digest = self.units.iter().fold(digest, |digest, unit| unit.digest(digest));
        if self.next_id != self.units.len() {
            digest = self.units.iter().fold(digest.and(self.next_id as u64), |digest, unit| digest.and(unit.id as u64));
        }
        let digest = self.formations.iter().fold(digest, |digest, formation| formation.digest(digest));
        self.queued.iter().fold(digest, |digest, (ids, order)| {
            ids.iter().fold(order.digest(digest), |digest, &id| digest.and(id as u64))
        })
    }
}
