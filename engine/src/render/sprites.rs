//! Sprites: culled and put in target pixels as they come, then sorted and drawn together.

use std::rc::Rc;

use glam::{BVec2, DAffine2, Vec2};

use super::Colour;
use super::atlas::{Atlas, PAGE_SIDE, Packed, Region};
use super::pipeline::{Batch, DrawUniform, Geometry, Pipelines, Program, Sampling, Variant, Workshop};
use super::quad::{Quad, nearest_pixel};
use super::sort::{self, DepthSort};
use super::view::Projection;
use crate::gpu::{GrowingBuffer, Uploader};
use crate::map::Blend;
use crate::{Cell, Error, Sheet};

/// One frame of a [`Sheet`], placed in the world.
///
/// ```
/// # use fogline_engine::{Colour, Sprite, glam::vec2};
/// let guard = Sprite::new(3, vec2(80.0, 48.0)).anchor(vec2(0.5, 1.0)).flip_x(true).tint(Colour::hex(0xff8080));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    frame: u32,
    position: Vec2,
    anchor: Vec2,
    scale: Vec2,
    rotation: f32,
    tint: Colour,
    flip: BVec2,
    layer: i8,
    between_pixels: bool,
}

impl Sprite {
    /// A frame with its middle at `position`, whose y also sorts it.
    pub const fn new(frame: u32, position: Vec2) -> Self {
        Self {
            frame,
            position,
            anchor: Vec2::splat(0.5),
            scale: Vec2::ONE,
            rotation: 0.0,
            tint: Colour::WHITE,
            flip: BVec2::FALSE,
            layer: 0,
            between_pixels: false,
        }
    }

    /// The point that is at the position, from (0, 0) at the top left to (1, 1). The feet suit a sort by y.
    pub const fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Scales about the anchor.
    pub const fn scale(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }

    /// Turns clockwise about the anchor, in radians.
    pub const fn rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Multiplies the colours and the alpha.
    pub const fn tint(self, tint: Colour) -> Self {
        Self { tint, ..self }
    }

    /// Mirrors left and right, in place.
    pub const fn flip_x(mut self, flip: bool) -> Self {
        self.flip.x = flip;
        self
    }

    /// Mirrors top and bottom, in place.
    pub const fn flip_y(mut self, flip: bool) -> Self {
        self.flip.y = flip;
        self
    }

    /// A higher layer is in front, whatever the y. The default is 0.
    pub const fn layer(self, layer: i8) -> Self {
        Self { layer, ..self }
    }

    /// Lets the sprite lie between screen pixels, for the smoothest slow motion. Otherwise one that is neither
    /// scaled nor turned goes to the nearest pixel, which is sharper and cheaper.
    pub const fn between_pixels(self) -> Self {
        Self { between_pixels: true, ..self }
    }
}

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

pub(super) struct Sprites {
    pipelines: Pipelines,
    /// This frame's sprites and glyphs, in drawing order.
    pub(super) instances: Vec<SpriteInstance>,
    pub(super) buffer: GrowingBuffer,
    batched: usize,
    unsorted: Vec<SpriteInstance>,
    order: DepthSort,
    /// Whether all since the last batch can do without filtering, and without blending.
    pub(super) all_exact: bool,
    all_opaque: bool,
    /// Spares a look-up for each sprite, since most follow one from the same sheet.
    last_sheet: Option<(usize, Rc<Packed>)>,
}

impl Sprites {
    pub(super) fn new(workshop: &Workshop, atlas: &Atlas) -> Self {
        Self {
            pipelines: workshop.for_atlas(&Program {
                label: "sprites",
                wgsl: fogline_shaders::SPRITES,
                groups: &[&atlas.binding.layout],
                instance: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Uint32x2, 4 => Unorm8x4],
                topology: wgpu::PrimitiveTopology::TriangleStrip,
            }),
            instances: Vec::new(),
            buffer: GrowingBuffer::new(workshop.gpu, "sprites", wgpu::BufferUsages::VERTEX),
            batched: 0,
            unsorted: Vec::new(),
            order: DepthSort::default(),
            all_exact: true,
            all_opaque: true,
            last_sheet: None,
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.instances.clear();
        (self.batched, self.last_sheet) = (0, None);
    }

