//! Local avoidance: turns each body's preferred velocity, its wish, into a move that avoids walls and other bodies.
//!
//! Nobody pushes: a body queues behind one that goes its way, and steps aside for any other. So no pressure builds up
//! at a door. All decide from one snapshot of the crowd, so their order does not matter.
//!
//! The rules are written for two bodies of the usual radius. For any other pair, distances are mapped to those.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::neighbours::Neighbours;
use super::steering::{RADIUS, along_walls, flee, seek, separate};
use super::{Body, Random};
use crate::nav::Costs;

/// The range of separation between moving bodies. Those at rest separate only when they touch.
const ROOM: f32 = 2.0 * RADIUS + 0.06;
/// The least distance between centres: for passing, when pinched among several, and the limit of creeping nearer.
const SQUEEZE: f32 = 0.385;
const PINCHED: f32 = 0.37;
const NEAREST: f32 = 0.355;
/// Three in a passage can deadlock like an arch. Bodies this near back away, for as long as `BACKING` cells take.
const LOCKED: f32 = 0.36;
const BACKING: f32 = 0.6;
/// Bodies nearer than this were put down on top of each other.
const STACKED: f32 = 0.25;
/// More neighbours than this are a stack, and the rest add nothing.
const MOST_NEAR: usize = 64;
/// Beyond this, only a body on a collision course matters.
const CLOSE: f32 = 0.78;
/// Bodies whose ways agree by more than this cosine form a queue.
const SAME_WAY: f32 = 0.3;
/// A body at rest stays still unless it is urged to this share of its pace, so it never trembles.
const STIRS_AT: f32 = 0.06;
/// Bodies at rest part no faster than this, or a tight crowd would overshoot and shake.
const GENTLY: f32 = 0.05;
/// The share of a change of dodge that is made in one step.
const AGILITY: f32 = 0.35;

/// Up to this radius, a body with no wall beside its cell cannot reach one in a step.
const CLEARS_THE_OPEN: f32 = 1.0 - Crowd::LONGEST_STEP;

/// Another body, from the point of view of one.
struct Neighbour {
    id: u32,
    offset: Vec2,
    distance: f32,
    /// Of length 1.
    towards: Vec2,
    wish: Vec2,
    /// The way of its wish, of length 1 or 0.
    way: Vec2,
    moved: Vec2,
    /// The real length of a unit of `distance`.
    scale: f32,
}

/// Local avoidance for bodies on square cells. It finds neighbours by a spatial hash, whose memory it reuses.
#[doc(alias("avoidance", "boids"))]
#[derive(Default, Serialize, Deserialize)]
#[serde(from = "Vec<(Vec2, Vec2)>", into = "Vec<(Vec2, Vec2)>")]
pub struct Crowd {
    neighbours: Neighbours,
    /// Each body's last move.
    moved: Vec<Vec2>,
    /// Each body's radius. It is empty while all have the usual one.
    radii: Vec<f32>,
    near: Vec<Neighbour>,
    candidates: Vec<u32>,
}

// All that it remembers between steps is each body's last position and wish.
#[doc(hidden)]
impl From<Vec<(Vec2, Vec2)>> for Crowd {
    fn from(points: Vec<(Vec2, Vec2)>) -> Self {
        let mut crowd = Self::default();
        crowd.neighbours.rebuild(points.into_iter());
        crowd
    }
}

#[doc(hidden)]
impl From<Crowd> for Vec<(Vec2, Vec2)> {
    fn from(crowd: Crowd) -> Self {
        crowd.neighbours.points
    }
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        self.neighbours.points.clone().into()
    }
}

impl Crowd {
    /// The longest move in one step, in cells. Anything faster takes several steps in a tick.
    pub const LONGEST_STEP: f32 = 0.15;

