//! What the layers share: the draw uniform, the making of pipelines, and the record of one draw.

use std::ops::Range;

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::Colour;
use super::view::{Projection, Turn};
use crate::Gpu;
use crate::map::{Blend, Cell, Layout};

/// Mirrors `Draw` in draw.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct DrawUniform {
    pub(super) target_size: Vec2,
    pub(super) turn_axis: Vec2,
    pub(super) turn_shift: Vec2,
    pub(super) origin: Vec2,
    pub(super) first_cell: IVec2,
    pub(super) grid_size: UVec2,
    pub(super) steps: [IVec2; 3],
    pub(super) moves: [Vec2; 3],
    pub(super) zoom: f32,
    pub(super) tint: Colour,
    pub(super) clock: u32,
    pub(super) lattice: u32,
}

impl DrawUniform {
    /// For instances that are already in target pixels.
    pub(super) fn plain(projection: Projection) -> Self {
        let Turn { axis: turn_axis, shift: turn_shift, real_size: target_size } =
            projection.turn.unwrap_or(Turn { axis: Vec2::X, shift: Vec2::ZERO, real_size: projection.target_size });
        Self { target_size, turn_axis, turn_shift, zoom: projection.zoom, ..bytemuck::Zeroable::zeroed() }
    }

    /// For quads that are given in columns and rows from `first`.
    pub(super) fn grid(projection: Projection, layout: &Layout, first: Cell, grid_size: UVec2) -> Self {
        let (cells, first_cell) = (layout.cell_space(), first.coordinates());
        let origin = projection.apply(cells.transform_point2(first_cell.as_dvec2()));
        let moves = [cells.x_axis, cells.y_axis, DVec2::ZERO].map(|along| along.as_vec2());
        Self { origin, first_cell, grid_size, moves, ..Self::plain(projection) }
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
#[derive(Clone, PartialEq)]
pub(super) enum Texture {
    None,
    /// Looked up when the pass is recorded, because the atlas may still grow.
    Atlas {
        filtered: bool,
    },
    Own(wgpu::BindGroup),
}

pub(super) enum Geometry {
    /// This many, which the shader places by their number.
    Quads(u32),
    /// Columns and rows of cells, read from the buffers in group 2.
    TileRows(UVec2, wgpu::BindGroup),
    Sprites(Range<u32>),
    Shapes(Range<u32>),
    FogRuns(Range<u32>),
}

/// How the atlas is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sampling {
    /// Texels cover whole pixels, so there is nothing to filter.
    Exact,
    Nearest,
    Filtered,
}

impl Sampling {
    pub(super) fn new(is_exact: bool, smooth: bool) -> Self {
        if is_exact {
            Self::Exact
        } else if smooth {
            Self::Filtered
        } else {
            Self::Nearest
        }
    }

    pub(super) fn texture(self) -> Texture {
        Texture::Atlas { filtered: self == Self::Filtered }
    }
}

/// What a draw needs of its shader. Each takes the cheapest pipeline that still gives the right picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variant {
    /// `None` for a shader that does not read the atlas.
    pub(super) sampling: Option<Sampling>,
    /// `None` where nothing shows through.
    pub(super) blend: Option<Blend>,
    pub(super) animated: bool,
    pub(super) tinted: bool,
    pub(super) staggered: bool,
}

impl Variant {
    pub(super) const BLENDED: Self =
        Self { sampling: None, blend: Some(Blend::Normal), animated: false, tinted: false, staggered: false };

    pub(super) const OPAQUE: Self = Self { blend: None, ..Self::BLENDED };

    pub(super) fn for_atlas(sampling: Sampling, blend: Blend, is_opaque: bool) -> Self {
        Self {
            sampling: Some(sampling),
            blend: Some(blend).filter(|&blend| blend != Blend::Normal || !is_opaque),
            ..Self::BLENDED
        }
    }
}

/// A shader with its inputs, from which pipelines are made.
pub(super) struct Program<'a> {
    pub(super) label: &'static str,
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
    pub(super) fn blended(&self, program: &Program) -> Pipelines {
        self.pipelines(program, &[Variant::BLENDED])
    }

    pub(super) fn for_atlas(&self, program: &Program) -> Pipelines {
        let pair = |sampling| [false, true].map(|is_opaque| Variant::for_atlas(sampling, Blend::Normal, is_opaque));
        self.pipelines(program, [Sampling::Exact, Sampling::Filtered].map(pair).as_flattened())
    }

    /// The `usual` variants are made at once, so that the first turn of the wheel does not stall a frame.
    pub(super) fn pipelines(&self, program: &Program, usual: &[Variant]) -> Pipelines {
        let (device, label) = (self.gpu.device.clone(), Some(program.label));
        let groups: Vec<_> =
            [self.uniform_layout].into_iter().chain(program.groups.iter().copied()).map(Some).collect();
        let source = wgpu::ShaderSource::Wgsl(program.wgsl.into());
        let mut pipelines = Pipelines {
            label: program.label,
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &groups,
                immediate_size: 0,
            }),
            instance: program.instance.into(),
            topology: program.topology,
            format: self.format,
            made: Vec::new(),
            device,
        };
        usual.iter().for_each(|&variant| drop(pipelines.get(variant)));
        pipelines
    }
}

/// A shader's pipelines, each made when it is first needed.
pub(super) struct Pipelines {
    device: wgpu::Device,
    label: &'static str,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    instance: Vec<wgpu::VertexAttribute>,
    topology: wgpu::PrimitiveTopology,
    format: wgpu::TextureFormat,
    made: Vec<(Variant, wgpu::RenderPipeline)>,
}

impl Pipelines {
    pub(super) fn get(&mut self, variant: Variant) -> wgpu::RenderPipeline {
        match self.made.iter().find(|(made, _)| *made == variant) {
            Some((_, pipeline)) => pipeline.clone(),
            None => self.made.push_mut((variant, self.make(variant))).1.clone(),
        }
    }

    fn make(&self, variant: Variant) -> wgpu::RenderPipeline {
        let prefix =
            variant.sampling.map_or("", |sampling| if sampling == Sampling::Exact { "exact_" } else { "filtered_" });
        let constants = [
            ("ANIMATED", variant.animated),
            ("TINTED", variant.tinted),
            ("NEAREST", variant.sampling == Some(Sampling::Nearest)),
            ("STAGGERED", variant.staggered),
        ];
        let constants = constants.map(|(name, is_on)| (name, f64::from(is_on)));
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let instances = self.instance.last().map(|last| {
            Some(wgpu::VertexBufferLayout {
                array_stride: last.offset + last.format.size(),
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &self.instance,
            })
        });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(&format!("{prefix}vertex")),
                compilation_options: options.clone(),
                buffers: instances.as_slice(),
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(&format!("{prefix}fragment")),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    blend: variant.blend.map(blend_state),
                    ..self.format.into()
                })],
            }),
            primitive: wgpu::PrimitiveState { topology: self.topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// For premultiplied colours. Multiplying is exact only over what is opaque.
fn blend_state(blend: Blend) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusDst, OneMinusSrc, OneMinusSrcAlpha};
    let (src_factor, dst_factor) = match blend {
        Blend::Normal => (One, OneMinusSrcAlpha),
        Blend::Add => (One, One),
        Blend::Multiply => (Dst, OneMinusSrcAlpha),
        Blend::Screen => (One, OneMinusSrc),
        Blend::Exclusion => (OneMinusDst, OneMinusSrc),
    };
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    wgpu::BlendState { color, alpha: if blend == Blend::Add { color } else { wgpu::BlendComponent::OVER } }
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
