//! Uploads to buffers and textures, counted in bytes.

use bytemuck::Pod;
use fogline_map::picture::mipmap::{Texel, halve};
use fogline_map::spans::event;
use glam::{UVec2, UVec3};

use super::binding::TextureBinding;
use super::{Gpu, texture_bytes};

/// Writes to the GPU's buffers and textures, and counts the bytes for [`Stats`](crate::Stats).
pub struct Uploader {
    pub(crate) gpu: Gpu,
    pub(crate) bytes: u64,
}

impl Uploader {
    /// Writes `items` into a buffer of such items, from the index `first_item` on.
    pub fn write<T: Pod>(&mut self, buffer: &wgpu::Buffer, first_item: usize, items: &[T]) {
        self.bytes += size_of_val(items) as u64;
        self.gpu.queue.write_buffer(buffer, (first_item * size_of::<T>()) as u64, bytemuck::cast_slice(items));
    }

    /// A new buffer that holds `items`.
    pub fn new_buffer<T: Pod>(&mut self, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        let buffer = self.gpu.buffer(label, size_of_val(items) as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.write(&buffer, 0, items);
        buffer
    }

    /// Writes rows of `width` texels to a mip level of a texture. `start.z` is the array layer.
    pub fn write_texels<T: Pod>(
        &mut self,
        texture: &wgpu::Texture,
        level: u32,
        start: UVec3,
        width: u32,
        texels: &[T],
    ) {
        self.bytes += size_of_val(texels) as u64;
        let origin = wgpu::Origin3d { x: start.x, y: start.y, z: start.z };
        self.gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level: level, origin, ..texture.as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * size_of::<T>() as u32), ..Default::default() },
            wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
        );
    }

    /// Writes a block and its mip levels. Its place and size are multiples of 2 to the power of `coarsest_level`.
    pub(crate) fn write_mipmapped(
        &mut self,
        texture: &wgpu::Texture,
        coarsest_level: u32,
        start: UVec3,
        size: UVec2,
        mut texels: Vec<Texel>,
    ) {
        for level in 0..=coarsest_level {
            if level > 0 {
                texels = halve(&texels, size >> (level - 1));
            }
            self.write_texels(texture, level, (start.truncate() >> level).extend(start.z), size.x >> level, &texels);
        }
    }
}

/// A vertex buffer that is filled anew each frame, and only ever replaced by a larger one.
pub(crate) struct GrowingBuffer {
    label: &'static str,
    buffer: wgpu::Buffer,
}

impl GrowingBuffer {
    pub(crate) fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self { label, buffer: gpu.buffer(label, 1024, wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST) }
    }

    pub(crate) fn size(&self) -> u64 {
        self.buffer.size()
    }

    pub(crate) fn raw(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass, offset: u64) {
        pass.set_vertex_buffer(0, self.buffer.slice(offset..));
    }

    pub(crate) fn fill<T: Pod>(&mut self, uploader: &mut Uploader, items: &[T]) {
        if !items.is_empty() {
            self.grow(&uploader.gpu, size_of_val(items) as u64);
            uploader.write(&self.buffer, 0, items);
        }
    }

    /// Gathers items of `N` bytes straight into wgpu's staging memory.
    pub(crate) fn fill_each<const N: usize>(
        &mut self,
        uploader: &mut Uploader,
        items: impl ExactSizeIterator<Item = [u8; N]>,
    ) {
        let Some(size) = wgpu::BufferSize::new((N * items.len()) as u64) else { return };
        self.grow(&uploader.gpu, size.get());
        uploader.bytes += size.get();
        // `None` means that wgpu has reported an error.
        if let Some(mut view) = uploader.gpu.queue.write_buffer_with(&self.buffer, 0, size) {
            view.slice(..).into_chunks().0.write_iter(items);
        }
    }

    fn grow(&mut self, gpu: &Gpu, needed: u64) {
        if needed > self.buffer.size() {
            self.buffer = gpu.buffer(self.label, needed.next_power_of_two(), self.buffer.usage());
            event(format_args!("grew the buffer of {} to {} KiB", self.label, self.size() >> 10));
        }
    }
}

/// An array for shaders that is filled anew each frame, in the rows of a texture, since WebGL2 has no storage buffers.
pub(crate) struct DataTexture {
    binding: TextureBinding,
    texture: wgpu::Texture,
    pub(crate) group: wgpu::BindGroup,
}

impl DataTexture {
    pub(crate) fn new(gpu: &Gpu, binding: &TextureBinding, format: wgpu::TextureFormat, width: u32) -> Self {
        Self::sized(gpu, binding, format, UVec2::new(width, 1))
    }

    fn sized(gpu: &Gpu, binding: &TextureBinding, format: wgpu::TextureFormat, size: UVec2) -> Self {
        let texture = gpu.texture("data", format, size.extend(1), 1);
        Self { binding: binding.clone(), group: binding.bind(gpu, &texture, false), texture }
    }

    /// It pads `texels` to whole rows, if they are more than one.
    pub(crate) fn fill<T: Pod>(&mut self, uploader: &mut Uploader, texels: &mut Vec<T>) {
        let width = self.texture.width().min(texels.len() as u32);
        let Some(rows) = (width > 0).then(|| (texels.len() as u32).div_ceil(width)) else { return };
        if rows > self.texture.height() {
            *self = Self::sized(
                &uploader.gpu,
                &self.binding,
                self.texture.format(),
                UVec2::new(width, rows.next_power_of_two()),
            );
        }
        texels.resize((rows * width) as usize, T::zeroed());
        uploader.write_texels(&self.texture, 0, UVec3::ZERO, width, texels);
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        texture_bytes(&self.texture)
    }
}
