//! The short way for sprites that are neither scaled nor turned. Most are, and they take under half the room.

use fogline_map::colour::Colour;
use glam::{DVec2, I16Vec2, UVec2};

use super::Sprite;
use super::atlas::{PAGE_SIDE, Packed, Region};
use super::quad::Quad;
use super::sort::{self, DepthSort};
use super::sprites::{Shared, SpriteInstance};
use super::view::Projection;
use crate::gpu::{Gpu, GrowingBuffer, Uploader};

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
pub(super) struct Placer<'a> {
    regions: &'a [Region],
    /// In target pixels.
    frame_size: DVec2,
    origin: DVec2,
    zoom: f64,
    target_size: DVec2,
}

impl<'a> Placer<'a> {
    /// `None` if none of them can take the short way.
    #[inline(always)]
    pub(super) fn new(packed: &'a Packed, projection: &Projection) -> Option<Self> {
        let texels: UVec2 = packed.even_size.filter(|_| projection.turn.is_none() && projection.zoom <= MOST_ZOOM)?;
        let (origin, zoom, target_size) =
            (projection.origin, projection.zoom.into(), projection.target_size.as_dvec2());
        Some(Self { regions: &packed.regions, frame_size: texels.as_dvec2() * zoom, origin, zoom, target_size })
    }

    /// Its instance, and whether that is in view. `None` if it cannot take the short way.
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

pub(super) struct PlainSprites {
    /// This frame's, as they came.
    instances: Vec<PlainInstance>,
    /// The drawing order of those that are in a batch.
    order: Vec<u32>,
    pub(super) buffer: GrowingBuffer,
}

impl PlainSprites {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let buffer = GrowingBuffer::new(gpu, "plain sprites", wgpu::BufferUsages::VERTEX);
        Self { instances: Vec::new(), order: Vec::new(), buffer }
    }

    pub(super) fn begin_frame(&mut self) {
        self.instances.clear();
        self.order.clear();
    }

    /// Each is moved once, from where it was put to the GPU's memory, which is written in order.
    pub(super) fn upload(&mut self, uploader: &mut Uploader) {
        let sorted = self.order.iter().map(|&index| bytemuck::cast(self.instances[index as usize]));
        self.buffer.fill_each::<{ size_of::<PlainInstance>() }>(uploader, sorted);
    }

    /// Whether some are not yet in a batch.
    pub(super) fn are_waiting(&self) -> bool {
        self.instances.len() > self.order.len()
    }

    /// False if it cannot take the short way.
    #[inline(always)]
    pub(super) fn push(&mut self, placer: Placer, sprite: Sprite, depths: &mut DepthSort, shared: &mut Shared) -> bool {
        let Some((instance, shows)) = placer.place(sprite) else { return false };
        if shows {
            shared.add(instance.tint, instance.region);
            self.instances.push(instance);
            depths.push(sprite.layer, sprite.position.y);
        }
        true
    }

    /// Takes sprites until one cannot take the short way, or there are too many, and gives that one back.
    #[inline(always)]
    pub(super) fn extend(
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

    /// Sorts those that are waiting, and gives their places in the buffer.
    pub(super) fn batch(&mut self, depths: &mut DepthSort) -> std::ops::Range<u32> {
        let first = self.order.len() as u32;
        depths.drain_into(&mut self.order);
        first..self.order.len() as u32
    }

    /// Takes those that are waiting, for a batch that has others in it. Mirrors `widen` in sprites.wgsl.
    pub(super) fn drain_widened(&mut self, zoom: f32) -> impl Iterator<Item = SpriteInstance> {
        self.instances.drain(self.order.len()..).map(move |PlainInstance { corner, region, tint }| {
            let quad = Quad::upright(corner.as_vec2(), region.size().as_vec2() * zoom);
            SpriteInstance { quad: quad.flipped(region.flips()), region, tint }
        })
    }
}
