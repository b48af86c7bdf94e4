//! Text, drawn as an instanced quad for each glyph in the sprites' batch.

mod glyphs;
mod labels;
mod layout;
mod style;

use ab_glyph::GlyphId;
use glam::{Mat2, Vec2};

use super::layer::LayerRenderer;
use super::quad::{Quad, nearest_pixel};
use super::sprites::{Instance, SpriteInput, SpriteRenderer, Traits};
use super::{Canvas, Renderer};
pub(crate) use labels::TextCache;
pub(crate) use layout::{LayoutOptions, TextLayout};
pub(crate) use style::MAX_PIXELS;
pub use style::TextStyle;

impl Canvas<'_> {
    /// Draws one or more lines of text.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle) {
        let Renderer { layers, context, text: cache, instances, .. } = self.renderer;
        // New glyphs are uploaded before the call is queued, and are this layer's too.
        if !layers.takes_sprites() && !context.begin_call(SpriteRenderer::NAME) {
            return;
        }
        let (projection, at) = (context.projection(), context.projection().to_target(at));
        instances.clear();
        let queued = cache.label(context, text, style, |size| {
            // Accents and italics reach outside the box.
            projection
                .shows(at + size * (0.5 - style.anchor), size / 2.0 + 2.0 * f32::from(style.pixels(projection.zoom)))
        });
        let queued = queued.and_then(|label| {
            for glyph in label.map_or(&[][..], |label| &label.glyphs) {
                let corner = nearest_pixel(at + glyph.line_start) + glyph.corner;
                let quad = Quad::upright(corner, glyph.region.size().as_vec2());
                instances.push(Instance { quad, region: glyph.region, tint: style.colour });
            }
            layers.queue::<SpriteRenderer>(context, SpriteInput::Unsorted(instances, Traits::pictures(true)))
        });
        self.check(queued);
    }

    /// The size that [`text`](Self::text) would cover.
    pub fn text_size(&self, text: &str, style: TextStyle) -> Vec2 {
        style.measure(text, self.view().zoom) / self.view().zoom
    }

    /// Draws one glyph of a text object. `pen` is in target pixels, and `transform` slants, rotates and enlarges the glyph.
    pub(super) fn glyph(&mut self, glyph: GlyphId, style: TextStyle, pen: Vec2, transform: Mat2) {
        let found = self.renderer.text.glyphs.get(&mut self.renderer.context, glyph, style);
        let Some((region, corner)) = self.check(found).flatten() else { return };
        let size = region.size().as_vec2();
        let quad = Quad {
            corner: pen + transform * corner,
            across: transform.x_axis * size.x,
            down: transform.y_axis * size.y,
        };
        let instance = Instance { quad, region, tint: style.colour };
        self.layer::<SpriteRenderer>(SpriteInput::Unsorted(&[instance], Traits::pictures(quad.is_exact(size))));
    }
}
