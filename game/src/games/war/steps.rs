//! The commands of `war` and `march`, as scenarios write them.

use crate::save::{Step, Verb};
use crate::sim::{Command, World};

impl Step {
    pub fn for_army(&self, world: &World) -> Result<Command, String> {
        let size = world.costs().size();
        let count = world.units().len();
        if let Some(id) = self.units.iter().flatten().find(|&&id| id >= count) {
            return Err(format!("there is no unit {id}: the scenario has {count}, counted from 0"));
        }
        match self.verb {
            Verb::Move => Ok(Command::Move(self.units.clone(), self.order(size, &[])?)),
            Verb::Queue => Ok(Command::Queue(self.units.clone(), self.order(size, &[])?)),
            Verb::Stop => Ok(Command::Stop(self.takes(&["units"])?.units.clone())),
            Verb::Block => self.only("cell", size).map(Command::Block),
            Verb::Unblock => self.only("cell", size).map(Command::Unblock),
            _ => Err(format!("{} is not for war or march", self.name())),
        }
    }
}

impl From<Command> for Step {
    fn from(command: Command) -> Self {
        match command {
            Command::Move(units, order) => Self::sending(Verb::Move, units, order),
            Command::Queue(units, order) => Self::sending(Verb::Queue, units, order),
            Command::Stop(units) => Self { units, ..Self::of(Verb::Stop) },
            Command::Block(cell) => Self::editing(Verb::Block, cell),
            Command::Unblock(cell) => Self::editing(Verb::Unblock, cell),
        }
    }
}
