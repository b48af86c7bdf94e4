//! The renderer's frame: queue the draws, prepare each kind of layer, record the passes, and submit.

use std::path::{Path, PathBuf};

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::files::FileError;
use fogline_map::spans::{self, span};

use super::fog::FogRenderer;
use super::layer::{LayerContext, LayerRenderer, Layers, Passes, UniformArena};
use super::sprites::{Foot, Instance};
use super::targets::TargetRenderer;
#[cfg(feature = "text")]
use super::text::TextCache;
use super::tiles::TileRenderer;
use super::viewport::Viewport;
use super::{Canvas, DebugView};
use crate::gpu::Gpu;
use crate::timing::{Profiler, Stats};

/// Turns what is drawn on a [`Canvas`] into render passes, for a window or for [`Offscreen`](crate::Offscreen).
///
/// It keeps what its last frame used, so give each texture of your own that is drawn in every frame a renderer of its own.
///
/// In a loop and on a device of your own:
///
/// ```no_run
/// # use fogline_engine::{Gpu, Map, Renderer, wgpu};
/// # fn host(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue, target: &wgpu::TextureView, map: &Map)
/// # -> Result<(), fogline_engine::Error> {
/// let mut renderer = Renderer::new(&Gpu::shared(adapter, device, queue)?, wgpu::TextureFormat::Bgra8Unorm);
/// // In each frame, between your own passes:
/// let mut encoder = device.create_command_encoder(&Default::default());
/// renderer.record(&mut encoder, target, |canvas| {
///     canvas.set_background(None);
///     canvas.map(map);
/// })?;
/// queue.submit([encoder.finish()]);
/// # Ok(()) }
/// ```
pub struct Renderer {
    pub(super) context: LayerContext,
    pub(super) layers: Layers,
    pub(super) profiler: Profiler,
    #[cfg(feature = "text")]
    pub(super) text: TextCache,
    /// Scratch memory, for a label's glyphs and a layer's tiles.
    #[cfg(feature = "text")]
    pub(super) instances: Vec<Instance>,
    pub(super) tiles: Vec<(Instance, f32, Foot)>,
    targets: TargetRenderer,
    uniforms: UniformArena,
    shader_folder: Option<PathBuf>,
}

