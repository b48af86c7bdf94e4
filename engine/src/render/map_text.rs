//! Text objects. Unlike the text of an interface, they are laid out in the world, so they keep their shape at any zoom.

use ab_glyph::{Font, FontRef, GlyphId, PxScaleFont, ScaleFont};
use fogline_map::colour::Colour;
use fogline_map::map::{Align, Text};
use glam::{Mat2, Vec2, Vec4, vec2};

use super::canvas::Kind;
use super::map::{Figure, LayerDraw};
use super::quad::{Quad, nearest_pixel};
use super::sprites::SpriteInstance;
use super::text::MAX_PIXELS;
use super::{Canvas, Paint, Renderer, TextStyle};

/// How far italics lean, for each unit of height.
const SLANT: f32 = 0.2;
/// In ems: how far each line lies below the baseline, and its thickness.
const UNDERLINE: f32 = 0.12;
const STRIKEOUT: f32 = -0.28;
const RULE: f32 = 0.06;

type Face = PxScaleFont<&'static FontRef<'static>>;

/// A line's glyphs with the pen's x for each, and its width, in the text's own pixels.
#[derive(Default)]
struct Line {
    glyphs: Vec<(GlyphId, f32)>,
    width: f32,
    is_wrapped: bool,
}

impl Canvas<'_> {
    pub(super) fn map_text(&mut self, draw: LayerDraw, figure: &Figure, text: &Text) {
        let (object, words) = (figure.object, figure.text.as_deref().unwrap_or(&text.text));
        let (em, projection) = (text.size as f32, draw.with_offset().shifted(figure.shift));
        let tint =
            Vec4::from(draw.tint(figure.opacity).0.map(f32::from)) * Vec4::from(text.colour.0.map(f32::from)) / 255.0;
        let colour = Colour(tint.round().to_array().map(|channel| channel as u8));
        let style = if text.bold { TextStyle::new(em, colour).bold() } else { TextStyle::new(em, colour) };
        let font = style.font(1.0).font;
        let face = font.as_scaled(em * font.height_unscaled() / font.units_per_em().unwrap_or(1.0));
        let pixels = (em * projection.zoom).round().min(MAX_PIXELS);
        if pixels < 1.0 {
            return;
        }

        let (place, lines) = (draw.map.object_shape(object).transform, lay_out(&face, words, text, object.size.x));
        let share = |align| match align {
            Align::Start | Align::Justify => 0.0,
            Align::Centre => 0.5,
            Align::End => 1.0,
        };
        let top = (object.size.y - lines.len() as f32 * face.height()) * share(text.vertical) + face.ascent();
        let start = |row: usize, line: &Line| {
            vec2((object.size.x - line.width) * share(text.horizontal), top + row as f32 * face.height())
        };
        // Glyphs are made at their size on the screen, up to a limit past which they are enlarged.
        let growth = (em * projection.zoom / MAX_PIXELS).max(1.0);
        let sides =
            place.matrix2 * Mat2::from_cols(Vec2::X, vec2(if text.italic { -SLANT } else { 0.0 }, 1.0)) * growth;

        self.collect(Some(Kind::Text));
        for (row, line) in lines.iter().enumerate() {
            for &(glyph, x) in &line.glyphs {
                let pen = projection.apply(place.transform_point2(start(row, line) + vec2(x, 0.0)));
                if !projection.shows(pen, Vec2::splat(2.0 * em * projection.zoom)) {
                    continue;
                }
                let Renderer { uploader, atlas, glyphs, sprites, .. } = self.renderer;
                match glyphs.get((uploader, atlas), glyph, style, projection.zoom) {
                    Ok(Some((region, corner))) => {
                        let (pen, size) =
                            (if object.rotation == 0.0 { nearest_pixel(pen) } else { pen }, region.size().as_vec2());
                        let quad = Quad {
                            corner: pen + sides * corner,
                            across: sides.x_axis * size.x,
                            down: sides.y_axis * size.y,
                        };
                        sprites.all_exact &= quad.is_exact(size);
                        sprites.instances.push(SpriteInstance { quad, region, tint: colour });
                    }
                    Ok(None) => {}
                    Err(error) => return self.fail(error),
                }
            }
        }
        for (_, drop) in
            [(text.underline, UNDERLINE), (text.strikeout, STRIKEOUT)].into_iter().filter(|&(is_on, _)| is_on)
        {
            self.collect(Some(Kind::Shapes));
            for (row, line) in lines.iter().enumerate() {
                let middle = place.transform_point2(start(row, line) + vec2(line.width / 2.0, drop * em));
                self.renderer.shapes.push(
                    middle,
                    vec2(line.width, (RULE * em).max(1.0)),
                    place.x_axis,
                    Paint::fill(colour),
                    projection,
                );
            }
        }
    }
}

fn lay_out(face: &Face, words: &str, text: &Text, room: f32) -> Vec<Line> {
    let (space, mut lines) = (face.glyph_id(' '), Vec::new());
    for paragraph in words.split(['\n', '\u{2028}', '\u{2029}']) {
        // The pen's x, and how many of the line's glyphs come before its last word.
        let (mut line, mut x, mut word_start) = (Line::default(), 0.0, 0);
        for letter in paragraph.chars().filter(|&letter| letter != '\r') {
            let glyph = if letter == '\t' { space } else { face.glyph_id(letter) };
            x += line.glyphs.last().filter(|_| text.kerning).map_or(0.0, |&(before, _)| face.kern(before, glyph));
            // A word that is wider than the box is broken anywhere.
            if text.wrap && glyph != space && x + face.h_advance(glyph) > room && !line.glyphs.is_empty() {
                let word = line.glyphs.split_off(if word_start == 0 { line.glyphs.len() } else { word_start });
                let shift = word.first().map_or(x, |&(_, x)| x);
                lines.push(Line { is_wrapped: true, ..std::mem::take(&mut line) });
                line.glyphs.extend(word.into_iter().map(|(glyph, x)| (glyph, x - shift)));
                (x, word_start) = (x - shift, 0);
            }
            line.glyphs.push((glyph, x));
            x += face.h_advance(glyph);
            word_start = if glyph == space || letter == '-' { line.glyphs.len() } else { word_start };
        }
        lines.push(line);
    }
    for line in &mut lines {
        line.glyphs.truncate(line.glyphs.iter().rposition(|&(glyph, _)| glyph != space).map_or(0, |last| last + 1));
        line.width = line.glyphs.last().map_or(0.0, |&(glyph, x)| x + face.h_advance(glyph));
        let gaps = line.glyphs.iter().filter(|&&(glyph, _)| glyph == space).count();
        if text.horizontal == Align::Justify && line.is_wrapped && gaps > 0 {
            let (stretch, mut passed) = ((room - line.width) / gaps as f32, 0.0);
            for (glyph, x) in &mut line.glyphs {
                *x += passed * stretch;
                passed += f32::from(*glyph == space);
            }
            line.width = room;
        }
    }
    lines
}
