use std::collections::BTreeSet;

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, Grid, TICKS_PER_SECOND, Vision};

use super::{Digest, Unit};
use crate::nav::{BLOCKED, Costs, Route, Router};

/// A unit sees the cells within this distance on the ground of the cell that it is in.
pub const SIGHT: u16 = 3;

/// In cells searched: a few tenths of a millisecond. Counting work, not time, keeps replays exact.
const PREPARATION_PER_TICK: u64 = 10_000;

/// Something that a player can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Sends units along their cheapest routes. One with no route keeps its earlier order.
    Move {
        /// Their ids, or `None` for all.
        units: Option<Vec<usize>>,
        /// The target.
        to: Cell,
    },
    /// Puts an obstacle in a cell. A unit there is put on the nearest open ground.
    Block(Cell),
    /// Gives a cell its terrain's weight, or the map's cheapest if the terrain blocks it.
    Unblock(Cell),
}

/// A command that changed nothing: no unit had a route, or the cell is off the map or the last open one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refused;

/// A map, the units on it, and what they see.
pub struct World {
    terrain: Grid<u8>,
    terrain_digest: Digest,
    /// The weight at which a unit has its full speed. Edits leave it alone, so they never change the pace elsewhere.
    cheapest: u8,
    router: Router,
    edited: BTreeSet<Cell>,
    units: Vec<Unit>,
    vision: Vision,
    speed: f32,
    changes_shown: bool,
}

impl World {
    /// A map with no units. `speed` is in cells a second on the cheapest ground.
    pub fn new(costs: Costs, speed: f32) -> Self {
        let settings = Digest::default().and_cell(costs.size().into()).and(costs.corners() as u8).and(speed.to_bits());
        // Each kind of lattice gives this cell other neighbours.
        let settings = costs.lattice().neighbours(Cell::default()).fold(settings, Digest::and_cell);
        Self {
            terrain: costs.weights().clone(),
            terrain_digest: costs.weights().values().iter().copied().fold(settings, Digest::and),
            cheapest: costs.cheapest().unwrap_or(1),
            edited: BTreeSet::new(),
            units: Vec::new(),
            vision: Vision::on(costs.lattice(), costs.size()),
            router: Router::new(costs),
            speed,
            changes_shown: false,
        }
    }

    /// The weights before any edit.
    pub fn terrain(&self) -> &Grid<u8> {
        &self.terrain
    }

    /// The weights now.
    pub fn costs(&self) -> &Costs {
        self.router.costs()
    }

    /// The cheapest route between two cells, if there is one.
    pub fn route(&mut self, start: Cell, goal: Cell) -> Option<Route> {
        self.router.route(start, goal)
    }

    /// The cells whose weight is not their terrain's.
    pub fn edited(&self) -> impl Iterator<Item = Cell> {
        self.edited.iter().copied()
    }

    /// The units. An id is an index here.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// Cells a second on the cheapest ground.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// What the player sees. Its list of changes holds those of the last tick.
    pub fn vision(&self) -> &Vision {
        &self.vision
    }

    /// For viewers other than the units.
    pub fn vision_mut(&mut self) -> &mut Vision {
        &mut self.vision
    }

    /// Adds a unit and gives its id, unless the position is blocked or off the map.
    pub fn add_unit(&mut self, position: Vec2) -> Result<usize, Refused> {
        let unit = Unit::new(self.router.costs().lattice(), position);
        if !position.is_finite() || !self.router.costs().is_open(unit.cell()) {
            return Err(Refused);
        }
        self.vision.add_viewer(self.router.costs().lattice().disc(unit.cell(), SIGHT));
        self.units.push(unit);
        Ok(self.units.len() - 1)
    }

    /// Carries out a command. Call it between ticks.
    pub fn apply(&mut self, command: &Command) -> Result<(), Refused> {
        self.begin_tick();
        match *command {
            Command::Move { ref units, to } => {
                let everyone = (0..self.units.len()).filter(|_| units.is_none());
                let mut outcome = Err(Refused);
                for id in everyone.chain(units.iter().flatten().copied()) {
                    if self.units.get_mut(id).is_some_and(|unit| unit.head_for(to, &mut self.router)) {
                        outcome = Ok(());
                    }
                }
                outcome
            }
            Command::Block(cell) => self.reweigh(cell, BLOCKED),
            Command::Unblock(cell) => match *self.terrain.get(cell).ok_or(Refused)? {
                BLOCKED => self.reweigh(cell, self.cheapest),
                weight => self.reweigh(cell, weight),
            },
        }
    }

    /// Runs a sixtieth of a second.
    pub fn tick(&mut self) {
        self.begin_tick();
        let budget = self.speed * f32::from(self.cheapest) / TICKS_PER_SECOND as f32;
        for unit in &mut self.units {
            unit.walk(budget, self.router.costs(), |from, to| self.vision.move_viewer(from, to, SIGHT));
        }
        self.router.prepare(PREPARATION_PER_TICK);
        self.changes_shown = true;
    }

    /// A hash of the whole state. It does not scan the map.
    pub fn digest(&self) -> Digest {
        let digest = self.terrain_digest.and(self.vision.explored_digest());
        let digest =
            self.edited().fold(digest, |digest, cell| digest.and_cell(cell).and(self.router.costs().weight(cell)));
        self.units.iter().fold(digest, |digest, unit| unit.digest(digest))
    }

    /// A tick's commands come before it, and what they change in sight belongs to it.
    fn begin_tick(&mut self) {
        if std::mem::take(&mut self.changes_shown) {
            self.vision.forget_changes();
        }
    }

    fn reweigh(&mut self, cell: Cell, weight: u8) -> Result<(), Refused> {
        let before = *self.router.costs().weights().get(cell).ok_or(Refused)?;
        if before == weight {
            return Ok(());
        }
        self.router.set(cell, weight);
        if self.router.costs().cheapest().is_none() {
            self.router.set(cell, before);
            return Err(Refused);
        }
        if weight == self.terrain[cell] {
            self.edited.remove(&cell);
        } else {
            self.edited.insert(cell);
        }
        for unit in &mut self.units {
            let target = unit.target();
            if weight == BLOCKED
                && unit.cell() == cell
                && let Some(refuge) = self.router.costs().nearest_open(unit.position())
            {
                unit.put_in(refuge);
                self.vision.move_viewer(cell, refuge, SIGHT);
            }
            if target.is_some_and(|target| !unit.head_for(target, &mut self.router)) {
                unit.halt();
            }
        }
        Ok(())
    }
}
