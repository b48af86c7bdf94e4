//! A command as a scenario writes it. Each game's `steps.rs` turns it into its own, and back.

use std::num::NonZeroU32;

use fogline_engine::Cell;
use fogline_engine::glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Troop, lenient, outside};
use crate::sim::{Order, Shape};

/// One flat struct, because serde's tagged enums lose the line and column of a fault.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a command: an object with `tick` and `do`")]
pub struct Step {
    #[serde(deserialize_with = "lenient::whole")]
    pub tick: u64,
    #[serde(rename = "do")]
    pub verb: Verb,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub units: Option<Vec<usize>>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub to: Option<[i32; 2]>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub cell: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<[f32; 2]>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub files: Option<NonZeroU32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub way: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub enemy: Option<usize>,
    #[serde(default, deserialize_with = "lenient::whole", skip_serializing_if = "Option::is_none")]
    pub village: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Troop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queued: Option<bool>,
}

/// The value of `do`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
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
    Attack,
    Hold,
    Raise,
    Rally,
}

impl Step {
    pub fn of(verb: Verb) -> Self {
        Self { verb, ..Self::default() }
    }

    pub fn name(&self) -> String {
        format!("`{}`", serde_json::json!(self.verb).as_str().unwrap_or_default())
    }

    /// Refuses any key but `keys`.
    pub fn takes(&self, keys: &[&str]) -> Result<&Self, String> {
        let given = [
            ("units", self.units.is_some()),
            ("to", self.to.is_some()),
            ("cell", self.cell.is_some()),
            ("formation", self.formation.is_some()),
            ("facing", self.facing.is_some()),
            ("files", self.files.is_some()),
            ("way", self.way.is_some()),
            ("key", self.key.is_some()),
            ("team", self.team.is_some()),
            ("enemy", self.enemy.is_some()),
            ("village", self.village.is_some()),
            ("kind", self.kind.is_some()),
            ("queued", self.queued.is_some()),
        ];
        match (given.into_iter().find(|(key, is_given)| *is_given && !keys.contains(key)), keys) {
            (None, _) => Ok(self),
            (Some((key, _)), []) => Err(format!("{} takes no `{key}`", self.name())),
            (Some((key, _)), _) => Err(format!("{} takes no `{key}` here, only `{}`", self.name(), keys.join("`, `"))),
        }
    }

    /// The cell that `to` or `cell` gives. `key` is the one that the command needs.
    pub fn place(&self, key: &str, map_size: UVec2) -> Result<Cell, String> {
        let cell = Cell::from(self.to.or(self.cell).ok_or_else(|| format!("{} needs `{key}`", self.name()))?);
        if cell.is_within(map_size) { Ok(cell) } else { Err(outside(cell, map_size)) }
    }

    /// The cell of a command that takes no other key.
    pub fn only(&self, key: &str, map_size: UVec2) -> Result<Cell, String> {
        self.takes(&[key])?.place(key, map_size)
    }

    /// The order of a command that sends units off, and that takes `more` keys besides.
    pub fn order(&self, map_size: UVec2, more: &[&str]) -> Result<Order, String> {
        let to =
            self.takes(&[&["to", "units", "formation", "facing", "files"], more].concat())?.place("to", map_size)?;
        let name = self.formation.as_deref().unwrap_or(Shape::Block.name());
        let shape = Shape::named(name)
            .ok_or_else(|| format!("there is no formation {name:?}: there are block, line, column, wedge and loose"))?;
        let mut order = Order::to(to).shaped(shape);
        (order.facing, order.files) = (self.facing.map(Vec2::from), self.files.map(NonZeroU32::get));
        match order.facing.is_none_or(|way| way.try_normalize().is_some()) {
            true => Ok(order),
            false => Err("`facing` must be a direction, such as [0, -1] for north".into()),
        }
    }

    pub fn sending(verb: Verb, units: Option<Vec<usize>>, order: Order) -> Self {
        Self {
            units,
            formation: (order.shape != Shape::Block).then(|| order.shape.name().into()),
            facing: order.facing.map(Into::into),
            files: order.files.map(|files| NonZeroU32::new(files).unwrap_or(NonZeroU32::MIN)),
            ..Self::going(verb, order.to)
        }
    }

    pub fn going(verb: Verb, to: Cell) -> Self {
        Self { to: Some([to.x, to.y]), ..Self::of(verb) }
    }

    pub fn editing(verb: Verb, cell: Cell) -> Self {
        Self { cell: Some([cell.x, cell.y]), ..Self::of(verb) }
    }
}
