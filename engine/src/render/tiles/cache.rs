//! A page cache: the pages of some pictures of the world, in a pool of textures, with LRU eviction.

use fogline_map::map::Area;
use glam::UVec2;

use super::block_mask::BlockMask;
use super::layer::Bounds;
use super::page::{BLOCK, Page, blocks_in, bounds_of, pages_over};
use super::pool::{Pool, Slot};
use super::stack::Stack;
use crate::gpu::Gpu;
use crate::gpu::binding::TextureBinding;

/// A page that has not been used for this many frames is given back.
const FRAMES_KEPT: u64 = 120;

/// The pages of one stack's picture at one scale. `K` says what else decides the picture.
pub(super) struct Level<K> {
    pub(super) key: K,
    /// Texels for each world pixel.
    pub(super) scale: f64,
    pub(super) pages: Vec<Page>,
}

/// Blocks of a page that are to be drawn now.
pub(super) struct Redraw {
    pub(super) page: usize,
    pub(super) slot: Slot,
    pub(super) blocks: BlockMask,
}

pub(super) struct PageCache<K> {
    pub(super) pool: Pool,
    pub(super) levels: Vec<Level<K>>,
    pub(super) frame: u64,
    /// The frame in which a page was last wanted.
    last_used: u64,
    /// The texels in the pages that this frame has used so far.
    pub(super) texels_in_use: u64,
    /// What the last [`request`](Self::request) found: the wanted pages, and their blocks to draw in order of their textures.
    wanted: Vec<usize>,
    pub(super) redraws: Vec<Redraw>,
}

impl<K> Level<K> {
    pub(super) fn new(key: K, scale: f64) -> Self {
        Self { key, scale, pages: Vec::new() }
    }

    /// Marks parts of the world as dirty.
    pub(super) fn invalidate(&mut self, parts: impl Iterator<Item = Bounds>) {
        for part in parts {
            let blocks = blocks_in(part, self.scale);
            for page in self.pages.iter_mut().filter(|page| page.touches(blocks)) {
                page.dirty.insert(page.own(blocks));
            }
        }
    }
}

impl<K> PageCache<K> {
    pub(super) fn new(gpu: &Gpu, binding: &TextureBinding) -> Self {
        let (levels, last_used, texels_in_use, wanted, redraws) = Default::default();
        Self { pool: Pool::new(gpu, binding), levels, frame: 1, last_used, texels_in_use, wanted, redraws }
    }

    pub(super) fn begin_frame(&mut self) {
        (self.frame, self.texels_in_use) = (self.frame + 1, 0);
        let oldest = self.frame.saturating_sub(FRAMES_KEPT);
        self.remove_pages(|_, page| page.last_used < oldest);
        // One stays for a while, since a game may make a new layer in each frame.
        while let Some(freed) = self.pool.free_texture((self.last_used >= oldest).into()) {
            for slot in self.levels.iter_mut().flat_map(|level| &mut level.pages).filter_map(|page| page.slot.as_mut())
            {
                slot.texture -= usize::from(slot.texture > freed);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.levels.clear();
        self.pool.textures.clear();
    }

    pub(super) fn remove_pages(&mut self, is_unwanted: impl Fn(&K, &Page) -> bool) {
        for Level { key, pages, .. } in &mut self.levels {
            for slot in pages.extract_if(.., |page| is_unwanted(key, page)).filter_map(|page| page.slot) {
                self.pool.free(slot);
            }
        }
        self.levels.retain(|level| !level.pages.is_empty());
    }

    /// The pages that the last request for this level wanted.
    pub(super) fn wanted(&self, level: usize) -> impl Iterator<Item = &Page> + Clone {
        self.wanted.iter().map(move |&page| &self.levels[level].pages[page])
    }

    /// Finds pages for some blocks of a level, and puts `share` of the dirty ones in `redraws`, which the caller must draw.
    pub(super) fn request(&mut self, gpu: &Gpu, level: usize, stack: &Stack, blocks: Area, share: f64) {
        self.find_pages(level, stack, blocks);
        self.redraws.clear();
        let dirty: u32 = self.wanted(level).map(|page| page.dirty_among(blocks).count()).sum();
        let mut budget = share * f64::from(dirty);
        for index in 0..if dirty > 0 { self.wanted.len() } else { 0 } {
            if let Some(redraw) = self.take_dirty(gpu, (level, self.wanted[index]), stack, blocks) {
                budget -= f64::from(self.redraws.push_mut(redraw).blocks.count());
                if budget <= 0.0 && share < 1.0 {
                    break;
                }
            }
        }
        self.redraws.sort_by_key(|redraw| redraw.slot.texture);
    }

    /// Gives a level pages for some of its blocks, and keeps those from being evicted.
    pub(super) fn find_pages(&mut self, level: usize, stack: &Stack, wanted: Area) {
        let Level { scale, pages, .. } = &mut self.levels[level];
        // With a block more on each side, so that filtering finds clear texels there.
        let all = blocks_in(stack.bounds(), *scale).grown(1);
        self.last_used = self.frame;
        self.wanted.clear();
        for (index, whole) in pages_over(wanted.intersection(all)) {
            let blocks = whole.intersection(all);
            let place = pages.iter().position(|page| page.index == index).unwrap_or_else(|| {
                pages.push(Page::new(index, blocks));
                pages.len() - 1
            });
            let page = &mut pages[place];
            if page.blocks != blocks
                && let Some(slot) = std::mem::replace(page, Page::new(index, blocks)).slot
            {
                self.pool.free(slot);
            }
            if std::mem::replace(&mut page.last_used, self.frame) != self.frame && page.slot.is_some() {
                self.texels_in_use += u64::from((blocks.size * BLOCK).element_product());
            }
            self.wanted.push(place);
        }
    }

    fn take_dirty(&mut self, gpu: &Gpu, (level, place): (usize, usize), stack: &Stack, wanted: Area) -> Option<Redraw> {
        let Level { scale, pages, .. } = &mut self.levels[level];
        let page = &mut pages[place];
        let mut blocks = page.dirty_among(wanted);
        if blocks.is_empty() {
            return None;
        }
        let slot = match page.slot {
            Some(slot) => slot,
            None if !stack.has_chunks_in(bounds_of(page.blocks, *scale)) => {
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
