//! Point and cone lights, and their animation.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use crate::colour::Colour;

/// A light at a point. It fades smoothly to nothing at its radius.
///
/// Its animation is a function of the canvas's time, so it is the same at any frame rate.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("point light", "spotlight", "torch", "lamp"))]
#[must_use]
#[non_exhaustive]
pub struct Light {
    /// Where it is on the ground, in world pixels.
    pub position: Vec2,
    /// How far it reaches to the left and right. On an isometric map it is flattened as the cells are.
    pub radius: f32,
    /// Its colour. Alpha dims it.
    pub colour: Colour,
    /// Multiplies its colour. Light adds up to at most four times white.
    pub intensity: f32,
    #[doc(hidden)]
    pub cone: Option<[f32; 2]>,
    #[doc(hidden)]
    pub softness: f32,
    #[doc(hidden)]
    pub has_shadows: bool,
    #[doc(hidden)]
    pub is_landmark: bool,
    /// The amount, and the seed.
    flicker: (f32, u32),
    /// The amount, and the period in seconds.
    pulse: (f32, f32),
    /// The corners of a loop from its position, and the pixels a second along that.
    path: Option<(Arc<[Vec2]>, f32)>,
}

impl Light {
    /// A white light, with soft shadows.
    pub fn new(position: Vec2, radius: f32) -> Self {
        Self {
            position,
            radius,
            colour: Colour::WHITE,
            intensity: 1.0,
            cone: None,
            softness: 0.05,
            has_shadows: true,
            is_landmark: false,
            flicker: (0.0, 0),
            pulse: (0.0, 1.0),
            path: None,
        }
    }

    /// Sets its colour.
    pub fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// Multiplies its colour.
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Makes it shine only in a cone. `direction` is clockwise from the right, and `width` is the whole angle, both in radians.
    pub fn cone(self, direction: f32, width: f32) -> Self {
        Self { cone: Some([direction, width]), ..self }
    }

    /// Sets the radius of its flame or bulb, as a share of its reach: the larger, the softer the shadows. It starts as 0.05.
    #[doc(alias = "penumbra")]
    pub fn softness(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// Lets it shine through walls.
    pub fn without_shadows(self) -> Self {
        Self { has_shadows: false, ..self }
    }

    /// Dims it at random, as a flame does, by up to `amount` from 0 to 1. Lights with different seeds are out of step.
    pub fn flicker(self, amount: f32, seed: u32) -> Self {
        Self { flicker: (amount.clamp(0.0, 1.0), seed), ..self }
    }

    /// Dims it by `amount` from 0 to 1 and brightens it again, once in each `seconds`.
    pub fn pulse(self, amount: f32, seconds: f32) -> Self {
        Self { pulse: (amount.clamp(0.0, 1.0), seconds), ..self }
    }

    /// Moves it round a loop for ever, at `speed` pixels a second. The corners are measured from its position.
    pub fn path(self, corners: impl Into<Arc<[Vec2]>>, speed: f32) -> Self {
        Self { path: Some((corners.into(), speed)), ..self }
    }

    /// Lets it shine under fog wherever the ground has been explored, as a village's lamp may. Otherwise it shines only while
    /// its cell is in sight.
    pub fn landmark(self) -> Self {
        Self { is_landmark: true, ..self }
    }

    /// Where its path has taken it at this time.
    pub fn position_at(&self, time: Duration) -> Vec2 {
        let Some((corners, speed)) = &self.path else { return self.position };
        let legs = || corners.iter().zip(corners.iter().cycle().skip(1));
        let length: f32 = legs().map(|(from, to)| from.distance(*to)).sum();
        let mut left = (time.as_secs_f64() * f64::from(*speed)).rem_euclid(length.into()) as f32;
        for (&from, &to) in legs() {
            if left < from.distance(to) {
                return self.position + from.move_towards(to, left);
            }
            left -= from.distance(to);
        }
        self.position + corners.first().copied().unwrap_or_default()
    }

    /// Its intensity at this time, with its flicker and its pulse.
    pub fn intensity_at(&self, time: Duration) -> f32 {
        let (seconds, mut intensity) = (time.as_secs_f64(), self.intensity);
        if let (amount @ 0.001.., seed) = self.flicker {
            intensity *= 1.0 - amount * (0.6 * noise(4.3 * seconds, seed) + 0.4 * noise(11.0 * seconds, !seed));
        }
        if let (amount @ 0.001.., period @ 0.001..) = self.pulse {
            intensity *= 1.0 - amount * (0.5 - 0.5 * libm::cos(TAU * (seconds / f64::from(period)).fract()) as f32);
        }
        intensity
    }
}

/// Value noise, from 0 to 1.
fn noise(at: f64, seed: u32) -> f32 {
    let random = |step: u32| {
        let bits = (u64::from(seed) << 32 | u64::from(step)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32
    };
    let at = at + f64::from(random(u32::MAX));
    let (step, part) = (at as u64 as u32, at.fract() as f32);
    random(step) + (random(step.wrapping_add(1)) - random(step)) * part * part * (3.0 - 2.0 * part)
}
