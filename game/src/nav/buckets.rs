/// A priority queue for keys that only grow, and never by much at a time. It orders them only to a bucket's width.
#[derive(Clone, Debug, Default)]
pub(super) struct Buckets<T> {
    /// A ring whose length is a power of two.
    ring: Vec<Vec<T>>,
    /// Keys lose this many bits.
    shift: u32,
    current: u64,
    count: usize,
}

impl<T> Buckets<T> {
    /// Empties it for keys from `first` on, in buckets up to `width` wide. No key is more than `reach` past the least.
    pub(super) fn restart(&mut self, first: u64, width: u64, reach: u64) {
        for bucket in (self.current..).take(self.ring.len()) {
            if self.count == 0 {
                break;
            }
            let bucket = self.bucket(bucket);
            let length = bucket.len();
            bucket.clear();
            self.count -= length;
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

/// The same in exact order. Only the lowest bucket is kept sorted, and it is short.
#[derive(Default)]
pub(super) struct SortedBuckets(Buckets<u64>);

impl SortedBuckets {
    const CELL_BITS: u32 = 24;
    const TIE_BITS: u32 = 20;

    /// As [`Buckets::restart`], for a `width` below 2²⁰.
    pub(super) fn restart(&mut self, first: u64, width: u64, reach: u64) {
        self.0.restart(first, width, reach);
    }

    /// Of equal keys, the one with the lower `tie` comes first.
    #[inline]
    pub(super) fn push(&mut self, key: u64, tie: u32, cell: usize) {
        let within = key & ((1 << self.0.shift) - 1);
        let entry =
            (within << Self::TIE_BITS | u64::from(tie >> (32 - Self::TIE_BITS))) << Self::CELL_BITS | cell as u64;
        if key >> self.0.shift > self.0.current {
            return self.0.push(key, entry);
        }
        self.0.count += 1;
        let lowest = self.0.bucket(self.0.current);
        lowest.insert(lowest.partition_point(|&other| other > entry), entry);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        self.0.count = self.0.count.checked_sub(1)?;
        loop {
            if let Some(entry) = self.0.bucket(self.0.current).pop() {
                return Some(entry as usize % (1 << Self::CELL_BITS));
            }
            self.0.current += 1;
            self.0.bucket(self.0.current).sort_unstable_by(|a, b| b.cmp(a));
        }
    }
}
