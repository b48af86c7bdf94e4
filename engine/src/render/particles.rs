//! Particles, which the vertex shader moves. A frame sends a record for each emitter in view, and a few blocks of particles
//! for each, however many those hold.

use std::ops::Range;

use fogline_map::error::Error;
use fogline_map::light::Lighting;
use fogline_map::map::Cell;
use fogline_map::particles::{Cohort, Emitter, ParticleStyle};
use fogline_map::rect::Rect;
use fogline_map::sight::FogLayer;
use glam::{IVec2, Vec2, Vec3, Vec4};

use super::Sprite;
use super::atlas::{AtlasGroups, Region};
use super::layer::{Draw, LayerContext, LayerRenderer, Passes, Projection, Shader, ShaderDescriptor, Variant};
use super::sprites::placeholder;
use crate::gpu::binding::TextureBinding;
use crate::gpu::{DataTexture, GrowingBuffer};

/// Mirrored in particles.wgsl.
const TABLE_WIDTH: u32 = 1024;
const MOST_TEXELS: usize = 2048 * TABLE_WIDTH as usize;
const MOST_PARTICLES: u64 = 1 << 24;
/// The most particles in a block, whose vertices then fit 16-bit indices.
const LARGEST_BLOCK: u32 = 4096;
/// A box that is larger than this, in world pixels, is cut into patches, and only those in view are drawn.
const PATCH: f32 = 512.0;
const MOST_PATCHES: u64 = 1 << 16;

/// The texels of an emitter, as `moved` in particles.wgsl reads them. Its frames follow.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Record {
    life_and_speed: [f32; 4],
    aim_and_gravity: [f32; 4],
    drag_sway_and_spin: [f32; 4],
    sizes: [f32; 4],
    colours: [[u8; 4]; 4],
    sides: [Vec2; 2],
    /// Of the sizes, the colours and the frames.
    counts: [u32; 4],
    seed_and_flags: [u32; 4],
}

/// Mirrors `Block` in particles.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Block {
    record: u32,
    seed: u32,
    first: u32,
    end: u32,
    per_beat: u32,
    start: Vec3,
    step: Vec3,
    opacity: f32,
}

/// A cohort in view, with what fog needs to know of it.
struct Shown {
    whole: Block,
    blocks: Range<usize>,
    is_landmark: bool,
    /// The canvas's, until fog has been drawn under it. Fog does not hide weather, which has none.
    view: Option<Projection>,
}

pub(crate) struct ParticleBatch {
    first_block: usize,
    block_size: u32,
}

pub(crate) struct ParticleRenderer {
    /// Without a lightmap, and with one.
    shaders: [Shader; 2],
    atlas: AtlasGroups,
    records: Vec<[u32; 4]>,
    table: DataTexture,
    shown: Vec<Shown>,
    /// How many of those are in draws, and whether any of the rest has frames.
    drawn: usize,
    has_pictures: bool,
    particles: u64,
    blocks: Vec<Block>,
    buffer: GrowingBuffer,
    indices: wgpu::Buffer,
}

