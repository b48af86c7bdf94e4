//! The lowest LOD of a tile layer: one quad, textured with each cell's mean colour. The cost follows the pixels, not the
//! tiles, and cells smaller than a pixel are averaged by the mipmaps.

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::identity::GpuCache;
use fogline_map::map::{Area, CHUNK_SIDE, Cell, MAX_CELLS, Tile, VisibleCells};
use fogline_map::picture::mipmap::halve;
use fogline_map::rect::Rect;
use fogline_map::spans::{self, span};
use glam::{UVec2, uvec2};

use super::TileDraw;
use super::backdrop::BACKDROP_MARGIN;
use super::chunks::Uploaded;
use super::job::{Method, TileJob};
use super::quad_table::TileQuadTable;
use crate::gpu::binding::TextureBinding;
use crate::gpu::{Uploader, texture_bytes};
use crate::render::layer::{LayerContext, Shader, ShaderDescriptor, Variant};

/// At fewer pixels a side than this, a tile shows little more than its mean colour.
const SPECK: f32 = 2.5;
/// Tiles that are much larger than their cells keep their shapes until there are this many cells in view.
const MOST_QUADS: u32 = 1 << 20;
/// From this many times the far zoom on, the texture is filled a little in each frame, so that zooming out never stalls.
const APPROACH: f32 = 5.0;
const CHUNKS_AHEAD_IN_A_FRAME: u32 = 32;
const COARSEST_LEVEL: u32 = CHUNK_SIDE.ilog2();

pub(super) struct FarTiles {
    shader: Shader,
    binding: TextureBinding,
    layers: GpuCache<Resident>,
}

struct Resident {
    /// The serial of the quad table that gave its colours, and the chunks that it covers.
    made_for: (u64, Area),
    /// How often the cells are halved to fit the texture.
    halvings: u32,
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
    /// For each slot of the layer, the change that the texture has.
    seen: Vec<u64>,
    /// Chunks that were all up to date, at this change of the layer.
    fresh: (Area, u64),
}

impl FarTiles {
    pub(super) fn new(context: &mut LayerContext) -> Self {
        let binding = TextureBinding::colour(context.gpu(), "far tiles");
        let mut shader = Shader::new(ShaderDescriptor::built_in(fogline_shaders::FAR_TILES).group(&binding.layout));
        shader.warm_up(context, Variant { flags: &[("TINTED", false)], ..Variant::BLENDED });
        Self { shader, binding, layers: GpuCache::default() }
    }

    /// The layer's job, if it is far enough away for this LOD.
    pub(super) fn job(
        &mut self,
        context: &mut LayerContext,
        draw: TileDraw,
        &Uploaded { needs, table, .. }: &Uploaded,
        visible: Option<VisibleCells>,
    ) -> Result<Option<TileJob>, Error> {
        let zoom = draw.projection.zoom;
        let cell_side = draw.layout.cell_space().matrix2.determinant().abs().sqrt() as f32;
        let tile_side = (needs.reach.1 - needs.reach.0).max_element();
        let is_crowded = visible.is_some_and(|cells| cells.size.element_product() > MOST_QUADS);
        let far_zoom = (SPECK / if is_crowded { cell_side } else { cell_side.max(tile_side / 4.0) }).min(1.0);
        if zoom >= (APPROACH * far_zoom).min(1.0) {
            return Ok(None);
        }
        let (low, high) = draw.projection.shown();
        let shown = Rect::around(((low + high) / 2.0).as_vec2(), draw.projection.target_size / zoom.min(far_zoom));
        // One more chunk all round, since the coarsest level blends with it.
        let wanted = draw.layout.cells_around(shown.grown(BACKDROP_MARGIN / zoom.min(far_zoom))).in_blocks(CHUNK_SIDE);
        let wanted = Area::spanning(wanted.first.offset(-1, -1), wanted.last().offset(1, 1));
        let resident = self.resident(&context.uploader, draw, table);
        let budget = if zoom < far_zoom { u32::MAX } else { CHUNKS_AHEAD_IN_A_FRAME };
        resident.refresh(&mut context.uploader, draw, table, wanted, budget);
        if zoom >= far_zoom {
            return Ok(None);
        }
        let method = Method::Far { texture: resident.group.clone(), cells: resident.made_for.1.of_blocks(CHUNK_SIDE) };
        let flags = &[("TINTED", draw.tint != Colour::WHITE)];
        let pipeline = self.shader.pipeline(context, Variant { blend: Some(draw.blend), flags, ..Variant::BLENDED })?;
        Ok(Some(TileJob::new(draw, pipeline, method, None)))
    }

