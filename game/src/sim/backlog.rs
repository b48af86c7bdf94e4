//! Time slicing for orders: what a tick's budget leaves unplanned waits here, while its units head straight for the target.

use std::collections::VecDeque;

use fogline_map::map::Cell;
use serde::{Deserialize, Serialize};

use super::army::Army;
use super::formation::{Company, Halts};
use super::{Digest, Ground, Order};

/// The planning in a tick, counted as cells searched: 2 or 3 ms. The route or the formation that passes it is finished.
const ORDERS_PER_TICK: u64 = 50_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Backlog {
    /// The oldest first.
    jobs: VecDeque<Job>,
    /// How many there have been.
    numbered: u64,
    /// How many there had been at the end of the last tick.
    old: u64,
    /// The work since the last tick's planning.
    spent: u64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Job {
    number: u64,
    /// Stable ids. A unit that has had another order since no longer awaits this number.
    ids: Vec<usize>,
    order: Order,
    part: Part,
}

/// How much of an order a job is.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Part {
    Whole,
    /// A scattered army, of which these companies have been found so far.
    Scattered {
        goal: Cell,
        companies: Vec<Vec<usize>>,
    },
    /// One of the companies of a scattered army.
    Company {
        goal: Cell,
        halts: Halts,
        gathering: u64,
    },
    /// One of a group that walks singly.
    Unit {
        own: Cell,
        is_displaced: bool,
    },
}

impl Backlog {
    pub(super) fn has_time(&self) -> bool {
        self.spent < ORDERS_PER_TICK
    }

    pub(super) fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    pub(super) fn end_tick(&mut self) {
        (self.spent, self.old) = (0, self.numbered);
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        self.jobs.iter().fold(digest, |digest, job| job.order.digest(digest).and(job.number))
    }
}

impl Army {
    /// Leaves planning for a later tick, and gives the units back. The caller releases them from their formations.
    pub(super) fn defer(&mut self, indices: Vec<usize>, order: Order, part: Part) -> Vec<usize> {
        if !indices.is_empty() {
            self.backlog.numbered += 1;
            self.counts.deferred += 1;
            let number = self.backlog.numbered;
            for &index in &indices {
                self.units[index].await_plan(order, number);
            }
            self.backlog.jobs.push_back(Job { number, ids: self.ids_of(indices.clone()), order, part });
        }
        indices
    }

    /// The orders that have no plan yet, with their units' ids.
    pub(super) fn deferred(&self) -> impl Iterator<Item = (Vec<usize>, Order)> {
        let all = self.backlog.jobs.iter().map(|job| (self.ids_of(self.waiting_for(job)), job.order));
        all.filter(|(ids, _)| !ids.is_empty())
    }

    fn waiting_for(&self, job: &Job) -> Vec<usize> {
        let indices = job.ids.iter().filter_map(|&id| self.index_of(id));
        indices.filter(|&index| self.units[index].awaits == Some(job.number)).collect()
    }

    /// Plans the oldest jobs. However many new orders have come, it plans one, so that none waits for ever.
    pub(super) fn work_off_backlog(&mut self, ground: &mut Ground) {
        if self.backlog.jobs.front().is_some_and(|job| job.number <= self.backlog.old) {
            self.backlog.spent = self.backlog.spent.min(ORDERS_PER_TICK - 1);
        }
        while self.backlog.has_time()
            && let Some(job) = self.backlog.jobs.pop_front()
        {
            let (ids, order) = (self.waiting_for(&job), job.order);
            let is_planned = match job.part {
                _ if ids.is_empty() => true,
                Part::Whole => false,
                Part::Scattered { goal, companies } => self.go_on_splitting(ground, &ids, &companies, order, goal),
                Part::Company { goal, halts, gathering } => {
                    let share = halts.for_fewer(ground.costs(), ids.len()).zip(Some(gathering));
                    let company = self.company(ground, &ids, goal).filter(|_| share.is_some());
                    company.map(|company| self.form(ground, company, order, share)).is_some()
                }
                Part::Unit { own, is_displaced } => self.send_alone(ground, ids[0], order, own, is_displaced),
            };
            if !is_planned {
                self.replan(ground, ids, order);
            }
            self.backlog.spend(job.ids.len() as u64);
        }
    }

    /// Returns false if an obstacle has come between the units and the goal.
    fn go_on_splitting(
        &mut self,
        ground: &mut Ground,
        ids: &[usize],
        found: &[Vec<usize>],
        order: Order,
        goal: Cell,
    ) -> bool {
        if !self.are_joined(ground, ids, goal) {
            return false;
        }
        let mut is_left = self.mask_of(ids);
        let mut still_there = |company: &Vec<usize>| {
            let indices = company.iter().filter_map(|&id| self.index_of(id));
            indices.filter(|&index| std::mem::take(&mut is_left[index])).collect::<Vec<_>>()
        };
        let parts = found.iter().map(&mut still_there).collect();
        let left = ids.iter().copied().filter(|&index| is_left[index]).collect();
        self.march_scattered(ground, parts, left, order, goal);
        true
    }

    fn are_joined(&self, ground: &mut Ground, ids: &[usize], goal: Cell) -> bool {
        ids.iter().all(|&index| ground.strict_router().can_reach(self.units[index].cell(), goal))
    }

    /// `None` if an obstacle has come between the units, or between them and the goal.
    pub(super) fn company(&mut self, ground: &mut Ground, ids: &[usize], goal: Cell) -> Option<Company> {
        let start = self.middle_of(ground.costs(), ids)?;
        let is_joined = self.are_joined(ground, ids, goal);
        let route = self.find_route(ground.strict_router(), Cell::containing(start), goal).filter(|_| is_joined)?;
        Some(Company { ids: ids.into(), start, route })
    }
}
