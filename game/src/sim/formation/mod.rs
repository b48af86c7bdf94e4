//! Units that march together: a lane for their slots to follow, and breadcrumbs for any that lose sight of theirs.

mod assign;
mod halt;
mod lane;
mod member;
mod shape;
mod survey;

use fogline_engine::Cell;
use fogline_engine::glam::{FloatExt, Vec2};
pub(super) use halt::Flood;
pub use member::Member;
pub use shape::{Ranks, SPACING, Shape, Slot};

use super::{Digest, Order, Unit};
use crate::nav::{Costs, FlowField};
use assign::assign;
use lane::Lane;
use member::{March, Plan};

/// Slots move at this share of their slowest unit's pace, which leaves it some to catch up with.
const EASE: f32 = 0.93;
/// A unit that is farther than this from its slot is on its own, and is not waited for.
const STRAGGLING: f32 = 12.0;
/// However far behind they are, the march goes on at this share of its pace.
const CRAWL: f32 = 0.15;

/// The units of one order, on their way.
pub struct Formation {
    order: Order,
    members: Vec<Member>,
    route: Vec<Cell>,
    lane: Lane,
    field: FlowField,
    /// How far the march has come. See [`lane`].
    beat: f64,
    tempo: f32,
    slowest: f32,
    facing: Vec2,
    radius: f32,
    /// Whether the ground or its members have changed, so that it should be planned again.
    pub(super) is_stale: bool,
}

impl Formation {
    /// For the units `ids`, whose centre is at `start`, in the first cell of a route that cuts no corners.
    pub(super) fn new(
        costs: &Costs,
        units: &mut [Unit],
        ids: &[usize],
        order: Order,
        start: Vec2,
        route: Vec<Cell>,
    ) -> Option<Self> {
        let ranks = Ranks::new(order.shape, ids.len(), order.files);
        let (files, radius, goal) = (ranks.files() as usize, ranks.half_size().length(), route.last()?.centre());
        let mut corners = costs.thinned(start, &route, survey::CLEARANCE);
        let length: f32 = corners.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let faced = ids.iter().map(|&id| units[id].facing()).sum::<Vec2>().normalize_or(Vec2::X);
        if length < 1.0 {
            corners = vec![goal - 0.04 * faced, goal];
        }
        let lane = Lane::new(costs, &corners, &ranks);
        let arriving = lane.section(lane.goal).forward;
        let facing = order.facing.and_then(Vec2::try_normalize).unwrap_or(arriving);
        let halts = ranks.fitted(costs, goal, facing);

        let located = |&id: &usize| {
            let at = units[id].position();
            // Not by a later part of the lane, which may pass on the other side of a wall.
            lane.locate(at, lane.start + (1.5 * at.distance(start)) as usize + 2)
        };
        // So short a way is not worth wheeling for: each goes straight to its place.
        let is_shuffle = length < radius * if facing.dot(arriving) < 0.9 { 2.0 } else { 0.5 };
        let relative = |place: Vec2| facing.with_y(-facing.y).rotate(place - goal);
        let offsets: Vec<Vec2> = ranks.slots().iter().map(|slot| slot.offset).collect();
        let standing: Vec<Vec2> = match is_shuffle {
            true => ids.iter().map(|&id| relative(units[id].position())).collect(),
            false => ids.iter().map(located).collect(),
        };
        let holders = assign(&standing, &offsets, files);
        let arrivals: Vec<Vec2> = match is_shuffle {
            true => holders.iter().map(|&holder| standing[holder]).collect(),
            false => ranks.placed(goal, arriving).map(relative).collect(),
        };
        let slots = holders.iter().zip(ranks.slots());
        let mut members: Vec<_> = slots.map(|(&holder, &slot)| Member::new(costs, &lane, ids[holder], slot)).collect();
        for (&halt, index) in
            halts.iter().zip(assign(&arrivals, &halts.iter().copied().map(relative).collect::<Vec<_>>(), files))
        {
            let member = &mut members[index];
            member.halt = halt;
            if !is_shuffle {
                member.exit = exit(costs, &lane, member);
            }
        }
        for (index, member) in members.iter().enumerate() {
            units[member.unit].enlist(index, order);
        }

        // The front rank forms where the foremost units stand, so that nobody has to step back.
        let front_rank = ranks.slots().iter().take_while(|slot| slot.rank == 0).count();
        let front = holders[..front_rank].iter().map(|&holder| standing[holder].x).sum::<f32>() / front_rank as f32;
        let half_depth = f64::from(ranks.half_size().x / SPACING);
        let beat = lane.beat_at(front).min(lane.beat_at(lane.start as f32) + 1.5 * half_depth + 1.0);
        let slowest = ids.iter().map(|&id| units[id].kind().speed()).fold(1.0, f32::min);
        let (field, tempo, is_stale) = (FlowField::along(costs, &route)?, f32::NAN, false);
        Some(Self { order, members, route, lane, field, beat, tempo, slowest, facing, radius, is_stale })
    }

