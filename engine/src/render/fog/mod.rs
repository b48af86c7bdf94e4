//! Fog of war: a visibility texture that the shader fades and smooths, drawn over only the cells that have fog.

mod alphas;
mod cover;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::identity::GpuCache;
use fogline_map::map::{Area, Axis, Cell, Lattice};
use fogline_map::sight::{FOG_CHUNK_SIDE, FogLayer};
use fogline_map::spans::{self, span};
use glam::{IVec2, UVec2, Vec2, uvec2};

use super::DebugView;
use super::layer::{Coverage, Draw, LayerContext, LayerRenderer, Passes, Scissor, Shader, ShaderDescriptor, Variant};
use crate::gpu::binding::TextureBinding;
use crate::gpu::{Uploader, texture_bytes};
use alphas::Alphas;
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
    alphas_size: Vec2,
    stride: f32,
    colour: Colour,
}

pub(crate) struct FogRenderer {
    /// These read the visibility, and the last the alphas.
    shader: Shader,
    resolve_shader: Shader,
    smooth_shader: Shader,
    binding: TextureBinding,
    alphas_binding: TextureBinding,
    /// The first `alphas_used` are this frame's.
    alphas: Vec<Alphas>,
    alphas_used: usize,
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

const RAW: Variant = Variant { flags: &[("RAW", true)], ..Variant::BLENDED };
const SMOOTH: Variant = Variant { prefix: "smooth_", ..Variant::BLENDED };
const RESOLVE: Variant = Variant { prefix: "resolve_", format: Some(alphas::FORMAT), ..Variant::OPAQUE };

impl LayerRenderer for FogRenderer {
    const NAME: &'static str = "fog";
    type Input<'a> = &'a FogLayer;
    type Uniforms = FogUniforms;
    type Batch = wgpu::BindGroup;

    fn new(context: &mut LayerContext) -> Self {
        let binding =
            TextureBinding::new(context.gpu(), "fog", wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let alphas_binding = TextureBinding::colour(context.gpu(), "fog alphas");
        let reading =
            |binding: &TextureBinding| ShaderDescriptor::built_in(fogline_shaders::FOG).group(&binding.layout);
        let runs = wgpu::vertex_attr_array![0 => Float32x4];
        let mut shader = Shader::new(reading(&binding).instances(&runs));
        let mut resolve_shader = Shader::new(reading(&binding));
        let mut smooth_shader = Shader::new(reading(&alphas_binding).instances(&runs));
        shader.warm_up(context, Variant::BLENDED);
        resolve_shader.warm_up(context, RESOLVE);
        smooth_shader.warm_up(context, SMOOTH);
        let (alphas, alphas_used, layers, cover, scratch) = Default::default();
        Self {
            shader,
            resolve_shader,
            smooth_shader,
            binding,
            alphas_binding,
            alphas,
            alphas_used,
            layers,
            cover,
            scratch,
        }
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.layers.take_orphans().for_each(drop);
        self.alphas.truncate(std::mem::take(&mut self.alphas_used).max(1));
    }

    fn queue(&mut self, context: &mut LayerContext, layer: &FogLayer) -> Result<Option<Draw<Self>>, Error> {
        let group = self.upload_changes(&mut context.uploader, layer)?;
        let (projection, size) = (context.projection(), layer.texels.size());
        let overhang = i32::from(layer.overhang.min(MOST_OVERHANG));
        let covered = Area::spanning(Cell::new(-overhang, -overhang), Cell::from(size - 1).offset(overhang, overhang));
        let shown = layer.layout.cells_around(projection.visible()).intersection(covered);
        if shown.is_empty() {
            return Ok(None);
        }
        // Cells that are smaller than a pixel share a texel of the alphas. Which do must not depend on the camera.
        let cell_pixels = layer.layout.tile_size().min_element() as f32 * projection.zoom;
        let to_fit = shown.size.max_element().div_ceil(context.gpu().max_texture_side() - 4);
        let stride = (cell_pixels.recip() as u32).clamp(1, size.max_element()).max(to_fit);
        let shown = shown.in_blocks(stride).of_blocks(stride);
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
            alphas_size: Vec2::ONE,
            stride: stride as f32,
            colour: layer.colour,
        };
        if is_raw || lattice_bits.is_some() {
            let pipeline = self.shader.pipeline(context, if is_raw { RAW } else { Variant::BLENDED })?;
            return Ok(context.draw_pushed(pipeline, uniforms, group));
        }
        self.draw_smooth(context, uniforms, group, shown.size / stride + 2)
    }

    fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes, _: &mut [Draw<Self>]) -> Result<(), Error> {
        for alphas in &self.alphas[..self.alphas_used] {
            passes.render(context, self, &alphas.view, None, alphas.resolve.as_slice());
        }
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        pass.set_bind_group(1, &draw.batch, &[]);
        pass.draw(0..4, 0..draw.instances);
    }

    fn cover(&self, draw: &Draw<Self>, coverage: &mut Coverage) {
        if draw.vertex_offset.is_none() {
            return coverage.add_pixels(draw.scissor.size.as_dvec2().element_product());
        }
        let FogUniforms { origin, column_move, row_move, .. } = draw.uniforms;
        let [across, down] = [column_move, row_move].map(|step| step * draw.projection.zoom);
        for [start, size] in coverage.pushed::<[Vec2; 2]>() {
            coverage.add_quad(origin + start.x * across + start.y * down, size.x * across, size.y * down);
        }
    }

    fn gpu_bytes(&self) -> u64 {
        let alphas = self.alphas.iter().map(|alphas| alphas.view.texture());
        self.layers.iter().map(|layer| &layer.texture).chain(alphas).map(texture_bytes).sum()
    }
}

impl FogRenderer {
    /// Draws the pushed runs from a texture of alphas, and has `size` texels of that worked out from the `visibility`.
    fn draw_smooth(
        &mut self,
        context: &mut LayerContext,
        uniforms: FogUniforms,
        visibility: wgpu::BindGroup,
        size: UVec2,
    ) -> Result<Option<Draw<Self>>, Error> {
        if self.alphas.get(self.alphas_used).is_none_or(|alphas| alphas.size.cmplt(size).any()) {
            self.alphas.truncate(self.alphas_used);
            self.alphas.push(Alphas::new(context.gpu(), &self.alphas_binding, size));
        }
        let alphas = &mut self.alphas[self.alphas_used];
        let uniforms = FogUniforms { alphas_size: alphas.size.as_vec2(), ..uniforms };
        let pipeline = self.smooth_shader.pipeline(context, SMOOTH)?;
        let draw = context.draw_pushed(pipeline, uniforms, alphas.group.clone());
        if draw.is_some() {
            let pipeline = self.resolve_shader.pipeline(context, RESOLVE)?;
            let scissor = Scissor { corner: UVec2::ZERO, size };
            alphas.resolve = Some(Draw { scissor, ..context.draw(pipeline, 1, uniforms, visibility) });
            self.alphas_used += 1;
        }
        Ok(draw)
    }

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
            spans::event(format_args!("uploaded new fog of {}×{} cells", size.x, size.y));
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
