//! Text layout by parley: font fallback, bidirectional text, shaping and line breaking. It is done in ems, so one layout serves
//! every size and zoom.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use fontique::{Collection, CollectionOptions, FontInfoOverride, SourceCache};
use glam::{Vec2, vec2};
use parley::{
    Alignment, BreakReason, FontContext, FontData, FontFamily, FontFamilyName, FontFeatures, FontStyle, FontWeight,
    GenericFamily, Layout, LayoutContext, LineBreakContext, OverflowWrap, PositionedLayoutItem, StyleProperty,
};
use rustc_hash::{FxHashMap, FxHashSet};
use skrifa::instance::{NormalizedCoord, Size};
use skrifa::{FontRef, MetadataProvider};

use super::font::{Font, key_of};

/// The size that parley lays out at. Nothing is hinted, so any other is in proportion.
const EM: f32 = 64.0;
/// Past this many, the fonts are set up anew as they are needed. Hot reloading leaves old ones behind.
const MOST_FONTS: usize = 32;
/// Text in a script that has no font would otherwise flood the log.
const MOST_WARNINGS: usize = 64;

/// All but the font and the text that decides a layout.
#[derive(Clone, Copy, Hash)]
pub(crate) struct LayoutOptions<'a> {
    /// A family to prefer to the font.
    pub(crate) family: Option<&'a str>,
    pub(crate) bold: bool,
    pub(crate) italic: bool,
    pub(crate) kerning: bool,
    /// The bits of the width at which lines are broken, in ems.
    pub(crate) wrap: Option<u32>,
    /// Whether broken lines are stretched to that width.
    pub(crate) justify: bool,
}

impl LayoutOptions<'_> {
    pub(crate) const PLAIN: Self =
        Self { family: None, bold: false, italic: false, kerning: true, wrap: None, justify: false };
}

/// One face of one font file, as it is drawn.
pub(crate) struct Typeface {
    pub(super) key: u64,
    pub(crate) data: FontData,
    /// The place on a variable font's axes.
    pub(super) coords: Vec<NormalizedCoord>,
    /// For a family with no such face: whether it is thickened, and how far it leans for each unit of height.
    pub(super) is_thickened: bool,
    pub(super) slant: f32,
    pub(super) is_pixelated: bool,
    has_outlines: bool,
}

pub(crate) struct ShapedGlyph {
    pub(crate) face: Arc<Typeface>,
    pub(crate) id: u32,
    /// From the start of its line's baseline.
    pub(crate) at: Vec2,
}

/// Lengths are in ems.
#[derive(Default)]
pub(crate) struct TextLayout {
    pub(crate) glyphs: Vec<ShapedGlyph>,
    /// Each line's range in `glyphs`, its width, and whether it reads from the right.
    lines: Vec<(Range<usize>, f32, bool)>,
    width: f32,
    metrics: Metrics,
}

#[derive(Clone, Copy, Default)]
struct Metrics {
    ascent: f32,
    height: f32,
    gap: f32,
}

pub(crate) struct Line<'a> {
    pub(crate) baseline: f32,
    pub(crate) width: f32,
    pub(crate) is_right_to_left: bool,
    pub(crate) glyphs: &'a [ShapedGlyph],
}

impl TextLayout {
    /// The height of a line and the step to the next, at a size. With `snaps` they are whole numbers.
    fn line_heights(&self, em: f32, snaps: bool) -> [f32; 2] {
        let Metrics { height, gap, .. } = self.metrics;
        [height, height + gap].map(|length| if snaps { (length * em).round() } else { length * em })
    }

    pub(crate) fn size(&self, em: f32, snaps: bool) -> Vec2 {
        let [height, step] = self.line_heights(em, snaps);
        vec2(self.width * em, self.lines.len().checked_sub(1).map_or(0.0, |more| height + more as f32 * step))
    }

    /// Its lines at a size, counted from its top. Their glyphs stay in ems.
    pub(crate) fn lines(&self, em: f32, snaps: bool) -> impl Iterator<Item = Line<'_>> {
        let [_, step] = self.line_heights(em, snaps);
        self.lines.iter().enumerate().map(move |(row, (glyphs, width, is_right_to_left))| Line {
            baseline: self.metrics.ascent * em + row as f32 * step,
            width: width * em,
            is_right_to_left: *is_right_to_left,
            glyphs: &self.glyphs[glyphs.clone()],
        })
    }
}

#[derive(Default)]
pub(crate) struct Shaper {
    context: LayoutContext<()>,
    layout: Layout<()>,
    /// By the keys of their fonts.
    fonts: FxHashMap<u64, Chain>,
    faces: FxHashMap<u64, Arc<Typeface>>,
    /// Read only once something is missing, since that takes a while.
    system: Option<Collection>,
    warned: FxHashSet<String>,
}

