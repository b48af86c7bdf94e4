//! The engine's sheets as egui's pictures.

use egui::load::SizedTexture;
use egui::{Context, Id, Image, TextureId, Ui};
use fogline_map::picture::Sheet;

/// The frames that this pass has shown. A [`TextureId::User`] is an index into them.
#[derive(Clone, Default)]
pub(super) struct ShownFrames(pub(super) Vec<(Sheet, u32)>);

impl ShownFrames {
    pub(super) fn take(context: &Context) -> Self {
        context.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default()
    }
}

/// Gives egui the frames of a [`Sheet`]. They are drawn from the engine's atlas, so a [`Target`](crate::Target)'s will do too.
///
/// ```
/// # use fogline_engine::{Frame, Sheet, UiSheets, egui};
/// # fn draw(frame: &mut Frame, items: &Sheet) {
/// frame.ui(|ui| {
///     ui.add(ui.sprite(items, 3).fit_to_original_size(2.0));
///     ui.button((ui.sprite(items, 4), "Drink"));
/// });
/// # }
/// ```
pub trait UiSheets {
    /// A frame as an image, with a point for each of its pixels. It is good for this call of the game's `draw` only.
    fn sprite(&self, sheet: &Sheet, frame: u32) -> Image<'static>;
}

impl UiSheets for Ui {
    fn sprite(&self, sheet: &Sheet, frame: u32) -> Image<'static> {
        let index = self.ctx().data_mut(|data| {
            let ShownFrames(frames) = data.get_temp_mut_or_default(Id::NULL);
            frames.push((sheet.clone(), frame));
            frames.len() as u64 - 1
        });
        let size = if frame < sheet.frame_count() { sheet.bounds(frame).1 } else { sheet.frame_size() };
        Image::new(SizedTexture::new(TextureId::User(index), size.as_vec2().to_array()))
    }
}
