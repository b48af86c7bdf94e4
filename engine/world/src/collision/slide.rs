//! Collide and slide: sweeps a body until the map stops it, and moves it on along the surface.
//!
//! It is always kept a skin's width from what it meets. So along a floor or a wall it touches nothing, and the joints
//! between tiles are never in its way.

use glam::DVec2;

use super::convex::{Aabb, Contact, Convex};
use super::hitbox::{Hitbox, Hitboxes};
use super::static_geometry::{HitboxKind, Obstacle, StaticGeometry};

/// In pixels, as are the next two.
const SKIN: f64 = 1.0 / 128.0;
/// It slips past a corner that it catches by no more than this, as where hitboxes were drawn by eye.
const LIP: f64 = 2.0;
/// A long move is searched this much at a time.
const STRETCH: f64 = 96.0;
/// Ground is what faces up by at least this much: slopes of up to about 53°.
const GROUND: f64 = 0.59;
const MOST_SLIDES: usize = 6;

/// What stopped a move.
#[derive(Clone, Copy)]
pub(super) struct Stop<'a> {
    pub(super) contact: Contact,
    pub(super) obstacle: Obstacle<'a>,
    pieces: [&'a Convex; 2],
}

/// The state of what slides.
pub(super) struct Motion {
    pub(super) position: DVec2,
    pub(super) velocity: DVec2,
    /// Whether it stands on the ground and keeps to it.
    pub(super) has_weight: bool,
    pub(super) ticks_in_air: u32,
    /// The side on which a wall has stopped it: -1 for the left.
    pub(super) wall: i8,
}

pub(super) struct Mover<'a> {
    pub(super) geometry: &'a StaticGeometry<'a>,
    pub(super) own: &'a Hitboxes,
}

impl<'a> Mover<'a> {
    /// Visits each pair of a solid piece of the actor and a solid piece of the map near `within`.
    #[inline]
    fn pairs(&self, within: Aabb, mut visit: impl FnMut(Obstacle<'a>, &'a Hitbox, [&'a Convex; 2])) {
        self.geometry.near(within, HitboxKind::Solid, |obstacle| {
            for hitbox in obstacle.hitboxes.defaults() {
                for own in self.own.defaults().flat_map(|own| &own.pieces) {
                    for its in &hitbox.pieces {
                        visit(obstacle, hitbox, [own, its]);
                    }
                }
            }
        });
    }

    /// A shape cast: the first contact on the way, found a stretch at a time so that nothing tunnels.
    pub(super) fn cast(&self, from: DVec2, step: DVec2) -> Option<Stop<'a>> {
        // Only the part of the way that is over the map needs searching, however long that way is.
        let (body, map) = (self.own.solid.moved(from), self.geometry.bounds);
        let [mut start, mut end] = [0.0f64, 1.0];
        for axis in (0..2).filter(|&axis| step[axis] != 0.0) {
            let times = [map.min[axis] - body.max[axis], map.max[axis] - body.min[axis]].map(|gap| gap / step[axis]);
            (start, end) = (start.max(times[0].min(times[1])), end.min(times[0].max(times[1])));
        }
        let (mut first, stretch) = (None::<Stop>, (STRETCH / step.length()).max(1e-13));
        while start <= end && !map.is_none() && first.is_none_or(|first| first.contact.time > start) {
            let swept = body.moved(step * start).union(body.moved(step * end.min(start + stretch)));
            self.pairs(Aabb { min: swept.min - SKIN, max: swept.max + SKIN }, |obstacle, hitbox, pieces| {
                let contact = pieces[0].sweep(from - obstacle.anchor, step, pieces[1]);
                let contact = contact.filter(|contact| !hitbox.is_one_way || contact.normal.y < -GROUND);
                if let Some(contact) = contact.filter(|own| first.is_none_or(|first| own.time < first.contact.time)) {
                    first = Some(Stop { contact, obstacle, pieces });
                }
            });
            start += stretch;
        }
        first
    }

    /// The share of a step that leaves it a skin's width short.
    pub(super) fn share(stop: &Stop, step: DVec2) -> f64 {
        (stop.contact.time - SKIN / step.dot(stop.contact.normal).abs()).max(0.0)
    }

    /// The first wall that it overlaps.
    pub(super) fn overlapped(&self, at: DVec2) -> Option<Obstacle<'a>> {
        let mut first = None;
        self.pairs(self.own.solid.moved(at), |obstacle, hitbox, [own, its]| {
            if first.is_none() && !hitbox.is_one_way && own.overlaps(at - obstacle.anchor, its) {
                first = Some(obstacle);
            }
        });
        first
    }

    /// The translations that would separate it from each piece that it overlaps.
    fn ways_out(&self, at: DVec2) -> Vec<DVec2> {
        let mut ways = Vec::new();
        self.pairs(self.own.solid.moved(at), |obstacle, hitbox, [own, its]| {
            if !hitbox.is_one_way && own.overlaps(at - obstacle.anchor, its) {
                let gaps = own.gaps(at - obstacle.anchor, its);
                ways.extend(gaps.flat_map(|(axis, before, past)| [axis * (before - SKIN), axis * (SKIN - past)]));
            }
        });
        ways
    }

