//! A unit's state, and what it does outside a formation: following a path, standing, and returning to its post.

use fogline_map::map::{Cell, Lattice};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::path_follower::PathFollower;
use super::steering::{RADIUS, along_walls, arrive, seek};
use super::{Body, Crowd, Digest, Kind, Order};
use crate::nav::{Costs, Route};

// Waits are counted in the cells that a unit could have walked, so that they suit any speed.
/// A unit that has made way returns to its post after this long undisturbed, unless that is too far.
const RETURN_DELAY: f32 = 2.0;
const FARTHEST_RETURN: f32 = 6.0;
/// A unit that others keep from its place starts to accept a nearby one after this long.
const PERSISTENCE: f32 = 4.0;

/// What a unit is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Activity {
    /// It has no order. It makes way for others, and then goes back.
    Idle,
    /// It walks alone.
    Moving,
    /// It is on the way to its slot, or waits for that to come by.
    Forming,
    /// It is in its slot.
    Marching,
    /// It cannot see its slot, and follows the breadcrumbs.
    Detouring,
    /// The game [steers](super::World::steer) it.
    Steered,
}

/// What a game has a unit do, in place of an order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Steering {
    /// It walks straight at a place, round other units and along walls.
    Towards(Vec2),
    /// It faces this way, and makes way for nobody.
    StandFast(Vec2),
    /// It faces this way, and is idle again.
    Rest(Vec2),
}

impl Activity {
    /// Its name in a trace.
    pub fn name(self) -> &'static str {
        ["idle", "moving", "forming", "marching", "detouring", "steered"][self as usize]
    }
}

/// One soldier, worker or monster.
// The fields that every step reads come first, to share cache lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C)]
pub struct Unit {
    pub(super) body: Body,
    /// A [`SavedWorld`](super::SavedWorld) keeps it by name.
    #[serde(skip)]
    pub(super) kind: Kind,
    activity: Activity,
    lattice: Lattice,
    facing: Vec2,
    pub(super) previous: Vec2,
    /// The cell that its sight is counted from.
    pub(super) sees_from: Cell,
    /// Whether its path must be planned again, and whether it must stand until then.
    pub(super) is_dirty: bool,
    pub(super) is_held: bool,
    /// Whether it has been steered since the formations last let go of such units.
    pub(super) has_deserted: bool,
    /// Its index in its formation, if it has one.
    pub(super) member: usize,
    /// The number of its last order, if that was for several companies. They are planned again and saved as one.
    pub(super) gathering: Option<u64>,
    /// The number of the job that will plan its order, while that is in the backlog.
    pub(super) awaits: Option<u64>,
    order: Option<Order>,
    pub(super) aim: Cell,
    path: PathFollower,
    /// Where it stands when it is left in peace.
    post: Vec2,
    /// How near it has come to where it is going, and how long it has waited since.
    nearest: f32,
    waited: f32,
    /// How long it has stood overlapping another.
    pub(super) cramped: f32,
    pub(super) id: usize,
    pub(super) team: u8,
}

impl AsMut<Body> for Unit {
    fn as_mut(&mut self) -> &mut Body {
        &mut self.body
    }
}

impl Unit {
    /// Half the width of an ordinary unit's body.
    pub const RADIUS: f32 = RADIUS;

    pub(super) fn new(lattice: Lattice, kind: Kind, position: Vec2, facing: Vec2) -> Self {
        let body = Body::at(position).with_radius(kind.radius());
        Self {
            body,
            id: 0,
            team: 0,
            previous: position,
            sees_from: lattice.ground_cell(position),
            member: usize::MAX,
            gathering: None,
            awaits: None,
            is_dirty: false,
            is_held: false,
            has_deserted: false,
            lattice,
            kind,
            facing,
            activity: Activity::Idle,
            order: None,
            aim: Cell::default(),
            path: PathFollower::new(if lattice == Lattice::Square { body.radius_at_walls() } else { RADIUS }),
            post: position,
            nearest: f32::INFINITY,
            waited: 0.0,
            cramped: 0.0,
        }
    }

