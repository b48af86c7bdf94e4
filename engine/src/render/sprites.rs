//! Sprites: culled and put in target pixels as they come, then sorted and drawn together.

use std::rc::Rc;

use glam::{BVec2, UVec2, Vec2};

use super::Colour;
use super::atlas::{Atlas, PAGE_SIDE, Packed, Region};
use super::pipeline::{AtlasPipelines, Batch, DrawUniform, Geometry, Program, Shortcuts, Texture, Workshop};
use super::sort::{self, DepthSort};
use super::view::Projection;
use crate::gpu::{GrowingBuffer, Uploader};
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
    pub(super) centre: Vec2,
    pub(super) size: Vec2,
    pub(super) region: Region,
    pub(super) tint: Colour,
    pub(super) rotation: f32,
}

const ALL_SHORTCUTS: Shortcuts = Shortcuts { exact: true, opaque: true };

pub(super) struct Sprites {
    pipelines: AtlasPipelines,
    /// This frame's sprites and glyphs, in drawing order.
    pub(super) instances: Vec<SpriteInstance>,
    pub(super) buffer: GrowingBuffer,
    batched: usize,
    unsorted: Vec<SpriteInstance>,
    order: DepthSort,
    shortcuts: Shortcuts,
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
                instance: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Uint32x2, 3 => Unorm8x4, 4 => Float32],
                topology: wgpu::PrimitiveTopology::TriangleStrip,
            }),
            instances: Vec::new(),
            buffer: GrowingBuffer::new(workshop.gpu, "sprites", wgpu::BufferUsages::VERTEX),
            batched: 0,
            unsorted: Vec::new(),
            order: DepthSort::default(),
            shortcuts: ALL_SHORTCUTS,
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
        uploader: &mut Uploader,
        atlas: &mut Atlas,
        sheet: &Sheet,
        sprite: Sprite,
        projection: Projection,
    ) -> Result<(), Error> {
        let key = sheet.identity().key();
        let packed = match &self.last_sheet {
            Some((last, packed)) if *last == key => packed,
            _ => &self.last_sheet.insert((key, atlas.place(uploader, sheet)?)).1,
        };
        if sprite.frame >= sheet.frame_count() || self.unsorted.len() >= sort::MAX_ITEMS / 2 {
            return Err(refusal(sheet, sprite.frame));
        }
        let piece_count = packed.pieces.element_product() as usize;
        let regions = &packed.regions[sprite.frame as usize * piece_count..][..piece_count];
        let texels = if let [region] = regions { region.size() } else { sheet.bounds(sprite.frame).1 }.as_vec2();

        let scale = sprite.scale * projection.zoom;
        let size = texels * scale;
        let plain = sprite.rotation == 0.0 && sprite.scale == Vec2::ONE && !sprite.between_pixels;
        let (axis, reach) = match sprite.rotation {
            0.0 => (Vec2::X, size.abs() / 2.0),
            angle => (Vec2::from_angle(angle), Vec2::splat(size.length() / 2.0)),
        };
        let mut centre = projection.apply(sprite.position) + axis.rotate((0.5 - sprite.anchor) * size);
        if !projection.shows(centre, reach) {
            return Ok(());
        }
        if plain {
            centre = nearest_pixel(centre - reach) + reach;
        }

        self.shortcuts.exact &= plain;
        self.shortcuts.opaque &= sprite.tint.0[3] == 255 && sheet.is_opaque(sprite.frame);
        let signed_scale = Vec2::select(sprite.flip, -scale, scale);
        let mut add = |centre, region: Region| {
            let size = region.size().as_vec2() * signed_scale;
            self.unsorted.push(SpriteInstance { centre, size, region, tint: sprite.tint, rotation: sprite.rotation });
            self.order.push(sprite.layer, sprite.position.y);
        };
        if let [region] = *regions {
            add(centre, region);
        } else {
            for (piece, &region) in
                Cell::all(packed.pieces).zip(regions).filter(|(_, region)| region.size().cmpgt(UVec2::ZERO).all())
            {
                let middle = piece.coordinates().as_vec2() * PAGE_SIDE as f32 + region.size().as_vec2() / 2.0;
                add(centre + axis.rotate((middle - texels / 2.0) * signed_scale), region);
            }
        }
        Ok(())
    }

    /// Sorts the sprites that were pushed since the last batch.
    pub(super) fn batch_sprites(&mut self, projection: Projection) -> Option<Batch> {
        self.instances.extend(self.order.drain().map(|index| self.unsorted[index]));
        self.unsorted.clear();
        let mut shortcuts = std::mem::replace(&mut self.shortcuts, ALL_SHORTCUTS);
        shortcuts.exact &= projection.is_exact();
        self.batch("sprites", shortcuts, projection)
    }

    /// Takes the glyphs that were added to `instances` since the last batch.
    pub(super) fn batch_glyphs(&mut self, projection: Projection) -> Option<Batch> {
        self.batch("text", Shortcuts { exact: true, opaque: false }, projection)
    }

    fn batch(&mut self, layer: &'static str, shortcuts: Shortcuts, projection: Projection) -> Option<Batch> {
        let range = std::mem::replace(&mut self.batched, self.instances.len()) as u32..self.instances.len() as u32;
        (!range.is_empty()).then(|| Batch {
            layer,
            pipeline: self.pipelines.get(shortcuts),
            uniform: DrawUniform::plain(projection),
            texture: Texture::Atlas { exact: shortcuts.exact },
            geometry: Geometry::Sprites(range),
        })
    }
}

/// Halves go up on both sides of zero. `floor` would be a library call on plain x86-64.
#[inline]
pub(super) fn nearest_pixel(at: Vec2) -> Vec2 {
    let raised = at + 0.5;
    let truncated = raised.as_ivec2().as_vec2();
    Vec2::select(truncated.cmpgt(raised), truncated - 1.0, truncated)
}

#[cold]
fn refusal(sheet: &Sheet, frame: u32) -> Error {
    Error::Size(match sheet.frame_count() {
        count if frame >= count => format!("a sprite asks for frame {frame} of a sheet with {count} frames"),
        _ => format!("more than {} sprites are in view at once", sort::MAX_ITEMS / 2),
    })
}
