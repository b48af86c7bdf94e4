//! Local avoidance: turns each body's preferred velocity, its wish, into a move that avoids walls and other bodies.
//!
//! Nobody pushes: a body queues behind one that goes its way, and steps aside for any other. So no pressure builds up
//! at a door. All decide from one snapshot of the crowd, so their order does not matter.

use glam::Vec2;

use super::Random;
use super::neighbours::Neighbours;
use super::steering::{RADIUS, avoid_walls, flee, seek, separate};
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

/// A disc that walks among others: an agent of a [`Crowd`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Body {
    /// Its centre, which is in an open cell.
    pub position: Vec2,
    /// Its preferred velocity: the move that it would make alone. A step cuts it down to `pace`.
    pub wish: Vec2,
    /// Its top speed: the longest move that it can make. A step cuts it down to [`Crowd::LONGEST_STEP`].
    pub pace: f32,
    /// Whether the others should take no notice of its wish.
    pub is_meek: bool,
    /// Whether its wish is carried out whatever is in the way, as when it cuts a corner.
    pub is_unstoppable: bool,
    /// Its last move.
    pub moved: Vec2,
    /// Whether another body changed that move.
    pub was_jostled: bool,
    /// Whether it overlapped a body at rest before that move.
    pub is_cramped: bool,
    /// The nearest body that stood in the way of that move.
    pub blocker: Option<u32>,
    dodge: Vec2,
    backing: f32,
}

impl Body {
    /// A body at rest.
    pub fn at(position: Vec2) -> Self {
        Self { position, ..Self::default() }
    }

    /// A longer move could end inside a wall.
    #[inline]
    fn clamp_to_pace(&mut self) {
        // A wish that is the difference of two places is rounded as they are.
        let rounding = f32::EPSILON * (8.0 + 2.0 * self.position.max_element());
        if self.pace > Crowd::LONGEST_STEP + rounding {
            self.pace = Crowd::LONGEST_STEP;
        }
        if !self.wish.is_finite() || self.wish.length_squared() > (self.pace + rounding) * (self.pace + rounding) {
            self.wish = self.wish.normalize_or_zero() * self.pace;
        }
    }

    /// Its wish, as the others see it.
    fn shown(&self) -> Vec2 {
        if self.is_meek { Vec2::ZERO } else { self.wish }
    }
}

impl AsMut<Self> for Body {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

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
}

/// Local avoidance for bodies on square cells. It finds neighbours by a spatial hash, whose memory it reuses.
#[doc(alias("avoidance", "boids"))]
#[derive(Default)]
pub struct Crowd {
    neighbours: Neighbours,
    /// Each body's last move.
    moved: Vec<Vec2>,
    near: Vec<Neighbour>,
}

impl Crowd {
    /// The longest move in one step, in cells. Anything faster takes several steps in a tick.
    pub const LONGEST_STEP: f32 = 0.15;

    /// Moves every body once.
    pub fn step(&mut self, costs: &Costs, bodies: &mut [impl AsMut<Body>]) {
        self.moved.clear();
        self.neighbours.rebuild(bodies.iter_mut().map(AsMut::as_mut).map(|body| {
            body.clamp_to_pace();
            self.moved.push(body.moved);
            (body.position, body.shown())
        }));
        for (id, body) in (0..).zip(bodies.iter_mut().map(AsMut::as_mut)) {
            self.find_neighbours(id, body);
            let (from, wished) = (body.position, body.position + body.wish);
            (body.was_jostled, body.blocker) = (false, None);
            body.is_cramped =
                self.near.iter().any(|other| other.way == Vec2::ZERO && other.distance < 2.0 * RADIUS - 0.01);
            let is_alone = self.near.is_empty() && body.dodge == Vec2::ZERO && body.backing == 0.0;
            body.position = if body.is_unstoppable || is_alone && costs.is_in_the_open(from) {
                wished
            } else if !costs.fits(from, RADIUS) {
                from + seek(from, costs.pushed_clear(from, RADIUS), body.pace)
            } else if is_alone {
                costs.pushed_clear(wished, RADIUS)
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
                let ((position, wish), moved) = (self.neighbours.points[id as usize], self.moved[id as usize]);
                // A body at rest goes by the other's real move, or it would slide along a wall that both are against.
                let wish =
                    if body.wish == Vec2::ZERO && moved.dot(wish) > 0.5 * wish.length_squared() { moved } else { wish };
                self.near.push(Neighbour::new(own, id, position - body.position, wish, moved));
            }
            self.near.len() < MOST_NEAR
        });
    }
}

impl Neighbour {
    fn new(own: u32, id: u32, mut offset: Vec2, wish: Vec2, moved: Vec2) -> Self {
        if offset.length_squared() < 1e-6 {
            // Each pair in a stack parts its own way.
            let way = Random::new(u64::from(own.min(id)) << 32 | u64::from(own.max(id))).offset(1.0);
            offset = way.normalize_or(Vec2::X) * if id > own { 1e-3 } else { -1e-3 };
        }
        let distance = offset.length();
        Self { id, offset, distance, towards: offset / distance, wish, way: wish.normalize_or_zero(), moved }
    }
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
    let excess =
        |step: Vec2, other: &Neighbour, gap: f32| step.dot(other.towards) - ((other.distance - gap) / 2.0).max(0.0);
    if wanted == Vec2::ZERO {
        return wanted;
    }
    let mut step =
        if wanted == body.wish || body.wish == Vec2::ZERO { wanted } else { avoid_walls(costs, from, wanted) };
    for _ in 0..2 {
        for other in near.clone() {
            step -= other.towards * excess(step, other, SQUEEZE).max(0.0);
        }
        step = costs.pushed_clear(from + step, RADIUS) - from;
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
