//! Text, drawn as an instanced quad for each glyph in the sprites' batch.

pub(crate) mod built_in;
mod font;
mod glyphs;
mod labels;
mod layouts;
mod pixel_font;
mod raster;
pub(crate) mod shaper;
mod style;

use glam::Vec2;

use super::layer::LayerRenderer;
use super::quad::{Quad, nearest_pixel};
use super::sprites::{Instance, SpriteInput, SpriteRenderer, Traits};
use super::{Canvas, Renderer};
pub use font::Font;
pub(crate) use labels::TextCache;
pub use style::TextStyle;
pub(crate) use style::{MAX_PIXELS, share_of};

/// No letter is wider, and no line higher, than this many ems for each of its bytes.
const MOST_EMS_PER_BYTE: f32 = 3.0;

impl Canvas<'_> {
    /// Sets the font for later text, and for a map's text objects. Each frame starts with the default. A change costs no draw.
    pub fn set_font(&mut self, font: &Font) {
        self.renderer.text.font = font.clone();
    }

    /// Draws one or more lines of text.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle) {
        let Renderer { layers, context, text: cache, instances, .. } = self.renderer;
        // New glyphs are uploaded before the call is queued, and are this layer's too.
        if !layers.takes_sprites() && !context.begin_call(SpriteRenderer::NAME) {
            return;
        }
        let projection = context.projection();
        let (at, key) = (projection.to_target(at), style.key(&cache.font, projection.zoom));
        // Accents and italics reach outside the box.
        let margin = 2.0 * f32::from(key.pixels) + f32::from(key.border);
        let shows = |size: Vec2| projection.shows(at + size * (0.5 - style.anchor), size / 2.0 + margin);
        // What is far from the view is not even shaped.
        let most = Vec2::splat(MOST_EMS_PER_BYTE * f32::from(key.pixels) * text.len() as f32);
        let may_show = key.pixels > 0 && projection.shows(at, most * ((0.5 - style.anchor).abs() + 0.5) + margin);
        instances.clear();
        let label = if may_show { cache.label(context, text, (style, key), shows) } else { Ok(None) };
        let queued = label.and_then(|label| {
            let (glyphs, in_outline) = label.map_or((&[][..], 0), |label| (&label.glyphs, label.in_outline));
            for (index, glyph) in glyphs.iter().enumerate() {
                let quad =
                    Quad::upright(nearest_pixel(at + glyph.line_start) + glyph.corner, glyph.region.size().as_vec2());
                let tint = if index < in_outline { style.outline_colour } else { style.colour };
                instances.push(Instance { quad, region: glyph.region, tint });
            }
            layers.queue::<SpriteRenderer>(context, SpriteInput::Unsorted(instances, Traits::pictures(true)))
        });
        self.check(queued);
    }

    /// The size that [`text`](Self::text) would cover.
    pub fn text_size(&self, text: &str, style: TextStyle) -> Vec2 {
        let (TextCache { font, layouts, .. }, zoom) = (&self.renderer.text, self.view().zoom);
        let key = style.key(font, zoom);
        layouts.borrow_mut().get(font, text, style.layout_options(key)).size(key.pixels.into(), true) / zoom
    }
}
