//! The sprites' order: by layer, then by y, then as they were given.

use bytemuck::Pod;

/// Heights closer than this many to a world pixel count as equal.
const STEPS_PER_PIXEL: f32 = 16.0;
const INDEX_BITS: u32 = 24;
const DIGIT_BITS: u32 = 8;

/// The most items in one sort.
pub(super) const MAX_ITEMS: usize = 1 << INDEX_BITS;

/// Counting is the faster way while there are at most this many depths for each item.
const DEPTHS_PER_ITEM: u64 = 8;

/// A stable sort that compares nothing, and keeps its memory between frames.
#[derive(Default)]
pub(super) struct DepthSort {
    /// Each item's layer and y, from bit 39 down. For the radix sort, its index is put below them.
    keys: Vec<u64>,
    spare: Vec<u64>,
    places: Vec<u32>,
}

impl DepthSort {
    #[inline]
    pub(super) fn push(&mut self, layer: i8, y: f32) {
        let layer = u64::from(layer.cast_unsigned() ^ 0x80);
        let y = u64::from(((y * STEPS_PER_PIXEL) as i32).cast_unsigned() ^ 0x8000_0000);
        self.keys.push(layer << 32 | y);
    }

    /// Moves the `items`, one for each push, to the end of `sorted` from back to front, and starts afresh.
    pub(super) fn drain_into<T: Pod>(&mut self, items: &mut Vec<T>, sorted: &mut Vec<T>) {
        let (mut low, mut high) = ([u32::MAX; 2], [0; 2]);
        for &key in &self.keys {
            let parts = [key as u32, (key >> 32) as u32];
            low = [low[0].min(parts[0]), low[1].min(parts[1])];
            high = [high[0].max(parts[0]), high[1].max(parts[1])];
        }
        let [heights, layers] = [0, 1].map(|part| u64::from(high[part].saturating_sub(low[part])) + 1);
        if heights * layers == 1 {
            sorted.extend_from_slice(items);
        } else if heights * layers <= DEPTHS_PER_ITEM * items.len() as u64 {
            let depth = |key: u64| (((key >> 32) as u32 - low[1]) * heights as u32 + (key as u32 - low[0])) as usize;
            self.by_counting(items, sorted, (heights * layers) as usize, depth);
        } else {
            self.by_digits();
            sorted.extend(self.keys.iter().map(|&key| items[key as usize % MAX_ITEMS]));
        }
        self.keys.clear();
        items.clear();
    }

    /// Each item is moved once, straight to its place.
    fn by_counting<T: Pod>(&mut self, items: &[T], sorted: &mut Vec<T>, depths: usize, depth: impl Fn(u64) -> usize) {
        self.places.clear();
        self.places.resize(depths, 0);
        let places = &mut self.places[..];
        self.keys.iter().for_each(|&key| places[depth(key)] += 1);
        places.iter_mut().fold(sorted.len() as u32, |start, place| start + std::mem::replace(place, start));
        sorted.resize(sorted.len() + items.len(), T::zeroed());
        let sorted = &mut sorted[..];
        for (&key, &item) in self.keys.iter().zip(items) {
            let place = &mut places[depth(key)];
            sorted[*place as usize] = item;
            *place += 1;
        }
    }

    fn by_digits(&mut self) {
        (0..).zip(&mut self.keys).for_each(|(index, key)| *key = *key << INDEX_BITS | index);
        let differing = self.keys.iter().fold(0, |bits, key| bits | (key ^ self.keys[0]));
        self.spare.resize(self.keys.len(), 0);
        // One screen of sprites differs in only two or three digits.
        for shift in
            (INDEX_BITS..u64::BITS).step_by(DIGIT_BITS as usize).filter(|shift| (differing >> shift) as u8 != 0)
        {
            let digit = |key: u64| usize::from((key >> shift) as u8);
            let mut places = [0u32; 1 << DIGIT_BITS];
            self.keys.iter().for_each(|&key| places[digit(key)] += 1);
            places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
            for &key in &self.keys {
                let place = &mut places[digit(key)];
                self.spare[*place as usize] = key;
                *place += 1;
            }
            std::mem::swap(&mut self.keys, &mut self.spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_stable_comparison_sort() {
        let mut state = 1u64;
        let mut below = |limit: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % limit
        };
        let mut sort = DepthSort::default();
        for (count, layers, heights) in
            [(0, 1, 1), (1, 1, 1), (500, 1, 1), (500, 3, 20), (3000, 1, 900), (3000, 256, 4_000_000)]
        {
            let items: Vec<(i8, f32)> = (0..count)
                .map(|_| ((below(layers) as i8).wrapping_sub(1), (below(heights) as f32 - 9.0) / 4.0))
                .collect();
            items.iter().for_each(|&(layer, y)| sort.push(layer, y));
            let mut expected: Vec<usize> = (0..count).collect();
            expected.sort_by(|&a, &b| items[a].partial_cmp(&items[b]).unwrap());
            let mut sorted = vec![7];
            sort.drain_into(&mut (0..count).collect(), &mut sorted);
            assert_eq!((sorted[0], &sorted[1..]), (7, &expected[..]));
        }
    }
}
