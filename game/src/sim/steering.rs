//! Reynolds's steering behaviours. Each gives a move for one step, no longer than `pace`.

use glam::Vec2;

use crate::nav::Costs;

/// Half the width of an ordinary body. Two of them can turn sideways and pass in a passage one cell wide.
pub const RADIUS: f32 = 0.3;

/// Slowing down begins this far from the target, and ends at this share of the pace.
const BRAKING: f32 = 0.6;
const CREEP: f32 = 0.25;
/// How far ahead a body feels for walls. Below its radius, so that the feeler is never inside one.
const FEELER: f32 = 0.25;

/// Straight to a target, without passing it.
#[inline]
pub fn seek(from: Vec2, target: Vec2, pace: f32) -> Vec2 {
    (target - from).clamp_length_max(pace)
}

/// Straight to a target, slowing to a stop there.
#[inline]
pub fn arrive(from: Vec2, target: Vec2, pace: f32) -> Vec2 {
    seek(from, target, pace * (from.distance(target) / BRAKING).sqrt().clamp(CREEP, 1.0))
}

/// Straight away from a threat.
#[inline]
pub fn flee(from: Vec2, threat: Vec2, pace: f32) -> Vec2 {
    (from - threat).normalize_or_zero() * pace
}

/// Away from a neighbour that is nearer than `room`: the nearer, the harder.
#[inline]
pub fn separate(from: Vec2, neighbour: Vec2, room: f32, pace: f32) -> Vec2 {
    flee(from, neighbour, pace * (4.0 * (room - from.distance(neighbour))).clamp(0.0, 1.0))
}

/// An ordinary body's move, bent along any wall that it is about to meet.
#[inline]
pub fn avoid_walls(costs: &Costs, from: Vec2, wish: Vec2) -> Vec2 {
    along_walls(costs, from, wish, RADIUS)
}

#[inline]
pub(super) fn along_walls(costs: &Costs, from: Vec2, wish: Vec2, radius: f32) -> Vec2 {
    let feeler = from + wish.normalize_or_zero() * FEELER;
    let cleared = costs.pushed_clear(feeler, radius);
    // Head on, there is no way along the wall to prefer.
    if cleared == feeler { wish } else { ((cleared - from) * (2.0 / FEELER)).clamp_length_max(1.0) * wish.length() }
}
