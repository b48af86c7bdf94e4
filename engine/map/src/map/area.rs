//! Rectangles of cells.

use glam::{IVec2, UVec2};

use super::Cell;

/// A rectangle of cells. It may lie at negative coordinates, or be empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    /// The top left cell.
    pub first: Cell,
    /// Columns and rows.
    pub size: UVec2,
}

impl Area {
    /// The cells from `first` to `last`, both included.
    #[inline]
    pub fn spanning(first: Cell, last: Cell) -> Self {
        let size = last.coordinates().as_i64vec2() - first.coordinates().as_i64vec2() + 1;
        Self { first, size: size.clamp(glam::I64Vec2::ZERO, glam::I64Vec2::splat(u32::MAX.into())).as_uvec2() }
    }

    /// The bottom right cell.
    #[inline]
    pub fn last(self) -> Cell {
        self.first.coordinates().wrapping_add_unsigned(self.size).wrapping_sub(IVec2::ONE).into()
    }

    /// Whether it has no cell.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.size.min_element() == 0
    }

    /// Whether it has this cell.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        self.relative(cell).is_within(self.size)
    }

    /// A cell as counted from the first.
    #[inline]
    pub fn relative(self, cell: Cell) -> Cell {
        cell.coordinates().wrapping_sub(self.first.coordinates()).into()
    }

    /// Its cells, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        Cell::block(self.first, self.last())
    }

    /// The smallest area that holds both.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let first = self.first.coordinates().min(other.first.coordinates());
        Self::spanning(first.into(), self.last().coordinates().max(other.last().coordinates()).into())
    }

    /// The cells that both have.
    #[must_use]
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        let first = self.first.coordinates().max(other.first.coordinates());
        Self::spanning(first.into(), self.last().coordinates().min(other.last().coordinates()).into())
    }

    /// With this many more cells on each side, or for a negative number, fewer.
    #[doc(hidden)]
    #[must_use]
    pub fn grown(self, cells: i32) -> Self {
        Self::spanning(self.first.offset(-cells, -cells), self.last().offset(cells, cells))
    }

    /// The aligned blocks of `side` cells that it touches, counted in blocks.
    #[doc(hidden)]
    pub fn in_blocks(self, side: u32) -> Self {
        let block = |cell: Cell| Cell::from(cell.coordinates().div_euclid(IVec2::splat(side as i32)));
        if self.is_empty() { Self::default() } else { Self::spanning(block(self.first), block(self.last())) }
    }

    /// The cells of these blocks.
    #[doc(hidden)]
    pub fn of_blocks(self, side: u32) -> Self {
        Self { first: (self.first.coordinates() * side as i32).into(), size: self.size * side }
    }
}

impl From<UVec2> for Area {
    fn from(size: UVec2) -> Self {
        Self { first: Cell::default(), size }
    }
}

impl From<Cell> for Area {
    fn from(first: Cell) -> Self {
        Self { first, size: UVec2::ONE }
    }
}
