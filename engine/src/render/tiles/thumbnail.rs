//! A tile's picture made small and upright by a box filter, for compositing on the CPU.

use fogline_map::map::Cell;
use fogline_map::picture::Sheet;
use fogline_map::picture::mipmap::{Texel, premultiply};
use glam::{Mat2, UVec2, UVec4, Vec2};

use crate::render::atlas::Region;
use crate::render::quad::Quad;

/// How many sizes a tile may have, each half the last.
pub(super) const LEVELS: usize = 10;
/// Bounds the work for a tile that is scaled far up or down.
const MOST_TEXELS: f32 = 2048.0;
const MOST_SAMPLES: f32 = 64.0;

pub(super) struct Thumbnail {
    pub(super) size: UVec2,
    /// Premultiplied, in reading order.
    pub(super) texels: Vec<Texel>,
    pub(super) is_opaque: bool,
}

impl Thumbnail {
    /// Covers the AABB of `quad`, on which lies the part of the sheet from `start` that is as large as `region`.
    pub(super) fn new(sheet: &Sheet, start: UVec2, region: Region, quad: Quad, level: usize) -> Self {
        let (centre, reach) = quad.extent();
        let source_size = region.size().as_vec2();
        let size = (2.0 * reach / (1 << level) as f32).ceil().clamp(Vec2::ONE, Vec2::splat(MOST_TEXELS));
        let to_source = Mat2::from_cols(quad.across / source_size.x, quad.down / source_size.y).inverse();
        let origin = to_source * (centre - reach - quad.corner);
        let texel = to_source * Mat2::from_diagonal(2.0 * reach / size);
        let samples = Vec2::new(texel.x_axis.length(), texel.y_axis.length())
            .round()
            .max(Vec2::ONE)
            .min(Vec2::splat(MOST_SAMPLES));
        let step = texel * Mat2::from_diagonal(samples.recip());
        let count = samples.element_product() as u32;

        let average = |cell: Cell| {
            let first = origin + texel * cell.coordinates().as_vec2();
            let mut sum = UVec4::ZERO;
            for sample in Cell::all(samples.as_uvec2()) {
                let at = first + step * sample.centre();
                if at.cmpge(Vec2::ZERO).all() && at.cmplt(source_size).all() {
                    let pixel = sheet.picture()[(start + at.as_uvec2()).into()];
                    sum += UVec4::from(premultiply(pixel.0).map(u32::from));
                }
            }
            // As `firm_edge` in tiles.wgsl.
            let is_firm = region.flags() & Region::FIRM_EDGE != 0 && level > 0;
            let divisor = if is_firm { count.div_ceil(2).max(sum.w.div_ceil(255)) } else { count };
            ((sum + divisor / 2) / divisor).to_array().map(|channel| channel as u8)
        };
        let texels: Vec<Texel> = Cell::all(size.as_uvec2()).map(average).collect();
        Self { size: size.as_uvec2(), is_opaque: texels.iter().all(|texel| texel[3] == 255), texels }
    }
}
