//! Tile layers from so far away that a cell is a speck. The cost follows the pixels, not the tiles, and cells
//! smaller than a pixel are averaged rather than picked from.

use std::collections::BTreeMap;

use glam::{UVec2, uvec2};

use super::Colour;
use super::looks::{Looks, Needs};
use super::pipeline::{Pipelines, Program, Texture, TextureBinding, Variant, Workshop};
use super::tile_job::{Cells, TileJob};
use super::tiles::TileDraw;
use crate::gpu::Uploader;
use crate::identity::Copies;
use crate::map::{Area, CHUNK_SIDE, Cell, MAX_CELLS, Tile, Walk};
use crate::picture::mipmap::halve;

/// At fewer pixels a side than this, a tile shows little more than its mean colour.
const SPECK: f32 = 2.5;
/// Tiles that are much larger than their cells keep their shapes until there are this many cells in view.
const MOST_QUADS: u32 = 1 << 20;
const COARSEST_LEVEL: u32 = CHUNK_SIDE.ilog2();

pub(super) struct FarTiles {
    pipelines: Pipelines,
    binding: TextureBinding,
    layers: Copies<Resident>,
}

struct Resident {
    /// The serial of the looks that gave its colours, and the chunks that it covers.
    made_for: (u64, Area),
    /// How often the cells are halved to fit the texture.
    halvings: u32,
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
    seen: u64,
}

impl FarTiles {
    pub(super) fn new(workshop: &Workshop) -> Self {
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let binding = TextureBinding::new(workshop.gpu, "far tiles", sample_type, wgpu::TextureViewDimension::D2);
        let pipelines = workshop.blended(&Program {
            label: "far tiles",
            wgsl: fogline_shaders::FAR_TILES,
            groups: &[&binding.layout],
            instance: &[],
            topology: wgpu::PrimitiveTopology::TriangleStrip,
        });
        Self { pipelines, binding, layers: Copies::default() }
    }

    pub(super) fn suits(draw: TileDraw, needs: Needs, walk: Option<Walk>) -> bool {
        let zoom = draw.projection.zoom;
        let cell_side = draw.layout.cell_space().matrix2.determinant().abs().sqrt() as f32;
        let is_small = (needs.reach.1 - needs.reach.0).max_element() * zoom < 4.0 * SPECK;
        zoom < 1.0
            && cell_side * zoom < SPECK
            && (is_small || walk.is_some_and(|walk| walk.size.element_product() > MOST_QUADS))
    }

    pub(super) fn prepare(&mut self, uploader: &mut Uploader, draw: TileDraw, looks: &Looks) -> TileJob {
        let chunks = draw.tiles.used.in_blocks(CHUNK_SIDE);
        let (cells, identity) = (chunks.of_blocks(CHUNK_SIDE), &draw.tiles.identity);
        if self.layers.get_mut(identity).is_some_and(|resident| resident.made_for != (looks.serial, chunks)) {
            self.layers.remove(identity);
        }
        let resident = self.layers.get_or_insert_with(identity, || {
            let fits = |size: UVec2| {
                size.max_element() <= uploader.gpu.max_texture_side() && size.element_product() <= MAX_CELLS
            };
            let halvings = (0..COARSEST_LEVEL).find(|&halvings| fits(cells.size >> halvings)).unwrap_or(COARSEST_LEVEL);
            let (format, size) = (wgpu::TextureFormat::Rgba8Unorm, cells.size >> halvings);
            let texture = uploader.gpu.texture("far tiles", format, size.extend(1), COARSEST_LEVEL - halvings + 1);
            let group = self.binding.bind(&uploader.gpu, &texture, true);
            Resident { made_for: (looks.serial, chunks), halvings, texture, group, seen: 0 }
        });
        // One upload for each row of chunks, since each takes a write for every mip level.
        let mut rows = BTreeMap::<i32, Area>::new();
        for chunk in draw.tiles.changed_since(resident.seen).map(|slot| draw.tiles.places[slot].0) {
            rows.entry(chunk.y).and_modify(|row| *row = row.union(chunk.into())).or_insert(chunk.into());
        }
        rows.into_values().for_each(|row| resident.upload(uploader, draw, looks, row));
        resident.seen = draw.tiles.changes;
        let pipeline = self.pipelines.get(Variant {
            blend: Some(draw.blend),
            tinted: draw.tint != Colour::WHITE,
            ..Variant::BLENDED
        });
        TileJob::new(draw, pipeline, Texture::Own(resident.group.clone()), Cells::Far(cells))
    }

    pub(super) fn free_dropped_layers(&mut self) {
        self.layers.take_orphans().for_each(drop);
    }
}

impl Resident {
    fn upload(&self, uploader: &mut Uploader, draw: TileDraw, looks: &Looks, chunks: Area) {
        let size = chunks.size * CHUNK_SIDE;
        let mut texels = vec![[0; 4]; size.element_product() as usize];
        for (column, slot) in
            (0..).zip(chunks.cells()).filter_map(|(column, chunk)| Some((column, draw.tiles.slot(chunk)?)))
        {
            for (Cell { x, y }, &tile) in Cell::all(UVec2::splat(CHUNK_SIDE)).zip(draw.tiles.chunks[slot].iter()) {
                let at = uvec2(column * CHUNK_SIDE + x as u32, y as u32);
                texels[(at.y * size.x + at.x) as usize] = looks.notes[looks.find(Tile(tile)).unwrap_or(0) as usize].1;
            }
        }
        let texels = (0..self.halvings).fold(texels, |texels, done| halve(&texels, size >> done));
        let start = (self.made_for.1.inside(chunks.first).coordinates().as_uvec2() * CHUNK_SIDE) >> self.halvings;
        uploader.write_mipmapped(
            &self.texture,
            COARSEST_LEVEL - self.halvings,
            start.extend(0),
            size >> self.halvings,
            texels,
        );
    }
}
