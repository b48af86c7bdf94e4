//! Tile layers. Their chunks stay on the GPU, and the vertex shader reads the cells in view from them.

use glam::UVec2;

use super::atlas::{Atlas, Region};
use super::pipeline::{self, AtlasPipelines, Batch, DrawUniform, Geometry, Program, Shortcuts, Texture, Workshop};
use super::view::Projection;
use crate::gpu::Uploader;
use crate::identity::Copies;
use crate::map::{CHUNK_SIDE, Chunk};
use crate::{Cell, Error, MAX_GRID_SIDE, TileLayer};

const STORAGE: wgpu::BufferUsages = wgpu::BufferUsages::STORAGE;

pub(super) struct Tiles {
    pipelines: AtlasPipelines,
    layout: wgpu::BindGroupLayout,
    /// Two triangles for each cell of the longest row.
    pub(super) row_indices: wgpu::Buffer,
    layers: Copies<Resident>,
    regions: Copies<wgpu::Buffer>,
}

struct Resident {
    slots: wgpu::Buffer,
    chunks: wgpu::Buffer,
    group: wgpu::BindGroup,
    chunk_count: usize,
    seen: u64,
}

impl Tiles {
    pub(super) fn new(workshop: &Workshop, uploader: &mut Uploader, atlas: &Atlas) -> Self {
        let ty = wgpu::BufferBindingType::Storage { read_only: true };
        let storage = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let layout = pipeline::group_layout(workshop.gpu, "tiles", wgpu::ShaderStages::VERTEX, &[storage; 3]);
        let pipelines = workshop.for_atlas(&Program {
            label: "tiles",
            wgsl: fogline_shaders::TILES,
            groups: &[&atlas.binding.layout, &layout],
            instance: &[],
            topology: wgpu::PrimitiveTopology::TriangleList,
        });
        let indices: Vec<u32> =
            (0..MAX_GRID_SIDE).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        let row_indices = uploader.new_buffer("a row of tiles", wgpu::BufferUsages::INDEX, &indices);
        Self { pipelines, layout, row_indices, layers: Copies::default(), regions: Copies::default() }
    }

    pub(super) fn prepare(
        &mut self,
        uploader: &mut Uploader,
        atlas: &mut Atlas,
        layer: &TileLayer,
        projection: Projection,
    ) -> Result<Option<Batch>, Error> {
        // Before culling, so that scrolling to a layer never has to upload it.
        let group = self.upload_changes(uploader, atlas, layer)?;
        let Some((first, end)) = occupied_cells_shown(layer, projection) else { return Ok(None) };
        let shortcuts = Shortcuts { exact: projection.is_exact(), opaque: layer.is_opaque() };
        Ok(Some(Batch {
            layer: "tiles",
            pipeline: self.pipelines.get(shortcuts),
            uniform: DrawUniform::grid(projection, layer.sheet().frame_size(), first, layer.size()),
            texture: Texture::Atlas { exact: shortcuts.exact },
            geometry: Geometry::TileRows(end - first, group),
        }))
    }

    pub(super) fn free_dropped_layers(&mut self) {
        self.layers.take_orphans().for_each(drop);
        self.regions.take_orphans().for_each(drop);
    }

    fn upload_changes(
        &mut self,
        uploader: &mut Uploader,
        atlas: &mut Atlas,
        layer: &TileLayer,
    ) -> Result<wgpu::BindGroup, Error> {
        let packed = atlas.place(uploader, layer.sheet())?;
        let regions = self.regions.get_or_insert_with(layer.sheet().identity(), || {
            uploader.new_buffer("tile regions", STORAGE, &[&[Region::default()], &packed.regions[..]].concat())
        });
        let bind = |uploader: &Uploader, slots: &wgpu::Buffer, chunks: &wgpu::Buffer| {
            pipeline::group(
                &uploader.gpu,
                "tiles",
                &self.layout,
                [slots, chunks, regions].map(wgpu::Buffer::as_entire_binding),
            )
        };
        let resident = self.layers.get_or_insert_with(&layer.identity, || {
            let slots = uploader.new_buffer("tile chunk slots", STORAGE, layer.slots.values());
            let chunks = uploader.new_buffer("tile chunks", STORAGE | wgpu::BufferUsages::COPY_SRC, &layer.chunks);
            let group = bind(uploader, &slots, &chunks);
            Resident { slots, chunks, group, chunk_count: layer.chunks.len(), seen: layer.changes.latest() }
        });

        if (size_of_val(&layer.chunks[..]) as u64) > resident.chunks.size() {
            let capacity = (2 * layer.chunks.len()).min(layer.slots.values().len() + 1);
            let old = &resident.chunks;
            let larger = uploader.gpu.buffer("tile chunks", (capacity * size_of::<Chunk>()) as u64, old.usage());
            uploader
                .gpu
                .submit("grow a tile layer", |encoder| encoder.copy_buffer_to_buffer(old, 0, &larger, 0, old.size()));
            resident.group = bind(uploader, &resident.slots, &larger);
            resident.chunks = larger;
        }
        for chunk in layer.changes.since(resident.seen) {
            let slot = layer.slots[chunk] as usize;
            uploader.write(&resident.chunks, slot, &layer.chunks[slot..=slot]);
            if slot >= resident.chunk_count {
                let place = chunk.y as usize * layer.slots.size().x as usize + chunk.x as usize;
                uploader.write(&resident.slots, place, &[slot as u32]);
            }
        }
        (resident.chunk_count, resident.seen) = (layer.chunks.len(), layer.changes.latest());
        Ok(resident.group.clone())
    }
}

/// The cells on the target, less any border of empty chunks.
fn occupied_cells_shown(layer: &TileLayer, projection: Projection) -> Option<(UVec2, UVec2)> {
    let (first, end) = projection.cells_shown(layer.sheet().frame_size(), layer.size())?;
    let (low, high) = Cell::block((first / CHUNK_SIDE).into(), ((end - 1) / CHUNK_SIDE).into())
        .filter(|&chunk| layer.slots[chunk] != 0)
        .map(|chunk| chunk.coordinates().as_uvec2())
        .fold((UVec2::MAX, UVec2::ZERO), |(low, high), chunk| (low.min(chunk), high.max(chunk + 1)));
    (high != UVec2::ZERO).then(|| (first.max(low * CHUNK_SIDE), end.min(high * CHUNK_SIDE)))
}
