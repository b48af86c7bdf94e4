//! The state that all kinds of layer share: the device, the texture atlas, and the canvas's current view.

use std::time::Duration;

use fogline_map::colour::Colour;
use fogline_map::files::FileError;
use fogline_map::map::Blend;
use glam::{UVec2, Vec3};
use rustc_hash::FxHashMap;

use super::source::Sources;
use super::{Draw, LayerRenderer, LightmapBinding, Projection, Uploader};
use crate::gpu::{Gpu, GrowingBuffer};
use crate::render::DebugView;
use crate::render::atlas::{Atlas, SurfaceMaps};
use crate::render::targets::{Surfaces, TargetTextures};
use crate::timing::{Ledger, Row, Stats};
use fogline_map::light::Lighting;

/// A rectangle of the target, in its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scissor {
    /// Its top left corner.
    pub corner: UVec2,
    /// Its width and height.
    pub size: UVec2,
}

/// What a [`LayerRenderer`] is given: the device, and the state of the canvas at the time of the call.
pub struct LayerContext {
    pub(crate) uploader: Uploader,
    pub(crate) atlas: Atlas,
    pub(crate) targets: TargetTextures,
    pub(crate) format: wgpu::TextureFormat,
    /// Of group 0: without a lightmap, and with one.
    pub(crate) uniform_layouts: [wgpu::BindGroupLayout; 2],
    pub(crate) lightmaps: Vec<LightmapBinding>,
    pub(crate) sources: Sources,
    pub(crate) shader_fault: Option<FileError>,
    pub(crate) debug_view: DebugView,
    pub(crate) keeps_backdrop: bool,
    /// The frame's instances of every kind, and the vertex buffer that they are uploaded to.
    pub(crate) instances: Vec<u8>,
    pub(crate) instance_buffer: GrowingBuffer,
    pub(crate) frame: FrameState,
    pub(crate) ledger: Option<Ledger>,
}

/// The part of the context that each frame starts afresh.
pub(crate) struct FrameState {
    pub(crate) projection: Projection,
    pub(crate) scissor: Scissor,
    pub(crate) smooth: bool,
    pub(crate) time: Duration,
    /// That time, as tiles count it.
    pub(crate) milliseconds: u32,
    /// Inside `Canvas::lit`.
    pub(crate) lit: Option<Lit>,
    pub(crate) lighting: Lighting,
    /// How far a lit sprite may stand from what shows of it, in target pixels.
    pub(crate) lit_reach: f32,
    /// The most that any sheet has had so far.
    pub(crate) surface_maps: SurfaceMaps,
    /// The blend mode of the map layer that is being drawn.
    pub(crate) blend: Blend,
    pub(crate) background: Option<Colour>,
    /// Whether the profiler's panel is being drawn. The counters and the debug views leave that out.
    pub(crate) is_overlay: bool,
    pub(crate) overlay_bytes: u64,
    pub(crate) surfaces: Surfaces,
    /// The pipelines in use whose blend modes have to read what is behind them.
    pub(crate) backdrop_blends: FxHashMap<wgpu::RenderPipeline, Blend>,
    /// Onto the surface that is being drawn to.
    pub(crate) draws_queued: usize,
    /// Where the instances start that are in no draw yet, and how many they are.
    pub(super) pushed: (usize, u32),
    pub(crate) stats: Stats,
}

/// The lights that are being drawn under.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lit {
    pub(crate) lightmap: usize,
    /// The ambient light and the sun, for what is far behind the scene.
    pub(crate) distant: Vec3,
}

impl FrameState {
    /// The lightmap for a draw in this blend mode. Any other than the normal one works on what has been lit already.
    pub(crate) fn lightmap(&self, blend: Blend) -> Option<usize> {
        self.lit.filter(|_| blend == Blend::Normal).map(|lit| lit.lightmap)
    }

    pub(crate) fn new(target_size: UVec2) -> Self {
        Self {
            projection: Projection::identity(target_size),
            scissor: Scissor { corner: UVec2::ZERO, size: target_size },
            smooth: true,
            time: Duration::ZERO,
            milliseconds: 0,
            lit: None,
            lighting: Lighting::Standing,
            lit_reach: 0.0,
            surface_maps: SurfaceMaps::None,
            blend: Blend::Normal,
            background: Some(Colour::BLACK),
            is_overlay: false,
            overlay_bytes: 0,
            surfaces: Surfaces::default(),
            backdrop_blends: FxHashMap::default(),
            draws_queued: 0,
            pushed: (0, 0),
            stats: Stats::default(),
        }
    }
}

