//! Turns an order into plans: it groups the units, and finds a route for each group while the tick's budget lasts.

use fogline_map::map::{Cell, Lattice};
use glam::Vec2;

use super::army::{Army, PLANNING_PER_UNIT};
use super::backlog::Part;
use super::formation::{Company, Halts, NearestCells, Onward, gather};
use super::steering::RADIUS;
use super::{Formation, Ground, Order, Unreachable, companies, wide};
use crate::nav::{Corners, Costs, Route, Router};

/// A formation's lane takes about as long for each cell of its route as searching this many cells.
const PLANNING_PER_LANE_CELL: u64 = 60;
/// A longer route gets its lane in stages, so that no one formation takes more than a tick's budget.
const LONGEST_LANE: usize = 600;

impl Army {
    pub(super) fn can_reach(&self, ground: &mut Ground, index: usize, to: Cell) -> bool {
        match &self.units[index] {
            _ if self.unreachable == Unreachable::Approach => true,
            unit if unit.is_wide() => wide::goal(ground, unit, to, self.unreachable).is_some(),
            unit => ground.router.can_reach(unit.cell(), to),
        }
    }

    /// Sends off those of the units that can go, and gives them.
    pub(super) fn dispatch(&mut self, ground: &mut Ground, mut left: Vec<usize>, order: Order) -> Vec<usize> {
        self.release_steered();
        let wide = left.extract_if(.., |id| self.units[*id].is_wide()).collect();
        let (mut sent, first_new) = (self.dispatch_wide(ground, wide, order), self.formations.len());
        // Each group that is walled off from the others goes by itself.
        while let Some(start) = self.middle_of(ground.costs(), &left) {
            if !self.backlog.has_time() {
                left.retain(|&index| self.can_reach(ground, index, order.to));
                sent.extend(self.defer(left, order, Part::Whole));
                break;
            }
            let from = ground.costs().lattice().ground_cell(start);
            let route = self.find_route(&mut ground.router, from, order.to);
            let cuts_corners = ground.costs().corners() == Corners::Cut;
            let formation_route = match &route {
                Some(route) if left.len() > 1 && cuts_corners => ground.strict_router().route(from, route.goal()),
                _ => route.clone(),
            };
            let group: Vec<usize>;
            (group, left) = left.iter().partition(|&&id| ground.strict_router().can_reach(self.units[id].cell(), from));
            let Some(route) = route else { continue };
            match formation_route.filter(|_| group.len() > 1 && ground.costs().lattice() == Lattice::Square) {
                Some(route) => sent.extend(self.march(ground, Company { ids: group, start, route }, order)),
                None => sent.extend(self.send_singly(ground, group, order, route.goal())),
            }
        }
        self.release(&sent, first_new);
        sent
    }

    /// As one formation, or if they are scattered, as companies that set off at once and gather at the target.
    fn march(&mut self, ground: &mut Ground, all: Company, order: Order) -> Vec<usize> {
        let mut left = all.ids.clone();
        let first = self.take_company(ground, &mut left, 0, all.ids.len(), order);
        if left.is_empty() {
            return self.form(ground, all, order, None);
        }
        self.march_scattered(ground, vec![first], left, order, all.route.goal())
    }

    fn take_company(
        &mut self,
        ground: &mut Ground,
        left: &mut Vec<usize>,
        number: usize,
        all: usize,
        order: Order,
    ) -> Vec<usize> {
        let (company, work) = companies::take(ground.strict_router().costs(), &self.units, left, number, all, order);
        self.backlog.spend(work);
        company
    }

    /// Splits those `left` into more `parts`, and then shares out the places at the goal and sends each off.
    pub(super) fn march_scattered(
        &mut self,
        ground: &mut Ground,
        mut parts: Vec<Vec<usize>>,
        mut left: Vec<usize>,
        order: Order,
        goal: Cell,
    ) -> Vec<usize> {
        let all = parts.iter().map(Vec::len).sum::<usize>() + left.len();
        while !left.is_empty() {
            if !self.backlog.has_time() {
                left.extend(parts.iter().flatten());
                let companies = parts.into_iter().map(|part| self.ids_of(part)).collect();
                return self.defer(left, order, Part::Scattered { goal, companies });
            }
            let company = self.take_company(ground, &mut left, parts.len(), all, order);
            parts.push(company);
        }
        self.counts.scattered += 1;
        self.backlog.spend(PLANNING_PER_UNIT * all as u64);
        let mut companies = Vec::new();
        for ids in parts {
            let Some(start) = self.middle_of(ground.costs(), &ids) else { continue };
            let route = match self.backlog.has_time() {
                true => self.find_route(ground.strict_router(), Cell::containing(start), goal),
                false => Some(Route::as_the_crow_flies(ground.costs(), Cell::containing(start), goal)),
            };
            companies.extend(route.map(|route| Company { ids, start, route }));
        }
        let (halts, gathering) = (gather(ground.costs(), &self.units, &companies, order, goal), self.counts.scattered);
        let mut sent = Vec::new();
        for (company, halts) in companies.into_iter().zip(halts) {
            sent.extend(match self.backlog.has_time() {
                true => self.form(ground, company, order, Some((halts, gathering))),
                false => self.defer(company.ids, order, Part::Company { goal, halts, gathering }),
            });
        }
        sent
    }

