//! A scroll cache: the tile layers at the back of a frame, kept in a toroidal texture while they do not change.
//!
//! The world lies on whole pixels, so scrolling only moves their picture. The texture is a little larger than the
//! target and wraps round at its edges. A frame copies from it, and draws one run of the blocks that are about to come
//! into view.

use std::ops::Range;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::{Area, Cell, Grid};
use glam::{DVec2, IVec2, UVec2, Vec2};

use super::job::{TileJob, TileUniforms};
use super::{TileBatch, TileRenderer};
use crate::gpu::binding::TextureBinding;
use crate::gpu::{Gpu, texture_bytes, texture_descriptor, view_of};
use crate::render::layer::{Draw, LayerContext, Projection, Scissor, Shader, ShaderDescriptor, Variant};

/// The side of a block, in pixels.
const BLOCK: u32 = 64;
/// How far past the edges of the target it may draw.
pub(super) const BACKDROP_MARGIN: f32 = 3.0 * BLOCK as f32;
/// The farthest that the view may move in a frame, as a share of its size. Past that, little of the texture is of use.
const FASTEST: f32 = 0.25;
/// Filling the texture costs more than drawing a frame, so layers must have been still for this many frames.
const FRAMES_TO_KEEP: u32 = 4;
/// The frames that a layer must be still to join those that are cached, since that refills the texture. It also applies
/// after a cache that was given up too soon to pay.
const FRAMES_TO_JOIN: u32 = 60;

/// A layer's job, and where its origin is from that of the first layer.
type Key = (TileJob, DVec2);

pub(super) struct Backdrop {
    copy_shader: Shader,
    clear_shader: Shader,
    binding: TextureBinding,
    /// The frame's first layers so far, each with the number of draws up to its end.
    offered: Vec<(Key, usize)>,
    view: Option<(Projection, Scissor)>,
    /// The last frame's layers, with how many frames each has been the same.
    last_offered: Vec<(Key, u32)>,
    last_view: Option<(Projection, Colour)>,
    kept: Option<Kept>,
    /// For how many frames the texture has been in use, or was when it was last given up.
    frames_used: Option<u32>,
}

struct Kept {
    target: wgpu::TextureView,
    group: wgpu::BindGroup,
    /// How many layers are in it. With 0, it holds nothing.
    layers: usize,
    /// Which block each part of the texture holds, counted from `origin`.
    blocks: Grid<Option<Cell>>,
    /// The first layer's origin on the target, at which the texture's corner was the target's.
    origin: DVec2,
}

const CLEAR: Variant = Variant { prefix: "clear_", ..Variant::OPAQUE };

impl Backdrop {
    pub(super) fn new(context: &mut LayerContext) -> Self {
        let binding = TextureBinding::colour(context.gpu(), "backdrop");
        let mut copy_shader = Shader::new(ShaderDescriptor::built_in(fogline_shaders::BACKDROP).group(&binding.layout));
        let mut clear_shader = Shader::new(ShaderDescriptor::built_in(fogline_shaders::BACKDROP));
        if context.keeps_backdrop {
            copy_shader.warm_up(context, Variant::OPAQUE);
            clear_shader.warm_up(context, CLEAR);
        }
        let (offered, view, last_offered, last_view, kept, frames_used) = Default::default();
        Self { copy_shader, clear_shader, binding, offered, view, last_offered, last_view, kept, frames_used }
    }

    pub(super) fn begin_frame(&mut self) {
        self.offered.clear();
        self.view = None;
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        self.target().map_or(0, |view| texture_bytes(view.texture()))
    }

    pub(super) fn target(&self) -> Option<&wgpu::TextureView> {
        self.kept.as_ref().map(|kept| &kept.target)
    }

    /// Notes a layer that has just queued these of the frame's `draws`, if only such layers are behind it.
    pub(super) fn offer(&mut self, job: TileJob, projection: Projection, scissor: Scissor, draws: Range<usize>) {
        let (first, first_scissor) = *self.view.get_or_insert((projection, scissor));
        // A refused layer that is out of view has no draw, so those after it still follow, until it comes into view.
        let follows = draws.start == self.offered.last().map_or(0, |&(_, end)| end);
        let is_still = job.milliseconds.is_none() && projection.turn.is_none();
        if follows && is_still && (projection.zoom, scissor) == (first.zoom, first_scissor) {
            self.offered.push(((job, projection.origin - first.origin), draws.end));
        }
    }

