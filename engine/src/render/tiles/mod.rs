//! Tile layers: culling, the choice of LOD, and one instanced draw for each layer.

mod backdrop;
mod chunks;
mod far;
mod job;
mod quad_table;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::{
    self, Area, Blend, CHUNK_SIDE, Cell, Layout, MAX_GRID_SIDE, RenderOrder, Tilesets, VisibleCells,
};
use glam::UVec2;

use super::DebugView;
use super::atlas::{AtlasGroups, Sampling};
use super::layer::{Draw, LayerContext, LayerRenderer, Passes, Projection, Shader, ShaderDescriptor, Variant};
use backdrop::Backdrop;
use chunks::{ChunkCache, Uploaded};
use far::FarTiles;
use job::{Method, TileJob, TileUniforms, cull};
use quad_table::{Fill, Needs};

/// For a tile of fewer pixels than this, a quad of its own costs more than its pixels do.
const SMALL_AREA: f32 = 100.0;

/// A layer's tiles, and all that decides how they are drawn.
#[derive(Clone, Copy)]
pub(crate) struct TileDraw<'a> {
    pub(crate) tiles: &'a map::Tiles,
    pub(crate) tilesets: &'a Tilesets,
    pub(crate) layout: &'a Layout,
    pub(crate) order: RenderOrder,
    pub(crate) tint: Colour,
    pub(crate) blend: Blend,
    pub(crate) projection: Projection,
}

impl TileDraw<'_> {
    /// The cells whose tiles may reach the target, less any border of empty chunks.
    fn visible(&self, needs: Needs) -> Option<VisibleCells> {
        let cull = |area| cull(self.layout, self.order, needs.reach, area, self.projection);
        let near = cull(self.tiles.used)?.area().intersection(self.tiles.used);
        cull(self.chunks_in(near).map(Area::from).reduce(Area::union)?.of_blocks(CHUNK_SIDE).intersection(near))
    }

    /// The chunks that the layer has among these cells.
    pub(crate) fn chunks_in(&self, cells: Area) -> impl Iterator<Item = Cell> {
        cells.in_blocks(CHUNK_SIDE).cells().filter(|&chunk| self.tiles.slot(chunk).is_some())
    }
}

/// What [`TileRenderer::plan`] has decided for a layer.
pub(crate) struct TilePlan {
    pub(crate) visible: Option<VisibleCells>,
    /// `None` if its tiles have to be drawn as sprites.
    pub(crate) job: Option<TileJob>,
}

pub(crate) enum TileBatch {
    /// An instance for each row of cells.
    Rows { group: wgpu::BindGroup, sampling: Sampling, cells: UVec2 },
    /// An instance for each chunk.
    Chunks(wgpu::BindGroup),
    /// Quads with one texture, or with none.
    Quads(Option<wgpu::BindGroup>),
}

pub(crate) struct TileRenderer {
    near_shader: Shader,
    small_shader: Shader,
    atlas: AtlasGroups,
    /// Two triangles for each cell of the longest row.
    row_indices: wgpu::Buffer,
    chunks: ChunkCache,
    far: FarTiles,
    backdrop: Backdrop,
}

