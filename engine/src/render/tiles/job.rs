//! How to draw a tile layer under any view of one zoom, and the draw call for a given view.

use fogline_map::colour::Colour;
use fogline_map::map::{Area, CHUNK_SIDE, Cell, Layout, RenderOrder, VisibleCells};
use glam::{DVec2, IVec2, UVec2, Vec2};

use super::quad_table::cell_reach;
use super::{TileBatch, TileDraw, TileRenderer};
use crate::render::atlas::Sampling;
use crate::render::layer::{Draw, LayerContext, Projection};

/// Mirrors `TileUniforms` in tile_uniforms.wgsl.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct TileUniforms {
    pub(super) origin: Vec2,
    pub(super) first_cell: IVec2,
    pub(super) grid_size: UVec2,
    pub(super) steps: [IVec2; 3],
    pub(super) moves: [Vec2; 3],
    pub(super) tint: [u8; 4],
    pub(super) milliseconds: u32,
    pub(super) chunks_across: u32,
    pub(super) coarsest_level: u32,
}

/// A tile layer that is on the GPU, ready to draw. Equal jobs give equal pictures, which the backdrop relies on.
#[derive(Clone, PartialEq)]
pub(crate) struct TileJob {
    pipeline: wgpu::RenderPipeline,
    method: Method,
    layout: Layout,
    used: Area,
    changes: u64,
    tint: Colour,
    /// The time, if any tile is animated.
    pub(super) milliseconds: Option<u32>,
}

/// The LOD. `group` binds the layer's storage buffers, whose slots cover `chunks`.
#[derive(Clone, PartialEq)]
pub(super) enum Method {
    /// A quad for each cell.
    Near { group: wgpu::BindGroup, chunks: Area, tile_reach: (Vec2, Vec2), order: RenderOrder, sampling: Sampling },
    /// A quad for each chunk, whose pixels look up their tiles.
    Small { group: wgpu::BindGroup, chunks: Area, coarsest_level: u32 },
    /// One quad, with a texel for each cell.
    Far { texture: wgpu::BindGroup, cells: Area },
}

/// The cells of `area` whose tiles may be on the target, if they lie within `tile_reach` of their anchors.
pub(super) fn cull(
    layout: &Layout,
    order: RenderOrder,
    tile_reach: (Vec2, Vec2),
    area: Area,
    projection: Projection,
) -> Option<VisibleCells> {
    let ((low, high), (before, after)) = (projection.shown(), tile_reach);
    VisibleCells::new(layout, order, (low - after.as_dvec2(), high - before.as_dvec2()), area)
        .filter(|_| before != Vec2::INFINITY)
}

impl TileJob {
    pub(super) fn new(
        draw: TileDraw,
        pipeline: wgpu::RenderPipeline,
        method: Method,
        milliseconds: Option<u32>,
    ) -> Self {
        let TileDraw { tiles, layout, tint, .. } = draw;
        Self { pipeline, method, layout: *layout, used: tiles.used, changes: tiles.changes, tint, milliseconds }
    }

    /// Culls the layer to another view than the one that the job was made for, and draws it.
    pub(super) fn cull_and_draw(&self, context: &LayerContext, projection: Projection) -> Option<Draw<TileRenderer>> {
        let visible = match self.method {
            Method::Near { tile_reach, order, .. } => cull(&self.layout, order, tile_reach, self.used, projection),
            Method::Small { .. } => {
                cull(&self.layout, RenderOrder::RightDown, cell_reach(&self.layout), self.used, projection)
            }
            Method::Far { .. } => None,
        };
        self.draw(context, projection, visible)
    }

    /// `Far` draws the whole layer, and needs no `visible`.
    pub(super) fn draw(
        &self,
        context: &LayerContext,
        projection: Projection,
        visible: Option<VisibleCells>,
    ) -> Option<Draw<TileRenderer>> {
        let common =
            TileUniforms { tint: self.tint.0, milliseconds: self.milliseconds.unwrap_or(0), ..Default::default() };
        // For quads whose corners are given in columns and rows from `first`.
        let on_grid = |first: Cell, grid_size| {
            let cells = self.layout.cell_space();
            let origin = projection.to_target(cells.transform_point2(first.coordinates().as_dvec2()));
            let moves = [cells.x_axis, cells.y_axis, DVec2::ZERO].map(|along| along.as_vec2());
            TileUniforms { origin, grid_size, moves, ..common }
        };
        let (quads, uniforms, batch) = match self.method.clone() {
            Method::Near { group, chunks, sampling, .. } => {
                let visible = visible?;
                let uniforms = TileUniforms {
                    origin: projection.to_target(self.layout.anchor(visible.first)),
                    first_cell: chunks.of_blocks(CHUNK_SIDE).relative(visible.first).coordinates(),
                    grid_size: chunks.size,
                    steps: visible.steps,
                    moves: visible.moves(&self.layout).map(|along| along.as_vec2()),
                    ..common
                };
                (visible.size.element_product(), uniforms, TileBatch::Rows { group, sampling, cells: visible.size })
            }
            Method::Small { group, chunks, coarsest_level } => {
                let in_view = visible?.area().in_blocks(CHUNK_SIDE);
                let (first, count) = (in_view.of_blocks(CHUNK_SIDE).first, in_view.size.element_product());
                let uniforms = TileUniforms {
                    first_cell: chunks.of_blocks(CHUNK_SIDE).relative(first).coordinates(),
                    chunks_across: in_view.size.x,
                    coarsest_level,
                    ..on_grid(first, chunks.size)
                };
                (count, uniforms, TileBatch::Chunks(group))
            }
            Method::Far { texture, cells } => (1, on_grid(cells.first, cells.size), TileBatch::Quads(Some(texture))),
        };
        Some(context.draw(self.pipeline.clone(), quads, uniforms, batch))
    }
}
