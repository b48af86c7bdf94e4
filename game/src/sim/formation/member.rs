//! A member of a formation: it steers to its moving slot, or follows the flow field while that is out of sight.

use fogline_map::map::Cell;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::lane::{Lane, Passing};
use super::shape::Slot;
use crate::nav::{Costs, FlowField};
use crate::sim::steering::{RADIUS, arrive, avoid_walls, seek};
use crate::sim::{Activity, Unit};

/// Within this of its slot, a unit is marching in it.
const IN_SLOT: f32 = 0.4;
/// No wall fits between a unit and a slot this near.
const WITHIN_REACH: f32 = 0.8;
/// A unit this far from its slot closes the gap at its full pace.
const SLACK: f32 = 0.5;
/// Steps between a unit's line-of-sight checks, when its slot is near.
const LOOK_EVERY: u16 = 8;
/// How many breadcrumbs ahead a unit looks.
const CRUMBS_AHEAD: usize = 32;

/// A slot on its way, and the unit that has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    /// Its unit's index, and that one's stable id.
    pub(in crate::sim) unit: usize,
    pub(super) id: usize,
    slot: Slot,
    /// Where it stands at the end, and when it leaves the lane for there.
    pub(super) halt: Vec2,
    pub(super) exit: f64,
    pub(super) station: usize,
    /// The slot at that station and at the next. Its place is interpolated between them.
    leg: [Passing; 2],
    /// The slot's move in one beat.
    pub(super) stride: Vec2,
    /// The way that it goes, of length 1.
    heading: Vec2,
    /// How many steps its unit needs for a beat, over the last few cells: one heavy cell does not hold up the rest.
    pub(super) effort: f32,
    pub(super) place: Vec2,
    pub(super) plan: Plan,
    next_look: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Plan {
    ToSlot,
    ToCrumb(Vec2),
    /// It is ahead, and its slot will come by.
    Wait,
    /// The breadcrumbs have not yet spread to this cell.
    Lost(Cell),
    Arrived,
}

/// What all the members of a formation share in one step.
pub(super) struct March<'a> {
    pub(super) costs: &'a Costs,
    pub(super) lane: &'a Lane,
    pub(super) field: &'a FlowField,
    pub(super) beat: f64,
    /// Beats in this step.
    pub(super) tempo: f32,
    /// The slowest kind's share of the usual speed.
    pub(super) slowest: f32,
    pub(super) facing: Vec2,
    pub(super) radius: f32,
}

impl Member {
    pub(super) fn new(costs: &Costs, lane: &Lane, unit: usize, slot: Slot) -> Self {
        let first = lane.passing(costs, 0, slot);
        let mut member = Self {
            unit,
            id: unit,
            slot,
            halt: first.place,
            exit: f64::NEG_INFINITY,
            station: 0,
            leg: [first; 2],
            stride: Vec2::ZERO,
            heading: Vec2::X,
            effort: 0.0,
            place: first.place,
            plan: Plan::ToSlot,
            next_look: 0,
        };
        member.start_leg(costs, lane);
        member
    }

    /// The unit's id.
    #[expect(clippy::misnamed_getters, reason = "the field `unit` is an index")]
    pub fn unit(&self) -> usize {
        self.id
    }

    /// Its place in the ranks.
    pub fn slot(&self) -> Slot {
        self.slot
    }

    /// Where its slot is now, on open ground.
    pub fn place(&self) -> Vec2 {
        self.place
    }

    /// Where it will stand at the end.
    pub fn halt(&self) -> Vec2 {
        self.halt
    }

    /// The point that the unit is walking to: its slot, or a breadcrumb.
    pub fn waypoint(&self) -> Option<Vec2> {
        match self.plan {
            Plan::ToSlot => Some(self.place),
            Plan::ToCrumb(crumb) => Some(crumb),
            Plan::Wait | Plan::Lost(_) | Plan::Arrived => None,
        }
    }

    pub(super) fn look_now(&mut self) {
        self.next_look = 0;
    }

    /// How far along the lane the slot is, in stations. It is negative until the slot has reached the lane's start.
    pub(super) fn along(&self, beat: f64) -> f32 {
        self.station as f32 + ((beat - self.leg[0].beat) / (self.leg[1].beat - self.leg[0].beat)) as f32
    }

    fn start_leg(&mut self, costs: &Costs, lane: &Lane) {
        let (from, mut to) = (self.leg[1], lane.passing(costs, self.station + 1, self.slot));
        // Where rows close up into a rank again, the last of them would otherwise have to fly.
        let usual = lane.beat_at(self.station as f32 + 1.0) - lane.beat_at(self.station as f32);
        to.beat = to.beat.max(from.beat + 0.6 * usual);
        (self.leg, self.stride) = ([from, to], (to.place - from.place) / (to.beat - from.beat) as f32);
        self.heading =
            (self.stride.normalize_or_zero() + lane.section(self.station).forward).normalize_or(self.heading);
    }

    #[inline]
    pub(super) fn advance_slot(&mut self, march: &March) {
        if march.beat >= self.exit {
            self.next_look *= u16::from(self.stride == Vec2::ZERO);
            (self.place, self.stride, self.heading) = (self.halt, Vec2::ZERO, march.facing);
            return;
        }
        while march.beat >= self.leg[1].beat && self.station + 1 < march.lane.last() {
            self.station += 1;
            self.start_leg(march.costs, march.lane);
        }
        let into_leg = march.beat.min(self.leg[1].beat) - self.leg[0].beat;
        self.place = march.costs.pushed_clear(self.leg[0].place + self.stride * (into_leg as f32).max(0.0), RADIUS);
    }

