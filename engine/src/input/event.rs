//! Input events, and what winit's mean.

use glam::{Vec2, vec2};
use winit::event::{MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::PhysicalKey;

use super::{Button, Key, Pad};

/// How far a touchpad scrolls for one notch of a wheel, in points.
const POINTS_PER_NOTCH: f32 = 40.0;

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
    /// A key that is held has repeated, with any character that it gives. It is a [`Stroke`](super::Stroke), and no press.
    Repeated(Key, Option<char>),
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
    /// A part of a gamepad is now this far down, from 0 to 1. As a [`Stroke`](super::Stroke), it went down, with 1, or came up, with 0.
    PadMoved(Pad, f32),
    /// All parts of all gamepads have come up, as when the window stops listening to them.
    PadLost,
    /// A part of the gamepad with this number has moved. It counts as a `PadMoved` too.
    GamepadMoved(u8, Pad, f32),
    /// A gamepad has been plugged in, or was there at the start, and has this number.
    GamepadPlugged(u8),
    /// The gamepad with this number has been unplugged.
    GamepadUnplugged(u8),
    /// A finger, which has this id while it is down, has touched the screen here.
    TouchDown(u64, Vec2),
    /// A finger has moved here.
    TouchMoved(u64, Vec2),
    /// A finger has been lifted.
    TouchUp(u64),
    /// The window lost the keyboard, and will not hear of releases.
    FocusLost,
    /// The window has the keyboard again.
    FocusGained,
}

impl InputEvent {
    /// What one of winit's events means to a game.
    pub(crate) fn of_window(event: &WindowEvent, scale: f32) -> Vec<Self> {
        vec![match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                let mut letters = event.text.iter().flat_map(|text| text.chars()).filter(|letter| !letter.is_control());
                match (event.physical_key, event.state.is_pressed()) {
                    (PhysicalKey::Code(key), false) => Self::KeyUp(key),
                    // A synthetic press is a key that was already down when the focus came, such as the Tab of Alt+Tab.
                    (_, is_pressed) if is_synthetic || !is_pressed => return Vec::new(),
                    (PhysicalKey::Code(key), _) if event.repeat => Self::Repeated(key, letters.next()),
                    (PhysicalKey::Code(key), _) => {
                        return [Self::KeyDown(key)].into_iter().chain(letters.map(Self::Typed)).collect();
                    }
                    // An on-screen keyboard's letters may come from no known key.
                    _ => return letters.map(Self::Typed).collect(),
                }
            }
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => Self::ButtonDown(button),
            WindowEvent::MouseInput { button, .. } => Self::ButtonUp(button),
            WindowEvent::CursorMoved { position, .. } => Self::PointerMoved(vec2(position.x as f32, position.y as f32)),
            WindowEvent::CursorLeft { .. } => Self::PointerLeft,
            WindowEvent::MouseWheel { delta, .. } => Self::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / (POINTS_PER_NOTCH * scale),
            }),
            WindowEvent::Touch(winit::event::Touch { id, phase, location, .. }) => match phase {
                TouchPhase::Started => Self::TouchDown(id, vec2(location.x as f32, location.y as f32)),
                TouchPhase::Moved => Self::TouchMoved(id, vec2(location.x as f32, location.y as f32)),
                TouchPhase::Ended | TouchPhase::Cancelled => Self::TouchUp(id),
            },
            WindowEvent::Focused(false) => Self::FocusLost,
            WindowEvent::Focused(true) => Self::FocusGained,
            _ => return Vec::new(),
        }]
    }
}
