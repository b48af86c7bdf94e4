//! The state of the keyboard, the mouse and the gamepads, and their events since the last tick or frame.

mod actions;
mod switch;
mod switch_names;

use glam::{UVec2, Vec2, vec2};
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::keyboard::PhysicalKey;

pub use actions::Actions;
pub use switch::{Button, Key, Pad, Switch, Way};
pub(crate) use switch_names::all_switches;
use switch_names::key_name;

/// How far a touchpad scrolls for one notch of a wheel, in points.
const POINTS_PER_NOTCH: f32 = 40.0;
/// Hysteresis, so that a stick or a trigger does not flutter: it goes down past the first, and comes up under the second.
const PAD_DOWN_AND_UP: [f32; 2] = [0.5, 0.35];

/// Something that the player did. Positions are in screen pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down. A [`Key`] is a place on the keyboard, whatever is printed on it.
    KeyDown(Key),
    /// A key came up.
    KeyUp(Key),
    /// A key went down that gives this character in the player's layout.
    Typed(char),
    /// A mouse button went down.
    ButtonDown(Button),
    /// A mouse button came up.
    ButtonUp(Button),
    /// The pointer moved here.
    PointerMoved(Vec2),
    /// The pointer left the window.
    PointerLeft,
    /// The wheel turned this many notches away from the player.
    Wheel(f32),
    /// A part of a gamepad is now this far down, from 0 to 1. As a [`Stroke`], it went down, with 1, or came up, with 0.
    PadMoved(Pad, f32),
    /// A gamepad was unplugged.
    PadLost,
    /// The window lost the keyboard, and will not hear of releases.
    FocusLost,
    /// The window has the keyboard again.
    FocusGained,
}

impl InputEvent {
    /// What one of winit's events means to a game.
    pub(crate) fn of_window(event: &WindowEvent, scale: f32) -> Vec<Self> {
        vec![match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => match event.physical_key {
                PhysicalKey::Code(key) if !event.state.is_pressed() => Self::KeyUp(key),
                // A synthetic press is a key that was already down when the focus came, such as the Tab of Alt+Tab.
                PhysicalKey::Code(key) if !event.repeat && !is_synthetic => {
                    let letters = event.text.iter().flat_map(|text| text.chars()).filter(|letter| !letter.is_control());
                    return [Self::KeyDown(key)].into_iter().chain(letters.map(Self::Typed)).collect();
                }
                _ => return Vec::new(),
            },
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => Self::ButtonDown(button),
            WindowEvent::MouseInput { button, .. } => Self::ButtonUp(button),
            WindowEvent::CursorMoved { position, .. } => Self::PointerMoved(vec2(position.x as f32, position.y as f32)),
            WindowEvent::CursorLeft { .. } => Self::PointerLeft,
            WindowEvent::MouseWheel { delta, .. } => Self::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / (POINTS_PER_NOTCH * scale),
            }),
            WindowEvent::Focused(false) => Self::FocusLost,
            WindowEvent::Focused(true) => Self::FocusGained,
            _ => return Vec::new(),
        }]
    }
}

/// A press of a mouse button.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Click {
    /// Which button.
    pub button: Button,
    /// Where the pointer was at that moment, in screen pixels.
    pub at: Vec2,
}

/// A key, a character or a button, with how things stood at that moment. By the end of the frame, Shift may be up again.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// What happened.
    pub event: InputEvent,
    /// Where the pointer was.
    pub at: Vec2,
    /// Whether Shift was down.
    pub shift: bool,
    /// Whether Ctrl was down, or on a Mac, Command.
    pub ctrl: bool,
    /// Whether Alt was down.
    pub alt: bool,
    /// For [`InputEvent::Typed`], the key that gave the character.
    pub key: Option<Key>,
}

impl Stroke {
    /// The character of a shortcut such as "Q to quit", in lower case. It is the one that was typed, or on a layout of
    /// another script, such as Cyrillic, the Latin letter that shares its key.
    pub fn shortcut(&self) -> Option<char> {
        const LAST_LATIN: char = '\u{24f}';
        let InputEvent::Typed(typed) = self.event else { return None };
        let by_place = self.key.filter(|_| typed > LAST_LATIN).and_then(|key| key_name(key).parse().ok());
        Some(by_place.unwrap_or(typed).to_ascii_lowercase())
    }

    /// The key, button or gamepad control that went down. For a character, it is the key that typed it.
    fn switch(&self) -> Option<Switch> {
        match self.event {
            InputEvent::KeyDown(key) => Some(key.into()),
            InputEvent::ButtonDown(button) => Some(button.into()),
            InputEvent::PadMoved(pad, 1.0) => Some(pad.into()),
            _ => self.key.map(Switch::Key),
        }
    }
}

/// What is held, and what happened since the last tick or frame. Each event reaches exactly one tick, and exactly one frame.
#[derive(Clone, Debug, Default)]
pub struct Input {
    held: Vec<Switch>,
    /// The parts of the gamepad that are not at rest.
    pads: Vec<(Pad, f32)>,
    pub(crate) screen: UVec2,
    pointer: Vec2,
    pointer_inside: bool,
    lacks_focus: bool,
    last_key: Option<Key>,
    presses: Vec<Switch>,
    typed: String,
    clicks: Vec<Click>,
    strokes: Vec<Stroke>,
    wheel: f32,
}

impl Input {
    /// Whether a key or a button is down. One that was tapped since the last tick or frame counts, however briefly.
    pub fn held(&self, switch: impl Into<Switch>) -> bool {
        let switch = switch.into();
        self.held.contains(&switch) || self.pressed(switch)
    }

