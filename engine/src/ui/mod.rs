//! egui on a canvas: its passes, its textures, and which of the player's input is its own.

mod fonts;
mod keys;
mod routing;
mod sheets;
mod style;

use std::collections::HashMap;
use std::time::Duration;

use egui::epaint::Primitive;
use egui::{Context, CursorIcon, Event, ImeEvent, OutputCommand, RawInput, TextureId};
use fogline_map::rect::Rect;
use glam::{UVec2, Vec2};
use winit::event::Ime;

use crate::input::InputEvent;
use crate::render::meshes::{MeshPicture, MeshTexture};
use crate::render::{Canvas, Font, View};
use routing::{Layout, Router, Shown};
use sheets::ShownFrames;
pub use sheets::UiSheets;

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
    /// Whether this frame has a menu, and the widget that last had the focus in it.
    is_menu: bool,
    last_focus: Option<egui::Id>,
    font_key: u64,
    /// What was last copied. A window brings it up to date before a paste.
    pub(crate) clipboard: String,
    pub(crate) requests: Requests,
}

/// What the last frame has asked of the window.
#[derive(Default)]
pub(crate) struct Requests {
    pub(crate) has_copied: bool,
    /// While the pointer is egui's.
    pub(crate) cursor: Option<CursorIcon>,
    /// While a field has the focus, its caret in screen pixels.
    pub(crate) caret: Option<Rect>,
}

fn in_pixels(rect: egui::Rect, scale: f32) -> Rect {
    let [min, max] = [rect.min, rect.max].map(|at| Vec2::new(at.x, at.y) * scale);
    Rect { min, max }
}

fn shown(context: &Option<Context>, layout: Option<Layout>) -> Option<Shown<'_>> {
    Some(Shown { context: context.as_ref()?, layout: layout? })
}

impl Interface {
    /// Keeps an event for the next pass, and returns what the game should get of it.
    pub(crate) fn send(&mut self, event: InputEvent) -> impl Iterator<Item = InputEvent> + use<> {
        self.router.route(event, shown(&self.context, self.shown)).into_iter().flatten()
    }

    /// Keeps what an input method has composed for the next pass.
    pub(crate) fn send_ime(&mut self, ime: &Ime) {
        let event = match ime {
            _ if !self.is_typing() => return,
            Ime::Preedit(text, bytes) => {
                let count = |end| text.get(..end).map(|start| start.chars().count());
                let active_range_chars = bytes.and_then(|(start, end)| Some(count(start)?..count(end)?));
                ImeEvent::Preedit { text: text.clone(), active_range_chars }
            }
            Ime::Commit(text) => ImeEvent::Commit(text.clone()),
            Ime::Enabled | Ime::Disabled => return,
        };
        self.router.events.push(Event::Ime(event));
    }

    /// Whether a text field has the keys.
    pub(crate) fn is_typing(&self) -> bool {
        shown(&self.context, self.shown).is_some_and(Shown::is_typing)
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn wants_to_paste(&self) -> bool {
        self.router.events.iter().any(|event| matches!(event, Event::Paste(_)))
    }

    pub(crate) fn set_font(&mut self, font: &Font) {
        if std::mem::replace(&mut self.font_key, font.key) != font.key {
            self.context.get_or_insert_with(style::context).set_fonts(fonts::definitions(font));
        }
    }

    /// Adds widgets that take the keys for moving the focus. The first of them has the focus when they appear.
    pub(crate) fn add_menu<T>(&mut self, size: UVec2, scale: f32, add: impl FnOnce(&mut egui::Ui) -> T) -> T {
        let is_new = !std::mem::replace(&mut self.is_menu, true) && !self.shown.is_some_and(|shown| shown.is_menu);
        // A window is hidden in its first frame, while it is measured, so this may take two.
        self.router.wants_focus |= is_new;
        let (wants_focus, last) = (self.router.wants_focus, self.last_focus);
        self.last_focus.take_if(|_| wants_focus);
        self.add(size, scale, |ui| {
            ui.memory_mut(|memory| match last {
                _ if !wants_focus || memory.focused().is_some() => {}
                Some(last) => memory.request_focus(last),
                None => memory.move_focus(egui::FocusDirection::Next),
            });
            add(ui)
        })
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
                events: std::mem::take(&mut self.router.events),
                ..RawInput::default()
            };
            for event in &mut input.events {
                if let Event::Paste(text) = event {
                    *text = self.clipboard.replace("\r\n", "\n");
                }
            }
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
        self.router.advance(frame_time, shown(&self.context, self.shown));
        self.follow_focus();
        let Some((context, free)) = self.context.as_ref().zip(self.free.take()) else { return self.hide() };
        let mut output = context.end_pass();
        let scale = output.pixels_per_point;
        self.shown = Some(Layout { scale, free, is_menu: std::mem::take(&mut self.is_menu) });
        let platform = &mut output.platform_output;
        self.requests.cursor = self.router.game_is_behind.then_some(platform.cursor_icon);
        self.requests.caret = platform.ime.map(|ime| in_pixels(ime.cursor_rect, scale));
        for command in platform.commands.drain(..) {
            if let OutputCommand::CopyText(text) = command {
                (self.clipboard, self.requests.has_copied) = (text, true);
            }
        }
        let ShownFrames(frames) = ShownFrames::take(context);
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
            let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
            let texture = match mesh.texture_id {
                TextureId::User(index) => {
                    frames.get(index as usize).map(|(sheet, frame)| MeshTexture::Frame(sheet, *frame))
                }
                id => self.pictures.get(&id).map(MeshTexture::Picture),
            };
            if let Some(texture) = texture {
                canvas.set_clip(Some(in_pixels(clipped.clip_rect, scale)));
                canvas.draw_mesh(mesh, texture);
            }
        }
        canvas.set_clip(None);
        canvas.set_view(view);
        for id in output.textures_delta.free.drain() {
            self.pictures.remove(&id);
        }
    }

    /// Notes which widget of a menu has the focus. Once the menu has gone, none has, or the game would not get its keys back.
    fn follow_focus(&mut self) {
        let Some(context) = &self.context else { return };
        let focused = context.memory(|memory| memory.focused());
        if self.is_menu {
            self.router.wants_focus &= focused.is_none();
            self.last_focus = focused.or(self.last_focus);
        } else if self.shown.is_some_and(|shown| shown.is_menu) {
            context.memory_mut(egui::Memory::stop_text_input);
            (self.router.wants_focus, self.last_focus) = (false, None);
        }
    }

    /// Takes no more input until it is next drawn.
    pub(crate) fn hide(&mut self) {
        (self.shown, self.requests.cursor, self.requests.caret) = (None, None, None);
    }
}
