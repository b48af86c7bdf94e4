//! Bucket queues, as in Dial's algorithm: the open lists of Dijkstra, flow fields and A*.

use serde::{Deserialize, Serialize};

/// A monotone priority queue: keys only grow, and by a bounded amount. Keys within one bucket are not ordered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct BucketQueue<T> {
    /// A ring whose length is a power of two.
    ring: Vec<Vec<T>>,
    /// A bucket is 2 to this power wide.
    shift: u32,
    current: u64,
    count: usize,
}

impl<T> BucketQueue<T> {
    /// Empties it for keys from `first` on, in buckets up to `width` wide. No key is more than `reach` past the least.
    pub(super) fn restart(&mut self, first: u64, width: u64, reach: u64) {
        if self.count > 0 {
            self.ring.iter_mut().for_each(Vec::clear);
            self.count = 0;
        }
        self.shift = width.max(1).ilog2();
        self.ring.resize_with(((reach >> self.shift) as usize + 2).next_power_of_two(), Vec::new);
        self.current = first >> self.shift;
    }

    /// A key below the least counts as the least.
    #[inline]
    pub(super) fn push(&mut self, key: u64, item: T) {
        let ahead = (key >> self.shift).saturating_sub(self.current).min(self.ring.len() as u64 - 1);
        self.bucket(self.current + ahead).push(item);
        self.count += 1;
    }

    /// The newest item of the lowest bucket.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        self.count = self.count.checked_sub(1)?;
        loop {
            match self.bucket(self.current).pop() {
                None => self.current += 1,
                item => return item,
            }
        }
    }

    /// Up to `most` items of the lowest bucket.
    #[inline]
    pub(super) fn pop_batch(&mut self, most: usize) -> impl Iterator<Item = T> {
        while self.count > 0 && self.bucket(self.current).is_empty() {
            self.current += 1;
        }
        let length = self.bucket(self.current).len();
        self.count -= length.min(most);
        self.bucket(self.current).drain(length.saturating_sub(most)..)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether one that was read from a file is whole, and each of its items `is_good`.
    pub(super) fn is_sound(&self, is_good: impl Fn(&T) -> bool) -> bool {
        let items = self.ring.iter().flatten();
        self.ring.len().is_power_of_two() && self.shift < 32 && items.filter(|item| is_good(item)).count() == self.count
    }

    /// The start of the bucket that the last item came from.
    pub(super) fn least(&self) -> u64 {
        self.current << self.shift
    }

    #[inline]
    fn bucket(&mut self, number: u64) -> &mut Vec<T> {
        let index = number as usize & (self.ring.len() - 1);
        &mut self.ring[index]
    }
}

/// A bucket queue so fine that most buckets hold one key. Each is a linked list, and a bitmap finds the next that is
/// not empty.
#[derive(Default)]
pub(super) struct FineBucketQueue {
    /// A ring of each bucket's newest entry, which counts only where its bit is set.
    heads: Vec<u32>,
    filled: Vec<u64>,
    /// An item, and the entry before it in its bucket.
    entries: Vec<[u32; 2]>,
    current: u64,
    count: usize,
}

impl FineBucketQueue {
    /// A bucket is 2 to this power wide. Sums of a few dozen steps that differ at all differ by more.
    const SHIFT: u32 = 6;
    const NONE: u32 = u32::MAX;

    /// Empties it for keys from `first` on. No key is more than `reach` past the least.
    pub(super) fn restart(&mut self, first: u64, reach: u64) {
        let size = ((reach >> Self::SHIFT) as usize + 128).next_power_of_two();
        self.heads.resize(size, 0);
        self.filled.clear();
        self.filled.resize(size / 64, 0);
        self.entries.clear();
        (self.current, self.count) = (first >> Self::SHIFT, 0);
    }

    /// A key below the least counts as the least.
    #[inline]
    pub(super) fn push(&mut self, key: u64, item: u32) {
        let ahead = (key >> Self::SHIFT).saturating_sub(self.current).min(self.heads.len() as u64 - 65);
        let bucket = (self.current + ahead) as usize & (self.heads.len() - 1);
        let is_filled = self.filled[bucket / 64] >> (bucket % 64) & 1 == 1;
        let before = std::mem::replace(&mut self.heads[bucket], self.entries.len() as u32);
        self.entries.push([item, std::hint::select_unpredictable(is_filled, before, Self::NONE)]);
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        self.count += 1;
    }

    /// The newest item of the lowest bucket.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        self.count = self.count.checked_sub(1)?;
        let mask = self.heads.len() - 1;
        let mut ahead = self.filled[(self.current as usize & mask) / 64] >> (self.current % 64);
        while ahead == 0 {
            self.current = (self.current | 63) + 1;
            ahead = self.filled[(self.current as usize & mask) / 64];
        }
        self.current += u64::from(ahead.trailing_zeros());
        let bucket = self.current as usize & mask;
        let [item, before] = self.entries[self.heads[bucket] as usize];
        self.heads[bucket] = before;
        self.filled[bucket / 64] &= !(u64::from(before == Self::NONE) << (bucket % 64));
        Some(item)
    }

    /// The start of the bucket that the last item came from.
    pub(super) fn least(&self) -> u64 {
        self.current << Self::SHIFT
    }
}
