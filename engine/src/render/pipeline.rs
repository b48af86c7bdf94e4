//! What the layers share: the draw uniform, the making of pipelines, and the record of one draw.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::view::Projection;
use crate::Gpu;

/// Mirrors `Draw` in draw.wgsl.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct DrawUniform {
    pub(super) target_size: Vec2,
    pub(super) origin: Vec2,
    pub(super) cell_size: UVec2,
    pub(super) first_cell: UVec2,
    pub(super) grid_size: UVec2,
    pub(super) zoom: f32,
    pub(super) fog_clock: f32,
}

impl DrawUniform {
    /// For instances that are already in target pixels.
    pub(super) fn plain(projection: Projection) -> Self {
        Self { target_size: projection.target_size, ..Self::default() }
    }

    pub(super) fn grid(projection: Projection, cell_size: UVec2, first_cell: UVec2, grid_size: UVec2) -> Self {
        let origin = projection.apply(first_cell.as_dvec2() * cell_size.as_dvec2());
        Self { origin, cell_size, first_cell, grid_size, zoom: projection.zoom, ..Self::plain(projection) }
    }
}

/// One draw call, recorded before the pass begins.
pub(super) struct Batch {
    /// The name that the draw's GPU time is booked to.
    pub(super) layer: &'static str,
    pub(super) pipeline: wgpu::RenderPipeline,
    pub(super) uniform: DrawUniform,
    pub(super) texture: Texture,
    pub(super) geometry: Geometry,
}

/// What is bound as group 1.
pub(super) enum Texture {
    None,
    /// Looked up when the pass is recorded, because the atlas may still grow.
    Atlas {
        exact: bool,
    },
    Own(wgpu::BindGroup),
}

pub(super) enum Geometry {
    Quad,
    /// Columns and rows of cells, read from the buffers in group 2.
    TileRows(UVec2, wgpu::BindGroup),
    Sprites(Range<u32>),
    Shapes(Range<u32>),
    FogRuns(Range<u32>),
}

/// The cheapest way to draw from the atlas that still gives the right picture.
#[derive(Clone, Copy)]
pub(super) struct Shortcuts {
    /// Texels cover whole pixels: no filtering.
    pub(super) exact: bool,
    /// Nothing shows through: no blending.
    pub(super) opaque: bool,
}

/// A pipeline for each choice of [`Shortcuts`].
pub(super) struct AtlasPipelines([[wgpu::RenderPipeline; 2]; 2]);

impl AtlasPipelines {
    pub(super) fn get(&self, shortcuts: Shortcuts) -> wgpu::RenderPipeline {
        self.0[usize::from(shortcuts.exact)][usize::from(shortcuts.opaque)].clone()
    }
}

/// A shader with its inputs, from which pipelines are made.
pub(super) struct Program<'a> {
    pub(super) label: &'a str,
    pub(super) wgsl: &'a str,
    /// The bind groups after the draw uniform.
    pub(super) groups: &'a [&'a wgpu::BindGroupLayout],
    pub(super) instance: &'a [wgpu::VertexAttribute],
    pub(super) topology: wgpu::PrimitiveTopology,
}

/// What a layer needs in order to make its pipelines.
pub(super) struct Workshop<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) format: wgpu::TextureFormat,
    pub(super) uniform_layout: &'a wgpu::BindGroupLayout,
}

impl Workshop<'_> {
    pub(super) fn blended(&self, program: &Program) -> wgpu::RenderPipeline {
        self.pipeline(program, &self.compile(program), "", false)
    }

    pub(super) fn for_atlas(&self, program: &Program) -> AtlasPipelines {
        let module = self.compile(program);
        let pair = |prefix| [false, true].map(|opaque| self.pipeline(program, &module, prefix, opaque));
        AtlasPipelines(["filtered_", "exact_"].map(pair))
    }

    fn compile(&self, program: &Program) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(program.wgsl.into());
        self.gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(program.label), source })
    }

    fn pipeline(
        &self,
        program: &Program,
        module: &wgpu::ShaderModule,
        prefix: &str,
        opaque: bool,
    ) -> wgpu::RenderPipeline {
        let label = Some(program.label);
        let groups: Vec<_> =
            [self.uniform_layout].into_iter().chain(program.groups.iter().copied()).map(Some).collect();
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &groups, immediate_size: 0 };
        let instances = program.instance.last().map(|last| {
            Some(wgpu::VertexBufferLayout {
                array_stride: last.offset + last.format.size(),
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: program.instance,
            })
        });
        let blend = (!opaque).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&self.gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&format!("{prefix}vertex")),
                compilation_options: Default::default(),
                buffers: instances.as_slice(),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(&format!("{prefix}fragment")),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..self.format.into() })],
            }),
            primitive: wgpu::PrimitiveState { topology: program.topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(super) fn group_layout(
    gpu: &Gpu,
    label: &str,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

pub(super) fn group<const N: usize>(
    gpu: &Gpu,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
}

/// The layout of a group with one texture and its sampler.
pub(super) struct TextureBinding {
    label: &'static str,
    dimension: wgpu::TextureViewDimension,
    pub(super) layout: wgpu::BindGroupLayout,
}

impl TextureBinding {
    pub(super) fn new(
        gpu: &Gpu,
        label: &'static str,
        sample_type: wgpu::TextureSampleType,
        dimension: wgpu::TextureViewDimension,
    ) -> Self {
        let sampler = match sample_type {
            wgpu::TextureSampleType::Uint => wgpu::SamplerBindingType::NonFiltering,
            _ => wgpu::SamplerBindingType::Filtering,
        };
        let texture = wgpu::BindingType::Texture { sample_type, view_dimension: dimension, multisampled: false };
        let types = [texture, wgpu::BindingType::Sampler(sampler)];
        Self { label, dimension, layout: group_layout(gpu, label, wgpu::ShaderStages::VERTEX_FRAGMENT, &types) }
    }

    /// Trilinear, or else the nearest texel of the finest level.
    pub(super) fn bind(&self, gpu: &Gpu, texture: &wgpu::Texture, filtered: bool) -> wgpu::BindGroup {
        let label = Some(self.label);
        let nearest = wgpu::SamplerDescriptor { label, lod_max_clamp: 0.0, ..Default::default() };
        let trilinear = wgpu::SamplerDescriptor {
            label,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        let sampler = gpu.device.create_sampler(if filtered { &trilinear } else { &nearest });
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            label,
            dimension: Some(self.dimension),
            ..Default::default()
        });
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        group(gpu, self.label, &self.layout, resources)
    }
}
