//! What a lit draw has in bind group 0 besides its uniforms. WebGL2 has four groups, and a sprite's material needs the other three.

use crate::gpu::{Gpu, binding};

/// Mirrors the bindings of lit.wgsl.
pub(crate) struct LightmapBinding {
    pub(crate) uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
    /// The colours, the directions and the atlas of surfaces.
    textures: Vec<wgpu::Texture>,
    /// For each page of the uniforms.
    groups: Vec<Option<wgpu::BindGroup>>,
}

const DIMENSIONS: [wgpu::TextureViewDimension; 3] =
    [wgpu::TextureViewDimension::D2, wgpu::TextureViewDimension::D2, wgpu::TextureViewDimension::D2Array];

impl LightmapBinding {
    pub(crate) fn new(gpu: &Gpu, uniform_bytes: usize) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms = gpu.buffer("lightmap", uniform_bytes as u64, usage);
        Self { uniforms, sampler: binding::bilinear(gpu), textures: Vec::new(), groups: Vec::new() }
    }

    pub(super) fn types() -> [wgpu::BindingType; 5] {
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let [colours, directions, surfaces] = DIMENSIONS.map(|view_dimension| wgpu::BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        });
        let ty = wgpu::BufferBindingType::Uniform;
        let buffer = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        [buffer, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering), colours, directions, surfaces]
    }

    pub(crate) fn set_textures(&mut self, textures: [&wgpu::Texture; 3]) {
        if self.textures.iter().ne(textures) {
            self.textures = textures.map(Clone::clone).into();
            self.groups.clear();
        }
    }

    pub(super) fn group(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        page: usize,
        uniforms: [wgpu::BindingResource; 2],
    ) -> &wgpu::BindGroup {
        self.groups.resize(self.groups.len().max(page + 1), None);
        self.groups[page].get_or_insert_with(|| {
            let view = |(texture, dimension): (&wgpu::Texture, _)| {
                texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() })
            };
            let views: Vec<_> = self.textures.iter().zip(DIMENSIONS).map(view).collect();
            let own = [self.uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler)];
            let resources =
                [uniforms, own].into_iter().flatten().chain(views.iter().map(wgpu::BindingResource::TextureView));
            binding::group(gpu, "uniforms and lightmap", layout, resources)
        })
    }
}
