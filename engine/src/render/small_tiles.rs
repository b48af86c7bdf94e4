//! Tile layers whose tiles are a few pixels wide. A quad for each would cost more than its pixels, so where the tiles
//! fill their cells, each chunk is one quad and each pixel looks up its own.

use super::atlas::Atlas;
use super::batch::Texture;
use super::looks::Fill;
use super::pipeline::{Pipelines, Program, Shader, Variant};
use super::tile_job::{Cells, TileJob};
use super::tiles::{TileDraw, Tiles};

/// Tiles of fewer pixels than this are small.
const SMALL_AREA: f32 = 100.0;

pub(super) struct SmallTiles {
    shader: Shader,
}

impl SmallTiles {
    pub(super) fn new(pipelines: &mut Pipelines, atlas: &Atlas, tiles: &Tiles) -> Self {
        let program =
            Program::new("small tiles", fogline_shaders::SMALL_TILES, &[&atlas.binding.layout, &tiles.layout]);
        Self { shader: pipelines.add(program, [Variant::BLENDED]) }
    }

    /// The job with a quad for each tile, changed to this way of drawing if that suits it.
    pub(super) fn adapt(&self, job: TileJob, draw: TileDraw, fill: Fill) -> TileJob {
        let zoom = draw.projection.zoom;
        let is_small = zoom < 1.0 && draw.layout.tile_size().as_vec2().element_product() * zoom * zoom < SMALL_AREA;
        match (job.cells, fill) {
            (Cells::Near { group, chunks, .. }, Fill::Whole { coarsest_level }) if is_small => TileJob {
                shader: self.shader,
                // Empty cells are drawn too, as clear pixels.
                variant: Variant { sampling: None, blend: Some(draw.blend), ..job.variant },
                texture: Texture::Atlas { filtered: true },
                cells: Cells::Small { group, chunks, coarsest_level },
                ..job
            },
            (cells, _) => TileJob { cells, ..job },
        }
    }
}
