//! Damage: blows, charges and arrows. All of a tick's are struck before anyone falls, so no side strikes first.

use fogline_engine::TICKS_PER_SECOND;
use fogline_engine::glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Arm, Battle, Event, Happening, Teams};
use crate::sim::Steering;

/// Damage, in blows: of a charge, and to the rider from the pike that breaks it.
const CHARGE: f32 = 4.0;
const IMPALING: f32 = 2.5;
const STUN_TICKS: u32 = 70;
/// A blow is from the front within this cosine, and from the rear past its opposite.
const FRONT: f32 = 0.5;
const FROM_FLANK: f32 = 1.3;
const FROM_REAR: f32 = 1.6;
/// Added from higher ground, and taken away from lower.
const DOWNHILL: f32 = 0.25;
const UNDER_TREES: f32 = 0.5;
/// Whoever attacks is seen for this long by the side attacked.
const EXPOSED_TICKS: u32 = 3 * TICKS_PER_SECOND;

/// Cells in a tick.
const ARROW_SPEED: f32 = 0.2;
/// An arrow falls up to this share of its flight to each side of its aim, and hits whoever is nearest within `ARROW_HITS`.
/// So in close ranks a miss finds a neighbour, and in loose ones the ground.
const SCATTER: f32 = 0.15;
const ARROW_HITS: f32 = 0.65;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Arrow {
    pub team: u8,
    pub from: Vec2,
    pub to: Vec2,
    pub shot_at: u32,
    pub lands_at: u32,
}

impl Battle {
    pub(super) fn attack(&mut self, index: usize, other: usize) {
        let (tick, victims) = (self.state.tick, self.state.soldiers[other].team);
        let soldier = &mut self.state.soldiers[index];
        // Uneven, or whole ranks would strike in step.
        soldier.ready_at = tick + soldier.arm.stats().reload_ticks + self.state.random.below(12);
        (soldier.exposed_to, soldier.exposed_until) = (soldier.exposed_to.with(victims), tick + EXPOSED_TICKS);
        let (team, at) = (soldier.team, soldier.at);
        match soldier.arm {
            Arm::Archer => self.shoot(team, at, other),
            _ => self.strike(index, other),
        }
    }

    fn strike(&mut self, index: usize, other: usize) {
        let (soldier, foe) = (&self.state.soldiers[index], &self.state.soldiers[other]);
        let is_charge = soldier.is_charging() && !self.relief.at(foe.at).is_forest;
        let side = foe.front.dot(if is_charge { -soldier.run } else { soldier.at - foe.at }.normalize_or_zero());
        if is_charge && foe.is_braced() && side > FRONT {
            self.world.steer(index, Steering::StandFast(soldier.facing));
            let damage = IMPALING * foe.arm.stats().damage[soldier.arm as usize];
            self.hurt(index, damage, Happening::BrokenCharge);
            self.state.soldiers[index].stunned_until = self.state.tick + STUN_TICKS;
        } else {
            let angle = if side > FRONT {
                1.0
            } else if side > -FRONT {
                FROM_FLANK
            } else {
                FROM_REAR
            };
            let slope = 1.0 + DOWNHILL * self.relief.advantage(soldier.at, foe.at);
            let (force, what) = if is_charge { (CHARGE, Happening::Charge) } else { (1.0, Happening::Blow) };
            self.hurt(other, soldier.arm.stats().damage[foe.arm as usize] * angle * slope * force, what);
        }
        self.state.soldiers[index].run = Vec2::ZERO;
    }

    /// It aims where its mark will be.
    pub(super) fn shoot(&mut self, team: u8, from: Vec2, mark: usize) {
        let (mark, shot_at) = (&self.state.soldiers[mark], self.state.tick);
        let distance = from.distance(mark.at);
        let ticks = 4 + (distance / ARROW_SPEED) as u32;
        let to = mark.at + mark.moved * ticks as f32 + self.state.random.offset(SCATTER * distance);
        let to = to.clamp(Vec2::ZERO, self.world.costs().size().as_vec2() - 0.01);
        self.state.arrows.push(Arrow { team, from, to, shot_at, lands_at: shot_at + ticks });
        self.announce(from, Teams::default(), Happening::Shot);
    }

    pub(super) fn land_arrows(&mut self) {
        let tick = self.state.tick;
        let landed: Vec<Arrow> = self.state.arrows.extract_if(.., |arrow| arrow.lands_at <= tick).collect();
        for Arrow { team, from, to, .. } in landed {
            let Some(hit) = self.foes[usize::from(team)].best(to, ARROW_HITS, |_, distance| Some(distance)) else {
                continue;
            };
            let cover = if self.relief.at(to).is_forest { UNDER_TREES } else { 1.0 };
            let slope = 1.0 + DOWNHILL * self.relief.advantage(from, to);
            let damage = Arm::Archer.stats().damage[self.state.soldiers[hit].arm as usize];
            self.hurt(hit, damage * cover * slope, Happening::ArrowHit);
        }
    }

    fn hurt(&mut self, index: usize, damage: f32, what: Happening) {
        let soldier = &mut self.state.soldiers[index];
        soldier.health -= (damage * self.state.random.between(0.8, 1.2) + 0.5) as i32;
        self.has_dead |= soldier.health <= 0;
        soldier.hurt_at = Some(self.state.tick);
        self.events.push(Event { at: soldier.at, team: Some(soldier.team), seen_by: soldier.seen_by, what });
    }

    /// Takes the dead off the field.
    pub(super) fn bury(&mut self) {
        let soldiers = &mut self.state.soldiers;
        if !std::mem::take(&mut self.has_dead) {
            return;
        }
        let (mut moved_to, mut next) = (Vec::with_capacity(soldiers.len()), 0..);
        for (index, soldier) in soldiers.iter().enumerate() {
            moved_to.push(if soldier.health > 0 { next.next() } else { None });
            if soldier.health <= 0 {
                // So that its formation marches on with a gap, and is not planned again.
                self.world.steer(index, Steering::Rest(soldier.facing));
                let what = Happening::Fall { arm: soldier.arm, facing: soldier.facing };
                self.events.push(Event { at: soldier.at, team: Some(soldier.team), seen_by: soldier.seen_by, what });
                self.state.sides[usize::from(soldier.team)].fallen += 1;
            }
        }
        let mut lives = moved_to.iter();
        self.world.retain(|_| lives.next().is_some_and(Option::is_some));
        soldiers.retain_mut(|soldier| {
            soldier.foe = soldier.foe.and_then(|foe| moved_to[foe as usize]);
            soldier.health > 0
        });
    }
}
