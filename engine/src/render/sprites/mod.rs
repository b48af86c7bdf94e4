//! The batcher for sprites, shapes and text, which share one shader and so one draw.
//!
//! A batch is a row of groups. Each group is sorted by depth, and lies in front of those before it.

mod cover;
mod group;
mod instance;
mod kept;
mod pipelines;
mod placeholder;
mod placer;
mod sort;
mod sprite;

use std::rc::Rc;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::picture::Sheet;
use glam::DAffine2;

use super::atlas::{AtlasGroups, Packed};
use super::layer::{Coverage, Draw, FrameState, LayerContext, LayerRenderer, Passes, Projection};
use super::quad::Quad;
use group::Group;
use instance::PlainInstance;
pub(crate) use instance::{Instance, Traits};
use kept::{KeptSprites, KeptUniforms};
pub use kept::{SpriteId, SpriteSet};
use pipelines::{Form, Pipelines};
use placer::{Placer, quad_of};
pub(crate) use sort::Depth;
pub use sprite::Sprite;

/// A group of this many plain sprites has a draw of its own, since the shader for a mixed batch costs more for each.
const PLAIN_ALONE: usize = 4096;

pub(crate) enum SpriteInput<'a> {
    Sprite(&'a Sheet, Sprite),
    /// With how far it is between its last two ticks.
    Set(&'a SpriteSet, f32),
    Placed(PlacedFrame<'a>),
    /// Tiles in target pixels, each with the y to sort it by.
    Tiles(&'a [(Instance, f32)]),
    /// Shapes or glyphs. They end the open group, unless the game sorts them.
    Unsorted(&'a [Instance], Traits),
}

/// An object or a picture of a map, drawn as a sprite.
pub(crate) struct PlacedFrame<'a> {
    pub(crate) sheet: &'a Sheet,
    pub(crate) frame: u32,
    /// From the unit square to the world.
    pub(crate) transform: DAffine2,
    pub(crate) tint: Colour,
    /// The y to sort it by.
    pub(crate) y: f32,
    /// With the parallax of its layer.
    pub(crate) projection: Projection,
}

pub(crate) struct SpriteBatch {
    is_nearest: bool,
    source: Source,
    /// What a draw of kept sprites covers. Their places are not at hand later.
    kept_pixels: f64,
}

/// A draw's vertex buffer.
enum Source {
    /// A list, from this instance on.
    Plain(u32),
    General(u32),
    /// The indices of a set's sprites, or with `None` pushed ones.
    Kept(Option<wgpu::Buffer>),
}

pub(crate) struct SpriteRenderer {
    pipelines: Pipelines,
    atlas: AtlasGroups,
    recent: Recent,
    group: Group,
    kept: KeptSprites,
    /// What the sets in the open group cover, while the profiler counts that.
    kept_pixels: f64,
    /// Whether the last call was one that the next sprite is sorted with.
    has_open_group: bool,
    /// Keeps the open group out of the batch's end, so that what is drawn meanwhile lies behind it.
    pub(crate) is_held: bool,
    /// Whether shapes and text join the open group.
    pub(crate) sorts_all: bool,
    /// Of the general instances that are in order, and in no draw yet.
    traits: Traits,
    /// The open batch's draws so far.
    draws: Vec<Draw<Self>>,
}

/// A direct-mapped cache of sheets, by their identities. It spares a hash look-up for each sprite.
type Recent = [Option<(usize, Rc<Packed>)>; 8];

#[inline]
fn recent_place(key: usize) -> usize {
    ((key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61) as usize
}

#[inline(always)]
fn placer_for<'a>(recent: &'a Recent, sheet: &Sheet, frame: &'a FrameState) -> Option<Placer<'a>> {
    let key = sheet.identity().key();
    Placer::new(&recent[recent_place(key)].as_ref().filter(|(known, _)| *known == key)?.1, frame)
}

impl LayerRenderer for SpriteRenderer {
    const NAME: &'static str = "sprites";
    type Input<'a> = SpriteInput<'a>;
    type Uniforms = KeptUniforms;
    type Batch = SpriteBatch;

    fn new(context: &mut LayerContext) -> Self {
        let kept = KeptSprites::new(context.gpu());
        Self {
            pipelines: Pipelines::new(context, kept.layout()),
            atlas: context.atlas.groups.clone(),
            recent: Recent::default(),
            group: Group::new(context.gpu()),
            kept,
            kept_pixels: 0.0,
            has_open_group: false,
            is_held: false,
            sorts_all: false,
            traits: Traits::ALL,
            draws: Vec::new(),
        }
    }

    fn begin_frame(&mut self, context: &mut LayerContext) {
        self.group.plain.clear();
        self.group.general.clear();
        self.kept.begin_frame(context.gpu());
        self.recent = Recent::default();
    }

    #[inline(always)]
    fn queue(&mut self, context: &mut LayerContext, input: SpriteInput) -> Result<Option<Draw<Self>>, Error> {
        if let SpriteInput::Unsorted(instances, traits) = input
            && !self.sorts_all
        {
            return self.push_in_front(context, instances, traits).map(|()| None);
        }
        self.has_open_group = true;
        match input {
            SpriteInput::Unsorted(instances, traits) => {
                self.group.check_room(instances.len())?;
                for &instance in instances {
                    self.group.push_instance(instance, traits, &context.frame);
                }
            }
            SpriteInput::Sprite(sheet, sprite) => {
                let placer = placer_for(&self.recent, sheet, &context.frame);
                if !placer.is_some_and(|placer| self.group.push(placer, sprite, &context.frame)) {
                    self.push_slowly(context, sheet, sprite)?;
                }
            }
            SpriteInput::Set(set, blend) => self.push_set(context, set, blend)?,
            SpriteInput::Placed(placed) => self.push_placed(context, placed)?,
            SpriteInput::Tiles(tiles) => self.push_tiles(context, tiles)?,
        }
        Ok(None)
    }

    #[inline(always)]
    fn may_split(&self, next: &SpriteInput) -> bool {
        !self.has_open_group || matches!(next, SpriteInput::Unsorted(..)) && !self.sorts_all
    }

    fn end_batch(&mut self, context: &mut LayerContext, draws: &mut Vec<Draw<Self>>) -> Result<(), Error> {
        let closed = if self.is_held { Ok(()) } else { self.close_group(context, true) };
        let drawn = self.draw_general(context);
        draws.append(&mut self.draws);
        closed.and(drawn)
    }

    fn prepare(&mut self, context: &mut LayerContext, _: &mut Passes, _: &mut [Draw<Self>]) -> Result<(), Error> {
        self.atlas = context.atlas.groups.clone();
        context.unbooked(|context| {
            self.group.plain.upload::<{ size_of::<PlainInstance>() }>(&mut context.uploader);
            self.group.general.upload::<{ size_of::<Instance>() }>(&mut context.uploader);
        });
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        self.atlas.bind(pass, draw.batch.is_nearest);
        match &draw.batch.source {
            Source::Plain(first) => self.group.plain.bind(pass, *first),
            Source::General(first) => self.group.general.bind(pass, *first),
            Source::Kept(indices) => self.kept.bind(pass, indices.as_ref()),
        }
        pass.draw(0..4, 0..draw.instances);
    }

    fn cover(&self, draw: &Draw<Self>, coverage: &mut Coverage) {
        match draw.batch.source {
            Source::Plain(first) => {
                for plain in self.group.plain.in_order(first, draw.instances) {
                    cover::instance(plain.widened(draw.projection.zoom), coverage);
                }
            }
            Source::General(first) => {
                for instance in self.group.general.in_order(first, draw.instances) {
                    cover::instance(instance, coverage);
                }
            }
            Source::Kept(_) => coverage.add_pixels(draw.batch.kept_pixels),
        }
    }

    fn gpu_bytes(&self) -> u64 {
        self.group.plain.buffer.size() + self.group.general.buffer.size() + self.kept.gpu_bytes()
    }
}

impl SpriteRenderer {
    /// The fast path for many sprites. Gives the first that has to be queued by itself.
    #[inline(always)]
    pub(crate) fn extend(
        &mut self,
        sheet: &Sheet,
        sprites: &mut impl Iterator<Item = Sprite>,
        frame: &FrameState,
    ) -> Option<Sprite> {
        match placer_for(&self.recent, sheet, frame) {
            Some(placer) => self.group.extend(placer, sprites, frame),
            None => sprites.next(),
        }
    }

    pub(crate) fn has_open_group(&self) -> bool {
        self.has_open_group
    }

    /// Puts later sprites in front of those so far, unless all are being sorted.
    pub(crate) fn end_sort(&mut self, context: &mut LayerContext) -> Result<(), Error> {
        if self.has_open_group && !self.sorts_all { self.close_group(context, false) } else { Ok(()) }
    }

    pub(crate) fn set_depth(&mut self, depth: Depth) {
        self.group.depth = depth;
    }

    fn packed(&mut self, context: &mut LayerContext, sheet: &Sheet) -> Result<Rc<Packed>, Error> {
        let key = sheet.identity().key();
        let place = &mut self.recent[recent_place(key)];
        match place {
            Some((known, packed)) if *known == key => Ok(packed.clone()),
            _ => Ok(place.insert((key, context.atlas.place(&mut context.uploader, sheet)?)).1.clone()),
        }
    }

    fn push_slowly(&mut self, context: &mut LayerContext, sheet: &Sheet, sprite: Sprite) -> Result<(), Error> {
        let (sheet, sprite) = placeholder::if_missing(sheet, sprite);
        let (packed, frame) = (self.packed(context, sheet)?, &context.frame);
        if Placer::new(&packed, frame).is_some_and(|placer| self.group.push(placer, sprite, frame)) {
            return Ok(());
        }
        self.group.depth = sprite.depth();
        let texels = sheet.bounds(sprite.frame).1.as_vec2();
        let (quad, true) = quad_of(sprite, texels, &frame.projection) else { return Ok(()) };
        let is_exact = sprite.is_plain() && frame.projection.is_exact();
        self.group.push_frame((&packed, sprite.frame, texels), (quad, is_exact), sprite.tint, frame)
    }

    fn push_set(&mut self, context: &mut LayerContext, set: &SpriteSet, blend: f32) -> Result<(), Error> {
        if !self.kept.add(context, set, blend)? {
            for sprite in set.near(context.projection(), blend) {
                self.push_slowly(context, set.sheet(), sprite)?;
            }
        } else if context.is_timed() {
            self.kept_pixels += cover::set(set, blend, context);
        }
        Ok(())
    }

    fn push_placed(&mut self, context: &mut LayerContext, placed: PlacedFrame) -> Result<(), Error> {
        let PlacedFrame { sheet, frame, transform, tint, y, projection } = placed;
        let (packed, texels) = (self.packed(context, sheet)?, sheet.bounds(frame).1.as_vec2());
        let [across, down] = [transform.x_axis, transform.y_axis].map(|side| side.as_vec2() * projection.zoom);
        let quad = Quad { corner: projection.to_target(transform.translation), across, down }.of_frame(sheet, texels);
        self.group.depth = Depth::new(0, y);
        if !quad.shows(projection) {
            return Ok(());
        }
        let quad = quad.snapped(texels);
        self.group.push_frame((&packed, frame, texels), (quad, quad.is_exact(texels)), tint, &context.frame)
    }

    fn push_tiles(&mut self, context: &mut LayerContext, tiles: &[(Instance, f32)]) -> Result<(), Error> {
        for &(tile, y) in tiles {
            let texels = tile.region.size().as_vec2();
            let quad = tile.quad.snapped(texels);
            self.group.depth = Depth::new(0, y);
            self.group.push_picture(Instance { quad, ..tile }, quad.is_exact(texels), &context.frame)?;
        }
        Ok(())
    }

    fn push_in_front(
        &mut self,
        context: &mut LayerContext,
        instances: &[Instance],
        traits: Traits,
    ) -> Result<(), Error> {
        if self.has_open_group {
            self.close_group(context, false)?;
        }
        if !instances.is_empty() {
            let list = &mut self.group.general;
            list.instances.extend_from_slice(instances);
            list.order.extend(list.order.len() as u32..list.instances.len() as u32);
            self.traits &= traits;
        }
        Ok(())
    }

    /// Sorts the open group into its place. `is_last` says that the batch ends with it.
    fn close_group(&mut self, context: &mut LayerContext, is_last: bool) -> Result<(), Error> {
        self.has_open_group = false;
        let plain = self.group.plain.unsorted_count();
        let is_whole_batch = is_last && plain > 0 && self.group.general.undrawn().is_empty();
        let stays_plain = self.kept.is_idle() && (plain >= PLAIN_ALONE || is_whole_batch);
        if !stays_plain {
            self.group.widen(&context.frame);
        }
        let mut traits = std::mem::replace(&mut self.group.traits, Traits::ALL);
        if stays_plain {
            traits.is_exact = context.projection().is_exact();
            self.group.depths.drain_into(&mut self.group.plain.order);
            let range = self.group.plain.take_undrawn();
            self.draw_general(context)?;
            return self.push_draw(context, (Form::Plain, traits), Source::Plain(range.start), range.len());
        }
        if self.kept.is_idle() {
            self.group.depths.drain_into(&mut self.group.general.order);
            self.traits &= traits;
            return Ok(());
        }
        let own = self.group.general.drain_unsorted();
        let own_pixels = if context.is_timed() { cover::instances(own.as_slice(), context) } else { 0.0 };
        let kept_pixels = std::mem::take(&mut self.kept_pixels) + own_pixels;
        let merged = self.kept.merge(context, &mut self.group.depths, own.as_slice())?;
        drop(own);
        self.draw_general(context)?;
        traits &= merged.traits;
        let (pipeline, is_nearest) = self.pipelines.get(context, Form::Kept, traits)?;
        let (buffer, count) = merged.unchanged.unzip();
        let batch = SpriteBatch { is_nearest, source: Source::Kept(buffer), kept_pixels };
        self.draws.extend(match count {
            Some(count) => Some(context.draw(pipeline, count, merged.uniforms, batch)),
            None => context.draw_pushed(pipeline, merged.uniforms, batch),
        });
        Ok(())
    }

    /// Adds a draw of the general instances that are in order.
    fn draw_general(&mut self, context: &mut LayerContext) -> Result<(), Error> {
        let (range, traits) = (self.group.general.take_undrawn(), std::mem::replace(&mut self.traits, Traits::ALL));
        if range.is_empty() {
            return Ok(());
        }
        self.push_draw(context, (Form::General, traits), Source::General(range.start), range.len())
    }

    fn push_draw(
        &mut self,
        context: &mut LayerContext,
        (form, traits): (Form, Traits),
        source: Source,
        count: usize,
    ) -> Result<(), Error> {
        let (pipeline, is_nearest) = self.pipelines.get(context, form, traits)?;
        let batch = SpriteBatch { is_nearest, source, kept_pixels: 0.0 };
        let size = if form == Form::Plain { size_of::<PlainInstance>() } else { size_of::<Instance>() };
        let draw = context.draw(pipeline, count as u32, KeptUniforms::default(), batch);
        self.draws.push(Draw { bytes: (count * size) as u64, ..draw });
        Ok(())
    }
}
