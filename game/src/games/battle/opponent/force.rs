//! A body of troops as the computer weighs it: its strength in each arm.

use std::ops::{Add, Mul};

use fogline_engine::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::games::battle::rules::{Arm, Sighted};

/// An arm counts for this much more against the one that it beats, and for as much less against the other.
const EDGE: f32 = 1.35;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Force(Vec3);

impl Force {
    pub fn of(unit: &Sighted) -> Self {
        Self::only(unit.arm, unit.worth())
    }

    pub fn only(arm: Arm, strength: f32) -> Self {
        Self(Vec3::AXES[arm as usize] * strength)
    }

    /// Of all arms alike.
    pub fn mixed(strength: f32) -> Self {
        Self(Vec3::splat(strength / 3.0))
    }

    pub fn total(self) -> f32 {
        self.0.element_sum()
    }

    pub fn part(self, arm: Arm) -> f32 {
        self.0[arm as usize]
    }

    /// From 0 to 1.
    pub fn share(self, arm: Arm) -> f32 {
        (self.part(arm) + 0.01) / (self.total() + 0.03)
    }

    /// Above 1 if this one should win.
    pub fn odds(self, other: Self) -> f32 {
        (self.against(other) + 0.01) / (other.against(self) + 0.01)
    }

    fn against(self, other: Self) -> f32 {
        let fit = |arm: Arm| other.share(arm) + EDGE * other.share(arm.beats()) + other.share(arm.loses_to()) / EDGE;
        Arm::ALL.into_iter().map(|arm| self.part(arm) * fit(arm)).sum()
    }
}

impl Add for Force {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul<f32> for Force {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

impl std::iter::Sum for Force {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}
