//! The broad phase: a spatial hash finds the pairs of boxes that meet, in time that follows their number.

use glam::{IVec2, Vec2};

use super::convex::Bounds;

/// A box over more squares than this is tested against all.
const MOST_SQUARES: i64 = 64;
/// The search stops here. A pair of like boxes is found in up to four squares.
const MOST_FOUND: usize = 4 * super::MOST_HITS;

/// An actor's box, rounded outwards. It is small, so that those of ten thousand stay in the cache.
#[derive(Clone, Copy, Default)]
struct Entry {
    min: Vec2,
    max: Vec2,
    owner: u32,
}

/// A grid that wraps round, so that its size follows the boxes and not the map. It keeps its memory between ticks.
#[derive(Default)]
pub(super) struct Broad {
    boxes: Vec<Entry>,
    /// Each box once for each square that it reaches, bucket by bucket, and where each bucket starts.
    entries: Vec<Entry>,
    starts: Vec<u32>,
    /// By their owners' indices: in order, and the lower first.
    pub(super) pairs: Vec<[u32; 2]>,
    /// How many pairs of boxes were compared.
    pub(super) tests: u64,
}

impl Broad {
    pub(super) fn add(&mut self, Bounds { min, max }: Bounds, owner: u32) {
        self.boxes.push(Entry { min: min.as_vec2().map(f32::next_down), max: max.as_vec2().map(f32::next_up), owner });
    }

    /// Of the boxes that have been added since the last call. Says whether it found all, and did not stop at its limit.
    pub(super) fn find_pairs(&mut self) -> bool {
        let Self { boxes, starts, entries, pairs, tests } = self;
        // A few large boxes must not make the squares large for all, so the side follows the median of a sample.
        let mut sizes: Vec<f32> =
            boxes.iter().step_by(boxes.len() / 64 + 1).map(|own| (own.max - own.min).max_element()).collect();
        sizes.sort_by(f32::total_cmp);
        let scale = 1.0 / f64::from(4.0 * sizes.get(sizes.len() / 2).copied().unwrap_or(0.0)).max(8.0);
        // Raised above 0 first, since `floor` may be a call.
        let square = |at: Vec2| (at.as_dvec2() * scale + 1e9).clamp([0.0; 2].into(), [2e9; 2].into()).as_ivec2();
        let size = (boxes.len() as u32).next_power_of_two();
        let stride = size.isqrt() | 1;
        let bucket = |at: IVec2| ((at.y as u32).wrapping_mul(stride).wrapping_add(at.x as u32) & (size - 1)) as usize;
        let each_bucket = |own: &Entry, visit: &mut dyn FnMut(usize)| {
            let (first, last) = (square(own.min), square(own.max));
            (first.y..last.y + 1).for_each(|y| (first.x..last.x + 1).for_each(|x| visit(bucket(IVec2::new(x, y)))));
        };
        let is_large =
            |own: &mut Entry| (square(own.max) - square(own.min) + 1).as_i64vec2().element_product() > MOST_SQUARES;
        let large: Vec<Entry> = boxes.extract_if(.., is_large).collect();

        starts.clear();
        starts.resize(size as usize + 1, 0);
        boxes.iter().for_each(|own| each_bucket(own, &mut |bucket| starts[bucket] += 1));
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        entries.resize(total as usize, Entry::default());
        for own in &*boxes {
            each_bucket(own, &mut |bucket| {
                starts[bucket] -= 1;
                entries[starts[bucket] as usize] = *own;
            });
        }

        pairs.clear();
        *tests = 0;
        let mut test = |own: &Entry, others: &[Entry]| {
            if pairs.len() > MOST_FOUND {
                return;
            }
            *tests += others.len() as u64;
            let met = others
                .iter()
                .filter(|its| (own.min.cmplt(its.max) & its.min.cmplt(own.max)).all() && its.owner != own.owner);
            pairs.extend(met.map(|its| [own.owner.min(its.owner), own.owner.max(its.owner)]));
        };
        for together in
            starts.array_windows().map(|&[start, end]| &entries[start as usize..end as usize]).chain([&large[..]])
        {
            (1..together.len()).for_each(|index| test(&together[index], &together[..index]));
        }
        large.iter().for_each(|own| test(own, boxes));
        let is_complete = pairs.len() <= MOST_FOUND;
        // Two that share several squares were found in each.
        pairs.sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));
        pairs.dedup();
        boxes.clear();
        is_complete
    }
}