fn flags(sampling: Sampling, is_animated: bool, is_tinted: bool) -> [(&'static str, bool); 3] {
    [sampling.flag(), ("ANIMATED", is_animated), ("TINTED", is_tinted)]
}

impl TileRenderer {
    /// Uploads the layer's changes, and gives its cells that are in view.
    pub(crate) fn visible_cells(
        &mut self,
        context: &mut LayerContext,
        draw: TileDraw,
    ) -> Result<Option<VisibleCells>, Error> {
        Ok(draw.visible(self.chunks.update(context, draw)?.needs))
    }

    /// Uploads the layer's changes, culls it, and chooses its LOD.
    pub(crate) fn plan(
        &mut self,
        context: &mut LayerContext,
        draw: TileDraw,
        is_among_sprites: bool,
    ) -> Result<TilePlan, Error> {
        let uploaded = self.chunks.update(context, draw)?;
        let Uploaded { needs, group, .. } = uploaded;
        let visible = draw.visible(needs);
        let in_view = visible.map_or(0, |cells| draw.chunks_in(cells.area()).count() as u32);
        context.frame.stats.chunks += in_view;
        context.frame.stats.culled_chunks += draw.tiles.chunks.len() as u32 - in_view;

        let smooth = context.frame.smooth;
        // From afar, sprites in front of the whole layer look no different from sprites among its tiles.
        let far = if smooth { self.far.job(context, draw, &uploaded, visible)? } else { None };
        if far.is_some() || is_among_sprites || needs.sprites {
            return Ok(TilePlan { visible, job: far });
        }
        let (group, chunks, zoom) = (group.clone(), draw.tiles.reach, draw.projection.zoom);
        let sampling = Sampling::new(draw.projection.is_exact() && !needs.filtering, smooth);
        let flags = &flags(sampling, needs.animation, draw.tint != Colour::WHITE);
        let is_small = zoom < 1.0 && draw.layout.tile_size().as_vec2().element_product() * zoom * zoom < SMALL_AREA;
        let (pipeline, method) = match needs.fill {
            Fill::Whole { coarsest_level } if smooth && is_small => {
                // Always blended, since empty cells are drawn as clear pixels.
                let variant = Variant { blend: Some(draw.blend), flags, ..Variant::BLENDED };
                (self.small_shader.pipeline(context, variant)?, Method::Small { group, chunks, coarsest_level })
            }
            _ => {
                let variant = sampling.variant(draw.blend, !needs.blending && draw.tint.0[3] == 255, flags);
                let method = Method::Near { group, chunks, tile_reach: needs.reach, order: draw.order, sampling };
                (self.near_shader.pipeline(context, variant)?, method)
            }
        };
        let milliseconds = needs.animation.then_some(context.frame.milliseconds);
        Ok(TilePlan { visible, job: Some(TileJob::new(draw, pipeline, method, milliseconds)) })
    }
}

impl LayerRenderer for TileRenderer {
    const NAME: &'static str = "tiles";
    /// A plan's job and cells, and the projection with the layer's offset and parallax.
    type Input<'a> = (TileJob, Option<VisibleCells>, Projection);
    type Uniforms = TileUniforms;
    type Batch = TileBatch;

    fn new(context: &mut LayerContext) -> Self {
        let chunks = ChunkCache::new(context.gpu());
        let descriptor =
            |module| ShaderDescriptor::built_in(module).group(&context.atlas.binding.layout).group(&chunks.layout);
        let mut near_shader =
            Shader::new(descriptor(fogline_shaders::TILES).topology(wgpu::PrimitiveTopology::TriangleList));
        let mut small_shader = Shader::new(descriptor(fogline_shaders::SMALL_TILES));
        small_shader.warm_up(context, Variant { flags: &flags(Sampling::Filtered, false, false), ..Variant::BLENDED });
        for sampling in [Sampling::Exact, Sampling::Filtered] {
            for is_opaque in [false, true] {
                near_shader
                    .warm_up(context, sampling.variant(Blend::Normal, is_opaque, &flags(sampling, false, false)));
            }
        }
        let indices: Vec<u32> =
            (0..=MAX_GRID_SIDE).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        Self {
            near_shader,
            small_shader,
            atlas: context.atlas.groups.clone(),
            row_indices: context.uploader.new_buffer("a row of tiles", wgpu::BufferUsages::INDEX, &indices),
            chunks,
            far: FarTiles::new(context),
            backdrop: Backdrop::new(context),
        }
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.chunks.free_dropped_layers();
        self.far.free_dropped_layers();
        self.backdrop.begin_frame();
    }

    fn queue(&mut self, context: &mut LayerContext, input: Self::Input<'_>) -> Result<Option<Draw<Self>>, Error> {
        let (job, visible, projection) = input;
        let draw = visible.and_then(|_| job.draw(context, projection, visible));
        if context.keeps_backdrop && context.debug_view != DebugView::Overdraw {
            let first = context.frame.draws_queued;
            self.backdrop.offer(job, projection, context.frame.scissor, first..first + usize::from(draw.is_some()));
        }
        Ok(draw)
    }

    fn prepare(
        &mut self,
        context: &mut LayerContext,
        passes: &mut Passes,
        draws: &mut [Draw<Self>],
    ) -> Result<(), Error> {
        self.atlas = context.atlas.groups.clone();
        let refill = self.backdrop.replace_draws(context, draws)?;
        if let Some(target) = self.backdrop.target().filter(|_| !refill.is_empty()) {
            passes.render(context, self, target, None, &refill);
        }
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        match &draw.batch {
            TileBatch::Rows { group, sampling, cells } => {
                self.atlas.bind(pass, *sampling);
                pass.set_bind_group(2, group, &[]);
                pass.set_index_buffer(self.row_indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..6 * cells.x, 0, 0..cells.y);
            }
            TileBatch::Chunks(group) => {
                self.atlas.bind(pass, Sampling::Filtered);
                pass.set_bind_group(2, group, &[]);
                pass.draw(0..4, 0..draw.instances);
            }
            TileBatch::Quads(texture) => {
                if let Some(texture) = texture {
                    pass.set_bind_group(1, texture, &[]);
                }
                pass.draw(0..4, 0..draw.instances);
            }
        }
    }

    fn gpu_bytes(&self) -> u64 {
        self.row_indices.size() + self.chunks.gpu_bytes() + self.far.gpu_bytes() + self.backdrop.gpu_bytes()
    }
}
