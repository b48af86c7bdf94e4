//! The simulation's public face: commands go in, and each tick plans, moves and updates sight.

use std::collections::BTreeSet;

use fogline_map::clock::TICKS_PER_SECOND;
use fogline_map::map::{Cell, Lattice};
use fogline_map::sight::Vision;
use fogline_map::spans::span;
use glam::Vec2;

use super::army::Army;
use super::{Activity, Command, Digest, Formation, Ground, Kind, Order, Refused, Unit, Unreachable};
use crate::nav::{Costs, Route};

/// A unit sees the cells within this distance on the ground of the cell that it is in.
pub const SIGHT: u16 = 3;

/// The budget for landmarks, in cells: a few tenths of a millisecond. Counting work, not time, is deterministic.
const PREPARATION_PER_TICK: u64 = 10_000;

/// What has happened to the orders of a [`World`], in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OrderCounts {
    /// How many times scattered units were sent off as several companies.
    pub scattered: u64,
    /// For how many ticks orders have waited for a route.
    pub waiting_ticks: u64,
}

/// A map, the units on it, and what they see.
///
/// On square cells, units keep apart and march in formations. On any others, each walks by itself.
pub struct World {
    ground: Ground,
    army: Army,
    vision: Vision,
    speed: f32,
}

impl World {
    /// A map with no units. `speed` is an ordinary unit's, in cells a second on the cheapest ground.
    pub fn new(costs: Costs, speed: f32) -> Self {
        let vision = Vision::new(costs.lattice(), costs.size());
        Self { ground: Ground::new(costs), army: Army::default(), vision, speed }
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

    /// The units. An id is an index here.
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
        let marching = marching.map(|formation| (self.army.ids_with(formation), formation.order()));
        let alone = self.units().iter().enumerate().filter(|(_, unit)| unit.activity() == Activity::Moving);
        let alone = alone.filter_map(|(id, unit)| Some((vec![id], unit.order()?)));
        marching.chain(alone).chain(self.queued().iter().cloned()).collect()
    }

    /// Queues an order of a saved game. Unlike [`Command::Queue`], it keeps one that is waiting for a route.
    pub fn restore_order(&mut self, ids: &[usize], order: Order) {
        let ids = self.ids(&Some(ids.into()));
        self.army.queued.extend((!ids.is_empty()).then_some((ids, order)));
    }

    /// An ordinary unit's cells a second on the cheapest ground.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// What the player sees.
    pub fn vision(&self) -> &Vision {
        &self.vision
    }

    /// Changes what is seen by other means than the units, as by a watchtower.
    pub fn watch(&mut self, change: impl FnOnce(&mut Vision)) {
        let known = self.vision.change_count();
        change(&mut self.vision);
        self.ground.reveal_changes(&self.vision, self.vision.changes_since(known));
    }

    /// Sets which cells have been blocked or opened since they were last seen, as when a saved game is opened.
    pub fn set_unseen_changes(&mut self, cells: &[Cell]) {
        self.ground.unseen = cells.iter().copied().filter(|cell| cell.is_within(self.vision.size())).collect();
        self.ground.reveal_changes(&self.vision, cells.iter().copied());
    }

    /// Adds a rider who faces along x, and gives its id, unless the position is blocked or off the map.
    pub fn add_unit(&mut self, position: Vec2) -> Result<usize, Refused> {
        self.add(Kind::Rider, position, Vec2::X)
    }

    /// Adds a unit of any kind and facing, and gives its id. A body that would reach into a wall is moved clear of it.
    pub fn add(&mut self, kind: Kind, mut position: Vec2, facing: Vec2) -> Result<usize, Refused> {
        let (costs, lattice) = (self.costs(), self.costs().lattice());
        if !position.is_finite() || !costs.is_open(lattice.ground_cell(position)) {
            return Err(Refused);
        }
        if lattice == Lattice::Square && !costs.fits(position, Unit::RADIUS) {
            position = costs.pushed_clear(position, Unit::RADIUS);
        }
        // A facing of length 1 is kept to the bit, so that a saved game opens as it was.
        let length = Some(lattice.length(facing)).filter(|length| (length - 1.0).abs() > 1e-3).unwrap_or(1.0);
        let facing = Some(facing / length).filter(|way| way.is_finite());
        let unit = self.army.units.push_mut(Unit::new(lattice, kind, position, facing.unwrap_or(Vec2::X)));
        let sight = lattice.disc(unit.cell(), SIGHT);
        self.vision.add_viewer(sight.clone());
        self.ground.reveal_changes(&self.vision, sight);
        Ok(self.army.units.len() - 1)
    }

    /// Carries out a command. Call it between ticks.
    pub fn apply(&mut self, command: &Command) -> Result<(), Refused> {
        match command {
            Command::Move(units, order) => {
                let ids = self.ids(units);
                let sent = self.army.dispatch(&mut self.ground, ids, *order);
                self.army.forget_queued(&sent);
                if sent.is_empty() { Err(Refused) } else { Ok(()) }
            }
            Command::Queue(units, order) => {
                let ids = self.ids(units);
                self.army.queue(&mut self.ground, ids, *order)
            }
            Command::Stop(units) => {
                let ids = self.ids(units);
                self.army.forget_queued(&ids);
                self.army.halt(self.ground.costs(), &ids);
                Ok(())
            }
            &(Command::Block(cell) | Command::Unblock(cell)) => {
                if self.ground.set_blocked(cell, matches!(command, Command::Block(_)))? {
                    self.ground.reveal_changes(&self.vision, [cell]);
                    self.army.on_cell_changed(self.ground.costs(), cell);
                    self.move_sight();
                }
                Ok(())
            }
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
        self.army.digest(self.ground.digest().and(self.speed.to_bits()).and(self.vision.explored_digest()))
    }

    /// The ids that exist, sorted and each once.
    fn ids(&self, units: &Option<Vec<usize>>) -> Vec<usize> {
        let mut ids = units.clone().unwrap_or_else(|| (0..self.army.units.len()).collect());
        ids.retain(|&id| id < self.army.units.len());
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    fn move_sight(&mut self) {
        let _span = span("sight");
        let known = self.vision.change_count();
        for unit in &mut self.army.units {
            let cell = unit.cell();
            self.vision.move_disc(std::mem::replace(&mut unit.sees_from, cell), cell, SIGHT);
        }
        self.ground.reveal_changes(&self.vision, self.vision.changes_since(known));
    }
}
