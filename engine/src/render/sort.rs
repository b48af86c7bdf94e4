//! The sprites' order: by layer, then by y, then as they were given.

/// Heights closer than this many to a world pixel count as equal.
const STEPS_PER_PIXEL: f32 = 16.0;
const INDEX_BITS: u32 = 24;
const DIGIT_BITS: u32 = 8;

/// The most items in one sort.
pub(super) const MAX_ITEMS: usize = 1 << INDEX_BITS;

/// A stable radix sort that keeps its memory between frames.
#[derive(Default)]
pub(super) struct DepthSort {
    /// Layer, y and index, from the top bit down.
    entries: Vec<u64>,
    spare: Vec<u64>,
}

impl DepthSort {
    pub(super) fn push(&mut self, layer: i8, y: f32) {
        let layer = u64::from(layer.cast_unsigned() ^ 0x80);
        let y = u64::from(((y * STEPS_PER_PIXEL) as i32).cast_unsigned() ^ 0x8000_0000);
        self.entries.push((layer << 32 | y) << INDEX_BITS | self.entries.len() as u64);
    }

    /// Gives the index of each push, from back to front, and starts afresh.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = usize> {
        let first = self.entries.first().copied().unwrap_or(0);
        let differing = self.entries.iter().fold(0, |bits, entry| bits | (entry ^ first));
        self.spare.resize(self.entries.len(), 0);
        // One screen of sprites differs in only two or three digits.
        for shift in
            (INDEX_BITS..u64::BITS).step_by(DIGIT_BITS as usize).filter(|shift| (differing >> shift) as u8 != 0)
        {
            let digit = |entry: u64| usize::from((entry >> shift) as u8);
            let mut places = [0u32; 1 << DIGIT_BITS];
            self.entries.iter().for_each(|&entry| places[digit(entry)] += 1);
            places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
            for &entry in &self.entries {
                let place = &mut places[digit(entry)];
                self.spare[*place as usize] = entry;
                *place += 1;
            }
            std::mem::swap(&mut self.entries, &mut self.spare);
        }
        self.entries.drain(..).map(|entry| entry as usize % MAX_ITEMS)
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
        for (count, layers, heights) in [(0, 1, 1), (1, 1, 1), (500, 1, 1), (500, 3, 20), (3000, 256, 4_000_000)] {
            let items: Vec<(i8, f32)> = (0..count)
                .map(|_| ((below(layers) as i8).wrapping_sub(1), (below(heights) as f32 - 9.0) / 4.0))
                .collect();
            items.iter().for_each(|&(layer, y)| sort.push(layer, y));
            let mut expected: Vec<usize> = (0..count).collect();
            expected.sort_by(|&a, &b| items[a].partial_cmp(&items[b]).unwrap());
            assert_eq!(sort.drain().collect::<Vec<_>>(), expected);
        }
    }
}
