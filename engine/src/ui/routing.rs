//! Decides whether an input event is egui's or the game's.
//!
//! It goes by where the pointer is at each event, not by egui's last hover, so a quick click never reaches both.

use std::time::Duration;

use egui::{Context, Event, Modifiers, MouseWheelSource, MouseWheelUnit, Order, PointerButton, TouchPhase};
use glam::Vec2;

use super::keys;
use crate::input::{Button, Input, InputEvent, Key, Pad};

/// A direction that is held on a gamepad repeats after the first, and then after each of the second.
const PAD_REPEAT: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(60)];

/// What a frame has shown.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) scale: f32,
    /// The part of the screen, in points, that no side panel covers.
    pub(super) free: egui::Rect,
    /// Whether it takes the keys that move the focus, even while nothing has that.
    pub(super) is_menu: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub(super) context: &'a Context,
    pub(super) layout: Layout,
}

impl Shown<'_> {
    fn point(self, at: Vec2) -> egui::Pos2 {
        (at / self.layout.scale).to_array().into()
    }

    fn covers(self, at: Vec2) -> bool {
        let layer = self.context.layer_id_at(self.point(at));
        layer.is_some_and(|layer| layer.order != Order::Background || !self.layout.free.contains(self.point(at)))
    }

    pub(super) fn is_typing(self) -> bool {
        self.context.text_edit_focused()
    }

    fn has_focus(self) -> bool {
        self.context.memory(|memory| memory.focused().is_some())
    }

    fn is_navigating(self) -> bool {
        self.layout.is_menu || self.has_focus()
    }
}

#[derive(Default)]
pub(super) struct Router {
    pub(super) events: Vec<Event>,
    /// All that the player has done, whoever has had it.
    seen: Input,
    modifiers: Modifiers,
    pointer: Vec2,
    /// Whether the game has missed its last move.
    pub(super) game_is_behind: bool,
    /// The buttons that are down. A drag stays with whichever it began on.
    egui_holds: Vec<Button>,
    game_holds: Vec<Button>,
    /// The gamepad's direction that is held, and the time until it repeats.
    repeating: Option<(Pad, Duration)>,
    /// Whether the player has tried to move the focus in a menu where nothing has it.
    pub(super) wants_focus: bool,
}

impl Router {
    /// Returns what the game should get.
    pub(super) fn route(&mut self, event: InputEvent, shown: Option<Shown>) -> [Option<InputEvent>; 2] {
        self.seen.apply(event);
        let strokes = self.seen.strokes().to_vec();
        self.seen.forget_events();
        let modifiers = keys::modifiers(&self.seen);
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            // While nothing is shown, only the latest counts.
            self.events.pop_if(|last| matches!(last, Event::ModifiersChanged(_)));
            self.events.push(Event::ModifiersChanged(modifiers));
        }
        let (typing, navigating) =
            (shown.filter(|shown| shown.is_typing()), shown.filter(|shown| shown.is_navigating()));
        match (event, navigating) {
            (InputEvent::Typed(letter) | InputEvent::Repeated(_, Some(letter)), _) if typing.is_some() => {
                self.events.extend(strokes.into_iter().flat_map(|stroke| keys::typed(letter, stroke, modifiers)));
            }
            (InputEvent::KeyDown(key) | InputEvent::Repeated(key, _), _) if typing.is_some() => {
                self.events.extend(keys::editing(key).into_iter().flat_map(|key| keys::tap(key, modifiers)));
            }
            (InputEvent::KeyDown(key) | InputEvent::Repeated(key, _), Some(shown))
                if let Some(own) = keys::navigating(key) =>
            {
                // A button that is held must not be pressed again and again.
                if matches!(event, InputEvent::KeyDown(_)) || !matches!(own, egui::Key::Enter | egui::Key::Space) {
                    self.navigate(shown, (own, modifiers));
                }
            }
            (InputEvent::KeyDown(Key::Escape), Some(shown)) if !shown.layout.is_menu => {
                self.navigate(shown, (egui::Key::Escape, modifiers))
            }
            (InputEvent::Typed(' '), Some(_)) => {}
            (InputEvent::PadMoved(pad, _) | InputEvent::GamepadMoved(_, pad, _), Some(shown))
                if let Some(key) = keys::of_pad(pad, shown.is_typing()) =>
            {
                if strokes.iter().any(|stroke| stroke.event == InputEvent::PadMoved(pad, 1.0)) {
                    self.navigate(shown, key);
                    self.repeating = matches!(pad, Pad::Cross(_) | Pad::LeftStick(_)).then_some((pad, PAD_REPEAT[0]));
                }
                // The game lets go of what it held when the menu opened.
                let at_rest = if let InputEvent::GamepadMoved(number, ..) = event {
                    InputEvent::GamepadMoved(number, pad, 0.0)
                } else {
                    InputEvent::PadMoved(pad, 0.0)
                };
                return [Some(at_rest), None];
            }
            // The game then ignores the rest of that finger, which it has never heard of.
            (InputEvent::TouchDown(_, at), _) if shown.is_some_and(|shown| shown.covers(at)) => {}
            _ => return self.route_pointer(event, shown),
        }
        [None; 2]
    }

    fn navigate(&mut self, shown: Shown, (key, modifiers): (egui::Key, Modifiers)) {
        if shown.has_focus() {
            self.events.extend(keys::tap(key, modifiers));
        } else {
            self.wants_focus = true;
        }
    }

    /// Repeats a direction that is held on a gamepad, as a keyboard does by itself.
    pub(super) fn advance(&mut self, time: Duration, shown: Option<Shown>) {
        self.repeating.take_if(|(pad, _)| !self.seen.held(*pad));
        let Some(shown) = shown.filter(|shown| shown.is_navigating()) else { return self.repeating = None };
        let Some((pad, wait)) = self.repeating else { return };
        self.repeating = Some((pad, wait.checked_sub(time).unwrap_or(PAD_REPEAT[1])));
        if let Some(key) = keys::of_pad(pad, shown.is_typing()).filter(|_| time > wait) {
            self.navigate(shown, key);
        }
    }

    fn route_pointer(&mut self, event: InputEvent, shown: Option<Shown>) -> [Option<InputEvent>; 2] {
        if let InputEvent::PointerMoved(at) = event {
            self.pointer = at;
        }
        let pos = shown.map_or(self.pointer.to_array().into(), |shown| shown.point(self.pointer));
        let is_over = shown.is_some_and(|shown| shown.covers(self.pointer));
        let (has_pointer, modifiers) =
            (self.game_holds.is_empty() && (is_over || !self.egui_holds.is_empty()), self.modifiers);
        let click =
            |button, pressed| Some(Event::PointerButton { pos, button: button_of(button)?, pressed, modifiers });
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
