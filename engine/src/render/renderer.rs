use std::path::{Path, PathBuf};

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::files::FileError;
use fogline_map::picture::mipmap::premultiply;
use fogline_map::spans::{self, span};
use glam::{UVec2, uvec2};

use super::atlas::Atlas;
use super::backdrop::Backdrop;
use super::batch::{Batch, Clip, Geometry, Texture};
use super::effect::Effects;
use super::far_tiles::FarTiles;
use super::fog::Fog;
use super::pipeline::Pipelines;
use super::shapes::Shapes;
use super::small_tiles::SmallTiles;
use super::source::Sources;
use super::sprites::Sprites;
use super::text::Glyphs;
use super::tiles::Tiles;
use super::uniforms::Uniforms;
use super::{Canvas, DebugView};
use crate::gpu::{Gpu, Uploader};
use crate::timing::{Profiler, Stats};

/// Turns what is drawn on a [`Canvas`] into one render pass, for a window or for [`Offscreen`](crate::Offscreen).
///
/// In a loop and on a device of your own:
///
/// ```no_run
/// # use fogline_engine::{Gpu, Map, Renderer, wgpu};
/// # fn host(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue, target: &wgpu::TextureView, map: &Map)
/// # -> Result<(), fogline_engine::Error> {
/// let mut renderer = Renderer::new(&Gpu::shared(adapter, device, queue)?, wgpu::TextureFormat::Bgra8Unorm);
/// // In each frame, after your own passes have been submitted:
/// renderer.draw(target, |canvas| {
///     canvas.set_background(None);
///     canvas.map(map);
/// })?;
/// # Ok(()) }
/// ```
pub struct Renderer {
    pub(super) uploader: Uploader,
    pub(super) atlas: Atlas,
    pub(super) tiles: Tiles,
    pub(super) small_tiles: SmallTiles,
    pub(super) far_tiles: FarTiles,
    pub(super) backdrop: Backdrop,
    pub(super) sprites: Sprites,
    pub(super) glyphs: Glyphs,
    pub(super) shapes: Shapes,
    pub(super) fog: Fog,
    pub(super) batches: Vec<(Batch, Clip)>,
    pub(super) profiler: Profiler,
    pub(super) debug_view: DebugView,
    /// Of the frame that is being built.
    pub(super) stats: Stats,
    pub(super) effects: Effects,
    pub(super) pipelines: Pipelines,
    shaders: Option<PathBuf>,
    uniforms: Uniforms,
}

