//! A bit for each block of a page, and the rectangles that cover those that are set.

use std::ops::{BitAnd, BitOrAssign, Range, SubAssign};

use fogline_map::map::{Area, Cell};
use glam::uvec2;

/// The side of a page, in blocks.
pub(super) const PAGE_BLOCKS: u32 = u32::BITS;

/// A word for each row.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct BlockMask(pub(super) [u32; PAGE_BLOCKS as usize]);

/// The bits of a row from `start` up to `end`, which is the larger.
#[inline]
pub(super) fn bits(Range { start, end }: Range<u32>) -> u32 {
    u32::MAX >> (u32::BITS - (end - start)) << start
}

impl BlockMask {
    /// The blocks of `area` that lie in a page.
    pub(super) fn of(area: Area) -> Self {
        let mut mask = Self::default();
        mask.insert(area);
        mask
    }

    pub(super) fn insert(&mut self, area: Area) {
        let area = area.intersection(uvec2(PAGE_BLOCKS, PAGE_BLOCKS).into());
        if !area.is_empty() {
            let (first, end) = (area.first.coordinates().as_uvec2(), area.last().coordinates().as_uvec2() + 1);
            self.insert_span(first.x..end.x, first.y..end.y);
        }
    }

    /// Neither range is empty.
    #[inline]
    pub(super) fn insert_span(&mut self, columns: Range<u32>, rows: Range<u32>) {
        let bits = bits(columns);
        for row in &mut self.0[rows.start as usize..rows.end as usize] {
            *row |= bits;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    pub(super) fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// Covers each block once, by greedy meshing: a run of a row, and as many rows below as have all of it.
    pub(super) fn rectangles(mut self) -> impl Iterator<Item = Area> {
        let mut top = 0;
        std::iter::from_fn(move || {
            top += self.0[top..].iter().position(|&row| row != 0)?;
            let left = self.0[top].trailing_zeros();
            let width = (self.0[top] >> left).trailing_ones();
            let run = bits(left..left + width);
            let mut height = 0;
            for row in self.0[top..].iter_mut().take_while(|row| **row & run == run) {
                *row &= !run;
                height += 1;
            }
            Some(Area { first: Cell::new(left as i32, top as i32), size: uvec2(width, height) })
        })
    }
}

impl BitAnd for BlockMask {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & other.0[row]))
    }
}

impl BitOrAssign for BlockMask {
    fn bitor_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|row| self.0[row] | other.0[row]);
    }
}

impl SubAssign for BlockMask {
    fn sub_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|row| self.0[row] & !other.0[row]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectangles_cover_each_block_once() {
        let mut state = 1u32;
        for density in (0..60).map(|round| round % 4) {
            let mut word = || {
                state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
                state ^ state >> 15
            };
            let mask = BlockMask(std::array::from_fn(|_| (0..density).fold(0, |row, _| row | word())));
            let mut covered = BlockMask::default();
            for area in mask.rectangles() {
                assert!((covered & BlockMask::of(area)).is_empty());
                covered.insert(area);
            }
            assert!(covered == mask);
        }
    }
}
