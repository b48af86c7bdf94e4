//! Tile layers. Those that follow each other are composited into cached pages, at a scale that suits the zoom, as in a
//! map viewer. A frame redraws the blocks that are new in view, edited or animated, and then shows the pages. So its cost
//! follows the pixels, whatever the layers hold.

mod block_mask;
mod cache;
mod display;
mod far;
mod layer;
mod near;
mod page;
mod pool;
mod quad_table;
mod stack;
mod thumbnail;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::{Area, Blend, Cell, Layout, RenderOrder, Tiles, Tilesets, VisibleCells};
use fogline_map::spans::{self, span};
use glam::{DVec2, Vec2};

use super::atlas::{AtlasGroups, Region};
use super::layer::{Draw, LayerContext, LayerRenderer, Passes, Projection};
use super::quad::Quad;
use cache::{PageCache, Redraw};
use display::{Display, Filter};
pub(crate) use layer::TileSource;
use layer::{Bounds, Layers};
use near::NearFill;
use page::blocks_in;
use stack::{Scale, Stack};

/// Once a frame's pages have this many texels, its later layers are drawn tile by tile. It bounds the cache at about 512 MB.
const MOST_TEXELS: u64 = 1 << 27;
/// Tiles that are larger than this on the screen are sorted with sprites, even where their cells are small.
const TALL_PIXELS: f32 = 24.0;
/// That is unless more cells than this are in view.
const MOST_SORTED: u32 = 1 << 20;
/// A zoom that will reach the next scale within this many frames has that filled a part at a time.
const FRAMES_AHEAD: f64 = 16.0;
/// A larger change of zoom in one frame is a jump, which tells nothing of the next. In doublings.
const FASTEST_ZOOM: f64 = 0.25;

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
    texture_size: Vec2,
    sharpness: f32,
    background: [u8; 4],
    level: u32,
}

pub(crate) enum TileBatch {
    /// From the atlas onto pages.
    Tiles { is_exact: bool },
    /// From a texture of the pool onto the frame.
    Pages { texture: usize, filter: Filter, is_backmost: bool },
}

pub(crate) struct TileRenderer {
    layers: Layers,
    cache: PageCache,
    near: NearFill,
    display: Display,
    atlas: AtlasGroups,
    open: Option<Stack>,
    /// This frame's draws onto each texture of the pool, until they are recorded.
    fills: Vec<Vec<Draw<Self>>>,
    /// The shaders that drew the pages.
    generation: u32,
    /// Scratch memory: the pages that are wanted, and their blocks to draw.
    pages: Vec<usize>,
    redraws: Vec<Redraw>,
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

    /// Whether the layer can join the open stack.
    pub(crate) fn continues(&self, context: &LayerContext, draw: TileDraw) -> bool {
        self.open.as_ref().is_some_and(|stack| {
            (stack.projection, stack.parallax, stack.milliseconds)
                == (draw.projection, draw.parallax, context.frame.milliseconds)
                && [stack.blend, draw.blend] == [Blend::Normal; 2]
        })
    }

    pub(crate) fn has_room(&self, context: &LayerContext) -> bool {
        context.keeps_backdrop && self.cache.texels_in_use < MOST_TEXELS
    }

    /// Redraws `share` of a level's dirty blocks that lie in a part of the world. It leaves their pages in `self.pages`.
    fn refresh(
        &mut self,
        context: &mut LayerContext,
        stack: &Stack,
        scale: Scale,
        (low, high): Bounds,
        share: f64,
    ) -> Result<usize, Error> {
        let level = self.cache.level_for(stack, scale);
        // Filtering reads a texel further.
        let margin = 2.0 / scale.texels;
        let wanted: Area = blocks_in((low - margin, high + margin), scale.texels);
        self.cache.find_pages(level, stack, wanted, &mut self.pages);

        let pages = &self.cache.levels[level].pages;
        let dirty: u32 = self.pages.iter().map(|&page| pages[page].dirty_among(wanted).count()).sum();
        if dirty == 0 {
            return Ok(level);
        }
        let _span = span(spans::UPLOAD);
        let mut budget = share * f64::from(dirty);
        self.redraws.clear();
        for &page in &self.pages {
            if let Some(redraw) = self.cache.take_dirty(context.gpu(), (level, page), stack, wanted) {
                budget -= f64::from(self.redraws.push_mut(redraw).blocks.count());
                if budget <= 0.0 && share < 1.0 {
                    break;
                }
            }
        }

        let PageCache { pool, levels, .. } = &mut self.cache;
        let pages = &mut levels[level].pages;
        if stack.layers.iter().any(|layer| scale.is_far(layer)) {
            for redraw in &self.redraws {
                let texture = pool.textures[redraw.slot.texture].view.texture();
                far::fill(&mut context.uploader, (stack, scale), &mut pages[redraw.page], redraw, texture);
            }
            return Ok(level);
        }
        self.fills.resize_with(pool.textures.len(), Vec::new);
        self.redraws.sort_by_key(|redraw| redraw.slot.texture);
        for redraws in self.redraws.chunk_by(|a, b| a.slot.texture == b.slot.texture) {
            let draws = self.near.draws(context, (stack, scale), pages, redraws, pool.texture_size)?;
            self.fills[redraws[0].slot.texture].extend(draws);
        }
        Ok(level)
    }

