//! Formation movement: slots flow along a lane, and a flow field guides any unit that loses sight of its slot.

mod assign;
mod corridor;
mod free_space;
mod gathering;
mod halt;
mod lane;
mod member;
mod shape;

use assign::assign;
use fogline_map::map::Cell;
use glam::{FloatExt, Vec2};
use lane::Lane;
use member::{March, Plan};
use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};

use super::steering::RADIUS;
use super::{Digest, Order, Unit};
use crate::nav::{Costs, FlowField, Route};

pub(super) use gathering::{Company, Halts, Onward, gather};
pub(super) use halt::NearestCells;
pub use member::Member;
pub use shape::{Ranks, SPACING, Shape, Slot};

/// Slots move at this share of their slowest unit's pace, which leaves it some to catch up with.
const EASE: f32 = 0.93;
/// A unit that is farther than this from its slot is on its own, and is not waited for.
const STRAGGLING: f32 = 12.0;
/// However far behind they are, the march goes on at this share of its pace.
const CRAWL: f32 = 0.15;
/// The cells over which a unit's effort is averaged.
const EFFORT_OVER: f32 = 1.5;
/// In beats.
const STAGE_MARGIN: f64 = 30.0;
const FLOW_CELLS_AT_A_TIME: u64 = 512;

/// Units on their way together: those of one order, or one company of them if they were scattered.
#[derive(Clone, Serialize, Deserialize)]
pub struct Formation {
    order: Order,
    members: Vec<Member>,
    route: Vec<Cell>,
    lane: Lane,
    field: FlowField,
    /// How far the march has come. See [`lane`].
    beat: f64,
    /// How many more cells the flow field spreads over ahead of need.
    to_spread: u64,
    /// Beats in a step.
    tempo: Option<f32>,
    slowest: f32,
    facing: Vec2,
    radius: f32,
    /// Whether the ground or its members have changed, so that it should be planned again.
    pub(super) is_dirty: bool,
    /// Cells that have been opened, and may give it a better route.
    pub(super) opened: Vec<Cell>,
    pub(super) onward: Option<Onward>,
}

impl Formation {
    /// The company's route cuts no corners. Without `halts`, it has the target to itself.
    pub(super) fn new(
        costs: &Costs,
        units: &mut [Unit],
        company: Company,
        order: Order,
        halts: Option<Halts>,
    ) -> Option<Self> {
        let Company { ref ids, start, route: Route { cells: route, .. } } = company;
        let (ranks, goal) = (Ranks::new(order.shape, ids.len(), order.files), route.last()?.centre());
        let mut corners = costs.thinned(start, &route, free_space::CLEARANCE);
        let length: f32 = corners.array_windows().map(|[from, to]| from.distance(*to)).sum();
        if length < 1.0 {
            let faced = ids.iter().map(|&id| units[id].facing()).sum::<Vec2>().normalize_or(Vec2::X);
            corners = vec![goal - 0.04 * faced, goal];
        }
        let lane = Lane::new(free_space::FreeSpace::new(costs, &route, ranks.half_size().y), &corners, &ranks);
        let arriving = lane.section(lane.goal).forward;
        let Halts { places: halts, facing } = halts.unwrap_or_else(|| {
            let facing = order.facing.and_then(Vec2::try_normalize).unwrap_or(arriving);
            Halts { places: ranks.fitted(costs, goal, facing), facing }
        });
        let mut formation = Self {
            order,
            members: Vec::new(),
            field: FlowField::along(costs, &route)?,
            to_spread: (route.len() as u64 + u64::from(ranks.files())) * (12 + 2 * u64::from(ranks.files())),
            route,
            lane,
            beat: 0.0,
            tempo: None,
            slowest: ids.iter().map(|&id| units[id].kind().speed()).fold(f32::INFINITY, f32::min),
            facing,
            radius: halts.iter().map(|halt| halt.distance(goal)).fold(0.0, f32::max),
            is_dirty: false,
            opened: Vec::new(),
            onward: None,
        };
        // A way that is hardly longer than the formation is not worth wheeling for.
        if length < formation.radius * if facing.dot(arriving) < 0.9 { 2.0 } else { 0.7 } {
            formation.assign_directly(costs, &ranks, units, ids, &halts);
        } else {
            formation.form_up(costs, &ranks, units, ids, start);
            formation.assign_halts(costs, &ranks, &halts);
        }
        for (index, member) in formation.members.iter_mut().enumerate() {
            member.id = units[member.unit].id();
            units[member.unit].join_formation(index, order);
        }
        Some(formation)
    }

