//! Draw lists: the records of a set's sprites that are near a view, sorted once and kept, and the merging of such lists.

use fogline_map::rect::Rect;

use super::SpriteSet;
use super::records::record_of;
use crate::gpu::{Gpu, GrowingBuffer, Uploader};
use crate::render::sprites::sort::{Depth, DepthSort, MOST_ITEMS};

/// A listing reaches past the view by this share of its size, so that it lasts while the camera moves.
const MARGIN: f32 = 1.0 / 16.0;

/// Records from back to front, with their depths' keys.
#[derive(Default)]
pub(super) struct DrawList {
    pub(super) records: Vec<u32>,
    pub(super) keys: Vec<i64>,
}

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
    pub(super) buffer: GrowingBuffer,
    is_uploaded: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    marks: Vec<u64>,
    sort: DepthSort,
}

impl Listing {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let buffer = GrowingBuffer::new(gpu, "kept sprites in view");
        let (records, depths, order, list) = Default::default();
        Self { records, depths, order, list, made_for: None, buffer, is_uploaded: false }
    }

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
        (self.made_for, self.is_uploaded) = (Some((covered, set.reordered)), false);
        true
    }

    /// A vertex buffer of its records, and their number.
    pub(super) fn uploaded(&mut self, uploader: &mut Uploader) -> (wgpu::Buffer, u32) {
        if !std::mem::replace(&mut self.is_uploaded, true) {
            self.buffer.fill(uploader, &self.list.records);
        }
        (self.buffer.raw().clone(), self.list.records.len() as u32)
    }

    pub(super) fn with_keys(&mut self) -> &DrawList {
        if self.list.keys.is_empty() {
            self.list.keys.extend(self.order.iter().map(|&index| self.depths[index as usize].key()));
        }
        &self.list
    }
}

impl DrawList {
    /// Visits the merged order: runs of its own, each followed by the index of one of `others`, and last by `None`. At
    /// equal depths its own come first.
    #[inline]
    pub(super) fn merge(&self, others: &[i64], mut visit: impl FnMut(std::ops::Range<usize>, Option<usize>)) {
        const STRIDE: usize = 8;
        let mut start = 0;
        for (index, &key) in others.iter().enumerate() {
            let mut end = start;
            while self.keys.get(end + STRIDE).is_some_and(|&own| own <= key) {
                end += STRIDE;
            }
            // Counting takes no branch that could be mispredicted.
            end += self.keys[end..].iter().take(STRIDE).filter(|&&own| own <= key).count();
            visit(std::mem::replace(&mut start, end)..end, Some(index));
        }
        visit(start..self.keys.len(), None);
    }
}
