//! The glyph cache. Each glyph is rasterised into the atlas at the size that it has on the screen.

use ab_glyph::{Font, GlyphId};
use etagere::{BucketedAtlasAllocator, size2};
use fogline_map::error::Error;
use glam::{UVec2, UVec3, Vec2, uvec2, uvec3, vec2};
use rustc_hash::FxHashMap;

use super::TextStyle;
use super::style::Face;
use crate::render::atlas::{Atlas, Block, Region};
use crate::render::layer::LayerContext;

const BLOCK_SIDE: u32 = 512;
/// Past this, the cache is emptied and filled again as needed: zooming goes through many sizes.
const BLOCKS_KEPT: usize = 8;

/// A glyph's picture, and its corner from the pen. `None` for a space.
type Bitmap = Option<(Region, Vec2)>;

#[derive(Default)]
pub(super) struct GlyphCache {
    /// By glyph, size and boldness.
    known: FxHashMap<(GlyphId, u16, bool), Bitmap>,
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

    pub(super) fn get(
        &mut self,
        context: &mut LayerContext,
        glyph: GlyphId,
        style: TextStyle,
    ) -> Result<Bitmap, Error> {
        let pixels = style.pixels(context.projection().zoom);
        let key = (glyph, pixels, style.bold);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let made = self.rasterise(context, &style.face(pixels.into()), glyph)?;
        Ok(*self.known.entry(key).or_insert(made))
    }

    fn rasterise(&mut self, context: &mut LayerContext, face: &Face, glyph: GlyphId) -> Result<Bitmap, Error> {
        let Some(outline) = face.font.outline_glyph(glyph.with_scale(face.scale)) else { return Ok(None) };
        let bounds = outline.px_bounds();
        // With a clear border, so that its edges stay soft when it is turned.
        let size = uvec2(bounds.width() as u32, bounds.height() as u32) + 2;
        if size.max_element() > BLOCK_SIDE {
            return Ok(None);
        }
        let mut texels = vec![[0u8; 4]; size.element_product() as usize];
        outline
            .draw(|x, y, coverage| texels[((y + 1) * size.x + x + 1) as usize] = [(coverage * 255.0).round() as u8; 4]);
        let start = self.find_room(context, size)?;
        context.uploader.write_texels(&context.atlas.texture, 0, start, size.x, &texels);
        Ok(Some((Region::new(start, size, 0), vec2(bounds.min.x, bounds.min.y) - 1.0)))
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
