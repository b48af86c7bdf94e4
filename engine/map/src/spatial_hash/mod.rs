//! A spatial hash: an unbounded uniform grid, folded into a table of buckets by a counting sort.

use std::ops::Range;

use crate::map::Cell;

/// Items grouped by grid cell, to find neighbours or for a broad phase. It is rebuilt whole in linear time, and reuses
/// its memory.
///
/// Distant cells may share a bucket, so its answers are only candidates. Their order is deterministic.
///
/// ```
/// use fogline_map::{Cell, spatial_hash::SpatialHash};
///
/// let mut hash = SpatialHash::default();
/// hash.rebuild(64, [(Cell::new(0, 0), 'a'), (Cell::new(-1, 1), 'b'), (Cell::new(4, 0), 'c')]);
/// let near = hash.around(Cell::new(0, 0)).into_iter().flat_map(|row| &hash.items()[row]);
/// assert_eq!(String::from_iter(near), "ab");
/// ```
#[derive(Default)]
pub struct SpatialHash<T> {
    /// Sorted by bucket. The first two buckets are repeated at the end, so that any three in a row are contiguous.
    items: Vec<T>,
    /// Where each bucket starts in `items`, and where the last ends.
    starts: Vec<u32>,
    /// Scratch for the sort: each item with its bucket.
    unsorted: Vec<(u32, T)>,
    /// Buckets from one row of cells to the next.
    stride: u32,
    mask: u32,
}

impl<T: Copy + Default> SpatialHash<T> {
    /// Replaces the contents. `bucket_count` is rounded up to a power of two, and should be about the number of items.
    pub fn rebuild(&mut self, bucket_count: usize, items: impl IntoIterator<Item = (Cell, T)>) {
        let size = bucket_count.next_power_of_two();
        self.stride = size.isqrt() as u32 | 1;
        self.mask = size as u32 - 1;
        self.starts.clear();
        self.starts.resize(size + 1, 0);
        self.unsorted.clear();
        // Callers pass nested iterators, which `for` would run more slowly.
        items.into_iter().for_each(|(cell, item)| {
            let bucket = self.bucket(cell);
            self.starts[bucket as usize] += 1;
            self.unsorted.push((bucket, item));
        });
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.items.resize(total as usize, T::default());
        for &(bucket, item) in self.unsorted.iter().rev() {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.items[*start as usize] = item;
        }
        for bucket in 0..2 {
            self.items.extend_from_within(self.starts[bucket] as usize..self.starts[bucket + 1] as usize);
            self.starts.push(self.items.len() as u32);
        }
    }

    /// Each bucket's items, in the order in which they were given.
    pub fn buckets(&self) -> impl Iterator<Item = &[T]> {
        let bounds = self.starts.array_windows().take(self.mask as usize + 1);
        bounds.map(|&[start, end]| &self.items[start as usize..end as usize])
    }

    /// The storage that [`around`](Self::around) indexes. A few items are in it twice.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The 3×3 cells about `cell`, as a range of [`items`](Self::items) for each row. With 16 buckets or more, no item
    /// is found twice.
    #[inline]
    pub fn around(&self, cell: Cell) -> [Range<usize>; 3] {
        let corner = self.bucket(cell).wrapping_sub(self.stride + 1);
        std::array::from_fn(|row| {
            let first = (corner.wrapping_add(row as u32 * self.stride) & self.mask) as usize;
            self.starts.get(first..first + 4).map_or(0..0, |starts| starts[0] as usize..starts[3] as usize)
        })
    }

    #[inline]
    fn bucket(&self, cell: Cell) -> u32 {
        (cell.y as u32).wrapping_mul(self.stride).wrapping_add(cell.x as u32) & self.mask
    }
}

#[cfg(test)]
mod tests;