/// A [`Font`] as parley has it.
struct Chain {
    context: FontContext,
    families: Vec<FontFamilyName<'static>>,
    has_system: bool,
}

impl Chain {
    fn new(font: &Font, system: Option<&Collection>) -> Self {
        let empty = || Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let (mut collection, mut families) = (system.cloned().unwrap_or_else(empty), Vec::new());
        for face in font.faces() {
            let named = FontInfoOverride { family_name: Some(&face.family), ..Default::default() };
            collection.register_fonts(face.blob.clone(), Some(named));
            families.push(FontFamilyName::Named(face.family.to_string().into()));
        }
        families.dedup();
        Self {
            context: FontContext { collection, source_cache: SourceCache::default() },
            families,
            has_system: system.is_some(),
        }
    }
}

/// Unicode's rules, but a path breaks after each slash, and a hyphen that starts a word, as in `--map`, stays with it.
fn may_break(LineBreakContext { before_before, before, after, .. }: LineBreakContext) -> Option<bool> {
    match before {
        '/' | '\\' if after.is_alphanumeric() => Some(true),
        '-' if !before_before.is_some_and(char::is_alphanumeric) => Some(false),
        _ => None,
    }
}

impl Shaper {
    pub(crate) fn lay_out(&mut self, font: &Font, text: &str, options: LayoutOptions) -> TextLayout {
        if self.fonts.len() > MOST_FONTS {
            self.fonts.clear();
            self.faces.clear();
        }
        let is_own = |family: &str| font.faces().any(|face| face.family.eq_ignore_ascii_case(family));
        if let Some(family) = options.family.filter(|&family| !is_own(family))
            && self.chain(font, true).context.collection.family_id(family).is_none()
            && GenericFamily::parse(family).is_none()
        {
            self.warn(format!("there is no font {family:?}, so another is used"));
        }
        let (mut layout, mut missing) = self.shape(font, text, options);
        if !missing.is_empty() && !self.chain(font, false).has_system {
            self.chain(font, true);
            (layout, missing) = self.shape(font, text, options);
        }
        for letter in missing {
            self.warn(format!("no font has the letter {letter:?} (U+{:04X})", u32::from(letter)));
        }
        layout
    }

    fn warn(&mut self, message: String) {
        if self.warned.len() < MOST_WARNINGS && !self.warned.contains(&message) {
            log::warn!("{message}");
            self.warned.insert(message);
        }
    }

    fn chain(&mut self, font: &Font, needs_system: bool) -> &mut Chain {
        let chain = self.fonts.entry(font.key).or_insert_with(|| Chain::new(font, None));
        if needs_system && !chain.has_system {
            let system = self.system.get_or_insert_with(|| {
                fogline_map::spans::event("read the system's fonts");
                Collection::new(CollectionOptions { shared: false, system_fonts: true })
            });
            *chain = Chain::new(font, Some(system));
        }
        chain
    }

    /// The layout, and the letters that no font has.
    fn shape(&mut self, font: &Font, text: &str, options: LayoutOptions) -> (TextLayout, Vec<char>) {
        let (mut shaped, mut missing) = (TextLayout::default(), Vec::new());
        for paragraph in text.lines() {
            let spaced =
                if paragraph.contains('\t') { Cow::from(paragraph.replace('\t', " ")) } else { paragraph.into() };
            self.break_lines(font, &spaced, options);
            self.add_lines(font, &spaced, &mut shaped, &mut missing);
        }
        let own =
            options.family.and(shaped.glyphs.first()).map(|glyph| (glyph.face.data.data.data(), glyph.face.data.index));
        let first = own.or_else(|| font.faces().next().map(|face| (face.blob.data(), 0)));
        if let Some(Ok(face)) = first.map(|(bytes, index)| FontRef::from_index(bytes, index)) {
            let metrics = face.metrics(Size::new(1.0), &[][..]);
            shaped.metrics =
                Metrics { ascent: metrics.ascent, height: metrics.ascent - metrics.descent, gap: metrics.leading };
        }
        (shaped, missing)
    }

    fn break_lines(&mut self, font: &Font, paragraph: &str, options: LayoutOptions) {
        let Chain { context, families, .. } = self.fonts.entry(font.key).or_insert_with(|| Chain::new(font, None));
        let preferred = options.family.map(|family| {
            GenericFamily::parse(family).map_or(FontFamilyName::Named(family.into()), FontFamilyName::Generic)
        });
        let families =
            preferred.map_or(Cow::from(&families[..]), |first| [first].into_iter().chain(families.clone()).collect());
        let mut builder = self.context.ranged_builder(context, paragraph, 1.0, false);
        builder.push_default(FontFamily::List(families));
        builder.push_default(StyleProperty::FontSize(EM));
        builder.push_default(StyleProperty::FontWeight(if options.bold {
            FontWeight::BOLD
        } else {
            FontWeight::NORMAL
        }));
        builder.push_default(StyleProperty::FontStyle(if options.italic {
            FontStyle::Italic
        } else {
            FontStyle::Normal
        }));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        if !options.kerning {
            builder.push_default(StyleProperty::FontFeatures(FontFeatures::Source("\"kern\" 0".into())));
        }
        builder.set_line_break_override(Some(&may_break));
        builder.build_into(&mut self.layout, paragraph);
        let justifies = options.justify && options.wrap.is_some();
        self.layout.set_alignment(if justifies { Alignment::Justify } else { Alignment::Left }, Default::default());
        // With a little to spare, so that text fits the width that it has been measured at.
        self.layout.break_all_lines(options.wrap.map(|bits| f32::from_bits(bits).max(0.0) * EM + 0.01));
    }

