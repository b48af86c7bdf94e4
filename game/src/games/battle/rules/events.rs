//! What has happened in a tick, for the view's effects, sounds and alarms. The rules never read it.

use fogline_engine::Cell;
use fogline_engine::glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Arm, Battle};

/// A set of teams.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Teams(pub u8);

impl Teams {
    pub const ALL: Self = Self(u8::MAX);

    pub fn only(team: u8) -> Self {
        Self(1 << team)
    }

    pub fn with(self, team: u8) -> Self {
        Self(self.0 | 1 << team)
    }

    #[inline]
    pub fn has(self, team: u8) -> bool {
        self.0 >> team & 1 == 1
    }
}

#[derive(Clone, Copy)]
pub struct Event {
    pub at: Vec2,
    /// The side of the unit that it happened to.
    pub team: Option<u8>,
    pub(super) seen_by: Teams,
    pub what: Happening,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    Blow,
    Charge,
    BrokenCharge,
    Shot,
    ArrowHit,
    Fall { arm: Arm, facing: Vec2 },
    Taken { by: u8, from: Option<u8> },
    Out(u8),
}

impl Battle {
    /// Tells `told`, and the sides that see the place.
    pub(super) fn announce(&mut self, at: Vec2, told: Teams, what: Happening) {
        let seeing = (0..).zip(&self.state.sides).filter(|(_, side)| side.seen.has(Cell::containing(at)));
        let seen_by = seeing.fold(told, |teams, (team, _)| teams.with(team));
        self.events.push(Event { at, team: None, seen_by, what });
    }
}
