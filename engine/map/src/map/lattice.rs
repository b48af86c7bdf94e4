//! Grid topology for squares, staggered diamonds and hexagons: axial coordinates, neighbours and distances.

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2};

use super::Cell;

/// Across or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Axis {
    /// To the right.
    X,
    /// Down.
    Y,
}

/// Which rows or columns of a staggered or hexagonal map are shifted by half a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Stagger {
    /// With `Y` every other row is shifted to the right, and with `X` every other column is shifted down.
    pub axis: Axis,
    /// Whether those with an even index are shifted, rather than the odd ones.
    pub even: bool,
}

impl Stagger {
    /// Swaps x and y if columns are shifted, so that the rest need only think of rows.
    pub(crate) fn by_rows<V: glam::Vec2Swizzles>(self, vector: V) -> V {
        if self.axis == Axis::X { vector.yx() } else { vector }
    }

    /// 1 for a shifted row, and otherwise 0.
    pub(crate) fn shift(self, row: i32) -> i32 {
        (row & 1) ^ i32::from(self.even)
    }
}

/// How cells join on the ground, however they are drawn.
///
/// Places on the ground are in cells, along two straight lines of the grid. On a square lattice those are its rows and
/// columns, so the middle of cell `[3, 4]` is at `(3.5, 4.5)`. On the others they run diagonally across the map, and
/// [`length`](Self::length) measures between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Lattice {
    /// Orthogonal, isometric and oblique maps.
    #[default]
    Square,
    /// Squares, stood on a corner and numbered in staggered rows.
    Staggered(Stagger),
    /// Hexagons.
    Hexagonal(Stagger),
}

impl Lattice {
    #[doc(hidden)]
    pub fn stagger(self) -> Option<Stagger> {
        match self {
            Self::Square => None,
            Self::Staggered(stagger) | Self::Hexagonal(stagger) => Some(stagger),
        }
    }

    /// A cell's axial coordinates, along two straight lines of the grid. Unlike cells, they subtract to a direction.
    #[inline]
    pub fn axial(self, cell: Cell) -> IVec2 {
        let Some(stagger) = self.stagger() else { return cell.coordinates() };
        let IVec2 { x: column, y: row } = stagger.by_rows(cell.coordinates());
        let down_right = column.wrapping_add((row + i32::from(!stagger.even)) >> 1);
        ivec2(down_right, row.wrapping_sub(down_right))
    }

    /// The cell with these [`axial`](Self::axial) coordinates.
    #[inline]
    pub fn cell(self, axial: IVec2) -> Cell {
        let Some(stagger) = self.stagger() else { return axial.into() };
        let row = axial.x.wrapping_add(axial.y);
        let column = axial.x.wrapping_sub(row.wrapping_add(i32::from(!stagger.even)) >> 1);
        stagger.by_rows(ivec2(column, row)).into()
    }

    /// A cell's middle, on the ground.
    #[inline]
    pub fn ground_centre(self, cell: Cell) -> Vec2 {
        self.axial(cell).as_vec2() + 0.5
    }

    /// The cell that holds a place on the ground.
    #[inline]
    pub fn ground_cell(self, ground: Vec2) -> Cell {
        let mut axial = ground.floor().as_ivec2();
        if let Self::Hexagonal(_) = self {
            // The two sharp corners of each parallelogram belong to its neighbours.
            let Vec2 { x, y } = ground - axial.as_vec2() - 0.5;
            let (along_x, along_y) = (2.0 * x + y, x + 2.0 * y);
            if along_x.abs().max(along_y.abs()) > 1.0 {
                let step = if x.abs() > y.abs() { IVec2::X } else { IVec2::Y };
                axial = axial.saturating_add(step * along_x.signum() as i32);
            }
        }
        self.cell(axial)
    }

    /// The length of a move on the ground. Cells that share an edge are 1 apart.
    #[inline]
    pub fn length(self, along: Vec2) -> f32 {
        let slant = if let Self::Hexagonal(_) = self { along.x * along.y } else { 0.0 };
        (along.length_squared() + slant).sqrt()
    }

    /// The fewest steps between two cells, from [neighbour](Self::neighbours) to neighbour.
    pub fn steps(self, from: Cell, to: Cell) -> u32 {
        let along = self.axial(to).as_i64vec2() - self.axial(from).as_i64vec2();
        let steps = match self {
            Self::Hexagonal(_) => along.abs().max_element().max(along.element_sum().abs()),
            _ => along.abs().element_sum(),
        };
        steps.try_into().unwrap_or(u32::MAX)
    }

    /// The four or six cells that share an edge with this one.
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        self.disc(cell, 1).filter(move |&other| other != cell)
    }

    /// The cells whose middles are within `radius` of this one's, on the ground.
    pub fn disc(self, cell: Cell, radius: u16) -> impl Iterator<Item = Cell> + Clone {
        let middle = self.axial(cell);
        self.disc_rows(radius).flat_map(move |(y, row)| row.map(move |x| self.cell(middle.saturating_add(ivec2(x, y)))))
    }

    /// The disc around the origin, as each axial y with its range of x.
    pub(crate) fn disc_rows(self, radius: u16) -> impl Iterator<Item = (i32, Range<i32>)> + Clone {
        let (radius, slant) = (i64::from(radius), i64::from(matches!(self, Self::Hexagonal(_))));
        // x² + slant·xy + y² ≤ radius², solved for x.
        let rows = (4 * radius * radius / (4 - slant)).isqrt();
        (-rows..=rows).map(move |y| {
            let root = (4 * radius * radius - (4 - slant) * y * y).isqrt();
            (y as i32, -((root + slant * y) >> 1) as i32..((root - slant * y) >> 1) as i32 + 1)
        })
    }
}
