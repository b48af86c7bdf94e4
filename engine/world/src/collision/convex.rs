//! The narrow phase: AABBs and convex polygons, with static and swept tests by the separating axis theorem (SAT).
//! It is all in `f64`, to keep its precision at the far end of a large map.

use glam::DVec2;

/// Shapes that overlap by less than this only touch.
const TOUCHING: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Aabb {
    pub(super) min: DVec2,
    pub(super) max: DVec2,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::NONE
    }
}

impl Aabb {
    pub(super) const NONE: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(super) fn moved(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    pub(super) fn is_none(self) -> bool {
        self.min.x > self.max.x
    }
}

/// A convex polygon, a line or a point.
#[derive(Debug)]
pub(super) struct Convex {
    points: Vec<DVec2>,
    /// The normals of its slanting edges, each with the polygon's projection onto it. An axis-aligned box has none.
    axes: Vec<(DVec2, [f64; 2])>,
    pub(super) bounds: Aabb,
}

/// Where a moving piece first meets another.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The time of impact, as a share of the move.
    pub(super) time: f64,
    /// Of length 1, away from the other.
    pub(super) normal: DVec2,
}

impl Convex {
    pub(super) fn new(points: Vec<DVec2>) -> Self {
        let bounds = points.iter().fold(Aabb::NONE, |bounds, &at| bounds.union(Aabb { min: at, max: at }));
        let mut convex = Self { points, axes: Vec::new(), bounds };
        for (index, &from) in convex.points.iter().enumerate() {
            let edge = convex.points[(index + 1) % convex.points.len()] - from;
            if edge.x != 0.0 && edge.y != 0.0 && convex.axes.iter().all(|(axis, _)| axis.dot(edge).abs() > 1e-9) {
                let normal = edge.perp().normalize();
                convex.axes.push((normal, convex.projection(normal)));
            }
        }
        convex
    }

    /// Polygon subtraction, as convex pieces: what lies beyond each edge of `other` in turn.
    pub(super) fn without(&self, other: &Self) -> Vec<Self> {
        let middle = other.points.iter().sum::<DVec2>() / other.points.len() as f64;
        let mut rest = self.points.clone();
        let mut pieces = Vec::new();
        for (&from, &to) in other.points.iter().zip(other.points.iter().cycle().skip(1)) {
            let normal = (to - from).perp().normalize_or_zero();
            let outwards = if normal.dot(from - middle) < 0.0 { -normal } else { normal };
            if rest.iter().any(|point| outwards.dot(point - from) > TOUCHING) {
                pieces.push(Self::new(clipped(&rest, from, outwards)));
                rest = clipped(&rest, from, -outwards);
            }
        }
        pieces
    }

    pub(super) fn projection(&self, axis: DVec2) -> [f64; 2] {
        let along = self.points.iter().map(|point| point.dot(axis));
        along.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], along| [low.min(along), high.max(along)])
    }

    /// For each candidate separating axis, with this polygon at `offset` from the other: the axis, how far this one is
    /// before the other along it, and how far past. Both are below 0 where they overlap.
    pub(super) fn gaps<'a>(&'a self, offset: DVec2, other: &'a Self) -> impl Iterator<Item = (DVec2, f64, f64)> + 'a {
        let (before, past) = (other.bounds.min - self.bounds.max - offset, self.bounds.min + offset - other.bounds.max);
        let gap = move |axis: DVec2, own: [f64; 2], its: [f64; 2]| {
            (axis, its[0] - own[1] - offset.dot(axis), own[0] + offset.dot(axis) - its[1])
        };
        let theirs = other.axes.iter().map(move |&(axis, its)| gap(axis, self.projection(axis), its));
        let own = self.axes.iter().map(move |&(axis, own)| gap(axis, own, other.projection(axis)));
        [(DVec2::Y, before.y, past.y), (DVec2::X, before.x, past.x)].into_iter().chain(theirs).chain(own)
    }

    #[inline]
    pub(super) fn overlaps(&self, offset: DVec2, other: &Self) -> bool {
        self.gaps(offset, other).all(|(_, before, past)| before.max(past) < -TOUCHING)
    }

    /// Swept SAT. `None` if it misses, or overlaps the other from the start.
    #[inline]
    pub(super) fn sweep(&self, offset: DVec2, step: DVec2, other: &Self) -> Option<Contact> {
        let (mut first, mut leaves) = (None::<Contact>, f64::INFINITY);
        for (axis, before, past) in self.gaps(offset, other) {
            let speed = step.dot(axis);
            let (ahead, behind) = if speed > 0.0 { (before, past) } else { (past, before) };
            if behind >= -TOUCHING || ahead >= -TOUCHING && speed.abs() <= ahead.max(TOUCHING / 1000.0) {
                return None;
            }
            let time = ahead.max(0.0) / speed.abs();
            if ahead >= -TOUCHING && first.is_none_or(|first| time > first.time) {
                first = Some(Contact { time, normal: -axis * speed.signum() });
            }
            leaves = leaves.min(-behind / speed.abs());
        }
        first.filter(|first| first.time <= leaves)
    }
}

/// One step of Sutherland–Hodgman clipping: the part of a polygon on the side of a line that `normal` points to.
fn clipped(corners: &[DVec2], on_line: DVec2, normal: DVec2) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|corner| normal.dot(corner - on_line));
        if start >= 0.0 {
            kept.push(from);
        }
        if start * end < 0.0 {
            let crossing = from.lerp(to, start / (start - end));
            // Exactly on the line, so that an upright edge stays upright.
            kept.push(DVec2::select(normal.abs().cmpeq(DVec2::ONE), on_line, crossing));
        }
    }
    kept
}
