use fogline_map::colour::Colour;
use fogline_map::map::{Area, CHUNK_SIDE, Layout, RenderOrder, VisibleCells};
use glam::Vec2;

use super::batch::{Batch, DrawUniform, Geometry, Texture};
use super::pipeline::{Shader, Variant};
use super::tiles::TileDraw;
use super::view::Projection;

/// How to draw a tile layer that is on the GPU, under any view of the same zoom. Equal jobs give equal pictures.
#[derive(Clone, PartialEq)]
pub(super) struct TileJob {
    pub(super) shader: Shader,
    pub(super) variant: Variant,
    pub(super) texture: Texture,
    pub(super) cells: Cells,
    pub(super) layout: Layout,
    pub(super) used: Area,
    pub(super) changes: u64,
    pub(super) tint: Colour,
    /// In milliseconds, if any tile is animated.
    pub(super) clock: Option<u32>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Cells {
    /// A quad for each, from the buffers in `group`, whose slots cover `chunks`.
    Near { group: wgpu::BindGroup, chunks: Area, tile_reach: (Vec2, Vec2), order: RenderOrder },
    /// A quad for each chunk in view, from the same buffers, with the coarsest mip level that their tiles have.
    Small { group: wgpu::BindGroup, chunks: Area, coarsest_level: u32 },
    /// One quad over these.
    Far(Area),
}

/// The cells of `area` whose tiles may be on the target, if they lie within `tile_reach` of their anchors.
pub(super) fn walk_shown(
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
    pub(super) fn new(draw: TileDraw, shader: Shader, variant: Variant, texture: Texture, cells: Cells) -> Self {
        let (layout, used, changes, tint) = (*draw.layout, draw.tiles.used, draw.tiles.changes, draw.tint);
        Self { shader, variant, texture, cells, layout, used, changes, tint, clock: None }
    }

    /// `None` if nothing of the layer can be on the target.
    pub(super) fn batch_for(&self, projection: Projection) -> Option<Batch> {
        match self.cells {
            Cells::Near { tile_reach, order, .. } => {
                Some(self.batch(projection, walk_shown(&self.layout, order, tile_reach, self.used, projection)?))
            }
            Cells::Small { .. } => {
                let reach = super::looks::cell_reach(&self.layout);
                Some(
                    self.batch(
                        projection,
                        walk_shown(&self.layout, RenderOrder::RightDown, reach, self.used, projection)?,
                    ),
                )
            }
            Cells::Far(cells) => Some(self.far_batch(projection, cells)),
        }
    }

    pub(super) fn batch(&self, projection: Projection, walk: VisibleCells) -> Batch {
        match &self.cells {
            Cells::Near { group, chunks, .. } => {
                let uniform = DrawUniform {
                    origin: projection.apply(self.layout.anchor(walk.first)),
                    first_cell: chunks.of_blocks(CHUNK_SIDE).relative(walk.first).coordinates(),
                    grid_size: chunks.size,
                    steps: walk.steps,
                    moves: walk.moves(&self.layout).map(|along| along.as_vec2()),
                    ..DrawUniform::plain(projection)
                };
                self.with(uniform, Geometry::TileRows(walk.size, group.clone()))
            }
            Cells::Small { group, chunks, coarsest_level } => {
                let in_view = walk.area().in_blocks(CHUNK_SIDE);
                let cells = in_view.of_blocks(CHUNK_SIDE);
                let uniform = DrawUniform {
                    first_cell: chunks.of_blocks(CHUNK_SIDE).relative(cells.first).coordinates(),
                    steps: [in_view.size.as_ivec2(); 3],
                    lattice: *coarsest_level,
                    ..DrawUniform::grid(projection, &self.layout, cells.first, chunks.size)
                };
                self.with(uniform, Geometry::Chunks(in_view.size.element_product(), group.clone()))
            }
            Cells::Far(cells) => self.far_batch(projection, *cells),
        }
    }

    fn far_batch(&self, projection: Projection, cells: Area) -> Batch {
        self.with(DrawUniform::grid(projection, &self.layout, cells.first, cells.size), Geometry::Quads(1))
    }

    fn with(&self, uniform: DrawUniform, geometry: Geometry) -> Batch {
        let uniform = DrawUniform { tint: self.tint, clock: self.clock.unwrap_or(0), ..uniform };
        Batch {
            layer: "tiles",
            shader: self.shader,
            variant: self.variant,
            uniform,
            texture: self.texture.clone(),
            geometry,
        }
    }
}
