//! Integer grid coordinates.

use std::fmt;

use glam::{IVec2, UVec2, Vec2, ivec2};

/// A place on a grid, counted from the top left: x to the right, y down. serde stores it as `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell that holds a position, given in cells.
    #[inline]
    pub fn containing(position: Vec2) -> Self {
        Self::new(position.x.floor() as i32, position.y.floor() as i32)
    }

    /// The cell's centre, in cells.
    #[inline]
    pub fn centre(self) -> Vec2 {
        self.coordinates().as_vec2() + 0.5
    }

    /// The cell `dx` to the right and `dy` down.
    #[inline]
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    /// The column and row, for arithmetic.
    #[inline]
    pub const fn coordinates(self) -> IVec2 {
        ivec2(self.x, self.y)
    }

    /// Whether a grid of this size has the cell.
    #[inline]
    pub fn is_within(self, size: UVec2) -> bool {
        self.coordinates().as_uvec2().cmplt(size).all()
    }

    /// The cells from `first` to `last`, both included, in reading order.
    pub fn block(first: Self, last: Self) -> impl Iterator<Item = Self> + Clone {
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Self::new(x, y)))
    }

    /// Every cell of a grid of this size, in reading order.
    pub fn all(size: UVec2) -> impl Iterator<Item = Self> + Clone {
        Self::block(Self::new(0, 0), Self::from(size).offset(-1, -1))
    }
}

impl From<[i32; 2]> for Cell {
    #[inline]
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for [i32; 2] {
    #[inline]
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl From<IVec2> for Cell {
    #[inline]
    fn from(coordinates: IVec2) -> Self {
        Self::new(coordinates.x, coordinates.y)
    }
}

impl From<UVec2> for Cell {
    #[inline]
    fn from(coordinates: UVec2) -> Self {
        Self::new(coordinates.x as i32, coordinates.y as i32)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "[{}, {}]", self.x, self.y)
    }
}