    /// The nearest free position for an actor that was put in a wall, or has grown into one. Deep in rock there is
    /// none, and the error is a position higher up.
    pub(super) fn depenetrated(&self, at: DVec2) -> Result<DVec2, DVec2> {
        let mut ways = self.ways_out(at);
        if ways.is_empty() {
            return Ok(at);
        }
        let upright = |axis: DVec2| ways.iter().filter(move |way| way.dot(axis) != 0.0 && way.dot(axis.perp()) == 0.0);
        let out_of_corners = upright(DVec2::X).flat_map(|x| upright(DVec2::Y).map(move |y| x + y)).take(256);
        let mut all = [ways.clone(), out_of_corners.collect()].concat();
        all.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        all.dedup();
        ways.retain(|way| way.x == 0.0);
        let up = ways.into_iter().map(|way| way.y).fold(0.0, f64::min);
        let mut places = all.into_iter().take(64).map(|way| at + way);
        places.find(|&place| self.ways_out(place).is_empty()).ok_or(at + DVec2::Y * up)
    }

    /// A small move to the side, if that takes it past what has stopped it.
    fn corner_correction(&self, at: DVec2, stop: &Stop) -> Option<DVec2> {
        let side = stop.contact.normal.perp();
        let ([own, its], apart) =
            (stop.pieces.map(|piece| piece.projection(side)), (at - stop.obstacle.anchor).dot(side));
        let ways = [its[1] - own[0] - apart + SKIN, its[0] - own[1] - apart - SKIN];
        let nudge = side * ways.into_iter().find(|way| way.abs() <= LIP + 2.0 * SKIN)?;
        // Farther than any lip is deep, or it would slip back into the hollow that it has just left.
        let onward = stop.contact.normal * -(LIP + 1.0);
        (self.cast(at, nudge).is_none() && self.cast(at + nudge, onward).is_none()).then_some(nudge)
    }

    pub(super) fn slide(&self, body: &mut Motion, mut step: DVec2, mut on_stop: impl FnMut(&Stop<'a>)) {
        let (has_weight, start, was_in_air) = (body.has_weight, body.position, body.ticks_in_air > 1);
        let mut last_normal = DVec2::ZERO;
        for _ in 0..MOST_SLIDES {
            if step.length_squared() < 1e-18 {
                break;
            }
            let Some(stop) = self.cast(body.position, step) else {
                body.position += step;
                break;
            };
            let (share, normal) = (Self::share(&stop, step), stop.contact.normal);
            (body.position, step) = (body.position + step * share, step * (1.0 - share));
            let is_ground = normal.y < -GROUND;
            if !(has_weight && is_ground)
                && let Some(nudge) = self.corner_correction(body.position, &stop)
            {
                // Just onto the lip, or a move that presses sideways would put it back before that.
                let onto = (normal * step.dot(normal)).clamp_length_max(3.0 * SKIN);
                (body.position, step) = (body.position + nudge + onto, step - onto);
                continue;
            }
            on_stop(&stop);
            if is_ground {
                body.ticks_in_air = if body.velocity.y < 0.0 { body.ticks_in_air } else { 0 };
            } else if normal.x.abs() > GROUND {
                body.wall = -normal.x.signum() as i8;
            }
            if has_weight && is_ground {
                // It keeps its pace across a slope, and does not slip down it.
                (step.y, body.velocity.y) = (-step.x * normal.x / normal.y, body.velocity.y.min(0.0));
            } else {
                let was_rising = body.velocity.y < 0.0;
                step -= normal * step.dot(normal);
                body.velocity -= normal * body.velocity.dot(normal).min(0.0);
                // Nor does it run up what is too steep.
                if has_weight && !was_rising && step.y < 0.0 {
                    (step, body.velocity) = (DVec2::ZERO, DVec2::ZERO);
                }
            }
            // In a corner, sliding along the one would go into the other.
            if step.dot(std::mem::replace(&mut last_normal, normal)) < -1e-9 {
                break;
            }
        }
        // Ground snapping: over a crest or down a slope, it would otherwise leave the ground.
        let may_be_off = body.ticks_in_air > 0 || body.position.y < start.y;
        if has_weight && !was_in_air && may_be_off && body.velocity.y >= 0.0 {
            let down = DVec2::Y * (1.4 * (body.position.x - start.x).abs() + LIP).min(STRETCH);
            if let Some(stop) = self.cast(body.position, down).filter(|stop| stop.contact.normal.y < -GROUND) {
                body.position += down * Self::share(&stop, down);
                (body.velocity.y, body.ticks_in_air) = (0.0, 0);
                on_stop(&stop);
            }
        }
    }
}
