//! The deterministic rules of a battle, on top of the movement simulation.

mod arm;
mod combat;
mod command;
mod crush;
mod duties;
mod events;
mod foes;
mod knowledge;
mod relief;
mod sight;
mod soldier;
mod targeting;
#[cfg(test)]
mod tests;
mod victory;
mod villages;

use std::sync::Arc;

use fogline_engine::glam::Vec2;
use fogline_engine::profile::span;
use fogline_engine::{Cell, Grid};
use serde::{Deserialize, Serialize};

use super::opponent::Opponent;
use crate::nav::{Corners, Costs};
use crate::procgen::land::Lie;
pub use crate::save::Player;
use crate::save::scene::Exact;
use crate::sim::{Digest, Random, SavedWorld, Unreachable, World};
use crush::Crush;
use duties::Duty;
use events::Teams;
use foes::Foes;
use relief::Relief;
use sight::{FieldsOfView, Seen, darkness};
use soldier::Soldier;
use villages::{VILLAGE_EVERY, VILLAGE_SIGHT, Village};

pub use arm::{Arm, SPEED};
pub use combat::Arrow;
pub use command::BattleCommand;
pub use events::{Event, Happening};
pub use knowledge::{Knowledge, KnownVillage, Sighted};
pub use soldier::Stance;
pub use victory::{LIMIT_SECONDS, Outcome, SAMPLE_SECONDS, Side, Standing};
pub use villages::{MOST_RAISED, SQUARE_RADIUS};

pub const MOST_TEAMS: usize = 4;
/// A side's sight is worked out once in this many ticks, and each side's in another.
const SURVEY_EVERY: u32 = 6;
/// With more units than this, all fields of view are worked out at the start.
const GREAT_HOST: usize = 1000;

