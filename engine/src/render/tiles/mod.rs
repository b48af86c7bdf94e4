//! Tile layers. Those that follow each other are composited into cached pages, at a scale that suits the zoom, as in a
//! map viewer. A frame redraws the blocks that are new in view, edited or animated, and then shows the pages. So its cost
//! follows the pixels, whatever the layers hold.

mod ahead;
mod blit;
mod block_mask;
mod cache;
mod composite;
mod display;
mod far;
mod layer;
mod near;
mod page;
mod placement;
mod pool;
mod quad_table;
mod resample;
mod stack;
mod thumbnail;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::{Area, Blend, Cell, Layout, RenderOrder, Tiles, Tilesets, VisibleCells};
use glam::{DVec2, U16Vec2, Vec2};

use super::atlas::{AtlasGroups, Region};
use super::layer::{Coverage, Draw, LayerContext, LayerRenderer, Passes, Projection};
use super::quad::Quad;
use crate::gpu::binding::TextureBinding;
use crate::gpu::texture_bytes;
use crate::timing::BatchEnd;
use composite::Compositor;
use display::Display;
pub(crate) use layer::TileSource;
use layer::{Bounds, Layers};
use near::TileInstance;
use page::{blocks_around, blocks_to_filter};
use placement::{Filter, Part, Placement};
use pool::PoolTexture;
use resample::Resampler;
use stack::{Scale, Stack};

/// Once a frame's pages have this many texels, its later layers are drawn tile by tile. That is 512 MB.
const MOST_TEXELS: u64 = 1 << 27;
/// Tiles that are larger than this on the screen are sorted with sprites, even where their cells are small.
const TALL_PIXELS: f32 = 24.0;
/// That is unless more cells than this are in view.
const MOST_SORTED: u32 = 1 << 20;

/// A layer's tiles, and all that decides how they are drawn.
#[derive(Clone, Copy)]
pub(crate) struct TileDraw<'a> {
    pub(crate) tiles: &'a Tiles,
    pub(crate) tilesets: &'a Tilesets,
    pub(crate) layout: &'a Layout,
    pub(crate) order: RenderOrder,
    pub(crate) tint: Colour,
    pub(crate) blend: Blend,
    pub(crate) offset: Vec2,
    pub(crate) parallax: Vec2,
    /// With the layer's parallax in it, but not its offset.
    pub(crate) projection: Projection,
}

impl TileDraw<'_> {
    pub(crate) fn with_offset(&self) -> Projection {
        self.projection.shifted(self.offset.as_dvec2())
    }
}

/// Mirrors `TileUniforms` in tile_uniforms.wgsl.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct TileUniforms {
    texel_size: Vec2,
    sharpness: f32,
    level: u32,
    tint: [u8; 4],
}

pub(crate) enum TileBatch {
    /// Empties blocks of pages.
    Clear,
    /// From the atlas onto pages.
    Tiles { is_exact: bool },
    /// From a texture of pages, onto the frame or onto other pages.
    Pages { group: wgpu::BindGroup, is_sharp: bool, is_backmost: bool },
}

pub(crate) struct TileRenderer {
    layers: Layers,
    compositor: Compositor,
    resampler: Resampler,
    display: Display,
    atlas: AtlasGroups,
    open: Option<Stack>,
    /// Of the shaders that drew the pages.
    generation: u32,
}

impl TileSource {
    /// The cells whose tiles may reach the target.
    pub(crate) fn visible(&self, projection: Projection) -> Option<VisibleCells> {
        self.cells_in(projection.shown())
    }

    /// Whether its cells are too small on the screen to draw one by one.
    pub(crate) fn is_far(&self, projection: Projection) -> bool {
        let is_tall = (self.extent.high - self.extent.low).max_element() * projection.zoom > TALL_PIXELS;
        let is_crowded = self.visible(projection).is_some_and(|cells| cells.size.element_product() > MOST_SORTED);
        is_crowded || !is_tall && projection.zoom < 1.0 && Scale::for_zoom(projection.zoom, true, true).is_far(self)
    }

    /// Visits the tiles in view from back to front, each with its quad on the target and the y of its cell's middle.
    pub(crate) fn for_each_in_view(
        &self,
        projection: Projection,
        milliseconds: u32,
        mut visit: impl FnMut(Quad, Region, f32),
    ) {
        let to_middle = self.layout.centre(Cell::default()).y - self.layout.anchor(Cell::default()).y as f32;
        self.for_each_quad(projection.shown(), |anchor, tile| {
            let corner = projection.to_target(anchor + tile.quad.corner.as_dvec2());
            let quad =
                Quad { corner, across: tile.quad.across * projection.zoom, down: tile.quad.down * projection.zoom };
            if quad.shows(projection) && (!tile.is_animated() || tile.phase(milliseconds).0) {
                visit(quad, tile.region.without(Region::FIRM_EDGE), anchor.y as f32 + to_middle);
            }
        });
    }
}

