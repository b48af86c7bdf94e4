//! Villages: how they are taken, what they raise, and what each side remembers of them.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use super::{Arm, Battle, Happening, MOST_TEAMS, Stance, Teams};
use crate::sim::{Digest, Order, Ranks, Shape};

/// Villages change once in this many ticks.
pub const VILLAGE_EVERY: u32 = 15;
pub const VILLAGE_SIGHT: u8 = 9;
/// Units within this many cells of a square take or hold its village.
pub const SQUARE_RADIUS: f32 = 4.5;
/// For a free village, an enemy's and a home, by three units or more. One takes twice as long.
const SECONDS_TO_TAKE: [f32; 3] = [15.0, 30.0, 60.0];
const SECONDS_TO_RAISE: f32 = 40.0;
/// A home raises this much faster, so that a side which is driven back can still fight.
const HOME_PACE: f32 = 10.0 / 3.0;
/// Near its side's village, a unit that has not been hit for `REST_TICKS` gains a point of health at each change.
const SHELTER_RADIUS: f32 = 8.0;
const REST_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// A side is raised no more while it has this many, and so many for each village, or the most.
const FED_BY_ANY: usize = 25;
const FED_BY_EACH: usize = 14;
pub const MOST_RAISED: usize = 160;
/// Villagers shoot this far: a village an arrow at every other change, and a home's tower so many at each.
const WATCH_RANGE: f32 = 9.0;
const TOWER_ARROWS: u32 = 3;

#[derive(Clone, Serialize, Deserialize)]
pub struct Village {
    pub cell: Cell,
    pub owner: Option<u8>,
    /// Until it is first taken.
    pub is_home: bool,
    /// Who is taking it, and how far that has come, up to 1.
    pub taking: Option<(u8, f32)>,
    /// Without one, it raises each arm in turn.
    pub raises: Option<Arm>,
    pub levies: u32,
    /// How far its next levy has come, up to 1.
    pub raised: f32,
    pub rally: Option<Cell>,
    /// For each side.
    pub last_seen: [Sighting; MOST_TEAMS],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sighting {
    pub tick: u32,
    pub owner: Option<u8>,
    pub is_home: bool,
}

impl Village {
    /// Everyone knows whose each village is at the start.
    pub fn new(cell: Cell, owner: Option<u8>, is_home: bool) -> Self {
        let last_seen = [Sighting { tick: 0, owner, is_home }; MOST_TEAMS];
        Self { cell, owner, is_home, taking: None, raises: None, levies: 0, raised: 0.0, rally: None, last_seen }
    }

    pub fn next_arm(&self) -> Arm {
        self.raises.unwrap_or(Arm::ALL[self.levies as usize % 3])
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        let progress = Vec2::new(self.raised, self.taking.map_or(0.0, |(_, share)| share));
        digest.and(self.owner.unwrap_or(u8::MAX)).and(self.next_arm() as u8).and_point(progress)
    }
}

impl Battle {
    pub(super) fn tend_villages(&mut self) {
        const SECONDS: f32 = VILLAGE_EVERY as f32 / TICKS_PER_SECOND as f32;
        for index in 0..self.state.villages.len() {
            let village = &self.state.villages[index];
            let (square, owner) = (village.cell.centre(), village.owner);
            let (mut present, mut counts) = ([0; MOST_TEAMS], [0; MOST_TEAMS]);
            for soldier in &mut self.state.soldiers {
                counts[usize::from(soldier.team)] += 1;
                let is_resting = soldier.hurt_at.is_some_and(|hurt| self.state.tick - hurt > REST_TICKS);
                if is_resting && owner == Some(soldier.team) && soldier.at.distance(square) < SHELTER_RADIUS {
                    soldier.health = soldier.arm.stats().health.min(soldier.health + 1);
                }
                present[usize::from(soldier.team)] += usize::from(soldier.at.distance(square) < SQUARE_RADIUS);
            }
            self.contest(index, present, SECONDS);
            let village = &mut self.state.villages[index];
            if let Some(team) =
                owner.filter(|&team| (village.is_home || village.taking.is_none()) && village.owner == Some(team))
            {
                let pace = if village.is_home { HOME_PACE } else { 1.0 };
                village.raised = (village.raised + pace * SECONDS / SECONDS_TO_RAISE).min(1.0);
                if village.raised == 1.0 && counts[usize::from(team)] < self.upkeep(team) {
                    self.raise(index, team);
                }
            }
        }
    }

