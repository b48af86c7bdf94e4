//! The style of a label.

use fogline_map::colour::Colour;
use fogline_map::map::Align;
use glam::Vec2;

use super::Font;
use super::shaper::LayoutOptions;

/// The largest size on the screen at which any glyph fits in a block of the glyph cache.
pub(crate) const MAX_PIXELS: f32 = 256.0;
const WIDEST_OUTLINE: f32 = 32.0;

/// How text looks. Its [`Font`] is the [canvas's](crate::Canvas::set_font).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct TextStyle {
    size: f32,
    pub(super) colour: Colour,
    pub(super) anchor: Vec2,
    bold: bool,
    italic: bool,
    align: Option<Align>,
    wrap: Option<f32>,
    pub(super) outline_colour: Colour,
    outline: f32,
}

/// All that decides where a label's glyphs lie. Lengths are in target pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LabelKey {
    font: u64,
    anchor: [u32; 2],
    wrap: u32,
    pub(super) pixels: u16,
    /// The outline's width, in quarters.
    pub(super) border: u8,
    flags: u8,
}

impl TextStyle {
    /// `size` is the font's em, in world pixels. On the screen it is rounded, and at most 256 pixels.
    pub const fn new(size: f32, colour: Colour) -> Self {
        let (anchor, outline_colour) = (Vec2::ZERO, Colour::TRANSPARENT);
        Self { size, colour, anchor, bold: false, italic: false, align: None, wrap: None, outline_colour, outline: 0.0 }
    }

    /// The point of the text that is at the position, from (0, 0) at the top left to (1, 1). Lines align likewise, but with
    /// an x of 0 those that read from the right keep to the right.
    pub const fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Aligns its lines with each other, whatever the anchor. `Justify` stretches those that [`wrap`](Self::wrap) has broken.
    pub const fn align(self, align: Align) -> Self {
        Self { align: Some(align), ..self }
    }

    /// Another colour.
    pub const fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// The bold face.
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// The italic face.
    pub const fn italic(self) -> Self {
        Self { italic: true, ..self }
    }

    /// A border round each letter, this many world pixels wide and at most 32 on the screen. It adds nothing to the text's size.
    #[doc(alias("stroke", "border"))]
    pub const fn outline(self, colour: Colour, width: f32) -> Self {
        Self { outline_colour: colour, outline: width, ..self }
    }

    /// Breaks lines that would be wider than this many world pixels: where Unicode allows, after a slash, or else anywhere.
    pub const fn wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }

    #[inline]
    pub(super) fn key(self, font: &Font, zoom: f32) -> LabelKey {
        // Adding a half and truncating, since `round` may be a library call.
        let whole = |length: f32| (length + 0.5) as u16;
        let (wanted, outline) = ((self.size * zoom).min(MAX_PIXELS), (self.outline * zoom).min(WIDEST_OUTLINE));
        let (pixels, border) = match font.pixel_em().map(f32::from).filter(|&em| wanted >= em / 2.0 && em <= MAX_PIXELS)
        {
            Some(em) => (whole(wanted / em).min((MAX_PIXELS / em) as u16) * em as u16, 4 * whole(outline).max(1)),
            None => (whole(wanted), whole(4.0 * outline).max(1)),
        };
        LabelKey {
            font: font.key,
            anchor: bytemuck::cast(self.anchor),
            wrap: self.wrap.map_or(f32::INFINITY, |width| width * zoom).to_bits(),
            pixels,
            border: if self.outline > 0.0 { border as u8 } else { 0 },
            flags: u8::from(self.bold)
                | u8::from(self.italic) << 1
                | self.align.map_or(0, |align| align as u8 + 1) << 2,
        }
    }

    pub(super) fn layout_options(self, key: LabelKey) -> LayoutOptions<'static> {
        let wrap = self.wrap.map(|_| (f32::from_bits(key.wrap) / f32::from(key.pixels.max(1))).to_bits());
        let justify = self.align == Some(Align::Justify);
        LayoutOptions { bold: self.bold, italic: self.italic, wrap, justify, ..LayoutOptions::PLAIN }
    }

    /// The share of a line's spare room that lies to its left.
    pub(super) fn line_share(self, is_right_to_left: bool) -> f32 {
        match self.align {
            None if self.anchor.x != 0.0 => self.anchor.x,
            None | Some(Align::Justify) => is_right_to_left.into(),
            Some(align) => share_of(align),
        }
    }
}

/// The share of the spare room that lies before what is aligned so.
pub(crate) fn share_of(align: Align) -> f32 {
    match align {
        Align::Start | Align::Justify => 0.0,
        Align::Centre => 0.5,
        Align::End => 1.0,
    }
}