impl Renderer {
    /// A renderer for targets of this format. Use one that is not sRGB: colours are blended as they are stored.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let uniforms = Uniforms::new(gpu);
        let mut pipelines = Pipelines::new(gpu, format, uniforms.layout.clone());
        let mut uploader = Uploader { gpu: gpu.clone(), bytes: 0 };
        let atlas = Atlas::new(gpu);
        let tiles = Tiles::new(&mut pipelines, &mut uploader, &atlas);
        Self {
            small_tiles: SmallTiles::new(&mut pipelines, &atlas, &tiles),
            far_tiles: FarTiles::new(&mut pipelines),
            backdrop: Backdrop::new(&mut pipelines),
            sprites: Sprites::new(&mut pipelines, &atlas),
            glyphs: Glyphs::default(),
            shapes: Shapes::new(&mut pipelines),
            fog: Fog::new(&mut pipelines),
            effects: Effects::new(&pipelines),
            shaders: None,
            batches: Vec::new(),
            profiler: Profiler::new(gpu),
            debug_view: DebugView::default(),
            stats: Stats::default(),
            tiles,
            uploader,
            atlas,
            pipelines,
            uniforms,
        }
    }

    /// Goes on with another device, as after [`Error::DeviceLost`]. Its settings stay, and whatever is drawn next is
    /// uploaded again from the values that the game holds.
    pub fn move_to(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) {
        let old = std::mem::replace(self, Self::new(gpu, format));
        if old.backdrop.is_on != old.gpu().is_software() {
            self.keep_backdrop(old.backdrop.is_on);
        }
        self.debug_view = old.debug_view;
        self.profiler.take_over(&old.profiler);
        old.shaders.into_iter().for_each(|folder| self.load_shaders(folder));
    }

    pub(crate) fn format(&self) -> wgpu::TextureFormat {
        self.pipelines.format
    }

    /// The device that it draws with.
    pub fn gpu(&self) -> &Gpu {
        &self.uploader.gpu
    }

    /// Chooses whether the tile layers at the back of a frame are kept in a texture while they do not change, so that
    /// scrolling draws only what comes into view. The picture is the same. It is on for software drivers, where it
    /// saves most of their time, and off for GPUs, where it has not been measured.
    pub fn keep_backdrop(&mut self, keep: bool) {
        self.backdrop.is_on = keep;
    }

    /// What its frames cost.
    pub fn profiler(&mut self) -> &mut Profiler {
        &mut self.profiler
    }

    /// Shows how later frames are made, or with [`DebugView::Off`] the frames themselves.
    pub fn set_debug_view(&mut self, view: DebugView) {
        self.debug_view = view;
    }

    /// Draws with the WGSL files in `folder` from now on, and with the built-in ones for any that it lacks. A shader
    /// that is broken stays as it was, and [`shader_fault`](Self::shader_fault) says why.
    pub fn load_shaders(&mut self, folder: impl AsRef<Path>) {
        match Sources::read(folder.as_ref()) {
            Ok(sources) => self.pipelines.reload(&sources),
            Err(fault) => self.pipelines.fault = Some(fault),
        }
        self.shaders = Some(folder.as_ref().into());
        self.backdrop.forget();
    }

    /// What is wrong with the shaders that were loaded last. Some faults show only when a frame needs that part.
    pub fn shader_fault(&self) -> Option<&FileError> {
        self.pipelines.fault.as_ref()
    }

    /// Builds, uploads and submits a frame. It does not wait for the GPU.
    pub fn draw(&mut self, target: &wgpu::TextureView, draw: impl FnOnce(&mut Canvas)) -> Result<Stats, Error> {
        self.draw_piece(target, size_of_target(target), UVec2::ZERO, draw)
    }

    /// Fills `target` with the part, from `start` on, of a canvas of `size`.
    pub(crate) fn draw_piece(
        &mut self,
        target: &wgpu::TextureView,
        size: UVec2,
        start: UVec2,
        draw: impl FnOnce(&mut Canvas),
    ) -> Result<Stats, Error> {
        let built = self.build(size, (start, size_of_target(target)), draw);
        let background = built.map_err(|error| self.gpu().check().err().unwrap_or(error))?;
        self.upload();
        let submitted = self.submit(target, background);
        self.profiler.end_frame(self.stats);
        submitted.map(|()| self.stats)
    }

    fn build(
        &mut self,
        size: UVec2,
        piece: (UVec2, UVec2),
        draw: impl FnOnce(&mut Canvas),
    ) -> Result<Option<Colour>, Error> {
        let _span = span(spans::BATCHING);
        self.stats = Stats::default();
        self.batches.clear();
        self.backdrop.begin_frame();
        self.atlas.free_dropped_sheets(&self.uploader.gpu);
        self.tiles.free_dropped_layers();
        self.far_tiles.free_dropped_layers();
        self.effects.free_dropped(&mut self.pipelines);
        self.sprites.begin_frame();
        self.glyphs.begin_frame(&mut self.atlas);
        self.shapes.begin_frame();
        self.fog.begin_frame();

        let mut canvas = Canvas::new(self, size, piece);
        draw(&mut canvas);
        let background = canvas.finish()?;
        if let Some(background) = background {
            self.backdrop.take_over(&self.uploader.gpu, &mut self.batches, &mut self.shapes, background);
        }
        for (batch, _) in &mut self.batches {
            batch.variant.overdraw = self.debug_view == DebugView::Overdraw && batch.layer != crate::timing::OVERLAY;
            self.pipelines.prepare(batch.shader, batch.variant);
        }
        Ok(if self.debug_view == DebugView::Overdraw { Some(Colour::BLACK) } else { background })
    }

    fn upload(&mut self) {
        let _span = span(spans::UPLOAD);
        self.sprites.upload(&mut self.uploader);
        self.shapes.buffer.fill(&mut self.uploader, &self.shapes.instances);
        self.fog.buffer.fill(&mut self.uploader, &self.fog.runs);
        self.uniforms.fill(&mut self.uploader, &self.batches);
        self.stats.upload_bytes = std::mem::take(&mut self.uploader.bytes);
        self.stats.gpu_bytes = self.gpu_bytes();
        // What the profiler shows is the cost of the game's frame, not of its own panel.
        for (batch, _) in &self.batches {
            let (instances, bytes) = self.cost_of(&batch.geometry);
            if batch.layer == crate::timing::OVERLAY {
                self.stats.upload_bytes -= bytes + u64::from(self.uniforms.stride).min(self.stats.upload_bytes - bytes);
            } else {
                self.stats.draws += 1;
                self.stats.instances += instances;
            }
        }
    }

    /// A draw's quads, and the bytes that were uploaded for them.
    fn cost_of(&self, geometry: &Geometry) -> (u64, u64) {
        let (quads, bytes_each) = match geometry {
            Geometry::Quads(count) | Geometry::Chunks(count, _) => (*count as usize, 0),
            Geometry::TileRows(cells, _) => (cells.element_product() as usize, 0),
            Geometry::Sprites(range) => (range.len(), size_of_val(&self.sprites.instances[0])),
            Geometry::Shapes(range) => (range.len(), size_of_val(&self.shapes.instances[0])),
            // The panel has none of these.
            Geometry::PlainSprites(range) | Geometry::FogRuns(range) => (range.len(), 0),
        };
        (quads as u64, (quads * bytes_each) as u64)
    }

    fn gpu_bytes(&self) -> u64 {
        let layers =
            self.tiles.gpu_bytes() + self.far_tiles.gpu_bytes() + self.backdrop.gpu_bytes() + self.fog.gpu_bytes();
        let instances =
            self.sprites.gpu_bytes() + self.shapes.buffer.buffer.size() + self.uniforms.buffer.buffer.size();
        layers + instances + self.effects.gpu_bytes() + crate::gpu::texture_bytes(&self.atlas.texture)
    }

    fn submit(&mut self, target: &wgpu::TextureView, background: Option<Colour>) -> Result<(), Error> {
        let _span = span(spans::SUBMIT);
        let clear = background.map(|colour| premultiply(colour.0).map(|channel| f64::from(channel) / 255.0));
        let mut load = clear.map_or(wgpu::LoadOp::Load, |[r, g, b, a]| wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        let mut timer = self.profiler.take_timer();
        let is_timed = timer.is_some();
        let (kept, shown) = self.batches.split_at(self.backdrop.batch_count);
        let onto_backdrop = self.backdrop.target().filter(|_| !kept.is_empty()).map(|view| (view, kept));
        // An empty frame still has to be cleared.
        let onto_target =
            shown.chunk_by(|a, b| !is_timed || a.0.layer == b.0.layer).chain(shown.is_empty().then_some(shown));
        let mut uniform_offsets = (0..).step_by(self.uniforms.stride as usize);
        self.gpu().submit("frame", |encoder| {
            for (view, batches) in onto_backdrop.into_iter().chain(onto_target.map(|batches| (target, batches))) {
                let (name, load) = match view == target {
                    true => ("frame", std::mem::replace(&mut load, wgpu::LoadOp::Load)),
                    false => ("backdrop", wgpu::LoadOp::Load),
                };
                let name = batches.first().filter(|_| is_timed).map_or(name, |(batch, _)| batch.layer);
                let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
                let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
                let descriptor = wgpu::RenderPassDescriptor {
                    label: Some(name),
                    color_attachments: &[Some(attachment)],
                    ..Default::default()
                };
                let mut record = |pass: &mut wgpu::RenderPass| {
                    for ((batch, [corner, size]), offset) in batches.iter().zip(&mut uniform_offsets) {
                        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
                        pass.set_bind_group(0, &self.uniforms.group, &[offset]);
                        self.record(pass, batch);
                    }
                };
                match &mut timer {
                    Some(timer) => timer.time_pass(name, encoder, descriptor, record),
                    None => record(&mut encoder.begin_render_pass(&descriptor)),
                }
            }
            timer.iter_mut().for_each(|timer| timer.resolve(encoder));
        });
        self.profiler.return_timer(timer);
        self.gpu().check()
    }

    fn record(&self, pass: &mut wgpu::RenderPass, batch: &Batch) {
        pass.set_pipeline(self.pipelines.get(batch.shader, batch.variant).expect("it was prepared with the frame"));
        match &batch.texture {
            Texture::None => {}
            Texture::Atlas { filtered } => pass.set_bind_group(1, self.atlas.group(*filtered), &[]),
            Texture::Own(group) => pass.set_bind_group(1, group, &[]),
        }
        let (instances, range) = match &batch.geometry {
            Geometry::TileRows(cells, chunks) => {
                pass.set_bind_group(2, chunks, &[]);
                pass.set_index_buffer(self.tiles.row_indices.slice(..), wgpu::IndexFormat::Uint32);
                return pass.draw_indexed(0..6 * cells.x, 0, 0..cells.y);
            }
            Geometry::Chunks(count, chunks) => {
                pass.set_bind_group(2, chunks, &[]);
                (None, 0..*count)
            }
            Geometry::Quads(count) => (None, 0..*count),
            Geometry::Sprites(range) => (Some(&self.sprites.buffer), range.clone()),
            Geometry::PlainSprites(range) => (Some(&self.sprites.plain.buffer), range.clone()),
            Geometry::Shapes(range) => (Some(&self.shapes.buffer), range.clone()),
            Geometry::FogRuns(range) => (Some(&self.fog.buffer), range.clone()),
        };
        if let Some(instances) = instances {
            pass.set_vertex_buffer(0, instances.buffer.slice(..));
        }
        pass.draw(0..4, range);
    }
}

fn size_of_target(target: &wgpu::TextureView) -> UVec2 {
    uvec2(target.texture().width(), target.texture().height())
}
