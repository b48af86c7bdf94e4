//! Value noise and fractional Brownian motion, for the generators of land and art.

use fogline_engine::glam::{Vec2, vec2};

use crate::sim::Random;

/// Smooth random values from 0 to 1, with features about one unit across.
#[derive(Clone, Copy)]
pub struct Noise(u32);

impl Noise {
    pub fn new(random: &mut Random) -> Self {
        Self(random.bits() as u32)
    }

    /// White noise: a hash of the two whole numbers.
    pub fn grain(self, x: i32, y: i32) -> f32 {
        let mixed = (x.cast_unsigned().wrapping_mul(0x8da6_b343) ^ y.cast_unsigned().wrapping_mul(0xd816_3841))
            .wrapping_add(self.0);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
        ((mixed ^ mixed >> 13).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
    }

    pub fn at(self, point: Vec2) -> f32 {
        // Made positive, so that the cast rounds down.
        let point = point + 64.0;
        let (x, y) = (point.x as i32, point.y as i32);
        let inside = point - vec2(x as f32, y as f32);
        let blend = inside * inside * (3.0 - 2.0 * inside);
        let row = |y| self.grain(x, y) * (1.0 - blend.x) + self.grain(x + 1, y) * blend.x;
        row(y) * (1.0 - blend.y) + row(y + 1) * blend.y
    }

    /// Fractional Brownian motion (fBm): the sum of this many octaves.
    pub fn layered(self, point: Vec2, layers: u32) -> f32 {
        let (mut sum, mut total, mut point, mut strength) = (0.0, 0.0, point, 1.0);
        for layer in 0..layers {
            sum += strength * Self(self.0.wrapping_add(layer.wrapping_mul(0x9e37_79b9))).at(point);
            (total, point, strength) = (total + strength, point * 2.03 + 0.37, strength / 2.0);
        }
        sum / total
    }
}
