//! The sprite batcher. Sprites are culled and put in target pixels as they come, then sorted and drawn as instances.

mod placeholder;
mod plain;
mod sort;
mod sprite;

use std::rc::Rc;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::{Blend, Cell};
use fogline_map::picture::Sheet;
use glam::{DAffine2, Vec2};

use super::atlas::{AtlasGroups, PAGE_SIDE, Packed, Region, Sampling};
use super::layer::{Draw, LayerContext, LayerRenderer, Passes, Projection, Shader, ShaderDescriptor};
use super::quad::{Quad, nearest_pixel};
use plain::{Placer, PlainSprites};
use sort::DepthSort;
pub use sprite::Sprite;

/// Mirrors `Sprite` in sprites.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct SpriteInstance {
    pub(crate) quad: Quad,
    pub(crate) region: Region,
    pub(crate) tint: Colour,
}

impl SpriteInstance {
    pub(crate) fn shader(context: &LayerContext) -> Shader {
        let attributes =
            wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Uint32x2, 4 => Unorm8x4];
        Shader::new(
            ShaderDescriptor::built_in(fogline_shaders::SPRITES)
                .group(&context.atlas.binding.layout)
                .instances(&attributes),
        )
    }
}

pub(crate) enum SpriteInput<'a> {
    Sprite(&'a Sheet, Sprite),
    Placed(PlacedFrame<'a>),
}

/// A tile or a picture of a map, drawn as a sprite.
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
    sampling: Sampling,
    /// Plain sprites have a buffer of their own, which spares them a copy.
    first_plain: Option<u32>,
}

/// A frame that is in view, in target pixels.
struct Placed {
    quad: Quad,
    is_exact: bool,
    tint: Colour,
    /// Its layer and its y, to sort by.
    depth: (i8, f32),
}

/// The bitwise AND of a batch's tints, and of its regions' flags. It tells whether all are untinted, or opaque.
#[derive(Clone, Copy)]
pub(crate) struct Shared {
    tint: u32,
    flags: u32,
}

impl Shared {
    const ALL: Self = Self { tint: !0, flags: !0 };

    #[inline]
    pub(crate) fn add(&mut self, tint: Colour, region: Region) {
        self.tint &= u32::from_le_bytes(tint.0);
        self.flags &= region.flags();
    }
}

pub(crate) struct SpriteRenderer {
    shader: Shader,
    plain_shader: Shader,
    atlas: AtlasGroups,
    /// The open batch's sprites are either all here or all in `plain`.
    unsorted: Vec<SpriteInstance>,
    plain: PlainSprites,
    depths: DepthSort,
    order: Vec<u32>,
    /// Whether the open batch can do without filtering.
    all_exact: bool,
    shared: Shared,
    recent: Recent,
}

/// A direct-mapped cache of sheets, by their identities. It spares a hash look-up for each sprite.
type Recent = [Option<(usize, Rc<Packed>)>; 8];

#[inline]
fn recent_place(key: usize) -> usize {
    ((key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61) as usize
}

#[inline(always)]
fn placer_for<'a>(recent: &'a Recent, sheet: &Sheet, projection: &Projection) -> Option<Placer<'a>> {
    let key = sheet.identity().key();
    Placer::new(&recent[recent_place(key)].as_ref().filter(|(known, _)| *known == key)?.1, projection)
}

impl LayerRenderer for SpriteRenderer {
    const NAME: &'static str = "sprites";
    type Input<'a> = SpriteInput<'a>;
    type Uniforms = ();
    type Batch = SpriteBatch;

    fn new(context: &mut LayerContext) -> Self {
        let plain = ShaderDescriptor::built_in(fogline_shaders::SPRITES).group(&context.atlas.binding.layout);
        let plain = plain
            .vertex("plain_vertex")
            .instances(&wgpu::vertex_attr_array![0 => Sint16x2, 1 => Uint32x2, 2 => Unorm8x4]);
        let (mut shader, mut plain_shader) = (SpriteInstance::shader(context), Shader::new(plain));
        for sampling in [Sampling::Exact, Sampling::Filtered] {
            for flags in [false, true].map(|is_tinted| [sampling.flag(), ("TINTED", is_tinted)]) {
                shader.warm_up(context, sampling.variant(Blend::Normal, false, &flags));
                plain_shader.warm_up(context, sampling.variant(Blend::Normal, false, &flags));
            }
        }
        Self {
            shader,
            plain_shader,
            atlas: context.atlas.groups.clone(),
            unsorted: Vec::new(),
            plain: PlainSprites::new(context.gpu()),
            depths: DepthSort::default(),
            order: Vec::new(),
            all_exact: true,
            shared: Shared::ALL,
            recent: Recent::default(),
        }
    }

