//! The commands of `tag`, as scenarios write them.

use fogline_engine::glam::{UVec2, Vec2};

use super::rules::{Drive, TagCommand, Variant};
use crate::save::{Step, Verb};

impl Step {
    pub fn for_tag(&self, size: UVec2) -> Result<TagCommand, String> {
        use TagCommand::{Block, Spot, Switch, Target, Unblock, Unspot};
        if let Some(id) = self.units.iter().flatten().find(|&&id| id > 0) {
            return Err(format!("unit {id} takes no orders: in tag only the player does, who is unit 0"));
        }
        let way = || {
            let way = self.takes(&["way"])?.way.map(Vec2::from).filter(|way| way.abs().max_element() <= 1.0);
            way.ok_or_else(|| format!("{} needs `way`, with both parts from -1 to 1", self.name()))
        };
        Ok(match self.verb {
            Verb::Move => TagCommand::Drive(Drive::To(self.takes(&["to", "units"])?.place("to", size)?)),
            Verb::Stop => self.takes(&["units"]).map(|_| TagCommand::Drive(Drive::Stand))?,
            Verb::Walk => TagCommand::Drive(Drive::Walk(way()?)),
            Verb::Steer => TagCommand::Drive(Drive::Steer(way()?)),
            Verb::Block => Block(self.only("cell", size)?),
            Verb::Unblock => Unblock(self.only("cell", size)?),
            Verb::Spot => Spot(self.only("cell", size)?),
            Verb::Unspot => Unspot(self.only("cell", size)?),
            Verb::Target => Target(self.only("to", size)?),
            Verb::Hide => self.takes(&[]).map(|_| Switch(Variant::HideAndSeek))?,
            Verb::Paths => self.takes(&[]).map(|_| Switch(Variant::Paths))?,
            _ => return Err(format!("{} is not for tag", self.name())),
        })
    }
}

impl From<TagCommand> for Step {
    fn from(command: TagCommand) -> Self {
        match command {
            TagCommand::Drive(Drive::Stand) => Self::of(Verb::Stop),
            TagCommand::Drive(Drive::To(cell)) => Self::going(Verb::Move, cell),
            TagCommand::Drive(Drive::Walk(way)) => Self { way: Some(way.into()), ..Self::of(Verb::Walk) },
            TagCommand::Drive(Drive::Steer(way)) => Self { way: Some(way.into()), ..Self::of(Verb::Steer) },
            TagCommand::Block(cell) => Self::editing(Verb::Block, cell),
            TagCommand::Unblock(cell) => Self::editing(Verb::Unblock, cell),
            TagCommand::Spot(cell) => Self::editing(Verb::Spot, cell),
            TagCommand::Unspot(cell) => Self::editing(Verb::Unspot, cell),
            TagCommand::Target(cell) => Self::going(Verb::Target, cell),
            TagCommand::Switch(Variant::HideAndSeek) => Self::of(Verb::Hide),
            TagCommand::Switch(Variant::Paths) => Self::of(Verb::Paths),
        }
    }
}
