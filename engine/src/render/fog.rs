//! Fog of war: a visibility texture, and quads over only the cells that have fog in them.

use fogline_map::error::Error;
use fogline_map::identity::GpuCache;
use fogline_map::map::{Area, Axis, Cell, Lattice};
use fogline_map::rect::Rect;
use fogline_map::sight::{FOG_CHUNK_SIDE, FogLayer};
use fogline_map::spans::{self, span};
use glam::{UVec2, uvec2};

use super::batch::{Batch, DrawUniform, Geometry, Texture};
use super::binding::TextureBinding;
use super::fog_runs::Cover;
use super::pipeline::{Pipelines, Program, Shader, Variant};
use super::view::Projection;
use crate::gpu::{GrowingBuffer, Uploader, texture_bytes};

/// Bounds the work for a view that is far outside the map.
const MOST_OVERHANG: u16 = 8000;

pub(super) struct Fog {
    shader: Shader,
    binding: TextureBinding,
    layers: GpuCache<Resident>,
    /// This frame's runs, as a start and a size in cells from the first one in view.
    pub(super) runs: Vec<[f32; 4]>,
    cover: Cover,
    pub(super) buffer: GrowingBuffer,
    scratch: Vec<u32>,
}

struct Resident {
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
    seen: u64,
}

impl Fog {
    pub(super) fn new(pipelines: &mut Pipelines) -> Self {
        let binding =
            TextureBinding::new(&pipelines.gpu, "fog", wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let instance = wgpu::vertex_attr_array![0 => Float32x4].into();
        let program = Program { instance, ..Program::new("fog", fogline_shaders::FOG, &[&binding.layout]) };
        let buffer = GrowingBuffer::new(&pipelines.gpu, "fog runs", wgpu::BufferUsages::VERTEX);
        let (layers, runs, cover, scratch) = Default::default();
        Self { shader: pipelines.add(program, [Variant::BLENDED]), binding, layers, runs, cover, buffer, scratch }
    }

    pub(super) fn prepare(
        &mut self,
        uploader: &mut Uploader,
        layer: &FogLayer,
        projection: Projection,
        is_raw: bool,
    ) -> Result<Option<Batch>, Error> {
        let group = self.upload_changes(uploader, layer)?;
        let size = layer.texels.size();
        let ((low, high), overhang) = (projection.shown(), i32::from(layer.overhang.min(MOST_OVERHANG)));
        let covered = Area::spanning(Cell::new(-overhang, -overhang), Cell::from(size - 1).offset(overhang, overhang));
        let shown = layer.layout.cells_around(Rect { min: low.as_vec2(), max: high.as_vec2() }).intersection(covered);
        if shown.is_empty() {
            return Ok(None);
        }
        let first_run = self.runs.len() as u32;
        if is_raw {
            self.runs.push([0.0, 0.0, shown.size.x as f32, shown.size.y as f32]);
        } else {
            self.cover.find(layer, shown, projection, &mut self.runs);
        }
        let (runs, lattice) = (first_run..self.runs.len() as u32, layer.layout.lattice());
        let lattice_bits = lattice.stagger().map(|stagger| {
            u32::from(stagger.axis == Axis::X)
                | u32::from(stagger.even) << 1
                | u32::from(lattice == Lattice::Hexagonal(stagger)) << 2
        });
        Ok((!runs.is_empty()).then(|| Batch {
            layer: "fog",
            shader: self.shader,
            variant: Variant { staggered: lattice_bits.is_some(), raw: is_raw, ..Variant::BLENDED },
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

    pub(super) fn gpu_bytes(&self) -> u64 {
        self.buffer.buffer.size() + self.layers.iter().map(|layer| texture_bytes(&layer.texture)).sum::<u64>()
    }

    fn upload_changes(&mut self, uploader: &mut Uploader, layer: &FogLayer) -> Result<wgpu::BindGroup, Error> {
        let _span = span(spans::UPLOAD);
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
