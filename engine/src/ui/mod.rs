//! egui on a canvas: its passes, its textures, and which of the player's input is its own.

mod routing;
mod style;

use std::collections::HashMap;
use std::time::Duration;

use egui::epaint::Primitive;
use egui::{Context, RawInput, TextureId};
use fogline_map::rect::Rect;
use glam::{UVec2, Vec2};

use crate::input::InputEvent;
use crate::render::meshes::{MeshPicture, MeshRenderer};
use crate::render::{Canvas, View};
use routing::{Layout, Router};

/// Every adapter has textures this large.
const MOST_TEXTURE_SIDE: usize = 2048;

/// An egui context, and what it needs from frame to frame. It costs nothing until it is first shown.
#[derive(Default)]
pub(crate) struct Interface {
    context: Option<Context>,
    router: Router,
    time: Duration,
    pictures: HashMap<TextureId, MeshPicture>,
    /// The part of the screen that this frame's panels have left free, once it has begun a pass.
    free: Option<egui::Rect>,
    /// What the last frame showed, if it showed anything.
    shown: Option<Layout>,
}

impl Interface {
    /// Keeps an event for the next pass, and returns what the game should get of it.
    pub(crate) fn send(&mut self, event: InputEvent) -> impl Iterator<Item = InputEvent> + use<> {
        self.router.route(event, self.context.as_ref().zip(self.shown)).into_iter().flatten()
    }

    /// Adds widgets to this frame's pass, and begins that if need be.
    pub(crate) fn add<T>(&mut self, size: UVec2, scale: f32, add: impl FnOnce(&mut egui::Ui) -> T) -> T {
        let context = self.context.get_or_insert_with(style::context);
        if self.free.is_none() {
            let size = (size.as_vec2() / scale).to_array();
            let mut input = RawInput {
                screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size.into())),
                max_texture_side: Some(MOST_TEXTURE_SIDE),
                time: Some(self.time.as_secs_f64()),
                events: self.router.take_events(),
                ..RawInput::default()
            };
            input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
            context.begin_pass(input);
        }
        context.root_ui(|ui| {
            let outcome = add(ui);
            self.free = Some(ui.available_rect_before_wrap());
            outcome
        })
    }

    /// Ends the pass, if this frame has begun one, and draws it over the whole canvas. Its clock moves on by `frame_time`.
    pub(crate) fn finish(&mut self, canvas: &mut Canvas, frame_time: Duration) {
        self.time += frame_time;
        let Some((context, free)) = self.context.as_ref().zip(self.free.take()) else { return self.hide() };
        let mut output = context.end_pass();
        let scale = output.pixels_per_point;
        self.shown = Some(Layout { scale, free });
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                match delta.pos.zip(self.pictures.get_mut(&id)) {
                    Some((corner, picture)) => picture.patch(corner, &delta.image),
                    None => _ = self.pictures.insert(id, MeshPicture::new(&delta)),
                }
            }
        }
        let view = canvas.view();
        canvas.set_view(View::from_corner(scale, canvas.size()));
        for clipped in context.tessellate(output.shapes, scale) {
            if let Primitive::Mesh(mesh) = &clipped.primitive
                && let Some(picture) = self.pictures.get(&mesh.texture_id)
            {
                let [min, max] = [clipped.clip_rect.min, clipped.clip_rect.max].map(|at| Vec2::new(at.x, at.y) * scale);
                canvas.set_clip(Some(Rect { min, max }));
                canvas.layer::<MeshRenderer>((mesh, picture));
            }
        }
        canvas.set_clip(None);
        canvas.set_view(view);
        for id in output.textures_delta.free.drain() {
            self.pictures.remove(&id);
        }
    }

    /// Takes no more input until it is next drawn.
    pub(crate) fn hide(&mut self) {
        self.shown = None;
    }
}