    /// Sets the unit's wish for this step.
    #[inline]
    pub(super) fn guide(&mut self, march: &March, unit: &mut Unit) {
        let (at, pace, is_on_lane) = (unit.position(), unit.body.pace, march.beat < self.exit);
        let gap = at.distance(self.place);
        self.next_look = self.next_look.saturating_sub(1);
        if gap < WITHIN_REACH {
            self.plan = Plan::ToSlot;
        } else if self.next_look == 0 || matches!(self.plan, Plan::ToCrumb(crumb) if crumb.distance(at) < SLACK) {
            self.plan = self.choose_plan(march, at, gap);
            self.next_look = LOOK_EVERY + (gap / 2.0).min(24.0) as u16 + self.unit as u16 % 3;
        }
        let forward = if is_on_lane { march.lane.section(self.station).forward } else { march.facing };
        let wish = match self.plan {
            Plan::ToSlot if is_on_lane => {
                let drift = if march.beat < self.leg[0].beat { Vec2::ZERO } else { self.stride * march.tempo };
                let wish = drift + (self.place - at) * (pace / SLACK);
                // Nobody walks back to a slot that is coming its way, but takes short steps until it is there.
                let back = if gap < 3.0 { (wish - 0.25 * drift).dot(forward).min(0.0) } else { 0.0 };
                (wish - forward * back).clamp_length_max(pace)
            }
            Plan::ToSlot if gap < 3.0 => arrive(at, self.place, pace * march.slowest / unit.kind().speed()),
            Plan::ToSlot => seek(at, self.place, pace),
            Plan::ToCrumb(crumb) => seek(at, crumb, pace),
            Plan::Wait | Plan::Lost(_) | Plan::Arrived => Vec2::ZERO,
        };
        let activity = match self.plan {
            Plan::ToCrumb(_) | Plan::Lost(_) => Activity::Detouring,
            _ if gap < IN_SLOT => Activity::Marching,
            _ => Activity::Forming,
        };
        // It does not turn its head for a small correction.
        let facing = match self.plan {
            Plan::ToSlot if gap < WITHIN_REACH => self.heading,
            _ => wish.try_normalize().unwrap_or(forward),
        };
        unit.stride(if gap < IN_SLOT { wish } else { avoid_walls(march.costs, at, wish) }, facing, activity);
        if !is_on_lane && (gap < 1e-3 || unit.is_crowded_out(gap, march.radius + 2.0)) {
            self.plan = Plan::Arrived;
            unit.stand(self.halt, march.facing);
        }
    }

    fn choose_plan(&self, march: &March, at: Vec2, gap: f32) -> Plan {
        let (March { costs, lane, field, .. }, is_on_lane) = (march, march.beat < self.exit);
        let sees = |place: Vec2| costs.is_clear(at, place, RADIUS);
        let sees_slot = gap < CRUMBS_AHEAD as f32 + 2.0 * march.radius && sees(self.place);
        if is_on_lane && (gap > 2.0 || !sees_slot) {
            let located = lane.locate(at, self.station, usize::MAX);
            let (lead, is_beside) = (located.x - self.along(march.beat), || lane.is_beside(costs, at, located));
            let aside =
                if sees_slot { (self.place - at).perp_dot(lane.section(self.station).forward).abs() } else { 0.0 };
            if lead > 0.5 + 0.7 * aside && is_beside() {
                return Plan::Wait;
            } else if sees_slot && (lead < 0.5 + 0.7 * aside || gap < 8.0) {
                return Plan::ToSlot;
            }
        } else if sees_slot {
            return Plan::ToSlot;
        }
        let (cell, halt) = (Cell::containing(at), Cell::containing(self.halt));
        if !is_on_lane {
            // The breadcrumbs lead to the formation's centre. From there, those from the slot are followed backwards.
            if !field.reaches(halt) {
                return Plan::Lost(halt);
            }
            let trail = std::iter::once(halt).chain(field.breadcrumbs(halt)).map(Cell::centre);
            if let Some(crumb) = trail.filter(|crumb| crumb.distance(at) < 12.0).find(|&crumb| sees(crumb)) {
                return Plan::ToCrumb(crumb);
            }
        }
        if !field.reaches(cell) {
            return Plan::Lost(cell);
        }
        let mut crumbs = [cell; CRUMBS_AHEAD];
        let count = crumbs.iter_mut().zip(field.breadcrumbs(cell)).map(|(kept, crumb)| *kept = crumb).count();
        // A shortcut that it has begun may lead over ground whose own breadcrumbs go another way.
        if let Plan::ToCrumb(crumb) = self.plan
            && crumb.distance(at) > 2.0
            && !crumbs[..count].contains(&Cell::containing(crumb))
            && sees(crumb)
        {
            return self.plan;
        }
        let farthest = crumbs[..count].iter().rev().map(|crumb| crumb.centre()).find(|&crumb| sees(crumb));
        Plan::ToCrumb(farthest.unwrap_or(cell.centre()))
    }
}
