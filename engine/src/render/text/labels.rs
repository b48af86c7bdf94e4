//! A cache of laid-out labels, so that one which is drawn in every frame is kerned and broken into lines only once.

use fogline_map::error::Error;
use glam::Vec2;
use rustc_hash::FxHashMap;

use super::glyphs::GlyphCache;
use super::{TextLayout, TextStyle};
use crate::render::atlas::{Atlas, Region};
use crate::render::layer::LayerContext;

/// Labels that a frame has not drawn are dropped once there are this many, and more than those that it has.
const SPARE_LABELS: usize = 1024;

#[derive(Default)]
pub(crate) struct TextCache {
    pub(super) glyphs: GlyphCache,
    /// By their style's [key](TextStyle::layout_key), and then their text.
    labels: FxHashMap<[u32; 4], FxHashMap<Box<str>, Label>>,
    layout: TextLayout,
    frame: u64,
    count: usize,
    used_in_frame: usize,
}

pub(super) struct Label {
    size: Vec2,
    /// Empty until it is first in view.
    pub(super) glyphs: Vec<PlacedGlyph>,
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
            self.labels.clear();
            self.count = 0;
        } else if self.count > 2 * self.used_in_frame + SPARE_LABELS {
            self.labels.retain(|_, labels| {
                labels.retain(|_, label| label.last_used == self.frame);
                !labels.is_empty()
            });
            self.count = self.used_in_frame;
        }
        (self.frame, self.used_in_frame) = (self.frame + 1, 0);
    }

    /// A label under the current view, if `shows` holds for its size.
    #[inline(always)]
    pub(super) fn label(
        &mut self,
        context: &mut LayerContext,
        text: &str,
        style: TextStyle,
        shows: impl Fn(Vec2) -> bool,
    ) -> Result<Option<&Label>, Error> {
        let zoom = context.projection().zoom;
        let labels = self.labels.entry(style.layout_key(zoom)).or_default();
        let is_new = !labels.contains_key(text);
        if is_new {
            style.lay_out(text, zoom, &mut self.layout);
            labels.insert(text.into(), Label { size: self.layout.size(), glyphs: Vec::new(), last_used: 0 });
            self.count += 1;
        }
        let label = labels.get_mut(text).expect("it was just inserted");
        self.used_in_frame += usize::from(std::mem::replace(&mut label.last_used, self.frame) != self.frame);
        if !shows(label.size) {
            return Ok(None);
        }
        if label.glyphs.is_empty() {
            if !is_new {
                style.lay_out(text, zoom, &mut self.layout);
            }
            let mut glyphs = Vec::new();
            for line in self.layout.lines(label.size, style.anchor) {
                let line_start = line.start - label.size * style.anchor;
                for &(glyph, x) in line.glyphs {
                    let bitmap = self.glyphs.get(context, glyph, style)?;
                    glyphs.extend(bitmap.map(|(region, corner)| PlacedGlyph {
                        line_start,
                        corner: corner + Vec2::X * x,
                        region,
                    }));
                }
            }
            label.glyphs = glyphs;
        }
        Ok(Some(label))
    }
}
