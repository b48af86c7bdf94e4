//! egui's fonts: the game's own, and the system's for letters that those lack.

use std::sync::{Arc, Mutex, PoisonError};

use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{FontData, FontDefinitions, FontFamily, FontProvider};

use crate::render::Font;
use crate::render::text::shaper::{LayoutOptions, Shaper};

/// DejaVu is in the program anyway, and egui's own fonts would add over a megabyte.
pub(super) fn definitions(font: &Font) -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    let mut names = Vec::new();
    for face in font.faces() {
        let name = names.push_mut(face.blob.id().to_string());
        fonts.font_data.insert(name.clone(), FontData::from_blob(Arc::new(face.blob.clone()), 0).into());
    }
    let mut monospace = names.clone();
    // A page does without, which spares each visit 0.2 MB.
    if !crate::web::IN_BROWSER {
        let name = FontFamily::Monospace.to_string();
        fonts.font_data.insert(name.clone(), FontData::from_static(dejavu::sans_mono::regular()).into());
        monospace.insert(0, name);
    }
    fonts.families.insert(FontFamily::Monospace, monospace);
    // The built-in bold face is the last.
    let bold = names.last().into_iter().chain(&names[..names.len() - 1]).cloned().collect();
    fonts.families.insert(FontFamily::Name("bold".into()), bold);
    fonts.families.insert(FontFamily::Proportional, names);
    fonts
}

/// Finds a letter where the canvas's text would.
#[derive(Default)]
pub(super) struct SystemFonts(Mutex<Option<Box<Shaper>>>);

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let mut shaper = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let layout = shaper.get_or_insert_default().lay_out(&Font::default(), request.cluster, LayoutOptions::PLAIN);
        let found = &layout.glyphs.first().filter(|glyph| glyph.id != 0)?.face.data;
        let data = FontData::from_blob(Arc::new(found.data.clone()), found.index);
        Some(FontInsert { name: format!("{}:{}", found.data.id(), found.index), data, families: Vec::new() })
    }
}