/// How a battle begins. With its land and the players' commands, that is all of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Muster {
    pub seed: u64,
    pub players: Vec<Player>,
    /// Each is on open ground, and of one of the players' teams.
    pub units: Vec<Recruit>,
    pub villages: Vec<Settlement>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Recruit {
    pub team: u8,
    pub arm: Arm,
    pub at: Vec2,
    pub facing: Vec2,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Settlement {
    pub cell: Cell,
    pub owner: Option<u8>,
    pub is_home: bool,
}

/// All that a save holds besides the simulation's state.
#[derive(Clone, Serialize, Deserialize)]
struct State {
    muster: Muster,
    /// The players' commands, each with its tick and its team.
    log: Vec<(u32, u8, BattleCommand)>,
    tick: u32,
    random: Random,
    sides: Vec<Side>,
    /// In the order of the simulation's units.
    soldiers: Vec<Soldier>,
    /// In the order in which they were given.
    duties: Vec<Duty>,
    duties_given: u32,
    arrows: Vec<Arrow>,
    villages: Vec<Village>,
    opponents: Vec<Opponent>,
    outcome: Option<Outcome>,
}

pub struct Battle {
    world: World,
    state: State,
    relief: Arc<Relief>,
    fields_of_view: FieldsOfView,
    /// For each side. They are gathered anew in each tick.
    foes: Vec<Foes>,
    crush: Crush,
    /// Whether anyone has been killed in this tick.
    has_dead: bool,
    events: Vec<Event>,
}

impl Battle {
    pub fn new(weights: Grid<u8>, lies: Grid<Lie>, muster: Muster) -> Self {
        Self::on(weights, Arc::new(Relief(lies)), muster)
    }

    fn on(weights: Grid<u8>, relief: Arc<Relief>, muster: Muster) -> Self {
        let (size, mut random) = (weights.size(), Random::new(muster.seed));
        let world = World::new(Costs::new(weights, Corners::Keep), SPEED).when_unreachable(Unreachable::Approach);
        let side = |&player: &Player| {
            let (is_out, raised, fallen, history, raises, rally) = Default::default();
            Side { player, is_out, raised, fallen, history, raises, rally, seen: Seen::new(size) }
        };
        let opponents = (0..)
            .zip(&muster.players)
            .filter_map(|(team, &player)| Opponent::new(team, player, Random::new(random.bits()), size));
        let state = State {
            opponents: opponents.collect(),
            sides: muster.players.iter().map(side).collect(),
            villages: muster.villages.iter().map(|own| Village::new(own.cell, own.owner, own.is_home)).collect(),
            muster: muster.clone(),
            log: Vec::new(),
            tick: 0,
            random,
            soldiers: Vec::new(),
            duties: Vec::new(),
            duties_given: 0,
            arrows: Vec::new(),
            outcome: None,
        };
        let mut battle = Self::of(world.with_teams(muster.players.len() as u8), state, relief);
        for Recruit { team, arm, at, facing } in muster.units {
            battle.enlist(team, arm, at, facing);
        }
        (0..muster.players.len() as u8).for_each(|team| battle.survey(team));
        battle.look_about();
        battle.judge();
        battle
    }

    fn of(world: World, state: State, relief: Arc<Relief>) -> Self {
        let mut fields_of_view = FieldsOfView::new(relief.0.size());
        if state.muster.units.len() > GREAT_HOST {
            fields_of_view.prepare(&relief);
        }
        let foes = state.sides.iter().map(|_| Foes::default()).collect();
        Self {
            crush: Crush::new(relief.0.size()),
            world,
            state,
            relief,
            fields_of_view,
            foes,
            has_dead: false,
            events: Vec::new(),
        }
    }

    pub fn save(&self) -> Exact {
        Exact::of((self.world.save(), self.state.clone()))
    }

    /// `None` if it is not a battle on this land.
    pub fn restore(weights: Grid<u8>, lies: Grid<Lie>, exact: &Exact) -> Option<Self> {
        let (size, (world, state)): (_, (SavedWorld, State)) = (weights.size(), exact.read()?);
        let world =
            World::restore(Costs::new(weights, Corners::Keep), &Arm::ALL.map(|arm| arm.stats().kind), world).ok()?;
        let is_like = |(soldier, unit): (&Soldier, &crate::sim::Unit)| {
            (soldier.id, soldier.team, soldier.at) == (unit.id(), unit.team(), unit.position())
                && usize::from(soldier.team) < state.sides.len()
                && soldier.foe.is_none_or(|foe| (foe as usize) < state.soldiers.len())
        };
        let is_whole = state.soldiers.len() == world.units().len()
            && state.soldiers.iter().zip(world.units()).all(is_like)
            && (2..=MOST_TEAMS).contains(&state.sides.len())
            && state.sides.iter().all(|side| side.seen.fits(size))
            && state.villages.iter().all(|village| world.costs().is_open(village.cell));
        is_whole.then(|| Self::of(world, state, Arc::new(Relief(lies))))
    }

    /// The same battle at its first tick, and the players' commands up to now.
    pub fn again(&self) -> (Self, Vec<(u32, u8, BattleCommand)>) {
        let weights = self.world.ground().terrain().clone();
        (Self::on(weights, self.relief.clone(), self.state.muster.clone()), self.state.log.clone())
    }

    pub fn muster(&self) -> &Muster {
        &self.state.muster
    }

    /// The name of what each unit is doing, in the order of their ids.
    pub fn activities(&self) -> impl Iterator<Item = &'static str> {
        self.state.soldiers.iter().zip(self.world.units()).map(|(soldier, unit)| match soldier.foe {
            Some(_) => "fighting",
            None if soldier.stance == Stance::Hold => "holding",
            None => unit.activity().name(),
        })
    }

    fn index_of(&self, id: usize) -> Option<usize> {
        self.state.soldiers.binary_search_by_key(&id, |soldier| soldier.id).ok()
    }

    fn enlist(&mut self, team: u8, arm: Arm, at: Vec2, facing: Vec2) {
        if self.world.add_for(team, arm.stats().kind, at, facing).is_ok() {
            self.state.soldiers.extend(self.world.units().last().map(Soldier::new));
        }
    }

    pub fn tick(&mut self) {
        self.events.clear();
        self.consult_opponents();
        let combat = span("combat");
        self.review_duties();
        self.gather_foes();
        self.engage();
        self.land_arrows();
        if self.state.tick.is_multiple_of(VILLAGE_EVERY) && self.state.outcome.is_none() {
            self.man_towers();
            self.tend_villages();
        }
        self.bury();
        drop(combat);
        self.world.tick();
        self.state.tick += 1;

        let _span = span("sight");
        let team = self.state.tick % SURVEY_EVERY;
        if (team as usize) < self.state.sides.len() {
            self.survey(team as u8);
        }
        self.look_about();
        if self.state.tick.is_multiple_of(VILLAGE_EVERY) && self.state.outcome.is_none() {
            self.judge();
        }
    }

    fn consult_opponents(&mut self) {
        let _span = span("opponents");
        let mut opponents = std::mem::take(&mut self.state.opponents);
        for opponent in &mut opponents {
            if self.state.outcome.is_none() && !self.state.sides[usize::from(opponent.team())].is_out {
                for command in opponent.think(self.known_to(Some(opponent.team()))) {
                    _ = self.carry_out(opponent.team(), &command);
                }
            }
        }
        self.state.opponents = opponents;
    }

    /// Sorts the units by where they are, in one pass.
    fn gather_foes(&mut self) {
        self.foes.iter_mut().for_each(Foes::clear);
        self.crush.clear();
        for (index, soldier) in self.state.soldiers.iter().enumerate() {
            self.crush.add(soldier.cell());
            if soldier.seen_by != Teams::only(soldier.team) {
                let enemies =
                    (0..).zip(&mut self.foes).filter(|&(team, _)| team != soldier.team && soldier.seen_by.has(team));
                enemies.for_each(|(_, foes)| foes.add(index, soldier.at));
            }
        }
        self.foes.iter_mut().for_each(Foes::sort);
    }

    /// Works out which cells a side sees.
    fn survey(&mut self, team: u8) {
        let State { soldiers, villages, sides, tick, .. } = &mut self.state;
        let units = soldiers.iter().filter(|soldier| soldier.team == team);
        let units = units.map(|soldier| (soldier.cell(), soldier.arm.stats().sight));
        let own = villages.iter().filter(|village| village.owner == Some(team));
        let viewers = units.chain(own.map(|village| (village.cell, VILLAGE_SIGHT)));
        self.fields_of_view.survey(&self.relief, *tick, viewers, &mut sides[usize::from(team)].seen);
        for index in 0..villages.len() {
            if self.state.sides[usize::from(team)].seen.has(self.state.villages[index].cell) {
                self.note_villages(Teams::only(team), index..index + 1);
            }
        }
    }

    /// Takes over each unit's new place, and works out which sides see it.
    fn look_about(&mut self) {
        let State { soldiers, sides, tick, .. } = &mut self.state;
        for (soldier, unit) in soldiers.iter_mut().zip(self.world.units()) {
            soldier.follow(unit, &self.relief);
            if soldier.exposed_until <= *tick {
                soldier.exposed_to = Teams::default();
            }
            let (cell, mut seen_by) = (soldier.cell(), soldier.exposed_to.with(soldier.team));
            for (team, side) in sides.iter().enumerate() {
                seen_by.0 |= u8::from(side.seen.has(cell)) << team;
            }
            soldier.seen_by = seen_by;
        }
    }

    pub fn digest(&self) -> Digest {
        let State { tick, random, soldiers, duties, arrows, villages, opponents, .. } = &self.state;
        let digest = self.world.digest().and(*tick).and(random.clone().bits()).and(duties.len() as u64);
        let digest = soldiers.iter().fold(digest, |digest, soldier| soldier.digest(digest));
        let digest = arrows.iter().fold(digest, |digest, arrow| digest.and_point(arrow.to));
        let digest = opponents.iter().fold(digest, |digest, opponent| opponent.digest(digest));
        villages.iter().fold(digest, |digest, village| village.digest(digest))
    }
}