    /// Moves every body once.
    pub fn step(&mut self, costs: &Costs, bodies: &mut [impl AsMut<Body>]) {
        self.moved.clear();
        let mut is_mixed = false;
        self.neighbours.rebuild(bodies.iter_mut().map(AsMut::as_mut).map(|body| {
            body.clamp_to_pace();
            is_mixed |= body.radius != RADIUS;
            self.moved.push(body.moved);
            (body.position, body.shown())
        }));
        self.radii.clear();
        if is_mixed {
            for body in bodies.iter_mut().map(AsMut::as_mut) {
                body.radius = Body::limited(body.radius);
                self.radii.push(body.radius);
            }
            self.neighbours.rebuild_wide(&self.radii);
        }
        for (id, body) in (0..).zip(bodies.iter_mut().map(AsMut::as_mut)) {
            if body.is_unstoppable && body.wish == Vec2::ZERO {
                (body.was_jostled, body.is_cramped, body.blocker, body.moved) = (false, false, None, Vec2::ZERO);
                continue;
            }
            if is_mixed {
                self.find_mixed_neighbours(id, body)
            } else {
                self.find_neighbours(id, body)
            }
            let (from, wished, radius) = (body.position, body.position + body.wish, body.radius_at_walls());
            (body.was_jostled, body.blocker) = (false, None);
            body.is_cramped =
                self.near.iter().any(|other| other.way == Vec2::ZERO && other.distance < 2.0 * RADIUS - 0.01);
            let is_alone = self.near.is_empty() && body.dodge == Vec2::ZERO && body.backing == 0.0;
            body.position = if body.is_unstoppable || is_alone && radius < CLEARS_THE_OPEN && costs.is_in_the_open(from)
            {
                wished
            } else if !costs.fits(from, radius) {
                from + seek(from, costs.pushed_clear(from, radius), body.pace)
            } else if is_alone {
                slid(costs, body, wished)
            } else {
                let wanted = back_away(body, &self.near).unwrap_or_else(|| steer(costs, body, &self.near));
                body.was_jostled = wanted != body.wish;
                from + constrained(costs, body, wanted, &self.near)
            };
            body.moved = body.position - from;
        }
    }

    /// Whether any body but `except` stood within `reach` of a place before the last step. The reach is at most 1.5.
    pub fn is_taken(&self, place: Vec2, reach: f32, except: usize) -> bool {
        let mut is_taken = false;
        self.neighbours.query(place, Vec2::ZERO, reach, f32::INFINITY, |id| {
            is_taken = id as usize != except;
            !is_taken
        });
        is_taken
    }

    /// Finds the bodies that matter to one. In a formation that keeps its ranks, there are none.
    #[inline]
    fn find_neighbours(&mut self, own: u32, body: &Body) {
        self.near.clear();
        self.neighbours.query(body.position, body.shown(), CLOSE, 0.4 * body.pace, |id| {
            if id != own {
                self.near.push(Neighbour::of(
                    own,
                    body,
                    id,
                    self.neighbours.points[id as usize],
                    self.moved[id as usize],
                ));
            }
            self.near.len() < MOST_NEAR
        });
    }

    /// Finds them in a crowd whose bodies differ in size.
    fn find_mixed_neighbours(&mut self, own: u32, body: &Body) {
        let Self { neighbours, moved, radii, near, candidates } = self;
        candidates.clear();
        if !body.is_wide() {
            neighbours.query(body.position, body.shown(), CLOSE, 0.4 * body.pace, |id| {
                candidates.push(id);
                candidates.len() < MOST_NEAR * MOST_NEAR
            });
        }
        neighbours.add_wide_pairs(body.position, body.radius, candidates);
        candidates.sort_unstable();
        candidates.dedup();
        near.clear();
        for &id in candidates.iter().filter(|&&id| id != own) {
            let other = Neighbour::of(own, body, id, neighbours.points[id as usize], moved[id as usize]);
            let other = other.for_radii(body.radius + radii[id as usize]);
            let is_closing = other.offset.dot(body.shown() - other.wish) > 0.4 * body.pace;
            if other.distance < if is_closing { Neighbours::RANGE } else { CLOSE } {
                near.push(other);
            }
        }
        if near.len() > MOST_NEAR {
            near.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            near.truncate(MOST_NEAR);
        }
    }
}

