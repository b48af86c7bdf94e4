use glam::{UVec2, uvec2};

use super::atlas::Atlas;
use super::backdrop::Backdrop;
use super::far_tiles::FarTiles;
use super::fog::Fog;
use super::pipeline::{self, Batch, DrawUniform, Geometry, Texture, Workshop};
use super::shapes::Shapes;
use super::sprites::Sprites;
use super::text::Glyphs;
use super::tiles::Tiles;
use super::{Canvas, Colour};
use crate::gpu::{GrowingBuffer, Uploader};
use crate::picture::mipmap::premultiply;
use crate::profile::Timer;
use crate::{Error, Gpu, GpuTimes, Stats};

/// Turns what is drawn on a [`Canvas`] into one render pass, for a window or for [`Offscreen`](crate::Offscreen).
pub struct Renderer {
    pub(super) uploader: Uploader,
    pub(super) atlas: Atlas,
    pub(super) tiles: Tiles,
    pub(super) far_tiles: FarTiles,
    pub(super) backdrop: Backdrop,
    pub(super) sprites: Sprites,
    pub(super) glyphs: Glyphs,
    pub(super) shapes: Shapes,
    pub(super) fog: Fog,
    /// Each with the corner and the size of the part of the target that it may touch.
    pub(super) batches: Vec<(Batch, [UVec2; 2])>,
    uniforms: Uniforms,
}

impl Renderer {
    /// A renderer for targets of this format. Use one that is not sRGB: colours are blended as they are stored.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let uniforms = Uniforms::new(gpu);
        let workshop = Workshop { gpu, format, uniform_layout: &uniforms.layout };
        let mut uploader = Uploader { gpu: gpu.clone(), bytes: 0 };
        let atlas = Atlas::new(gpu);
        Self {
            tiles: Tiles::new(&workshop, &mut uploader, &atlas),
            far_tiles: FarTiles::new(&workshop),
            backdrop: Backdrop::new(&workshop),
            sprites: Sprites::new(&workshop, &atlas),
            glyphs: Glyphs::default(),
            shapes: Shapes::new(&workshop),
            fog: Fog::new(&workshop),
            batches: Vec::new(),
            uploader,
            atlas,
            uniforms,
        }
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

    /// Builds, uploads and submits a frame. It does not wait for the GPU.
    pub fn draw(&mut self, target: &wgpu::TextureView, draw: impl FnOnce(&mut Canvas)) -> Result<Stats, Error> {
        self.draw_piece(target, size_of_target(target), UVec2::ZERO, draw)
    }

    /// Draws with a pass for each kind of layer, and waits for their times. `None` where there are no timestamps.
    pub fn draw_timed(
        &mut self,
        target: &wgpu::TextureView,
        draw: impl FnOnce(&mut Canvas),
    ) -> Result<Option<GpuTimes>, Error> {
        let size = size_of_target(target);
        let background = self.prepare(size, (UVec2::ZERO, size), draw)?;
        let mut timer = Timer::new(self.gpu());
        self.submit(target, background, timer.as_mut())?;
        timer.map(|timer| timer.read(self.gpu())).transpose()
    }

    /// Fills `target` with the part, from `start` on, of a canvas of `size`.
    pub(crate) fn draw_piece(
        &mut self,
        target: &wgpu::TextureView,
        size: UVec2,
        start: UVec2,
        draw: impl FnOnce(&mut Canvas),
    ) -> Result<Stats, Error> {
        let background = self.prepare(size, (start, size_of_target(target)), draw)?;
        self.submit(target, background, None)
    }

    fn prepare(&mut self, size: UVec2, piece: (UVec2, UVec2), draw: impl FnOnce(&mut Canvas)) -> Result<Colour, Error> {
        self.batches.clear();
        self.backdrop.begin_frame();
        self.atlas.free_dropped_sheets();
        self.tiles.free_dropped_layers();
        self.far_tiles.free_dropped_layers();
        self.sprites.begin_frame();
        self.glyphs.begin_frame(&mut self.atlas);
        self.shapes.begin_frame();
        self.fog.begin_frame();

        let mut canvas = Canvas::new(self, size, piece);
        draw(&mut canvas);
        let background = canvas.finish()?;
        self.backdrop.take_over(&self.uploader.gpu, &mut self.batches, &mut self.shapes, background);

        self.sprites.buffer.fill(&mut self.uploader, &self.sprites.instances);
        self.shapes.buffer.fill(&mut self.uploader, &self.shapes.instances);
        self.fog.buffer.fill(&mut self.uploader, &self.fog.runs);
        self.uniforms.fill(&mut self.uploader, &self.batches);
        Ok(background)
    }

