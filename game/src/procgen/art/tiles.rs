//! Small tilesets: for terrain that comes without a picture, and for the benchmarks.

use fogline_engine::glam::{UVec2, uvec2, vec2};
use fogline_engine::{Cell, Error, Grid, Sheet};

use super::palette::{Ink, Ramp, to_picture};
use crate::nav::BLOCKED;
use crate::procgen::noise::Noise;
use crate::sim::Random;

/// From the lightest ground to the heaviest, then what is blocked.
const PLAIN: [(Ramp, f32); 8] = [
    (Ramp::Grass, 4.2),
    (Ramp::Grass, 3.4),
    (Ramp::Grass, 2.6),
    (Ramp::Grass, 1.8),
    (Ramp::Bog, 2.2),
    (Ramp::Bog, 1.4),
    (Ramp::Bog, 0.7),
    (Ramp::Stone, 2.0),
];
const VARIANTS: u32 = 4;

/// A row of variants for each class of weight.
pub fn plain_tiles(tile_size: u32) -> Result<Sheet, Error> {
    let noise = Noise::new(&mut Random::new(0));
    let inks = Grid::from_fn(uvec2(VARIANTS, PLAIN.len() as u32) * tile_size, |pixel| {
        let (ramp, level) = PLAIN[pixel.y as usize / tile_size as usize];
        let inside = (pixel.coordinates().as_uvec2() % tile_size * 8 / tile_size).to_array();
        let bevel =
            if ramp == Ramp::Stone { f32::from(inside.contains(&0)) - f32::from(inside.contains(&7)) } else { 0.0 };
        ramp.shade(level + bevel + texture(noise, pixel))
    });
    Sheet::cut(to_picture(&inks), UVec2::splat(tile_size))
}

/// The frame of [`plain_tiles`] for a cell.
pub fn plain_tile_for(cell: Cell, weight: u8) -> u32 {
    let class = if weight == BLOCKED { 7 } else { (u32::from(weight).saturating_sub(16) / 16).min(6) };
    class * VARIANTS + (Noise::new(&mut Random::new(0)).grain(cell.x, cell.y) * VARIANTS as f32) as u32
}

/// Four rows of sixteen 16-pixel frames: opaque ground, two kinds of partly transparent cover, and sprites.
pub fn bench_tiles() -> Result<Sheet, Error> {
    let noise = Noise::new(&mut Random::new(0));
    let inks = Grid::from_fn(uvec2(256, 64), |pixel| {
        let from_middle = (Cell::new(pixel.x % 16, pixel.y % 16).centre() - 8.0) / 8.0;
        let rim = from_middle.length() + 0.3 * texture(noise, pixel);
        match [Ramp::Grass, Ramp::Leaf, Ramp::Stone, Ramp::Red][pixel.y as usize / 16] {
            Ramp::Grass => Ramp::Grass.shade(3.0 + texture(noise, pixel)),
            _ if rim > 0.95 => Ink::Clear,
            _ if rim > 0.8 => Ink::Shadow,
            ramp => ramp.shade(3.0 - 1.5 * from_middle.element_sum()),
        }
    });
    Sheet::cut(to_picture(&inks), UVec2::splat(16))
}

fn texture(noise: Noise, pixel: Cell) -> f32 {
    0.8 * noise.at(pixel.centre() / vec2(5.0, 3.5)) + 0.6 * noise.grain(pixel.x, pixel.y) - 0.7
}
