//! The fast paths from a sprite to its instance, for sheets whose frames are all of one size.

use std::f64::consts::TAU;

use glam::{DVec2, UVec2, Vec2, i16vec2};

use super::Sprite;
use super::instance::{Instance, PlainInstance};
use crate::render::atlas::{PAGE_SIDE, Packed, Region};
use crate::render::layer::{FrameState, Projection};
use crate::render::quad::{Quad, nearest_pixel};

/// Up to this zoom, the corner of any frame that is in view fits in 16 bits.
const MOST_ZOOM: f32 = (1 << 15) as f32 / PAGE_SIDE as f32;
/// A turned instance has its anchor in this many parts of the frame, and its angle in this many of a turn. Mirrored in
/// sprites.wgsl.
pub(super) const ANCHOR_PARTS: f32 = 16_384.0;
pub(super) const ANGLE_PARTS: f64 = (1u64 << 32) as f64;
const MOST_ANCHOR: f32 = i16::MAX as f32 / ANCHOR_PARTS;

/// What the sprites of one sheet have in common, under one view.
#[derive(Clone, Copy)]
pub(super) struct Placer<'a> {
    regions: &'a [Region],
    is_nearest: bool,
    texels: Vec2,
    projection: &'a Projection,
}

impl<'a> Placer<'a> {
    /// `None` if its frames differ in size, or are in pieces.
    #[inline(always)]
    pub(super) fn new(packed: &'a Packed, frame: &'a FrameState) -> Option<Self> {
        let texels: UVec2 = packed.even_size?;
        Some(Self {
            regions: &packed.regions,
            is_nearest: !frame.smooth,
            texels: texels.as_vec2(),
            projection: &frame.projection,
        })
    }

    #[inline(always)]
    pub(super) fn allows_plain(&self) -> bool {
        self.projection.turn.is_none() && self.projection.zoom <= MOST_ZOOM
    }

    #[inline(always)]
    fn region(&self, sprite: &Sprite) -> Option<Region> {
        Some(
            self.regions
                .get(sprite.frame as usize)
                .filter(|_| !sprite.is_styled())?
                .with(Region::NEAREST, self.is_nearest),
        )
    }

    /// Its instance, and whether that is in view. `None` if it is not plain, is styled, or the sheet lacks its frame.
    #[inline(always)]
    pub(super) fn plain(&self, sprite: Sprite) -> Option<(PlainInstance, bool)> {
        let region = self.region(&sprite).filter(|_| sprite.is_plain())?.flipped(sprite.flip);
        let Projection { zoom, origin, target_size, .. } = *self.projection;
        let size: DVec2 = self.texels.as_dvec2() * f64::from(zoom);
        let corner = sprite.position.as_dvec2() * f64::from(zoom) + (origin - size * sprite.anchor.as_dvec2());
        let shows = (corner.cmplt(target_size.as_dvec2()) & corner.cmpgt(-size)).all();
        // The nearest pixel, with no conversion: after this sum, the whole part lies in bits 32 and up.
        let (sum, whole) = (corner + (0.5 + f64::from(3 << 19)), |part: f64| (part.to_bits() >> 32) as i16);
        // Not by `array::map`, which stays a loop in a build that is optimised for size.
        Some((PlainInstance { corner: i16vec2(whole(sum.x), whole(sum.y)), region, tint: sprite.tint }, shows))
    }

    /// Its instance, and whether that may be in view. `None` if it is styled, the sheet lacks its frame, or its anchor is far outside that.
    #[inline(always)]
    pub(super) fn any(&self, sprite: Sprite) -> Option<(Instance, bool)> {
        let (region, projection) = (self.region(&sprite)?, self.projection);
        if sprite.is_plain() {
            let (quad, shows) = quad_of(sprite, self.texels, projection);
            return Some((Instance { quad, region, tint: sprite.tint }, shows));
        }
        if !sprite.anchor.abs().cmplt(Vec2::splat(MOST_ANCHOR)).all() {
            return None;
        }
        // The vertex shader turns it, so here it is culled by a box that holds it at any angle.
        let (position, size) = (projection.to_target(sprite.position), sprite.scale * (self.texels * projection.zoom));
        let reach = (size.abs() * ((sprite.anchor - 0.5).abs() + 0.5)).element_sum();
        // These sums round with no conversion, and leave the whole parts in their lowest bits.
        let [x, y]: [u32; 2] = bytemuck::cast(sprite.anchor * ANCHOR_PARTS + (3 << 22) as f32);
        let angle = (f64::from(sprite.rotation) * (ANGLE_PARTS / TAU) + (3u64 << 51) as f64).to_bits() as u32;
        let quad = Quad { corner: position, across: size, down: bytemuck::cast([x & 0xffff | y << 16, angle]) };
        let instance = Instance { quad, region: region.flipped(sprite.flip).turned(), tint: sprite.tint };
        Some((instance, projection.shows(position, Vec2::splat(reach))))
    }
}

/// Where a sprite with a frame of `texels` goes on the target, and whether that is in view. Mirrored by `placed` in
/// sprites.wgsl.
#[inline(always)]
pub(super) fn quad_of(sprite: Sprite, texels: Vec2, projection: &Projection) -> (Quad, bool) {
    let size = texels * sprite.scale * projection.zoom;
    let axis = if sprite.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(sprite.rotation) };
    let (across, down) = (axis * size.x, axis.perp() * size.y);
    let corner = projection.to_target(sprite.position) - across * sprite.anchor.x - down * sprite.anchor.y;
    let mut quad = Quad { corner, across, down };
    let shows = quad.shows(*projection);
    if sprite.is_plain() && projection.turn.is_none() {
        quad.corner = nearest_pixel(corner);
    }
    (quad.flipped(sprite.flip), shows)
}
