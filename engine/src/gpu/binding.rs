//! Bind groups and their layouts.

use super::Gpu;

pub(crate) fn group_layout(gpu: &Gpu, label: &str, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

pub(crate) fn group<'a>(
    gpu: &Gpu,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
}

/// A sampler that filters the finest level, and clamps at the edge.
pub(crate) fn bilinear(gpu: &Gpu) -> wgpu::Sampler {
    let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("bilinear"),
        mag_filter,
        min_filter,
        ..Default::default()
    })
}

/// The layout of a group with one texture and its sampler.
#[derive(Clone)]
pub(crate) struct TextureBinding {
    label: &'static str,
    dimension: wgpu::TextureViewDimension,
    pub(crate) layout: wgpu::BindGroupLayout,
}

impl TextureBinding {
    /// For a plain 2D texture of colours.
    pub(crate) fn colour(gpu: &Gpu, label: &'static str) -> Self {
        Self::new(gpu, label, wgpu::TextureSampleType::Float { filterable: true }, wgpu::TextureViewDimension::D2)
    }

    pub(crate) fn new(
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
        Self { label, dimension, layout: group_layout(gpu, label, &types) }
    }

    /// Binds a texture with a trilinear sampler, or unless `filtered`, one for the nearest texel of the finest level.
    pub(crate) fn bind(&self, gpu: &Gpu, texture: &wgpu::Texture, filtered: bool) -> wgpu::BindGroup {
        let label = Some(self.label);
        let nearest = wgpu::SamplerDescriptor { label, lod_max_clamp: 0.0, ..Default::default() };
        let trilinear = wgpu::SamplerDescriptor {
            label,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            lod_max_clamp: (texture.mip_level_count() - 1) as f32,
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
