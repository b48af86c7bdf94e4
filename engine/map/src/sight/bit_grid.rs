//! A bitset over a grid, whose rows are searched 64 cells at a time.

use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::map::Cell;

#[doc(hidden)]
pub struct BitGrid {
    words_per_row: usize,
    words: Vec<u64>,
}

impl BitGrid {
    pub(crate) fn new(size: UVec2) -> Self {
        let words_per_row = size.x.div_ceil(64) as usize;
        Self { words_per_row, words: vec![0; words_per_row * size.y as usize] }
    }

    /// Sets a cell's bit, and returns what it was before.
    pub(crate) fn replace(&mut self, cell: Cell, is_set: bool) -> bool {
        let word = &mut self.words[cell.y as usize * self.words_per_row + cell.x as usize / 64];
        let bit = 1 << (cell.x % 64);
        std::mem::replace(word, if is_set { *word | bit } else { *word & !bit }) & bit != 0
    }

    /// The runs of columns from `first` to `last` in which any of those rows has a bit. `band` is scratch.
    pub fn runs(&self, first: IVec2, last: IVec2, band: &mut Vec<u64>) -> impl Iterator<Item = Range<i32>> {
        let words = first.x as usize / 64..last.x as usize / 64 + 1;
        band.clear();
        band.resize(words.len(), 0);
        for row in first.y..=last.y {
            let row = &self.words[row as usize * self.words_per_row..][words.clone()];
            band.iter_mut().zip(row).for_each(|(all, one)| *all |= one);
        }
        // The first column from `column` on whose bit differs from those of `unlike`.
        let next = move |mut column: i32, unlike: u64| {
            while column <= last.x {
                match (band[column as usize / 64 - words.start] ^ unlike) >> (column % 64) {
                    0 => column = (column | 63) + 1,
                    bits => return (column + bits.trailing_zeros() as i32).min(last.x + 1),
                }
            }
            last.x + 1
        };
        let mut end = first.x;
        std::iter::from_fn(move || {
            let start = next(end, 0);
            end = next(start, !0);
            (start < end).then_some(start..end)
        })
    }
}
