//! The small textures that hold the alpha of each cell in view, one for each draw of fog in a frame.

use glam::UVec2;

use super::FogRenderer;
use crate::gpu::binding::TextureBinding;
use crate::gpu::{Gpu, texture_descriptor, view_of};
use crate::render::layer::Draw;

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) struct Alphas {
    pub(super) view: wgpu::TextureView,
    pub(super) group: wgpu::BindGroup,
    pub(super) size: UVec2,
    /// What fills it in this frame.
    pub(super) resolve: Option<Draw<FogRenderer>>,
}

impl Alphas {
    /// With room to spare, so that zooming seldom needs another.
    pub(super) fn new(gpu: &Gpu, binding: &TextureBinding, needed: UVec2) -> Self {
        let size = needed.map(|side| side.next_power_of_two().min(gpu.max_texture_side()));
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = gpu.device.create_texture(&texture_descriptor("fog alphas", FORMAT, size.extend(1), 1, usage));
        Self { view: view_of(&texture, "fog alphas"), group: binding.bind(gpu, &texture, true), size, resolve: None }
    }
}