    /// Sends each unit straight to its place.
    fn assign_directly(&mut self, costs: &Costs, ranks: &Ranks, units: &[Unit], ids: &[usize], halts: &[Vec2]) {
        let turned = |place: Vec2| self.facing.with_y(-self.facing.y).rotate(place - halts[0]);
        let from: Vec<Vec2> = ids.iter().map(|&id| turned(units[id].position())).collect();
        let holders = assign(&from, &halts.iter().copied().map(turned).collect::<Vec<_>>(), ranks.files() as usize);
        for ((holder, &slot), &halt) in holders.into_iter().zip(ranks.slots()).zip(halts) {
            self.members.push_mut(Member::new(costs, &self.lane, ids[holder], slot)).halt = halt;
        }
    }

    /// Gives each unit a slot at the start of the lane.
    fn form_up(&mut self, costs: &Costs, ranks: &Ranks, units: &[Unit], ids: &[usize], start: Vec2) {
        let lane = &self.lane;
        // Not by a later part of the lane, which may pass on the other side of a wall.
        let locate = |at: Vec2| lane.locate(at, lane.start, lane.start + (1.5 * at.distance(start)) as usize + 2);
        let located: Vec<Vec2> = ids.iter().map(|&id| locate(units[id].position())).collect();
        let offsets: Vec<Vec2> = ranks.slots().iter().map(|slot| slot.offset).collect();
        let holders = assign(&located, &offsets, ranks.files() as usize);
        let slots = holders.iter().zip(ranks.slots());
        self.members = slots.map(|(&holder, &slot)| Member::new(costs, lane, ids[holder], slot)).collect();

        // The front rank forms where the foremost units stand, so that nobody has to step back.
        let front_rank = ranks.slots().iter().take_while(|slot| slot.rank == 0).count();
        let front = holders[..front_rank].iter().map(|&holder| located[holder].x).sum::<f32>() / front_rank as f32;
        let half_depth = f64::from(ranks.half_size().x / SPACING);
        self.beat = lane.beat_at(front).min(lane.beat_at(lane.start as f32) + 1.5 * half_depth + 1.0);
    }

    /// Gives each slot a place at the end. The first to come go the farthest, so that none has to push past another.
    fn assign_halts(&mut self, costs: &Costs, ranks: &Ranks, halts: &[Vec2]) {
        let turnings: Vec<(Vec2, f32)> = halts.iter().map(|&halt| self.turning_for(costs, halt)).collect();
        let (lane, offsets) = (&self.lane, ranks.slots().iter().map(|slot| slot.offset).collect::<Vec<_>>());
        let depths: Vec<Vec2> = turnings.iter().map(|&(turning, beyond)| turning + Vec2::X * beyond).collect();
        let holders = assign(&offsets, &depths, ranks.files() as usize);
        for ((index, &halt), (turning, _)) in holders.into_iter().zip(halts).zip(turnings) {
            let (member, station) = (&mut self.members[index], (turning.x as usize).min(lane.last()));
            // A slot with far to go to the side sets off sooner.
            let level = lane.passing(costs, station, member.slot());
            let sooner =
                lane.passing(costs, station.saturating_sub(level.place.distance(halt) as usize), member.slot());
            member.exit = if costs.is_clear(sooner.place, halt, RADIUS) { sooner.beat } else { level.beat };
            member.halt = halt;
        }
    }

    /// Where on the lane the way to a place turns off, and how much farther that is.
    fn turning_for(&mut self, costs: &Costs, place: Vec2) -> (Vec2, f32) {
        let beside = |place| {
            Some(self.lane.locate(place, self.lane.goal, usize::MAX))
                .filter(|&at| self.lane.is_beside(costs, place, at))
        };
        if let Some(located) = beside(place) {
            return (located, 0.0);
        }
        let cell = Cell::containing(place);
        while !self.field.reaches(cell) && !self.field.spread(costs, &mut { FLOW_CELLS_AT_A_TIME }) {}
        let mut crumbs = self.field.breadcrumbs(cell).zip(1..).step_by(2);
        let turning = crumbs.find_map(|(crumb, steps)| Some((beside(crumb.centre())?, steps as f32)));
        turning.unwrap_or((Vec2::X * self.lane.goal as f32, 0.0))
    }

    /// What it was told to do.
    pub fn order(&self) -> Order {
        self.order
    }

