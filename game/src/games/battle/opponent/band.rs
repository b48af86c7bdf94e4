//! A band: units that the computer commands together. This is how they are formed, joined and split.

use fogline_engine::glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Opponent;
use super::force::Force;
use crate::games::battle::rules::{Arm, Knowledge, MOST_RAISED, Sighted};

/// Bands this near that have one aim become one.
const JOINING: f32 = 9.0;
/// A host of more than `MOST_RAISED` stays in companies of this many.
const COMPANY: usize = 100;
const FEWEST_RAIDERS: usize = 5;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    /// To take or to defend the village with this index.
    Village(usize),
    /// To join the band with this number.
    Join(u32),
    /// To look for the enemy there, or to wait there.
    Place(Vec2),
    /// To stand until there is room in the fight ahead.
    Reserve,
    /// To get there, until this tick.
    Retreat(Vec2, u32),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Line,
    Scout,
    /// Riders who stay away from the main fight.
    Raid,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Band {
    pub number: u32,
    /// In rising order.
    pub ids: Vec<usize>,
    pub role: Role,
    pub aim: Option<Aim>,
    /// Where it was last sent.
    pub sent: Option<Vec2>,
    /// Its middle unit's place, and its strength, when it was last counted.
    pub at: Vec2,
    pub force: Force,
    pub is_fighting: bool,
}

impl Band {
    pub fn units(&self, known: Knowledge) -> Vec<Sighted> {
        self.ids.iter().filter_map(|&id| known.unit(id)).collect()
    }

    pub fn count(&mut self, units: &[Sighted]) {
        self.ids = units.iter().map(|unit| unit.id).collect();
        self.force = units.iter().map(Force::of).sum();
        self.is_fighting = 4 * units.iter().filter(|unit| unit.is_fighting).count() > units.len();
        self.at = middle(units.iter()).unwrap_or(self.at);
    }
}

/// The place of the unit that is nearest to their mean, which unlike that is never in a river.
pub fn middle<'a>(units: impl Iterator<Item = &'a Sighted> + Clone) -> Option<Vec2> {
    let places = units.map(|unit| unit.at);
    let mean = places.clone().sum::<Vec2>() / places.clone().count() as f32;
    places.min_by(|a, b| a.distance_squared(mean).total_cmp(&b.distance_squared(mean)))
}

impl Opponent {
    fn form(&mut self, units: &[Sighted], role: Role) {
        if !units.is_empty() {
            self.formed += 1;
            let (ids, aim, sent, at, force, is_fighting) = Default::default();
            self.bands
                .push_mut(Band { number: self.formed, ids, role, aim, sent, at, force, is_fighting })
                .count(units);
        }
    }

    /// Puts new units into bands.
    pub(super) fn enrol(&mut self, known: Knowledge) {
        let mut new: Vec<Sighted> = known.own().filter(|unit| unit.id >= self.next_id).collect();
        self.next_id = new.last().map_or(self.next_id, |unit| unit.id + 1);
        let has_villages = known.villages().next().is_some();
        if new.len() > MOST_RAISED {
            let companies = new.chunk_by(|a, b| a.arm == b.arm && a.at.distance(b.at) < 40.0);
            return companies.flat_map(|arm| arm.chunks(COMPANY)).for_each(|company| self.form(company, Role::Line));
        }
        if self.formed > 0 || !has_villages {
            return new.chunk_by(|a, b| a.at.distance(b.at) < 20.0).for_each(|levy| self.form(levy, Role::Line));
        }
        if let Some(index) = new.iter().position(|unit| unit.arm == Arm::Rider) {
            self.form(&[new.remove(index)], Role::Scout);
        }
        // Arm by arm, so that the riders are not held to the pace of the rest.
        new.sort_by_key(|unit| unit.arm as u8);
        let size = new.len().div_ceil(self.level().first_bands).max(1);
        for band in new.chunks_mut(size) {
            band.sort_by_key(|unit| unit.id);
            self.form(band, Role::Line);
        }
    }

    /// Takes in the bands beside it that have come to join it, or that have the same business there.
    pub(super) fn absorb(&mut self, index: usize, known: Knowledge) {
        let Band { number, role, aim, at, .. } = self.bands[index];
        for other in (0..self.bands.len()).filter(|&other| other != index) {
            let band = &self.bands[other];
            let is_along = band.aim == Some(Aim::Join(number)) || band.aim == aim && aim.is_some() && band.role == role;
            let has_room =
                self.bands[index].ids.len() + band.ids.len() <= MOST_RAISED && self.bands[index].ids.len() != COMPANY;
            if is_along
                && has_room
                && band.role != Role::Scout
                && band.at.distance(at) < JOINING
                && !band.ids.is_empty()
            {
                let mut ids = std::mem::take(&mut self.bands[other].ids);
                let band = &mut self.bands[index];
                band.ids.append(&mut ids);
                band.ids.sort_unstable();
                band.count(&band.units(known));
                band.sent = None;
            }
        }
    }

    /// Sends off a scout if there is none, and riders if a village invites a raid.
    pub(super) fn detach(&mut self, index: usize, units: &[Sighted], invites_raid: bool) {
        let lacks = |role| self.bands.iter().all(|band| band.role != role);
        let riders = units.iter().filter(|unit| unit.arm == Arm::Rider && !unit.is_fighting);
        let (role, count) = match riders.clone().count() {
            count if count < FEWEST_RAIDERS || units.len() < 3 * FEWEST_RAIDERS => return,
            _ if lacks(Role::Scout) && self.level().adapts > 0.0 => (Role::Scout, 1),
            _ if lacks(Role::Raid) && invites_raid && self.level().is_cunning => (Role::Raid, FEWEST_RAIDERS),
            _ => return,
        };
        let leaving: Vec<Sighted> = riders.take(count).copied().collect();
        self.bands[index].ids.retain(|&id| leaving.iter().all(|unit| unit.id != id));
        self.form(&leaving, role);
    }
}
