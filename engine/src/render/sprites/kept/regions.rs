//! Culling by region: the slots of a set's sprites in square buckets, which they leave and join as they move.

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
        bucket.push(slot);
    }

    pub(super) fn remove(&mut self, slot: u32, position: Vec2) {
        let (region, place) = (region_of(position), self.places[slot as usize]);
        let bucket = self.buckets.get_mut(&region).expect("the slot was inserted there");
        bucket.swap_remove(place as usize);
        match bucket.get(place as usize) {
            Some(&moved) => self.places[moved as usize] = place,
            None if bucket.is_empty() => _ = self.buckets.remove(&region),
            None => {}
        }
    }

    #[inline]
    pub(super) fn relocate(&mut self, slot: u32, from: Vec2, to: Vec2) {
        if region_of(from) != region_of(to) {
            self.remove(slot, from);
            self.insert(slot, to);
        }
    }

    /// Visits each slot in the regions that touch `rect`, and maybe others. They come in order, so that sprites of one depth
    /// keep theirs. `marks` is scratch memory.
    #[inline]
    pub(super) fn for_each_candidate(&self, rect: Rect, marks: &mut Vec<u64>, mut visit: impl FnMut(usize)) {
        let area = Area::spanning(region_of(rect.min).into(), region_of(rect.max).into());
        let buckets = || area.cells().filter_map(|region| self.buckets.get(&region.coordinates()));
        let slots = self.places.len();
        if area.size.as_u64vec2().element_product() > slots as u64 / 8
            || buckets().map(Vec::len).sum::<usize>() > slots / 2
        {
            return (0..slots).for_each(visit);
        }
        marks.clear();
        marks.resize(slots.div_ceil(64), 0);
        for &slot in buckets().flatten() {
            marks[slot as usize / 64] |= 1 << (slot % 64);
        }
        for (index, &(mut word)) in marks.iter().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}