    /// Makes a formation. One company of several has its own places at the end, and the number of their gathering.
    pub(super) fn form(
        &mut self,
        ground: &mut Ground,
        mut company: Company,
        order: Order,
        share: Option<(Halts, u64)>,
    ) -> Vec<usize> {
        let (ids, goal, (mut halts, gathering)) = (company.ids.clone(), company.route.goal(), share.unzip());
        let onward = (company.route.cells.len() > LONGEST_LANE).then(|| Onward { goal, halts: halts.take() });
        company.route.cells.truncate(LONGEST_LANE);
        self.counts.deferred += u64::from(onward.is_some());
        let lane = PLANNING_PER_LANE_CELL * company.route.cells.len() as u64;
        self.backlog.spend(lane + PLANNING_PER_UNIT * ids.len() as u64);
        let Some(formation) = Formation::new(ground.strict_router().costs(), &mut self.units, company, order, halts)
        else {
            return self.send_singly(ground, ids, order, goal);
        };
        self.formations.push_mut(formation).onward = onward;
        for &id in &ids {
            self.units[id].gathering = gathering;
        }
        ids
    }

    /// Plans the next stage for one formation that is near the end of its lane.
    pub(super) fn extend_lane(&mut self, ground: &mut Ground) {
        let Some(formation) = self.formations.iter_mut().find(|formation| formation.needs_next_stage()) else { return };
        let (ids, order, Some(Onward { goal, halts })) = (formation.ids(), formation.order(), formation.onward.take())
        else {
            return;
        };
        let share =
            halts.and_then(|halts| halts.for_fewer(ground.costs(), ids.len())).zip(self.units[ids[0]].gathering);
        self.release(&ids, self.formations.len());
        match self.company(ground, &ids, goal) {
            Some(company) => _ = self.form(ground, company, order, share),
            None => self.replan(ground, ids, order),
        }
    }

    /// Sends each unit by its own route, to a cell of its own.
    fn send_singly(&mut self, ground: &mut Ground, mut group: Vec<usize>, order: Order, goal: Cell) -> Vec<usize> {
        let mut nearest = NearestCells::new(ground.costs(), goal);
        let cells: Vec<Cell> = (0..group.len()).map(|index| nearest.nth(index).unwrap_or(goal)).collect();
        let mut cells = cells.into_iter();
        group.retain(|&index| {
            let own = cells.next().unwrap_or(goal);
            self.send_alone(ground, index, order, own, own != goal)
        });
        group
    }

    /// Sends a unit to its `own` cell, now or from the backlog. Returns whether there is a route.
    pub(super) fn send_alone(
        &mut self,
        ground: &mut Ground,
        index: usize,
        order: Order,
        own: Cell,
        is_displaced: bool,
    ) -> bool {
        if !self.backlog.has_time() {
            self.defer(vec![index], order, Part::Unit { own, is_displaced });
            return true;
        }
        let unit = &self.units[index];
        let route = match unit.is_wide() {
            true => wide::start(ground, unit).and_then(|(router, start)| self.find_route(router, start, own)),
            false => self.find_route(&mut ground.router, unit.cell(), own),
        };
        route.map(|route| self.units[index].set_out_for(ground.costs(), order, is_displaced, route)).is_some()
    }

    pub(super) fn find_route(&mut self, router: &mut Router, from: Cell, to: Cell) -> Option<Route> {
        let route = match self.unreachable {
            Unreachable::Refuse => router.route(from, to),
            Unreachable::Approach => router.route_towards(from, to),
        };
        self.searched += router.expansions();
        self.backlog.spend(
            PLANNING_PER_UNIT + router.expansions() + route.as_ref().map_or(0, |route| route.cells.len() as u64),
        );
        route
    }

    /// Where a group's route starts: its centre, if one of them can walk straight there, or else that one's place.
    pub(super) fn middle_of(&self, costs: &Costs, ids: &[usize]) -> Option<Vec2> {
        let (nearest, mean) = companies::central(&self.units, ids)?;
        let nearest = self.units[nearest].position();
        if ids.len() == 1 || costs.lattice() != Lattice::Square {
            return Some(nearest);
        }
        let is_among = mean.distance(nearest) < 3.0 && costs.is_clear(nearest, mean, RADIUS);
        Some(costs.pushed_clear(if is_among { mean } else { nearest }, 0.48))
    }
}
