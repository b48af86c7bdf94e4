//! Fingers on the screen, and the first of them as a mouse.

use glam::Vec2;

use super::{Button, InputEvent};

/// A finger on the screen. Positions are in screen pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The same for as long as it is down.
    pub id: u64,
    /// Where it is.
    pub at: Vec2,
    /// Where it came down.
    pub start: Vec2,
    /// Whether it has come down since the last tick or frame.
    pub is_new: bool,
    /// Whether it has been lifted since then. A quick tap is both, so it is never missed.
    pub has_ended: bool,
}

/// Follows the finger that came down on an untouched screen.
#[derive(Default)]
pub(crate) struct FirstFinger {
    first: Option<u64>,
    down: Vec<u64>,
}

impl FirstFinger {
    /// What a mouse would have done in place of an event.
    pub(crate) fn as_mouse(&mut self, event: InputEvent) -> Vec<InputEvent> {
        match event {
            InputEvent::TouchDown(id, at) => {
                self.down.push(id);
                if self.down.len() == 1 {
                    self.first = Some(id);
                    return vec![InputEvent::PointerMoved(at), InputEvent::ButtonDown(Button::Left)];
                }
            }
            InputEvent::TouchMoved(id, at) if self.first == Some(id) => return vec![InputEvent::PointerMoved(at)],
            InputEvent::TouchUp(id) => {
                self.down.retain(|&own| own != id);
                if self.first.take_if(|first| *first == id).is_some() {
                    return vec![InputEvent::ButtonUp(Button::Left), InputEvent::PointerLeft];
                }
            }
            InputEvent::FocusLost => *self = Self::default(),
            _ => {}
        }
        Vec::new()
    }
}
