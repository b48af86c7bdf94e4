//! Sprites: culled and put in target pixels as they come, then sorted and drawn together.

use std::rc::Rc;

use fogline_map::colour::Colour;
use fogline_map::error::Error;
use fogline_map::map::{Blend, Cell};
use fogline_map::picture::Sheet;
use glam::{DAffine2, Vec2};

use super::atlas::{Atlas, PAGE_SIDE, Packed, Region};
use super::batch::{Batch, DrawUniform, Geometry};
use super::pipeline::{Pipelines, Program, Sampling, Shader, Variant};
use super::plain_sprites::{Placer, PlainSprites};
use super::quad::{Quad, nearest_pixel};
use super::sort::{self, DepthSort};
use super::view::Projection;
use super::{Sprite, placeholder};
use crate::gpu::{GrowingBuffer, Uploader};

/// Mirrors `Sprite` in sprites.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct SpriteInstance {
    pub(super) quad: Quad,
    pub(super) region: Region,
    pub(super) tint: Colour,
}

/// A frame on its way to a batch, in target pixels.
struct Placed {
    quad: Quad,
    is_exact: bool,
    tint: Colour,
    /// Its layer and its y, to sort by.
    depth: (i8, f32),
}

/// The bits that some sprites' tints have in common, and those of their regions' flags.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    tint: u32,
    flags: u32,
}

impl Shared {
    const ALL: Self = Self { tint: !0, flags: !0 };

    #[inline]
    pub(super) fn add(&mut self, tint: Colour, region: Region) {
        self.tint &= u32::from_le_bytes(tint.0);
        self.flags &= region.flags();
    }
}

pub(super) struct Sprites {
    shader: Shader,
    plain_shader: Shader,
    /// This frame's sprites and glyphs, in drawing order.
    pub(super) instances: Vec<SpriteInstance>,
    pub(super) buffer: GrowingBuffer,
    batched: usize,
    /// The sprites since the last batch are all here, or all among the plain ones.
    unsorted: Vec<SpriteInstance>,
    pub(super) plain: PlainSprites,
    depths: DepthSort,
    order: Vec<u32>,
    /// Whether all since the last batch can do without filtering.
    pub(super) all_exact: bool,
    shared: Shared,
    /// The sheets that were used last, by their identities. They spare a look-up for each sprite.
    recent: Recent,
}

type Recent = [Option<(usize, Rc<Packed>)>; 8];

/// A sheet's place among the recent ones.
#[inline]
fn recent_place(key: usize) -> usize {
    ((key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61) as usize
}

#[inline(always)]
fn placer_for<'a>(recent: &'a Recent, sheet: &Sheet, projection: &Projection) -> Option<Placer<'a>> {
    let key = sheet.identity().key();
    Placer::new(&recent[recent_place(key)].as_ref().filter(|(known, _)| *known == key)?.1, projection)
}

impl Sprites {
    pub(super) fn new(pipelines: &mut Pipelines, atlas: &Atlas) -> Self {
        let mut shader = |label, vertex, instance: &[wgpu::VertexAttribute]| {
            let program = Program::new(label, fogline_shaders::SPRITES, &[&atlas.binding.layout]);
            let blended = Variant::usual_for_atlas().filter(|variant| variant.blend.is_some());
            let usual = blended.flat_map(|variant| [variant, Variant { tinted: true, ..variant }]);
            pipelines.add(Program { vertex, instance: instance.into(), ..program }, usual)
        };
        let any =
            wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Uint32x2, 4 => Unorm8x4];
        let plain = wgpu::vertex_attr_array![0 => Sint16x2, 1 => Uint32x2, 2 => Unorm8x4];
        Self {
            shader: shader("sprites", "vertex", &any),
            plain_shader: shader("plain sprites", "plain_vertex", &plain),
            instances: Vec::new(),
            buffer: GrowingBuffer::new(&pipelines.gpu, "sprites", wgpu::BufferUsages::VERTEX),
            batched: 0,
            unsorted: Vec::new(),
            plain: PlainSprites::new(&pipelines.gpu),
            depths: DepthSort::default(),
            order: Vec::new(),
            all_exact: true,
            shared: Shared::ALL,
            recent: Default::default(),
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.instances.clear();
        self.plain.begin_frame();
        (self.batched, self.recent) = Default::default();
    }

    pub(super) fn upload(&mut self, uploader: &mut Uploader) {
        self.buffer.fill(uploader, &self.instances);
        self.plain.upload(uploader);
    }

    pub(super) fn gpu_bytes(&self) -> u64 {
        self.buffer.buffer.size() + self.plain.buffer.buffer.size()
    }

    /// The short way, for a plain sprite among others of its kind. False if it has to go through [`push`](Self::push).
    #[inline(always)]
    pub(super) fn push_plain(&mut self, sheet: &Sheet, sprite: Sprite, projection: &Projection) -> bool {
        let is_open = self.unsorted.is_empty() && self.depths.has_room_for(1);
        let placer = placer_for(&self.recent, sheet, projection).filter(|_| is_open);
        placer.is_some_and(|placer| self.plain.push(placer, sprite, &mut self.depths, &mut self.shared))
    }