    fn add_lines(&mut self, font: &Font, paragraph: &str, shaped: &mut TextLayout, missing: &mut Vec<char>) {
        let is_right_to_left = self.layout.is_rtl();
        if self.layout.is_empty() {
            shaped.lines.push((0..0, 0.0, false));
        }
        for line in self.layout.lines() {
            let (first, metrics) = (shaped.glyphs.len(), line.metrics());
            // The spaces at which a line is broken take no room.
            let hanging = if line.break_reason() == BreakReason::Regular { metrics.hanging_advance } else { 0.0 };
            let (start, mut end) = (metrics.offset + if is_right_to_left { hanging } else { 0.0 }, metrics.offset);
            for item in line.items() {
                let PositionedLayoutItem::GlyphRun(glyphs) = item else { continue };
                let face = typeface(&mut self.faces, font, glyphs.run());
                for glyph in glyphs.positioned_glyphs() {
                    let at = vec2(glyph.x - start, glyph.y - glyphs.baseline()) / EM;
                    shaped.glyphs.push(ShapedGlyph { face: face.clone(), id: glyph.id, at });
                }
                end = glyphs.offset() + glyphs.advance();
                let is_lost =
                    |cluster: &parley::Cluster<()>| !face.has_outlines || cluster.glyphs().any(|glyph| glyph.id == 0);
                let lost = glyphs.run().clusters().filter(is_lost);
                missing.extend(lost.filter_map(|cluster| paragraph.get(cluster.text_range())?.chars().next()));
            }
            let width = (end - metrics.offset - hanging) / EM;
            shaped.width = shaped.width.max(width);
            shaped.lines.push((first..shaped.glyphs.len(), width, is_right_to_left));
        }
    }
}

fn typeface(known: &mut FxHashMap<u64, Arc<Typeface>>, font: &Font, run: &parley::Run<()>) -> Arc<Typeface> {
    let (data, synthesis) = (run.font(), run.synthesis());
    let is_pixelated = font.faces().any(|face| face.blob.id() == data.data.id() && face.pixel_em.is_some());
    let (is_thickened, slant) =
        (synthesis.embolden(), synthesis.skew().map_or(0.0, |degrees| degrees.to_radians().tan()));
    let coords = run.normalized_coords().iter().map(|coord| coord.to_bits());
    let key = key_of((data.data.id(), data.index, is_thickened, slant.to_bits(), is_pixelated));
    let key = coords.clone().fold(key, |key, coord| key_of((key, coord)));
    let make = || {
        let face = FontRef::from_index(data.data.data(), data.index);
        let has_outlines = face.is_ok_and(|face| face.outline_glyphs().format().is_some());
        let coords = coords.map(NormalizedCoord::from_bits).collect();
        Typeface { key, data: data.clone(), coords, is_thickened, slant, is_pixelated, has_outlines }.into()
    };
    known.entry(key).or_insert_with(make).clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_lines_fit_lose_no_letter_and_break_between_words_where_they_can() {
        let (mut shaper, font) = (Shaper::default(), Font::default());
        let letters = FontRef::new(dejavu::sans::regular()).unwrap().charmap();
        let mut lines = |text: &str, room: f32| {
            let layout = shaper.lay_out(
                &font,
                text,
                LayoutOptions { wrap: Some((room / 14.0).to_bits()), ..LayoutOptions::PLAIN },
            );
            assert!(layout.size(14.0, true).x <= room + 0.01, "{room}");
            let letter =
                |glyph: &ShapedGlyph| text.chars().find(|&own| letters.map(own) == Some(glyph.id.into())).unwrap();
            let line = |line: Line| line.glyphs.iter().map(letter).collect::<String>().trim_end().to_owned();
            layout.lines(14.0, true).map(line).collect::<Vec<String>>()
        };
        let text = "Resume with --map saves/well-known.tmx\n\nor not";
        assert_eq!(lines(text, 100.0), ["Resume with", "--map saves/", "well-", "known.tmx", "", "or not"]);
        for room in 16..400u16 {
            assert_eq!(lines(text, room.into()).concat().replace(' ', ""), text.replace([' ', '\n'], ""));
        }
    }
}