impl LayerRenderer for ParticleRenderer {
    const NAME: &'static str = "particles";
    /// With the parallax and the tint of its layer.
    type Input<'a> = (&'a Emitter, Projection, Vec4);
    type Uniforms = ();
    type Batch = ParticleBatch;

    fn new(context: &mut LayerContext) -> Self {
        let binding = TextureBinding::new(
            context.gpu(),
            "emitters",
            wgpu::TextureSampleType::Uint,
            wgpu::TextureViewDimension::D2,
        );
        let descriptor = || {
            ShaderDescriptor::built_in(fogline_shaders::PARTICLES)
                .group(&context.atlas.binding.layout)
                .group(&binding.layout)
                .topology(wgpu::PrimitiveTopology::TriangleList)
                .instances(&wgpu::vertex_attr_array![0 => Uint32x2, 1 => Uint32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32])
        };
        let mut shaders = [descriptor(), descriptor().lit().vertex("lit_vertex")].map(Shader::new);
        for shader in &mut shaders {
            for has_pictures in [false, true] {
                shader.warm_up(context, Variant { flags: &[("PICTURES", has_pictures)], ..Variant::BLENDED });
            }
        }
        let indices: Vec<_> =
            (0..LARGEST_BLOCK as u16).map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        Self {
            shaders,
            atlas: context.atlas.groups.clone(),
            records: Vec::new(),
            table: DataTexture::new(context.gpu(), &binding, wgpu::TextureFormat::Rgba32Uint, TABLE_WIDTH),
            shown: Vec::new(),
            drawn: 0,
            has_pictures: false,
            particles: 0,
            blocks: Vec::new(),
            buffer: GrowingBuffer::new(context.gpu(), "particles"),
            indices: context.uploader.new_buffer("quads", wgpu::BufferUsages::INDEX, &indices),
        }
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.records.clear();
        self.shown.clear();
        self.blocks.clear();
        (self.drawn, self.particles) = (0, 0);
    }

    fn queue(
        &mut self,
        context: &mut LayerContext,
        (emitter, projection, tint): Self::Input<'_>,
    ) -> Result<Option<Draw<Self>>, Error> {
        let (style, view, first) = (&emitter.style, context.projection(), self.shown.len());
        let patches = if style.is_elliptic || !emitter.is_steady() {
            Vec2::ONE
        } else {
            (style.area / PATCH).ceil().max(Vec2::ONE)
        };
        let (patch, reach, visible) =
            (style.area / patches, reach_of(style, emitter.longest_life() as f32), projection.visible());
        // Particles that start outside this never come into view.
        let feeding = Rect { min: visible.min - reach.max, max: visible.max - reach.min };
        let to_box = style.axes.inverse();
        for cohort in emitter.cohorts(context.time(), patches.as_dvec2().element_product().recip()) {
            let Cohort { count, per_beat, first: seed, age, interval, origin, step } = cohort;
            let way = step * (count / u64::from(per_beat)) as f32;
            // The same in the box's own axes, from its corner.
            let corner = origin - style.axes * style.area / 2.0;
            let middle = to_box * (feeding.centre() - corner - way / 2.0);
            let half = to_box.abs() * (feeding.size() + way.abs()) / 2.0;
            let (low, high) = (middle - half, middle + half);
            if !(low.cmple(style.area) & high.cmpge(Vec2::ZERO)).all() {
                continue;
            }
            let [low, high] = [low, high].map(|at| (at / patch).as_ivec2().clamp(IVec2::ZERO, patches.as_ivec2() - 1));
            let in_view = (high - low + 1).as_u64vec2().element_product();
            self.particles = self.particles.saturating_add(count.saturating_mul(in_view));
            if self.particles > MOST_PARTICLES || in_view > MOST_PATCHES {
                return Err(Error::Size(format!(
                    "the emitters in view are past the limit of {MOST_PARTICLES} particles, or {MOST_PATCHES} patches for one"
                )));
            }
            for cell in Cell::block(low.into(), high.into()) {
                let origin = corner + style.axes * (cell.centre() * patch);
                let whole = Block {
                    record: self.records.len() as u32,
                    seed: seed.wrapping_add(
                        (cell.x as u32).wrapping_mul(0x9e37_79b9) ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b),
                    ),
                    first: 0,
                    end: count as u32,
                    per_beat,
                    start: projection.to_target(origin).extend(age),
                    step: (step * projection.zoom).extend(-interval),
                    opacity: 1.0,
                };
                let view = Some(view).filter(|_| patches == Vec2::ONE);
                self.shown.push(Shown { whole, blocks: 0..0, is_landmark: style.is_landmark, view });
            }
        }
        if self.shown.len() > first {
            self.add_record(context, style, patch, tint)?;
        }
        Ok(None)
    }

    fn may_split(&self, _: &Self::Input<'_>) -> bool {
        true
    }

    fn end_batch(&mut self, context: &mut LayerContext, draws: &mut Vec<Draw<Self>>) -> Result<(), Error> {
        let (first, first_block) = (std::mem::replace(&mut self.drawn, self.shown.len()), self.blocks.len());
        let (batch, flags) = (&mut self.shown[first..], [("PICTURES", std::mem::take(&mut self.has_pictures))]);
        // Every block has as many vertices. At this size, those that are left over are at most a quarter of all.
        let Some(mean) = batch.iter().map(|shown| shown.whole.end).sum::<u32>().checked_div(batch.len() as u32) else {
            return Ok(());
        };
        let block_size = (mean / 4 + 1).min(LARGEST_BLOCK);
        for Shown { whole, blocks, .. } in batch {
            let start = self.blocks.len();
            self.blocks.extend((0..whole.end).step_by(block_size as usize).map(|first| Block {
                first,
                end: whole.end.min(first + block_size),
                ..*whole
            }));
            *blocks = start..self.blocks.len();
        }
        let blend = context.frame.blend;
        let lightmap = context.frame.lightmap(blend).filter(|_| context.frame.lighting != Lighting::Off);
        let variant = Variant { flags: &flags, blend: Some(blend), ..Variant::BLENDED };
        let pipeline = self.shaders[usize::from(lightmap.is_some())].pipeline(context, variant)?;
        let quads = (self.blocks.len() - first_block) as u32 * block_size;
        draws.push(Draw { lightmap, ..context.draw(pipeline, quads, (), ParticleBatch { first_block, block_size }) });
        Ok(())
    }

    fn prepare(&mut self, context: &mut LayerContext, _: &mut Passes, _: &mut [Draw<Self>]) -> Result<(), Error> {
        self.atlas = context.atlas.groups.clone();
        self.table.fill(&mut context.uploader, &mut self.records);
        self.buffer.fill(&mut context.uploader, &self.blocks);
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        let ParticleBatch { first_block, block_size } = draw.batch;
        self.atlas.bind(pass, false);
        pass.set_bind_group(2, &self.table.group, &[]);
        self.buffer.bind(pass, (first_block * size_of::<Block>()) as u64);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..6 * block_size, 0, 0..draw.instances / block_size);
    }

    fn gpu_bytes(&self) -> u64 {
        self.table.gpu_bytes() + self.buffer.size() + self.indices.size()
    }
}