impl Neighbour {
    #[inline(always)]
    fn of(own: u32, body: &Body, id: u32, (position, wish): (Vec2, Vec2), moved: Vec2) -> Self {
        // A body at rest goes by the other's real move, or it would slide along a wall that both are against.
        let wish = if body.wish == Vec2::ZERO && moved.dot(wish) > 0.5 * wish.length_squared() { moved } else { wish };
        let mut offset = position - body.position;
        if offset.length_squared() < 1e-6 {
            // Each pair in a stack parts its own way.
            let way = Random::new(u64::from(own.min(id)) << 32 | u64::from(own.max(id))).offset(1.0);
            offset = way.normalize_or(Vec2::X) * if id > own { 1e-3 } else { -1e-3 };
        }
        let distance = offset.length();
        Self {
            id,
            offset,
            distance,
            towards: offset / distance,
            wish,
            way: wish.normalize_or_zero(),
            moved,
            scale: 1.0,
        }
    }

    /// As it would be if both had the usual radius. Small bodies are enlarged, and large ones keep the gap between them.
    fn for_radii(self, sum: f32) -> Self {
        let scale = (sum / (2.0 * RADIUS)).min(1.0);
        let distance = (self.distance / scale - (sum - 2.0 * RADIUS).max(0.0)).max(1e-3);
        Self { offset: self.towards * distance, distance, scale, ..self }
    }
}

/// Where a move to `to` ends, after the walls have pushed it back.
#[inline(always)]
fn slid(costs: &Costs, body: &Body, to: Vec2) -> Vec2 {
    let end = costs.pushed_clear(to, body.radius_at_walls());
    // A wide body that is pushed out of a narrow gap might come out anywhere.
    let jumps = || end.distance(body.position) > 1.5 * body.pace || !costs.fits(end, body.radius);
    if body.is_wide() && jumps() { body.position } else { end }
}

fn back_away(body: &mut Body, near: &[Neighbour]) -> Option<Vec2> {
    let is_locked = near.iter().any(|other| (STACKED..LOCKED).contains(&other.distance));
    body.backing = if is_locked { BACKING } else { (body.backing - body.pace).max(0.0) };
    let apart = near.iter().map(|other| separate(Vec2::ZERO, other.offset, ROOM, body.pace));
    (body.backing > 0.0).then(|| apart.sum::<Vec2>().clamp_length_max(body.pace))
}

fn steer(costs: &Costs, body: &mut Body, near: &[Neighbour]) -> Vec2 {
    let shown = body.shown();
    let (way, pace) = (shown.normalize_or_zero(), body.pace);
    let (mut wanted, mut dodge, mut apart, mut nearest) = (body.wish, Vec2::ZERO, Vec2::ZERO, CLOSE);
    for other in near {
        let (is_queue, is_at_rest) = (way.dot(other.way) > SAME_WAY, way == Vec2::ZERO && other.way == Vec2::ZERO);
        let is_ahead = other.distance > STACKED && other.offset.dot(way + other.way) > 0.0;
        let (room, force) = if is_at_rest { (2.0 * RADIUS + 0.02, pace.min(GENTLY)) } else { (ROOM, pace) };
        let mut push = separate(Vec2::ZERO, other.offset, room, force);
        if is_queue && is_ahead {
            let allowed = (0.4 * (other.distance - ROOM) + other.moved.dot(other.towards).max(0.0)).max(0.0);
            wanted -= other.towards * (wanted.dot(other.towards) - allowed).max(0.0);
        } else if is_queue {
            push *= 0.3;
        } else if let Some(course) = (shown - other.wish).try_normalize() {
            // Bodies that pass each other give way to the side, and are neither driven back nor carried along.
            let along = if way == Vec2::ZERO { push.dot(course) } else { push.dot(course).min(0.0) };
            push -= course * along * if other.distance > SQUEEZE + 0.03 { 1.0 } else { 0.5 };
        }
        apart += push;
        if !is_queue || is_ahead {
            dodge += step_aside(costs, body, shown, other);
        }
        if other.distance < nearest && way.dot(other.towards) > 0.5 {
            (nearest, body.blocker) = (other.distance, Some(other.id));
        }
    }
    body.dodge = body.dodge.lerp(dodge.clamp_length_max(pace), AGILITY);
    if body.dodge.length() < 0.01 * pace {
        body.dodge = Vec2::ZERO;
    }
    // The wish must not undo the dodge, as a slot straight beyond the other body would.
    let aside = dodge.normalize_or_zero();
    wanted -= aside * wanted.dot(aside).min(0.0) * (2.0 * dodge.length() / pace).min(1.0);
    let wanted = (wanted + body.dodge + apart).clamp_length_max(pace);
    if body.wish == Vec2::ZERO && wanted.length() < STIRS_AT * pace.min(GENTLY) { Vec2::ZERO } else { wanted }
}

