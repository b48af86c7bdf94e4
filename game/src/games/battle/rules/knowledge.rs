//! What one side knows. The view and the computer are given this and nothing else, so neither can leak or cheat.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, TICKS_PER_SECOND};

use super::duties::Duty;
use super::{Arm, Arrow, Battle, Event, Outcome, Side, Soldier, Stance, Teams, darkness};
use crate::nav::Costs;
use crate::sim::Formation;

#[derive(Clone, Copy)]
pub struct Knowledge<'a> {
    battle: &'a Battle,
    /// `None` for one who watches a replay, and sees all.
    team: Option<u8>,
}

/// What anyone can tell of a unit by looking at it.
#[derive(Clone, Copy)]
pub struct Sighted {
    pub id: usize,
    pub team: u8,
    pub arm: Arm,
    pub health: i32,
    pub at: Vec2,
    pub facing: Vec2,
    pub is_braced: bool,
    pub is_fighting: bool,
    /// The tick at which it can strike again, and that at which it was last hit.
    pub ready_at: u32,
    pub hurt_at: Option<u32>,
}

/// A village as it was last seen.
#[derive(Clone, Copy)]
pub struct KnownVillage {
    pub index: usize,
    pub cell: Cell,
    pub owner: Option<u8>,
    pub is_home: bool,
    pub seen_at: u32,
    /// While it is in sight: who is taking it, and how far that has come.
    pub taking: Option<(u8, f32)>,
    /// Only of the side's own.
    pub levy: Option<Levy>,
}

#[derive(Clone, Copy)]
pub struct Levy {
    /// What comes next, and what it has been told.
    pub arm: Arm,
    pub chosen: Option<Arm>,
    pub progress: f32,
    pub rally: Option<Cell>,
}

impl Sighted {
    fn of(soldier: &Soldier) -> Self {
        let Soldier { id, team, arm, health, at, facing, ready_at, hurt_at, .. } = *soldier;
        let (is_braced, is_fighting) = (soldier.is_braced(), soldier.foe.is_some());
        Self { id, team, arm, health, at, facing, is_braced, is_fighting, ready_at, hurt_at }
    }

    pub fn worth(&self) -> f32 {
        self.arm.worth(self.health)
    }
}

impl Battle {
    pub fn known_to(&self, team: Option<u8>) -> Knowledge<'_> {
        Knowledge { battle: self, team }
    }
}

impl<'a> Knowledge<'a> {
    pub fn team(self) -> Option<u8> {
        self.team
    }

    fn is_among(self, teams: Teams) -> bool {
        self.team.is_none_or(|team| teams.has(team))
    }

    pub fn tick(self) -> u32 {
        self.battle.state.tick
    }

    pub fn seconds(self) -> u32 {
        self.tick() / TICKS_PER_SECOND
    }

    /// The clock stops at the end.
    pub fn seconds_played(self) -> u32 {
        self.outcome().map_or(self.tick(), |outcome| outcome.tick) / TICKS_PER_SECOND
    }

    /// How many units the side's villages can feed.
    pub fn upkeep(self) -> Option<usize> {
        self.team.map(|team| self.battle.upkeep(team))
    }

    pub fn darkness(self) -> f32 {
        darkness(self.tick())
    }

    /// The land is known, and never changes.
    pub fn costs(self) -> &'a Costs {
        self.battle.world.costs()
    }

    pub fn sees(self, cell: Cell) -> bool {
        let sees = |team: u8| self.battle.state.sides[usize::from(team)].seen.has(cell);
        cell.is_within(self.costs().size()) && self.team.is_none_or(sees)
    }

    /// The side's own units and the enemies in its sight, in the order of their ids.
    pub fn units(self) -> impl Iterator<Item = Sighted> + Clone + use<'a> {
        self.battle.state.soldiers.iter().filter(move |soldier| self.is_among(soldier.seen_by)).map(Sighted::of)
    }

    pub fn own(self) -> impl Iterator<Item = Sighted> + Clone + use<'a> {
        self.battle.state.soldiers.iter().filter(move |soldier| Some(soldier.team) == self.team).map(Sighted::of)
    }

    pub fn enemies(self) -> impl Iterator<Item = Sighted> + Clone + use<'a> {
        self.units().filter(move |unit| Some(unit.team) != self.team)
    }

    fn soldier(self, id: usize) -> Option<&'a Soldier> {
        let soldier = &self.battle.state.soldiers[self.battle.index_of(id)?];
        self.is_among(soldier.seen_by).then_some(soldier)
    }

    pub fn unit(self, id: usize) -> Option<Sighted> {
        self.soldier(id).map(Sighted::of)
    }

    /// Only of the side's own units.
    pub fn stance_of(self, id: usize) -> Option<Stance> {
        self.soldier(id).filter(|soldier| Some(soldier.team) == self.team).map(|soldier| soldier.stance)
    }

    /// The side's orders, each unit's in turn.
    pub fn duties(self) -> impl Iterator<Item = &'a Duty> {
        self.battle.state.duties.iter().filter(move |duty| Some(duty.team) == self.team)
    }

    /// The side's formations that are on their way.
    pub fn formations(self) -> impl Iterator<Item = &'a Formation> {
        let is_own = move |formation: &&Formation| {
            formation.members().next().is_some_and(|first| self.stance_of(first.unit()).is_some())
        };
        self.battle.world.formations().iter().filter(is_own)
    }

    pub fn villages(self) -> impl Iterator<Item = KnownVillage> + Clone + use<'a> {
        self.battle.state.villages.iter().enumerate().map(move |(index, village)| {
            let last = self.team.map(|team| village.last_seen[usize::from(team)]);
            let levy = Levy {
                arm: village.next_arm(),
                chosen: village.raises,
                progress: village.raised,
                rally: village.rally,
            };
            KnownVillage {
                index,
                cell: village.cell,
                owner: last.map_or(village.owner, |last| last.owner),
                is_home: last.map_or(village.is_home, |last| last.is_home),
                seen_at: last.map_or(self.tick(), |last| last.tick),
                taking: village.taking.filter(|_| self.sees(village.cell)),
                levy: (village.owner.is_some() && village.owner == self.team).then_some(levy),
            }
        })
    }

    /// The side's own, and others while they fly over ground in sight.
    pub fn arrows(self) -> impl Iterator<Item = &'a Arrow> {
        self.battle.state.arrows.iter().filter(move |arrow| {
            let share = (self.tick() - arrow.shot_at) as f32 / (arrow.lands_at - arrow.shot_at) as f32;
            Some(arrow.team) == self.team || self.sees(Cell::containing(arrow.from.lerp(arrow.to, share)))
        })
    }

    /// What the side has seen happen in the last tick.
    pub fn events(self) -> impl Iterator<Item = &'a Event> {
        self.battle.events.iter().filter(move |event| self.is_among(event.seen_by))
    }

    pub fn side_count(self) -> usize {
        self.battle.state.sides.len()
    }

    pub fn outcome(self) -> Option<Outcome> {
        self.battle.state.outcome
    }

    pub fn is_out(self, team: u8) -> bool {
        self.battle.state.sides[usize::from(team)].is_out
    }

    /// Every side's figures, once they can be of no use to this one.
    pub fn sides(self) -> Option<&'a [Side]> {
        let is_over = self.outcome().is_some() || self.team.is_none_or(|team| self.is_out(team));
        is_over.then_some(&self.battle.state.sides)
    }
}