    pub(super) fn upkeep(&self, team: u8) -> usize {
        let own = self.state.villages.iter().filter(|village| village.owner == Some(team));
        (FED_BY_ANY + FED_BY_EACH * own.count()).min(MOST_RAISED)
    }

    /// Each village that is held shoots at the nearest enemy.
    pub(super) fn man_towers(&mut self) {
        for index in 0..self.state.villages.len() {
            if let Village { cell, owner: Some(team), is_home, .. } = self.state.villages[index]
                && let Some(mark) = self.foes[usize::from(team)].best(cell.centre(), WATCH_RANGE, |_, far| Some(far))
            {
                let is_due = (self.state.tick / VILLAGE_EVERY).is_multiple_of(2);
                for _ in 0..if is_home { TOWER_ARROWS } else { is_due.into() } {
                    self.shoot(team, cell.centre(), mark);
                }
            }
        }
    }

    /// One side alone in the square gains on it. While two are there, nothing changes.
    fn contest(&mut self, index: usize, present: [usize; MOST_TEAMS], seconds: f32) {
        let village = &mut self.state.villages[index];
        let step = seconds / SECONDS_TO_TAKE[usize::from(village.owner.is_some()) + usize::from(village.is_home)];
        let mut sides = (0..).zip(present).filter(|&(_, count)| count > 0);
        let alone = match (sides.next(), sides.next()) {
            (_, Some(_)) => return,
            (side, None) => side.filter(|&(team, _)| village.owner != Some(team)),
        };
        village.taking = match (alone, village.taking.or(alone.map(|(team, _)| (team, 0.0)))) {
            (Some((team, count)), Some((taker, share))) if team == taker => {
                Some((team, share + step * (1 + count.min(3)) as f32 / 4.0))
            }
            (_, taking) => taking.map(|(taker, share)| (taker, share - 2.0 * step)).filter(|&(_, share)| share > 0.0),
        };
        let Some((by, _)) = village.taking.take_if(|&mut (_, share)| share >= 1.0) else { return };
        let (from, was_home) = (village.owner.replace(by), std::mem::take(&mut village.is_home));
        (village.raised, village.rally) = (0.0, self.state.sides[usize::from(by)].rally);
        village.raises = self.state.sides[usize::from(by)].raises;
        let (square, told) = (village.cell.centre(), Teams::only(by).with(from.unwrap_or(by)));
        self.announce(square, told, Happening::Taken { by, from });
        if let Some(team) = from.filter(|_| was_home) {
            self.put_out(team);
        }
        self.note_villages(told, index..index + 1);
    }

    fn raise(&mut self, index: usize, team: u8) {
        let village = &mut self.state.villages[index];
        let (arm, square, rally) = (village.next_arm(), village.cell.centre(), village.rally);
        (village.raised, village.levies) = (0.0, village.levies + 1);
        let middle = self.world.costs().size().as_vec2() / 2.0;
        let facing = (rally.map_or(middle, Cell::centre) - square).normalize_or(Vec2::X);
        let first = self.state.soldiers.len();
        for place in Ranks::new(Shape::Block, arm.stats().levy, None).fitted(self.world.costs(), square, facing) {
            self.enlist(team, arm, place, facing);
        }
        let recruits: Vec<usize> = (first..self.state.soldiers.len()).collect();
        if let Some(rally) = rally.filter(|_| !recruits.is_empty()) {
            self.assign(&recruits, Order::to(rally), Stance::Attack, None, false);
        }
        self.state.sides[usize::from(team)].raised += recruits.len() as u32;
    }

    /// Has `teams` remember these villages as they are now.
    pub(super) fn note_villages(&mut self, teams: Teams, villages: std::ops::Range<usize>) {
        for village in &mut self.state.villages[villages] {
            for team in (0..MOST_TEAMS as u8).filter(|&team| teams.has(team)) {
                let Village { owner, is_home, .. } = *village;
                village.last_seen[usize::from(team)] = Sighting { tick: self.state.tick, owner, is_home };
            }
        }
    }
}