    /// Its id. Ids count up from 0, stay the same as others are removed, and are never used again.
    pub fn id(&self) -> usize {
        self.id
    }

    /// The team that owns it.
    pub fn team(&self) -> u8 {
        self.team
    }

    /// Whether it needs routes of its own. Only square cells know of sizes.
    pub(super) fn is_wide(&self) -> bool {
        self.path.is_wide()
    }

    /// Where it is after the last tick.
    pub fn position(&self) -> Vec2 {
        self.body.position
    }

    /// Where to draw it: the interpolation of its last two positions, `blend` of the way through the tick.
    #[doc(alias = "interpolated")]
    pub fn blended(&self, blend: f32) -> Vec2 {
        self.previous + (self.position() - self.previous) * blend
    }

    /// The cell that it is in.
    #[inline]
    pub fn cell(&self) -> Cell {
        match self.lattice {
            // No position is negative, and `floor` may be a call.
            Lattice::Square => self.position().as_ivec2().into(),
            _ => self.lattice.ground_cell(self.position()),
        }
    }

    /// The way that it looks, of length 1.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// What sort of unit it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// What it is doing.
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// The order that it is carrying out, if any.
    pub fn order(&self) -> Option<Order> {
        self.order
    }

    /// The cell that it was sent to. Where a group cannot march in formation, its order is for a free cell near that.
    pub fn aim(&self) -> Option<Cell> {
        self.order.map(|_| self.aim)
    }

