//! Orders that outlast a fight: units leave their formation to fight, and are sent on together afterwards.

use fogline_engine::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use super::{Battle, Stance};
use crate::sim::{Activity, Command, Order};

const REVIEW_EVERY: u32 = 20;
/// Once they have had no foe for the first, the strays go on if they are many. After the second they do anyway.
const REGROUP_TICKS: [u32; 2] = [TICKS_PER_SECOND / 2, 4 * TICKS_PER_SECOND];
/// A hunt is sent off again when its target has moved this many cells.
const TARGET_MOVED: f32 = 3.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Duty {
    pub number: u32,
    pub team: u8,
    /// In rising order.
    pub ids: Vec<usize>,
    pub order: Order,
    pub stance: Stance,
    /// The id of the enemy that they hunt.
    pub target: Option<usize>,
    /// A queued one waits until none of its units has another.
    pub has_begun: bool,
}

impl Battle {
    /// The indices of those of the team's units that are alive.
    pub(super) fn indices(&self, team: u8, ids: Option<&[usize]>) -> Vec<usize> {
        let soldiers = &self.state.soldiers;
        let mut indices: Vec<usize> = match ids {
            Some(ids) => ids.iter().filter_map(|&id| self.index_of(id)).collect(),
            None => (0..soldiers.len()).collect(),
        };
        indices.retain(|&index| soldiers[index].team == team);
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    fn ids(&self, indices: &[usize]) -> Vec<usize> {
        indices.iter().map(|&index| self.state.soldiers[index].id).collect()
    }

    /// `indices` is not empty.
    pub(super) fn assign(
        &mut self,
        indices: &[usize],
        order: Order,
        stance: Stance,
        target: Option<usize>,
        is_queued: bool,
    ) {
        self.state.duties_given += 1;
        let (number, team, ids) = (self.state.duties_given, self.state.soldiers[indices[0]].team, self.ids(indices));
        let mut duty = Duty { number, team, ids, order, stance, target, has_begun: false };
        if !is_queued {
            self.forget_queued(&duty.ids);
            self.begin(&mut duty, indices);
        }
        self.state.duties.push(duty);
    }

    pub(super) fn halt(&mut self, indices: &[usize], stance: Stance) {
        let ids = self.ids(indices);
        self.forget_queued(&ids);
        _ = self.world.apply(&Command::Stop(Some(ids)));
        for &index in indices {
            self.state.soldiers[index].take_post(stance);
            self.state.soldiers[index].foe = None;
        }
    }

    fn forget_queued(&mut self, ids: &[usize]) {
        for duty in self.state.duties.iter_mut().filter(|duty| !duty.has_begun) {
            duty.ids.retain(|id| ids.binary_search(id).is_err());
        }
    }

    fn begin(&mut self, duty: &mut Duty, indices: &[usize]) {
        duty.has_begun = true;
        for &index in indices {
            let soldier = &mut self.state.soldiers[index];
            (soldier.duty, soldier.stance) = (Some(duty.number), duty.stance);
            soldier.foe.take_if(|_| duty.stance != Stance::Attack);
        }
        self.send(indices, duty.order);
    }

    /// Those who are fighting stay behind.
    fn send(&mut self, indices: &[usize], order: Order) {
        let mut ids = Vec::new();
        for &index in indices {
            let soldier = &mut self.state.soldiers[index];
            if soldier.stunned_until > self.state.tick {
                soldier.strayed_at = Some(self.state.tick);
            } else if soldier.foe.is_none() {
                (soldier.strayed_at, soldier.waits_until) = (None, 0);
                ids.push(soldier.id);
            }
        }
        _ = self.world.apply(&Command::Move(Some(ids), order));
    }

    pub(super) fn review_duties(&mut self) {
        let mut duties = std::mem::take(&mut self.state.duties);
        for index in 0..duties.len() {
            let (earlier, [duty, ..]) = duties.split_at_mut(index) else { break };
            if !self.state.tick.wrapping_add(duty.number).is_multiple_of(REVIEW_EVERY) {
                continue;
            }
            let mut indices = self.indices(duty.team, Some(&duty.ids));
            let is_waiting = |id| earlier.iter().any(|other| !other.has_begun && other.ids.binary_search(id).is_ok());
            if duty.has_begun {
                indices.retain(|&index| self.state.soldiers[index].duty == Some(duty.number));
                self.follow_target(duty, &indices);
                self.review(duty, &mut indices);
            } else if indices.iter().all(|&index| self.state.soldiers[index].duty.is_none())
                && !duty.ids.iter().any(is_waiting)
            {
                self.begin(duty, &indices);
            }
            duty.ids = self.ids(&indices);
        }
        duties.retain(|duty| !duty.ids.is_empty());
        self.state.duties = duties;
    }

    /// A target that is dead or out of sight leaves an attack on its last place. The hunters cannot tell which it is.
    fn follow_target(&mut self, duty: &mut Duty, indices: &[usize]) {
        let Some(id) = duty.target else { return };
        let target = self.index_of(id).map(|index| &self.state.soldiers[index]);
        let place = target.filter(|target| target.seen_by.has(duty.team)).map(|target| (target.at, target.cell()));
        (duty.target, duty.stance) = (place.and(duty.target), place.map_or(Stance::Attack, |(at, _)| Stance::Hunt(at)));
        for &index in indices {
            self.state.soldiers[index].stance = duty.stance;
        }
        if let Some((_, cell)) = place.filter(|(at, _)| at.distance(duty.order.to.centre()) > TARGET_MOVED) {
            duty.order.to = cell;
            self.send(indices, duty.order);
        }
    }

    /// Sends the strays on, or if all have arrived, ends the duty by emptying `indices`.
    fn review(&mut self, duty: &Duty, indices: &mut Vec<usize>) {
        let (soldiers, tick) = (&self.state.soldiers, self.state.tick);
        let strays = |ticks: u32| {
            let is_stray = |&index: &usize| soldiers[index].strayed_at.is_some_and(|since| tick - since > ticks);
            indices.iter().copied().filter(is_stray).collect::<Vec<_>>()
        };
        let [ready, overdue] = REGROUP_TICKS.map(strays);
        let is_fighting = indices.iter().any(|&index| soldiers[index].foe.is_some());
        let has_arrived = |&index: &usize| {
            soldiers[index].strayed_at.is_none() && self.world.units()[index].activity() == Activity::Idle
        };
        if !ready.is_empty() && (!is_fighting || 3 * ready.len() >= indices.len()) {
            self.send(indices, duty.order);
        } else if !overdue.is_empty() {
            self.send(&ready, duty.order);
        } else if duty.target.is_none() && indices.iter().all(has_arrived) {
            for index in indices.drain(..) {
                self.state.soldiers[index].take_post(Stance::Guard);
            }
        }
    }
}
