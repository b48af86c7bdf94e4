//! A unit as a battle knows it. The simulation has its body and its route, at the same index.

use fogline_engine::Cell;
use fogline_engine::glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Arm, Relief, Teams};
use crate::sim::{Digest, Unit};

/// A pikeman who has stood for this long is braced.
const BRACING_TICKS: u16 = 40;
/// How far a standing unit's front follows its face in a tick: a quarter turn takes two seconds.
const WHEELING: f32 = 0.013;
/// The share of a run that still counts after a tick, and the length at which it is a charge: about a second's gallop.
const MOMENTUM: f32 = 0.985;
const RUN_UP: f32 = 2.2;

/// When a unit fights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stance {
    /// It has no order. It meets what comes near, and goes back.
    Guard,
    /// It fights only what it can reach from where it stands.
    Hold,
    /// It goes on, whatever happens.
    March,
    /// It leaves its way for whatever it sees.
    Attack,
    /// It leaves its way only for those about this place, where its target was last seen.
    Hunt(Vec2),
}

impl Stance {
    pub fn has_order(self) -> bool {
        !matches!(self, Self::Guard | Self::Hold)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Soldier {
    pub id: usize,
    pub team: u8,
    pub arm: Arm,
    pub health: i32,
    pub at: Vec2,
    /// Its last tick's move.
    pub moved: Vec2,
    pub facing: Vec2,
    /// The way that its guard is turned, which says what is its flank.
    pub front: Vec2,
    pub still_ticks: u16,
    /// The way that it has lately come with no stop and no blow, the older part counting for less.
    pub run: Vec2,
    pub seen_by: Teams,
    /// The sides that it has attacked, and until when they see it for that.
    pub exposed_to: Teams,
    pub exposed_until: u32,
    pub stance: Stance,
    /// The number of the order that it is carrying out.
    pub duty: Option<u32>,
    /// The index of the enemy that it fights.
    pub foe: Option<u32>,
    /// While a fight has taken it from its order or its post, the last tick at which it had a foe.
    pub strayed_at: Option<u32>,
    pub post: Vec2,
    pub post_facing: Vec2,
    /// The ticks at which it can strike again, can move again after a broken charge, and was last hit.
    pub ready_at: u32,
    pub stunned_until: u32,
    pub hurt_at: Option<u32>,
    /// In a crush, the tick at which it next tries to get on.
    pub waits_until: u32,
}

impl Soldier {
    pub fn new(unit: &Unit) -> Self {
        let (arm, at, facing) = (Arm::of(unit.kind()), unit.position(), unit.facing());
        Self {
            id: unit.id(),
            team: unit.team(),
            arm,
            health: arm.stats().health,
            at,
            moved: Vec2::ZERO,
            facing,
            front: facing,
            still_ticks: 0,
            run: Vec2::ZERO,
            seen_by: Teams::only(unit.team()),
            exposed_to: Teams::default(),
            exposed_until: 0,
            stance: Stance::Guard,
            duty: None,
            foe: None,
            strayed_at: None,
            post: at,
            post_facing: facing,
            ready_at: 0,
            stunned_until: 0,
            hurt_at: None,
            waits_until: 0,
        }
    }

    #[inline]
    pub fn cell(&self) -> Cell {
        self.at.as_ivec2().into()
    }

    pub fn is_braced(&self) -> bool {
        self.arm == Arm::Pikeman && self.still_ticks >= BRACING_TICKS
    }

    pub fn is_charging(&self) -> bool {
        self.arm == Arm::Rider && self.run.length_squared() >= RUN_UP * RUN_UP
    }

    pub fn take_post(&mut self, stance: Stance) {
        (self.stance, self.duty, self.strayed_at) = (stance, None, None);
        (self.post, self.post_facing) = (self.at, self.facing);
    }

    /// Takes over the unit's place after a tick. Nobody gallops among trees.
    #[inline]
    pub fn follow(&mut self, unit: &Unit, relief: &Relief) {
        (self.moved, self.at, self.facing) = (unit.position() - self.at, unit.position(), unit.facing());
        let speed = self.moved.length();
        self.run = if self.arm == Arm::Rider && speed > 0.02 && !relief.at(self.at).is_forest {
            self.run * MOMENTUM + self.moved
        } else {
            Vec2::ZERO
        };
        if speed > 0.01 {
            (self.still_ticks, self.front) = (0, self.facing);
            return;
        }
        self.still_ticks = self.still_ticks.saturating_add(1);
        if self.front != self.facing {
            let turned = self.front + self.front.perp() * WHEELING.copysign(self.front.perp_dot(self.facing));
            self.front = if self.front.dot(self.facing) > 0.999 { self.facing } else { turned.normalize() };
        }
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        let numbers =
            [self.duty.unwrap_or(0), self.foe.unwrap_or(u32::MAX), self.ready_at, self.health.cast_unsigned()];
        numbers.into_iter().fold(digest.and_point(self.front).and(self.seen_by.0), Digest::and)
    }
}
