use super::batch::{Batch, Clip, DrawUniform};
use super::binding;
use crate::gpu::{Gpu, GrowingBuffer, Uploader};

/// A [`DrawUniform`] for each batch, in one buffer.
pub(super) struct Uniforms {
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) buffer: GrowingBuffer,
    pub(super) group: wgpu::BindGroup,
    pub(super) stride: u32,
    bytes: Vec<u8>,
}

impl Uniforms {
    const SIZE: Option<wgpu::BufferSize> = wgpu::BufferSize::new(size_of::<DrawUniform>() as u64);

    pub(super) fn new(gpu: &Gpu) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let binding = wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: Self::SIZE };
        let layout = binding::group_layout(gpu, "draws", wgpu::ShaderStages::VERTEX_FRAGMENT, &[binding]);
        let buffer = GrowingBuffer::new(gpu, "draws", wgpu::BufferUsages::UNIFORM);
        let stride =
            (size_of::<DrawUniform>() as u32).next_multiple_of(gpu.device.limits().min_uniform_buffer_offset_alignment);
        Self { group: Self::bind(gpu, &layout, &buffer.buffer), layout, buffer, stride, bytes: Vec::new() }
    }

    fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let binding = wgpu::BufferBinding { buffer, offset: 0, size: Self::SIZE };
        binding::group(gpu, "draws", layout, [wgpu::BindingResource::Buffer(binding)])
    }

    pub(super) fn fill(&mut self, uploader: &mut Uploader, batches: &[(Batch, Clip)]) {
        self.bytes.clear();
        for (batch, _) in batches {
            self.bytes.resize(self.bytes.len().next_multiple_of(self.stride as usize), 0);
            self.bytes.extend_from_slice(bytemuck::bytes_of(&batch.uniform));
        }
        if self.buffer.fill(uploader, &self.bytes) {
            self.group = Self::bind(&uploader.gpu, &self.layout, &self.buffer.buffer);
        }
    }
}
