//! Counts the pixels that a draw covers, for the profiler. No GPU query gives that on every backend.

use glam::Vec2;

use super::{Projection, Scissor};

/// Adds up the area of a draw's quads inside its scissor. [`LayerRenderer::cover`](super::LayerRenderer::cover) gets one.
pub struct Coverage<'a> {
    projection: Projection,
    /// The corners of the scissor.
    clip: [Vec2; 2],
    pushed: &'a [u8],
    pub(crate) pixels: Option<f64>,
}

impl<'a> Coverage<'a> {
    pub(crate) fn new(projection: Projection, scissor: Scissor, pushed: &'a [u8]) -> Self {
        let clip = [scissor.corner, scissor.corner + scissor.size].map(|corner| corner.as_vec2());
        Self { projection, clip, pushed, pixels: None }
    }

    /// The instances that were [pushed](super::LayerContext::push_instance) for the draw.
    pub fn pushed<T: bytemuck::Pod>(&self) -> impl Iterator<Item = T> + use<'a, T> {
        self.pushed.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// Adds an upright box, by its corners in the pixels of [`Projection::to_target`].
    pub fn add_box(&mut self, low: Vec2, high: Vec2) {
        self.add_quad(low, (high - low) * Vec2::X, (high - low) * Vec2::Y);
    }

    /// Adds a parallelogram, by a corner and its two sides from there.
    pub fn add_quad(&mut self, corner: Vec2, across: Vec2, down: Vec2) {
        self.add_convex([corner, corner + across, corner + across + down, corner + down]);
    }

    /// Adds a convex polygon.
    pub fn add_convex<const N: usize>(&mut self, corners: [Vec2; N]) {
        let corners = corners.map(|corner| self.projection.turned(corner));
        let [low, high] = self.clip;
        let is_inside = corners.iter().all(|corner| (corner.cmpge(low) & corner.cmple(high)).all());
        let area = if is_inside { area(&corners) } else { area(&clipped(&corners, self.clip)) };
        self.add_pixels(if area.is_finite() { area.into() } else { 0.0 });
    }

    pub(crate) fn add_pixels(&mut self, pixels: f64) {
        *self.pixels.get_or_insert(0.0) += pixels;
    }
}

fn area(corners: &[Vec2]) -> f32 {
    let fan = corners.array_windows().map(|[from, to]| (from - corners[0]).perp_dot(to - corners[0]));
    fan.sum::<f32>().abs() / 2.0
}

/// Sutherland–Hodgman clipping.
fn clipped(corners: &[Vec2], [low, high]: [Vec2; 2]) -> Vec<Vec2> {
    let mut corners = corners.to_vec();
    for (on_edge, inward) in [(low, Vec2::X), (low, Vec2::Y), (high, Vec2::NEG_X), (high, Vec2::NEG_Y)] {
        let mut kept = Vec::with_capacity(corners.len() + 1);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [before, after] = [from, to].map(|corner| (corner - on_edge).dot(inward));
            kept.extend((before >= 0.0).then_some(from));
            kept.extend((before * after < 0.0).then(|| from.lerp(to, before / (before - after))));
        }
        corners = kept;
    }
    corners
}
