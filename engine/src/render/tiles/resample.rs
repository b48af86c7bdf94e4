//! The second stage, for a steady zoom that needs filtering: composited pages are filtered once, into pages with a texel
//! for each pixel. Frames then only copy those, and read as little as a quarter of the texels. The picture is the same.

use fogline_map::error::Error;
use fogline_map::map::Area;
use glam::DVec2;

use super::cache::{Level, PageCache};
use super::composite::Compositor;
use super::display::Display;
use super::layer::Bounds;
use super::page::{blocks_around, bounds_of, texels_of};
use super::placement::Placement;
use super::stack::Stack;
use crate::gpu::binding::TextureBinding;
use crate::render::layer::LayerContext;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct ResampleKey {
    /// The id of the composited level.
    source: u64,
    /// How far the world's origin is from a corner of a pixel.
    phase: DVec2,
    edges: Bounds,
}

pub(super) struct Resampler {
    pub(super) cache: PageCache<ResampleKey>,
}

impl Resampler {
    pub(super) fn new(context: &LayerContext, binding: &TextureBinding) -> Self {
        Self { cache: PageCache::new(context.gpu(), binding) }
    }

    /// The level for the stack's zoom. If there is none, it adds one only if the zoom `is_steady`.
    pub(super) fn level_for(&mut self, source: u64, stack: &Stack, is_steady: bool) -> Option<usize> {
        // Rounded, so that it does not depend on the camera.
        let phase = ((stack.projection.origin * 256.0).round() / 256.0).fract_gl();
        let (key, scale) =
            (ResampleKey { source, phase, edges: stack.cell_bounds() }, f64::from(stack.projection.zoom));
        let levels = &mut self.cache.levels;
        levels.iter().position(|level| (level.key, level.scale) == (key, scale)).or_else(|| {
            levels.extend(is_steady.then(|| Level::new(key, scale)));
            is_steady.then(|| levels.len() - 1)
        })
    }

    /// The blocks of a level that show a part of the world, and the part that they are made from.
    pub(super) fn blocks_for(&self, level: usize, part: Bounds) -> (Area, Bounds) {
        let scale = self.cache.levels[level].scale;
        let blocks = blocks_around(part, scale);
        let (low, high) = bounds_of(blocks, scale);
        (blocks, (low - 1.0 / scale, high))
    }

    /// Marks as dirty what was made from the blocks that the compositor has just drawn.
    pub(super) fn follow(&mut self, compositor: &Compositor, source: usize) {
        let source = &compositor.cache.levels[source];
        for level in self.cache.levels.iter_mut().filter(|level| level.key.source == source.key.id) {
            // Filtering reaches half a texel, and the phase up to a pixel.
            let reach = 0.5 / source.scale + 1.0 / level.scale;
            for redraw in &compositor.cache.redraws {
                let first = source.pages[redraw.page].blocks.first;
                let parts = redraw
                    .blocks
                    .rectangles()
                    .map(|blocks| Area { first: blocks.first.offset(first.x, first.y), ..blocks });
                level.invalidate(
                    parts.map(|blocks| bounds_of(blocks, source.scale)).map(|(low, high)| (low - reach, high + reach)),
                );
            }
        }
    }

    /// Redraws the dirty ones of a level's `blocks`, from the pages that the compositor has just refreshed.
    pub(super) fn refresh(
        &mut self,
        context: &mut LayerContext,
        (level, blocks): (usize, Area),
        stack: &Stack,
        (compositor, source): (&mut Compositor, usize),
        display: &mut Display,
    ) -> Result<(), Error> {
        self.cache.request(context.gpu(), level, stack, blocks, 1.0);
        let PageCache { pool, levels, redraws, .. } = &mut self.cache;
        let Level { key, pages, .. } = &mut levels[level];
        let filtered = Placement::of(stack);
        for redraws in redraws.chunk_by(|a, b| a.slot.texture == b.slot.texture) {
            pool.add_fill(redraws[0].slot.texture, compositor.near.clear(context, redraws)?);
            for texture in 0..compositor.cache.pool.textures.len() {
                for redraw in redraws {
                    let (page, corner) = (&mut pages[redraw.page], redraw.slot.corner.as_ivec2());
                    let origin = key.phase - page.origin() + corner.as_dvec2();
                    for (low, high) in redraw.blocks.rectangles().map(texels_of) {
                        let placement = Placement {
                            origin,
                            clip: [low, high].map(|texel| (texel + corner).as_dvec2()),
                            ..filtered
                        };
                        placement.for_each_part(compositor.cache.wanted(source), texture, |part| {
                            page.note_tile(part.pixels.map(|pixel| pixel.as_ivec2() - corner).into(), None);
                            context.push_instance(part);
                        });
                    }
                }
                let draw = display.onto_page(context, &filtered, &compositor.cache.pool, texture)?;
                pool.add_fill(redraws[0].slot.texture, draw);
            }
        }
        Ok(())
    }

    /// Where a level's texels go on the target: one to each pixel.
    pub(super) fn placement(&self, level: usize, stack: &Stack) -> Placement {
        Placement::of(stack).copying((stack.projection.origin - self.cache.levels[level].key.phase).round())
    }
}