impl Renderer {
    /// A renderer for targets of this format. Use one that is not sRGB: colours are blended as they are stored.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let uniforms = UniformArena::new(gpu);
        let mut context = LayerContext::new(gpu, format, uniforms.layouts.clone());
        let mut layers = Layers::new(&mut context);
        // Made now, so that no frame stalls while their pipelines compile.
        layers.get::<TileRenderer>(&mut context);
        layers.get::<FogRenderer>(&mut context);
        #[cfg(feature = "egui")]
        layers.get::<super::meshes::MeshRenderer>(&mut context);
        Self {
            targets: TargetRenderer::new(&mut context),
            context,
            layers,
            profiler: Profiler::new(gpu),
            #[cfg(feature = "text")]
            text: TextCache::default(),
            #[cfg(feature = "text")]
            instances: Vec::new(),
            tiles: Vec::new(),
            uniforms,
            shader_folder: None,
        }
    }

    /// Goes on with another device, as after [`Error::DeviceLost`]. Its settings stay, and whatever is drawn next is
    /// uploaded again from the values that the game holds.
    pub fn move_to(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) {
        let old = std::mem::replace(self, Self::new(gpu, format));
        self.keep_backdrop(old.context.keeps_backdrop);
        self.set_debug_view(old.context.debug_view);
        self.profiler.take_over(&old.profiler);
        if let Some(folder) = old.shader_folder {
            self.load_shaders(folder);
        }
    }

    /// The device that it draws with.
    pub fn gpu(&self) -> &Gpu {
        self.context.gpu()
    }

    /// Chooses whether tile layers are composited into textures that are kept between frames, so that a frame draws only
    /// the tiles that have changed or come into view. It is on by default. With it off, each tile in view is drawn in each
    /// frame, unless it is only a few pixels wide. That saves memory, and costs time.
    pub fn keep_backdrop(&mut self, keep: bool) {
        self.context.keeps_backdrop = keep;
    }

    /// What its frames cost.
    pub fn profiler(&mut self) -> &mut Profiler {
        &mut self.profiler
    }

    /// Shows how later frames are made, or with [`DebugView::Off`] the frames themselves.
    pub fn set_debug_view(&mut self, view: DebugView) {
        self.context.debug_view = view;
    }

    /// Draws with the WGSL files in `folder` from now on, and with the built-in ones for any that it lacks. A shader
    /// that is broken stays as it was, and [`shader_fault`](Self::shader_fault) says why.
    #[doc(alias = "hot reload")]
    pub fn load_shaders(&mut self, folder: impl AsRef<Path>) {
        let sources = &mut self.context.sources;
        self.context.shader_fault = sources.load(folder.as_ref()).and_then(|()| sources.validate()).err();
        self.shader_folder = Some(folder.as_ref().into());
    }

    /// What is wrong with the shaders that were loaded last. Some faults show only when a frame needs that part.
    pub fn shader_fault(&self) -> Option<&FileError> {
        self.context.shader_fault.as_ref()
    }

    /// Builds, uploads and submits a frame. It does not wait for the GPU.
    pub fn draw(&mut self, target: &wgpu::TextureView, draw: impl FnOnce(&mut Canvas)) -> Result<Stats, Error> {
        self.draw_in(Viewport::whole(target), target, draw)
    }

    /// Builds a frame and records it into your encoder, after the passes that it has.
    ///
    /// Submit the encoder before this renderer's next frame, which writes to the same buffers. For two frames in one
    /// submission, use two renderers.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        draw: impl FnOnce(&mut Canvas),
    ) -> Result<Stats, Error> {
        self.queue_draws(Viewport::whole(target), draw)?;
        let recorded = self.record_passes(encoder, target);
        self.end_frame(recorded)
    }

    pub(crate) fn draw_in(
        &mut self,
        viewport: Viewport,
        target: &wgpu::TextureView,
        draw: impl FnOnce(&mut Canvas),
    ) -> Result<Stats, Error> {
        self.queue_draws(viewport, draw)?;
        let mut encoder = self.gpu().encoder("frame");
        let recorded = self.record_passes(&mut encoder, target);
        let submit_span = span(spans::SUBMIT);
        self.gpu().queue.submit([encoder.finish()]);
        self.profiler.note_submission();
        let checked = self.gpu().check().and(recorded);
        drop(submit_span);
        self.end_frame(checked)
    }

    fn queue_draws(&mut self, viewport: Viewport, draw: impl FnOnce(&mut Canvas)) -> Result<(), Error> {
        let _span = span(spans::BATCHING);
        self.profiler.note_submission();
        self.context.atlas.free_dropped_sheets(&mut self.context.uploader);
        #[cfg(feature = "text")]
        self.text.begin_frame(&mut self.context.atlas);
        let mut canvas = Canvas::begin(self, viewport);
        draw(&mut canvas);
        // A lost device makes other things fail, and is the cause.
        canvas.finish().map_err(|error| self.gpu().check().err().unwrap_or(error))
    }

    fn record_passes(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> Result<(), Error> {
        let Self { context, layers, profiler, targets, uniforms, .. } = self;
        if context.debug_view == DebugView::Overdraw {
            context.frame.background = Some(Colour::BLACK);
        }
        let limit = profiler.draw_limit();
        let mut passes = Passes { encoder, uniforms, timer: profiler.timer(context.is_timed()) };
        let is_timed = passes.timer.is_some();
        let upload_span = span(spans::UPLOAD);
        context.unbooked(|context| context.instance_buffer.fill(&mut context.uploader, &context.instances));
        let prepared = layers.prepare(context, &mut passes);
        context.book_to(0);
        drop(upload_span);

        let _span = span(spans::SUBMIT);
        let recorded =
            prepared.and_then(|()| targets.record_frame(context, &mut passes, layers.in_order(limit), target));
        if is_timed {
            profiler.resolve_timestamps(encoder);
        }
        uniforms.upload(&mut context.uploader);
        recorded
    }

    fn end_frame(&mut self, outcome: Result<(), Error>) -> Result<Stats, Error> {
        let LayerContext { uploader, atlas, targets, instance_buffer, frame, ledger, .. } = &mut self.context;
        let stats = Stats {
            upload_bytes: std::mem::take(&mut uploader.bytes).saturating_sub(frame.overlay_bytes),
            gpu_bytes: self.layers.gpu_bytes()
                + self.uniforms.gpu_bytes()
                + instance_buffer.size()
                + targets.gpu_bytes()
                + self.targets.gpu_bytes()
                + atlas.gpu_bytes(),
            #[cfg(feature = "text")]
            texts_shaped: self.text.layouts.get_mut().shaped,
            ..frame.stats
        };
        self.profiler.end_frame(stats, ledger.take());
        outcome.map(|()| stats)
    }
}
