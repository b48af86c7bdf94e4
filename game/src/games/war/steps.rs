//! The commands of `war` and `march`, as scenarios write them.

use std::num::NonZeroU32;

use fogline_engine::glam::{UVec2, Vec2};

use crate::save::{Step, Verb};
use crate::sim::{Command, Order, Shape, World};

impl Step {
    pub fn for_army(&self, world: &World) -> Result<Command, String> {
        let size = world.costs().size();
        let count = world.units().len();
        if let Some(id) = self.units.iter().flatten().find(|&&id| id >= count) {
            return Err(format!("there is no unit {id}: the scenario has {count}, counted from 0"));
        }
        match self.verb {
            Verb::Move => Ok(Command::Move(self.units.clone(), self.order(size)?)),
            Verb::Queue => Ok(Command::Queue(self.units.clone(), self.order(size)?)),
            Verb::Stop => Ok(Command::Stop(self.takes(&["units"])?.units.clone())),
            Verb::Block => self.only("cell", size).map(Command::Block),
            Verb::Unblock => self.only("cell", size).map(Command::Unblock),
            _ => Err(format!("{} is not for war or march", self.name())),
        }
    }

    fn order(&self, size: UVec2) -> Result<Order, String> {
        let to = self.takes(&["to", "units", "formation", "facing", "files"])?.place("to", size)?;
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
        let sending = |verb, units, order: Order| Self {
            units,
            formation: (order.shape != Shape::Block).then(|| order.shape.name().into()),
            facing: order.facing.map(Into::into),
            files: order.files.map(|files| NonZeroU32::new(files).unwrap_or(NonZeroU32::MIN)),
            ..Self::going(verb, order.to)
        };
        match command {
            Command::Move(units, order) => sending(Verb::Move, units, order),
            Command::Queue(units, order) => sending(Verb::Queue, units, order),
            Command::Stop(units) => Self { units, ..Self::of(Verb::Stop) },
            Command::Block(cell) => Self::editing(Verb::Block, cell),
            Command::Unblock(cell) => Self::editing(Verb::Unblock, cell),
        }
    }
}