impl ParticleRenderer {
    /// Fades or drops the particles that came from out of sight, among those that have been drawn under this view.
    pub(crate) fn hide(&mut self, fog: &FogLayer, view: Projection) {
        for shown in &mut self.shown {
            if shown.view.take_if(|own| *own == view).is_none() {
                continue;
            }
            for block in &mut self.blocks[shown.blocks.clone()] {
                let exposure = |particle: u32| {
                    let origin = block.start + (particle / block.per_beat) as f32 * block.step;
                    fog.exposure(view.to_world(origin.truncate()).as_vec2(), shown.is_landmark)
                };
                block.opacity = exposure(block.first).min(exposure(block.end - 1));
            }
        }
    }

    fn add_record(
        &mut self,
        context: &mut LayerContext,
        style: &ParticleStyle,
        area: Vec2,
        tint: Vec4,
    ) -> Result<(), Error> {
        let ParticleStyle { life, speed, spin, gravity, sizes, colours, frames, .. } = style;
        let flags = [style.is_elliptic, style.is_square, style.adds, style.glows];
        let record = Record {
            life_and_speed: [life.start, life.end, speed.start, speed.end],
            aim_and_gravity: [style.direction % std::f32::consts::TAU, style.spread, gravity.x, gravity.y],
            drag_sway_and_spin: [style.drag, style.sway, spin.start, spin.end],
            sizes: std::array::from_fn(|stop| sizes.get(stop).copied().unwrap_or_default()),
            colours: std::array::from_fn(|stop| {
                colours.get(stop).map_or([0; 4], |colour| {
                    (Vec4::from(colour.0.map(f32::from)) * tint + 0.5).to_array().map(|channel| channel as u8)
                })
            }),
            sides: [style.axes.x_axis * area.x, style.axes.y_axis * area.y],
            seed_and_flags: [style.seed, flags.into_iter().rfold(0, |bits, flag| bits << 1 | u32::from(flag)), 0, 0],
            counts: [sizes.len(), colours.len(), frames.len(), 0].map(|count| count as u32),
        };
        self.records.extend_from_slice(bytemuck::cast_slice(&[record]));
        self.has_pictures |= !frames.is_empty();
        for (sheet, frame) in frames.iter() {
            let (sheet, sprite) = placeholder::if_missing(sheet, Sprite::new(*frame, Vec2::ZERO));
            let region = context.atlas.place(&mut context.uploader, sheet)?.frame(sprite.frame)[0];
            self.records.push(bytemuck::cast([region.with(Region::NEAREST, !context.frame.smooth), region]));
        }
        if self.records.len() > MOST_TEXELS {
            return Err(Error::Size(format!(
                "the emitters in view and their frames are past the limit of {MOST_TEXELS} texels"
            )));
        }
        Ok(())
    }
}

/// A box that holds any particle, measured from where it starts.
fn reach_of(style: &ParticleStyle, life: f32) -> Rect {
    // Drag only shortens the way, and no speed lasts longer than one over it.
    let coasting = life.min(style.drag.recip());
    let fall = style.gravity * life * coasting.min(life / 2.0);
    let tallness = style
        .frames
        .iter()
        .map(|(sheet, _)| sheet.frame_size().as_vec2())
        .fold(1.0, |most, size| (size.y / size.x).max(most));
    let size = style.sizes.iter().fold(2.0, |most, size| size.abs().max(most)) * tallness;
    let speed = style.speed.start.abs().max(style.speed.end.abs());
    Rect { min: fall.min(Vec2::ZERO), max: fall.max(Vec2::ZERO) }.grown(speed * coasting + style.sway.abs() + size)
}
