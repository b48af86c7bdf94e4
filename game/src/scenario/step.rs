//! A command as a scenario writes it, and as each game's rules take it.

use std::num::NonZeroU32;

use fogline_engine::Cell;
use fogline_engine::glam::Vec2;
use fogline_engine::world::{self, ActorId, Control};
use serde::{Deserialize, Serialize};

use super::{lenient, outside};
use crate::modes::tag::{self, Drive, Game};
use crate::scene::State;
use crate::sim::{Command, Order, Shape};

/// One flat struct, because serde's tagged enums lose the line and column of a fault.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a command: an object with `tick` and `do`")]
pub struct Step {
    #[serde(deserialize_with = "lenient::whole")]
    pub(super) tick: u64,
    #[serde(rename = "do")]
    action: Action,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    units: Option<Vec<usize>>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    to: Option<[i32; 2]>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    cell: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    formation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    facing: Option<[f32; 2]>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    files: Option<NonZeroU32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    way: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Move,
    Queue,
    #[default]
    Stop,
    Block,
    Unblock,
    Walk,
    Steer,
    Spot,
    Unspot,
    Target,
    Hide,
    Paths,
    Press,
    Release,
    Point,
}

impl Step {
    pub(super) fn at(self, tick: u64) -> Self {
        Self { tick, ..self }
    }

    fn of(action: Action) -> Self {
        Self { action, ..Self::default() }
    }

    fn name(&self) -> String {
        format!("`{:?}`", self.action).to_lowercase()
    }

    /// Refuses any key but these.
    fn takes(&self, keys: &[&str]) -> Result<&Self, String> {
        let given = [
            ("units", self.units.is_some()),
            ("to", self.to.is_some()),
            ("cell", self.cell.is_some()),
            ("formation", self.formation.is_some()),
            ("facing", self.facing.is_some()),
            ("files", self.files.is_some()),
            ("way", self.way.is_some()),
            ("key", self.key.is_some()),
        ];
        match (given.into_iter().find(|(key, is_given)| *is_given && !keys.contains(key)), keys) {
            (None, _) => Ok(self),
            (Some((key, _)), []) => Err(format!("{} takes no `{key}`", self.name())),
            (Some((key, _)), _) => Err(format!("{} takes no `{key}` here, only `{}`", self.name(), keys.join("`, `"))),
        }
    }

    /// The cell that `to` or `cell` gives.
    fn place(&self, key: &str, state: &State) -> Result<Cell, String> {
        let cell = Cell::from(self.to.or(self.cell).ok_or_else(|| format!("{} needs `{key}`", self.name()))?);
        Some(cell)
            .filter(|cell| cell.is_within(state.terrain.size()))
            .ok_or_else(|| outside(cell, state.terrain.size()))
    }

    fn only(&self, key: &str, state: &State) -> Result<Cell, String> {
        self.takes(&[key])?.place(key, state)
    }

    /// For `war` and `march`.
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

    pub fn for_tag(&self, state: &State) -> Result<tag::Command, String> {
        use tag::Command::*;
        if let Some(id) = self.units.iter().flatten().find(|&&id| id > 0) {
            return Err(format!("unit {id} takes no orders: in tag only the player does, who is unit 0"));
        }
        let way = || {
            let way = self.takes(&["way"])?.way.map(Vec2::from).filter(|way| way.abs().max_element() <= 1.0);
            way.ok_or_else(|| format!("{} needs `way`, with both parts from -1 to 1", self.name()))
        };
        Ok(match self.action {
            Action::Move => Drive(tag::Drive::To(self.takes(&["to", "units"])?.place("to", state)?)),
            Action::Stop => self.takes(&["units"]).map(|_| Drive(tag::Drive::Stand))?,
            Action::Walk => Drive(tag::Drive::Walk(way()?)),
            Action::Steer => Drive(tag::Drive::Steer(way()?)),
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

    pub fn for_quest(&self) -> Result<world::Command, String> {
        let key = || {
            Control::named(self.takes(&["key"])?.key.as_ref().ok_or_else(|| format!("{} needs `key`", self.name()))?)
        };
        match self.action {
            Action::Press => key().map(world::Command::Press),
            Action::Release => key().map(world::Command::Release),
            Action::Point => match self.takes(&["units"])?.units.as_deref().unwrap_or(&[]) {
                [] => Ok(world::Command::Point(None)),
                &[id] => Ok(world::Command::Point(Some(ActorId(id.try_into().unwrap_or(u32::MAX))))),
                _ => Err("`point` takes one actor in `units`, or none".into()),
            },
            _ => Err(format!("{} is not for quest", self.name())),
        }
    }

    fn going(action: Action, to: Cell) -> Self {
        Self { to: Some([to.x, to.y]), ..Self::of(action) }
    }

    fn editing(action: Action, cell: Cell) -> Self {
        Self { cell: Some([cell.x, cell.y]), ..Self::of(action) }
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

impl From<tag::Command> for Step {
    fn from(command: tag::Command) -> Self {
        match command {
            tag::Command::Drive(Drive::Stand) => Self::of(Action::Stop),
            tag::Command::Drive(Drive::To(cell)) => Self::going(Action::Move, cell),
            tag::Command::Drive(Drive::Walk(way)) => Self { way: Some(way.into()), ..Self::of(Action::Walk) },
            tag::Command::Drive(Drive::Steer(way)) => Self { way: Some(way.into()), ..Self::of(Action::Steer) },
            tag::Command::Block(cell) => Self::editing(Action::Block, cell),
            tag::Command::Unblock(cell) => Self::editing(Action::Unblock, cell),
            tag::Command::Spot(cell) => Self::editing(Action::Spot, cell),
            tag::Command::Unspot(cell) => Self::editing(Action::Unspot, cell),
            tag::Command::Target(cell) => Self::going(Action::Target, cell),
            tag::Command::Switch(Game::HideAndSeek) => Self::of(Action::Hide),
            tag::Command::Switch(Game::Paths) => Self::of(Action::Paths),
        }
    }
}

impl From<world::Command> for Step {
    fn from(command: world::Command) -> Self {
        match command {
            world::Command::Press(key) => Self { key: Some(key.to_string()), ..Self::of(Action::Press) },
            world::Command::Release(key) => Self { key: Some(key.to_string()), ..Self::of(Action::Release) },
            world::Command::Point(Some(id)) => Self { units: Some(vec![id.0 as usize]), ..Self::of(Action::Point) },
            _ => Self::of(Action::Point),
        }
    }
}
