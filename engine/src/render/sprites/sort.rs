//! Y-sorting, by a counting sort or an LSD radix sort: by layer, then by y, then in the order of the calls.

/// Heights closer than this many to a world pixel count as equal.
const STEPS_PER_PIXEL: f64 = 16.0;
const INDEX_BITS: u32 = 24;
const DIGIT_BITS: u32 = 8;

/// The most items in one sort.
pub(crate) const MOST_ITEMS: usize = 1 << (INDEX_BITS - 1);

/// The counting sort is the faster while there are at most this many depths for each item.
const DEPTHS_PER_ITEM: u64 = 8;

/// A place in the sort. A higher one is in front.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    pub(super) layer: i8,
    /// A y in whole steps.
    pub(super) height: i32,
}

impl Depth {
    pub(crate) const BACK: Self = Self { layer: i8::MIN, height: i32::MIN };
    /// The largest y that fits in a height.
    pub(crate) const MOST_Y: f32 = 1e8;

    #[inline(always)]
    pub(crate) fn new(layer: i8, y: f32) -> Self {
        // The sum leaves the steps in its lowest bits, which is faster than a conversion.
        Self { layer, height: (f64::from(y) * STEPS_PER_PIXEL + (3u64 << 51) as f64).to_bits() as i32 }
    }

    pub(super) fn y(self) -> f64 {
        f64::from(self.height) / STEPS_PER_PIXEL
    }

    /// A number that compares as depths do.
    #[inline]
    pub(super) fn key(self) -> i64 {
        (i64::from(self.layer) << 32) + i64::from(self.height)
    }
}

/// A stable sort that compares nothing, and keeps its memory between frames.
#[derive(Default)]
pub(crate) struct DepthSort {
    layers: Vec<i8>,
    heights: Vec<i32>,
    places: Vec<u32>,
    /// For the radix sort: each item's layer, height and index, from the top bit down.
    keys: [Vec<u64>; 2],
}

impl DepthSort {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.heights.len()
    }

    #[inline]
    pub(crate) fn has_room_for(&self, count: usize) -> bool {
        self.heights.len() + count <= MOST_ITEMS
    }

    #[inline]
    pub(crate) fn push(&mut self, depth: Depth) {
        self.layers.push(depth.layer);
        self.heights.push(depth.height);
    }

    pub(super) fn extend_from_depths(&mut self, depths: &[Depth]) {
        self.layers.extend(depths.iter().map(|depth| depth.layer));
        self.heights.extend(depths.iter().map(|depth| depth.height));
    }

    /// Each item's depth, in the order that they came.
    pub(super) fn iter(&self) -> impl Iterator<Item = Depth> {
        self.layers.iter().zip(&self.heights).map(|(&layer, &height)| Depth { layer, height })
    }

    pub(crate) fn extend(&mut self, layers: &[i8], heights: &[i32]) {
        self.layers.extend_from_slice(layers);
        self.heights.extend_from_slice(heights);
    }

    /// Adds the items' indices to `order` from back to front, and starts afresh. They count on from its length.
    pub(crate) fn drain_into(&mut self, order: &mut Vec<u32>) {
        let (first, count) = (order.len(), self.heights.len());
        let ((back, front), (top, bottom)) = (layer_range(&self.layers), min_max(&self.heights));
        let (layers, heights) = (u64::from(front.abs_diff(back)) + 1, u64::from(bottom.abs_diff(top)) + 1);
        match layers * heights {
            1 => order.extend(first as u32..(first + count) as u32),
            depths if depths <= DEPTHS_PER_ITEM * count as u64 => {
                // Merge the layer and the y into one key.
                for (height, &layer) in self.heights.iter_mut().zip(&self.layers).take_while(|_| layers > 1) {
                    *height = height.wrapping_add(i32::from(layer.abs_diff(back)) * heights as i32);
                }
                self.counting_sort(order, top, depths as usize);
            }
            _ => self.radix_sort(order),
        }
        self.layers.clear();
        self.heights.clear();
    }

    fn counting_sort(&mut self, order: &mut Vec<u32>, top: i32, depths: usize) {
        let first = order.len() as u32;
        order.resize(order.len() + self.heights.len(), 0);
        self.places.clear();
        self.places.resize(depths, 0);
        let (places, depth) = (&mut self.places[..], |height: i32| height.wrapping_sub(top) as u32 as usize);
        self.heights.iter().for_each(|&height| places[depth(height)] += 1);
        places.iter_mut().fold(first, |start, place| start + std::mem::replace(place, start));
        for (&height, index) in self.heights.iter().zip(first..) {
            let place = &mut places[depth(height)];
            order[*place as usize] = index;
            *place += 1;
        }
    }

    fn radix_sort(&mut self, order: &mut Vec<u32>) {
        let [keys, spare] = &mut self.keys;
        keys.clear();
        keys.extend((0..).zip(self.layers.iter().zip(&self.heights)).map(|(index, (layer, height))| {
            (u64::from(layer.abs_diff(i8::MIN)) << 32 | u64::from(height.abs_diff(i32::MIN))) << INDEX_BITS | index
        }));
        let differing = keys.iter().fold(0, |bits, key| bits | (key ^ keys[0]));
        spare.resize(keys.len(), 0);
        // One screen of sprites differs in only two or three digits.
        for shift in
            (INDEX_BITS..u64::BITS).step_by(DIGIT_BITS as usize).filter(|shift| (differing >> shift) as u8 != 0)
        {
            let digit = |key: u64| usize::from((key >> shift) as u8);
            let mut places = [0u32; 1 << DIGIT_BITS];
            keys.iter().for_each(|&key| places[digit(key)] += 1);
            places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
            for &key in keys.iter() {
                let place = &mut places[digit(key)];
                spare[*place as usize] = key;
                *place += 1;
            }
            std::mem::swap(keys, spare);
        }
        let first = order.len() as u32;
        order.extend(keys.iter().map(|&key| first + key as u32 % (1 << INDEX_BITS)));
    }
}

/// Most sorts have one layer. That is checked for eight items at a time, since a browser's build is not vectorised.
fn layer_range(layers: &[i8]) -> (i8, i8) {
    let (first, (eights, rest)) = (layers.first().copied().unwrap_or_default(), layers.as_chunks());
    let is_uniform = eights.iter().all(|eight| *eight == [first; 8]) && rest.iter().all(|&layer| layer == first);
    if is_uniform { (first, first) } else { min_max(layers) }
}

fn min_max<T: Ord + Copy + Default>(values: &[T]) -> (T, T) {
    let first = values.first().copied().unwrap_or_default();
    values.iter().fold((first, first), |(low, high), &value| (low.min(value), high.max(value)))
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
            items.iter().for_each(|&(layer, y)| sort.push(Depth::new(layer, y)));
            let mut expected: Vec<u32> = (1..=count).collect();
            expected.sort_by(|&a, &b| items[a as usize - 1].partial_cmp(&items[b as usize - 1]).unwrap());
            let mut order = vec![7];
            sort.drain_into(&mut order);
            assert_eq!((order[0], &order[1..]), (7, &expected[..]));
        }
    }
}
