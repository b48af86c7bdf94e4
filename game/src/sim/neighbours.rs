//! The crowd's neighbour query: candidates from a spatial hash, filtered with SIMD.

use fogline_map::map::Cell;
use fogline_map::spatial_hash::SpatialHash;
use glam::{Vec2, Vec4};

use super::steering::RADIUS;

/// Points are tested this many at a time, which is about as many as three cells of the hash hold.
const BATCH: usize = 8;

#[derive(Default)]
pub(super) struct Neighbours {
    /// Each point's position and velocity, by id.
    pub(super) points: Vec<(Vec2, Vec2)>,
    ids: SpatialHash<u32>,
    /// Bodies that are wider than the usual, in each cell that their excess covers.
    wide: SpatialHash<u32>,
    /// `points` in the hash's order, as a structure of arrays. Each is padded by a batch.
    columns: [Vec<f32>; 4],
}

impl Neighbours {
    /// The side of the hash's cells, and so the longest query radius.
    pub(super) const RANGE: f32 = 1.5;

    pub(super) fn rebuild(&mut self, points: impl Iterator<Item = (Vec2, Vec2)>) {
        self.points.clear();
        self.points.extend(points);
        let cells = self.points.iter().map(|&(position, _)| hash_cell(position));
        self.ids.rebuild((2 * self.points.len()).max(64), cells.zip(0..));
        let ids = self.ids.items();
        let [x, y, dx, dy] = self.columns.each_mut().map(|column| {
            column.resize(ids.len() + BATCH, 0.0);
            &mut column[..ids.len()]
        });
        for (index, &id) in ids.iter().enumerate() {
            let (position, velocity) = self.points[id as usize];
            [x[index], y[index], dx[index], dy[index]] = [position.x, position.y, velocity.x, velocity.y];
        }
    }

    pub(super) fn rebuild_wide(&mut self, radii: &[f32]) {
        let wide = (0..).zip(self.points.iter().zip(radii)).filter(|&(_, (_, &radius))| radius > RADIUS);
        let cells = wide.flat_map(|(id, (&(at, _), &radius))| excess_cells(at, radius).map(move |cell| (cell, id)));
        self.wide.rebuild((2 * self.points.len()).max(64), cells);
    }

    /// Adds the candidates that `query` misses, because they or this body are wide. Some come twice.
    pub(super) fn add_wide_pairs(&self, at: Vec2, radius: f32, found: &mut Vec<u32>) {
        for hash in std::iter::once(&self.wide).chain((radius > RADIUS).then_some(&self.ids)) {
            for row in excess_cells(at, radius).flat_map(|cell| hash.around(cell)) {
                found.extend(&hash.items()[row]);
            }
        }
    }

    /// Visits the points within `radius` of `at`, and those within `RANGE` that it is closing with: where offset dot
    /// relative velocity exceeds `closing`. It stops when `visit` returns false.
    #[inline]
    pub(super) fn query(
        &self,
        at: Vec2,
        velocity: Vec2,
        radius: f32,
        closing: f32,
        mut visit: impl FnMut(u32) -> bool,
    ) {
        let batch = |first: usize| {
            let ([x, y, dx, dy], part) = (&self.columns, first..first + BATCH);
            let (x, y, dx, dy) = (&x[part.clone()], &y[part.clone()], &dx[part.clone()], &dy[part]);
            let four = |from: usize| [&x[from..], &y[from..], &dx[from..], &dy[from..]].map(Vec4::from_slice);
            within(four(0), (at, velocity), radius, closing) | within(four(4), (at, velocity), radius, closing) << 4
        };
        for mut row in self.ids.around(hash_cell(at)) {
            while !row.is_empty() {
                let mut found = batch(row.start) & ((1 << BATCH.min(row.len())) - 1);
                while found != 0 {
                    if !visit(self.ids.items()[row.start + found.trailing_zeros() as usize]) {
                        return;
                    }
                    found &= found - 1;
                }
                row.start += BATCH;
            }
        }
    }
}

/// A bit for each of four points that [`Neighbours::query`] is to visit.
#[inline(always)]
fn within([x, y, dx, dy]: [Vec4; 4], (at, velocity): (Vec2, Vec2), radius: f32, closing: f32) -> u32 {
    let (x, y) = (x - at.x, y - at.y);
    let is_closing = (x * (velocity.x - dx) + y * (velocity.y - dy)).cmpgt(Vec4::splat(closing));
    let reach = Vec4::select(is_closing, Vec4::splat(Neighbours::RANGE), Vec4::splat(radius));
    (x * x + y * y).cmplt(reach * reach).bitmask()
}

/// The cells of the hash that a body reaches by being wider than the usual.
fn excess_cells(at: Vec2, radius: f32) -> impl Iterator<Item = Cell> {
    let excess = (radius - RADIUS).max(0.0);
    Cell::block(hash_cell(at - excess), hash_cell(at + excess))
}

#[inline]
fn hash_cell(position: Vec2) -> Cell {
    (position * (1.0 / Neighbours::RANGE)).as_ivec2().into()
}
