//! The first stage: a stack's tiles are composited into pages, at a scale that suits the zoom. Only dirty blocks are drawn.

use fogline_map::error::Error;
use fogline_map::spans::{self, span};

use super::cache::{Level, PageCache};
use super::far;
use super::layer::{Bounds, LayerKey};
use super::near::NearFill;
use super::page::blocks_around;
use super::stack::{Scale, Stack};
use crate::gpu::binding::TextureBinding;
use crate::render::layer::LayerContext;

pub(super) struct CompositeKey {
    /// Tells the level from all others of the renderer.
    pub(super) id: u64,
    layers: Vec<LayerKey>,
    scale: Scale,
    /// Each layer's change count, and the time, when the pages were last marked, and the frame of that.
    seen: Vec<u64>,
    milliseconds: u32,
    marked_in: u64,
    /// The zoom that it was last shown at, and in which frame.
    shown_at: Option<(f32, u64)>,
}

pub(super) struct Compositor {
    pub(super) cache: PageCache<CompositeKey>,
    pub(super) near: NearFill,
    last_id: u64,
}

impl CompositeKey {
    fn is_of(&self, stack: &Stack) -> bool {
        self.layers.iter().eq(stack.layers.iter().map(|layer| &layer.key))
    }
}

impl Compositor {
    pub(super) fn new(context: &mut LayerContext, binding: &TextureBinding) -> Self {
        Self { cache: PageCache::new(context.gpu(), binding), near: NearFill::new(context), last_id: 0 }
    }

    pub(super) fn remove_layer(&mut self, serial: u64) {
        self.cache.remove_pages(|key, _| key.layers.iter().any(|layer| layer.serial == serial));
    }

    /// Finds or adds the level for the stack's scale, and marks what has been edited or animated since it was last used.
    pub(super) fn level_for(&mut self, stack: &Stack) -> usize {
        let (PageCache { levels, frame, .. }, milliseconds) = (&mut self.cache, stack.milliseconds);
        let seen = || stack.layers.iter().map(|layer| layer.tiles.changes);
        // A frame shows its pages after it has drawn on them all, so two states of a stack in one frame need two levels.
        let is_free = |key: &CompositeKey| {
            key.marked_in != *frame || key.milliseconds == milliseconds && seen().eq(key.seen.iter().copied())
        };
        let found =
            levels.iter().position(|Level { key, .. }| key.scale == stack.scale && key.is_of(stack) && is_free(key));
        let index = found.unwrap_or_else(|| {
            self.last_id += 1;
            let (layers, seen) = (stack.layers.iter().map(|layer| layer.key).collect(), seen().collect());
            let key = CompositeKey {
                id: self.last_id,
                layers,
                scale: stack.scale,
                seen,
                milliseconds,
                marked_in: 0,
                shown_at: None,
            };
            levels.push(Level::new(key, stack.scale.texels));
            levels.len() - 1
        });
        let level = &mut levels[index];
        for (index, layer) in stack.layers.iter().enumerate() {
            let edits = layer.tiles.changed_since(std::mem::replace(&mut level.key.seen[index], layer.tiles.changes));
            let offset = layer.offset_at(level.scale);
            level
                .invalidate(edits.map(|cells| layer.bounds_of(cells)).map(|(low, high)| (low + offset, high + offset)));
        }
        for page in &mut level.pages {
            page.advance(milliseconds);
        }
        (level.key.milliseconds, level.key.marked_in) = (milliseconds, *frame);
        index
    }

    /// Notes the zoom that a level is shown at, and gives the one that its stack had in the last frame.
    pub(super) fn note_zoom(&mut self, level: usize, stack: &Stack) -> Option<f32> {
        let PageCache { levels, frame, .. } = &mut self.cache;
        let in_last_frame = |Level { key, .. }: &Level<CompositeKey>| {
            key.shown_at.filter(|&(_, shown_in)| shown_in + 1 == *frame && key.is_of(stack))
        };
        let before = in_last_frame(&levels[level]).or_else(|| levels.iter().find_map(in_last_frame));
        levels[level].key.shown_at = Some((stack.projection.zoom, *frame));
        before.map(|(zoom, _)| zoom)
    }

    /// Redraws `share` of a level's dirty blocks in a part of the world.
    pub(super) fn refresh(
        &mut self,
        context: &mut LayerContext,
        level: usize,
        stack: &Stack,
        part: Bounds,
        share: f64,
    ) -> Result<(), Error> {
        self.cache.request(context.gpu(), level, stack, blocks_around(part, stack.scale.texels), share);
        let PageCache { pool, levels, redraws, .. } = &mut self.cache;
        let pages = &mut levels[level].pages;
        let _span = (!redraws.is_empty()).then(|| span(spans::UPLOAD));
        if stack.layers.iter().any(|layer| stack.scale.is_far(layer)) {
            for redraw in redraws {
                let texture = pool.textures[redraw.slot.texture].view.texture();
                far::fill(&mut context.uploader, stack, &mut pages[redraw.page], redraw, texture);
            }
            return Ok(());
        }
        for redraws in redraws.chunk_by(|a, b| a.slot.texture == b.slot.texture) {
            pool.add_fill(redraws[0].slot.texture, self.near.clear(context, redraws)?);
            pool.add_fill(redraws[0].slot.texture, self.near.tiles(context, stack, pages, redraws)?);
        }
        Ok(())
    }
}