    fn resident(&mut self, uploader: &Uploader, draw: TileDraw, table: &TileQuadTable) -> &mut Resident {
        let (made_for, identity) = ((table.serial, draw.tiles.used.in_blocks(CHUNK_SIDE)), &draw.tiles.identity);
        if self.layers.get_mut(identity).is_some_and(|resident| resident.made_for != made_for) {
            self.layers.remove(identity);
        }
        self.layers.get_or_insert_with(identity, || {
            let cells = made_for.1.size * CHUNK_SIDE;
            let fits = |size: UVec2| {
                size.max_element() <= uploader.gpu.max_texture_side() && size.element_product() <= MAX_CELLS
            };
            let halvings = (0..COARSEST_LEVEL).find(|&halvings| fits(cells >> halvings)).unwrap_or(COARSEST_LEVEL);
            let (format, size) = (wgpu::TextureFormat::Rgba8Unorm, cells >> halvings);
            let texture = uploader.gpu.texture("far tiles", format, size.extend(1), COARSEST_LEVEL - halvings + 1);
            let group = self.binding.bind(&uploader.gpu, &texture, true);
            Resident { made_for, halvings, texture, group, seen: Vec::new(), fresh: Default::default() }
        })
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        self.layers.iter().map(|layer| texture_bytes(&layer.texture)).sum()
    }

    pub(super) fn free_dropped_layers(&mut self) {
        self.layers.take_orphans().for_each(drop);
    }
}

impl Resident {
    /// Uploads the chunks in `wanted` that have changed, until it has done `most`.
    fn refresh(&mut self, uploader: &mut Uploader, draw: TileDraw, table: &TileQuadTable, wanted: Area, mut most: u32) {
        let (tiles, wanted) = (draw.tiles, wanted.intersection(self.made_for.1));
        if self.fresh == (self.fresh.0.union(wanted), tiles.changes) {
            return;
        }
        let _span = span(spans::UPLOAD);
        self.seen.resize(tiles.places.len(), 0);
        // One upload for each row of chunks, since each takes a write for every mip level.
        for y in 0..wanted.size.y {
            let row = Area { first: wanted.first.offset(0, y as i32), size: uvec2(wanted.size.x, 1) };
            let is_stale =
                |&chunk: &Cell| tiles.slot(chunk).is_some_and(|slot| self.seen[slot] != tiles.places[slot].1);
            let Some(stale) = row.cells().filter(is_stale).map(Area::from).reduce(Area::union) else { continue };
            if most == 0 {
                return;
            }
            self.upload(uploader, draw, table, stale);
            stale.cells().filter_map(|chunk| tiles.slot(chunk)).for_each(|slot| self.seen[slot] = tiles.places[slot].1);
            most = most.saturating_sub(stale.size.x);
        }
        self.fresh = (wanted, tiles.changes);
    }

    fn upload(&self, uploader: &mut Uploader, draw: TileDraw, table: &TileQuadTable, chunks: Area) {
        let size = chunks.size * CHUNK_SIDE;
        let mut texels = vec![[0; 4]; size.element_product() as usize];
        for (column, slot) in
            (0..).zip(chunks.cells()).filter_map(|(column, chunk)| Some((column, draw.tiles.slot(chunk)?)))
        {
            for (Cell { x, y }, &tile) in Cell::all(UVec2::splat(CHUNK_SIDE)).zip(draw.tiles.chunks[slot].iter()) {
                let at = uvec2(column * CHUNK_SIDE + x as u32, y as u32);
                texels[(at.y * size.x + at.x) as usize] = table.notes[table.find(Tile(tile)).unwrap_or(0) as usize].1;
            }
        }
        let texels = (0..self.halvings).fold(texels, |texels, done| halve(&texels, size >> done));
        let start = (self.made_for.1.relative(chunks.first).coordinates().as_uvec2() * CHUNK_SIDE) >> self.halvings;
        uploader.write_mipmapped(
            &self.texture,
            COARSEST_LEVEL - self.halvings,
            start.extend(0),
            size >> self.halvings,
            texels,
        );
    }
}
