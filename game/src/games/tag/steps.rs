//! The commands of `tag`, as scenarios write them.

use fogline_engine::glam::Vec2;

use super::rules::{Command, Drive, Game};
use crate::save::scenario::{Action, Step};
use crate::save::scene::State;

impl Step {
    pub fn for_tag(&self, state: &State) -> Result<Command, String> {
        use Command::{Block, Spot, Switch, Target, Unblock, Unspot};
        if let Some(id) = self.units.iter().flatten().find(|&&id| id > 0) {
            return Err(format!("unit {id} takes no orders: in tag only the player does, who is unit 0"));
        }
        let way = || {
            let way = self.takes(&["way"])?.way.map(Vec2::from).filter(|way| way.abs().max_element() <= 1.0);
            way.ok_or_else(|| format!("{} needs `way`, with both parts from -1 to 1", self.name()))
        };
        Ok(match self.action {
            Action::Move => Command::Drive(Drive::To(self.takes(&["to", "units"])?.place("to", state)?)),
            Action::Stop => self.takes(&["units"]).map(|_| Command::Drive(Drive::Stand))?,
            Action::Walk => Command::Drive(Drive::Walk(way()?)),
            Action::Steer => Command::Drive(Drive::Steer(way()?)),
            Action::Block => Block(self.only("cell", state)?),
            Action::Unblock => Unblock(self.only("cell", state)?),
            Action::Spot => Spot(self.only("cell", state)?),
            Action::Unspot => Unspot(self.only("cell", state)?),
            Action::Target => Target(self.only("to", state)?),
            Action::Hide => self.takes(&[]).map(|_| Switch(Game::HideAndSeek))?,
            Action::Paths => self.takes(&[]).map(|_| Switch(Game::Paths))?,
            _ => return Err(format!("{} is not for tag", self.name())),
        })
    }
}

impl From<Command> for Step {
    fn from(command: Command) -> Self {
        match command {
            Command::Drive(Drive::Stand) => Self::of(Action::Stop),
            Command::Drive(Drive::To(cell)) => Self::going(Action::Move, cell),
            Command::Drive(Drive::Walk(way)) => Self { way: Some(way.into()), ..Self::of(Action::Walk) },
            Command::Drive(Drive::Steer(way)) => Self { way: Some(way.into()), ..Self::of(Action::Steer) },
            Command::Block(cell) => Self::editing(Action::Block, cell),
            Command::Unblock(cell) => Self::editing(Action::Unblock, cell),
            Command::Spot(cell) => Self::editing(Action::Spot, cell),
            Command::Unspot(cell) => Self::editing(Action::Unspot, cell),
            Command::Target(cell) => Self::going(Action::Target, cell),
            Command::Switch(Game::HideAndSeek) => Self::of(Action::Hide),
            Command::Switch(Game::Paths) => Self::of(Action::Paths),
        }
    }
}