impl LayerContext {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, uniform_layouts: [wgpu::BindGroupLayout; 2]) -> Self {
        Self {
            uploader: Uploader { gpu: gpu.clone(), bytes: 0 },
            atlas: Atlas::new(gpu),
            targets: TargetTextures::new(gpu),
            format,
            uniform_layouts,
            lightmaps: Vec::new(),
            sources: Sources::default(),
            shader_fault: None,
            debug_view: DebugView::Off,
            keeps_backdrop: true,
            instances: Vec::new(),
            instance_buffer: GrowingBuffer::new(gpu, "instances"),
            frame: FrameState::new(UVec2::ONE),
            ledger: None,
        }
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.uploader.gpu
    }

    /// Writes to buffers and textures, and counts the bytes for the profiler.
    pub fn uploader(&mut self) -> &mut Uploader {
        &mut self.uploader
    }

    /// The canvas's current view, to cull and place instances with.
    #[inline]
    pub fn projection(&self) -> Projection {
        self.frame.projection
    }

    /// The time that animated tiles, lights and particles show.
    pub fn time(&self) -> Duration {
        self.frame.time
    }

    /// Adds an instance for the next [`draw_pushed`](Self::draw_pushed). Call it in `queue` or `end_batch`.
    #[inline]
    pub fn push_instance<T: bytemuck::Pod>(&mut self, instance: T) {
        self.push_instances(&[instance]);
    }

    /// Adds many instances for the next [`draw_pushed`](Self::draw_pushed).
    #[inline]
    pub fn push_instances<T: bytemuck::Pod>(&mut self, instances: &[T]) {
        const { assert!(size_of::<T>().is_multiple_of(4), "an instance's size must be a multiple of 4 bytes") };
        self.instances.extend_from_slice(bytemuck::cast_slice(instances));
        self.frame.pushed.1 += instances.len() as u32;
    }

    /// A draw of the instances that have been pushed since the last, if there are any. They are its vertex buffer 0.
    pub fn draw_pushed<L: LayerRenderer>(
        &mut self,
        pipeline: wgpu::RenderPipeline,
        uniforms: L::Uniforms,
        batch: L::Batch,
    ) -> Option<Draw<L>> {
        let (start, count) = std::mem::replace(&mut self.frame.pushed, (self.instances.len(), 0));
        let (vertex_offset, bytes) = (Some(start as u64), (self.instances.len() - start) as u64);
        (count > 0).then(|| Draw { vertex_offset, bytes, ..self.draw(pipeline, count, uniforms, batch) })
    }

    /// A draw under the current view and scissor, of instances that the shader places or the layer binds itself.
    pub fn draw<L: LayerRenderer>(
        &self,
        pipeline: wgpu::RenderPipeline,
        instances: u32,
        uniforms: L::Uniforms,
        batch: L::Batch,
    ) -> Draw<L> {
        Draw {
            pipeline,
            instances,
            uniforms,
            batch,
            projection: self.frame.projection,
            scissor: self.frame.scissor,
            vertex_offset: None,
            bytes: 0,
            row: self.row(),
            lightmap: None,
        }
    }

    /// Whether each named layer is being measured.
    pub(crate) fn is_timed(&self) -> bool {
        self.ledger.as_ref().is_some_and(|ledger| ledger.is_timed)
    }

    /// The named layer that uploads and draws are booked to. All are the same unless they are being measured.
    pub(crate) fn row(&self) -> Row {
        self.ledger.as_ref().filter(|ledger| ledger.is_timed).map_or(0, |ledger| ledger.current)
    }

    /// Books what follows to a layer.
    pub(crate) fn book_to(&mut self, row: Row) {
        if let Some(ledger) = &mut self.ledger {
            ledger.book_to(row, self.uploader.bytes);
        }
    }

    /// Books what follows to the current name, or else to that of a `kind`. False if the profiler hides that layer.
    pub(crate) fn begin_call(&mut self, kind: &str) -> bool {
        self.ledger.as_mut().is_none_or(|ledger| ledger.begin_call(kind, self.uploader.bytes))
    }

    /// Runs uploads that no layer is to be booked for here, since each draw books its own share.
    pub(crate) fn unbooked<T>(&mut self, upload: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.uploader.bytes;
        let outcome = upload(self);
        if let Some(ledger) = &mut self.ledger {
            ledger.booked_bytes += self.uploader.bytes - before;
        }
        outcome
    }
}
