//! The fast paths from a sprite to its instance, for sheets whose frames are all of one size.

use std::f64::consts::{FRAC_1_PI, PI};

use glam::{DVec2, UVec2, Vec2};

use super::Sprite;
use super::instance::{Instance, PlainInstance};
use crate::render::atlas::{PAGE_SIDE, Packed, Region};
use crate::render::layer::{FrameState, Projection};
use crate::render::quad::{Quad, nearest_pixel};

/// Up to this zoom, the corner of any frame that is in view fits in 16 bits.
const MOST_ZOOM: f32 = (1 << 15) as f32 / PAGE_SIDE as f32;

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
        Some(self.regions.get(sprite.frame as usize)?.with(Region::NEAREST, self.is_nearest))
    }

    /// Its instance, and whether that is in view. `None` if it is not plain, or the sheet lacks its frame.
    #[inline(always)]
    pub(super) fn plain(&self, sprite: Sprite) -> Option<(PlainInstance, bool)> {
        let region = self.region(&sprite).filter(|_| sprite.is_plain())?.flipped(sprite.flip);
        let Projection { zoom, origin, target_size, .. } = *self.projection;
        let size: DVec2 = self.texels.as_dvec2() * f64::from(zoom);
        let corner = sprite.position.as_dvec2() * f64::from(zoom) + (origin - size * sprite.anchor.as_dvec2());
        let shows = (corner.cmplt(target_size.as_dvec2()) & corner.cmpgt(-size)).all();
        // The nearest pixel, with no conversion: after this sum, the whole part lies in bits 32 and up.
        let corner = (corner + (0.5 + f64::from(3 << 19))).to_array().map(|part| (part.to_bits() >> 32) as i16);
        Some((PlainInstance { corner: corner.into(), region, tint: sprite.tint }, shows))
    }

    /// Its instance, and whether that is in view. `None` if the sheet lacks its frame.
    #[inline(always)]
    pub(super) fn any(&self, sprite: Sprite) -> Option<(Instance, bool)> {
        let (quad, shows) = quad_of(sprite, self.texels, self.projection);
        Some((Instance { quad, region: self.region(&sprite)?, tint: sprite.tint }, shows))
    }
}

/// Where a sprite with a frame of `texels` goes on the target, and whether that is in view. Mirrored by `kept_sprite` in
/// kept.wgsl.
#[inline(always)]
pub(super) fn quad_of(sprite: Sprite, texels: Vec2, projection: &Projection) -> (Quad, bool) {
    let size = texels * sprite.scale * projection.zoom;
    let axis = if sprite.rotation == 0.0 { Vec2::X } else { unit_vector(sprite.rotation) };
    let (across, down) = (axis * size.x, axis.perp() * size.y);
    let corner = projection.to_target(sprite.position) - across * sprite.anchor.x - down * sprite.anchor.y;
    let mut quad = Quad { corner, across, down };
    let shows = quad.shows(*projection);
    if sprite.is_plain() && projection.turn.is_none() {
        quad.corner = nearest_pixel(corner);
    }
    (quad.flipped(sprite.flip), shows)
}

/// The cosine and the sine by their Taylor series, to within 4 in a million. It is several times as fast as the library's.
#[inline(always)]
fn unit_vector(angle: f32) -> Vec2 {
    // The sum rounds to whole half turns, and leaves their number in its lowest bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let rounded = f64::from(angle) * FRAC_1_PI + ROUNDER;
    let rest = (f64::from(angle) - (rounded - ROUNDER) * PI) as f32;
    let sign = f32::from_bits(1f32.to_bits() | (rounded.to_bits() as u32) << 31);
    let terms = [
        [-1.0 / 3_628_800.0, 0.0],
        [1.0 / 40_320.0, 1.0 / 362_880.0],
        [-1.0 / 720.0, -1.0 / 5040.0],
        [1.0 / 24.0, 1.0 / 120.0],
        [-0.5, -1.0 / 6.0],
        [1.0, 1.0],
    ];
    let sums = terms.map(Vec2::from).into_iter().reduce(|sum, term| sum * (rest * rest) + term).unwrap_or_default();
    sums * Vec2::new(sign, sign * rest)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_series_agrees_with_the_library() {
        for angle in (-20_000..20_000).map(|step| step as f32 * 0.0173).chain([1e6, -3e7]) {
            let expected = glam::DVec2::from_angle(angle.into()).as_vec2();
            assert!(super::unit_vector(angle).abs_diff_eq(expected, 4e-6), "{angle}");
        }
    }
}
