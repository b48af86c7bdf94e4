//! The commands of `war` and `march`, as scenarios write them.

use std::num::NonZeroU32;

use fogline_engine::glam::Vec2;

use crate::save::scenario::{Action, Step};
use crate::save::scene::State;
use crate::sim::{Command, Order, Shape};

impl Step {
    pub fn for_army(&self, state: &State) -> Result<Command, String> {
        if let Some(id) = self.units.iter().flatten().find(|&&id| id >= state.units.len()) {
            return Err(format!("there is no unit {id}: the scenario has {}, counted from 0", state.units.len()));
        }
        match self.action {
            Action::Move => Ok(Command::Move(self.units.clone(), self.order(state)?)),
            Action::Queue => Ok(Command::Queue(self.units.clone(), self.order(state)?)),
            Action::Stop => Ok(Command::Stop(self.takes(&["units"])?.units.clone())),
            Action::Block => self.only("cell", state).map(Command::Block),
            Action::Unblock => self.only("cell", state).map(Command::Unblock),
            _ => Err(format!("{} is not for war or march", self.name())),
        }
    }

    fn order(&self, state: &State) -> Result<Order, String> {
        let to = self.takes(&["to", "units", "formation", "facing", "files"])?.place("to", state)?;
        let name = self.formation.as_deref().unwrap_or(Shape::Block.name());
        let shape = Shape::named(name)
            .ok_or_else(|| format!("there is no formation {name:?}: there are block, line, column and wedge"))?;
        let mut order = Order::to(to).shaped(shape);
        (order.facing, order.files) = (self.facing.map(Vec2::from), self.files.map(NonZeroU32::get));
        match order.facing.is_none_or(|way| way.try_normalize().is_some()) {
            true => Ok(order),
            false => Err("`facing` must be a direction, such as [0, -1] for north".into()),
        }
    }
}

impl From<Command> for Step {
    fn from(command: Command) -> Self {
        let sending = |action, units, order: Order| Self {
            units,
            formation: (order.shape != Shape::Block).then(|| order.shape.name().into()),
            facing: order.facing.map(Into::into),
            files: order.files.map(|files| NonZeroU32::new(files).unwrap_or(NonZeroU32::MIN)),
            ..Self::going(action, order.to)
        };
        match command {
            Command::Move(units, order) => sending(Action::Move, units, order),
            Command::Queue(units, order) => sending(Action::Queue, units, order),
            Command::Stop(units) => Self { units, ..Self::of(Action::Stop) },
            Command::Block(cell) => Self::editing(Action::Block, cell),
            Command::Unblock(cell) => Self::editing(Action::Unblock, cell),
        }
    }
}
