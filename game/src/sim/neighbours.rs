use std::ops::Range;

use fogline_engine::glam::Vec2;

/// A spatial grid that wraps round, so that its size follows the number of points and not the map.
#[derive(Default)]
pub(super) struct Neighbours {
    /// The points' numbers, square by square.
    order: Vec<u32>,
    /// Where each square starts in `order`.
    starts: Vec<u32>,
    squares: Vec<u32>,
    stride: u32,
    mask: u32,
}

impl Neighbours {
    /// A square's side. All points within this distance are found.
    pub(super) const RANGE: f32 = 1.5;

    pub(super) fn fill(&mut self, points: impl ExactSizeIterator<Item = Vec2>) {
        let size = (2 * points.len() as u32).max(64).next_power_of_two();
        (self.stride, self.mask) = (size.isqrt() | 1, size - 1);
        self.starts.clear();
        self.starts.resize(size as usize + 1, 0);
        self.squares.clear();
        for point in points {
            let square = self.square(point);
            self.squares.push(square);
            self.starts[square as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.order.resize(self.squares.len(), 0);
        for (point, &square) in self.squares.iter().enumerate().rev() {
            self.starts[square as usize] -= 1;
            self.order[self.starts[square as usize] as usize] = point as u32;
        }
    }

    /// The points' numbers, with near ones together.
    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }

    /// Gives the parts of [`order`](Self::order) that hold every point within range, and some others.
    #[inline]
    pub(super) fn around(&self, point: Vec2, mut visit: impl FnMut(Range<usize>)) {
        let part = |first: u32, end: u32| self.starts[first as usize] as usize..self.starts[end as usize] as usize;
        let (corner, size) = (self.square(point).wrapping_sub(self.stride + 1), self.mask + 1);
        for first in [0, 1, 2].map(|row| corner.wrapping_add(row * self.stride) & self.mask) {
            visit(part(first, size.min(first + 3)));
            if first + 3 > size {
                visit(part(0, first + 3 - size));
            }
        }
    }

    #[inline]
    fn square(&self, point: Vec2) -> u32 {
        let square = (point * (1.0 / Self::RANGE)).as_ivec2().as_uvec2();
        square.y.wrapping_mul(self.stride).wrapping_add(square.x) & self.mask
    }
}
