//! Clearance for a disc on square cells: overlap tests, depenetration, swept line of sight, and string pulling.

use fogline_map::map::Cell;
use glam::{Vec2, Vec2Swizzles, vec2};

use super::Costs;
use super::costs::STEPS;

/// A body that has been pushed off a wall still fits there, however that was rounded.
const TOLERANCE: f32 = 0.01;
/// Up to this radius, a body can touch only the eight cells around its own, which are known without looking.
const SMALL: f32 = 0.5;
/// In string pulling, a straight line may cost this many times the steps that it replaces.
const COST_TOLERANCE: f32 = 1.03;

impl Costs {
    /// The weight of the cell that holds a position.
    #[inline]
    pub fn weight_at(&self, at: Vec2) -> u8 {
        self.locate(at).map_or(super::BLOCKED, |(index, _)| self.weights().values()[index])
    }

    /// Whether a body, which is a disc of this radius, touches no blocked cell.
    #[inline(always)]
    pub fn fits(&self, at: Vec2, radius: f32) -> bool {
        if radius > SMALL {
            return self.fits_large(at, radius);
        }
        self.locate(at).is_some_and(|(index, corner)| {
            self.weights().values()[index] != super::BLOCKED
                && (self.open_neighbours(index) == u8::MAX
                    || self.pushed_off_walls(index, corner, at, radius - TOLERANCE) == at)
        })
    }

    /// The nearest place at which a body fits, if its centre is in an open cell. One that is wider than a cell may be
    /// put at a place that is only near, and stays where it is if the map has no room for it.
    #[inline(always)]
    pub fn pushed_clear(&self, at: Vec2, radius: f32) -> Vec2 {
        match self.locate(at) {
            _ if radius > SMALL => self.large_pushed_clear(at, radius),
            Some((index, corner)) if self.open_neighbours(index) != u8::MAX => {
                self.pushed_off_walls(index, corner, at, radius)
            }
            _ => at,
        }
    }

    /// A place at which a body fits, from anywhere: one in a blocked cell goes to the middle of the nearest open one.
    pub fn refuge(&self, at: Vec2, radius: f32) -> Vec2 {
        match self.is_open(Cell::containing(at)) {
            true if self.fits(at, radius) => at,
            true => self.pushed_clear(at, radius),
            false => self.nearest_open(at).map_or(at, |cell| self.pushed_clear(cell.centre(), radius)),
        }
    }

    /// Whether no cell beside the one that holds a position is blocked. Then no move of half a cell meets a wall.
    #[inline(always)]
    pub fn is_in_the_open(&self, at: Vec2) -> bool {
        self.locate(at).is_some_and(|(index, _)| {
            self.open_neighbours(index) == u8::MAX && self.weights().values()[index] != super::BLOCKED
        })
    }

    fn fits_large(&self, at: Vec2, radius: f32) -> bool {
        let radius = radius - TOLERANCE;
        let is_on_map = at.min_element() >= radius && (at + radius).cmple(self.size().as_vec2()).all();
        is_on_map && self.wall_points(at, radius).next().is_none()
    }

    /// The nearest point of each blocked cell that a body overlaps.
    fn wall_points(&self, at: Vec2, radius: f32) -> impl Iterator<Item = Vec2> {
        let cells = Cell::block(Cell::containing(at - radius), Cell::containing(at + radius));
        let nearest = move |cell: Cell| at.clamp(cell.centre() - 0.5, cell.centre() + 0.5);
        cells.filter(|&cell| !self.is_open(cell)).map(nearest).filter(move |point| point.distance(at) < radius)
    }

