//! Bind group 0: each draw's uniforms, at dynamic offsets into shared buffers.

use glam::Vec2;

use super::{LightmapBinding, Projection};
use crate::gpu::{Gpu, Uploader, binding};

/// The most bytes in a layer's uniforms.
pub(super) const MAX_UNIFORM_BYTES: usize = 256;
const PAGE_BYTES: usize = 1 << 15;
/// GL needs multiples of 16 bytes.
const BINDING_SIZES: [usize; 2] = [size_of::<ViewUniform>().next_multiple_of(16), MAX_UNIFORM_BYTES];

/// Mirrors `Draw` in draw.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct ViewUniform {
    target_size: Vec2,
    turn_axis: Vec2,
    turn_shift: Vec2,
    origin: Vec2,
    zoom: f32,
}

impl From<Projection> for ViewUniform {
    fn from(Projection { zoom, origin, turn, corner, real_size, .. }: Projection) -> Self {
        let (turn_axis, shift) = turn.map_or((Vec2::X, Vec2::ZERO), |turn| (turn.axis, turn.shift));
        Self { target_size: real_size, turn_axis, turn_shift: shift + corner, origin: origin.as_vec2(), zoom }
    }
}

/// A bump allocator. It grows by whole pages, since a buffer that a recorded pass refers to cannot be replaced.
pub(crate) struct UniformArena {
    gpu: Gpu,
    /// Without a lightmap, and with one.
    pub(crate) layouts: [wgpu::BindGroupLayout; 2],
    alignment: usize,
    pages: Vec<Page>,
    current: usize,
    /// The last view in the current page, and its offset. The draws under one view share it.
    view: Option<(Projection, u32)>,
}

/// A buffer for views and one for layers' uniforms, with their bytes for this frame.
struct Page {
    buffers: [wgpu::Buffer; 2],
    bytes: [Vec<u8>; 2],
    group: wgpu::BindGroup,
}

impl UniformArena {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let types = BINDING_SIZES.map(|size| wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(size as u64),
        });
        let layout = binding::group_layout(gpu, "uniforms", &types);
        let lit_layout =
            binding::group_layout(gpu, "uniforms and lightmap", &[&types[..], &LightmapBinding::types()].concat());
        let alignment = gpu.device.limits().min_uniform_buffer_offset_alignment as usize;
        Self {
            gpu: gpu.clone(),
            pages: vec![Page::new(gpu, &layout)],
            layouts: [layout, lit_layout],
            alignment,
            current: 0,
            view: None,
        }
    }

    /// Binds a draw's view and its layer's uniforms. Returns the bytes that this adds to the upload.
    pub(super) fn bind(
        &mut self,
        pass: &mut wgpu::RenderPass,
        projection: Projection,
        uniforms: &[u8],
        lightmap: Option<&mut LightmapBinding>,
    ) -> usize {
        if self.pages[self.current]
            .bytes
            .iter()
            .any(|bytes| bytes.len() + self.alignment + MAX_UNIFORM_BYTES > PAGE_BYTES)
        {
            (self.current, self.view) = (self.current + 1, None);
            if self.current == self.pages.len() {
                self.pages.push(Page::new(&self.gpu, &self.layouts[0]));
            }
        }
        let page = &mut self.pages[self.current];
        let mut added = 0;
        let mut append = |binding: usize, value: &[u8]| {
            let bytes = &mut page.bytes[binding];
            let offset = bytes.len().next_multiple_of(self.alignment);
            let end = offset + value.len().next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT as usize);
            added += end - bytes.len();
            bytes.resize(end, 0);
            bytes[offset..][..value.len()].copy_from_slice(value);
            offset as u32
        };
        self.view.take_if(|(last, _)| *last != projection);
        let (_, view_offset) = *self
            .view
            .get_or_insert_with(|| (projection, append(0, bytemuck::bytes_of(&ViewUniform::from(projection)))));
        let own_offset = if uniforms.is_empty() { 0 } else { append(1, uniforms) };
        let group = match lightmap {
            Some(lightmap) => lightmap.group(&self.gpu, &self.layouts[1], self.current, bindings(&page.buffers)),
            None => &page.group,
        };
        pass.set_bind_group(0, group, &[view_offset, own_offset]);
        added
    }

    /// Uploads what the frame's draws have bound, and starts afresh.
    pub(crate) fn upload(&mut self, uploader: &mut Uploader) {
        for (buffer, bytes) in self.pages.iter_mut().flat_map(|page| page.buffers.iter().zip(&mut page.bytes)) {
            if !bytes.is_empty() {
                uploader.write(buffer, 0, bytes);
                bytes.clear();
            }
        }
        (self.current, self.view) = (0, None);
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        (2 * self.pages.len() * PAGE_BYTES) as u64
    }
}

impl Page {
    fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffers = ["views", "layer uniforms"].map(|label| gpu.buffer(label, PAGE_BYTES as u64, usage));
        Self { group: binding::group(gpu, "uniforms", layout, bindings(&buffers)), buffers, bytes: Default::default() }
    }
}

fn bindings(buffers: &[wgpu::Buffer; 2]) -> [wgpu::BindingResource<'_>; 2] {
    [0, 1].map(|binding| {
        let size = wgpu::BufferSize::new(BINDING_SIZES[binding] as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffers[binding], offset: 0, size })
    })
}
