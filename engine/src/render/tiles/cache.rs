//! The page cache: which pages each stack of layers has at each scale, which blocks of them are dirty, and LRU eviction.

use fogline_map::map::Area;
use glam::UVec2;

use super::block_mask::BlockMask;
use super::layer::{Bounds, LayerKey, TileSource};
use super::page::{BLOCK, Page, blocks_in, bounds_of, pages_over};
use super::pool::{Pool, Slot};
use super::stack::{Scale, Stack};
use crate::gpu::Gpu;

/// A page that has not been used for this many frames is given back.
const FRAMES_KEPT: u64 = 120;

/// The pages of one stack at one scale.
pub(super) struct Level {
    layers: Vec<LayerKey>,
    scale: Scale,
    /// Each layer's change count, and the time, when the pages were last marked.
    seen: Vec<u64>,
    milliseconds: u32,
    pub(super) pages: Vec<Page>,
    last_used: u64,
    /// The zoom that it was last shown at, and in which frame.
    shown_at: Option<(f32, u64)>,
}

/// Blocks of a page that are to be drawn now.
pub(super) struct Redraw {
    pub(super) page: usize,
    pub(super) slot: Slot,
    pub(super) blocks: BlockMask,
}

pub(super) struct PageCache {
    pub(super) pool: Pool,
    pub(super) levels: Vec<Level>,
    frame: u64,
    /// The frame in which a stack was last drawn.
    last_used: u64,
    /// The texels in the pages that this frame has used so far.
    pub(super) texels_in_use: u64,
}

