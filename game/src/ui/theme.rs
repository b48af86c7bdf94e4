//! The theme: its colours, its type, and the scale of the whole interface.

use fogline_engine::egui::{self, Color32, Context, FontFamily, FontId, Id, RichText, Stroke, Style, TextStyle, vec2};
use fogline_engine::glam::Vec2;
use fogline_engine::{Colour, Frame};

pub const INK: Colour = Colour::hex(0x12151f);
pub const PAPER: Colour = Colour::hex(0xf3ead0);
pub const GREY: Colour = Colour::hex(0xa9adbb);
pub const GOLD: Colour = Colour::hex(0xedcb55);
pub const RED: Colour = Colour::hex(0xf0503c);
pub const BLUE: Colour = Colour::hex(0x63a0f2);

/// Every screen is laid out to fit this.
const LEAST_ROOM: Vec2 = Vec2::new(640.0, 360.0);
/// With more room than this, the interface grows.
const MOST_ROOM: Vec2 = Vec2::new(1920.0, 1080.0);
/// Smaller text could not be read, so in a tiny window the panels overlap instead.
const LEAST_SCALE: f32 = 0.75;

/// Sets the frame's scale: the desktop's times `wanted`, but more on a large screen, and less where it would not fit.
pub fn fit_scale(frame: &mut Frame, wanted: f32) {
    let (desktop, size) = (frame.scale(), frame.size().as_vec2());
    let growth = (4.0 * (size / desktop / MOST_ROOM).min_element()).floor().max(4.0) / 4.0;
    // In steps, since each new scale has its own glyphs.
    let most = (16.0 * (size / LEAST_ROOM).min_element()).floor() / 16.0;
    frame.set_scale((desktop * growth * wanted).min(most).max(LEAST_SCALE));
}

/// A colour as egui takes it.
pub fn tint(Colour([red, green, blue, alpha]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn text(words: impl Into<String>, size: f32, colour: Colour) -> RichText {
    RichText::new(words).size(size).color(tint(colour))
}

pub fn bold(words: impl Into<String>, size: f32, colour: Colour) -> RichText {
    text(words, size, colour).font(bold_font(size))
}

pub(super) fn bold_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub(super) fn panel() -> egui::Frame {
    let frame = egui::Frame::new().fill(tint(INK.faded(0.9))).stroke(Stroke::new(1.0, tint(GOLD.faded(0.35))));
    frame.corner_radius(7).inner_margin(egui::Margin::symmetric(11, 7))
}

/// Gives a context the theme, unless it has it.
pub(super) fn install(context: &Context) {
    if !context.data_mut(|data| std::mem::replace(data.get_temp_mut_or(Id::unique("theme"), false), true)) {
        context.global_style_mut(restyle);
    }
}

fn restyle(style: &mut Style) {
    for (kind, size) in [(TextStyle::Small, 11.0), (TextStyle::Body, 14.0), (TextStyle::Button, 15.0)] {
        style.text_styles.insert(kind, FontId::proportional(size));
    }
    style.text_styles.insert(TextStyle::Heading, bold_font(20.0));
    style.scroll_animation = egui::style::ScrollAnimation::duration(0.1);
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 4.0), vec2(12.0, 4.0));
    spacing.scroll = egui::style::ScrollStyle::solid();
    spacing.scroll.foreground_color = true;

    let visuals = &mut style.visuals;
    (visuals.window_fill, visuals.panel_fill) = (tint(INK), tint(INK));
    (visuals.window_stroke, visuals.weak_text_color) = (panel().stroke, Some(tint(GREY)));
    visuals.extreme_bg_color = tint(Colour::hex(0x0a0c12));
    visuals.selection.bg_fill = tint(Colour::hex(0x54482a));
    visuals.selection.stroke = Stroke::new(1.5, tint(GOLD));
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = tint(PAPER);
    widgets.noninteractive.bg_stroke.color = tint(GOLD.faded(0.25));
    // egui shows the focus as `active`.
    for (widget, fill, line, words) in [
        (&mut widgets.inactive, 0x252a39, Colour::hex(0x252a39), PAPER),
        (&mut widgets.hovered, 0x363c50, Colour::hex(0x363c50), PAPER),
        (&mut widgets.open, 0x363c50, GOLD, PAPER),
        (&mut widgets.active, 0x403a28, GOLD, GOLD),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (tint(Colour::hex(fill)), tint(Colour::hex(fill)));
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::new(1.0, tint(line)), Stroke::new(1.5, tint(words)));
        (widget.corner_radius, widget.expansion) = (5.into(), 0.0);
    }
}
