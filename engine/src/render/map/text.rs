//! Tiled's text objects. Unlike labels, they are laid out in the world, so they keep their shape at any zoom.

use fogline_map::colour::Colour;
use fogline_map::map::{Align, Text};
use fogline_map::rect::Rect;
use glam::{Affine2, Vec2, Vec4, vec2};

use super::{LayerDraw, ObjectDraw};
use crate::render::Canvas;
use crate::render::atlas::Region;
use crate::render::layer::Projection;
use crate::render::quad::{Quad, nearest_pixel};
use crate::render::sprites::{Instance, SpriteInput, SpriteRenderer, Traits};
use crate::render::text::shaper::{LayoutOptions, ShapedGlyph};
use crate::render::text::{MAX_PIXELS, share_of};

/// In ems: how far each line lies below the baseline, and its thickness.
const UNDERLINE: f32 = 0.12;
const STRIKEOUT: f32 = -0.28;
const RULE: f32 = 0.06;

/// A text object as it is drawn. Lengths are in the object's own pixels.
struct TextBox {
    projection: Projection,
    place: Affine2,
    is_upright: bool,
    clip: Rect,
    em: f32,
    colour: Colour,
}

impl Canvas<'_> {
    pub(super) fn text_object(&mut self, draw: LayerDraw, drawn: &ObjectDraw, text: &Text) {
        let (object, em) = (drawn.object, text.size as f32);
        let projection = draw.with_offset().shifted(drawn.shift);
        if (em * projection.zoom).round() < 1.0 {
            return;
        }
        let tint =
            Vec4::from(draw.tint(drawn.opacity).0.map(f32::from)) * Vec4::from(text.colour.0.map(f32::from)) / 255.0;
        let colour = Colour(tint.round().to_array().map(|channel| channel as u8));
        let paragraphs = drawn.text.as_deref().unwrap_or(&text.text).split(['\n', '\u{2028}', '\u{2029}']);
        let content: String = paragraphs.flat_map(|paragraph| [paragraph.trim_ascii_end(), "\n"]).collect();
        // Tiled's default stands for the canvas's own font.
        let is_usual = ["", "sans-serif", "sans serif"].iter().any(|usual| text.font.eq_ignore_ascii_case(usual));
        let options = LayoutOptions {
            family: (!is_usual).then_some(&text.font),
            bold: text.bold,
            italic: text.italic,
            kerning: text.kerning,
            wrap: text.wrap.then(|| (object.size.x / em).to_bits()),
            justify: text.horizontal == Align::Justify,
        };
        let cache = &mut self.renderer.text;
        let layout = cache.layouts.get_mut().get(&cache.font, &content, options);
        // An object that is made in code may have no size.
        let clip = if object.size == Vec2::ZERO {
            Rect::around(Vec2::ZERO, Vec2::splat(1e9))
        } else {
            Rect::new(Vec2::ZERO, object.size)
        };
        let place = draw.map.object_shape(object).transform;
        let own = TextBox { projection, place, is_upright: object.rotation == 0.0, clip, em, colour };
        let top = (object.size.y - layout.size(em, false).y) * share_of(text.vertical);
        for line in layout.lines(em, false) {
            let start = vec2((object.size.x - line.width) * share_of(text.horizontal), top + line.baseline);
            for glyph in line.glyphs {
                self.glyph(&own, glyph, start + glyph.at * em);
            }
            for drop in [text.underline.then_some(UNDERLINE), text.strikeout.then_some(STRIKEOUT)].into_iter().flatten()
            {
                let rule =
                    Rect::around(start + vec2(line.width / 2.0, drop * em), vec2(line.width, (RULE * em).max(1.0)));
                if rule.overlaps(clip) {
                    let rule = Rect { min: rule.min.max(clip.min), max: rule.max.min(clip.max) };
                    self.rounded_box(
                        projection,
                        (place.transform_point2(rule.centre()), rule.size(), place.x_axis),
                        colour.into(),
                    );
                }
            }
        }
    }

    /// Draws the part of a glyph that is inside its box. Cutting its quad works at any rotation, and costs no draw.
    fn glyph(&mut self, own: &TextBox, glyph: &ShapedGlyph, pen: Vec2) {
        let (zoom, on_target) = (own.projection.zoom, own.projection.to_target(own.place.transform_point2(pen)));
        if !own.projection.shows(on_target, Vec2::splat(2.0 * own.em * zoom)) {
            return;
        }
        // Glyphs are rasterised at their size on the screen, up to a limit past which they are enlarged.
        let (pixels, growth) = ((own.em * zoom).round().min(MAX_PIXELS), (own.em * zoom / MAX_PIXELS).max(1.0));
        let origin = if own.is_upright { nearest_pixel(on_target) } else { on_target };
        let offset = (on_target - origin) / growth;
        let found = self.renderer.text.glyphs.get(&mut self.renderer.context, glyph, offset.x, (pixels as u16, 0));
        let Some((region, corner)) = self.check(found).flatten() else { return };
        let in_texels = |at: Vec2| {
            ((at - pen) * zoom / growth + offset - corner).round().clamp(Vec2::ZERO, region.size().as_vec2())
        };
        let (low, high) = (in_texels(own.clip.min), in_texels(own.clip.max));
        if low.cmplt(high).all() {
            let (sides, size) = (own.place.matrix2 * growth, high - low);
            let quad = Quad {
                corner: origin + sides * (corner + low),
                across: sides.x_axis * size.x,
                down: sides.y_axis * size.y,
            };
            let region = Region::new(region.start() + low.as_uvec2().extend(0), size.as_uvec2(), 0);
            let instance = Instance { quad, region, tint: own.colour };
            self.layer::<SpriteRenderer>(SpriteInput::Unsorted(&[instance], Traits::pictures(quad.is_exact(size))));
        }
    }
}
