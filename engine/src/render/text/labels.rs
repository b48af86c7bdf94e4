//! A cache of labels with their glyphs in place, so that one which is drawn in every frame costs a single look-up.

use std::cell::RefCell;
use std::rc::Rc;

use fogline_map::error::Error;
use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;

use super::glyphs::GlyphCache;
use super::layouts::LayoutCache;
use super::shaper::TextLayout;
use super::style::LabelKey;
use super::{Font, TextStyle};
use crate::render::atlas::{Atlas, Region};
use crate::render::layer::LayerContext;

/// Labels that a frame has not drawn are dropped once there are this many, and more than those that it has.
const SPARE_LABELS: usize = 1024;

#[derive(Default)]
pub(crate) struct TextCache {
    pub(crate) font: Font,
    pub(crate) glyphs: GlyphCache,
    /// Measuring text needs it too, and only borrows the canvas.
    pub(crate) layouts: RefCell<LayoutCache>,
    /// Each label's index, by its style and then its text.
    places: FxHashMap<LabelKey, FxHashMap<Box<str>, usize>>,
    labels: Vec<Label>,
    frame: u64,
    used_in_frame: usize,
}

pub(super) struct Label {
    size: Vec2,
    /// Empty until it is first in view. Those of its outline come first.
    pub(super) glyphs: Vec<PlacedGlyph>,
    pub(super) in_outline: usize,
    layout: Rc<TextLayout>,
    last_used: u64,
}

/// In target pixels.
pub(super) struct PlacedGlyph {
    /// From the label's position to the start of its line's baseline, and from there to the glyph's corner.
    pub(super) line_start: Vec2,
    pub(super) corner: Vec2,
    pub(super) region: Region,
}

impl TextCache {
    pub(crate) fn begin_frame(&mut self, atlas: &mut Atlas) {
        if self.glyphs.evict_if_full(atlas) {
            for label in &mut self.labels {
                label.glyphs.clear();
            }
        }
        if self.labels.len() > 2 * self.used_in_frame + SPARE_LABELS {
            self.drop_unused();
        }
        self.layouts.get_mut().begin_frame();
        (self.font, self.frame, self.used_in_frame) = (Font::default(), self.frame + 1, 0);
    }

    fn drop_unused(&mut self) {
        let mut next = 0..;
        let moved_to: Vec<_> =
            self.labels.iter().map(|label| (label.last_used == self.frame).then(|| next.next())?).collect();
        self.labels.retain(|label| label.last_used == self.frame);
        self.places.retain(|_, places| {
            places.retain(|_, index| moved_to[*index].map(|new| *index = new).is_some());
            !places.is_empty()
        });
    }

    /// A label, if `shows` holds for its size.
    #[inline(always)]
    pub(super) fn label(
        &mut self,
        context: &mut LayerContext,
        text: &str,
        (style, key): (TextStyle, LabelKey),
        shows: impl Fn(Vec2) -> bool,
    ) -> Result<Option<&Label>, Error> {
        let known = self.places.get(&key).and_then(|places| places.get(text)).copied();
        let index = known.unwrap_or_else(|| self.add(text, style, key));
        let label = &mut self.labels[index];
        self.used_in_frame += usize::from(std::mem::replace(&mut label.last_used, self.frame) != self.frame);
        if !shows(label.size) {
            return Ok(None);
        }
        if label.glyphs.is_empty() {
            label.place_glyphs(context, &mut self.glyphs, style, key)?;
        }
        Ok(Some(label))
    }

    #[cold]
    fn add(&mut self, text: &str, style: TextStyle, key: LabelKey) -> usize {
        let layout = self.layouts.get_mut().get(&self.font, text, style.layout_options(key));
        self.places.entry(key).or_default().insert(text.into(), self.labels.len());
        let size = layout.size(key.pixels.into(), true);
        self.labels.push(Label { size, glyphs: Vec::new(), in_outline: 0, layout, last_used: 0 });
        self.labels.len() - 1
    }
}

impl Label {
    #[cold]
    fn place_glyphs(
        &mut self,
        context: &mut LayerContext,
        cache: &mut GlyphCache,
        style: TextStyle,
        key: LabelKey,
    ) -> Result<(), Error> {
        let (em, mut glyphs) = (f32::from(key.pixels), Vec::new());
        for border in (key.border > 0).then_some(key.border).into_iter().chain([0]) {
            self.in_outline = glyphs.len();
            for line in self.layout.lines(em, true) {
                let indent = (self.size.x - line.width) * style.line_share(line.is_right_to_left);
                let line_start = vec2(indent, line.baseline) - self.size * style.anchor;
                for glyph in line.glyphs {
                    let bitmap = cache.get(context, glyph, glyph.at.x * em, (key.pixels, border))?;
                    let rise = Vec2::Y * (glyph.at.y * em).round();
                    glyphs.extend(bitmap.map(|(region, corner)| PlacedGlyph {
                        line_start,
                        corner: corner + rise,
                        region,
                    }));
                }
            }
        }
        self.glyphs = glyphs;
        Ok(())
    }
}
