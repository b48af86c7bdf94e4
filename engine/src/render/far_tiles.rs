//! Tile layers from so far away that a cell is a speck. The cost follows the pixels, not the tiles, and cells
//! smaller than a pixel are averaged rather than picked from.

use glam::UVec2;

use super::pipeline::{Batch, DrawUniform, Geometry, Program, Texture, TextureBinding, Workshop};
use super::view::Projection;
use crate::gpu::Uploader;
use crate::identity::Copies;
use crate::map::CHUNK_SIDE;
use crate::picture::mipmap::Texel;
use crate::{Cell, Gpu, TileLayer};

/// At fewer pixels a side than this, a tile shows little more than its mean colour.
const SPECK: f32 = 2.5;

pub(super) struct FarTiles {
    pipeline: wgpu::RenderPipeline,
    binding: TextureBinding,
    layers: Copies<Resident>,
    frame_means: Copies<Vec<Texel>>,
}

struct Resident {
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
    seen: u64,
}

impl FarTiles {
    pub(super) fn new(workshop: &Workshop) -> Self {
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let binding = TextureBinding::new(workshop.gpu, "far tiles", sample_type, wgpu::TextureViewDimension::D2);
        let pipeline = workshop.blended(&Program {
            label: "far tiles",
            wgsl: fogline_shaders::FAR_TILES,
            groups: &[&binding.layout],
            instance: &[],
            topology: wgpu::PrimitiveTopology::TriangleStrip,
        });
        Self { pipeline, binding, layers: Copies::default(), frame_means: Copies::default() }
    }

    pub(super) fn suits(gpu: &Gpu, layer: &TileLayer, projection: Projection) -> bool {
        projection.zoom < 1.0
            && layer.sheet().frame_size().max_element() as f32 * projection.zoom < SPECK
            && layer.size().max_element() <= gpu.max_texture_side()
    }

    pub(super) fn prepare(
        &mut self,
        uploader: &mut Uploader,
        layer: &TileLayer,
        projection: Projection,
    ) -> Option<Batch> {
        let sheet = layer.sheet();
        projection.cells_shown(sheet.frame_size(), layer.size())?;
        let means = self.frame_means.get_or_insert_with(sheet.identity(), || {
            (0..sheet.frame_count()).map(|frame| sheet.mean_colour(frame)).collect()
        });
        let resident = self.layers.get_or_insert_with(&layer.identity, || {
            let size = layer.slots.size() * CHUNK_SIDE;
            let format = wgpu::TextureFormat::Rgba8Unorm;
            let texture = uploader.gpu.texture("far tiles", format, size.extend(1), CHUNK_SIDE.ilog2() + 1);
            upload(uploader, &texture, layer, means, UVec2::ZERO, size);
            Resident { group: self.binding.bind(&uploader.gpu, &texture, true), texture, seen: layer.changes.latest() }
        });
        for chunk in layer.changes.since(resident.seen) {
            let start = chunk.coordinates().as_uvec2() * CHUNK_SIDE;
            upload(uploader, &resident.texture, layer, means, start, UVec2::splat(CHUNK_SIDE));
        }
        resident.seen = layer.changes.latest();
        Some(Batch {
            layer: "tiles",
            pipeline: self.pipeline.clone(),
            uniform: DrawUniform::grid(projection, sheet.frame_size(), UVec2::ZERO, layer.size()),
            texture: Texture::Own(resident.group.clone()),
            geometry: Geometry::Quad,
        })
    }

    pub(super) fn free_dropped_layers(&mut self) {
        self.layers.take_orphans().for_each(drop);
        self.frame_means.take_orphans().for_each(drop);
    }
}

fn upload(
    uploader: &mut Uploader,
    texture: &wgpu::Texture,
    layer: &TileLayer,
    means: &[Texel],
    start: UVec2,
    size: UVec2,
) {
    let mut texels = Vec::with_capacity(size.element_product() as usize);
    Cell::all(size).for_each(|offset| {
        // The last cells repeat to the end of their chunk, or the layer's edge would fade.
        let cell = (start + offset.coordinates().as_uvec2()).min(layer.size() - 1);
        texels.push(layer.get(cell.into()).map_or([0; 4], |frame| means[frame as usize]));
    });
    uploader.write_mipmapped(texture, CHUNK_SIDE.ilog2(), start.extend(0), size, texels);
}
