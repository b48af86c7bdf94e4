//! The tile layers at the back of a frame, kept in a texture for as long as they do not change.
//!
//! The world lies on whole pixels, so scrolling only moves their picture. The texture is a little larger than the
//! target and wraps round at its edges. A frame copies from it, and draws one run of the blocks that are about to come
//! into view.

use std::ops::Range;

use fogline_map::colour::Colour;
use fogline_map::map::{Area, Cell, Grid};
use glam::{DVec2, IVec2, UVec2, Vec2};

use super::Paint;
use super::batch::{Batch, Clip, DrawUniform, Geometry, Texture};
use super::binding::TextureBinding;
use super::pipeline::{Pipelines, Program, Shader, Variant};
use super::shapes::Shapes;
use super::tile_job::TileJob;
use super::view::Projection;
use crate::gpu::{Gpu, texture_bytes, texture_descriptor, view_of};

/// The side of a block, in pixels.
const BLOCK: u32 = 64;
/// How far past the edges of the target it may draw.
pub(super) const BACKDROP_MARGIN: f32 = 3.0 * BLOCK as f32;
/// The farthest that the view may move in a frame, as a share of its size. Past that, little of the texture is of use.
const FASTEST: f32 = 0.25;
/// Filling the texture costs more than drawing a frame, so layers must have been still for this many frames.
const FRAMES_TO_KEEP: u32 = 4;
/// And for this many to join those that are kept, since that fills it again, or after a filling that did not pay.
const FRAMES_TO_JOIN: u32 = 60;

/// A layer's job, and where its origin is from that of the first layer.
type Key = (TileJob, DVec2);

pub(super) struct Backdrop {
    pub(super) is_on: bool,
    /// How many of the frame's batches, from the first, go to the texture.
    pub(super) batch_count: usize,
    shader: Shader,
    binding: TextureBinding,
    format: wgpu::TextureFormat,
    /// The frame's first layers so far, each with the number of batches up to its end.
    offered: Vec<(Key, usize)>,
    view: Option<(Projection, Clip)>,
    /// Those of the last frame, with how many frames they have been the same.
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

impl Backdrop {
    pub(super) fn new(pipelines: &mut Pipelines) -> Self {
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let binding = TextureBinding::new(&pipelines.gpu, "backdrop", sample_type, wgpu::TextureViewDimension::D2);
        let (is_on, format) = (pipelines.gpu.is_software(), pipelines.format);
        let program = Program::new("backdrop", fogline_shaders::BACKDROP, &[&binding.layout]);
        let shader = pipelines.add(program, is_on.then_some(Variant::OPAQUE));
        let (batch_count, offered, view, last_offered, last_view, kept, frames_used) = Default::default();
        Self { is_on, batch_count, shader, binding, format, offered, view, last_offered, last_view, kept, frames_used }
    }

    pub(super) fn begin_frame(&mut self) {
        self.offered.clear();
        (self.view, self.batch_count) = (None, 0);
    }

    /// For when the same jobs would give another picture.
    pub(super) fn forget(&mut self) {
        self.kept = None;
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        self.target().map_or(0, |view| texture_bytes(view.texture()))
    }

    pub(super) fn target(&self) -> Option<&wgpu::TextureView> {
        self.kept.as_ref().map(|kept| &kept.target)
    }

    /// Notes a layer that has just added these `batches`, if only such layers are behind it.
    pub(super) fn offer(&mut self, job: TileJob, projection: Projection, clip: Clip, batches: Range<usize>) {
        let (first, first_clip) = *self.view.get_or_insert((projection, clip));
        let follows = batches.start == self.offered.last().map_or(0, |&(_, end)| end);
        // A layer that is refused while it is out of view adds no batch. When it shows, those after it no longer follow.
        let is_still = job.clock.is_none() && projection.turn.is_none();
        if self.is_on && follows && is_still && (projection.zoom, clip) == (first.zoom, first_clip) {
            self.offered.push(((job, projection.origin - first.origin), batches.end));
        }
    }

    /// Replaces the batches of the layers that are still with a copy from the texture.
    pub(super) fn take_over(
        &mut self,
        gpu: &Gpu,
        batches: &mut Vec<(Batch, Clip)>,
        shapes: &mut Shapes,
        background: Colour,
    ) {
        let layers = self.still_layers(background);
        let Some((view, clip)) = self.view.filter(|_| layers > 0) else {
            return self.kept.iter_mut().for_each(|kept| kept.layers = 0);
        };
        // The blocks in view, wherever it lies, and a ring around them.
        let block_count = (view.target_size.as_uvec2() + BLOCK - 1) / BLOCK + 3;
        if block_count.max_element() * BLOCK > gpu.max_texture_side() {
            return;
        }
        self.kept.take_if(|kept| kept.blocks.size() != block_count);
        let kept = self.kept.get_or_insert_with(|| Kept::new(gpu, &self.binding, self.format, block_count));
        self.frames_used =
            Some(self.frames_used.filter(|_| kept.layers > 0).map_or(0, |frames| frames.saturating_add(1)));
        let runs = kept.runs_to_draw(view, layers);

        let mut own = Vec::new();
        for run in runs {
            let (start, size) = (kept.place_of(run.first).coordinates().as_uvec2() * BLOCK, run.size * BLOCK);
            // A projection of the run alone culls to it. It is then moved to the run's place in the texture.
            let (corner, whole) =
                (run.first.coordinates().as_dvec2() * f64::from(BLOCK), (block_count * BLOCK).as_vec2());
            let alone = |offset: DVec2| Projection {
                origin: kept.origin + offset - corner,
                target_size: size.as_vec2(),
                ..view
            };
            let flat = Projection { origin: DVec2::ZERO, zoom: 1.0, target_size: whole, turn: None };
            shapes.push(whole / 2.0, whole, Vec2::X, Paint::fill(background), flat);
            own.extend(
                shapes.batch(Variant::OPAQUE, flat).map(|clear| (Batch { layer: "tiles", ..clear }, [start, size])),
            );
            for mut batch in
                self.offered[..layers].iter().filter_map(|((job, offset), _)| job.batch_for(alone(*offset)))
            {
                (batch.uniform.origin, batch.uniform.target_size) = (batch.uniform.origin + start.as_vec2(), whole);
                own.push((batch, [start, size]));
            }
        }
        self.batch_count = own.len();
        let grid_size = block_count * BLOCK;
        let uniform = DrawUniform {
            first_cell: kept.corner(view).rem_euclid(grid_size.as_ivec2()),
            grid_size,
            ..DrawUniform::plain(view)
        };
        let (shader, variant, texture) = (self.shader, Variant::OPAQUE, Texture::Own(kept.group.clone()));
        own.push((Batch { layer: "tiles", shader, variant, uniform, texture, geometry: Geometry::Quads(4) }, clip));
        batches.splice(..self.offered[layers - 1].1, own);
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
