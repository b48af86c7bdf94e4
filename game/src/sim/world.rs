//! The simulation's public face: commands go in, and each tick plans, moves and updates sight.

use std::collections::BTreeSet;

use fogline_map::clock::TICKS_PER_SECOND;
use fogline_map::map::{Cell, Lattice};
use fogline_map::sight::{Visibility, Vision};
use fogline_map::spans::span;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::army::Army;
use super::{Activity, Command, Digest, Formation, Ground, Kind, Order, Refused, Steering, Unit, Unreachable};
use crate::nav::{BLOCKED, Costs, Route};

/// An ordinary unit sees the cells within this distance on the ground of the cell that it is in.
pub const SIGHT: u16 = 3;

/// The budget for landmarks, in cells: a few tenths of a millisecond. Counting work, not time, is deterministic.
const PREPARATION_PER_TICK: u64 = 10_000;

/// What has happened to the orders of a [`World`], in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OrderCounts {
    /// How many times scattered units were sent off as several companies.
    pub scattered: u64,
    /// For how many ticks orders have waited for a route.
    pub waiting_ticks: u64,
    /// How many times planning was left for a later tick, because this one's budget was spent or a route was very long.
    pub deferred: u64,
}

/// A map, the units on it, and what they see.
///
/// On square cells, units keep apart and march in formations. On any others, each walks by itself.
pub struct World {
    pub(super) ground: Ground,
    pub(super) army: Army,
    /// One for each team.
    pub(super) visions: Vec<Vision>,
    pub(super) speed: f32,
}

impl World {
    /// A map with no units. `speed` is an ordinary unit's, in cells a second on the cheapest ground.
    pub fn new(costs: Costs, speed: f32) -> Self {
        let vision = Vision::new(costs.lattice(), costs.size());
        Self { ground: Ground::new(costs), army: Army::default(), visions: vec![vision], speed }
    }

    /// Gives it at least this many teams, which count from 0. Each owns units, and has its own sight. At first there is one.
    #[must_use]
    pub fn with_teams(mut self, count: u8) -> Self {
        while self.visions.len() < count.into() {
            self.visions.push(Vision::new(self.costs().lattice(), self.costs().size()));
            self.ground.unseen.push(self.ground.edited().collect());
        }
        self
    }

    /// Sets the answer to an order that has no route.
    #[must_use]
    pub fn when_unreachable(mut self, answer: Unreachable) -> Self {
        self.army.unreachable = answer;
        self
    }

    /// The map and its changes.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The weights now.
    pub fn costs(&self) -> &Costs {
        self.ground.costs()
    }

    /// The cheapest route between two cells, if there is one.
    pub fn route(&mut self, start: Cell, goal: Cell) -> Option<Route> {
        self.ground.router.route(start, goal)
    }

    /// How many cells have been searched for the units' routes, in all.
    pub fn cells_searched(&self) -> u64 {
        self.army.searched
    }

    /// How often orders were split among companies, or had to wait.
    pub fn order_counts(&self) -> OrderCounts {
        self.army.counts
    }

    /// The unit with this id, unless it has been removed.
    pub fn unit(&self, id: usize) -> Option<&Unit> {
        self.army.index_of(id).map(|index| &self.army.units[index])
    }

    /// The units, in the order of their [ids](Unit::id). Until one is removed, an id is also an index here.
    pub fn units(&self) -> &[Unit] {
        &self.army.units
    }

    /// The formations that are on their way.
    pub fn formations(&self) -> &[Formation] {
        &self.army.formations
    }

    /// The orders that wait their turn, or for a route, with their units' ids.
    pub fn queued(&self) -> &[(Vec<usize>, Order)] {
        &self.army.queued
    }

    /// All orders with their units' ids: those under way, then those queued. [`restore_order`](Self::restore_order) takes them.
    pub fn orders(&self) -> Vec<(Vec<usize>, Order)> {
        let mut gatherings = BTreeSet::new();
        let is_first =
            |formation: &&Formation| self.army.gathering_of(formation).is_none_or(|number| gatherings.insert(number));
        let marching = self.formations().iter().filter(is_first);
        let marching = marching.map(|formation| (self.army.ids_of(self.army.ids_with(formation)), formation.order()));
        let alone = self.units().iter().filter(|unit| unit.activity() == Activity::Moving && unit.awaits.is_none());
        let alone = alone.filter_map(|unit| Some((vec![unit.id()], unit.order()?)));
        marching.chain(alone).chain(self.army.deferred()).chain(self.queued().iter().cloned()).collect()
    }

    /// Queues an order of a saved game. Unlike [`Command::Queue`], it keeps one that is waiting for a route.
    pub fn restore_order(&mut self, ids: &[usize], order: Order) {
        let ids = self.army.ids_of(self.indices(&Some(ids.into()), None).unwrap_or_default());
        self.army.queued.extend((!ids.is_empty()).then_some((ids, order)));
    }

