//! How a side is put out and a battle ends, and each side's figures for the result.

use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use super::sight::Seen;
use super::{Arm, Battle, Happening, Player, Teams};

pub const LIMIT_SECONDS: u32 = 18 * 60;
pub const SAMPLE_SECONDS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// `None` in a draw.
    pub winner: Option<u8>,
    pub tick: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Side {
    pub player: Player,
    pub is_out: bool,
    pub raised: u32,
    pub fallen: u32,
    /// One for each `SAMPLE_SECONDS`, and one at the end.
    pub history: Vec<Standing>,
    /// What a village does when the side takes it.
    pub(super) raises: Option<Arm>,
    pub(super) rally: Option<Cell>,
    pub(super) seen: Seen,
}

/// It orders as the time limit decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Standing {
    pub villages: u32,
    pub strength: f32,
}

impl Battle {
    fn standings(&self) -> Vec<Standing> {
        let mut all = vec![Standing::default(); self.state.sides.len()];
        for owner in self.state.villages.iter().filter_map(|village| village.owner) {
            all[usize::from(owner)].villages += 1;
        }
        for soldier in self.state.soldiers.iter().filter(|soldier| soldier.health > 0) {
            all[usize::from(soldier.team)].strength += soldier.arm.worth(soldier.health);
        }
        all
    }

    /// Its units fall, and its villages are free again. Everyone hears of it.
    pub(super) fn put_out(&mut self, team: u8) {
        self.state.sides[usize::from(team)].is_out = true;
        for soldier in self.state.soldiers.iter_mut().filter(|soldier| soldier.team == team) {
            (soldier.health, self.has_dead) = (0, true);
        }
        for village in &mut self.state.villages {
            village.is_home &= village.owner.take_if(|owner| *owner == team).is_none();
            for last in &mut village.last_seen {
                last.is_home &= last.owner.take_if(|owner| *owner == team).is_none();
            }
        }
        self.announce(Vec2::ZERO, Teams::ALL, Happening::Out(team));
    }

    pub(super) fn judge(&mut self) {
        let (standings, tick) = (self.standings(), self.state.tick);
        for (team, standing) in (0..).zip(&standings) {
            if *standing == Standing::default() && !self.state.sides[usize::from(team)].is_out {
                self.put_out(team);
            }
        }
        let left = self.state.sides.iter().filter(|side| !side.is_out).count();
        if left <= 1 || tick >= LIMIT_SECONDS * TICKS_PER_SECOND {
            let is_best = |own: &Standing| standings.iter().filter(|&other| other >= own).count() == 1;
            let winner = standings.iter().position(is_best).map(|team| team as u8);
            self.state.outcome = Some(Outcome { winner, tick });
        }
        if tick.is_multiple_of(SAMPLE_SECONDS * TICKS_PER_SECOND) || self.state.outcome.is_some() {
            self.state.sides.iter_mut().zip(standings).for_each(|(side, standing)| side.history.push(standing));
        }
    }
}
