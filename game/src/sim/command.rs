//! Commands and orders: the only input to the simulation.

use fogline_map::map::Cell;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Digest, Shape};

/// Where to go, and how to stand there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// The cell for the formation's centre.
    pub to: Cell,
    /// How the formation stands, on the way and at the end.
    pub shape: Shape,
    /// The way to face at the end, on the ground. Without it, the way that they came.
    pub facing: Option<Vec2>,
    /// How many stand side by side. Without it, as many as suit the shape.
    pub files: Option<u32>,
}

impl Order {
    /// To a cell, in a block.
    pub fn to(cell: impl Into<Cell>) -> Self {
        Self { to: cell.into(), shape: Shape::Block, facing: None, files: None }
    }

    /// Sets the formation's shape.
    #[must_use]
    pub fn shaped(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Sets the way to face at the end.
    #[must_use]
    pub fn facing(self, way: Vec2) -> Self {
        Self { facing: Some(way), ..self }
    }

    /// Sets how many stand side by side.
    #[must_use]
    pub fn in_files(self, files: u32) -> Self {
        Self { files: Some(files), ..self }
    }

    pub(super) fn digest(self, digest: Digest) -> Digest {
        let digest = digest.and_cell(self.to).and(self.shape as u8);
        digest.and_point(self.facing.unwrap_or_default()).and(self.files.unwrap_or(0))
    }
}

/// Something that a player can do. Units are given by their ids, or as `None` for all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Sends units off at once, and forgets what they had queued. Two or more march as a formation.
    Move(Option<Vec<usize>>, Order),
    /// Sends units off once they have all carried out their earlier orders.
    Queue(Option<Vec<usize>>, Order),
    /// Ends all the units' orders.
    Stop(Option<Vec<usize>>),
    /// Puts an obstacle in a cell. A unit there is put on the nearest open ground.
    Block(Cell),
    /// Gives a cell its terrain's weight, or the map's cheapest if the terrain blocks it.
    Unblock(Cell),
}

/// Why a command changed nothing, or a unit was not added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refused {
    /// None of the ids is that of a unit which the command may reach.
    NoUnits,
    /// None of the units has a route that it fits through.
    NoRoute,
    /// The place is outside the map.
    OffMap,
    /// The place is in a blocked cell.
    Blocked,
    /// The unit's body is too wide for the place.
    NoRoom,
    /// The cell is the last that is open.
    LastOpenCell,
    /// The world was [given](super::World::with_teams) fewer teams.
    NoSuchTeam,
}

impl std::fmt::Display for Refused {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::NoUnits => "there is no such unit to command",
            Self::NoRoute => "there is no route",
            Self::OffMap => "that place is outside the map",
            Self::Blocked => "that place is blocked",
            Self::NoRoom => "the unit is too wide for that place",
            Self::LastOpenCell => "that is the last open cell",
            Self::NoSuchTeam => "there is no such team",
        })
    }
}

impl std::error::Error for Refused {}

/// What a unit does with an order to a place that it cannot reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unreachable {
    /// It keeps its earlier order. If it is cut off on the way, it stops, and goes on once there is a route again.
    #[default]
    Refuse,
    /// It goes to the nearest place that it can reach, and stops.
    Approach,
}