    fn begin_frame(&mut self, _: &mut LayerContext) {
        self.plain.begin_frame();
        self.recent = Recent::default();
    }

    #[inline(always)]
    fn queue(&mut self, context: &mut LayerContext, input: SpriteInput) -> Result<Option<Draw<Self>>, Error> {
        match input {
            SpriteInput::Sprite(sheet, sprite) if self.push_plain(sheet, sprite, &context.frame.projection) => {}
            SpriteInput::Sprite(sheet, sprite) => self.push(context, sheet, sprite)?,
            SpriteInput::Placed(placed) => self.push_placed(context, placed)?,
        }
        Ok(None)
    }

    fn end_batch(&mut self, context: &mut LayerContext) -> Result<Option<Draw<Self>>, Error> {
        let (projection, is_plain) = (context.projection(), self.plain.has_open_batch());
        let all_exact = std::mem::replace(&mut self.all_exact, true);
        let sampling = Sampling::new(
            all_exact && if is_plain { projection.is_exact() } else { projection.turn.is_none() },
            context.frame.smooth,
        );
        let shared = std::mem::replace(&mut self.shared, Shared::ALL);
        let is_opaque = shared.tint >> 24 == 255 && shared.flags & Region::OPAQUE != 0;
        let flags = [sampling.flag(), ("TINTED", shared.tint != !0)];
        let variant = sampling.variant(context.frame.blend, is_opaque, &flags);
        if is_plain {
            let sprites = self.plain.end_batch(&mut self.depths);
            let pipeline = self.plain_shader.pipeline(context, variant)?;
            return Ok(Some(context.draw(
                pipeline,
                sprites.len() as u32,
                (),
                SpriteBatch { sampling, first_plain: Some(sprites.start) },
            )));
        }
        if self.unsorted.is_empty() {
            return Ok(None);
        }
        self.depths.drain_into(&mut self.order);
        for index in self.order.drain(..) {
            context.push_instance(self.unsorted[index as usize]);
        }
        self.unsorted.clear();
        let pipeline = self.shader.pipeline(context, variant)?;
        Ok(context.draw_pushed(pipeline, (), SpriteBatch { sampling, first_plain: None }))
    }

    fn prepare(&mut self, context: &mut LayerContext, _: &mut Passes, _: &mut [Draw<Self>]) -> Result<(), Error> {
        self.atlas = context.atlas.groups.clone();
        self.plain.upload(&mut context.uploader);
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw<Self>) {
        self.atlas.bind(pass, draw.batch.sampling);
        if let Some(first) = draw.batch.first_plain {
            self.plain.bind(pass, first);
        }
        pass.draw(0..4, 0..draw.instances);
    }

    fn gpu_bytes(&self) -> u64 {
        self.plain.buffer.size()
    }
}

impl SpriteRenderer {
    /// The fast path, for a plain sprite in a batch of such. False if it has to go through [`push`](Self::push).
    #[inline(always)]
    fn push_plain(&mut self, sheet: &Sheet, sprite: Sprite, projection: &Projection) -> bool {
        let is_open = self.unsorted.is_empty() && self.depths.has_room_for(1);
        let placer = placer_for(&self.recent, sheet, projection).filter(|_| is_open);
        placer.is_some_and(|placer| self.plain.push(placer, sprite, &mut self.depths, &mut self.shared))
    }

    /// The fast path for many sprites. Gives the first that has to go through [`push`](Self::push).
    #[inline(always)]
    pub(crate) fn extend_plain(
        &mut self,
        sheet: &Sheet,
        sprites: &mut impl Iterator<Item = Sprite>,
        projection: &Projection,
    ) -> Option<Sprite> {
        match placer_for(&self.recent, sheet, projection).filter(|_| self.unsorted.is_empty()) {
            Some(placer) => self.plain.extend(placer, sprites, &mut self.depths, &mut self.shared),
            None => sprites.next(),
        }
    }

