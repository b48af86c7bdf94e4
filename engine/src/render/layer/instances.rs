//! A vertex buffer of instances that is filled anew in each frame.

use std::ops::Range;

use bytemuck::Pod;

use super::LayerContext;
use crate::gpu::GrowingBuffer;

/// A frame's instances of one type, and the vertex buffer that they are uploaded to. Each batch is a range of them.
pub struct InstanceBuffer<T> {
    pub(crate) items: Vec<T>,
    batched: usize,
    buffer: GrowingBuffer,
}

impl<T: Pod> InstanceBuffer<T> {
    /// An empty buffer. `label` names it in a graphics debugger.
    pub fn new(context: &LayerContext, label: &'static str) -> Self {
        Self { items: Vec::new(), batched: 0, buffer: GrowingBuffer::new(context.gpu(), label) }
    }

    /// Forgets all instances. Call it in [`begin_frame`](super::LayerRenderer::begin_frame).
    pub fn clear(&mut self) {
        self.items.clear();
        self.batched = 0;
    }

    /// Adds an instance to the open batch.
    #[inline]
    pub fn push(&mut self, instance: T) {
        self.items.push(instance);
    }

    /// Ends the open batch, and gives its instances unless it has none.
    pub fn end_batch(&mut self, context: &mut LayerContext) -> Option<Range<u32>> {
        let first = std::mem::replace(&mut self.batched, self.items.len());
        if context.frame.is_overlay {
            context.frame.overlay_bytes += size_of_val(&self.items[first..]) as u64;
        }
        (first < self.batched).then_some(first as u32..self.batched as u32)
    }

    /// Uploads all batches. Call it in [`prepare`](super::LayerRenderer::prepare).
    pub fn upload(&mut self, context: &mut LayerContext) {
        self.buffer.fill(&mut context.uploader, &self.items);
    }

    /// Binds the buffer, and draws a batch as triangle strips of four vertices.
    pub fn draw_quads(&self, pass: &mut wgpu::RenderPass, batch: Range<u32>) {
        self.buffer.draw_quads(pass, batch);
    }

    /// The size of the vertex buffer.
    pub fn gpu_bytes(&self) -> u64 {
        self.buffer.size()
    }
}