    /// An ordinary unit's cells a second on the cheapest ground.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// What team 0 sees.
    pub fn vision(&self) -> &Vision {
        &self.visions[0]
    }

    /// What a team sees, if there is such a team.
    pub fn vision_of(&self, team: u8) -> Option<&Vision> {
        self.visions.get(usize::from(team))
    }

    /// The units that a team may know of: its own, and those in its sight.
    pub fn seen_by(&self, team: u8) -> impl Iterator<Item = &Unit> {
        let sees = move |cell| self.vision_of(team).is_some_and(|vision| vision.get(cell) == Visibility::Visible);
        self.units().iter().filter(move |unit| unit.team() == team || sees(unit.cell()))
    }

    /// Changes what team 0 sees by other means than its units, as by a watchtower.
    pub fn watch(&mut self, change: impl FnOnce(&mut Vision)) {
        self.change_sight(0, change);
    }

    /// Changes what a team sees by other means than its units.
    pub fn watch_for(&mut self, team: u8, change: impl FnOnce(&mut Vision)) -> Result<(), Refused> {
        self.vision_of(team).ok_or(Refused::NoSuchTeam)?;
        self.change_sight(team, change);
        Ok(())
    }

    fn change_sight(&mut self, team: u8, change: impl FnOnce(&mut Vision)) {
        let vision = &mut self.visions[usize::from(team)];
        let known = vision.change_count();
        change(vision);
        self.ground.reveal_changes(team.into(), vision, vision.changes_since(known));
    }

    /// Sets which cells have been blocked or opened since team 0 last saw them, as when a saved game is opened.
    pub fn set_unseen_changes(&mut self, cells: &[Cell]) {
        self.ground.unseen[0] = cells.iter().copied().filter(|cell| cell.is_within(self.costs().size())).collect();
        self.ground.reveal_changes(0, &self.visions[0], cells.iter().copied());
    }

    /// Adds a rider of team 0 who faces along x, and gives its id.
    pub fn add_unit(&mut self, position: Vec2) -> Result<usize, Refused> {
        self.add(Kind::Rider, position, Vec2::X)
    }

    /// Adds a unit of team 0, of any kind and facing, and gives its id.
    pub fn add(&mut self, kind: Kind, position: Vec2, facing: Vec2) -> Result<usize, Refused> {
        self.add_for(0, kind, position, facing)
    }

    /// Adds a unit that a team owns, and gives its id. A body that would reach into a wall is moved clear of it.
    pub fn add_for(&mut self, team: u8, kind: Kind, position: Vec2, facing: Vec2) -> Result<usize, Refused> {
        self.vision_of(team).ok_or(Refused::NoSuchTeam)?;
        let (position, lattice) = (self.room_at(position, kind.radius().max(Unit::RADIUS))?, self.costs().lattice());
        // A facing of length 1 is kept to the bit, so that a saved game opens as it was.
        let length = Some(lattice.length(facing)).filter(|length| (length - 1.0).abs() > 1e-3).unwrap_or(1.0);
        let facing = Some(facing / length).filter(|way| way.is_finite());
        let army = &mut self.army;
        let unit = army.units.push_mut(Unit::new(lattice, kind, position, facing.unwrap_or(Vec2::X)));
        (unit.id, unit.team, army.fastest) = (army.next_id, team, army.fastest.max(kind.speed()));
        army.next_id += 1;
        let (id, sight) = (unit.id, lattice.disc(unit.cell(), kind.sight()));
        self.change_sight(team, |vision| vision.add_viewer(sight));
        Ok(id)
    }

    fn room_at(&self, position: Vec2, radius: f32) -> Result<Vec2, Refused> {
        let (costs, cell) = (self.costs(), self.costs().lattice().ground_cell(position));
        if !position.is_finite() || !cell.is_within(costs.size()) {
            Err(Refused::OffMap)
        } else if !costs.is_open(cell) {
            Err(Refused::Blocked)
        } else if costs.lattice() != Lattice::Square || costs.fits(position, radius) {
            Ok(position)
        } else {
            let is_good =
                |clear: &Vec2| radius <= 0.5 || costs.fits(*clear, radius) && clear.distance(position) <= 1.5 * radius;
            Some(costs.pushed_clear(position, radius)).filter(is_good).ok_or(Refused::NoRoom)
        }
    }

    /// Takes a unit out of the world, with its orders and its sight, and gives it. Its formation closes ranks.
    pub fn remove(&mut self, id: usize) -> Option<Unit> {
        self.retain(|unit| unit.id() != id).pop()
    }

