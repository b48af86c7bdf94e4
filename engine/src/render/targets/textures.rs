//! The textures of the targets that a game holds.

use fogline_map::identity::{GpuCache, Identity};
use glam::{UVec2, UVec3};

use crate::gpu::{Gpu, size_of_view, texture_bytes, texture_descriptor};

pub(crate) struct TargetTextures {
    gpu: Gpu,
    views: GpuCache<wgpu::TextureView>,
    /// One clear texel, for a target that has not been drawn to.
    pub(crate) blank: wgpu::TextureView,
}

/// A texture to draw to, read from and copy.
pub(super) fn new_view(gpu: &Gpu, label: &str, format: wgpu::TextureFormat, size: UVec2) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let usage = Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_DST;
    gpu.device
        .create_texture(&texture_descriptor(label, format, size.extend(1), 1, usage))
        .create_view(&Default::default())
}

impl TargetTextures {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let blank =
            gpu.texture("blank", wgpu::TextureFormat::Rgba8Unorm, UVec3::ONE, 1).create_view(&Default::default());
        Self { gpu: gpu.clone(), views: GpuCache::default(), blank }
    }

    pub(crate) fn free_dropped(&mut self) {
        self.views.take_orphans().for_each(drop);
    }

    pub(super) fn has(&self, target: &Identity) -> bool {
        self.views.get(target).is_some()
    }

    /// A target's texture, to read.
    pub(crate) fn view(&self, target: &Identity) -> &wgpu::TextureView {
        self.views.get(target).unwrap_or(&self.blank)
    }

    /// A target's texture, which is made anew unless it has this size.
    pub(super) fn sized(&mut self, target: &Identity, size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
        if self.views.get(target).is_some_and(|view| size_of_view(view) != size) {
            self.views.remove(target);
        }
        let make = || {
            fogline_map::spans::event(format_args!("made a target of {}×{}", size.x, size.y));
            new_view(&self.gpu, "target", format, size)
        };
        self.views.get_or_insert_with(target, make).clone()
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        self.views.iter().map(|view| texture_bytes(view.texture())).sum()
    }
}
