//! Fog of war: a visibility texture, and a quad for each run of chunks that has fog in it.

use glam::{IVec2, UVec2, uvec2};

use super::pipeline::{Batch, DrawUniform, Geometry, Pipelines, Program, Texture, TextureBinding, Variant, Workshop};
use super::view::Projection;
use crate::gpu::{GrowingBuffer, Uploader};
use crate::identity::Copies;
use crate::map::{Area, Axis, Lattice};
use crate::sight::FOG_CHUNK_SIDE;
use crate::{Cell, Error, FogLayer, Rect};

/// With the largest map between two of these, a run still fits in 16 bits.
const MOST_OVERHANG: u16 = 8000;

pub(super) struct Fog {
    pipelines: Pipelines,
    binding: TextureBinding,
    layers: Copies<Resident>,
    /// This frame's runs, as a start and a size in cells from the first one in view.
    pub(super) runs: Vec<[i16; 4]>,
    pub(super) buffer: GrowingBuffer,
    scratch: Vec<u32>,
}

struct Resident {
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
    seen: u64,
}

impl Fog {
    pub(super) fn new(workshop: &Workshop) -> Self {
        let binding =
            TextureBinding::new(workshop.gpu, "fog", wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let pipelines = workshop.blended(&Program {
            label: "fog",
            wgsl: fogline_shaders::FOG,
            groups: &[&binding.layout],
            instance: &wgpu::vertex_attr_array![0 => Sint16x4],
            topology: wgpu::PrimitiveTopology::TriangleStrip,
        });
        let buffer = GrowingBuffer::new(workshop.gpu, "fog runs", wgpu::BufferUsages::VERTEX);
        Self { pipelines, binding, layers: Copies::default(), runs: Vec::new(), buffer, scratch: Vec::new() }
    }

    pub(super) fn prepare(
        &mut self,
        uploader: &mut Uploader,
        layer: &FogLayer,
        projection: Projection,
    ) -> Result<Option<Batch>, Error> {
        let group = self.upload_changes(uploader, layer)?;
        let size = layer.texels.size();
        let ((low, high), overhang) = (projection.shown(), i32::from(layer.overhang.min(MOST_OVERHANG)));
        let covered = Area::spanning(Cell::new(-overhang, -overhang), Cell::from(size - 1).offset(overhang, overhang));
        let shown = layer.layout.cells_around(Rect { min: low.as_vec2(), max: high.as_vec2() }).intersection(covered);
        if shown.is_empty() {
            return Ok(None);
        }
        let (first, end) = (shown.first.coordinates(), shown.last().coordinates() + 1);
        let [low, high] = [first, end - 1].map(|cell| cell.max(IVec2::ZERO).as_uvec2().min(size - 1) / FOG_CHUNK_SIDE);
        let first_run = self.runs.len() as u32;
        for (start, stop) in runs(Cell::block(low.into(), high.into()).filter(|&chunk| !layer.is_clear(chunk))) {
            // The runs at the map's edge cover the overhang too.
            let start = IVec2::select(start.cmpeq(UVec2::ZERO), first, start.as_ivec2().max(first));
            let stop = IVec2::select(stop.cmpge(size), end, stop.as_ivec2().min(end));
            self.runs
                .push([start.x - first.x, start.y - first.y, stop.x - start.x, stop.y - start.y].map(|n| n as i16));
        }
        let (runs, lattice) = (first_run..self.runs.len() as u32, layer.layout.lattice());
        let lattice_bits = lattice.stagger().map(|stagger| {
            u32::from(stagger.axis == Axis::X)
                | u32::from(stagger.even) << 1
                | u32::from(lattice == Lattice::Hexagonal(stagger)) << 2
        });
        Ok((!runs.is_empty()).then(|| Batch {
            layer: "fog",
            pipeline: self.pipelines.get(Variant { staggered: lattice_bits.is_some(), ..Variant::BLENDED }),
            uniform: DrawUniform {
                clock: (layer.clock as f32).to_bits(),
                lattice: lattice_bits.unwrap_or(0),
                ..DrawUniform::grid(projection, &layer.layout, shown.first, size)
            },
            texture: Texture::Own(group),
            geometry: Geometry::FogRuns(runs),
        }))
    }

    pub(super) fn begin_frame(&mut self) {
        self.runs.clear();
        self.layers.take_orphans().for_each(drop);
    }

    fn upload_changes(&mut self, uploader: &mut Uploader, layer: &FogLayer) -> Result<wgpu::BindGroup, Error> {
        let size = layer.texels.size();
        let limit = uploader.gpu.max_texture_side();
        if size.max_element() > limit {
            return Err(Error::Size(format!(
                "fog of {}×{} cells is past this adapter's {limit} a side",
                size.x, size.y
            )));
        }
        let resident = self.layers.get_or_insert_with(&layer.identity, || {
            let texture = uploader.gpu.texture("visibility", wgpu::TextureFormat::R32Uint, size.extend(1), 1);
            uploader.write_texels(&texture, 0, glam::UVec3::ZERO, size.x, layer.texels.values());
            Resident { group: self.binding.bind(&uploader.gpu, &texture, false), texture, seen: layer.changes.latest() }
        });
        for (start, end) in runs(layer.changes.since(resident.seen)) {
            let end = end.min(size);
            self.scratch.clear();
            for y in start.y..end.y {
                self.scratch.extend(&layer.texels.values()[(y * size.x) as usize..][start.x as usize..end.x as usize]);
            }
            uploader.write_texels(&resident.texture, 0, start.extend(0), end.x - start.x, &self.scratch);
        }
        resident.seen = layer.changes.latest();
        Ok(resident.group.clone())
    }
}

/// Joins chunks that follow each other in a row. Gives each run's first cell and the one past its last.
fn runs(chunks: impl Iterator<Item = Cell>) -> impl Iterator<Item = (UVec2, UVec2)> {
    let mut chunks = chunks.peekable();
    std::iter::from_fn(move || {
        let first = chunks.next()?;
        let mut length = 1;
        while chunks.next_if_eq(&first.offset(length, 0)).is_some() {
            length += 1;
        }
        let start = first.coordinates().as_uvec2();
        Some((start * FOG_CHUNK_SIDE, (start + uvec2(length as u32, 1)) * FOG_CHUNK_SIDE))
    })
}
