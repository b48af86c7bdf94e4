use glam::{Vec2, Vec4};

/// Points are tested this many at a time, which is about as many as three squares hold.
const BATCH: usize = 8;

/// A spatial grid of moving points. It wraps round, so that its size follows their number and not the map.
#[derive(Default)]
pub(super) struct Neighbours {
    /// By id, each point's place, its move and its square.
    points: Vec<(Vec2, Vec2, u32)>,
    /// Square by square: the ids, and the four coordinates of place and move, each with a batch to spare at its end.
    ids: Vec<u32>,
    columns: [Vec<f32>; 4],
    /// Where each square starts in those.
    starts: Vec<u32>,
    stride: u32,
    mask: u32,
}

impl Neighbours {
    /// A square's side, and the farthest that can be looked.
    pub(super) const RANGE: f32 = 1.5;

    /// From each point's place and move.
    pub(super) fn fill(&mut self, points: impl ExactSizeIterator<Item = (Vec2, Vec2)>) {
        let size = (2 * points.len() as u32).max(64).next_power_of_two();
        (self.stride, self.mask) = (size.isqrt() | 1, size - 1);
        // The first two squares come again at the end, so that any three in a row lie together.
        let copies =
            |square: u32| std::iter::once(square as usize).chain((square < 2).then_some((square + size) as usize));
        self.starts.clear();
        self.starts.resize(size as usize + 3, 0);
        self.points.clear();
        for (place, step) in points {
            let square = self.square(place);
            self.points.push((place, step, square));
            copies(square).for_each(|square| self.starts[square] += 1);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.ids.resize(total as usize, 0);
        self.columns.iter_mut().for_each(|column| column.resize(total as usize + BATCH, 0.0));
        for (id, &(place, step, square)) in self.points.iter().enumerate().rev() {
            copies(square).for_each(|square| {
                self.starts[square] -= 1;
                let index = self.starts[square] as usize;
                self.ids[index] = id as u32;
                for (column, value) in self.columns.iter_mut().zip([place.x, place.y, step.x, step.y]) {
                    column[index] = value;
                }
            });
        }
    }

    /// A point's place and move.
    pub(super) fn get(&self, id: u32) -> (Vec2, Vec2) {
        let (place, step, _) = self.points[id as usize];
        (place, step)
    }

    /// Gives the ids of the points within `close` of a place, and of those within range that it is closing with: that
    /// is, where their offset times the difference of the two moves is more than `closing`.
    /// It stops when `visit` gives false.
    #[inline]
    pub(super) fn around(&self, place: Vec2, step: Vec2, close: f32, closing: f32, mut visit: impl FnMut(u32) -> bool) {
        let batch = |first: usize| {
            let ([x, y, dx, dy], part) = (&self.columns, first..first + BATCH);
            let (x, y, dx, dy) = (&x[part.clone()], &y[part.clone()], &dx[part.clone()], &dy[part]);
            let four = |from: usize| {
                let load = |column: &[f32]| Vec4::from_slice(&column[from..]);
                let (x, y, dx, dy) = (load(x) - place.x, load(y) - place.y, load(dx), load(dy));
                let is_closing = (x * (step.x - dx) + y * (step.y - dy)).cmpgt(Vec4::splat(closing));
                let reach =
                    Vec4::select(is_closing, Vec4::splat(Self::RANGE * Self::RANGE), Vec4::splat(close * close));
                (x * x + y * y).cmplt(reach).bitmask() << from
            };
            four(0) | four(4)
        };
        let corner = self.square(place).wrapping_sub(self.stride + 1);
        for row in 0..if self.ids.is_empty() { 0 } else { 3 } {
            let square = (corner.wrapping_add(row * self.stride) & self.mask) as usize;
            let (mut first, end) = (self.starts[square] as usize, self.starts[square + 3] as usize);
            loop {
                let mut found = batch(first) & ((1 << BATCH.min(end - first)) - 1);
                while found != 0 {
                    if !visit(self.ids[first + found.trailing_zeros() as usize]) {
                        return;
                    }
                    found &= found - 1;
                }
                first += BATCH;
                if first >= end {
                    break;
                }
            }
        }
    }

    #[inline]
    fn square(&self, point: Vec2) -> u32 {
        let square = (point * (1.0 / Self::RANGE)).as_ivec2().as_uvec2();
        square.y.wrapping_mul(self.stride).wrapping_add(square.x) & self.mask
    }
}
