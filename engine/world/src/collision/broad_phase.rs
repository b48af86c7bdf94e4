//! The broad phase: a spatial hash finds the pairs of actors whose AABBs overlap, in about linear time.

use fogline_map::map::Cell;
use fogline_map::spatial_hash::SpatialHash;
use glam::Vec2;

use super::convex::Aabb;

/// A box over more cells of the hash than this stays out of it, and is tested against every other box.
const MOST_CELLS: i64 = 64;
/// The search stops at this many pairs. Two boxes of like size are found in up to four cells.
const MOST_FOUND: usize = 4 * super::MOST_HITS;

/// An actor's AABB, rounded outwards to `f32` so that ten thousand of them stay in the cache.
#[derive(Clone, Copy, Default)]
struct Entry {
    min: Vec2,
    max: Vec2,
    owner: u32,
}

#[derive(Default)]
pub(crate) struct BroadPhase {
    boxes: Vec<Entry>,
    hash: SpatialHash<Entry>,
    /// The owners of overlapping boxes: sorted, each pair once, the lower first.
    pub(super) pairs: Vec<[u32; 2]>,
    /// How many pairs of boxes were compared.
    pub(crate) tests: u64,
}

impl BroadPhase {
    pub(super) fn add(&mut self, Aabb { min, max }: Aabb, owner: u32) {
        self.boxes.push(Entry { min: min.as_vec2().map(f32::next_down), max: max.as_vec2().map(f32::next_up), owner });
    }

    /// Pairs up the boxes added since the last call. Returns false if it stopped at its limit.
    pub(super) fn find_pairs(&mut self) -> bool {
        let Self { boxes, hash, pairs, tests } = self;
        // The cell size follows the median of a sample, so that a few large boxes do not coarsen it for all.
        let sample = boxes.iter().step_by(boxes.len() / 64 + 1);
        let mut sizes: Vec<f32> = sample.map(|own| (own.max - own.min).max_element()).collect();
        sizes.sort_by(f32::total_cmp);
        let scale = 1.0 / f64::from(4.0 * sizes.get(sizes.len() / 2).copied().unwrap_or(0.0)).max(8.0);
        // Biased above 0 so that truncation will do: `floor` may be a library call.
        let cell = |at: Vec2| (at.as_dvec2() * scale + 1e9).clamp([0.0; 2].into(), [2e9; 2].into()).as_ivec2();
        let bucket_count = boxes.len();
        let is_large =
            |own: &mut Entry| (cell(own.max) - cell(own.min) + 1).as_i64vec2().element_product() > MOST_CELLS;
        let large: Vec<Entry> = boxes.extract_if(.., is_large).collect();
        let in_cells = |&own: &Entry| {
            let (first, end) = (cell(own.min), cell(own.max) + 1);
            (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| (Cell::new(x, y), own)))
        };
        // The order decides which pairs are kept at the limit, so recordings depend on it.
        hash.rebuild(bucket_count, boxes.iter().rev().flat_map(in_cells));

        pairs.clear();
        *tests = 0;
        let mut test = |own: &Entry, others: &[Entry]| {
            if pairs.len() > MOST_FOUND {
                return;
            }
            *tests += others.len() as u64;
            let overlaps = |its: &&Entry| (own.min.cmplt(its.max) & its.min.cmplt(own.max)).all();
            let met = others.iter().filter(overlaps).filter(|its| its.owner != own.owner);
            pairs.extend(met.map(|its| [own.owner.min(its.owner), own.owner.max(its.owner)]));
        };
        for bucket in hash.buckets().chain([&large[..]]) {
            for index in 1..bucket.len() {
                test(&bucket[index], &bucket[..index]);
            }
        }
        for own in &large {
            test(own, boxes);
        }
        let is_complete = pairs.len() <= MOST_FOUND;
        // Two that share several cells were found in each.
        pairs.sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));
        pairs.dedup();
        boxes.clear();
        is_complete
    }
}
