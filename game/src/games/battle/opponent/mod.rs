//! The computer opponent. It is given its side's knowledge, and answers with the commands that a player has.

mod band;
mod force;
mod level;
mod memory;
mod strategy;
mod tactics;
#[cfg(test)]
mod tests;

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Cell, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use super::rules::{Arm, BattleCommand, Knowledge, Player, SQUARE_RADIUS};
use crate::sim::{Digest, Order, Random};
use band::{Aim, Band, Role};
use force::Force;
use level::Level;
use memory::Memory;

const LOOK_EVERY: u32 = 30;
const CHOOSE_RECRUITS_EVERY: u32 = 10 * TICKS_PER_SECOND;
/// A band is sent again when its goal has moved this many cells.
const GOAL_MOVED: f32 = 6.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Opponent {
    team: u8,
    player: Player,
    random: Random,
    /// A liking for each village, from 0 to 1, so that no two matches open alike.
    whims: [f32; 16],
    memory: Memory,
    bands: Vec<Band>,
    /// How many bands there have been.
    formed: u32,
    /// Its units from this id on are in no band yet.
    next_id: usize,
}

/// An order for the nearest cell of the map.
fn order_to(place: Vec2, known: Knowledge) -> Order {
    Order::to(Cell::containing(place.clamp(Vec2::ZERO, known.costs().size().as_vec2() - 0.5)))
}

impl Opponent {
    /// `None` for a human.
    pub fn new(team: u8, player: Player, mut random: Random, map_size: UVec2) -> Option<Self> {
        let (whims, memory) = ([(); 16].map(|()| random.between(0.0, 1.0)), Memory::new(map_size));
        (player != Player::Human).then(|| Self {
            team,
            player,
            random,
            whims,
            memory,
            bands: Vec::new(),
            formed: 0,
            next_id: 0,
        })
    }

    pub fn team(&self) -> u8 {
        self.team
    }

    fn level(&self) -> &'static Level {
        Level::of(self.player)
    }

    /// Call it in each tick. Its bands take turns, so that a great host costs no tick much.
    pub fn think(&mut self, known: Knowledge) -> Vec<BattleCommand> {
        let (tick, mut commands) = (known.tick(), Vec::new());
        if tick % LOOK_EVERY == u32::from(self.team) {
            self.memory.update(known);
            self.enrol(known);
        }
        if tick.is_multiple_of(CHOOSE_RECRUITS_EVERY) {
            commands.extend(self.choose_recruits(known));
        }
        let period = self.level().reaction.max(4 * self.bands.len() as u32);
        for index in 0..self.bands.len() {
            if tick % period == (4 * self.bands[index].number + u32::from(self.team)) % period {
                commands.extend(self.lead(index, known));
            }
        }
        self.bands.retain(|band| !band.ids.is_empty());
        commands
    }

    /// It raises what its army lacks most, of a mix that leans to what beats the enemy's.
    fn choose_recruits(&mut self, known: Knowledge) -> Vec<BattleCommand> {
        let (adapts, mut army) = (self.level().adapts, self.bands.iter().map(|band| band.force).sum::<Force>());
        let mut commands = Vec::new();
        for village in known.villages().filter(|village| village.levy.is_some()) {
            let chance = [(); 3].map(|()| self.random.between(0.0, 0.4 - 0.4 * adapts));
            let want = |arm: Arm| {
                let wanted = adapts * self.memory.census.share(arm.beats()) + (1.0 - adapts) / 3.0;
                let is_favourite = arm as usize == (3.0 * self.whims[0]) as usize;
                wanted - army.share(arm) + chance[arm as usize] + if is_favourite { self.level().habit } else { 0.0 }
            };
            let arm = Arm::ALL.into_iter().max_by(|&a, &b| want(a).total_cmp(&want(b))).unwrap_or_default();
            army = army + Force::only(arm, 2.0);
            commands.push(BattleCommand::Raise { village: Some(village.index), arm: Some(arm) });
        }
        commands
    }

    fn lead(&mut self, index: usize, known: Knowledge) -> Vec<BattleCommand> {
        let units = self.bands[index].units(known);
        self.bands[index].count(&units);
        if units.is_empty() {
            return Vec::new();
        }
        let aim = self.choose_aim(index, known);
        let is_new = self.bands[index]
            .aim
            .replace(aim)
            .is_none_or(|old| std::mem::discriminant(&old) != std::mem::discriminant(&aim));
        if self.bands[index].role == Role::Line && known.villages().next().is_some() {
            self.detach(index, &units, self.invites_raid(known));
        }
        self.absorb(index, known);
        let goal = match aim {
            Aim::Village(village) => known.villages().nth(village).map(|village| village.cell.centre()),
            Aim::Join(number) => self.bands.iter().find(|band| band.number == number).map(|band| band.at),
            Aim::Place(place) | Aim::Retreat(place, _) => Some(place),
            Aim::Reserve => {
                return Vec::from_iter(is_new.then(|| BattleCommand::Stop(Some(self.bands[index].ids.clone()))));
            }
        };
        let may_fight = self.bands[index].role != Role::Scout && !matches!(aim, Aim::Retreat(..));
        let flanking = match may_fight && self.level().is_cunning {
            true => tactics::flank(&units, self.bands[index].at, known),
            false => Vec::new(),
        };
        let band = &mut self.bands[index];
        let goal = goal.unwrap_or(band.at);
        let is_idle = band.ids.iter().all(|&id| known.stance_of(id).is_none_or(|stance| !stance.has_order()));
        let is_short = is_idle && band.at.distance(goal) > SQUARE_RADIUS - 1.0;
        if !(is_new || is_short || band.sent.is_none_or(|place| place.distance(goal) > GOAL_MOVED)) {
            return flanking;
        }
        band.sent = Some(goal);
        let go = BattleCommand::Go {
            units: Some(band.ids.clone()),
            order: order_to(goal, known),
            fights: may_fight,
            is_queued: false,
        };
        [go].into_iter().chain(flanking).collect()
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        self.bands.iter().fold(digest.and(self.random.clone().bits()), |digest, band| digest.and_point(band.at))
    }
}