    /// The same for many. Gives the first that has to go through [`push`](Self::push).
    #[inline(always)]
    pub(super) fn extend_plain(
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

    pub(super) fn push(
        &mut self,
        (uploader, atlas): (&mut Uploader, &mut Atlas),
        sheet: &Sheet,
        sprite: Sprite,
        projection: Projection,
    ) -> Result<(), Error> {
        if sprite.frame >= sheet.frame_count() {
            let (sheet, sprite) = placeholder::in_place_of(sheet, sprite);
            return self.push((uploader, atlas), sheet, sprite, projection);
        }
        if self.make_recent((uploader, atlas), sheet)? && self.push_plain(sheet, sprite, &projection) {
            return Ok(());
        }
        self.add(sheet, sprite.frame, projection, |texels| {
            let size = texels * sprite.scale * projection.zoom;
            let axis = if sprite.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(sprite.rotation) };
            let (across, down) = (axis * size.x, axis.perp() * size.y);
            let corner = projection.apply(sprite.position) - across * sprite.anchor.x - down * sprite.anchor.y;
            let mut quad = Some(Quad { corner, across, down }).filter(|quad| quad.shows(projection))?;
            let plain = sprite.is_plain() && projection.turn.is_none();
            if plain {
                quad.corner = nearest_pixel(corner);
            }
            let (quad, is_exact) = (quad.flipped(sprite.flip), plain && projection.is_exact());
            Some(Placed { quad, is_exact, tint: sprite.tint, depth: (sprite.layer, sprite.position.y) })
        })
    }

    /// Says whether it was not among the recent ones before.
    #[inline]
    fn make_recent(&mut self, (uploader, atlas): (&mut Uploader, &mut Atlas), sheet: &Sheet) -> Result<bool, Error> {
        let key = sheet.identity().key();
        let place = &mut self.recent[recent_place(key)];
        let is_new = place.as_ref().is_none_or(|(known, _)| *known != key);
        if is_new {
            *place = Some((key, atlas.place(uploader, sheet)?));
        }
        Ok(is_new)
    }

    /// Adds a frame of a map, which `place` takes from its unit square to the world.
    pub(super) fn push_placed(
        &mut self,
        gpu: (&mut Uploader, &mut Atlas),
        (sheet, frame): (&Sheet, u32),
        place: DAffine2,
        (tint, y): (Colour, f32),
        projection: Projection,
    ) -> Result<(), Error> {
        self.make_recent(gpu, sheet)?;
        self.add(sheet, frame, projection, |texels| {
            let [across, down] = [place.x_axis, place.y_axis].map(|side| side.as_vec2() * projection.zoom);
            let quad = Quad { corner: projection.apply(place.translation), across, down }.of_frame(sheet, texels);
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
        if self.plain.are_waiting() {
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

    /// Sorts the sprites that were pushed since the last batch.
    pub(super) fn batch_sprites(&mut self, blend: Blend, smooth: bool, projection: Projection) -> Option<Batch> {
        if !self.plain.are_waiting() {
            self.depths.drain_into(&mut self.order);
            self.instances.extend(self.order.drain(..).map(|index| self.unsorted[index as usize]));
            self.unsorted.clear();
            return self.batch("sprites", blend, smooth, projection);
        }
        self.all_exact &= projection.is_exact();
        let geometry = Geometry::PlainSprites(self.plain.batch(&mut self.depths));
        Some(Batch { shader: self.plain_shader, ..self.finish("sprites", geometry, (blend, smooth), projection) })
    }

    /// Takes the glyphs that were added to `instances` since the last batch.
    pub(super) fn batch_glyphs(&mut self, blend: Blend, projection: Projection) -> Option<Batch> {
        self.shared.tint = 0;
        self.batch("text", blend, true, projection)
    }

    fn batch(&mut self, layer: &'static str, blend: Blend, smooth: bool, projection: Projection) -> Option<Batch> {
        let range = std::mem::replace(&mut self.batched, self.instances.len()) as u32..self.instances.len() as u32;
        let is_empty = range.is_empty();
        Some(self.finish(layer, Geometry::Sprites(range), (blend, smooth), projection)).filter(|_| !is_empty)
    }

    /// Chooses the cheapest pipeline for what was added since the last batch, and starts afresh.
    fn finish(
        &mut self,
        layer: &'static str,
        geometry: Geometry,
        (blend, smooth): (Blend, bool),
        projection: Projection,
    ) -> Batch {
        let sampling = Sampling::new(self.all_exact && projection.turn.is_none(), smooth);
        let shared = std::mem::replace(&mut self.shared, Shared::ALL);
        let is_opaque = shared.tint >> 24 == 255 && shared.flags & Region::OPAQUE != 0;
        let variant = Variant { tinted: shared.tint != !0, ..Variant::for_atlas(sampling, blend, is_opaque) };
        self.all_exact = true;
        let (uniform, texture) = (DrawUniform::plain(projection), sampling.texture());
        Batch { layer, shader: self.shader, variant, uniform, texture, geometry }
    }
}

#[cold]
fn too_many() -> Error {
    Error::Size(format!("more than {} sprites are in view at once", sort::MOST_ITEMS))
}