    /// While it walks alone, the cells whose centres it has yet to pass.
    pub fn route(&self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator {
        self.path.cells.iter().rev().copied()
    }

    fn begin(&mut self, activity: Activity, order: Option<Order>) {
        (self.activity, self.order, self.member) = (activity, order, usize::MAX);
        (self.is_dirty, self.is_held, self.nearest, self.waited) = (false, false, f32::INFINITY, 0.0);
        (self.cramped, self.awaits) = (0.0, None);
        self.aim = order.map_or(self.aim, |order| order.to);
        (self.body.is_meek, self.body.is_unstoppable) = (false, false);
        if activity != Activity::Moving {
            self.path.cells.clear();
        }
    }

    /// Sets out alone, on a route from its own cell.
    pub(super) fn set_out(&mut self, costs: &Costs, order: Order, route: Vec<Cell>) {
        self.begin(Activity::Moving, Some(order));
        self.post = self.path.place(self.lattice, route[route.len() - 1]);
        self.path.follow(costs, self.position(), route);
    }

    /// Sets out as one of those that were given `order`. If another has its target, its own order is for the end of its route.
    pub(super) fn set_out_for(&mut self, costs: &Costs, order: Order, is_displaced: bool, route: Route) {
        let aim = if self.order.is_some_and(|last| last.to == order.to) { self.aim } else { order.to };
        self.set_out(costs, if is_displaced { Order { to: route.goal(), ..order } } else { order }, route.cells);
        (self.gathering, self.aim) = (None, aim);
    }

    /// Sets off with no route yet.
    pub(super) fn await_plan(&mut self, order: Order, job: u64) {
        self.begin(Activity::Moving, Some(order));
        (self.awaits, self.gathering) = (Some(job), None);
        // Between cells that are not square it must finish its step, since nothing keeps it out of the walls.
        let next = self.path.cells.last().copied().filter(|_| self.lattice != Lattice::Square);
        self.path.cells = next.into_iter().collect();
    }

    #[inline]
    pub(super) fn steer(&mut self, steering: Steering) {
        if self.activity != Activity::Steered {
            self.begin(Activity::Steered, None);
            (self.gathering, self.has_deserted) = (None, true);
        }
        let at = self.position();
        match steering {
            Steering::Towards(place) if place.is_finite() => (self.post, self.body.is_unstoppable) = (place, false),
            Steering::Towards(_) => {}
            Steering::StandFast(way) => {
                (self.post, self.facing, self.body.is_unstoppable) = (at, way.normalize_or(self.facing), true);
            }
            Steering::Rest(way) => self.stand(at, way.normalize_or(self.facing)),
        }
    }

    /// Sets its wish with no route, while it is steered or awaits one.
    #[inline]
    pub(super) fn head_on(&mut self, costs: &Costs) {
        let (at, to) = (self.position(), self.order.map_or(self.post, |order| order.to.centre()));
        if self.body.is_unstoppable {
            self.body.wish = Vec2::ZERO;
        } else {
            self.body.wish = along_walls(costs, at, seek(at, to, self.body.pace), self.body.radius_at_walls());
            self.facing = (to - at).normalize_or(self.facing);
        }
    }

    /// While it awaits a route over cells that are not square, takes the step that leads nearest to its target.
    pub(super) fn step_greedily(&mut self, costs: &Costs) {
        let (here, lattice) = (self.cell(), self.lattice);
        if let (Some(order), []) = (self.order, &self.path.cells[..]) {
            let gap = |cell: &Cell| lattice.length(lattice.ground_centre(order.to) - lattice.ground_centre(*cell));
            let best = costs.steps_from(here).chain([here]).min_by(|a, b| gap(a).total_cmp(&gap(b)));
            self.path.follow(costs, self.position(), [here].into_iter().chain(best).collect());
        }
    }

    pub(super) fn join_formation(&mut self, member: usize, order: Order) {
        self.begin(Activity::Forming, Some(order));
        self.member = member;
    }

    /// Ends its order. It keeps its index in its formation, which may still want it to swap.
    pub(super) fn stand(&mut self, post: Vec2, facing: Vec2) {
        let member = self.member;
        self.begin(Activity::Idle, None);
        (self.member, self.post, self.facing, self.body.wish) = (member, post, facing, Vec2::ZERO);
    }

    /// Gives up its order where it is. One that may be between two walls' corners goes on to its cell's centre.
    pub(super) fn halt(&mut self, costs: &Costs) {
        if self.activity == Activity::Moving && !self.is_wide() {
            self.set_out(costs, Order::to(self.cell()), vec![self.cell()]);
        } else {
            self.stand(self.position(), self.facing);
        }
    }

    /// Marks its path as dirty if a cell beside it has been blocked, or any cell opened.
    pub(super) fn on_cell_changed(&mut self, cell: Cell, is_blocked: bool) {
        let reach = if self.is_wide() { self.body.radius as i32 + 2 } else { 1 };
        let is_beside =
            |other: &Cell| (self.lattice.axial(*other) - self.lattice.axial(cell)).abs().max_element() <= reach;
        self.is_held |= is_blocked && self.path.cells.iter().chain([&self.cell()]).any(is_beside);
        self.is_dirty |= self.activity == Activity::Moving && (self.is_held || !is_blocked);
        if self.awaits.is_some() {
            self.path.cells.clear();
            (self.is_held, self.is_dirty) = (false, false);
        }
    }

    pub(super) fn teleport(&mut self, position: Vec2) {
        self.body.position = position;
        if self.activity == Activity::Idle {
            self.post = position;
        }
    }

    /// Sets its wish in a formation.
    #[inline]
    pub(super) fn stride(&mut self, wish: Vec2, facing: Vec2, activity: Activity) {
        (self.body.wish, self.facing, self.activity) = (wish, facing, activity);
    }

    /// Whether others have kept it from a place `gap` away for so long that where it is will do. It never settles for
    /// more than `farthest`.
    pub(super) fn is_crowded_out(&mut self, gap: f32, farthest: f32) -> bool {
        if gap < self.nearest - 0.1 {
            (self.nearest, self.waited) = (gap, 0.0);
        } else if self.body.was_jostled {
            self.waited += self.body.pace;
        }
        self.waited > PERSISTENCE && gap < farthest.min(0.1 * self.waited + 0.4)
    }

    /// Sets its wish while it walks alone, and gives where that leads.
    pub(super) fn walk(&mut self, costs: &Costs, budget: f32) -> Vec2 {
        let at = self.position();
        let was_moved = self.body.was_jostled || self.body.moved.distance(self.body.wish) > 1e-3;
        if self.lattice == Lattice::Square && was_moved && !self.is_held && !self.path.rejoin(costs, at) {
            (self.is_dirty, self.is_held) = (true, true);
        }
        self.body.is_unstoppable = self.lattice == Lattice::Square && self.path.cuts_a_corner(costs, at);
        let to = if self.is_held { at } else { self.path.advance(costs, at, budget) };
        let length = self.lattice.length(to - at);
        self.facing = if length > 1e-5 { (to - at) / length } else { self.facing };
        (self.body.wish, self.body.pace) = (to - at, self.body.pace.max(length));
        to
    }

    /// Ends a walk that has reached its last cell, or as near as the others allow.
    pub(super) fn end_walk(&mut self, is_exact: bool) {
        let gap = self.position().distance(self.post);
        let room = 2.0 + 0.5 * (self.waited / PERSISTENCE).sqrt() + 4.0 * (self.body.radius_at_walls() - RADIUS);
        if self.path.cells.is_empty() && is_exact {
            self.body.position = self.post;
        }
        if self.path.cells.is_empty() || self.path.cells.len() < 12 && self.is_crowded_out(gap, room) {
            let facing = self.order.and_then(|order| order.facing).map(|way| way / self.lattice.length(way));
            self.stand(self.post, facing.filter(|way| way.is_finite()).unwrap_or(self.facing));
        }
    }

    /// Sets its wish while it is idle: to go back to its post, once those that it made way for have gone by.
    #[inline]
    pub(super) fn rest(&mut self, costs: &Costs, crowd: &Crowd, id: usize) {
        let (at, was_returning) = (self.position(), self.body.is_meek);
        (self.body.wish, self.body.is_meek) = (Vec2::ZERO, false);
        self.cramped = if self.body.is_cramped { self.cramped + self.body.pace } else { 0.0 };
        if at.distance(self.post) < if was_returning { 1e-3 } else { 0.05 } {
            self.waited = 0.0;
            return;
        }
        self.waited = if self.body.was_jostled && !was_returning { 0.0 } else { self.waited + self.body.pace };
        if self.waited < RETURN_DELAY {
            return;
        }
        // Whoever is on its post may be about to go back too.
        if self.waited > RETURN_DELAY + 3.0 * FARTHEST_RETURN
            || at.distance(self.post) > FARTHEST_RETURN
            || !costs.is_clear(at, self.post, self.body.radius_at_walls())
        {
            self.post = at;
        } else if !crowd.is_taken(self.post, 2.0 * RADIUS + 0.03, id) {
            (self.body.wish, self.body.is_meek) = (arrive(at, self.post, 0.6 * self.body.pace), true);
        }
    }

    /// Whether it has overlapped another for so long that it should look for other ground.
    pub(super) fn is_wedged(&self) -> bool {
        self.cramped > 2.0 * PERSISTENCE
    }

    /// Whether one that was read from a file can be on this map.
    pub(super) fn fits(&self, costs: &Costs) -> bool {
        self.lattice == costs.lattice() && self.position().is_finite() && self.cell().is_within(costs.size())
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let points = [self.position(), self.facing, self.post, self.body.moved];
        let digest = points.into_iter().fold(digest, Digest::and_point).and_point(Vec2::new(self.waited, self.cramped));
        let digest = self
            .kind
            .digest(if self.team == 0 { digest } else { digest.and(self.team) })
            .and(self.activity as u8)
            .and(self.path.cells.len() as u64);
        self.route().fold(self.order.map_or(digest, |order| order.digest(digest)), Digest::and_cell)
    }
}
