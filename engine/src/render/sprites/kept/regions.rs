//! Culling by region: the slots of a set's still sprites in square buckets. Those that move are loose, and always tested,
//! which costs less than keeping their buckets right.

use fogline_map::map::Area;
use fogline_map::rect::Rect;
use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

/// A region's side is 2 to this power, in world pixels.
const SIDE_BITS: u32 = 9;

#[derive(Clone, Default)]
pub(super) struct Regions {
    buckets: FxHashMap<IVec2, Vec<u32>>,
    /// Each slot's place in its bucket.
    places: Vec<u32>,
    /// A bit for each slot.
    loose: Vec<u64>,
}

#[inline]
fn region_of(position: Vec2) -> IVec2 {
    position.as_ivec2() >> SIDE_BITS
}

impl Regions {
    pub(super) fn insert(&mut self, slot: u32, position: Vec2) {
        let bucket = self.buckets.entry(region_of(position)).or_default();
        self.places.resize(self.places.len().max(slot as usize + 1), 0);
        self.places[slot as usize] = bucket.len() as u32;
        self.loose.resize(self.places.len().div_ceil(64), 0);
        self.loose[slot as usize / 64] &= !(1 << (slot % 64));
        bucket.push(slot);
    }

    /// Takes a slot out of its bucket, if it is in one.
    #[inline]
    pub(super) fn loosen(&mut self, slot: u32, position: Vec2) {
        if self.loose[slot as usize / 64] & 1 << (slot % 64) == 0 {
            self.leave_bucket(slot, position);
            self.loose[slot as usize / 64] |= 1 << (slot % 64);
        }
    }

    pub(super) fn remove(&mut self, slot: u32, position: Vec2) {
        self.loosen(slot, position);
        self.loose[slot as usize / 64] &= !(1 << (slot % 64));
    }

    /// Looks at one part in `parts` of the loose slots, and puts those in buckets for which `resting_place` gives one.
    pub(super) fn settle(&mut self, (part, parts): (u32, u32), resting_place: impl Fn(usize) -> Option<Vec2>) {
        for word in (part as usize..self.loose.len()).step_by(parts as usize) {
            for slot in set_bits(word, self.loose[word]) {
                if let Some(position) = resting_place(slot) {
                    self.insert(slot as u32, position);
                }
            }
        }
    }

    #[cold]
    fn leave_bucket(&mut self, slot: u32, position: Vec2) {
        let (region, place) = (region_of(position), self.places[slot as usize]);
        let bucket = self.buckets.get_mut(&region).expect("the slot was inserted there");
        bucket.swap_remove(place as usize);
        match bucket.get(place as usize) {
            Some(&moved) => self.places[moved as usize] = place,
            None if bucket.is_empty() => _ = self.buckets.remove(&region),
            None => {}
        }
    }

    /// Visits each slot in the regions that touch `rect`, and maybe others. They come in order, so that sprites of one depth
    /// keep theirs. `marks` is scratch memory.
    #[inline]
    pub(super) fn for_each_candidate(&self, rect: Rect, marks: &mut Vec<u64>, mut visit: impl FnMut(usize)) {
        let area = Area::spanning(region_of(rect.min).into(), region_of(rect.max).into());
        let buckets = || area.cells().filter_map(|region| self.buckets.get(&region.coordinates()));
        let slots = self.places.len();
        if area.size.as_u64vec2().element_product() > slots as u64 / 8 {
            return (0..slots).for_each(visit);
        }
        marks.clone_from(&self.loose);
        for &slot in buckets().flatten() {
            marks[slot as usize / 64] |= 1 << (slot % 64);
        }
        for (word, &bits) in marks.iter().enumerate() {
            for slot in set_bits(word, bits) {
                visit(slot);
            }
        }
    }
}

/// The slots whose bits are set in one word.
#[inline(always)]
fn set_bits(word: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(slot)
    })
}