    /// The members that have not yet arrived.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.plan != Plan::Arrived)
    }

    /// The middle of the way that is left, a cell or so at a time.
    pub fn route(&self) -> impl Iterator<Item = Vec2> {
        let rear = self.members().filter(|member| self.beat < member.exit).map(|member| member.station).min();
        (rear.unwrap_or(usize::MAX)..=self.lane.goal).map(|station| self.lane.section(station).centre)
    }

    /// The flow field that all its units share. It covers the ground near the route, and spreads on demand.
    pub fn field(&self) -> &FlowField {
        &self.field
    }

    /// The way that it will face at the end.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// The last cell of its whole route.
    pub(super) fn goal(&self) -> Cell {
        self.onward.as_ref().map_or(self.field.goal(), |onward| onward.goal)
    }

    /// Whether its lane stops short of its target, and its front rank is about to turn off to halt there.
    pub(super) fn needs_next_stage(&self) -> bool {
        self.onward.is_some() && self.beat + STAGE_MARGIN >= self.members[0].exit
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
        self.is_dirty |= self.keep(units, |index, _| !is_leaving[index]);
    }

    /// Lets go of the units that the game has taken over. The rest leave gaps for them, since planning again at each would
    /// hold up a formation that is under attack.
    pub(super) fn release_steered(&mut self, units: &mut [Unit]) {
        self.keep(units, |_, unit| !unit.has_deserted);
    }

    /// Returns whether any has left.
    fn keep(&mut self, units: &mut [Unit], stays: impl Fn(usize, &Unit) -> bool) -> bool {
        let before = self.members.len();
        self.members.retain(|member| stays(member.unit, &units[member.unit]));
        if self.members.len() < before {
            for (index, member) in self.members.iter().enumerate() {
                units[member.unit].member = index;
            }
        }
        self.members.len() < before
    }

    /// Whether one that was read from a file is whole, on this map and among this many units.
    pub(super) fn fits(&self, costs: &Costs, units: usize) -> bool {
        self.lane.is_sound()
            && self.field.fits(costs)
            && self.members().next().is_some()
            && self.members.iter().all(|member| member.unit < units && member.station < self.lane.last())
    }

    /// Follows its units to their new indices, after others have been removed.
    pub(super) fn renumber(&mut self, moved_to: &[Option<usize>]) {
        for member in &mut self.members {
            member.unit = moved_to[member.unit].unwrap_or(member.unit);
        }
    }

    /// The order to replan it by. Near its end, so short a route would say nothing of which way to face.
    pub(super) fn order_for_replan(&self) -> Order {
        let is_near = self.route().count() as f32 <= 2.0 * self.radius + 2.0;
        if is_near && self.field.goal() == self.order.to { self.order.facing(self.facing) } else { self.order }
    }

    pub(super) fn on_cell_opened(&mut self, cell: Cell) {
        self.is_dirty |= self.will_pass(cell);
        self.opened.push(cell);
    }

    fn will_pass(&self, cell: Cell) -> bool {
        self.lane.passes(cell.centre(), self.members.iter().map(|member| member.station).min().unwrap_or(0))
    }

    pub(super) fn on_cell_blocked(&mut self, costs: &Costs, cell: Cell) {
        self.is_dirty |=
            self.will_pass(cell) || self.members.iter().any(|member| member.halt.distance(cell.centre()) < 1.5);
        if self.field.reaches(cell) && !self.is_dirty {
            match FlowField::along(costs, &self.route) {
                Some(field) => self.field = field,
                None => self.is_dirty = true,
            }
        }
        self.members.iter_mut().for_each(Member::look_now);
    }

    /// Moves the slots on, and sets each unit's wish. Spreading the flow field takes from the budget `work`.
    pub(super) fn step(&mut self, costs: &Costs, units: &mut [Unit], work: &mut u64) {
        let Self { beat, slowest, facing, radius, .. } = *self;
        let tempo = self.tempo.unwrap_or_else(|| 0.5 * slowest * units[self.members[0].unit].body.pace / SPACING);
        let march = March { costs, lane: &self.lane, field: &self.field, beat, tempo, slowest, facing, radius };
        let (mut effort, mut lags, mut worst_lag, mut count) = (0.0f32, 0.0, 0.0f32, 0);
        let (mut lost, mut blocked, mut latest, mut any_waits) = (Vec::new(), Vec::new(), (2.0, None), false);
        for index in 0..self.members.len() {
            // Units are stored in another order than their slots, so the hardware cannot predict these loads.
            if let Some(later) = self.members.get(index + 8) {
                prefetch_index(&*units, later.unit);
            }
            let member = &mut self.members[index];
            if member.plan == Plan::Arrived {
                continue;
            }
            let unit = &mut units[member.unit];
            member.advance_slot(&march);
            member.guide(&march, unit);
            if let Plan::Lost(cell) = member.plan {
                lost.push((index, cell));
            }
            blocked.extend(unit.body.blocker.map(|other| (index, other as usize)));
            if beat < member.exit {
                let is_early = member.plan == Plan::Wait || member.along(beat) < 0.0;
                let lag = if is_early { 0.0 } else { unit.position().distance(member.place) };
                let section = march.lane.section(member.station);
                // A slot that steps round an obstacle does not hold up the rest.
                let stride = member.stride.length().min(1.3 * member.stride.dot(section.forward).abs());
                let share = if member.effort == 0.0 { 1.0 } else { stride * tempo / EFFORT_OVER };
                member.effort = member.effort.lerp(stride / unit.body.pace, share.min(1.0));
                effort = effort.max(member.effort);
                (lags, count) = (lags + lag.min(STRAGGLING), count + 1);
                worst_lag = worst_lag.max(if lag < STRAGGLING { lag } else { 0.0 });
                latest = if lag > latest.0 { (lag, Some(index)) } else { latest };
                any_waits |= member.plan == Plan::Wait;
            }
        }
        let readiness = (1.0 - 0.3 * (lags / count.max(1) as f32 - 0.3)).min(1.0 - 0.1 * (worst_lag - 1.0));
        let wanted = (EASE * readiness.clamp(CRAWL, 1.0) / effort).min(0.5);
        // Exponential smoothing: it speeds up gently, and slows down faster.
        let tempo = self.tempo.map_or(wanted, |tempo| tempo.lerp(wanted, if wanted < tempo { 0.12 } else { 0.05 }));
        (self.tempo, self.beat) = (Some(tempo), self.beat + f64::from(tempo));
        for (index, other) in blocked {
            self.swap_with_blocker(costs, units, index, other);
        }
        if any_waits && let Some(index) = latest.1 {
            self.swap_with_waiting(costs, units, index);
        }
        self.spread_field(costs, &lost, work);
    }

    /// Swaps two units' slots, if one is in the other's way and is better placed for that one's slot.
    fn swap_with_blocker(&mut self, costs: &Costs, units: &mut [Unit], index: usize, blocker: usize) {
        let other = units[blocker].member;
        let (behind, Some(ahead)) = (&self.members[index], self.members.get(other)) else { return };
        if ahead.unit != blocker || behind.plan == Plan::Arrived {
            return;
        }
        let [back, front] = [behind.unit, ahead.unit].map(|id| units[id].position());
        let sees = |from, to| costs.is_clear(from, to, RADIUS);
        let is_better = match (behind.plan, self.beat < behind.exit && self.beat < ahead.exit) {
            (_, true) if ahead.plan == Plan::Wait => behind.along(self.beat) > ahead.along(self.beat) + 0.5,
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
            self.swap(units, index, other);
        }
    }

    /// Gives a slot whose unit is far behind to one that waits close by it.
    fn swap_with_waiting(&mut self, costs: &Costs, units: &mut [Unit], index: usize) {
        let (late, at) = (&self.members[index], |member: &Member| units[member.unit].position());
        let is_spare = |member: &Member| member.plan == Plan::Wait && member.along(self.beat) < late.along(self.beat);
        let spare = self.members.iter().enumerate().filter(|(_, member)| is_spare(member));
        let nearest =
            spare.map(|(other, member)| (at(member).distance(late.place), other)).min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((distance, other)) = nearest
            && distance + 1.0 < at(late).distance(late.place)
            && costs.is_clear(at(&self.members[other]), late.place, RADIUS)
        {
            self.swap(units, index, other);
        }
    }

    fn swap(&mut self, units: &mut [Unit], a: usize, b: usize) {
        for (index, unit) in [(a, self.members[b].unit), (b, self.members[a].unit)] {
            let member = &mut self.members[index];
            (member.unit, member.id, member.plan) = (unit, units[unit].id(), Plan::ToSlot);
            member.look_now();
            units[unit].join_formation(index, self.order);
        }
    }

    fn spread_field(&mut self, costs: &Costs, lost: &[(usize, Cell)], work: &mut u64) {
        for &(index, cell) in lost {
            while !self.field.reaches(cell) && *work > 0 && !self.is_dirty {
                // If the field can spread no farther, an obstacle has cut the unit off.
                self.is_dirty = self.field.spread(costs, &mut { FLOW_CELLS_AT_A_TIME }) && !self.field.reaches(cell);
                *work = work.saturating_sub(FLOW_CELLS_AT_A_TIME);
            }
            if self.field.reaches(cell) {
                self.members[index].look_now();
            }
        }
        let share = self.to_spread.min(*work / 8).min(FLOW_CELLS_AT_A_TIME);
        self.field.spread(costs, &mut { share });
        (self.to_spread, *work) = (self.to_spread - share, *work - share);
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let digest = self.order.digest(digest).and(self.beat.to_bits());
        let digest = digest.and(self.tempo.unwrap_or(0.0).to_bits()).and(self.is_dirty);
        self.members.iter().fold(digest, |digest, member| {
            let waypoint = member.waypoint().unwrap_or_default();
            digest.and(member.unit as u64).and_point(member.place).and_point(member.halt).and_point(waypoint)
        })
    }
}
