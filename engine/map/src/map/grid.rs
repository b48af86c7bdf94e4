//! A dense 2D array with a value for each cell, and the limits on a map's size.

use std::ops::{Index, IndexMut};

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::Cell;
use crate::error::Error;

/// The longest side of a map, in cells.
pub const MAX_GRID_SIDE: u32 = 16_384;
/// The most cells in a map: 4,096 × 4,096.
pub const MAX_CELLS: u32 = 1 << 24;

/// Refuses a map with no cells, or one past [`MAX_GRID_SIDE`] or [`MAX_CELLS`].
pub fn check_grid_size(size: UVec2) -> Result<(), Error> {
    if size.min_element() > 0 && size.max_element() <= MAX_GRID_SIDE && size.element_product() <= MAX_CELLS {
        return Ok(());
    }
    Err(Error::Size(format!(
        "a map of {}×{} cells is outside the limits: 1 to {MAX_GRID_SIDE} cells a side, and {MAX_CELLS} in all",
        size.x, size.y
    )))
}

/// One value for each cell of a rectangle. Indexing panics outside it; [`get`](Self::get) does not.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Stored<T>")]
pub struct Grid<T> {
    size: UVec2,
    values: Vec<T>,
}

/// A grid from a file, whose values have not been counted.
#[derive(Deserialize)]
struct Stored<T> {
    size: UVec2,
    values: Vec<T>,
}

impl<T> TryFrom<Stored<T>> for Grid<T> {
    type Error = String;

    fn try_from(Stored { size, values }: Stored<T>) -> Result<Self, String> {
        let count = values.len();
        Self::from_values(size, values)
            .ok_or_else(|| format!("a grid of {}×{} cells has {count} values", size.x, size.y))
    }
}

impl<T> Grid<T> {
    /// A grid with the same value everywhere.
    pub fn filled(size: UVec2, value: T) -> Self
    where
        T: Clone,
    {
        Self { size, values: vec![value; size.x as usize * size.y as usize] }
    }

    /// Asks for each cell's value, in reading order.
    pub fn from_fn(size: UVec2, mut value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(size.x as usize * size.y as usize);
        Cell::all(size).for_each(|cell| values.push(value(cell)));
        Self { size, values }
    }

    /// Takes values in reading order. `None` if there are too many or too few.
    pub fn from_values(size: UVec2, values: Vec<T>) -> Option<Self> {
        (values.len() as u64 == size.as_u64vec2().element_product()).then_some(Self { size, values })
    }

    /// Columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// A cell's value, or `None` outside the grid.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        cell.is_within(self.size).then(|| &self[cell])
    }

    /// A cell's value to change, or `None` outside the grid.
    pub fn get_mut(&mut self, cell: Cell) -> Option<&mut T> {
        cell.is_within(self.size).then(|| &mut self[cell])
    }

    /// All the values, in reading order.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All the values to change, in reading order.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(self.size.x.max(1) as usize)
    }

    #[track_caller]
    fn index_of(&self, cell: Cell) -> usize {
        assert!(cell.is_within(self.size), "the cell is outside the grid");
        cell.y as usize * self.size.x as usize + cell.x as usize
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, cell: Cell) -> &T {
        &self.values[self.index_of(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let index = self.index_of(cell);
        &mut self.values[index]
    }
}
