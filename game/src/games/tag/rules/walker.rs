//! Path following: a body with inertia steers along a string-pulled route.

use fogline_engine::Cell;
use fogline_engine::glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::nav::Costs;
use crate::sim::steering::{RADIUS, flee, seek};
use crate::sim::{Body, Digest};

/// Routes are string-pulled for a wider body, which leaves room to curve.
const CLEARANCE: f32 = 0.42;
/// It turns for the waypoint after the next from this near, if the way is clear.
const TURN_IN: f32 = 1.1;
/// It has reached a waypoint at this distance, or at the second if others are in the way.
const THERE: [f32; 2] = [0.08, 0.45];
/// It swerves for ice that is this near.
const SWERVE: f32 = 1.0;

/// A body with momentum, and the waypoints that it follows. The player and the agents are each one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Walker {
    pub body: Body,
    /// Where each round starts.
    pub start: Vec2,
    pub previous: Vec2,
    pub facing: Vec2,
    /// The next one last.
    pub waypoints: Vec<Vec2>,
}

impl Walker {
    pub fn new(costs: &Costs, start: Vec2) -> Self {
        let at = costs.refuge(start, RADIUS);
        Self { body: Body::at(at), start, previous: at, facing: Vec2::Y, waypoints: Vec::new() }
    }

    pub fn position(&self) -> Vec2 {
        self.body.position
    }

    pub fn blended(&self, blend: f32) -> Vec2 {
        self.previous.lerp(self.position(), blend)
    }

    pub fn cell(&self) -> Cell {
        Cell::containing(self.position())
    }

    /// String-pulls `route`, which starts in the walker's cell, into waypoints.
    pub fn set_out(&mut self, costs: &Costs, route: &[Cell]) {
        self.waypoints = costs.thinned(costs.pushed_clear(self.position(), CLEARANCE), route, CLEARANCE);
        self.waypoints[0] = route[0].centre();
        self.waypoints.reverse();
        if let [.., first, _] = self.waypoints[..]
            && costs.is_clear(self.position(), first, RADIUS)
        {
            self.waypoints.pop();
        }
    }

    /// Whether a wall has come between it and its next waypoint. One that it only grazes, it slides round.
    pub fn is_lost(&self, costs: &Costs) -> bool {
        self.waypoints.last().is_some_and(|&next| !costs.is_clear(self.position(), next, RADIUS / 3.0))
    }

    /// The length of the way that is left.
    pub fn left(&self) -> f32 {
        let next = self.waypoints.last().map_or(0.0, |next| next.distance(self.position()));
        next + self.waypoints.array_windows().map(|[to, from]| from.distance(*to)).sum::<f32>()
    }

    /// A step towards its next waypoint.
    pub fn follow(&mut self, costs: &Costs, pace: f32) -> Vec2 {
        let at = self.position();
        loop {
            match self.waypoints[..] {
                [] => return Vec2::ZERO,
                [.., next] if at.distance(next) < THERE[usize::from(self.body.was_jostled)] => {}
                [.., after, next] if at.distance(next) < TURN_IN && costs.is_clear(at, after, RADIUS) => {}
                [.., next] => return seek(at, next, pace),
            }
            self.waypoints.pop();
        }
    }

    /// Eases its desired velocity towards `step`, most of the way within `inertia` cells.
    pub fn accelerate(&mut self, step: Vec2, inertia: f32) {
        let wish = self.body.wish.lerp(step, (self.body.pace / inertia).min(1.0));
        self.body.wish = if step == Vec2::ZERO && wish.length() < 0.05 * self.body.pace { step } else { wish };
    }

    /// Obstacle avoidance: bends a step round frozen agents. They are not walls, since one in a passage would make a round impossible.
    pub fn swerved(&self, costs: &Costs, step: Vec2, frozen: &[Vec2]) -> Vec2 {
        let (at, Some(way)) = (self.position(), step.try_normalize()) else { return step };
        let in_the_way = frozen.iter().filter(|ice| ice.distance(at) < SWERVE && (*ice - at).dot(way) > 0.0);
        let aside = in_the_way.map(|&ice| {
            let miss = (ice - at).dot(way.perp());
            flee(Vec2::ZERO, way.perp() * miss.signum(), (1.2 - miss.abs() / (1.8 * RADIUS)).max(0.0))
        });
        let bent = (way + aside.sum::<Vec2>().clamp_length_max(1.2)).normalize();
        if bent.distance(way) > 1e-3 && costs.is_clear(at, at + 0.5 * bent, RADIUS) {
            bent * step.length()
        } else {
            step
        }
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        let own = [self.position(), self.body.wish, self.body.moved, self.facing, self.start];
        own.into_iter().chain(self.waypoints.iter().copied()).fold(digest, Digest::and_point)
    }
}