    fn submit(
        &mut self,
        target: &wgpu::TextureView,
        background: Colour,
        mut timer: Option<&mut Timer>,
    ) -> Result<Stats, Error> {
        let mut stats = Stats { upload_bytes: std::mem::take(&mut self.uploader.bytes), ..Stats::default() };
        let [r, g, b, a] = premultiply(background.0).map(|channel| f64::from(channel) / 255.0);
        let mut load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        let timed = timer.is_some();
        let (kept, shown) = self.batches.split_at(self.backdrop.batch_count);
        let onto_backdrop = self.backdrop.target().filter(|_| !kept.is_empty()).map(|view| (view, kept));
        // An empty frame still has to be cleared.
        let onto_target =
            shown.chunk_by(|a, b| !timed || a.0.layer == b.0.layer).chain(shown.is_empty().then_some(shown));
        self.gpu().submit("frame", |encoder| {
            for (view, batches) in onto_backdrop.into_iter().chain(onto_target.map(|batches| (target, batches))) {
                let name = batches.first().filter(|_| timed).map_or("frame", |(batch, _)| batch.layer);
                let ops = wgpu::Operations {
                    load: if view == target {
                        std::mem::replace(&mut load, wgpu::LoadOp::Load)
                    } else {
                        wgpu::LoadOp::Load
                    },
                    store: wgpu::StoreOp::Store,
                };
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    label: Some(name),
                    color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                        view,
                        depth_slice: None,
                        resolve_target: None,
                        ops,
                    })],
                    timestamp_writes: timer.as_mut().and_then(|timer| timer.time_pass(name)),
                    ..Default::default()
                });
                for (batch, [corner, size]) in batches {
                    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
                    pass.set_bind_group(0, &self.uniforms.group, &[stats.draws * self.uniforms.stride]);
                    stats.instances += self.record(&mut pass, batch);
                    stats.draws += 1;
                }
            }
        });
        self.gpu().check().map(|()| stats)
    }

    /// Gives the number of quads.
    fn record(&self, pass: &mut wgpu::RenderPass, batch: &Batch) -> u64 {
        pass.set_pipeline(&batch.pipeline);
        match &batch.texture {
            Texture::None => {}
            Texture::Atlas { filtered } => pass.set_bind_group(1, self.atlas.group(*filtered), &[]),
            Texture::Own(group) => pass.set_bind_group(1, group, &[]),
        }
        let (instances, range) = match &batch.geometry {
            Geometry::TileRows(cells, chunks) => {
                pass.set_bind_group(2, chunks, &[]);
                pass.set_index_buffer(self.tiles.row_indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..6 * cells.x, 0, 0..cells.y);
                return cells.element_product().into();
            }
            Geometry::Quads(count) => (None, 0..*count),
            Geometry::Sprites(range) => (Some(&self.sprites.buffer), range.clone()),
            Geometry::Shapes(range) => (Some(&self.shapes.buffer), range.clone()),
            Geometry::FogRuns(range) => (Some(&self.fog.buffer), range.clone()),
        };
        if let Some(instances) = instances {
            pass.set_vertex_buffer(0, instances.buffer.slice(..));
        }
        pass.draw(0..4, range.clone());
        range.len() as u64
    }
}

fn size_of_target(target: &wgpu::TextureView) -> UVec2 {
    uvec2(target.texture().width(), target.texture().height())
}

/// A [`DrawUniform`] for each batch, in one buffer.
struct Uniforms {
    layout: wgpu::BindGroupLayout,
    buffer: GrowingBuffer,
    group: wgpu::BindGroup,
    stride: u32,
    bytes: Vec<u8>,
}

impl Uniforms {
    const SIZE: Option<wgpu::BufferSize> = wgpu::BufferSize::new(size_of::<DrawUniform>() as u64);

    fn new(gpu: &Gpu) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let binding = wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: Self::SIZE };
        let layout = pipeline::group_layout(gpu, "draws", wgpu::ShaderStages::VERTEX_FRAGMENT, &[binding]);
        let buffer = GrowingBuffer::new(gpu, "draws", wgpu::BufferUsages::UNIFORM);
        let stride =
            (size_of::<DrawUniform>() as u32).next_multiple_of(gpu.device.limits().min_uniform_buffer_offset_alignment);
        Self { group: Self::bind(gpu, &layout, &buffer.buffer), layout, buffer, stride, bytes: Vec::new() }
    }

    fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let binding = wgpu::BufferBinding { buffer, offset: 0, size: Self::SIZE };
        pipeline::group(gpu, "draws", layout, [wgpu::BindingResource::Buffer(binding)])
    }

    fn fill(&mut self, uploader: &mut Uploader, batches: &[(Batch, [UVec2; 2])]) {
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
