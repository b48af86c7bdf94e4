//! The player's character controller, which slides along walls and round corners.

use fogline_engine::Cell;
use fogline_engine::glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Walker;
use crate::nav::{Costs, Router};
use crate::sim::Digest;
use crate::sim::steering::{RADIUS, arrive, avoid_walls};

/// In cells. The player answers a key almost at once.
const INERTIA: f32 = 0.3;
/// The tangent of the turn in a tick: half a circle takes a second.
const TURN: f32 = 0.052;
const BACKWARDS: f32 = 0.6;
/// How far to the side the player looks for a way past what is straight ahead. It is enough for one mushroom.
const SIDESTEPS: [f32; 4] = [0.2, 0.4, 0.6, 0.82];

/// What the player was last told.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Drive {
    #[default]
    Stand,
    To(Cell),
    /// In a direction.
    Walk(Vec2),
    /// As a vehicle: x turns right, and y goes backwards.
    Steer(Vec2),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Player {
    pub walker: Walker,
    pub drive: Drive,
}

impl Player {
    pub fn drive(&mut self, router: &mut Router, drive: Drive) {
        self.drive = drive;
        self.walker.waypoints.clear();
        if let Drive::To(goal) = drive
            && let Some(route) = router.route_towards(self.walker.cell(), goal)
        {
            self.walker.set_out(router.costs(), &route.cells);
        }
    }

    pub fn think(&mut self, router: &mut Router) {
        match self.drive {
            Drive::Steer(way) => {
                let facing = self.walker.facing;
                self.walker.facing = (facing + facing.perp() * way.x.clamp(-1.0, 1.0) * TURN).normalize();
            }
            Drive::To(_) if self.walker.waypoints.is_empty() => self.drive = Drive::Stand,
            Drive::To(_) if self.walker.is_lost(router.costs()) => self.drive(router, self.drive),
            _ => {}
        }
    }

    /// The player is no part of the crowd, and so never steps aside for whom they chase.
    pub fn step(&mut self, costs: &Costs, pace: f32, frozen: &[Vec2]) {
        let (at, walker) = (self.walker.position(), &mut self.walker);
        let step = match (self.drive, &walker.waypoints[..]) {
            (Drive::Walk(way), _) => way.clamp_length_max(1.0) * pace,
            (Drive::Steer(way), _) => walker.facing * (-way.y).clamp(-BACKWARDS, 1.0) * pace,
            (_, &[last]) => walker.follow(costs, arrive(at, last, pace).length()),
            _ => walker.follow(costs, pace),
        };
        if !matches!(self.drive, Drive::Steer(_)) {
            walker.facing = step.normalize_or(walker.facing);
        }
        let step = if matches!(self.drive, Drive::To(_)) { step } else { round_corners(costs, at, step) };
        walker.body.pace = pace;
        walker.accelerate(walker.swerved(costs, step, frozen), INERTIA);
        walker.body.position = costs.pushed_clear(at + walker.body.wish, RADIUS);
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        let (kind, way) = match self.drive {
            Drive::Stand => (0u8, Vec2::ZERO),
            Drive::To(cell) => (1, cell.centre()),
            Drive::Walk(way) => (2, way),
            Drive::Steer(way) => (3, way),
        };
        self.walker.digest(digest).and(kind).and_point(way)
    }
}

/// A step that slides along a wall, and round the end of one that it meets head on.
fn round_corners(costs: &Costs, at: Vec2, step: Vec2) -> Vec2 {
    let (bent, way) = (avoid_walls(costs, at, step), step.normalize_or_zero());
    if bent.length() >= 0.7 * step.length() {
        return bent;
    }
    let shifts = SIDESTEPS.into_iter().flat_map(|shift| [shift, -shift]).map(|shift| way.perp() * shift);
    let mut free = shifts.filter(|&shift| costs.is_clear(at, at + shift, RADIUS));
    let past = free.find(|&shift| costs.is_clear(at + shift, at + shift + 0.6 * way, RADIUS));
    past.map_or(bent, |shift| shift.normalize() * step.length())
}