    fn large_pushed_clear(&self, at: Vec2, radius: f32) -> Vec2 {
        const MOST_PUSHES: usize = 8;
        if self.weight_at(at) == super::BLOCKED || 2.0 * (radius - TOLERANCE) > self.size().min_element() as f32 {
            return at;
        }
        let mut place = at;
        for _ in 0..MOST_PUSHES {
            let deepest =
                self.wall_points(place, radius).min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)));
            match deepest {
                Some(point) if !self.fits(place, radius) => {
                    place = point + (place - point).normalize_or_zero() * radius
                }
                _ => return place,
            }
        }
        // It is between walls that are too close. The middle of any gap is at a cell's centre, edge or corner.
        let halves = [vec2(0.0, 0.0), vec2(0.5, 0.0), vec2(0.0, 0.5), vec2(0.5, 0.5)];
        let room_in =
            |cell: Cell| halves.into_iter().map(|half| cell.centre() - half).find(|&own| self.fits(own, radius));
        self.nearest_where(at, |cell| room_in(cell).is_some()).and_then(room_in).unwrap_or(at)
    }

    fn pushed_off_walls(&self, index: usize, corner: Vec2, at: Vec2, radius: f32) -> Vec2 {
        let walls = !self.open_neighbours(index);
        let inset = |step: u8| if walls >> step & 1 == 1 { radius } else { 0.0 };
        let mut at = at.max(corner + vec2(inset(2), inset(3))).min(corner + 1.0 - vec2(inset(0), inset(1)));
        for step in (4..8).filter(|step| walls >> step & 1 == 1) {
            let tip = corner + vec2(STEPS[step].0.max(0) as f32, STEPS[step].1.max(0) as f32);
            if at.distance_squared(tip) < radius * radius {
                at = tip + (at - tip).normalize_or((corner + 0.5 - tip).normalize()) * radius;
            }
        }
        at
    }

    /// Whether a position is in a passage one cell wide.
    #[inline]
    pub fn is_passage(&self, at: Vec2) -> bool {
        let walls = self.locate(at).map_or(0, |(index, _)| !self.open_neighbours(index));
        walls & walls >> 2 & 0b11 != 0
    }

    /// Whether a whole body can go from one position to another in a straight line: a swept-disc test.
    #[doc(alias = "line of sight")]
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        if !self.fits(from, radius) || !self.fits(to, radius) {
            return false;
        }
        let (radius, is_steep) = (radius - TOLERANCE, (to.y - from.y).abs() > (to.x - from.x).abs());
        let [from, to] = [from, to].map(|end| if is_steep { end.yx() } else { end });
        let Some(way) = (to - from).try_normalize() else { return true };
        let (slope, reach) = (way.y / way.x, radius / way.x.abs() + 0.5 * (way.y / way.x).abs());
        let [first, last] = [from.x - radius * way.x.signum(), to.x + radius * way.x.signum()].map(|x| x as i32);
        // From the start, since a wall that is in the way is most often near it.
        (0..=(last - first).abs()).map(|done| first + done * way.x.signum() as i32).all(|x| {
            let middle = from.y + (x as f32 + 0.5 - from.x) * slope;
            ((middle - reach) as i32..=(middle + reach) as i32).all(|y| {
                self.is_open(if is_steep { Cell::new(y, x) } else { Cell::new(x, y) })
                    || !sweep_hits(Cell::new(x, y).centre() - from, way, from.distance(to), radius)
            })
        })
    }

    /// String pulling: the few corners that a body needs of a route, from `start` to the last cell's centre. A straight
    /// line between them never touches a wall, and never trades a road for the marsh beside it.
    #[doc(alias("string pulling", "string_pulled", "path smoothing"))]
    pub fn thinned(&self, start: Vec2, route: &[Cell], radius: f32) -> Vec<Vec2> {
        let points: Vec<Vec2> = std::iter::once(start).chain(route.iter().skip(1).map(|cell| cell.centre())).collect();
        let mut spent = vec![0.0; points.len()];
        for index in 1..points.len() {
            spent[index] = spent[index - 1] + f64::from(self.cost_along(points[index - 1], points[index]));
        }
        let joins = |from: usize, to: usize| {
            self.is_clear(points[from], points[to], radius)
                && self.cost_along(points[from], points[to]) <= COST_TOLERANCE * (spent[to] - spent[from]) as f32
        };
        let (mut corners, mut from, last) = (vec![start], 0, points.len() - 1);
        while from < last {
            // A galloping search for a far point that is in sight.
            let (mut to, mut stride) = (if joins(from, last) { last } else { from + 1 }, 1);
            while stride > 0 {
                let is_joined = to + stride <= last && joins(from, to + stride);
                (to, stride) = if is_joined { (to + stride, 2 * stride) } else { (to, stride / 2) };
            }
            corners.push(points[to]);
            from = to;
        }
        if route.len() == 1 && start != route[0].centre() {
            corners.push(route[0].centre());
        }
        corners
    }

    fn cost_along(&self, from: Vec2, to: Vec2) -> f32 {
        let samples = 2 * from.distance(to).ceil().max(1.0) as u32;
        let weight = |sample| u32::from(self.weight_at(from.lerp(to, (sample as f32 + 0.5) / samples as f32)));
        (0..samples).map(weight).sum::<u32>() as f32 * from.distance(to) / samples as f32
    }

    /// The index and the first corner of a position's cell. It truncates, since `floor` may be a library call.
    #[inline(always)]
    fn locate(&self, at: Vec2) -> Option<(usize, Vec2)> {
        let whole = at.as_ivec2();
        self.index(whole.into()).filter(|_| at.min_element() >= 0.0).map(|index| (index, whole.as_vec2()))
    }
}

/// Whether a body that goes `length` along `way` from the origin touches a cell, given that it does not at either end.
fn sweep_hits(cell: Vec2, way: Vec2, length: f32, radius: f32) -> bool {
    let (along, aside, half) = (cell.dot(way), cell.perp_dot(way).abs(), 0.5 * way.abs().element_sum());
    let brushes = |corner: Vec2| (0.0..=length).contains(&corner.dot(way)) && corner.perp_dot(way).abs() < radius;
    (aside < half && (0.0..=length).contains(&along))
        || [vec2(0.5, 0.5), vec2(-0.5, 0.5)].into_iter().any(|corner| brushes(cell + corner) || brushes(cell - corner))
}
