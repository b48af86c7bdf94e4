//! The batcher for sprites, shapes and text, which share one shader and so one draw.
//!
//! A batch is a row of groups. Each group is sorted by depth, and lies in front of those before it.

mod brush;
mod cover;
mod draws;
mod feet;
mod group;
mod instance;
mod kept;
mod pipelines;
pub(super) mod placeholder;
mod placer;
mod sort;
mod sprite;
mod styled;

use std::rc::Rc;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::light::Lighting;
use fogline_map::picture::Sheet;
use glam::{DAffine2, Vec4};

use super::Material;
use super::atlas::{AtlasGroups, Packed};
use super::layer::{Coverage, Draw, FrameState, LayerContext, LayerRenderer, Passes, Projection};
use super::quad::Quad;
use brush::{Brush, Brushes};
pub(crate) use feet::Foot;
use group::Group;
use instance::PlainInstance;
pub(crate) use instance::{Instance, Traits};
use kept::{KeptSprites, KeptUniforms};
pub use kept::{SpriteId, SpriteSet};
use pipelines::Pipelines;
use placer::{Placer, quad_of};
pub(crate) use sort::Depth;
pub use sprite::Sprite;

pub(crate) enum SpriteInput<'a> {
    Sprite(&'a Sheet, Sprite),
    /// With the values for its material.
    Shaded(&'a Sheet, Sprite, (&'a Material, Vec4)),
    /// With how far it is between its last two ticks.
    Set(&'a SpriteSet, f32),
    Placed(PlacedFrame<'a>),
    /// Tiles in target pixels, each with the y to sort it by, and its foot.
    Tiles(&'a [(Instance, f32, Foot)]),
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
    pub(crate) foot: Foot,
    /// With the parallax of its layer.
    pub(crate) projection: Projection,
}

pub(crate) struct SpriteBatch {
    is_nearest: bool,
    material: Option<wgpu::BindGroup>,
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
    brush: Brush,
    brushes: Brushes,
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
            brush: Brush::default(),
            brushes: Brushes::default(),
            draws: Vec::new(),
        }
    }

    fn begin_frame(&mut self, context: &mut LayerContext) {
        self.group.plain.clear();
        self.group.general.clear();
        self.kept.begin_frame(context.gpu());
        self.pipelines.materials.begin_frame();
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
                self.group.set_foot(Foot::FLAT, &context.frame);
                for &instance in instances {
                    self.group.push_instance(instance, traits, &context.frame);
                }
                self.group.set_foot(Foot::SORTED, &context.frame);
            }
            SpriteInput::Sprite(sheet, sprite) => {
                let placer = placer_for(&self.recent, sheet, &context.frame);
                if !placer.is_some_and(|placer| self.group.push(placer, sprite, &context.frame)) {
                    self.push_slowly(context, sheet, sprite)?;
                }
            }
            SpriteInput::Shaded(sheet, sprite, material) => {
                self.push_styled(context, (sheet, sprite), Some(material))?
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
        self.kept.upload_records(context);
        context.unbooked(|context| {
            self.group.plain.upload::<{ size_of::<PlainInstance>() }>(&mut context.uploader);
            self.group.general.upload::<{ size_of::<Instance>() }>(&mut context.uploader);
        });
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        self.atlas.bind(pass, draw.batch.is_nearest);
        if let Some(material) = &draw.batch.material {
            self.kept.bind(pass, None);
            pass.set_bind_group(3, material, &[]);
        }
        match &draw.batch.source {
            Source::Plain(first) => self.group.plain.bind(pass, *first, draw.lightmap.is_some()),
            Source::General(first) => self.group.general.bind(pass, *first, draw.lightmap.is_some()),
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
        self.group.plain.gpu_bytes()
            + self.group.general.gpu_bytes()
            + self.kept.gpu_bytes()
            + self.pipelines.materials.gpu_bytes()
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

    pub(crate) fn set_lighting(&mut self, frame: &mut FrameState, lighting: Lighting) {
        // The first keeps the old lighting for what has come so far.
        self.group.set_foot(Foot::SORTED, frame);
        frame.lighting = lighting;
        self.group.set_foot(Foot::SORTED, frame);
    }

    pub(crate) fn warm_up_lit(&mut self, context: &mut LayerContext) {
        self.pipelines.warm_up_lit(context);
    }

    fn packed(&mut self, context: &mut LayerContext, sheet: &Sheet) -> Result<Rc<Packed>, Error> {
        let key = sheet.identity().key();
        let place = &mut self.recent[recent_place(key)];
        match place {
            Some((known, packed)) if *known == key => Ok(packed.clone()),
            _ => {
                let (_, packed) = place.insert((key, context.atlas.place(&mut context.uploader, sheet)?));
                context.frame.surface_maps = context.frame.surface_maps.max(packed.surface_maps);
                Ok(packed.clone())
            }
        }
    }

    fn push_slowly(&mut self, context: &mut LayerContext, sheet: &Sheet, sprite: Sprite) -> Result<(), Error> {
        if sprite.is_styled() {
            return self.push_styled(context, (sheet, sprite), None);
        }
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
            return Ok(());
        }
        if context.is_timed() {
            self.kept_pixels += cover::set(set, blend, context);
        }
        set.styled(blend).try_for_each(|sprite| self.push_styled(context, (set.sheet(), sprite), None))
    }

    fn push_placed(&mut self, context: &mut LayerContext, placed: PlacedFrame) -> Result<(), Error> {
        let PlacedFrame { sheet, frame, transform, tint, y, foot, projection } = placed;
        let (packed, texels) = (self.packed(context, sheet)?, sheet.bounds(frame).1.as_vec2());
        let [across, down] = [transform.x_axis, transform.y_axis].map(|side| side.as_vec2() * projection.zoom);
        let quad = Quad { corner: projection.to_target(transform.translation), across, down }.of_frame(sheet, texels);
        self.group.depth = Depth::new(0, y);
        if !quad.shows(projection) {
            return Ok(());
        }
        let quad = quad.snapped(texels);
        self.group.set_foot(foot, &context.frame);
        let pushed =
            self.group.push_frame((&packed, frame, texels), (quad, quad.is_exact(texels)), tint, &context.frame);
        self.group.set_foot(Foot::SORTED, &context.frame);
        pushed
    }

    fn push_tiles(&mut self, context: &mut LayerContext, tiles: &[(Instance, f32, Foot)]) -> Result<(), Error> {
        for &(tile, y, foot) in tiles {
            self.group.set_foot(foot, &context.frame);
            let texels = tile.region.size().as_vec2();
            let quad = tile.quad.snapped(texels);
            self.group.depth = Depth::new(0, y);
            self.group.push_picture(Instance { quad, ..tile }, quad.is_exact(texels), &context.frame)?;
        }
        self.group.set_foot(Foot::SORTED, &context.frame);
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
            let first = list.order.len();
            list.order.extend(first as u32..list.instances.len() as u32);
            if context.frame.lit.is_some() {
                list.add_feet(first, |_| Foot::FLAT.under(context.frame.lighting));
            }
            self.traits &= traits;
        }
        Ok(())
    }
}
