//! What a side can tell its units and its villages. The player and the computer have the same commands.

use fogline_engine::Cell;
use serde::{Deserialize, Serialize};

use super::{Arm, Battle, Stance};
use crate::sim::Order;

/// Units are given by their ids and a village by its index, or either as `None` for all of the side's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BattleCommand {
    /// A move, or with `fights` an attack-move.
    Go {
        units: Option<Vec<usize>>,
        order: Order,
        fights: bool,
        is_queued: bool,
    },
    /// An attack on an enemy in sight, and on those about it.
    Hunt {
        units: Option<Vec<usize>>,
        enemy: usize,
        is_queued: bool,
    },
    Hold(Option<Vec<usize>>),
    Stop(Option<Vec<usize>>),
    /// Without `arm`, each in turn.
    Raise {
        village: Option<usize>,
        arm: Option<Arm>,
    },
    /// Without `to`, recruits stay in their village.
    Rally {
        village: Option<usize>,
        to: Option<Cell>,
    },
}

impl Battle {
    /// Carries out a player's command, and keeps it for the replay. A refusal says nothing that the side does not know.
    pub fn apply(&mut self, team: u8, command: &BattleCommand) -> Result<(), &'static str> {
        self.carry_out(team, command)?;
        self.state.log.push((self.state.tick, team, command.clone()));
        Ok(())
    }

    pub(super) fn carry_out(&mut self, team: u8, command: &BattleCommand) -> Result<(), &'static str> {
        let own = |units: &Option<Vec<usize>>| {
            Some(self.indices(team, units.as_deref())).filter(|own| !own.is_empty()).ok_or("the team has no such unit")
        };
        match *command {
            BattleCommand::Go { ref units, order, fights, is_queued } => {
                self.assign(&own(units)?, order, if fights { Stance::Attack } else { Stance::March }, None, is_queued);
            }
            BattleCommand::Hunt { ref units, enemy, is_queued } => {
                let target = self.index_of(enemy).map(|index| &self.state.soldiers[index]);
                let target = target.filter(|target| target.team != team && target.seen_by.has(team));
                let target = target.ok_or("the team sees no such enemy")?;
                self.assign(&own(units)?, Order::to(target.cell()), Stance::Hunt(target.at), Some(enemy), is_queued);
            }
            BattleCommand::Hold(ref units) => self.halt(&own(units)?, Stance::Hold),
            BattleCommand::Stop(ref units) => self.halt(&own(units)?, Stance::Guard),
            BattleCommand::Raise { village, arm } => self.tell_villages(team, village, |raises, _| *raises = arm)?,
            BattleCommand::Rally { village, to } => self.tell_villages(team, village, |_, rally| *rally = to)?,
        }
        Ok(())
    }

    /// What is told to all holds for the villages that the side takes later, too.
    fn tell_villages(
        &mut self,
        team: u8,
        only: Option<usize>,
        change: impl Fn(&mut Option<Arm>, &mut Option<Cell>),
    ) -> Result<(), &'static str> {
        let villages = self.state.villages.iter_mut().enumerate();
        let own =
            villages.filter(|(index, village)| village.owner == Some(team) && only.is_none_or(|only| only == *index));
        let count = own.map(|(_, village)| change(&mut village.raises, &mut village.rally)).count();
        match (only, self.state.sides.get_mut(usize::from(team))) {
            (None, Some(side)) => change(&mut side.raises, &mut side.rally),
            _ if count == 0 => return Err("the team has no such village"),
            _ => {}
        }
        Ok(())
    }
}