impl PageCache {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { pool: Pool::new(gpu), levels: Vec::new(), frame: 1, last_used: 0, texels_in_use: 0 }
    }

    pub(super) fn begin_frame(&mut self) {
        (self.frame, self.texels_in_use) = (self.frame + 1, 0);
        let oldest = self.frame.saturating_sub(FRAMES_KEPT);
        self.remove_pages(|_, page| page.last_used < oldest);
        // One stays for a while, since a game may make a new layer in each frame.
        self.pool.shrink((self.last_used >= oldest).into());
    }

    pub(super) fn remove_layer(&mut self, serial: u64) {
        self.remove_pages(|layers, _| layers.iter().any(|layer| layer.serial == serial));
    }

    pub(super) fn remove_pages(&mut self, is_unwanted: impl Fn(&[LayerKey], &Page) -> bool) {
        for Level { layers, pages, .. } in &mut self.levels {
            for slot in pages.extract_if(.., |page| is_unwanted(layers, page)).filter_map(|page| page.slot) {
                self.pool.free(slot);
            }
        }
        self.levels.retain(|level| !level.pages.is_empty());
    }

    /// Finds or adds a level, and marks what has changed since it was last used.
    pub(super) fn level_for(&mut self, stack: &Stack, scale: Scale) -> usize {
        let seen = || stack.layers.iter().map(|layer| layer.tiles.changes);
        // A frame shows its pages after it has drawn on them all, so two states of a stack in one frame need two levels.
        let is_free = |level: &Level| {
            level.last_used != self.frame
                || level.milliseconds == stack.milliseconds && seen().eq(level.seen.iter().copied())
        };
        let found = self.levels.iter().position(|level| level.scale == scale && level.is_of(stack) && is_free(level));
        let index = found.unwrap_or_else(|| {
            let layers = stack.layers.iter().map(|layer| layer.key).collect();
            let (seen, pages) = (seen().collect(), Vec::new());
            self.levels.push(Level { layers, scale, seen, milliseconds: 0, pages, last_used: 0, shown_at: None });
            self.levels.len() - 1
        });
        let level = &mut self.levels[index];
        for (layer, seen) in stack.layers.iter().zip(&mut level.seen) {
            mark_edits(&mut level.pages, layer, std::mem::replace(seen, layer.tiles.changes), scale.texels);
        }
        for page in &mut level.pages {
            page.advance(stack.milliseconds);
        }
        (level.milliseconds, level.last_used, self.last_used) = (stack.milliseconds, self.frame, self.frame);
        index
    }

    /// Notes the zoom that a level is shown at, and gives the one that its stack had in the last frame.
    pub(super) fn note_zoom(&mut self, level: usize, stack: &Stack, zoom: f32) -> Option<f32> {
        let in_last_frame =
            |level: &Level| level.shown_at.filter(|&(_, frame)| frame + 1 == self.frame && level.is_of(stack));
        let before = in_last_frame(&self.levels[level]).or_else(|| self.levels.iter().find_map(in_last_frame));
        self.levels[level].shown_at = Some((zoom, self.frame));
        before.map(|(zoom, _)| zoom)
    }

    /// Gives the level pages for a part of the world, and lists them in `pages`.
    pub(super) fn find_pages(&mut self, level: usize, stack: &Stack, wanted: Area, pages: &mut Vec<usize>) {
        let own = &mut self.levels[level];
        // With a block more on each side, so that filtering finds clear texels there.
        let all = blocks_in(stack.bounds(own.scale.texels), own.scale.texels).grown(1);
        pages.clear();
        for (index, whole) in pages_over(wanted.intersection(all)) {
            let blocks = whole.intersection(all);
            let place = own.pages.iter().position(|page| page.index == index).unwrap_or_else(|| {
                own.pages.push(Page::new(index, blocks));
                own.pages.len() - 1
            });
            let page = &mut own.pages[place];
            if page.blocks != blocks
                && let Some(slot) = std::mem::replace(page, Page::new(index, blocks)).slot
            {
                self.pool.free(slot);
            }
            if std::mem::replace(&mut page.last_used, self.frame) != self.frame && page.slot.is_some() {
                self.texels_in_use += u64::from((blocks.size * BLOCK).element_product());
            }
            pages.push(place);
        }
    }

    /// Takes the dirty blocks among `wanted` from a page, to be drawn by the caller.
    pub(super) fn take_dirty(
        &mut self,
        gpu: &Gpu,
        (level, place): (usize, usize),
        stack: &Stack,
        wanted: Area,
    ) -> Option<Redraw> {
        let scale = self.levels[level].scale.texels;
        let page = &mut self.levels[level].pages[place];
        let mut blocks = page.dirty_among(wanted);
        if blocks.is_empty() {
            return None;
        }
        let slot = match page.slot {
            Some(slot) => slot,
            None if !stack.has_chunks_in(bounds_of(page.blocks, scale), scale) => {
                page.dirty = BlockMask::default();
                return None;
            }
            None => {
                page.dirty = BlockMask::of(page.blocks.size.into());
                blocks = page.dirty_among(wanted);
                let size = page.blocks.size * BLOCK;
                self.texels_in_use += u64::from(size.element_product());
                self.allocate(gpu, size)
            }
        };
        let page = &mut self.levels[level].pages[place];
        page.slot = Some(slot);
        page.dirty -= blocks;
        page.occupied -= blocks;
        Some(Redraw { page: place, slot, blocks })
    }

    /// The pool grows only when all that it holds is in use.
    fn allocate(&mut self, gpu: &Gpu, size: UVec2) -> Slot {
        loop {
            if let Some(slot) = self.pool.allocate(size) {
                return slot;
            }
            // What the last frame used is most likely still to come in this one.
            let pages = self.levels.iter_mut().flat_map(|level| &mut level.pages);
            let idle = pages.filter(|page| page.slot.is_some() && page.last_used + 1 < self.frame);
            let oldest = idle.min_by_key(|page| page.last_used);
            match oldest.and_then(|page| std::mem::replace(page, Page::new(page.index, page.blocks)).slot) {
                Some(slot) => self.pool.free(slot),
                None => self.pool.grow(gpu),
            }
        }
    }
}

impl Level {
    fn is_of(&self, stack: &Stack) -> bool {
        self.layers.iter().eq(stack.layers.iter().map(|layer| &layer.key))
    }
}

fn mark_edits(pages: &mut [Page], layer: &TileSource, seen: u64, scale: f64) {
    if seen == layer.tiles.changes {
        return;
    }
    let offset = layer.offset_at(scale);
    let held = pages.iter().map(|page| page.blocks).fold(Area::default(), Area::union);
    for cells in layer.tiles.changed_since(seen) {
        let (low, high): Bounds = layer.bounds_of(cells);
        let blocks = blocks_in((low + offset, high + offset), scale).intersection(held);
        for page in pages.iter_mut().take_while(|_| !blocks.is_empty()) {
            page.dirty.insert(page.own(blocks));
        }
    }
}
