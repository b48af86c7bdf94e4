//! Text layout, for labels and for Tiled's text objects: kerning, greedy line breaking and justification.

use std::ops::Range;

use ab_glyph::{GlyphId, ScaleFont};
use glam::{Vec2, vec2};

use super::style::Face;

#[derive(Clone, Copy)]
pub(crate) struct LayoutOptions {
    /// The width at which lines are broken.
    pub(crate) wrap: Option<f32>,
    /// Whether broken lines are stretched to that width.
    pub(crate) justify: bool,
    pub(crate) kerning: bool,
    /// Whether the pen moves by whole pixels, which keeps the spacing of small text even.
    pub(crate) snap: bool,
}

#[derive(Default)]
pub(crate) struct TextLayout {
    /// Each glyph, with the pen's x from the start of its line.
    glyphs: Vec<(GlyphId, f32)>,
    /// Each line's range in `glyphs`, and its width.
    lines: Vec<(Range<usize>, f32)>,
    line_height: f32,
    ascent: f32,
}

pub(crate) struct Line<'a> {
    /// The start of its baseline.
    pub(crate) start: Vec2,
    pub(crate) width: f32,
    pub(crate) glyphs: &'a [(GlyphId, f32)],
}

impl TextLayout {
    /// Replaces its content, and keeps its memory.
    pub(crate) fn set<'a>(&mut self, face: &Face, paragraphs: impl Iterator<Item = &'a str>, options: LayoutOptions) {
        let snapped = |length: f32| if options.snap { length.round() } else { length };
        self.glyphs.clear();
        self.lines.clear();
        (self.line_height, self.ascent) = (snapped(face.height()), face.ascent());
        for paragraph in paragraphs {
            let mut line_start = self.glyphs.len();
            let mut word_start = line_start;
            let mut previous = ' ';
            for letter in paragraph.chars().map(|letter| if letter == '\t' { ' ' } else { letter }) {
                let glyph = face.glyph_id(letter);
                let mut x = self.glyphs[line_start..].last().map_or(0.0, |&(before, x)| {
                    x + snapped(face.h_advance(before) + if options.kerning { face.kern(before, glyph) } else { 0.0 })
                });
                let overflows =
                    |x: f32| letter != ' ' && options.wrap.is_some_and(|room| x + face.h_advance(glyph) > room);
                while overflows(x) && self.glyphs.len() > line_start {
                    // A word that is wider than the box is broken anywhere.
                    let end = if word_start > line_start { word_start } else { self.glyphs.len() };
                    self.end_broken_line(face, line_start..end, options);
                    let shift = self.glyphs.get(end).map_or(x, |&(_, x)| x);
                    self.glyphs[end..].iter_mut().for_each(|(_, x)| *x -= shift);
                    (x, line_start) = (x - shift, end);
                }
                self.glyphs.push((glyph, x));
                // A hyphen that starts a word, as in `--map`, stays with it.
                if matches!(letter, ' ' | '/' | '\\') || letter == '-' && previous.is_alphanumeric() {
                    word_start = self.glyphs.len();
                }
                previous = letter;
            }
            self.lines.push((line_start..self.glyphs.len(), width(face, &self.glyphs[line_start..])));
        }
    }

    fn end_broken_line(&mut self, face: &Face, mut line: Range<usize>, options: LayoutOptions) {
        let is_space = |&(glyph, _): &(GlyphId, f32)| glyph == face.glyph_id(' ');
        line.end -= self.glyphs[line.clone()].iter().rev().take_while(|own| is_space(own)).count();
        let glyphs = &mut self.glyphs[line.clone()];
        let gaps = glyphs.iter().filter(|own| is_space(own)).count();
        if let Some(room) = options.wrap.filter(|_| options.justify && gaps > 0) {
            let stretch = (room - width(face, glyphs)) / gaps as f32;
            let mut passed = 0.0;
            for own in glyphs.iter_mut() {
                own.1 += passed * stretch;
                passed += f32::from(is_space(own));
            }
        }
        self.lines.push((line, width(face, glyphs)));
    }

    pub(crate) fn size(&self) -> Vec2 {
        vec2(self.lines.iter().map(|&(_, width)| width).fold(0.0, f32::max), self.lines.len() as f32 * self.line_height)
    }

    /// The lines, placed in a box of size `room`. `align` runs from (0, 0) for its top left to (1, 1).
    pub(crate) fn lines(&self, room: Vec2, align: Vec2) -> impl Iterator<Item = Line<'_>> {
        let top = (room.y - self.size().y) * align.y + self.ascent;
        self.lines.iter().enumerate().map(move |(row, (glyphs, width))| Line {
            start: vec2((room.x - width) * align.x, top + row as f32 * self.line_height),
            width: *width,
            glyphs: &self.glyphs[glyphs.clone()],
        })
    }
}

fn width(face: &Face, line: &[(GlyphId, f32)]) -> f32 {
    line.last().map_or(0.0, |&(glyph, x)| x + face.h_advance(glyph))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::TextStyle;

    #[test]
    fn wrapped_lines_fit_lose_no_letter_and_break_between_words_where_they_can() {
        let face = TextStyle::new(0.0, fogline_map::Colour::WHITE).face(14.0);
        let lines = |text: &str, room: f32| {
            let mut layout = TextLayout::default();
            layout.set(
                &face,
                text.lines(),
                LayoutOptions { wrap: Some(room), justify: false, kerning: true, snap: true },
            );
            assert!(layout.size().x <= room, "{room}");
            let letter = |&(glyph, _): &(GlyphId, f32)| text.chars().find(|&own| face.glyph_id(own) == glyph).unwrap();
            layout
                .lines(Vec2::ZERO, Vec2::ZERO)
                .map(|line| line.glyphs.iter().map(letter).collect())
                .collect::<Vec<String>>()
        };
        let text = "Resume with --map saves/well-known.tmx\n\nor not";
        assert_eq!(lines(text, 100.0), ["Resume with", "--map saves/", "well-", "known.tmx", "", "or not"]);
        for room in 16..400u16 {
            assert_eq!(lines(text, room.into()).concat().replace(' ', ""), text.replace([' ', '\n'], ""));
        }
    }
}
