//! Decides whether an input event is egui's or the game's.
//!
//! It goes by where the pointer is at each event, not by egui's last hover, so a quick click never reaches both.

use egui::{Context, Event, Modifiers, MouseWheelSource, MouseWheelUnit, Order, PointerButton, TouchPhase};
use glam::Vec2;

use crate::input::{Button, InputEvent, Key};

/// What a frame has shown.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) scale: f32,
    /// The part of the screen, in points, that no side panel covers.
    pub(super) free: egui::Rect,
}

#[derive(Default)]
pub(super) struct Router {
    events: Vec<Event>,
    pointer: Vec2,
    /// Whether the game has missed its last move.
    game_is_behind: bool,
    /// The buttons that are down. A drag stays with whichever it began on.
    egui_holds: Vec<Button>,
    game_holds: Vec<Button>,
}

impl Router {
    pub(super) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Returns what the game should get.
    pub(super) fn route(&mut self, event: InputEvent, shown: Option<(&Context, Layout)>) -> [Option<InputEvent>; 2] {
        if let InputEvent::PointerMoved(at) = event {
            self.pointer = at;
        }
        let pos = egui::Pos2::from((self.pointer / shown.map_or(1.0, |(_, layout)| layout.scale)).to_array());
        let is_over = shown.is_some_and(|(context, layout)| {
            context.layer_id_at(pos).is_some_and(|layer| layer.order != Order::Background || !layout.free.contains(pos))
        });
        let has_pointer = self.game_holds.is_empty() && (is_over || !self.egui_holds.is_empty());
        let has_keys = shown.is_some_and(|(context, _)| context.text_edit_focused());
        let modifiers = Modifiers::NONE;
        let click =
            |button, pressed| Some(Event::PointerButton { pos, button: button_of(button)?, pressed, modifiers });
        let press = |key, pressed| {
            Some(Event::Key { key: key_of(key)?, physical_key: None, pressed, repeat: false, modifiers })
        };

        let (own, is_taken) = match event {
            InputEvent::PointerMoved(_) => (Some(Event::PointerMoved(pos)), has_pointer),
            InputEvent::PointerLeft => (Some(Event::PointerGone), false),
            InputEvent::ButtonDown(button) => {
                if has_pointer { &mut self.egui_holds } else { &mut self.game_holds }.push(button);
                (click(button, true), has_pointer)
            }
            InputEvent::ButtonUp(button) => {
                let is_taken = self.egui_holds.contains(&button);
                self.egui_holds.retain(|&held| held != button);
                self.game_holds.retain(|&held| held != button);
                (click(button, false), is_taken)
            }
            InputEvent::Wheel(notches) if has_pointer => {
                let (unit, phase, source) = (MouseWheelUnit::Line, TouchPhase::Move, MouseWheelSource::Wheel);
                (Some(Event::MouseWheel { unit, delta: egui::vec2(0.0, notches), phase, source, modifiers }), true)
            }
            InputEvent::KeyDown(key) if has_keys => (press(key, true), true),
            InputEvent::KeyUp(key) => (press(key, false), false),
            InputEvent::Typed(letter) if has_keys => (Some(Event::Text(letter.into())), true),
            InputEvent::FocusLost => {
                (self.egui_holds, self.game_holds) = Default::default();
                (Some(Event::PointerGone), false)
            }
            _ => (None, false),
        };
        // The click that closes a panel ends after that has gone.
        self.events
            .extend(own.filter(|_| shown.is_some() || is_taken && !matches!(event, InputEvent::PointerMoved(_))));
        match event {
            InputEvent::PointerMoved(_) => {
                self.game_is_behind = is_taken;
                // So that the game shows no hover under a panel.
                [Some(if is_taken { InputEvent::PointerLeft } else { event }), None]
            }
            _ if is_taken => [None; 2],
            // A panel has gone from under the pointer.
            InputEvent::ButtonDown(_) | InputEvent::Wheel(_) if std::mem::take(&mut self.game_is_behind) => {
                [Some(InputEvent::PointerMoved(self.pointer)), Some(event)]
            }
            _ => [Some(event), None],
        }
    }
}

fn button_of(button: Button) -> Option<PointerButton> {
    match button {
        Button::Left => Some(PointerButton::Primary),
        Button::Right => Some(PointerButton::Secondary),
        Button::Middle => Some(PointerButton::Middle),
        _ => None,
    }
}

/// The keys that edit text.
fn key_of(key: Key) -> Option<egui::Key> {
    Some(match key {
        Key::ArrowLeft => egui::Key::ArrowLeft,
        Key::ArrowRight => egui::Key::ArrowRight,
        Key::ArrowUp => egui::Key::ArrowUp,
        Key::ArrowDown => egui::Key::ArrowDown,
        Key::Home => egui::Key::Home,
        Key::End => egui::Key::End,
        Key::Backspace => egui::Key::Backspace,
        Key::Delete => egui::Key::Delete,
        Key::Enter | Key::NumpadEnter => egui::Key::Enter,
        Key::Escape => egui::Key::Escape,
        Key::Tab => egui::Key::Tab,
        _ => return None,
    })
}
