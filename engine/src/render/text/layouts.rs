//! A cache of text layouts, so that a change of size or zoom shapes nothing again.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::font::{Font, key_of};
use super::shaper::{LayoutOptions, Shaper, TextLayout};

/// Layouts that are out of use are dropped once there are this many, and more than those that were last kept.
const SPARE_LAYOUTS: usize = 1024;

/// A layout, and the frame in which it was last asked for.
type Entry = (Rc<TextLayout>, u64);

#[derive(Default)]
pub(crate) struct LayoutCache {
    /// It is large, and a program may draw no text.
    shaper: Option<Box<Shaper>>,
    /// By their font and options, and then their text.
    layouts: FxHashMap<u64, FxHashMap<Box<str>, Entry>>,
    count: usize,
    kept: usize,
    frame: u64,
    /// How many this frame has made.
    pub(crate) shaped: u32,
}

impl LayoutCache {
    pub(super) fn begin_frame(&mut self) {
        if self.count > 2 * self.kept + SPARE_LAYOUTS {
            self.layouts.retain(|_, layouts| {
                layouts.retain(|_, (layout, last_used)| *last_used == self.frame || Rc::strong_count(layout) > 1);
                !layouts.is_empty()
            });
            self.count = self.layouts.values().map(FxHashMap::len).sum();
            self.kept = self.count;
        }
        (self.frame, self.shaped) = (self.frame + 1, 0);
    }

    pub(crate) fn get(&mut self, font: &Font, text: &str, options: LayoutOptions) -> Rc<TextLayout> {
        let layouts = self.layouts.entry(key_of((font.key, options))).or_default();
        if let Some((layout, last_used)) = layouts.get_mut(text) {
            *last_used = self.frame;
            return layout.clone();
        }
        let layout = Rc::new(self.shaper.get_or_insert_default().lay_out(font, text, options));
        layouts.insert(text.into(), (layout.clone(), self.frame));
        (self.count, self.shaped) = (self.count + 1, self.shaped + 1);
        layout
    }
}