    fn push(&mut self, context: &mut LayerContext, sheet: &Sheet, sprite: Sprite) -> Result<(), Error> {
        let projection = context.projection();
        if sprite.frame >= sheet.frame_count() {
            let (sheet, sprite) = placeholder::in_place_of(sheet, sprite);
            return self.push(context, sheet, sprite);
        }
        if self.make_recent(context, sheet)? && self.push_plain(sheet, sprite, &projection) {
            return Ok(());
        }
        self.add(sheet, sprite.frame, projection, |texels| {
            let size = texels * sprite.scale * projection.zoom;
            let axis = if sprite.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(sprite.rotation) };
            let (across, down) = (axis * size.x, axis.perp() * size.y);
            let corner = projection.to_target(sprite.position) - across * sprite.anchor.x - down * sprite.anchor.y;
            let mut quad = Some(Quad { corner, across, down }).filter(|quad| quad.shows(projection))?;
            let plain = sprite.is_plain() && projection.turn.is_none();
            if plain {
                quad.corner = nearest_pixel(corner);
            }
            let (quad, is_exact) = (quad.flipped(sprite.flip), plain && projection.is_exact());
            Some(Placed { quad, is_exact, tint: sprite.tint, depth: (sprite.layer, sprite.position.y) })
        })
    }

    /// Puts the sheet in the atlas and in `recent`. Returns whether `recent` lacked it.
    #[inline]
    fn make_recent(&mut self, context: &mut LayerContext, sheet: &Sheet) -> Result<bool, Error> {
        let key = sheet.identity().key();
        let place = &mut self.recent[recent_place(key)];
        let is_new = place.as_ref().is_none_or(|(known, _)| *known != key);
        if is_new {
            *place = Some((key, context.atlas.place(&mut context.uploader, sheet)?));
        }
        Ok(is_new)
    }

    fn push_placed(&mut self, context: &mut LayerContext, placed: PlacedFrame) -> Result<(), Error> {
        let PlacedFrame { sheet, frame, transform, tint, y, projection } = placed;
        self.make_recent(context, sheet)?;
        self.add(sheet, frame, projection, |texels| {
            let [across, down] = [transform.x_axis, transform.y_axis].map(|side| side.as_vec2() * projection.zoom);
            let quad =
                Quad { corner: projection.to_target(transform.translation), across, down }.of_frame(sheet, texels);
            let quad = Some(quad).filter(|quad| quad.shows(projection))?.snapped(texels);
            Some(Placed { quad, is_exact: quad.is_exact(texels), tint, depth: (0, y) })
        })
    }

    /// Adds a frame of a recent sheet. `place` is given its size, and says where it goes unless it is out of view.
    #[inline]
    fn add(
        &mut self,
        sheet: &Sheet,
        frame: u32,
        projection: Projection,
        place: impl FnOnce(Vec2) -> Option<Placed>,
    ) -> Result<(), Error> {
        let (_, packed) = self.recent[recent_place(sheet.identity().key())].as_ref().expect("it was made recent");
        if !self.depths.has_room_for(1) {
            return Err(too_many());
        }
        let regions = packed.frame(frame);
        let texels = if let [region] = regions { region.size() } else { sheet.bounds(frame).1 }.as_vec2();
        let Some(Placed { quad, is_exact, tint, depth }) = place(texels) else { return Ok(()) };
        if self.plain.has_open_batch() {
            self.all_exact &= projection.is_exact();
            self.unsorted.extend(self.plain.drain_widened(projection.zoom));
        }
        self.all_exact &= is_exact;
        self.shared.add(tint, regions[0]);
        let mut add = |quad, region| {
            self.unsorted.push(SpriteInstance { quad, region, tint });
            self.depths.push(depth.0, depth.1);
        };
        if let [region] = *regions {
            add(quad, region);
        } else {
            for (piece, &region) in
                Cell::all(packed.pieces).zip(regions).filter(|(_, region)| region.size().min_element() > 0)
            {
                add(
                    quad.part(piece.coordinates().as_vec2() * PAGE_SIDE as f32, region.size().as_vec2(), texels),
                    region,
                );
            }
        }
        Ok(())
    }
}

#[cold]
fn too_many() -> Error {
    Error::Size(format!("more than {} sprites are in view at once", sort::MOST_ITEMS))
}
