//! Target selection and pursuit: whom each unit fights, and how it gets there and back.

use fogline_engine::TICKS_PER_SECOND;

use super::foes::NEAR;
use super::{Arm, Battle, Soldier, Stance};
use crate::sim::{Activity, Digest, Steering};

/// A unit looks for an enemy at its elbow once in this many ticks, and for one farther off in every third look.
const LOOK_EVERY: u32 = 8;
/// In cells: how near an enemy brings a guard out, how far it then follows, and how near a hunted unit others count too.
const GUARD_RANGE: f32 = 5.5;
const LEASH: f32 = 14.0;
const ABOUT_TARGET: f32 = 5.0;
/// For this long after a hit, a guard answers anyone in sight.
const ANGER_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// A guard goes back after the first, and gives that up after the second.
const RETURN_TICKS: [u32; 2] = [TICKS_PER_SECOND, 12 * TICKS_PER_SECOND];
/// This near its foe, a unit pushes on however crowded it is. Farther off, it waits for this long.
const ARMS_LENGTH: f32 = 1.7;
const WAIT_TICKS: u32 = 24;
const HILL_RANGE: f32 = 2.0;
/// A little less than a body's radius, since one that brushes a wall can still slide along it.
const SHOULDERS: f32 = 0.25;

impl Battle {
    /// Has each unit choose a foe, and go for it or strike it.
    pub(super) fn engage(&mut self) {
        for index in 0..self.state.soldiers.len() {
            let (soldier, tick) = (&self.state.soldiers[index], self.state.tick);
            let turn = tick.wrapping_add(soldier.id as u32);
            if soldier.stunned_until > tick {
                continue;
            }
            if turn.is_multiple_of(LOOK_EVERY) && soldier.stance != Stance::March {
                self.state.soldiers[index].foe = self.choose_foe(soldier, turn.is_multiple_of(3 * LOOK_EVERY));
            }
            let soldier = &self.state.soldiers[index];
            match (soldier.foe, soldier.strayed_at) {
                (Some(foe), _) => self.fight(index, foe as usize),
                (None, Some(since)) => self.stand_down(index, tick - since),
                (None, None) => {}
            }
        }
    }

    fn reach(&self, soldier: &Soldier, foe: &Soldier) -> f32 {
        let is_shooting_down = soldier.arm == Arm::Archer && self.relief.advantage(soldier.at, foe.at) > 0.0;
        soldier.arm.stats().reach + if is_shooting_down { HILL_RANGE } else { 0.0 }
    }

    fn choose_foe(&self, soldier: &Soldier, looks_far: bool) -> Option<u32> {
        let (soldiers, foes) = (&self.state.soldiers, &self.foes[usize::from(soldier.team)]);
        let can_reach = |foe: &Soldier| soldier.at.distance(foe.at) <= self.reach(soldier, foe);
        let can_go = |foe: &Soldier| self.world.costs().is_clear(soldier.at, foe.at, SHOULDERS);
        let present = soldier.foe.map(|index| &soldiers[index as usize]);
        let present = present.filter(|foe| foe.seen_by.has(soldier.team));
        // An archer looks again before each shot, since its mark is soon shot by others.
        if present.is_some_and(|foe| can_reach(foe) && (soldier.arm != Arm::Archer || !looks_far)) {
            return soldier.foe;
        }
        let score = |index: usize, distance: f32| {
            let foe = &soldiers[index];
            // Each has its own tastes, or all would go for the nearest corner of the enemy.
            let taste = (Digest(soldier.id as u64).and(foe.id as u64).0 % 16) as f32 / 32.0;
            let liking = if foe.arm == soldier.arm.beats() { 0.7 } else { 1.0 };
            self.may_fight(soldier, foe, distance).then_some(distance * (liking + taste))
        };
        let is_open = |&index: &usize| can_reach(&soldiers[index]) || can_go(&soldiers[index]);
        match foes.best(soldier.at, NEAR, score).filter(is_open) {
            None if looks_far => foes.best(soldier.at, soldier.arm.stats().sight.into(), score).filter(is_open),
            None => present.and(soldier.foe).map(|index| index as usize),
            near => near,
        }
        .map(|index| index as u32)
    }

    fn may_fight(&self, soldier: &Soldier, foe: &Soldier, distance: f32) -> bool {
        let is_in_reach = || distance <= self.reach(soldier, foe);
        match soldier.stance {
            Stance::Attack => true,
            Stance::March => false,
            Stance::Hold => is_in_reach(),
            Stance::Hunt(place) => foe.at.distance(place) < ABOUT_TARGET,
            // A pikeman who went out to meet a charge would not be braced for it.
            Stance::Guard if soldier.arm == Arm::Pikeman && foe.is_charging() => is_in_reach(),
            Stance::Guard => {
                let is_angry = soldier.hurt_at.is_some_and(|hurt| self.state.tick - hurt < ANGER_TICKS);
                let is_roused = distance < GUARD_RANGE || is_angry || soldier.foe.is_some();
                is_roused && foe.at.distance(soldier.post) < LEASH || is_in_reach()
            }
        }
    }

    fn fight(&mut self, index: usize, other: usize) {
        let (soldier, foe) = (&self.state.soldiers[index], &self.state.soldiers[other]);
        let way = foe.at - soldier.at;
        if way.length() <= self.reach(soldier, foe) {
            self.world.steer(index, Steering::StandFast(way));
            if soldier.ready_at <= self.state.tick {
                self.attack(index, other);
            }
        } else if soldier.stance == Stance::Hold {
            self.world.steer(index, Steering::StandFast(soldier.facing));
        } else if way.length() < ARMS_LENGTH {
            self.world.steer(index, Steering::Towards(foe.at));
        } else if soldier.waits_until <= self.state.tick {
            let step = self.crush.step(soldier.at, way, soldier.id.is_multiple_of(2));
            self.world.steer(index, step.map_or(Steering::StandFast(way), Steering::Towards));
            // Trying again in each tick would make it tremble.
            self.state.soldiers[index].waits_until = if step.is_none() { self.state.tick + WAIT_TICKS } else { 0 };
        }
        self.state.soldiers[index].strayed_at = Some(self.state.tick);
    }

    /// After a fight, a guard goes back to its post. One with an order waits for its fellows.
    fn stand_down(&mut self, index: usize, ticks: u32) {
        let soldier = &mut self.state.soldiers[index];
        if soldier.duty.is_some() || ticks < RETURN_TICKS[0] {
            if self.world.units()[index].activity() == Activity::Steered {
                self.world.steer(index, Steering::Rest(soldier.facing));
            }
        } else if ticks < RETURN_TICKS[1] && soldier.at.distance(soldier.post) > 0.2 {
            self.world.steer(index, Steering::Towards(soldier.post));
        } else {
            self.world.steer(index, Steering::Rest(soldier.post_facing));
            (soldier.post, soldier.strayed_at) = (soldier.at, None);
        }
    }
}
