//! Text. Glyphs are rasterised at the size that they have on the screen, and drawn as sprites.

use std::collections::HashMap;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, PxScaleFont, ScaleFont};
use etagere::{BucketedAtlasAllocator, size2};
use fogline_map::colour::Colour;
use fogline_map::error::Error;
use glam::{UVec2, UVec3, Vec2, uvec2, uvec3, vec2};

use super::atlas::{Atlas, Block, Region};
use super::quad::{Quad, nearest_pixel};
use super::sprites::SpriteInstance;
use super::view::Projection;
use crate::gpu::Uploader;

const BLOCK_SIDE: u32 = 512;
/// Past this, the glyphs are dropped and made again as needed: zooming goes through many sizes.
const BLOCKS_KEPT: usize = 8;
/// The largest size on the screen at which any glyph fits in a block.
pub(super) const MAX_PIXELS: f32 = 256.0;

/// Regular, then bold.
static FONTS: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("an embedded font"))
});

/// How text looks. The font is DejaVu Sans.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct TextStyle {
    size: f32,
    colour: Colour,
    anchor: Vec2,
    bold: bool,
}

impl TextStyle {
    /// `size` is the font's em, in world pixels. On the screen it is rounded, and at most 256 pixels.
    pub const fn new(size: f32, colour: Colour) -> Self {
        Self { size, colour, anchor: Vec2::ZERO, bold: false }
    }

    /// The point of the text that is at the position, from (0, 0) at the top left to (1, 1). Lines align likewise.
    pub const fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// The bold face.
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    fn pixels(self, zoom: f32) -> u16 {
        (self.size * zoom).round().min(MAX_PIXELS) as u16
    }

    pub(super) fn font(self, zoom: f32) -> PxScaleFont<&'static FontRef<'static>> {
        let font = &FONTS[usize::from(self.bold)];
        font.as_scaled(f32::from(self.pixels(zoom)) * font.height_unscaled() / font.units_per_em().unwrap_or(1.0))
    }

    /// The text's size in target pixels.
    pub(super) fn measure(self, text: &str, zoom: f32) -> Vec2 {
        let font = self.font(zoom);
        let widths =
            text.lines().map(|line| lay_out(&font, line).last().map_or(0.0, |(glyph, x)| x + font.h_advance(glyph)));
        widths.fold(Vec2::ZERO, |size, width| vec2(size.x.max(width), size.y + font.height().round()))
    }
}

/// Each glyph of a line, with the pen's x. Whole-pixel steps keep the spacing even.
fn lay_out(font: &PxScaleFont<&FontRef>, line: &str) -> impl Iterator<Item = (GlyphId, f32)> {
    let glyphs = line.chars().map(|letter| font.glyph_id(if letter == '\t' { ' ' } else { letter }));
    glyphs.scan((None, 0.0), |(before, x), glyph| {
        *x += before.replace(glyph).map_or(0.0, |before| (font.h_advance(before) + font.kern(before, glyph)).round());
        Some((glyph, *x))
    })
}

#[derive(Default)]
pub(super) struct Glyphs {
    /// By glyph, size and weight: the picture, and its corner from the pen. `None` for a space.
    known: HashMap<(GlyphId, u16, bool), Option<(Region, Vec2)>>,
    blocks: Vec<(Block, BucketedAtlasAllocator)>,
}

impl Glyphs {
    pub(super) fn begin_frame(&mut self, atlas: &mut Atlas) {
        if self.blocks.len() > BLOCKS_KEPT {
            self.known.clear();
            self.blocks.drain(..).for_each(|(block, _)| atlas.free(&block));
        }
    }

    pub(super) fn push(
        &mut self,
        (uploader, atlas): (&mut Uploader, &mut Atlas),
        instances: &mut Vec<SpriteInstance>,
        (text, at, style): (&str, Vec2, TextStyle),
        projection: Projection,
    ) -> Result<(), Error> {
        let font = style.font(projection.zoom);
        let size = style.measure(text, projection.zoom);
        let corner = projection.apply(at) - size * style.anchor;
        if !projection.shows(corner + size / 2.0, size / 2.0 + font.height()) {
            return Ok(());
        }
        for (row, line) in (0u32..).zip(text.lines()) {
            let indent = (size.x - style.measure(line, projection.zoom).x) * style.anchor.x;
            let pen = nearest_pixel(corner + vec2(indent, row as f32 * font.height().round() + font.ascent()));
            for (glyph, x) in lay_out(&font, line) {
                if let Some((region, corner)) = self.get((uploader, atlas), glyph, style, projection.zoom)? {
                    let quad = Quad::upright(pen + vec2(x, 0.0) + corner, region.size().as_vec2());
                    instances.push(SpriteInstance { quad, region, tint: style.colour });
                }
            }
        }
        Ok(())
    }

    /// A glyph's picture, and its corner from the pen.
    pub(super) fn get(
        &mut self,
        (uploader, atlas): (&mut Uploader, &mut Atlas),
        glyph: GlyphId,
        style: TextStyle,
        zoom: f32,
    ) -> Result<Option<(Region, Vec2)>, Error> {
        let key = (glyph, style.pixels(zoom), style.bold);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let made = self.rasterise(uploader, atlas, &style.font(zoom), glyph)?;
        Ok(*self.known.entry(key).or_insert(made))
    }

    fn rasterise(
        &mut self,
        uploader: &mut Uploader,
        atlas: &mut Atlas,
        font: &PxScaleFont<&FontRef>,
        glyph: GlyphId,
    ) -> Result<Option<(Region, Vec2)>, Error> {
        let Some(outline) = font.outline_glyph(glyph.with_scale(font.scale)) else { return Ok(None) };
        let bounds = outline.px_bounds();
        // With a clear border, so that its edges stay soft when it is turned.
        let size = uvec2(bounds.width() as u32, bounds.height() as u32) + 2;
        if size.max_element() > BLOCK_SIDE {
            return Ok(None);
        }
        let mut texels = vec![[0u8; 4]; size.element_product() as usize];
        outline
            .draw(|x, y, coverage| texels[((y + 1) * size.x + x + 1) as usize] = [(coverage * 255.0).round() as u8; 4]);
        let start = self.find_room(uploader, atlas, size)?;
        uploader.write_texels(&atlas.texture, 0, start, size.x, &texels);
        Ok(Some((Region::new(start, size, 0), vec2(bounds.min.x, bounds.min.y) - 1.0)))
    }

    fn find_room(&mut self, uploader: &Uploader, atlas: &mut Atlas, size: UVec2) -> Result<UVec3, Error> {
        loop {
            if let Some((block, packer)) = self.blocks.last_mut()
                && let Some(found) = packer.allocate(size2(size.x as i32, size.y as i32))
            {
                return Ok(block.start + uvec3(found.rectangle.min.x as u32, found.rectangle.min.y as u32, 0));
            }
            let packer = BucketedAtlasAllocator::new(size2(BLOCK_SIDE as i32, BLOCK_SIDE as i32));
            self.blocks.push((atlas.allocate(&uploader.gpu, UVec2::splat(BLOCK_SIDE))?, packer));
        }
    }
}
