//! What is drawn for a frame that its sheet lacks: a chequer of magenta and black, which nobody takes for art.

use std::sync::LazyLock;

use fogline_map::colour::Colour;
use fogline_map::picture::{self, Picture, Sheet};

use super::Sprite;

const SIDE: u32 = 16;

static CHEQUER: LazyLock<Sheet> = LazyLock::new(|| {
    let colour = |x, y| if (x < SIDE / 2) == (y < SIDE / 2) { [255, 0, 255, 255] } else { [0, 0, 0, 255] };
    Sheet::whole(Picture::from_fn(SIDE, SIDE, |x, y| colour(x, y).into())).expect("it is within the limits")
});

/// The sprite as it is, or the chequer if the sheet lacks its frame.
#[inline]
pub(in crate::render) fn if_missing(sheet: &Sheet, sprite: Sprite) -> (&Sheet, Sprite) {
    if sprite.frame < sheet.frame_count() { (sheet, sprite) } else { in_place_of(sheet, sprite) }
}

/// The chequer, where the frame would have been and as large. It also tells of the mistake, once.
#[cold]
fn in_place_of(sheet: &Sheet, sprite: Sprite) -> (&'static Sheet, Sprite) {
    let frame_size = sheet.frame_size();
    if sheet.note_missing_frame(sprite.frame) {
        let whole = picture::size(sheet.picture());
        log::warn!(
            "a sprite asks for frame {} of the {}×{} sheet with frames of {}×{}, whose last is {}; a placeholder is drawn",
            sprite.frame,
            whole.x,
            whole.y,
            frame_size.x,
            frame_size.y,
            sheet.frame_count() - 1
        );
    }
    let scale = sprite.scale * frame_size.as_vec2() / SIDE as f32;
    (&CHEQUER, Sprite { frame: 0, scale, tint: Colour::WHITE, ..sprite })
}
