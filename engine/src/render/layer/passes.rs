//! Render passes. A layer's off-screen passes are recorded, counted and timed in the same way as the frame's.

use fogline_map::colour::Colour;
use fogline_map::picture::mipmap::premultiply;

use super::uniforms::MAX_UNIFORM_BYTES;
use super::{Draw, LayerContext, LayerRenderer, UniformArena};
use crate::timing::{OVERLAY, Timer};

/// The frame's command encoder, as [`LayerRenderer::prepare`] gets it.
pub struct Passes<'a> {
    pub(crate) encoder: &'a mut wgpu::CommandEncoder,
    pub(crate) uniforms: &'a mut UniformArena,
    pub(crate) timer: Option<&'a mut Timer>,
}

/// An open render pass.
pub(crate) struct Pass<'a, 'encoder> {
    raw: &'a mut wgpu::RenderPass<'encoder>,
    uniforms: &'a mut UniformArena,
    context: &'a mut LayerContext,
}

impl Passes<'_> {
    /// The encoder itself, for copies and compute passes. The profiler does not time those.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.encoder
    }

    /// Records a pass of `draws` onto a texture of the layer's own, after clearing that if `clear` is given.
    ///
    /// Set each draw's [`projection`](Draw::projection) and [`scissor`](Draw::scissor) to suit the texture, and its
    /// pipeline's [`format`](super::Variant::format).
    pub fn render<L: LayerRenderer>(
        &mut self,
        context: &mut LayerContext,
        layer: &L,
        target: &wgpu::TextureView,
        clear: Option<Colour>,
        draws: &[Draw<L>],
    ) {
        self.record(context, L::NAME, target, clear, |pass| {
            for draw in draws.iter().filter(|draw| draw.instances > 0) {
                pass.draw(L::NAME, layer, draw);
            }
        });
    }

    pub(crate) fn record(
        &mut self,
        context: &mut LayerContext,
        name: &'static str,
        view: &wgpu::TextureView,
        clear: Option<Colour>,
        record: impl FnOnce(&mut Pass),
    ) {
        let clear = clear.map(|colour| premultiply(colour.0).map(|channel| f64::from(channel) / 255.0));
        let load = clear.map_or(wgpu::LoadOp::Load, |[r, g, b, a]| wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let descriptor = wgpu::RenderPassDescriptor { label: Some(name), color_attachments, ..Default::default() };
        let record = |raw: &mut wgpu::RenderPass| record(&mut Pass { raw, uniforms: self.uniforms, context });
        match &mut self.timer {
            Some(timer) => timer.time_pass(name, self.encoder, descriptor, record),
            None => record(&mut self.encoder.begin_render_pass(&descriptor)),
        }
    }
}

impl Pass<'_, '_> {
    pub(super) fn draw<L: LayerRenderer>(&mut self, name: &str, layer: &L, draw: &Draw<L>) {
        const { assert!(size_of::<L::Uniforms>() <= MAX_UNIFORM_BYTES, "a layer's uniforms may have at most 256 bytes") };
        let Draw { pipeline, scissor, .. } = draw;
        self.raw.set_pipeline(pipeline);
        self.raw.set_scissor_rect(scissor.corner.x, scissor.corner.y, scissor.size.x, scissor.size.y);
        let bytes = self.uniforms.bind(self.raw, draw.projection, bytemuck::bytes_of(&draw.uniforms));
        if let Some(offset) = draw.vertex_offset {
            self.context.instance_buffer.bind(self.raw, offset);
        }
        layer.draw(self.raw, draw);

        let frame = &mut self.context.frame;
        if name == OVERLAY {
            frame.overlay_bytes += bytes as u64;
        } else {
            frame.stats.draws += 1;
            frame.stats.instances += u64::from(draw.instances);
        }
    }
}
