//! Projections between cells and world pixels, for each of Tiled's orientations.

use glam::{DAffine2, DVec2, IVec2, UVec2, Vec2, dvec2, ivec2};

use super::{Area, Cell, Lattice, Stagger};
use crate::rect::Rect;

/// The shape of a map's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Orientation {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds, with x running down to the right and y down to the left.
    Isometric,
    /// Parallelograms: each row is `skew.x` pixels farther right, and each column `skew.y` farther down.
    Oblique {
        /// In pixels.
        skew: IVec2,
    },
    /// Diamonds, in staggered rows or columns.
    Staggered(Stagger),
    /// Hexagons. With [`Axis::Y`](super::Axis::Y) they have pointed tops, and with `X` flat ones.
    Hexagonal {
        /// Which rows or columns are shifted.
        stagger: Stagger,
        /// The length of the two sides that run along the stagger axis, in pixels: for regular hexagons, half of
        /// the cell's size that way.
        side: u32,
    },
}

/// The order in which the tiles of an orthogonal or oblique map are drawn, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum RenderOrder {
    #[default]
    RightDown,
    RightUp,
    LeftDown,
    LeftUp,
}

/// Where cells lie in the world, which is measured in pixels. A cell size converts to an orthogonal layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    orientation: Orientation,
    tile_size: UVec2,
    origin: DVec2,
}

/// The measures of a staggered or hexagonal layout, with x and y swapped if it is the columns that are shifted.
struct Rows {
    stagger: Stagger,
    /// As Tiled 1.10.1 and later round it: an even width, and a height of two whole points and the side.
    size: IVec2,
    /// The height of a cell's pointed end.
    point: i32,
    pitch: i32,
}

impl Layout {
    /// A layout of cells of `tile_size` pixels. As in Tiled, an isometric map lies to the right of the origin, which
    /// takes its number of `rows`.
    pub fn new(orientation: Orientation, tile_size: UVec2, rows: u32) -> Self {
        let tile_size = tile_size.max(UVec2::ONE);
        let indent =
            if orientation == Orientation::Isometric { u64::from(rows) * u64::from(tile_size.x) / 2 } else { 0 };
        Self { orientation, tile_size, origin: dvec2(indent as f64, 0.0) }
    }

    /// The shape of the cells.
    pub fn orientation(&self) -> Orientation {
        self.orientation
    }

    /// The size of the box around a cell.
    pub fn tile_size(&self) -> UVec2 {
        self.tile_size
    }

    /// How the cells join on the ground.
    pub fn lattice(&self) -> Lattice {
        match self.orientation {
            Orientation::Staggered(stagger) => Lattice::Staggered(stagger),
            Orientation::Hexagonal { stagger, .. } => Lattice::Hexagonal(stagger),
            _ => Lattice::Square,
        }
    }

    /// This layout with its cells numbered from `first`, as when a game keeps a [`Grid`](crate::Grid) over an infinite
    /// map. On a staggered or hexagonal map, `first` has even coordinates.
    #[must_use]
    pub fn counted_from(self, first: Cell) -> Self {
        Self { origin: self.origin + self.cell_space().transform_vector2(first.coordinates().as_dvec2()), ..self }
    }

    /// This layout moved in the world, as a layer's offset moves its tiles.
    #[must_use]
    pub fn moved(self, offset: Vec2) -> Self {
        Self { origin: self.origin + offset.as_dvec2(), ..self }
    }

    /// A cell's middle.
    pub fn centre(&self, cell: Cell) -> Vec2 {
        self.ground_to_world().transform_point2(self.lattice().axial(cell).as_dvec2() + 0.5).as_vec2()
    }

    /// The cell whose outline holds a point of the world.
    pub fn cell_at(&self, world: Vec2) -> Cell {
        let Some(Rows { stagger, size, point, pitch }) = self.rows() else {
            return self.cell_space().inverse().transform_point2(world.as_dvec2()).floor().as_ivec2().into();
        };
        let (at, width) = (stagger.by_rows(world.as_dvec2() - self.origin), f64::from(size.x));
        let across = |row: i32| at.x / width - 0.5 * f64::from(stagger.shift(row));
        let mut row = (at.y / f64::from(pitch)).floor() as i32;
        // Beside a cell's pointed top lie the cells of the row above.
        let from_tip = 2.0 * (across(row).rem_euclid(1.0) - 0.5).abs();
        if at.y.rem_euclid(pitch.into()) < f64::from(point) * from_tip {
            row = row.saturating_sub(1);
        }
        stagger.by_rows(ivec2(across(row).floor() as i32, row)).into()
    }

