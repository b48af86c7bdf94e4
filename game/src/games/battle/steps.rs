//! The commands of a battle, as scenarios write them.

use super::rules::{Arm, BattleCommand, Knowledge};
use crate::save::{Step, Troop, Verb};

impl Step {
    /// The command, and the team that gives it.
    pub fn for_battle(&self, battle: Knowledge) -> Result<(u8, BattleCommand), String> {
        let (team, size, units) = (self.team.unwrap_or(0), battle.costs().size(), self.units.clone());
        let (village, villages) = (self.village, battle.villages().count());
        if usize::from(team) >= battle.side_count() {
            return Err(format!("there is no team {team}: the battle has {}, counted from 0", battle.side_count()));
        } else if let Some(index) = village.filter(|&index| index >= villages) {
            return Err(format!("there is no village {index}: the map has {villages}, counted from 0"));
        }
        let is_queued = self.queued == Some(true);
        let go = |fights, is_queued, more: &[&str]| {
            self.order(size, more).map(|order| BattleCommand::Go { units: units.clone(), order, fights, is_queued })
        };
        let command = match (self.verb, self.enemy) {
            (Verb::Move, _) => go(false, false, &["team"])?,
            (Verb::Queue, _) => go(false, true, &["team"])?,
            (Verb::Attack, None) => go(true, is_queued, &["team", "queued"])?,
            (Verb::Attack, Some(enemy)) => {
                self.takes(&["enemy", "team", "units", "queued"])?;
                BattleCommand::Hunt { units, enemy, is_queued }
            }
            (Verb::Hold, _) => self.takes(&["team", "units"]).map(|_| BattleCommand::Hold(units))?,
            (Verb::Stop, _) => self.takes(&["team", "units"]).map(|_| BattleCommand::Stop(units))?,
            (Verb::Raise, _) => {
                let kind = self.takes(&["kind", "team", "village"])?.kind;
                BattleCommand::Raise { village, arm: kind.map(|kind| Arm::ALL[kind as usize]) }
            }
            (Verb::Rally, _) => {
                let to = self.takes(&["to", "team", "village"])?.to.map(|_| self.place("to", size)).transpose()?;
                BattleCommand::Rally { village, to }
            }
            _ => return Err(format!("{} is not for a battle", self.name())),
        };
        Ok((team, command))
    }

    pub fn of_battle(team: u8, command: BattleCommand) -> Self {
        let step = match command {
            BattleCommand::Go { units, order, fights: true, is_queued } => {
                Self { queued: is_queued.then_some(true), ..Self::sending(Verb::Attack, units, order) }
            }
            BattleCommand::Go { units, order, is_queued, .. } => {
                Self::sending(if is_queued { Verb::Queue } else { Verb::Move }, units, order)
            }
            BattleCommand::Hunt { units, enemy, is_queued } => {
                Self { units, enemy: Some(enemy), queued: is_queued.then_some(true), ..Self::of(Verb::Attack) }
            }
            BattleCommand::Hold(units) => Self { units, ..Self::of(Verb::Hold) },
            BattleCommand::Stop(units) => Self { units, ..Self::of(Verb::Stop) },
            BattleCommand::Raise { village, arm } => Self {
                village,
                kind: arm.map(|arm| [Troop::Pikeman, Troop::Rider, Troop::Archer][arm as usize]),
                ..Self::of(Verb::Raise)
            },
            BattleCommand::Rally { village, to } => Self { village, to: to.map(Into::into), ..Self::of(Verb::Rally) },
        };
        Self { team: Some(team).filter(|&team| team > 0), ..step }
    }
}