impl TileRenderer {
    /// A snapshot of a layer, unless it has nothing to draw.
    pub(crate) fn source(&mut self, context: &mut LayerContext, draw: TileDraw) -> Result<Option<TileSource>, Error> {
        Ok(Some(self.layers.source(context, draw)?).filter(|source| !source.is_blank()))
    }

    /// Why the layer cannot join the open stack, if it cannot.
    pub(crate) fn stack_end(&self, context: &LayerContext, source: &TileSource, draw: TileDraw) -> Option<BatchEnd> {
        let Some(stack) = &self.open else { return Some(BatchEnd::Kind) };
        let first = &stack.layers[0];
        if (stack.projection, stack.parallax, stack.milliseconds)
            != (draw.projection, draw.parallax, context.frame.milliseconds)
        {
            Some(BatchEnd::Parallax)
        } else if [stack.blend, draw.blend] != [Blend::Normal; 2] {
            Some(BatchEnd::Blend)
        } else {
            // One that is new or changing would have all the others composited again.
            let is_unsettled =
                first.unsettled_since != source.unsettled_since || first.is_restless || source.is_restless;
            is_unsettled.then_some(BatchEnd::Unsettled)
        }
    }

    pub(crate) fn warm_up_lit(&mut self, context: &mut LayerContext) {
        self.display.warm_up_lit(context);
    }

    pub(crate) fn has_room(&self, context: &LayerContext) -> bool {
        context.keeps_backdrop && self.compositor.cache.texels_in_use + self.resampler.cache.texels_in_use < MOST_TEXELS
    }

    /// Both stages' textures, in the order that they are drawn on.
    fn textures(&self) -> impl Iterator<Item = &PoolTexture> {
        self.compositor.cache.pool.textures.iter().chain(&self.resampler.cache.pool.textures)
    }

    fn composite(
        &mut self,
        context: &mut LayerContext,
        level: usize,
        stack: &Stack,
        blocks: Area,
        share: f64,
    ) -> Result<(), Error> {
        self.compositor.refresh(context, level, stack, blocks, share)?;
        self.resampler.follow(&self.compositor, level);
        Ok(())
    }

    /// The resampled level to show in place of a composited one, if its filter is worth saving.
    fn resampled_level(&mut self, source: usize, stack: &Stack, is_steady: bool) -> Option<usize> {
        let placement = Placement::of(stack);
        let needs_filter = placement.filter != Filter::Nearest && !placement.is_turned;
        needs_filter.then(|| self.resampler.level_for(self.compositor.cache.levels[source].key.id, stack, is_steady))?
    }

    /// Brings a part of the world up to date in a composited level, and in any that is resampled from it.
    fn refresh(
        &mut self,
        context: &mut LayerContext,
        stack: &Stack,
        (source, resampled): (usize, Option<usize>),
        part: Bounds,
    ) -> Result<(), Error> {
        let Some(level) = resampled else {
            return self.composite(context, source, stack, blocks_around(part, stack.scale.texels), 1.0);
        };
        let (blocks, part) = self.resampler.blocks_for(level, part);
        // It is in strips already. Rounding it again would make some frames draw several.
        self.composite(context, source, stack, blocks_to_filter(part, stack.scale.texels), 1.0)?;
        self.resampler.refresh(context, (level, blocks), stack, (&mut self.compositor, source), &mut self.display)
    }
}

/// The box around the part of the world that is inside the scissor.
fn in_view(context: &LayerContext, projection: Projection) -> Bounds {
    let (corner, size) = (context.frame.scissor.corner.as_vec2(), context.frame.scissor.size.as_vec2());
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
        .map(|part| projection.to_world(projection.unturned(corner + part * size)));
    corners.into_iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)))
}

