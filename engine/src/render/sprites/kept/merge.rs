//! Merges sorted lists of records into one draw's indices. The merge of a group's sets is kept until one of them changes.

use std::cell::RefCell;
use std::rc::Rc;

use super::listing::Listing;
use crate::gpu::{Gpu, GrowingBuffer, Uploader};

/// The top four bits of an index say which set of the draw it is from. Mirrored in kept.wgsl.
pub(super) const SET_SHIFT: u32 = 28;

/// Records from back to front, with their depths' keys.
#[derive(Default)]
pub(super) struct DrawList {
    pub(super) records: Vec<u32>,
    pub(super) keys: Vec<i64>,
}

/// The sets of one group.
pub(super) struct MergedSets {
    /// Those of the listings that it was made from.
    serials: Vec<u64>,
    /// Unused for a single set, whose listing serves as it is.
    list: DrawList,
    spare: DrawList,
    pub(super) buffer: GrowingBuffer,
    is_uploaded: bool,
}

impl DrawList {
    /// Replaces its content with the merge of two lists. At equal depths `back` comes first. `front` has `tag` added to
    /// its records, and should be the shorter.
    pub(super) fn merge<const WITH_KEYS: bool>(&mut self, back: &Self, front: &Self, tag: u32) {
        const STRIDE: usize = 8;
        self.records.clear();
        self.keys.clear();
        let mut start = 0;
        let mut copy = |list: &mut Self, end: usize| {
            let run = std::mem::replace(&mut start, end)..end;
            list.records.extend_from_slice(&back.records[run.clone()]);
            if WITH_KEYS {
                list.keys.extend_from_slice(&back.keys[run]);
            }
        };
        let mut end = 0;
        for (&record, &key) in front.records.iter().zip(&front.keys) {
            while back.keys.get(end + STRIDE).is_some_and(|&own| own <= key) {
                end += STRIDE;
            }
            // Counting takes no branch that could be mispredicted.
            end += back.keys[end..].iter().take(STRIDE).filter(|&&own| own <= key).count();
            copy(self, end);
            self.records.push(record | tag);
            self.keys.extend(WITH_KEYS.then_some(key));
        }
        copy(self, back.records.len());
    }
}

impl MergedSets {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let (serials, list, spare, is_uploaded) = Default::default();
        Self { serials, list, spare, buffer: GrowingBuffer::new(gpu, "kept sprites in view"), is_uploaded }
    }

    pub(super) fn update(&mut self, listings: &[Rc<RefCell<Listing>>]) {
        let serials = || listings.iter().map(|listing| listing.borrow().serial);
        if serials().eq(self.serials.iter().copied()) {
            return;
        }
        self.serials.clear();
        self.serials.extend(serials());
        self.is_uploaded = false;
        for (number, listing) in (0..).zip(listings).skip(1) {
            let mut first = listings[0].borrow_mut();
            let back = if number == 1 { first.with_keys() } else { &self.list };
            self.spare.merge::<true>(back, listing.borrow_mut().with_keys(), number << SET_SHIFT);
            std::mem::swap(&mut self.list, &mut self.spare);
        }
    }

    /// A vertex buffer of the sets' indices, and their number.
    pub(super) fn uploaded(
        &mut self,
        uploader: &mut Uploader,
        listings: &[Rc<RefCell<Listing>>],
    ) -> (wgpu::Buffer, u32) {
        let first = listings[0].borrow();
        let records = if listings.len() == 1 { first.records() } else { &self.list.records };
        if !std::mem::replace(&mut self.is_uploaded, true) {
            self.buffer.fill(uploader, records);
        }
        (self.buffer.raw().clone(), records.len() as u32)
    }

    /// Merges the indices of the sets and of `front`, which has `tag` added to its own.
    pub(super) fn merge_with(&mut self, listings: &[Rc<RefCell<Listing>>], front: &DrawList, tag: u32) {
        let mut first = listings[0].borrow_mut();
        self.spare.merge::<false>(if listings.len() == 1 { first.with_keys() } else { &self.list }, front, tag);
    }

    pub(super) fn merged(&self) -> &[u32] {
        &self.spare.records
    }
}
