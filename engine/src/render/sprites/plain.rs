//! The fast path for plain sprites, which are neither scaled nor rotated. Each takes 16 bytes, in place of 36.

use fogline_map::colour::Colour;
use glam::{DVec2, I16Vec2, UVec2};

use super::sort::{self, DepthSort};
use super::{Shared, Sprite, SpriteInstance};
use crate::gpu::{Gpu, GrowingBuffer, Uploader};
use crate::render::atlas::{PAGE_SIDE, Packed, Region};
use crate::render::layer::Projection;
use crate::render::quad::Quad;

/// Up to this zoom, the corner of any frame that is in view fits in 16 bits.
const MOST_ZOOM: f32 = (1 << 15) as f32 / PAGE_SIDE as f32;
/// How many are placed before they are stored, which lets the loop keep all that it needs in registers.
const BLOCK: usize = 128;

/// Mirrors `Plain` in sprites.wgsl.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct PlainInstance {
    corner: I16Vec2,
    /// With the flips in it.
    region: Region,
    tint: Colour,
}

/// What the sprites of one sheet have in common, under one view.
#[derive(Clone, Copy)]
pub(crate) struct Placer<'a> {
    regions: &'a [Region],
    /// In target pixels.
    frame_size: DVec2,
    origin: DVec2,
    zoom: f64,
    target_size: DVec2,
}

impl<'a> Placer<'a> {
    /// `None` if none of them can take the fast path.
    #[inline(always)]
    pub(crate) fn new(packed: &'a Packed, projection: &Projection) -> Option<Self> {
        let texels: UVec2 = packed.even_size.filter(|_| projection.turn.is_none() && projection.zoom <= MOST_ZOOM)?;
        let (origin, zoom, target_size) =
            (projection.origin, projection.zoom.into(), projection.target_size.as_dvec2());
        Some(Self { regions: &packed.regions, frame_size: texels.as_dvec2() * zoom, origin, zoom, target_size })
    }

    /// Its instance, and whether that is in view. `None` if it cannot take the fast path.
    #[inline(always)]
    fn place(&self, sprite: Sprite) -> Option<(PlainInstance, bool)> {
        let region = self.regions.get(sprite.frame as usize).filter(|_| sprite.is_plain())?.flipped(sprite.flip);
        let corner =
            sprite.position.as_dvec2() * self.zoom + (self.origin - self.frame_size * sprite.anchor.as_dvec2());
        let shows = (corner.cmplt(self.target_size) & corner.cmpgt(-self.frame_size)).all();
        // The nearest pixel, with no conversion: after this sum, the whole part lies in bits 32 and up.
        let corner = (corner + (0.5 + f64::from(3 << 19))).to_array().map(|part| (part.to_bits() >> 32) as i16);
        Some((PlainInstance { corner: corner.into(), region, tint: sprite.tint }, shows))
    }
}

pub(crate) struct PlainSprites {
    /// This frame's sprites, in the order of the calls.
    instances: Vec<PlainInstance>,
    /// The indices of the ended batches' sprites, in drawing order.
    order: Vec<u32>,
    pub(crate) buffer: GrowingBuffer,
}

impl PlainSprites {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let buffer = GrowingBuffer::new(gpu, "plain sprites");
        Self { instances: Vec::new(), order: Vec::new(), buffer }
    }

    pub(crate) fn begin_frame(&mut self) {
        self.instances.clear();
        self.order.clear();
    }

    /// Gathers the instances in drawing order, straight into the staging memory.
    pub(crate) fn upload(&mut self, uploader: &mut Uploader) {
        let sorted = self.order.iter().map(|&index| bytemuck::cast(self.instances[index as usize]));
        self.buffer.fill_each::<{ size_of::<PlainInstance>() }>(uploader, sorted);
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass, first: u32) {
        self.buffer.bind(pass, u64::from(first) * size_of::<PlainInstance>() as u64);
    }

    pub(crate) fn has_open_batch(&self) -> bool {
        self.instances.len() > self.order.len()
    }

    /// False if it cannot take the fast path.
    #[inline(always)]
    pub(crate) fn push(&mut self, placer: Placer, sprite: Sprite, depths: &mut DepthSort, shared: &mut Shared) -> bool {
        let Some((instance, shows)) = placer.place(sprite) else { return false };
        if shows {
            shared.add(instance.tint, instance.region);
            self.instances.push(instance);
            depths.push(sprite.layer, sprite.position.y);
        }
        true
    }

    /// Takes sprites until one cannot take the fast path, or there are too many, and gives that one back.
    #[inline(always)]
    pub(crate) fn extend(
        &mut self,
        placer: Placer,
        sprites: &mut impl Iterator<Item = Sprite>,
        depths: &mut DepthSort,
        shared: &mut Shared,
    ) -> Option<Sprite> {
        let (mut block, mut layers, mut heights) = ([bytemuck::Zeroable::zeroed(); BLOCK], [0; BLOCK], [0; BLOCK]);
        while depths.has_room_for(BLOCK) {
            let (mut count, mut refused, mut in_common) = (0, None, *shared);
            while count < BLOCK {
                let Some(sprite) = sprites.next() else { break };
                let Some((instance, shows)) = placer.place(sprite) else {
                    refused = Some(sprite);
                    break;
                };
                if shows {
                    (block[count], layers[count]) = (instance, sprite.layer);
                    heights[count] = sort::height(sprite.position.y);
                    in_common.add(instance.tint, instance.region);
                    count += 1;
                }
            }
            *shared = in_common;
            self.instances.extend_from_slice(&block[..count]);
            depths.extend(&layers[..count], &heights[..count]);
            if count < BLOCK {
                return refused;
            }
        }
        sprites.next()
    }

    /// Sorts the open batch, and gives its range in the buffer.
    pub(crate) fn end_batch(&mut self, depths: &mut DepthSort) -> std::ops::Range<u32> {
        let first = self.order.len() as u32;
        depths.drain_into(&mut self.order);
        first..self.order.len() as u32
    }

    /// Converts the open batch to general instances, when another kind of sprite joins it. Mirrors `widen` in sprites.wgsl.
    pub(crate) fn drain_widened(&mut self, zoom: f32) -> impl Iterator<Item = SpriteInstance> {
        self.instances.drain(self.order.len()..).map(move |PlainInstance { corner, region, tint }| {
            let quad = Quad::upright(corner.as_vec2(), region.size().as_vec2() * zoom);
            SpriteInstance { quad: quad.flipped(region.flips()), region, tint }
        })
    }
}
