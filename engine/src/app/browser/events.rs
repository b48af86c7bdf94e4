//! The page's events, as `web/input.js` sends them, and what they mean to a game.

use std::path::PathBuf;

use glam::{UVec2, Vec2};
use serde::Deserialize;

use crate::app::script::key_named;
use crate::input::{Button, InputEvent, Pad, Way};

#[derive(Deserialize)]
pub(super) enum PageEvent {
    /// The display is ready for a frame.
    Frame,
    /// In pixels, with the pixels for each point.
    Resized(UVec2, f32),
    Fullscreen(bool),
    Visible(bool),
    Leaving,
    ContextLost,
    Pasted(#[cfg_attr(not(feature = "egui"), expect(dead_code, reason = "only the interface pastes"))] String),
    Dropped(Vec<PathBuf>),
    Input(PageInput),
}

/// Keys have their code and their text, and positions are in pixels.
#[derive(Deserialize)]
pub(super) enum PageInput {
    KeyDown(String, String),
    Repeated(String, String),
    KeyUp(String),
    Button(u16, bool),
    Pointer(Option<Vec2>),
    Wheel(f32),
    TouchDown(u64, Vec2),
    TouchMoved(u64, Vec2),
    TouchUp(u64),
    Focus(bool),
    Plugged(u8, bool),
    /// A gamepad, an index into [`PADS`], and how far that is down.
    Pad(u8, usize, f32),
}

/// The buttons of the W3C's standard gamepad, and then both halves of each of its axes.
const PADS: [Pad; 24] = {
    use {Pad::*, Way::*};
    [
        South,
        East,
        West,
        North,
        LeftBumper,
        RightBumper,
        LeftTrigger,
        RightTrigger,
        Select,
        Start,
        LeftThumb,
        RightThumb,
        Cross(Up),
        Cross(Down),
        Cross(Left),
        Cross(Right),
        LeftStick(Left),
        LeftStick(Right),
        LeftStick(Up),
        LeftStick(Down),
        RightStick(Left),
        RightStick(Right),
        RightStick(Up),
        RightStick(Down),
    ]
};
const BUTTONS: [Button; 5] = [Button::Left, Button::Middle, Button::Right, Button::Back, Button::Forward];

impl PageInput {
    pub(super) fn events(self) -> Vec<InputEvent> {
        let button = |number: u16| BUTTONS.get(usize::from(number)).copied().unwrap_or(Button::Other(number));
        Vec::from_iter(match self {
            Self::KeyDown(code, text) => {
                let key = key_named(&code).map(InputEvent::KeyDown);
                return key.into_iter().chain(text.chars().map(InputEvent::Typed)).collect();
            }
            Self::Repeated(code, text) => key_named(&code).map(|key| InputEvent::Repeated(key, text.chars().next())),
            Self::KeyUp(code) => key_named(&code).map(InputEvent::KeyUp),
            Self::Button(number, true) => Some(InputEvent::ButtonDown(button(number))),
            Self::Button(number, false) => Some(InputEvent::ButtonUp(button(number))),
            Self::Pointer(at) => Some(at.map_or(InputEvent::PointerLeft, InputEvent::PointerMoved)),
            Self::Wheel(notches) => Some(InputEvent::Wheel(notches)),
            Self::TouchDown(id, at) => Some(InputEvent::TouchDown(id, at)),
            Self::TouchMoved(id, at) => Some(InputEvent::TouchMoved(id, at)),
            Self::TouchUp(id) => Some(InputEvent::TouchUp(id)),
            Self::Focus(true) => Some(InputEvent::FocusGained),
            Self::Focus(false) => Some(InputEvent::FocusLost),
            Self::Plugged(number, true) => Some(InputEvent::GamepadPlugged(number)),
            Self::Plugged(number, false) => Some(InputEvent::GamepadUnplugged(number)),
            Self::Pad(number, part, amount) => PADS.get(part).map(|&pad| InputEvent::GamepadMoved(number, pad, amount)),
        })
    }
}