    /// A cell's four or six corners, in order round it.
    pub fn corners(&self, cell: Cell) -> impl Iterator<Item = Vec2> + Clone + use<> {
        let (reaches, count) = match self.rows() {
            None => {
                let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (0.0, 0.0), (0.0, 0.0)];
                (corners.map(|corner| self.cell_space().transform_vector2(corner.into()).as_vec2()), 4)
            }
            Some(Rows { stagger, size, point, pitch }) => {
                let [wide, tip, side] = [size.x, pitch + point, pitch - point].map(|length| length as f32 / 2.0);
                let corners = match side {
                    0.0 => [(0.0, -tip), (wide, 0.0), (0.0, tip), (-wide, 0.0), (0.0, 0.0), (0.0, 0.0)],
                    _ => [(0.0, -tip), (wide, -side), (wide, side), (0.0, tip), (-wide, side), (-wide, -side)],
                };
                (corners.map(|corner| stagger.by_rows(Vec2::from(corner))), if side == 0.0 { 4 } else { 6 })
            }
        };
        let centre = self.centre(cell);
        reaches.into_iter().take(count).map(move |reach| centre + reach)
    }

    /// Where a place on the [ground](Lattice) is drawn.
    pub fn to_world(&self, ground: Vec2) -> Vec2 {
        self.ground_to_world().transform_point2(ground.as_dvec2()).as_vec2()
    }

    /// The place on the [ground](Lattice) that is drawn at a point of the world.
    pub fn to_ground(&self, world: Vec2) -> Vec2 {
        self.ground_to_world().inverse().transform_point2(world.as_dvec2()).as_vec2()
    }

    /// Where an [`Object`](super::Object)'s position is drawn. The two differ on isometric and oblique maps.
    pub fn object_to_world(&self, position: Vec2) -> Vec2 {
        self.object_space().transform_point2(position.as_dvec2()).as_vec2()
    }

    /// The position of an [`Object`](super::Object) that is drawn at this point.
    pub fn world_to_object(&self, world: Vec2) -> Vec2 {
        self.object_space().inverse().transform_point2(world.as_dvec2()).as_vec2()
    }

    /// The box around an area of cells, in whole pixels, as Tiled frames it.
    pub fn bounds(&self, area: Area) -> Rect {
        let (first, count) = (area.first.coordinates().as_dvec2(), area.size.as_dvec2());
        let tile = self.tile_size.as_dvec2();
        let (corner, size) = match self.rows() {
            Some(Rows { stagger, size, point, pitch }) => {
                let (step, count) = (ivec2(size.x, pitch).as_dvec2(), stagger.by_rows(count));
                let overhang = dvec2(if count.y > 1.0 { step.x / 2.0 } else { 0.0 }, point.into());
                (self.origin + stagger.by_rows(step) * first, stagger.by_rows(step * count + overhang))
            }
            None if self.orientation == Orientation::Isometric => {
                let corner = dvec2(first.x - first.y - count.y, first.element_sum()) * tile / 2.0;
                (self.origin + corner.trunc(), (count.element_sum() * tile / 2.0).trunc())
            }
            None => {
                let (low, high) = box_around(self.cell_space(), first, first + count);
                (low, high - low)
            }
        };
        Rect::new(corner.as_vec2(), size.as_vec2())
    }

    /// The cells that a part of the world may touch. Unless the map is orthogonal, some of them lie outside it.
    pub fn cells_around(&self, world: Rect) -> Area {
        let (low, high) = box_around(self.cell_space().inverse(), world.min.as_dvec2(), world.max.as_dvec2());
        let spare = if self.rows().is_some() { 1.0 } else { 0.0 };
        area_between(low - spare - 1.0, high + spare)
    }

    /// The bottom left of the box around a cell, from which its tile hangs.
    #[doc(hidden)]
    pub fn anchor(&self, cell: Cell) -> DVec2 {
        let (at, tile) = (cell.coordinates().as_dvec2(), self.tile_size.as_dvec2());
        match self.rows() {
            Some(Rows { stagger, size, pitch, .. }) => {
                let shift = stagger.shift(stagger.by_rows(cell.coordinates()).y) * size.x / 2;
                let corner = stagger.by_rows(at) * ivec2(size.x, pitch).as_dvec2() + dvec2(shift.into(), 0.0);
                self.origin + stagger.by_rows(corner) + dvec2(0.0, stagger.by_rows(size).y.into())
            }
            // With an odd tile size, every other row would lie between pixels. These are the ones that Tiled takes.
            None if self.orientation == Orientation::Isometric => {
                let top = self.cell_space().transform_point2(at);
                dvec2(top.x.floor() - (tile.x / 2.0).floor(), top.y.floor() + tile.y % 2.0 + tile.y)
            }
            None => self.cell_space().transform_point2(at + DVec2::Y),
        }
    }

    /// From columns and rows to the world. Staggered rows are taken as if none were shifted.
    #[doc(hidden)]
    pub fn cell_space(&self) -> DAffine2 {
        let tile = self.tile_size.as_dvec2();
        let (column, row, corner) = match (self.rows(), self.orientation) {
            (Some(Rows { stagger, size, point, pitch }), _) => {
                let step = stagger.by_rows(ivec2(size.x, pitch)).as_dvec2();
                (step * DVec2::X, step * DVec2::Y, stagger.by_rows(dvec2(0.0, f64::from(point) / 2.0)))
            }
            (_, Orientation::Isometric) => (tile / 2.0, dvec2(-tile.x, tile.y) / 2.0, DVec2::ZERO),
            (_, Orientation::Oblique { skew }) => {
                (dvec2(tile.x, skew.y.into()), dvec2(skew.x.into(), tile.y), DVec2::ZERO)
            }
            _ => (tile * DVec2::X, tile * DVec2::Y, DVec2::ZERO),
        };
        DAffine2::from_cols(column, row, self.origin + corner)
    }

    pub(crate) fn object_space(&self) -> DAffine2 {
        let tile = self.tile_size.as_dvec2();
        match self.orientation {
            Orientation::Isometric => self.cell_space() * DAffine2::from_scale(DVec2::splat(1.0 / tile.y)),
            Orientation::Oblique { .. } => self.cell_space() * DAffine2::from_scale(1.0 / tile),
            _ => DAffine2::from_translation(self.origin),
        }
    }

    /// Where a cell's corner is on the ground, from its middle, along both axes.
    pub(crate) fn tip(&self) -> f32 {
        self.rows()
            .map_or(0.5, |Rows { point, pitch, .. }| ((pitch + point) as f32 / (4 * pitch) as f32).clamp(0.25, 0.5))
    }

    pub(crate) fn ground_to_world(&self) -> DAffine2 {
        let Some(stagger) = self.lattice().stagger() else { return self.cell_space() };
        let [right, left, corner] = [(0.5, 1.0), (-0.5, 1.0), (if stagger.even { 1.0 } else { 0.5 }, -0.5)];
        let [right, left, corner] = [right, left, corner].map(|cells| stagger.by_rows(DVec2::from(cells)));
        self.cell_space() * DAffine2::from_cols(right, left, corner)
    }

    fn rows(&self) -> Option<Rows> {
        let (stagger, side) = match self.orientation {
            Orientation::Staggered(stagger) => (stagger, 0),
            Orientation::Hexagonal { stagger, side } => (stagger, side),
            _ => return None,
        };
        let size = stagger.by_rows(self.tile_size.clamp(UVec2::splat(2), UVec2::splat(1 << 24))).as_ivec2();
        let side = side.min(1 << 24) as i32;
        let point = (size.y - side) / 2;
        Some(Rows { stagger, size: ivec2(size.x & !1, 2 * point + side), point, pitch: point + side })
    }
}

impl From<UVec2> for Layout {
    fn from(cell_size: UVec2) -> Self {
        Self::new(Orientation::Orthogonal, cell_size, 0)
    }
}

/// The AABB of a transformed box, as its lowest and its highest corner.
pub(super) fn box_around(transform: DAffine2, low: DVec2, high: DVec2) -> (DVec2, DVec2) {
    let corners =
        [low, dvec2(low.x, high.y), dvec2(high.x, low.y), high].map(|corner| transform.transform_point2(corner));
    corners.into_iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)))
}

/// The cells whose coordinates lie strictly between the two.
pub(super) fn area_between(low: DVec2, high: DVec2) -> Area {
    // Far past any map, and small enough to add and to double.
    let cell = |at: DVec2| Cell::from(at.as_ivec2().clamp(IVec2::splat(-1 << 28), IVec2::splat(1 << 28)));
    Area::spanning(cell(low.floor() + 1.0), cell(high.ceil() - 1.0))
}