    /// Removes the units for which `keeps` is false, and gives them. For many, that is faster than a `remove` for each.
    pub fn retain(&mut self, mut keeps: impl FnMut(&Unit) -> bool) -> Vec<Unit> {
        let leaving: Vec<usize> = (0..self.units().len()).filter(|&index| !keeps(&self.units()[index])).collect();
        let removed = if leaving.is_empty() { Vec::new() } else { self.army.remove(&leaving) };
        let lattice = self.costs().lattice();
        for unit in &removed {
            self.visions[usize::from(unit.team)].remove_viewer(lattice.disc(unit.sees_from, unit.kind().sight()));
        }
        removed
    }

    /// Takes a unit over, as for a fight: it leaves its formation and its order, and does this until it is given another.
    ///
    /// `index` is its place in [`units`](Self::units), so that steering thousands in a tick needs no search. It needs square cells.
    #[inline]
    pub fn steer(&mut self, index: usize, steering: Steering) {
        self.army.steer(index, steering);
    }

    /// Carries out a command, whoever owns its units. Call it between ticks.
    pub fn apply(&mut self, command: &Command) -> Result<(), Refused> {
        self.apply_as(None, command)
    }

    /// Carries out a team's command, which reaches only the units that it owns.
    pub fn apply_for(&mut self, team: u8, command: &Command) -> Result<(), Refused> {
        self.vision_of(team).ok_or(Refused::NoSuchTeam)?;
        self.apply_as(Some(team), command)
    }

    fn apply_as(&mut self, owner: Option<u8>, command: &Command) -> Result<(), Refused> {
        match command {
            Command::Move(units, order) => {
                let indices = self.indices(units, owner)?;
                let sent = self.army.dispatch(&mut self.ground, indices, *order);
                self.army.forget_queued(&sent);
                if sent.is_empty() { Err(self.why_not(order.to)) } else { Ok(()) }
            }
            Command::Queue(units, order) => {
                let indices = self.indices(units, owner)?;
                self.army.queue(&mut self.ground, indices, *order).map_err(|_| self.why_not(order.to))
            }
            Command::Stop(units) => {
                let indices = self.indices(units, owner).unwrap_or_default();
                self.army.forget_queued(&indices);
                self.army.halt(self.ground.costs(), &indices);
                Ok(())
            }
            &(Command::Block(cell) | Command::Unblock(cell)) => {
                if self.ground.set_blocked(cell, matches!(command, Command::Block(_)))? {
                    for (team, vision) in self.visions.iter().enumerate() {
                        self.ground.reveal_changes(team, vision, [cell]);
                    }
                    self.army.on_cell_changed(self.ground.costs(), cell);
                    self.move_sight();
                }
                Ok(())
            }
        }
    }

    /// Why no unit could go to a cell.
    fn why_not(&self, to: Cell) -> Refused {
        match self.costs().weights().get(to) {
            None => Refused::OffMap,
            Some(&BLOCKED) => Refused::Blocked,
            Some(_) => Refused::NoRoute,
        }
    }

    /// Runs a sixtieth of a second.
    pub fn tick(&mut self) {
        let planning = span("planning");
        self.army.plan(&mut self.ground);
        drop(planning);
        let movement = span("movement");
        self.army.advance(&self.ground, self.speed * f32::from(self.ground.cheapest) / TICKS_PER_SECOND as f32);
        drop(movement);
        self.move_sight();
        let _span = span("planning");
        self.ground.router.prepare(PREPARATION_PER_TICK);
    }

    /// A hash of the whole state. It does not scan the map.
    pub fn digest(&self) -> Digest {
        let explored = self.visions.iter().map(Vision::explored_digest);
        self.army.digest(explored.fold(self.ground.digest().and(self.speed.to_bits()), Digest::and))
    }

    /// The indices of the units that exist and that `owner` may command, sorted and each once.
    fn indices(&self, ids: &Option<Vec<usize>>, owner: Option<u8>) -> Result<Vec<usize>, Refused> {
        let mut indices: Vec<usize> = match ids {
            Some(ids) => ids.iter().filter_map(|&id| self.army.index_of(id)).collect(),
            None => (0..self.units().len()).collect(),
        };
        indices.retain(|&index| owner.is_none_or(|team| self.units()[index].team == team));
        indices.sort_unstable();
        indices.dedup();
        if indices.is_empty() { Err(Refused::NoUnits) } else { Ok(indices) }
    }

    fn move_sight(&mut self) {
        let _span = span("sight");
        let known: Vec<u64> = self.visions.iter().map(Vision::change_count).collect();
        for unit in &mut self.army.units {
            let cell = unit.cell();
            if cell != unit.sees_from {
                let from = std::mem::replace(&mut unit.sees_from, cell);
                self.visions[usize::from(unit.team)].move_disc(from, cell, unit.kind().sight());
            }
        }
        for (team, (vision, known)) in self.visions.iter().zip(known).enumerate() {
            self.ground.reveal_changes(team, vision, vision.changes_since(known));
        }
    }
}