    /// Fills a part of the level that a steady zoom is about to reach, so that no one frame has to fill all of it.
    fn prefetch(
        &mut self,
        context: &mut LayerContext,
        stack: &Stack,
        scale: Scale,
        last_zoom: f32,
    ) -> Result<(), Error> {
        let zoom = f64::from(stack.projection.zoom);
        let speed = (zoom / f64::from(last_zoom)).log2();
        let (switch, next) =
            if speed > 0.0 { (scale.texels, 2.0 * scale.texels) } else { (scale.texels / 2.0, scale.texels / 2.0) };
        let (frames, next) = ((switch / zoom).log2() / speed, stack.scale_at(next as f32, true));
        if next == scale || speed.abs() > FASTEST_ZOOM || !(0.0..FRAMES_AHEAD).contains(&frames) {
            return Ok(());
        }
        let (low, high) = in_view(context, stack.projection);
        let (middle, reach): (DVec2, DVec2) = (low.midpoint(high), (high - low) / 2.0 * zoom / switch);
        self.refresh(context, stack, next, (middle - reach, middle + reach), 1.0 / (frames.floor() + 1.0)).map(drop)
    }
}

/// The part of the world that is inside the scissor.
fn in_view(context: &LayerContext, projection: Projection) -> Bounds {
    let (corner, size) = (context.frame.scissor.corner.as_vec2(), context.frame.scissor.size.as_vec2());
    if projection.turn.is_some() {
        projection.shown()
    } else {
        (projection.to_world(corner), projection.to_world(corner + size))
    }
}

impl LayerRenderer for TileRenderer {
    const NAME: &'static str = "tiles";
    /// A layer that [continues](Self::continues) the open stack, if there is one.
    type Input<'a> = (TileSource, TileDraw<'a>);
    type Uniforms = TileUniforms;
    type Batch = TileBatch;

    fn new(context: &mut LayerContext) -> Self {
        let cache = PageCache::new(context.gpu());
        Self {
            layers: Layers::default(),
            near: NearFill::new(context),
            display: Display::new(context, &cache.pool),
            cache,
            atlas: context.atlas.groups.clone(),
            open: None,
            fills: Vec::new(),
            generation: context.sources.generation,
            pages: Vec::new(),
            redraws: Vec::new(),
        }
    }

    fn begin_frame(&mut self, context: &mut LayerContext) {
        // A frame that failed has left pages undrawn that count as clean.
        let has_failed = self.fills.iter().any(|draws| !draws.is_empty());
        if std::mem::replace(&mut self.generation, context.sources.generation) != self.generation || has_failed {
            self.fills.clear();
            self.cache.remove_pages(|_, _| true);
        }
        for serial in self.layers.take_dropped() {
            self.cache.remove_layer(serial);
        }
        self.cache.begin_frame();
    }

    fn queue(
        &mut self,
        context: &mut LayerContext,
        (source, draw): Self::Input<'_>,
    ) -> Result<Option<Draw<Self>>, Error> {
        let TileDraw { projection, parallax, blend, .. } = draw;
        let milliseconds = context.frame.milliseconds;
        self.open
            .get_or_insert(Stack { layers: Vec::new(), projection, parallax, blend, milliseconds })
            .layers
            .push(source);
        Ok(None)
    }

    fn end_batch(&mut self, context: &mut LayerContext, draws: &mut Vec<Draw<Self>>) -> Result<(), Error> {
        let Some(stack) = self.open.take() else { return Ok(()) };
        let zoom = stack.projection.zoom;
        let scale = stack.scale_at(zoom, context.frame.smooth);
        let level = self.refresh(context, &stack, scale, in_view(context, stack.projection), 1.0)?;
        let pages = self.pages.iter().map(|&page| &self.cache.levels[level].pages[page]);
        self.display.show(context, (&stack, scale), (&self.cache.pool, pages), draws)?;
        match self.cache.note_zoom(level, &stack, zoom) {
            Some(last_zoom) if scale.smooth && last_zoom != zoom => self.prefetch(context, &stack, scale, last_zoom),
            _ => Ok(()),
        }
    }

    fn prepare(
        &mut self,
        context: &mut LayerContext,
        passes: &mut Passes,
        draws: &mut [Draw<Self>],
    ) -> Result<(), Error> {
        self.atlas = context.atlas.groups.clone();
        for (texture, fills) in self.cache.pool.textures.iter().zip(&self.fills).filter(|(_, fills)| !fills.is_empty())
        {
            passes.render(context, self, &texture.view, None, fills);
        }
        self.fills.iter_mut().for_each(Vec::clear);
        context.frame.background.map_or(Ok(()), |background| self.display.lay_on(context, background, draws))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        match draw.batch {
            TileBatch::Tiles { is_exact } => self.atlas.bind(pass, is_exact),
            TileBatch::Pages { texture, filter, .. } => {
                let texture = &self.cache.pool.textures[texture];
                pass.set_bind_group(
                    1,
                    if filter == Filter::Nearest { &texture.nearest } else { &texture.bilinear },
                    &[],
                );
            }
        }
        pass.draw(0..4, 0..draw.instances);
    }

    fn gpu_bytes(&self) -> u64 {
        self.cache.pool.gpu_bytes()
    }
}