    /// Replaces the draws of the still layers with a copy from the texture. Returns those that bring it up to date.
    pub(super) fn replace_draws(
        &mut self,
        context: &mut LayerContext,
        draws: &mut [Draw<TileRenderer>],
    ) -> Result<Vec<Draw<TileRenderer>>, Error> {
        let Some(background) = context.frame.background else { return Ok(Vec::new()) };
        let still = self.still_layers(background);
        let layers = &self.offered[..still];
        let replaced = &mut draws[..layers.last().map_or(0, |&(_, end)| end)];
        let (Some((view, scissor)), [first, rest @ ..]) = (self.view, replaced) else {
            self.kept.iter_mut().for_each(|kept| kept.layers = 0);
            return Ok(Vec::new());
        };
        // The blocks in view, wherever it lies, and a ring around them.
        let block_count = (view.target_size.as_uvec2() + BLOCK - 1) / BLOCK + 3;
        let grid_size = block_count * BLOCK;
        if grid_size.max_element() > context.gpu().max_texture_side() {
            return Ok(Vec::new());
        }
        let copy = self.copy_shader.pipeline(context, Variant::OPAQUE)?;
        let clear = self.clear_shader.pipeline(context, CLEAR)?;
        self.kept.take_if(|kept| kept.blocks.size() != block_count);
        let kept =
            self.kept.get_or_insert_with(|| Kept::new(context.gpu(), &self.binding, context.format, block_count));
        self.frames_used =
            Some(self.frames_used.filter(|_| kept.layers > 0).map_or(0, |frames| frames.saturating_add(1)));

        let mut refill = Vec::new();
        for run in kept.runs_to_draw(view, layers.len()) {
            let (corner, size) = (kept.place_of(run.first).coordinates().as_uvec2() * BLOCK, run.size * BLOCK);
            // Each layer is culled to the run alone, and then moved to the run's place in the texture.
            let origin = kept.origin - run.first.coordinates().as_dvec2() * f64::from(BLOCK);
            let tiles = layers.iter().filter_map(|((job, offset), _)| {
                job.cull_and_draw(context, Projection { origin: origin + offset, target_size: size.as_vec2(), ..view })
            });
            let uniforms = TileUniforms { tint: background.0, ..Default::default() };
            let cleared = context.draw(clear.clone(), 1, uniforms, TileBatch::Quads(None));
            for mut draw in [cleared].into_iter().chain(tiles) {
                draw.uniforms.origin += corner.as_vec2();
                draw.projection = Projection { target_size: grid_size.as_vec2(), ..view };
                draw.scissor = Scissor { corner, size };
                refill.push(draw);
            }
        }
        let uniforms = TileUniforms {
            first_cell: kept.corner(view).rem_euclid(grid_size.as_ivec2()),
            grid_size,
            ..Default::default()
        };
        let batch = TileBatch::Quads(Some(kept.group.clone()));
        *first = Draw { projection: view, scissor, ..context.draw(copy, 4, uniforms, batch) };
        rest.iter_mut().for_each(|draw| draw.instances = 0);
        Ok(refill)
    }

    /// How many of the offered layers to keep in this frame.
    fn still_layers(&mut self, background: Colour) -> usize {
        let now = self.view.map(|(projection, _)| (projection, background));
        let is_steady =
            now.zip(std::mem::replace(&mut self.last_view, now)).is_some_and(|((now, colour), (last, last_colour))| {
                (now.zoom, now.target_size, colour) == (last.zoom, last.target_size, last_colour)
                    && (now.origin - last.origin)
                        .abs()
                        .as_vec2()
                        .cmple((now.target_size * FASTEST).max(Vec2::splat(BLOCK as f32)))
                        .all()
            });
        let same =
            self.offered.iter().zip(&self.last_offered).take_while(|(now, last)| is_steady && now.0 == last.0).count();
        self.last_offered.truncate(same);
        self.last_offered.iter_mut().for_each(|(_, age)| *age = age.saturating_add(1));
        self.last_offered.extend(self.offered[same..].iter().map(|(key, _)| (key.clone(), 0)));

        let older_than = |frames| self.last_offered.iter().take_while(|&&(_, age)| age >= frames).count();
        match self.kept.as_ref().map_or(0, |kept| kept.layers) {
            0 if self.frames_used.is_some_and(|frames| frames < FRAMES_TO_KEEP) => older_than(FRAMES_TO_JOIN),
            0 => older_than(FRAMES_TO_KEEP),
            kept => older_than(FRAMES_TO_JOIN).max(kept.min(same)),
        }
    }
}

impl Kept {
    fn new(gpu: &Gpu, binding: &TextureBinding, format: wgpu::TextureFormat, blocks: UVec2) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture =
            gpu.device.create_texture(&texture_descriptor("backdrop", format, (blocks * BLOCK).extend(1), 1, usage));
        let (target, group) = (view_of(&texture, "backdrop"), binding.bind(gpu, &texture, false));
        Self { target, group, layers: 0, blocks: Grid::filled(blocks, None), origin: DVec2::ZERO }
    }

    /// The target's top left pixel, counted from `origin`.
    fn corner(&self, view: Projection) -> IVec2 {
        (self.origin - view.origin).as_ivec2()
    }

    fn place_of(&self, block: Cell) -> Cell {
        block.coordinates().rem_euclid(self.blocks.size().as_ivec2()).into()
    }

    /// The areas of blocks to draw in this frame, which from now on count as held. None of them wraps round.
    fn runs_to_draw(&mut self, view: Projection, layers: usize) -> Vec<Area> {
        if std::mem::replace(&mut self.layers, layers) != layers || self.corner(view).abs().max_element() > 1 << 28 {
            self.origin = view.origin + f64::from(BLOCK);
            self.blocks = Grid::from_fn(self.blocks.size(), Some);
            return vec![self.blocks.size().into()];
        }
        let shown = Area { first: self.corner(view).into(), size: view.target_size.as_uvec2() }.in_blocks(BLOCK);
        let wanted = Area::spanning(shown.first.offset(-1, -1), shown.last().offset(1, 1));
        let mut runs = Vec::new();
        loop {
            let is_missing =
                |block: &Cell| wanted.contains(*block) && self.blocks[self.place_of(*block)] != Some(*block);
            // All that is in view, and otherwise one run, which spreads the work evenly over the frames.
            let next =
                shown.cells().find(is_missing).or_else(|| wanted.cells().find(is_missing).filter(|_| runs.is_empty()));
            let Some(first) = next else { return runs };
            let run = |step: IVec2| {
                let later = (1..).map(|count| Cell::from(first.coordinates() + step * count));
                let unbroken =
                    later.take_while(|block| is_missing(block) && self.place_of(*block).coordinates().dot(step) != 0);
                Area::spanning(first, unbroken.last().unwrap_or(first))
            };
            let run = std::cmp::max_by_key(run(IVec2::X), run(IVec2::Y), |run| run.size.element_product());
            for block in run.cells() {
                let place = self.place_of(block);
                self.blocks[place] = Some(block);
            }
            runs.push(run);
        }
    }
}
