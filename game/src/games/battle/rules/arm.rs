//! The three arms, and the figures that make each beat one of the others.

use serde::{Deserialize, Serialize};

use crate::sim::Kind;

/// A rider's cells a second on the cheapest ground.
pub const SPEED: f32 = 4.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arm {
    #[default]
    Pikeman,
    Rider,
    Archer,
}

pub struct Stats {
    /// It has no sight, since a battle has its own, which walls and forest block.
    pub kind: Kind,
    pub plural: &'static str,
    pub health: i32,
    /// The damage of a blow or an arrow to a pikeman, a rider and an archer.
    pub damage: [f32; 3],
    pub reload_ticks: u32,
    /// In cells, between centres. A pike reaches from the second rank.
    pub reach: f32,
    /// In cells, by day.
    pub sight: u8,
    /// How many a village raises at a time.
    pub levy: usize,
}

const STATS: [Stats; 3] = [
    Stats {
        kind: Kind::new("pikeman").with_speed(0.62).with_sight(0),
        plural: "pikemen",
        health: 120,
        damage: [9.0, 25.0, 9.0],
        reload_ticks: 60,
        reach: 1.5,
        sight: 10,
        levy: 4,
    },
    Stats {
        kind: Kind::new("rider").with_sight(0),
        plural: "riders",
        health: 150,
        damage: [10.0, 12.0, 20.0],
        reload_ticks: 60,
        reach: 1.05,
        sight: 12,
        levy: 3,
    },
    Stats {
        kind: Kind::new("archer").with_speed(0.66).with_sight(0),
        plural: "archers",
        health: 80,
        damage: [31.0, 9.0, 12.0],
        reload_ticks: 110,
        reach: 9.0,
        sight: 11,
        levy: 4,
    },
];

impl Arm {
    /// Each beats the next, and the last the first.
    pub const ALL: [Self; 3] = [Self::Pikeman, Self::Rider, Self::Archer];

    pub fn stats(self) -> &'static Stats {
        &STATS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.stats().kind.name()
    }

    pub fn of(kind: Kind) -> Self {
        Self::ALL.into_iter().find(|arm| arm.name() == kind.name()).unwrap_or(Self::Rider)
    }

    pub fn beats(self) -> Self {
        Self::ALL[(self as usize + 1) % 3]
    }

    pub fn loses_to(self) -> Self {
        self.beats().beats()
    }

    /// What one with this much health counts for in a side's strength: 1 for a whole man on foot.
    pub fn worth(self, health: i32) -> f32 {
        health as f32 / self.stats().health as f32 * 4.0 / self.stats().levy as f32
    }
}
