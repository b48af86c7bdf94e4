//! Commands and orders: the only input to the simulation.

use fogline_map::map::Cell;
use glam::Vec2;

use super::{Digest, Shape};

/// Where to go, and how to stand there.
#[derive(Clone, Copy, Debug, PartialEq)]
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

/// A command that changed nothing: no unit had a route, or the cell is off the map or the last open one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refused;

/// What a unit does with an order to a place that it cannot reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unreachable {
    /// It keeps its earlier order. If it is cut off on the way, it stops, and goes on once there is a route again.
    #[default]
    Refuse,
    /// It goes to the nearest place that it can reach, and stops.
    Approach,
}
