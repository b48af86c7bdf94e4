//! Fog of war: a visibility texture that the shader fades and smooths, drawn over only the cells that have fog.

mod cover;

use fogline_map::error::Error;
use fogline_map::identity::GpuCache;
use fogline_map::map::{Area, Axis, Cell, Lattice};
use fogline_map::rect::Rect;
use fogline_map::sight::{FOG_CHUNK_SIDE, FogLayer};
use fogline_map::spans::{self, span};
use glam::{IVec2, UVec2, Vec2, uvec2};

use super::DebugView;
use super::layer::{Draw, LayerContext, LayerRenderer, Shader, ShaderDescriptor, Variant};
use crate::gpu::binding::TextureBinding;
use crate::gpu::{Uploader, texture_bytes};
use cover::Cover;

/// Bounds the work for a view that is far outside the map.
const MOST_OVERHANG: u16 = 8000;

/// Mirrors `FogUniforms` in fog.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct FogUniforms {
    origin: Vec2,
    column_move: Vec2,
    row_move: Vec2,
    first_cell: IVec2,
    grid_size: UVec2,
    clock: f32,
    lattice: u32,
}

pub(crate) struct FogRenderer {
    shader: Shader,
    binding: TextureBinding,
    layers: GpuCache<Resident>,
    cover: Cover,
    scratch: Vec<u32>,
}

struct Resident {
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
    /// The layer's change count at the last upload.
    seen: u64,
}

fn flags(is_staggered: bool, is_raw: bool) -> [(&'static str, bool); 2] {
    [("STAGGERED", is_staggered), ("RAW", is_raw)]
}

impl LayerRenderer for FogRenderer {
    const NAME: &'static str = "fog";
    type Input<'a> = &'a FogLayer;
    type Uniforms = FogUniforms;
    type Batch = wgpu::BindGroup;

    fn new(context: &mut LayerContext) -> Self {
        let binding =
            TextureBinding::new(context.gpu(), "fog", wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let descriptor = ShaderDescriptor::built_in(fogline_shaders::FOG).group(&binding.layout);
        let mut shader = Shader::new(descriptor.instances(&wgpu::vertex_attr_array![0 => Float32x4]));
        shader.warm_up(context, Variant { flags: &flags(false, false), ..Variant::BLENDED });
        Self { shader, binding, layers: GpuCache::default(), cover: Cover::default(), scratch: Vec::new() }
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.layers.take_orphans().for_each(drop);
    }

    fn queue(&mut self, context: &mut LayerContext, layer: &FogLayer) -> Result<Option<Draw<Self>>, Error> {
        let group = self.upload_changes(&mut context.uploader, layer)?;
        let (projection, size) = (context.projection(), layer.texels.size());
        let overhang = i32::from(layer.overhang.min(MOST_OVERHANG));
        let covered = Area::spanning(Cell::new(-overhang, -overhang), Cell::from(size - 1).offset(overhang, overhang));
        let (low, high) = projection.shown();
        let shown = layer.layout.cells_around(Rect { min: low.as_vec2(), max: high.as_vec2() }).intersection(covered);
        if shown.is_empty() {
            return Ok(None);
        }
        let is_raw = context.debug_view == DebugView::Visibility;
        if is_raw {
            context.push_instance([0.0, 0.0, shown.size.x as f32, shown.size.y as f32]);
        } else {
            for &quad in self.cover.find(layer, shown, projection) {
                context.push_instance(quad);
            }
        }

        let (lattice, cells) = (layer.layout.lattice(), layer.layout.cell_space());
        let lattice_bits = lattice.stagger().map(|stagger| {
            u32::from(stagger.axis == Axis::X)
                | u32::from(stagger.even) << 1
                | u32::from(lattice == Lattice::Hexagonal(stagger)) << 2
        });
        let uniforms = FogUniforms {
            origin: projection.to_target(cells.transform_point2(shown.first.coordinates().as_dvec2())),
            column_move: cells.x_axis.as_vec2(),
            row_move: cells.y_axis.as_vec2(),
            first_cell: shown.first.coordinates(),
            grid_size: size,
            clock: layer.clock as f32,
            lattice: lattice_bits.unwrap_or(0),
        };
        let variant = Variant { flags: &flags(lattice_bits.is_some(), is_raw), ..Variant::BLENDED };
        let pipeline = self.shader.pipeline(context, variant)?;
        Ok(context.draw_pushed(pipeline, uniforms, group))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        pass.set_bind_group(1, &draw.batch, &[]);
        pass.draw(0..4, 0..draw.instances);
    }

    fn gpu_bytes(&self) -> u64 {
        self.layers.iter().map(|layer| texture_bytes(&layer.texture)).sum()
    }
}

impl FogRenderer {
    /// Uploads the layer's dirty chunks, or all of it on first use.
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
