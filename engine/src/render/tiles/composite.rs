//! The first stage: a stack's tiles are composited into pages, at a scale that suits the zoom. Only dirty blocks are drawn.

use fogline_map::error::Error;
use fogline_map::map::Area;
use fogline_map::spans::{self, span};

use super::cache::{Level, PageCache};
use super::far;
use super::layer::{Bounds, LayerKey};
use super::near::NearFill;
use super::page::blocks_around;
use super::stack::{Scale, Stack};
use crate::gpu::binding::TextureBinding;
use crate::render::layer::{Draw, LayerContext};

/// An animation that covers this many blocks in view is double buffered, since one frame would stall to redraw it.
const LARGE_STEP: f64 = 2048.0;

pub(super) struct CompositeKey {
    /// Tells the level from all others of the renderer.
    pub(super) id: u64,
    layers: Vec<LayerKey>,
    scale: Scale,
    /// Each layer's change count, and the time, when the pages were last marked, and the frame of that.
    seen: Vec<u64>,
    milliseconds: u32,
    marked_in: u64,
    /// How it has been shown in this frame and the last, and in which.
    shown: Vec<(Shown, u64)>,
    /// For a back buffer, which is drawn ahead of its time: the share of the view that is ready.
    pub(super) ready: Option<f64>,
}

/// What the last frame showed of a stack.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub(super) zoom: f32,
    pub(super) milliseconds: u32,
}

pub(super) struct Compositor {
    pub(super) cache: PageCache<CompositeKey>,
    pub(super) near: NearFill,
    last_id: u64,
}

impl CompositeKey {
    fn serves(&self, stack: &Stack, is_back: bool) -> bool {
        self.scale == stack.scale && self.ready.is_some() == is_back && self.is_of(stack)
    }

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
    pub(super) fn level_for(&mut self, stack: &Stack, is_back: bool) -> usize {
        let (PageCache { levels, frame, .. }, milliseconds) = (&mut self.cache, stack.milliseconds);
        let seen = || stack.layers.iter().map(|layer| layer.tiles.changes);
        // A frame shows its pages after it has drawn on them all, so two states of a stack in one frame need two levels.
        let is_free = |key: &CompositeKey| {
            key.marked_in != *frame || key.milliseconds == milliseconds && seen().eq(key.seen.iter().copied())
        };
        let found = levels.iter().position(|Level { key, .. }| key.serves(stack, is_back) && is_free(key));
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
                shown: Vec::new(),
                ready: is_back.then_some(0.0),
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
        if is_back && level.key.milliseconds != milliseconds {
            level.key.ready = Some(0.0);
        }
        (level.key.milliseconds, level.key.marked_in) = (milliseconds, *frame);
        index
    }

    /// Swaps the stack's level with its back buffer, if that is ready and its time has come.
    pub(super) fn swap_if_due(&mut self, stack: &Stack) {
        let PageCache { levels, frame, .. } = &mut self.cache;
        let [front, back] =
            [false, true].map(|is_back| levels.iter().position(|level| level.key.serves(stack, is_back)));
        if let Some([front, back]) = front.zip(back).and_then(|both| levels.get_disjoint_mut(both.into()).ok())
            && front.key.milliseconds < back.key.milliseconds
            && back.key.milliseconds <= stack.milliseconds
            && back.key.ready > Some(0.5)
            && front.key.marked_in != *frame
        {
            (front.key.ready, back.key.ready) = (Some(0.0), None);
        }
    }

    /// When the first animation steps that covers many of the wanted pages' blocks in a part of the world.
    pub(super) fn next_large_step(&self, level: usize, part: Bounds, zoom: f32) -> Option<u32> {
        let scale = self.cache.levels[level].scale;
        let blocks = blocks_around(part, scale);
        // Counted on the screen, since enlarged blocks may be resampled too.
        let large = LARGE_STEP / (f64::from(zoom) / scale).max(1.0).powi(2);
        let mut totals: Vec<(u32, u32)> = Vec::new();
        for (time, count) in self.cache.wanted(level).flat_map(|page| page.next_steps(blocks)) {
            match totals.iter_mut().find(|(own, _)| *own == time) {
                Some((_, total)) => *total += count,
                None => totals.push((time, count)),
            }
        }
        totals.into_iter().filter(|&(_, total)| f64::from(total) >= large).map(|(time, _)| time).min()
    }

    /// Notes how a level is shown, and gives how its stack was in the last frame: of several views, the nearest in zoom.
    pub(super) fn note_shown(&mut self, level: usize, stack: &Stack) -> Option<Shown> {
        let PageCache { levels, frame, .. } = &mut self.cache;
        let now = Shown { zoom: stack.projection.zoom, milliseconds: stack.milliseconds };
        let own = &mut levels[level].key.shown;
        own.retain(|&(_, shown_in)| shown_in + 1 >= *frame);
        own.push((now, *frame));
        let all = levels.iter().filter(|level| level.key.is_of(stack)).flat_map(|level| &level.key.shown);
        let in_last_frame = all.filter(|&&(_, shown_in)| shown_in + 1 == *frame).map(|&(shown, _)| shown);
        in_last_frame.min_by(|a, b| (a.zoom - now.zoom).abs().total_cmp(&(b.zoom - now.zoom).abs()))
    }

    /// Redraws `share` of the dirty ones among some blocks of a level.
    pub(super) fn refresh(
        &mut self,
        context: &mut LayerContext,
        level: usize,
        stack: &Stack,
        blocks: Area,
        share: f64,
    ) -> Result<(), Error> {
        self.cache.request(context.gpu(), level, stack, blocks, share);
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
            // One draw for all, unless the profiler times each.
            for layers in stack.layers.chunk_by(|a, b| a.row == b.row) {
                let draw = self.near.tiles(context, (stack, layers), pages, redraws)?;
                pool.add_fill(redraws[0].slot.texture, draw.map(|draw| Draw { row: layers[0].row, ..draw }));
            }
        }
        Ok(())
    }
}
