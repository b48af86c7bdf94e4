//! A new egui context, with the engine's font and colours.

use std::sync::Arc;

use egui::{Color32, Context, Shadow, Stroke, Theme};

use super::fonts::{self, SystemFonts};
use crate::render::Font;

pub(super) fn context() -> Context {
    let context = Context::default();
    context.set_fonts(fonts::definitions(&Font::default()));
    context.add_font_provider(Arc::new(SystemFonts::default()));
    context.set_theme(Theme::Dark);
    // A game's frame is drawn once.
    context.options_mut(|options| options.max_passes = std::num::NonZeroUsize::MIN);
    context.global_style_mut(|style| {
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        let (visuals, panel) = (&mut style.visuals, Color32::from_rgb(0x10, 0x14, 0x1c));
        (visuals.window_fill, visuals.panel_fill) = (panel, panel);
        (visuals.window_shadow, visuals.window_highlight_topmost) = (Shadow::NONE, false);
        visuals.window_stroke = Stroke::new(1.0, Color32::from_rgb(0x3a, 0x44, 0x56));
        visuals.weak_text_color = Some(Color32::from_rgb(0x98, 0xa2, 0xb3));
        for widget in [&mut visuals.widgets.noninteractive, &mut visuals.widgets.inactive] {
            widget.fg_stroke.color = Color32::from_rgb(0xe0, 0xe5, 0xee);
        }
        let (button, widget) = (Color32::from_rgb(0x2c, 0x35, 0x46), &mut visuals.widgets.inactive);
        (widget.bg_fill, widget.weak_bg_fill) = (button, button);
    });
    context
}