    /// What it was told to do.
    pub fn order(&self) -> Order {
        self.order
    }

    /// Those that have not yet arrived.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.plan != Plan::Arrived)
    }

    /// The middle of the way that is left, a cell or so at a time.
    pub fn route(&self) -> impl Iterator<Item = Vec2> {
        let rear = self.members().filter(|member| self.beat < member.exit).map(|member| member.station).min();
        (rear.unwrap_or(usize::MAX)..=self.lane.goal).map(|station| self.lane.section(station).centre)
    }

    /// The breadcrumbs that all its units share. They spread only as far as some unit needs them.
    pub fn field(&self) -> &FlowField {
        &self.field
    }

    /// The way that it will face at the end.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// All its units, those that have arrived too.
    pub(super) fn ids(&self) -> Vec<usize> {
        self.members.iter().map(|member| member.unit).collect()
    }

    /// Whether every slot has reached its place, and the units are close behind.
    pub(super) fn is_closing(&self, units: &[Unit]) -> bool {
        self.members()
            .all(|member| self.beat >= member.exit && units[member.unit].position().distance(member.halt) < 2.0)
    }

    /// Lets go of the units that have other orders. The rest will close ranks.
    pub(super) fn release(&mut self, units: &mut [Unit], is_leaving: &[bool]) {
        let before = self.members.len();
        self.members.retain(|member| !is_leaving[member.unit]);
        if self.members.len() < before {
            self.members.iter().enumerate().for_each(|(index, member)| units[member.unit].member = index);
            self.is_stale = true;
        }
    }

    /// Takes note of a cell that has been blocked.
    pub(super) fn avoid(&mut self, costs: &Costs, cell: Cell) {
        let rear = self.members.iter().map(|member| member.station).min().unwrap_or(0);
        self.is_stale |= self.lane.passes(cell.centre(), rear)
            || self.members.iter().any(|member| member.halt.distance(cell.centre()) < 1.5);
        if self.field.reaches(cell) && !self.is_stale {
            match FlowField::along(costs, &self.route) {
                Some(field) => self.field = field,
                None => self.is_stale = true,
            }
        }
        self.members.iter_mut().for_each(Member::look_again);
    }

    /// Moves the slots on, and sets each unit's wish. Breadcrumbs that are missing take from `work`.
    pub(super) fn step(&mut self, costs: &Costs, units: &mut [Unit], work: &mut u64) {
        let Self { beat, slowest, facing, radius, .. } = *self;
        let tempo = if self.tempo.is_nan() { 0.0 } else { self.tempo };
        let march = March { costs, lane: &self.lane, field: &self.field, beat, tempo, slowest, facing, radius };
        let (mut effort, mut lags, mut worst_lag, mut count) = (0.0f32, 0.0, 0.0f32, 0);
        let (mut lost, mut blocked) = (Vec::new(), Vec::new());
        for (index, member) in self.members.iter_mut().enumerate().filter(|(_, member)| member.plan != Plan::Arrived) {
            let unit = &mut units[member.unit];
            member.advance_slot(&march);
            member.guide(&march, unit);
            if let Plan::Lost(cell) = member.plan {
                lost.push((index, cell));
            }
            blocked.extend(unit.body.blocker.map(|other| (index, other as usize)));
            if beat < member.exit {
                let lag = if member.plan == Plan::Wait { 0.0 } else { unit.position().distance(member.place) };
                let section = march.lane.section(member.station);
                // A slot that steps round an obstacle does not hold up the rest.
                let stride = member.stride.length().min(1.3 * member.stride.dot(section.forward).abs());
                effort = effort.max(stride / unit.body.pace);
                (lags, count) = (lags + lag.min(STRAGGLING), count + 1);
                worst_lag = worst_lag.max(if lag < STRAGGLING { lag } else { 0.0 });
            }
        }
        let readiness = (1.0 - 0.3 * (lags / count.max(1) as f32 - 0.3)).min(1.0 - 0.1 * (worst_lag - 1.0));
        let wanted = (EASE * readiness.clamp(CRAWL, 1.0) / effort).min(0.5);
        // It gathers pace gently, and checks it sooner.
        self.tempo = if self.tempo.is_nan() {
            wanted
        } else {
            self.tempo.lerp(wanted, if wanted < tempo { 0.12 } else { 0.05 })
        };
        self.beat += f64::from(self.tempo);
        blocked.into_iter().for_each(|(index, other)| self.untangle(costs, units, index, other));
        self.lay_breadcrumbs(costs, &lost, work);
    }

    /// Swaps two units' slots, if one is in the other's way and is better placed for that one's slot.
    fn untangle(&mut self, costs: &Costs, units: &mut [Unit], index: usize, blocker: usize) {
        let other = units[blocker].member;
        let Ok([behind, ahead]) = self.members.get_disjoint_mut([index, other]) else { return };
        if ahead.unit != blocker || behind.plan == Plan::Arrived {
            return;
        }
        let [back, front] = [behind.unit, ahead.unit].map(|id| units[id].position());
        let sees = |from, to| costs.is_clear(from, to, super::steering::RADIUS);
        let is_better = match (behind.plan, self.beat < behind.exit && self.beat < ahead.exit) {
            (Plan::ToSlot, _) => {
                (front - back).dot(behind.place - ahead.place) > 0.3
                    && sees(back, ahead.place)
                    && sees(front, behind.place)
            }
            (Plan::ToCrumb(_), true) => {
                behind.along(self.beat) > ahead.along(self.beat) + 1.0
                    && (front - back).dot(units[blocker].body.wish) >= 0.0
            }
            _ => false,
        };
        if is_better {
            std::mem::swap(&mut behind.unit, &mut ahead.unit);
            for (index, member) in [(index, behind), (other, ahead)] {
                member.plan = Plan::ToSlot;
                member.look_again();
                units[member.unit].enlist(index, self.order);
            }
        }
    }

    fn lay_breadcrumbs(&mut self, costs: &Costs, lost: &[(usize, Cell)], work: &mut u64) {
        const AT_A_TIME: u64 = 512;
        for &(index, cell) in lost {
            while !self.field.reaches(cell) && *work > 0 && !self.is_stale {
                // If they can spread no farther, an obstacle has cut the unit off.
                self.is_stale = self.field.spread(costs, &mut { AT_A_TIME }) && !self.field.reaches(cell);
                *work = work.saturating_sub(AT_A_TIME);
            }
            if self.field.reaches(cell) {
                self.members[index].look_again();
            }
        }
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let digest =
            self.order.digest(digest).and(self.beat.to_bits()).and(self.tempo.max(0.0).to_bits()).and(self.is_stale);
        self.members.iter().fold(digest, |digest, member| {
            let waypoint = member.waypoint().unwrap_or_default();
            digest.and(member.unit as u64).and_point(member.place).and_point(member.halt).and_point(waypoint)
        })
    }
}

/// When a slot leaves the lane for its place: a little before it comes level with that.
fn exit(costs: &Costs, lane: &Lane, member: &Member) -> f64 {
    let located = lane.locate(member.halt, usize::MAX);
    let is_beside = lane.is_beside(costs, member.halt, located);
    let station = if is_beside { (located.x as usize).min(lane.last()) } else { lane.goal };
    let level = lane.passing(costs, station, member.slot());
    let early = if is_beside { level.place.distance(member.halt) as usize } else { 0 };
    let sooner = lane.passing(costs, station.saturating_sub(early), member.slot());
    if costs.is_clear(sooner.place, member.halt, super::steering::RADIUS) { sooner.beat } else { level.beat }
}
