//! The glyph cache. Each glyph is rasterised into the atlas at the size that it has on the screen.

use etagere::{BucketedAtlasAllocator, size2};
use fogline_map::error::Error;
use glam::{UVec2, UVec3, Vec2, uvec3};
use rustc_hash::FxHashMap;

use super::raster::rasterise;
use super::shaper::ShapedGlyph;
use crate::render::atlas::{Atlas, Block, Region};
use crate::render::layer::LayerContext;

/// Glyphs up to this size are rasterised at quarters of a pixel, which keeps the spacing of small text even.
const SUBPIXEL_UP_TO: u16 = 40;
const BLOCK_SIDE: u32 = 512;
/// Past this, the cache is emptied and filled again as needed: zooming goes through many sizes.
const BLOCKS_KEPT: usize = 8;

/// A glyph's picture, and its corner from the whole pixel that its pen is measured from. `None` for a space.
type Bitmap = Option<(Region, Vec2)>;

#[derive(Default)]
pub(crate) struct GlyphCache {
    /// By face, glyph, size, subpixel position and border.
    known: FxHashMap<(u64, u32, u16, u8, u8), Bitmap>,
    blocks: Vec<(Block, BucketedAtlasAllocator)>,
}

impl GlyphCache {
    /// Says whether it did.
    pub(super) fn evict_if_full(&mut self, atlas: &mut Atlas) -> bool {
        let is_full = self.blocks.len() > BLOCKS_KEPT;
        if is_full {
            self.known.clear();
            self.blocks.drain(..).for_each(|(block, _)| atlas.free(&block));
        }
        is_full
    }

    /// A glyph at an em of `pixels`, whose pen is `x` to the right of a whole pixel, with a `border` in quarters of one.
    pub(crate) fn get(
        &mut self,
        context: &mut LayerContext,
        glyph: &ShapedGlyph,
        x: f32,
        (pixels, border): (u16, u8),
    ) -> Result<Bitmap, Error> {
        let quarters =
            if pixels <= SUBPIXEL_UP_TO && !glyph.face.is_pixelated { (4.0 * x).round() } else { 4.0 * x.round() }
                as i32;
        let key = (glyph.face.key, glyph.id, pixels, quarters as u8 & 3, border);
        let bitmap = match self.known.get(&key) {
            Some(&known) => known,
            None => {
                let mut made = None;
                let growth = (f32::from(key.3) / 4.0, f32::from(border) / 4.0);
                if let Some(raster) = rasterise(&glyph.face, glyph.id, pixels, growth, BLOCK_SIDE) {
                    let start = self.find_room(context, raster.size)?;
                    let texels: Vec<[u8; 4]> = raster.coverage.iter().map(|&covered| [covered; 4]).collect();
                    context.uploader.write_texels(&context.atlas.texture, 0, start, raster.size.x, &texels);
                    made = Some((Region::new(start, raster.size, 0), raster.corner.as_vec2()));
                }
                *self.known.entry(key).or_insert(made)
            }
        };
        Ok(bitmap.map(|(region, corner)| (region, corner + Vec2::X * (quarters >> 2) as f32)))
    }

    fn find_room(&mut self, context: &mut LayerContext, size: UVec2) -> Result<UVec3, Error> {
        loop {
            if let Some((block, packer)) = self.blocks.last_mut()
                && let Some(found) = packer.allocate(size2(size.x as i32, size.y as i32))
            {
                return Ok(block.start + uvec3(found.rectangle.min.x as u32, found.rectangle.min.y as u32, 0));
            }
            let packer = BucketedAtlasAllocator::new(size2(BLOCK_SIDE as i32, BLOCK_SIDE as i32));
            self.blocks.push((context.atlas.allocate(&context.uploader.gpu, UVec2::splat(BLOCK_SIDE))?, packer));
        }
    }
}