    /// Whether it went down.
    pub fn pressed(&self, switch: impl Into<Switch>) -> bool {
        match switch.into() {
            Switch::Letter(letter) => self.shortcut(letter),
            switch => self.presses.contains(&switch),
        }
    }

    /// How far it is down, from 0 to 1. Only sticks and triggers are ever in between.
    pub fn amount(&self, switch: impl Into<Switch>) -> f32 {
        let switch = switch.into();
        let moved = self.pads.iter().find(|&&(pad, _)| switch == pad.into());
        moved.map_or(self.held(switch).into(), |&(_, amount)| amount)
    }

    /// What went down, in order. A held key does not repeat.
    pub fn presses(&self) -> &[Switch] {
        &self.presses
    }

    /// Whether the key with this letter on it went down, in any layout: see [`Stroke::shortcut`]. If the game also binds
    /// keys by their place, as WASD, put both in one [`Actions`]: on a French keyboard, `KeyA` types Q.
    pub fn shortcut(&self, letter: char) -> bool {
        self.strokes.iter().any(|stroke| stroke.shortcut() == Some(letter.to_ascii_lowercase()))
    }

    /// Whether the window has the keyboard. A game with a clock should pause while it has not.
    pub fn has_focus(&self) -> bool {
        !self.lacks_focus
    }

    /// The characters that were typed. For keys that are named by their letter, there is [`shortcut`](Self::shortcut).
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// The cursor keys, the direction pad and the left stick as a direction, no longer than 1.
    pub fn arrows(&self) -> Vec2 {
        direction(Way::ALL.map(|way| way.switches().into_iter().map(|switch| self.amount(switch)).fold(0.0, f32::max)))
    }

    /// The mouse buttons that went down, in order.
    pub fn clicks(&self) -> &[Click] {
        &self.clicks
    }

    /// All that keys and buttons did, in order: for drags, and for clicks with Shift or Ctrl.
    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// Where the pointer is, in screen pixels. `None` while it is outside the window, unless it is dragging.
    pub fn pointer(&self) -> Option<Vec2> {
        let is_dragging = self.held.iter().any(|held| matches!(held, Switch::Button(_)));
        (self.pointer_inside || is_dragging).then_some(self.pointer)
    }

    /// The size of the last frame, which is what the player pointed at. [`View::to_world`](crate::View::to_world) takes it.
    pub fn screen(&self) -> UVec2 {
        self.screen
    }

    /// How many notches the wheel turned away from the player.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    pub(crate) fn apply(&mut self, event: InputEvent) {
        let is_down = |keys: [Key; 2]| keys.iter().any(|key| self.held.contains(&Switch::Key(*key)));
        let mut stroke = Stroke {
            event,
            at: self.pointer,
            shift: is_down([Key::ShiftLeft, Key::ShiftRight]),
            ctrl: is_down([Key::ControlLeft, Key::ControlRight])
                || cfg!(target_os = "macos") && is_down([Key::SuperLeft, Key::SuperRight]),
            alt: is_down([Key::AltLeft, Key::AltRight]),
            key: self.last_key.filter(|_| matches!(event, InputEvent::Typed(_))),
        };
        if let InputEvent::KeyDown(key) = event {
            self.last_key = Some(key);
        }
        match event {
            InputEvent::KeyDown(key) if !self.set(key, true) => return,
            InputEvent::KeyDown(_) => {}
            InputEvent::KeyUp(key) => _ = self.set(key, false),
            InputEvent::Typed(letter) => self.typed.push(letter),
            InputEvent::ButtonDown(button) => {
                self.set(button, true);
                self.clicks.push(Click { button, at: self.pointer });
            }
            InputEvent::ButtonUp(button) => _ = self.set(button, false),
            InputEvent::PointerMoved(at) => return (self.pointer, self.pointer_inside) = (at, true),
            InputEvent::PointerLeft => return self.pointer_inside = false,
            InputEvent::Wheel(notches) => return self.wheel += notches,
            InputEvent::PadMoved(pad, amount) => {
                self.pads.retain(|&(own, _)| own != pad);
                self.pads.extend((amount > 0.0).then(|| (pad, amount.min(1.0))));
                let is_down = amount > PAD_DOWN_AND_UP[usize::from(self.held.contains(&pad.into()))];
                if !self.set(pad, is_down) {
                    return;
                }
                stroke.event = InputEvent::PadMoved(pad, is_down.into());
            }
            InputEvent::PadLost => {
                for (pad, _) in self.pads.clone() {
                    self.apply(InputEvent::PadMoved(pad, 0.0));
                }
                return;
            }
            InputEvent::FocusLost => {
                self.held.clear();
                self.pads.clear();
                self.pointer_inside = false;
                self.lacks_focus = true;
            }
            InputEvent::FocusGained => return self.lacks_focus = false,
        }
        self.strokes.push(stroke);
    }

    /// Puts a switch down or up, and returns whether that is a change.
    fn set(&mut self, switch: impl Into<Switch>, is_down: bool) -> bool {
        let switch = switch.into();
        let is_change = self.held.contains(&switch) != is_down;
        if !is_down {
            self.held.retain(|&held| held != switch);
        } else if is_change {
            self.held.push(switch);
            self.presses.push(switch);
        }
        is_change
    }

    pub(crate) fn forget_events(&mut self) {
        self.presses.clear();
        self.typed.clear();
        self.clicks.clear();
        self.strokes.clear();
        self.wheel = 0.0;
    }
}

fn direction([left, right, up, down]: [f32; 4]) -> Vec2 {
    vec2(right - left, down - up).clamp_length_max(1.0)
}
