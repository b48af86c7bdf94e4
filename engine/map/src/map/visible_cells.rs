//! View culling: the cells of a layer that are in a box, in drawing order. Every orientation is iterated by an origin
//! and three strides: column, row and row pair.

use std::ops::Range;

use glam::{DVec2, IVec2, UVec2, ivec2, uvec2};

use super::layout::{area_between, box_around};
use super::{Area, Axis, Cell, Layout, Orientation, RenderOrder, Tile, Tiles};

/// Rows of cells across the screen.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct VisibleCells {
    pub first: Cell,
    /// The strides from `first`: to the next cell of its row, to the second row, and to the third.
    pub steps: [IVec2; 3],
    /// Cells in a row, and rows.
    pub size: UVec2,
}

/// Cells that follow each other in a row and have the same tile, by their anchors in the world.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Run {
    pub first: DVec2,
    pub stride: DVec2,
    pub count: u32,
}

impl Run {
    #[inline]
    pub fn anchors(self) -> impl Iterator<Item = DVec2> {
        (0..self.count).map(move |index| self.first + self.stride * f64::from(index))
    }
}

impl VisibleCells {
    /// Takes in each cell of `area` whose anchor lies strictly between the two points, and may take in others.
    pub fn new(layout: &Layout, order: RenderOrder, (low, high): (DVec2, DVec2), area: Area) -> Option<Self> {
        let spare = if layout.lattice().stagger().is_some() { 1.0 } else { 0.0 };
        let anchor = layout.anchor(Cell::default());
        if layout.orientation() == Orientation::Isometric {
            let half_tile = layout.tile_size().as_dvec2() / 2.0;
            let shown = area_between((low - anchor - 1.0) / half_tile, (high - anchor + 1.0) / half_tile);
            return Self::isometric(shown, area);
        }
        let to_cells = glam::DAffine2::from_mat2(layout.cell_space().matrix2.inverse());
        let (low, high) = box_around(to_cells, low - anchor, high - anchor);
        let cells = area_between(low - spare, high + spare).intersection(area);
        if cells.is_empty() {
            return None;
        }
        Some(match layout.lattice().stagger() {
            // Each row of the map is two on the screen: first its raised columns, then the shifted ones.
            Some(stagger) if stagger.axis == Axis::X => {
                let first = cells.first.offset(-stagger.shift(cells.first.x), 0);
                let size = uvec2((cells.last().x - first.x) as u32 / 2 + 1, 2 * cells.size.y);
                Self { first, steps: [2 * IVec2::X, IVec2::X, IVec2::Y], size }
            }
            stagger => {
                let IVec2 { x, y } = match if stagger.is_some() { RenderOrder::RightDown } else { order } {
                    RenderOrder::RightDown => ivec2(1, 1),
                    RenderOrder::RightUp => ivec2(1, -1),
                    RenderOrder::LeftDown => ivec2(-1, 1),
                    RenderOrder::LeftUp => ivec2(-1, -1),
                };
                let (low, high) = (cells.first, cells.last());
                let first = Cell::new(if x > 0 { low.x } else { high.x }, if y > 0 { low.y } else { high.y });
                Self { first, steps: [ivec2(x, 0), ivec2(0, y), ivec2(0, 2 * y)], size: cells.size }
            }
        })
    }

    /// `shown` holds the values of x − y and of x + y that are on the screen.
    fn isometric(shown: Area, area: Area) -> Option<Self> {
        let (first, last) = (area.first, area.last());
        let lowest = Cell::new(first.x - last.y, first.x + first.y);
        let held = Area::spanning(lowest, Cell::new(last.x - first.y, last.x + last.y));
        let shown = Some(shown.intersection(held)).filter(|shown| !shown.is_empty() && !area.is_empty())?;
        let sum = shown.first.y;
        let difference = shown.first.x - ((shown.first.x ^ sum) & 1);
        Some(Self {
            first: Cell::new((sum + difference) / 2, (sum - difference) / 2),
            steps: [ivec2(1, -1), IVec2::X, IVec2::ONE],
            size: uvec2((shown.last().x - difference) as u32 / 2 + 1, shown.size.y),
        })
    }

    /// Visits its tiles in order, run-length encoded.
    #[inline]
    pub fn for_each_run(self, tiles: &Tiles, layout: &Layout, mut visit: impl FnMut(Tile, Run)) {
        let step = self.steps[0];
        let stride = layout.anchor(self.first.offset(step.x, step.y)) - layout.anchor(self.first);
        for row in 0..self.size.y as i32 {
            let first = self.cell(0, row);
            let anchor = layout.anchor(first);
            let mut end_run = |tile, columns: Range<u32>| {
                if tile != Tile::EMPTY {
                    let first = anchor + stride * f64::from(columns.start);
                    visit(tile, Run { first, stride, count: columns.end - columns.start });
                }
            };
            let (mut open, mut columns) = (Tile::EMPTY, 0..0);
            tiles.for_each_along(first, step, self.size.x, |column, tile| {
                if (tile, column) != (open, columns.end) {
                    end_run(std::mem::replace(&mut open, tile), columns.clone());
                    columns.start = column;
                }
                columns.end = column + 1;
            });
            end_run(open, columns);
        }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        Cell::all(self.size).map(move |Cell { x, y }| self.cell(x, y))
    }

    /// An area that holds all its cells.
    pub fn area(self) -> Area {
        let last = self.size.as_ivec2() - 1;
        let corners = [(0, 0), (last.x, 0), (0, last.y), (last.x, last.y), (last.x, 1.min(last.y))];
        corners.into_iter().fold(Area::default(), |area, (x, y)| area.union(self.cell(x, y).into()))
    }

    fn cell(self, column: i32, row: i32) -> Cell {
        (self.first.coordinates() + self.steps[0] * column + self.steps[1] * (row & 1) + self.steps[2] * (row >> 1))
            .into()
    }
}
