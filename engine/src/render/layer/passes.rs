//! Render passes. A layer's off-screen passes are recorded, counted and timed in the same way as the frame's.

use fogline_map::colour::Colour;
use fogline_map::picture::mipmap::premultiply;
use fogline_map::spans::span;

use super::uniforms::MAX_UNIFORM_BYTES;
use super::{Coverage, Draw, LayerContext, LayerRenderer, UniformArena};
use crate::timing::{BatchEnd, DrawCall, OVERLAY, PassLabel, Row, Timer};

/// The frame's command encoder, as [`LayerRenderer::prepare`] gets it.
pub struct Passes<'a> {
    pub(crate) encoder: &'a mut wgpu::CommandEncoder,
    pub(crate) uniforms: &'a mut UniformArena,
    pub(crate) timer: Option<&'a mut Timer>,
}

/// What a pass is for. The row of no layer is `Row::MAX`.
pub(super) struct Booking {
    pub(super) kind: &'static str,
    pub(super) row: Row,
    pub(super) is_fill: bool,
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
        let mut clear = clear;
        for run in draws.chunk_by(|a, b| a.row == b.row).chain(draws.is_empty().then_some(&[][..])) {
            let row = run.first().map_or(context.row(), |draw| draw.row);
            self.record(context, Booking { kind: L::NAME, row, is_fill: true }, target, clear.take(), |pass| {
                for draw in run.iter().filter(|draw| draw.instances > 0) {
                    pass.draw(L::NAME, layer, draw, BatchEnd::Offscreen);
                }
            });
        }
    }

    pub(super) fn record(
        &mut self,
        context: &mut LayerContext,
        Booking { kind, row, is_fill }: Booking,
        view: &wgpu::TextureView,
        clear: Option<Colour>,
        record: impl FnOnce(&mut Pass),
    ) {
        let clear = clear.map(|colour| premultiply(colour.0).map(|channel| f64::from(channel) / 255.0));
        let load = clear.map_or(wgpu::LoadOp::Load, |[r, g, b, a]| wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let descriptor = wgpu::RenderPassDescriptor { label: Some(kind), color_attachments, ..Default::default() };
        let timed = self.timer.as_mut().zip(context.ledger.as_ref()).map(|(timer, ledger)| {
            let layer = if row == Row::MAX { kind.into() } else { ledger.name(row) };
            (timer, PassLabel { kind, layer, is_fill })
        });
        let record = |raw: &mut wgpu::RenderPass| record(&mut Pass { raw, uniforms: self.uniforms, context });
        match timed {
            Some((timer, label)) => timer.time_pass(label, self.encoder, descriptor, record),
            None => record(&mut self.encoder.begin_render_pass(&descriptor)),
        }
    }
}

impl Pass<'_, '_> {
    pub(super) fn draw<L: LayerRenderer>(&mut self, kind: &'static str, layer: &L, draw: &Draw<L>, ended: BatchEnd) {
        const { assert!(size_of::<L::Uniforms>() <= MAX_UNIFORM_BYTES, "a layer's uniforms may have at most 256 bytes") };
        let Draw { pipeline, scissor, .. } = draw;
        self.raw.set_pipeline(pipeline);
        self.raw.set_scissor_rect(scissor.corner.x, scissor.corner.y, scissor.size.x, scissor.size.y);
        let lightmap = draw.lightmap.map(|index| &mut self.context.lightmaps[index]);
        let bytes = draw.bytes
            + self.uniforms.bind(self.raw, draw.projection, bytemuck::bytes_of(&draw.uniforms), lightmap) as u64;
        if let Some(offset) = draw.vertex_offset {
            self.context.instance_buffer.bind(self.raw, offset);
        }
        layer.draw(self.raw, draw);

        let LayerContext { frame, ledger, instances, .. } = self.context;
        if kind == OVERLAY {
            return frame.overlay_bytes += bytes;
        }
        frame.stats.draws += 1;
        frame.stats.instances += u64::from(draw.instances);
        if let Some(ledger) = ledger.as_mut().filter(|ledger| ledger.is_timed) {
            let _span = span(OVERLAY);
            let pushed =
                draw.vertex_offset.map_or(&[][..], |start| &instances[start as usize..][..draw.bytes as usize]);
            let mut coverage = Coverage::new(draw.projection, draw.scissor, pushed);
            layer.cover(draw, &mut coverage);
            let (layer, quads, pixels) = (ledger.name(draw.row), draw.instances, coverage.pixels);
            ledger.add_draw(draw.row, DrawCall { layer, kind, quads, pixels, ended }, bytes);
        }
    }
}