impl LayerRenderer for TileRenderer {
    const NAME: &'static str = "tiles";
    /// A layer that [may join](Self::stack_end) the open stack, if there is one.
    type Input<'a> = (TileSource, TileDraw<'a>);
    type Uniforms = TileUniforms;
    type Batch = TileBatch;

    fn new(context: &mut LayerContext) -> Self {
        let binding = TextureBinding::colour(context.gpu(), "tile pages");
        Self {
            layers: Layers::default(),
            compositor: Compositor::new(context, &binding),
            resampler: Resampler::new(context, &binding),
            display: Display::new(context, &binding),
            atlas: context.atlas.groups.clone(),
            open: None,
            generation: context.sources.generation,
        }
    }

    fn begin_frame(&mut self, context: &mut LayerContext) {
        // A frame that failed has left pages undrawn that count as clean.
        let has_failed = self.textures().any(|texture| !texture.fills.is_empty());
        if std::mem::replace(&mut self.generation, context.sources.generation) != self.generation || has_failed {
            self.compositor.cache.clear();
            self.resampler.cache.clear();
        }
        for serial in self.layers.begin_frame() {
            self.compositor.remove_layer(serial);
        }
        self.compositor.cache.begin_frame();
        self.resampler.cache.begin_frame();
    }

    fn queue(
        &mut self,
        context: &mut LayerContext,
        (source, draw): Self::Input<'_>,
    ) -> Result<Option<Draw<Self>>, Error> {
        let TileDraw { mut projection, parallax, blend, .. } = draw;
        let (mut source, mut tint) = (source, Colour::WHITE);
        source.row = context.row();
        // A layer that slides or fades keeps its pages, and is moved and tinted as they are shown.
        if source.is_restless {
            (projection, source.key.offset) = (draw.with_offset(), Vec2::ZERO);
            // Tiles that overlap show through each other, as in Tiled, so those have to be composited with their tint.
            if source.extent.fills_cells || source.is_far(projection) {
                std::mem::swap(&mut tint, &mut source.key.tint);
            }
        }
        let (milliseconds, scale) = (context.frame.milliseconds, Scale { texels: 1.0, smooth: context.frame.smooth });
        self.open
            .get_or_insert(Stack { layers: Vec::new(), projection, parallax, blend, tint, milliseconds, scale })
            .layers
            .push(source);
        Ok(None)
    }

    fn end_batch(&mut self, context: &mut LayerContext, draws: &mut Vec<Draw<Self>>) -> Result<(), Error> {
        let Some(mut stack) = self.open.take() else { return Ok(()) };
        if let Some(ledger) = &mut context.ledger {
            ledger.mark_as_cache();
        }
        let (zoom, shown) = (stack.projection.zoom, in_view(context, stack.projection));
        stack.scale = stack.scale_at(zoom);
        let ((low, high), reach) = (stack.bounds(), 2.0 / f64::from(zoom).min(stack.scale.texels));
        if (low - reach).cmpgt(shown.1).any() || (high + reach).cmplt(shown.0).any() {
            return Ok(());
        }
        self.compositor.swap_if_due(&stack);
        let source = self.compositor.level_for(&stack, false);
        let last = self.compositor.note_shown(source, &stack);
        let resampled = self.resampled_level(source, &stack, last.is_some_and(|last| last.zoom == zoom));
        self.refresh(context, &stack, (source, resampled), shown)?;

        if let Some(level) = resampled {
            let (cache, placement) = (&self.resampler.cache, self.resampler.placement(level, &stack));
            self.display.onto_frame(context, (&stack, placement), (&cache.pool, cache.wanted(level)), draws)?;
        } else {
            let cache = &self.compositor.cache;
            self.display.onto_frame(
                context,
                (&stack, Placement::of(&stack)),
                (&cache.pool, cache.wanted(source)),
                draws,
            )?;
        }
        match last {
            Some(last) if last.zoom == zoom => self.prefetch_step(context, stack, source, last.milliseconds),
            Some(last) => self.prefetch_scale(context, stack, last.zoom),
            None => Ok(()),
        }
    }

    fn prepare(
        &mut self,
        context: &mut LayerContext,
        passes: &mut Passes,
        draws: &mut [Draw<Self>],
    ) -> Result<(), Error> {
        self.atlas = context.atlas.groups.clone();
        for texture in self.textures().filter(|texture| !texture.fills.is_empty()) {
            passes.render(context, self, &texture.view, None, &texture.fills);
        }
        for texture in self.compositor.cache.pool.textures.iter_mut().chain(&mut self.resampler.cache.pool.textures) {
            texture.fills.clear();
        }
        // A game may set the background at any time in the frame.
        if context.frame.background == Some(Colour::BLACK) {
            self.display.lay_on_black(context, draws)?;
        }
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        match &draw.batch {
            TileBatch::Clear => self.atlas.bind(pass, true),
            TileBatch::Tiles { is_exact } => self.atlas.bind(pass, *is_exact),
            TileBatch::Pages { group, .. } => pass.set_bind_group(1, group, &[]),
        }
        pass.draw(0..4, 0..draw.instances);
    }

    fn cover(&self, draw: &Draw<Self>, coverage: &mut Coverage) {
        match draw.batch {
            TileBatch::Clear => {
                for [low, high] in coverage.pushed::<[U16Vec2; 2]>() {
                    coverage.add_box(low.as_vec2(), high.as_vec2());
                }
            }
            TileBatch::Tiles { .. } => {
                for TileInstance { clip: [low, high], .. } in coverage.pushed() {
                    coverage.add_box(low.as_vec2(), high.as_vec2());
                }
            }
            TileBatch::Pages { .. } => {
                for Part { pixels: [low, high], .. } in coverage.pushed() {
                    coverage.add_box(low, high);
                }
            }
        }
    }

    fn gpu_bytes(&self) -> u64 {
        self.textures().map(|texture| texture_bytes(texture.view.texture())).sum()
    }
}