    #[inline]
    pub(super) fn push(
        &mut self,
        gpu: (&mut Uploader, &mut Atlas),
        sheet: &Sheet,
        sprite: Sprite,
        projection: Projection,
    ) -> Result<(), Error> {
        self.add(gpu, sheet, sprite.frame, |texels| {
            let size = texels * sprite.scale * projection.zoom;
            let axis = if sprite.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(sprite.rotation) };
            let (across, down) = (axis * size.x, axis.perp() * size.y);
            let corner = projection.apply(sprite.position) - across * sprite.anchor.x - down * sprite.anchor.y;
            let mut quad = Some(Quad { corner, across, down }).filter(|quad| quad.shows(projection))?;
            let plain = sprite.rotation == 0.0
                && sprite.scale == Vec2::ONE
                && !sprite.between_pixels
                && projection.turn.is_none();
            if plain {
                quad.corner = nearest_pixel(corner);
            }
            let (quad, is_exact) = (quad.flipped(sprite.flip), plain && projection.is_exact());
            Some(Placed { quad, is_exact, tint: sprite.tint, depth: (sprite.layer, sprite.position.y) })
        })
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
        self.add(gpu, sheet, frame, |texels| {
            let [across, down] = [place.x_axis, place.y_axis].map(|side| side.as_vec2() * projection.zoom);
            let quad = Quad { corner: projection.apply(place.translation), across, down }.of_frame(sheet, texels);
            let quad = Some(quad).filter(|quad| quad.shows(projection))?.snapped(texels);
            Some(Placed { quad, is_exact: quad.is_exact(texels), tint, depth: (0, y) })
        })
    }

    /// `place` is given the frame's size, and says where it goes unless it is out of view.
    #[inline]
    fn add(
        &mut self,
        (uploader, atlas): (&mut Uploader, &mut Atlas),
        sheet: &Sheet,
        frame: u32,
        place: impl FnOnce(Vec2) -> Option<Placed>,
    ) -> Result<(), Error> {
        let key = sheet.identity().key();
        let packed = match &self.last_sheet {
            Some((last, packed)) if *last == key => packed,
            _ => &self.last_sheet.insert((key, atlas.place(uploader, sheet)?)).1,
        };
        if frame >= sheet.frame_count() || self.unsorted.len() >= sort::MAX_ITEMS / 2 {
            return Err(refusal(sheet, frame));
        }
        let regions = packed.frame(frame);
        let texels = if let [region] = regions { region.size() } else { sheet.bounds(frame).1 }.as_vec2();
        let Some(Placed { quad, is_exact, tint, depth }) = place(texels) else { return Ok(()) };
        self.all_exact &= is_exact;
        self.all_opaque &= tint.0[3] == 255 && sheet.is_opaque(frame);
        let mut add = |quad, region| {
            self.unsorted.push(SpriteInstance { quad, region, tint });
            self.order.push(depth.0, depth.1);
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
        self.instances.extend(self.order.drain().map(|index| self.unsorted[index]));
        self.unsorted.clear();
        self.batch("sprites", blend, smooth, projection)
    }

    /// Takes the glyphs that were added to `instances` since the last batch.
    pub(super) fn batch_glyphs(&mut self, blend: Blend, projection: Projection) -> Option<Batch> {
        self.all_opaque = false;
        self.batch("text", blend, true, projection)
    }

    fn batch(&mut self, layer: &'static str, blend: Blend, smooth: bool, projection: Projection) -> Option<Batch> {
        let range = std::mem::replace(&mut self.batched, self.instances.len()) as u32..self.instances.len() as u32;
        let sampling = Sampling::new(std::mem::replace(&mut self.all_exact, true) && projection.turn.is_none(), smooth);
        let variant = Variant::for_atlas(sampling, blend, std::mem::replace(&mut self.all_opaque, true));
        (!range.is_empty()).then(|| Batch {
            layer,
            pipeline: self.pipelines.get(variant),
            uniform: DrawUniform::plain(projection),
            texture: sampling.texture(),
            geometry: Geometry::Sprites(range),
        })
    }
}

#[cold]
fn refusal(sheet: &Sheet, frame: u32) -> Error {
    Error::Size(match sheet.frame_count() {
        count if frame >= count => format!("a sprite asks for frame {frame} of a sheet with {count} frames"),
        _ => format!("more than {} sprites are in view at once", sort::MAX_ITEMS / 2),
    })
}
