//! Where sprites and shapes lie on the target, for the profiler's count of pixels.

use std::f64::consts::TAU;

use fogline_map::spans::span;
use glam::{Vec2, vec2};

use super::placer::{ANCHOR_PARTS, ANGLE_PARTS, quad_of};
use super::{Instance, SpriteSet};
use crate::render::layer::{Coverage, LayerContext};
use crate::render::quad::Quad;
use crate::render::shapes::SHAPE;
use crate::timing::OVERLAY;

/// Mirrors `unpack` in sprites.wgsl, and `shape` in shapes.wgsl.
pub(super) fn instance(Instance { quad, region, .. }: Instance, coverage: &mut Coverage) {
    let Quad { corner, across, down } = quad;
    let mut add_turned = |size: Vec2, anchor: Vec2, axis: Vec2| {
        coverage.add_quad(corner - axis.rotate(size * anchor), axis * size.x, axis.perp() * size.y);
    };
    match bytemuck::cast::<_, [u32; 2]>(region).map(|word| word & SHAPE != 0) {
        [true, true] => coverage.add_convex([corner, across, down]),
        [false, true] => add_turned(2.0 * down + 1.0, Vec2::splat(0.5), across),
        _ if region.is_turned() => {
            let [anchor, angle]: [u32; 2] = bytemuck::cast(down);
            let anchor = vec2(f32::from(anchor as i16), f32::from((anchor >> 16) as i16)) / ANCHOR_PARTS;
            add_turned(across, anchor, Vec2::from_angle((f64::from(angle) * TAU / ANGLE_PARTS) as f32));
        }
        _ => coverage.add_quad(corner, across, down),
    }
}

pub(super) fn instances(all: &[Instance], context: &LayerContext) -> f64 {
    pixels(context, |coverage| {
        for &one in all {
            instance(one, coverage);
        }
    })
}

pub(super) fn set(set: &SpriteSet, blend: f32, context: &LayerContext) -> f64 {
    let (projection, texels) = (context.projection(), set.sheet().frame_size().as_vec2());
    pixels(context, |coverage| {
        for sprite in set.near(projection, blend) {
            let (Quad { corner, across, down }, _) = quad_of(sprite, texels, &projection);
            coverage.add_quad(corner, across, down);
        }
    })
}

fn pixels(context: &LayerContext, add: impl FnOnce(&mut Coverage)) -> f64 {
    let _span = span(OVERLAY);
    let mut coverage = Coverage::new(context.projection(), context.frame.scissor, &[]);
    add(&mut coverage);
    coverage.pixels.unwrap_or_default()
}
