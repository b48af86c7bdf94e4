//! A listing: the records of a set's sprites that are near a view, sorted once and kept.

use fogline_map::rect::Rect;

use super::SpriteSet;
use super::merge::DrawList;
use super::records::record_of;
use crate::render::sprites::sort::{Depth, DepthSort, MOST_ITEMS};

/// A listing reaches past the view by this share of its size, so that it lasts while the camera moves.
const MARGIN: f32 = 1.0 / 16.0;

#[derive(Default)]
pub(super) struct Listing {
    /// In the order of the slots.
    records: Vec<u32>,
    depths: Vec<Depth>,
    /// Indices into those, from back to front.
    order: Vec<u32>,
    /// Its keys are filled in only when it is merged.
    list: DrawList,
    /// The part of the world, and the set's count of reorderings, that it was made for.
    made_for: Option<(Rect, u64)>,
    /// Tells its content from that of any other listing, and from what it had before.
    pub(super) serial: u64,
}

#[derive(Default)]
pub(super) struct Scratch {
    marks: Vec<u64>,
    sort: DepthSort,
    last_serial: u64,
}

impl Listing {
    /// Culls and sorts the set again, if it or the view has changed enough. False if too many are in view.
    pub(super) fn update(&mut self, set: &SpriteSet, banks: &[u32], shown: Rect, scratch: &mut Scratch) -> bool {
        let margin = shown.size() * MARGIN;
        let serves = |(covered, reordered): (Rect, u64)| {
            let spare = [shown.min - covered.min, covered.max - shown.max];
            reordered == set.reordered
                && spare.iter().all(|spare| spare.min_element() >= 0.0 && spare.cmple(4.0 * margin).all())
        };
        if self.made_for.is_some_and(serves) {
            return true;
        }
        let covered = Rect { min: shown.min - margin, max: shown.max + margin };
        self.made_for = None;
        self.records.clear();
        self.depths.clear();
        set.for_each_near(covered, &mut scratch.marks, |slot, position| {
            self.records.push(record_of(banks, slot));
            self.depths.push(Depth::new(set.layers[slot], position.y));
        });
        if self.records.len() > MOST_ITEMS {
            return false;
        }
        scratch.sort.extend_from_depths(&self.depths);
        self.order.clear();
        scratch.sort.drain_into(&mut self.order);
        self.list.records.clear();
        self.list.records.extend(self.order.iter().map(|&index| self.records[index as usize]));
        self.list.keys.clear();
        scratch.last_serial += 1;
        (self.made_for, self.serial) = (Some((covered, set.reordered)), scratch.last_serial);
        true
    }

    pub(super) fn records(&self) -> &[u32] {
        &self.list.records
    }

    pub(super) fn with_keys(&mut self) -> &DrawList {
        if self.list.keys.is_empty() {
            self.list.keys.extend(self.order.iter().map(|&index| self.depths[index as usize].key()));
        }
        &self.list
    }
}
