//! The state of the keyboard, the mouse, the gamepads and the touch screen, and their events since the last tick or frame.

mod actions;
mod event;
mod switch;
mod switch_names;
mod touch;

use glam::{UVec2, Vec2, vec2};

pub use actions::Actions;
pub use event::InputEvent;
pub use switch::{Button, Key, Pad, Switch, Way};
pub(crate) use switch_names::all_switches;
use switch_names::key_name;
pub(crate) use touch::FirstFinger;
pub use touch::Touch;

/// Hysteresis, so that a stick or a trigger does not flutter: it goes down past the first, and comes up under the second.
const PAD_DOWN_AND_UP: [f32; 2] = [0.5, 0.35];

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
    pub(crate) fn switch(&self) -> Option<Switch> {
        match self.event {
            InputEvent::KeyDown(key) => Some(key.into()),
            InputEvent::ButtonDown(button) => Some(button.into()),
            InputEvent::PadMoved(pad, 1.0) => Some(pad.into()),
            InputEvent::GamepadMoved(number, pad, 1.0) => Some(pad.of(number)),
            _ => self.key.map(Switch::Key),
        }
    }
}

/// What is held, and what happened since the last tick or frame. Each event reaches exactly one tick, and exactly one frame.
#[derive(Clone, Debug, Default)]
pub struct Input {
    held: Vec<Switch>,
    /// The parts of gamepads that are not at rest, each with its gamepad's number if that is known.
    pads: Vec<(Option<u8>, Pad, f32)>,
    gamepads: Vec<u8>,
    touches: Vec<Touch>,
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
            switch @ Switch::Gamepad(..) => self.strokes.iter().any(|stroke| stroke.switch() == Some(switch)),
            switch => self.presses.contains(&switch),
        }
    }

    /// How far it is down, from 0 to 1. Only sticks and triggers are ever in between.
    pub fn amount(&self, switch: impl Into<Switch>) -> f32 {
        let switch = switch.into();
        self.moved(switch).unwrap_or(self.held(switch).into())
    }

    /// The amount of a gamepad's part, unless it is at rest.
    fn moved(&self, switch: Switch) -> Option<f32> {
        let is_it = |&&(number, pad, _): &&(Option<u8>, Pad, f32)| {
            switch == pad.into() || number.map(|own| pad.of(own)) == Some(switch)
        };
        self.pads.iter().filter(is_it).map(|&(.., amount)| amount).reduce(f32::max)
    }

    /// The numbers of the gamepads that are plugged in, in order. A new one takes the lowest that is free, or the one that it had
    /// before. [`Pad::of`] asks about one alone, and plugging in and out are among the [`strokes`](Self::strokes).
    pub fn gamepads(&self) -> &[u8] {
        &self.gamepads
    }

    /// The fingers on the screen, in the order that they came down. The first also acts as the mouse and its left button, unless
    /// the [window's options](crate::WindowOptions::touch_is_mouse) say otherwise.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// What went down, in order. A held key does not repeat, and a gamepad's part is given for any gamepad.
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
        let stroke = Stroke {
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
            InputEvent::KeyDown(_) | InputEvent::Repeated(..) => {}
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
            InputEvent::PadMoved(pad, amount) => return self.move_pad((None, pad), amount, stroke),
            InputEvent::GamepadMoved(number, pad, amount) => return self.move_pad((Some(number), pad), amount, stroke),
            InputEvent::PadLost => return self.release_pads(|_| true, stroke),
            InputEvent::GamepadPlugged(number) => match self.gamepads.binary_search(&number) {
                Ok(_) => return,
                Err(place) => self.gamepads.insert(place, number),
            },
            InputEvent::GamepadUnplugged(number) => {
                self.release_pads(|own| own == Some(number), stroke);
                self.gamepads.retain(|&own| own != number);
            }
            InputEvent::TouchDown(id, at) => {
                return self.touches.push(Touch { id, at, start: at, is_new: true, has_ended: false });
            }
            InputEvent::TouchMoved(id, at) => return self.change_touch(id, |touch| touch.at = at),
            InputEvent::TouchUp(id) => return self.change_touch(id, |touch| touch.has_ended = true),
            InputEvent::FocusLost => {
                self.held.clear();
                self.pads.clear();
                for touch in &mut self.touches {
                    touch.has_ended = true;
                }
                self.pointer_inside = false;
                self.lacks_focus = true;
            }
            InputEvent::FocusGained => return self.lacks_focus = false,
        }
        self.strokes.push(stroke);
    }

    /// Moves a part of one gamepad, and adds a stroke for each switch that this puts down or up.
    fn move_pad(&mut self, (number, pad): (Option<u8>, Pad), amount: f32, stroke: Stroke) {
        self.pads.retain(|&(own, part, _)| (own, part) != (number, pad));
        self.pads.extend((amount > 0.0).then(|| (number, pad, amount.min(1.0))));
        for number in [None].into_iter().chain(number.map(Some)) {
            let switch = number.map_or(pad.into(), |number| pad.of(number));
            let is_down = self.moved(switch).unwrap_or(0.0) > PAD_DOWN_AND_UP[usize::from(self.held.contains(&switch))];
            if self.set(switch, is_down) {
                let of_one = number.map(|number| InputEvent::GamepadMoved(number, pad, is_down.into()));
                self.strokes
                    .push(Stroke { event: of_one.unwrap_or(InputEvent::PadMoved(pad, is_down.into())), ..stroke });
            }
        }
    }

    fn release_pads(&mut self, of: impl Fn(Option<u8>) -> bool, stroke: Stroke) {
        for (number, pad, _) in self.pads.clone().into_iter().filter(|&(number, ..)| of(number)) {
            self.move_pad((number, pad), 0.0, stroke);
        }
    }

    fn change_touch(&mut self, id: u64, change: impl FnOnce(&mut Touch)) {
        if let Some(touch) = self.touches.iter_mut().find(|touch| touch.id == id && !touch.has_ended) {
            change(touch);
        }
    }

    /// Puts a switch down or up, and returns whether that is a change.
    fn set(&mut self, switch: impl Into<Switch>, is_down: bool) -> bool {
        let switch = switch.into();
        let is_change = self.held.contains(&switch) != is_down;
        if !is_down {
            self.held.retain(|&held| held != switch);
        } else if is_change {
            self.held.push(switch);
            self.presses.extend(Some(switch).filter(|own| !matches!(own, Switch::Gamepad(..))));
        }
        is_change
    }

    pub(crate) fn forget_events(&mut self) {
        self.presses.clear();
        self.typed.clear();
        self.clicks.clear();
        self.strokes.clear();
        self.wheel = 0.0;
        self.touches.retain_mut(|touch| {
            touch.is_new = false;
            !touch.has_ended
        });
    }
}

fn direction([left, right, up, down]: [f32; 4]) -> Vec2 {
    vec2(right - left, down - up).clamp_length_max(1.0)
}
