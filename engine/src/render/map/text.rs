//! Tiled's text objects. Unlike labels, they are laid out in the world, so they keep their shape at any zoom.

use fogline_map::colour::Colour;
use fogline_map::map::{Align, Text};
use glam::{Mat2, Vec2, Vec4, vec2};

use super::{LayerDraw, ObjectDraw};
use crate::render::quad::nearest_pixel;
use crate::render::text::{LayoutOptions, MAX_PIXELS, TextLayout};
use crate::render::{Canvas, TextStyle};

/// How far italics lean, for each unit of height.
const SLANT: f32 = 0.2;
/// In ems: how far each line lies below the baseline, and its thickness.
const UNDERLINE: f32 = 0.12;
const STRIKEOUT: f32 = -0.28;
const RULE: f32 = 0.06;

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
        let style = if text.bold { TextStyle::new(em, colour).bold() } else { TextStyle::new(em, colour) };

        let paragraphs = drawn.text.as_deref().unwrap_or(&text.text).split(['\n', '\u{2028}', '\u{2029}']);
        let (wrap, justify) = (text.wrap.then_some(object.size.x), text.horizontal == Align::Justify);
        let mut layout = TextLayout::default();
        layout.set(
            &style.face(em),
            paragraphs.map(str::trim_ascii_end),
            LayoutOptions { wrap, justify, kerning: text.kerning, snap: false },
        );
        let align = Vec2::from([text.horizontal, text.vertical].map(|align| match align {
            Align::Start | Align::Justify => 0.0,
            Align::Centre => 0.5,
            Align::End => 1.0,
        }));

        let place = draw.map.object_shape(object).transform;
        // Glyphs are rasterised at their size on the screen, up to a limit past which they are enlarged.
        let growth = (em * projection.zoom / MAX_PIXELS).max(1.0);
        let transform =
            place.matrix2 * Mat2::from_cols(Vec2::X, vec2(if text.italic { -SLANT } else { 0.0 }, 1.0)) * growth;
        for line in layout.lines(object.size, align) {
            for &(glyph, x) in line.glyphs {
                let pen = projection.to_target(place.transform_point2(line.start + Vec2::X * x));
                if projection.shows(pen, Vec2::splat(2.0 * em * projection.zoom)) {
                    let pen = if object.rotation == 0.0 { nearest_pixel(pen) } else { pen };
                    self.glyph(glyph, style, pen, transform);
                }
            }
        }
        for drop in [text.underline.then_some(UNDERLINE), text.strikeout.then_some(STRIKEOUT)].into_iter().flatten() {
            for line in layout.lines(object.size, align) {
                let middle = place.transform_point2(line.start + vec2(line.width / 2.0, drop * em));
                let size = vec2(line.width, (RULE * em).max(1.0));
                self.rounded_box(projection, (middle, size, place.x_axis), colour.into());
            }
        }
    }
}
