//! An egui area that is placed once its size is known, so that it never shows in the wrong place.

use fogline_engine::egui::emath::{GuiRounding, TSTransform};
use fogline_engine::egui::{Align2, Area, AreaState, Context, Id, Pos2, Rect, Sense, Ui, Vec2};

use super::theme;

pub struct Floating {
    pub id: Id,
    /// The most room that its contents have.
    pub room: Vec2,
    /// Whether the pointer stops at it, or reaches the game.
    pub takes_clicks: bool,
}

impl Floating {
    /// `place` gives the top left corner for a size.
    pub fn show<T>(
        self,
        context: &Context,
        place: impl FnOnce(Vec2) -> Pos2,
        add: impl FnOnce(&mut Ui) -> T,
    ) -> (Rect, T) {
        theme::install(context);
        // It is laid out where it last was, which is where the player has pointed, and then moved.
        let last: Option<Pos2> = context.data(|data| data.get_temp(self.id));
        let area = Area::new(self.id)
            .fixed_pos(last.unwrap_or_default())
            .constrain(false)
            .fade_in(false)
            .interactable(self.takes_clicks);
        let area = area.sense(if self.takes_clicks { Sense::CLICK } else { Sense::hover() });
        let layer = area.layer();
        if last.is_none() {
            // egui would hide a new area for a frame, to measure it.
            let (pivot, size) = (Align2::LEFT_TOP, Some(self.room));
            let state = AreaState { pivot_pos: None, pivot, size, interactable: false, last_became_visible_at: None };
            context.memory_mut(|memory| memory.areas_mut().set_state(layer, state));
        }
        let shown = area.show(context, |ui| {
            ui.set_max_size(self.room.max(Vec2::splat(1.0)));
            add(ui)
        });
        let drawn = shown.response.rect;
        let corner = place(drawn.size()).round_to_pixels(context.pixels_per_point());
        context.data_mut(|data| data.insert_temp(self.id, corner));
        if corner.distance(drawn.min) > 0.1 {
            context.transform_layer_shapes(layer, TSTransform::from_translation(corner - drawn.min));
        }
        (Rect::from_min_size(corner, drawn.size()), shown.inner)
    }
}