/// A dodge from a body that this one would run into. Both see the same course, so they pick opposite sides.
fn step_aside(costs: &Costs, body: &Body, shown: Vec2, other: &Neighbour) -> Vec2 {
    let closing = shown - other.wish;
    let Some(course) = closing.try_normalize() else { return Vec2::ZERO };
    let (ahead, aside) = (other.offset.dot(course), other.offset.dot(course.perp()));
    let urgency = closing.length() / shown.length().max(other.wish.length());
    if ahead < -0.25 || aside.abs() >= ROOM || urgency < 0.5 {
        return Vec2::ZERO;
    }
    // In a narrow passage all keep right, or the next to come would block the side that this one has taken.
    let is_narrow = || costs.is_passage(body.position) || costs.is_passage(body.position + other.offset);
    let keeps_right = aside.abs() < 0.03 || ahead > 0.3 && shown.dot(other.wish) <= 0.0 && is_narrow();
    let threat = if keeps_right { -course.perp() } else { course.perp() * aside };
    let need = if keeps_right { 1.0 } else { (3.0 * (ROOM - aside.abs())).min(1.0) };
    let nearness = ((Neighbours::RANGE - ahead) / (Neighbours::RANGE - ROOM)).min(1.0);
    let share = match (shown, other.way) {
        (Vec2::ZERO, _) => 1.0,
        (_, Vec2::ZERO) => 0.5,
        _ => 0.8,
    };
    flee(Vec2::ZERO, threat, body.pace * need * nearness * share)
}

/// As much of a move as the walls and the others leave room for. Each of two bodies may use half the gap between them.
fn constrained(costs: &Costs, body: &Body, wanted: Vec2, near: &[Neighbour]) -> Vec2 {
    // Bodies that were put down on top of each other must be free to part in any way.
    let (from, near) = (body.position, near.iter().filter(|other| other.distance > STACKED));
    let excess = |step: Vec2, other: &Neighbour, gap: f32| {
        step.dot(other.towards) - other.scale * ((other.distance - gap) / 2.0).max(0.0)
    };
    if wanted == Vec2::ZERO {
        return wanted;
    }
    let mut step = if wanted == body.wish || body.wish == Vec2::ZERO {
        wanted
    } else {
        along_walls(costs, from, wanted, body.radius_at_walls())
    };
    for _ in 0..2 {
        for other in near.clone() {
            step -= other.towards * excess(step, other, SQUEEZE).max(0.0);
        }
        step = slid(costs, body, from + step) - from;
    }
    for other in near {
        let creep = (0.15 * (other.distance - NEAREST)).clamp(0.0, 1e-3);
        let too_much = excess(step, other, PINCHED.min(other.distance - creep));
        if too_much > 0.0 {
            step *= 1.0 - too_much / step.dot(other.towards);
        }
    }
    step
}
