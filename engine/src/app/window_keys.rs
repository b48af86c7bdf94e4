//! The window's own keys, which are taken out of the input before the game gets it.

use serde::{Deserialize, Serialize};

use crate::input::{Actions, Input, InputEvent, Key, Switch};

/// What one of [the window's keys](crate::WindowOptions::keys) does.
///
/// ```
/// use fogline_engine::{Key, WindowKey, WindowOptions};
///
/// let mut window = WindowOptions::new("Crypt");
/// window.keys.unbind(WindowKey::DebugViews).unbind(WindowKey::Screenshot).bind(WindowKey::Screenshot, [Key::PrintScreen]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WindowKey {
    /// Shows or hides the [profiler](crate::profile): F3. It needs the feature `egui`.
    Profiler,
    /// Goes to the next [debug view](crate::DebugView): F4.
    DebugViews,
    /// Goes to the next present mode: F6.
    PresentMode,
    /// Switches full screen: F11. While it has any key, so does Alt+Enter.
    Fullscreen,
    /// Saves a screenshot: F12.
    Screenshot,
}

impl WindowKey {
    pub(super) const USUAL: [(Self, Key); 5] = [
        (Self::Profiler, Key::F3),
        (Self::DebugViews, Key::F4),
        (Self::PresentMode, Key::F6),
        (Self::Fullscreen, Key::F11),
        (Self::Screenshot, Key::F12),
    ];
}

#[derive(Default)]
pub(super) struct KeyFilter(Input);

pub(super) enum Filtered {
    Passed,
    /// It is the window's, with what it does, if anything.
    Taken(Option<WindowKey>),
}

impl KeyFilter {
    /// While the player `is_typing`, the keys that edit text stay the field's.
    pub(super) fn filter(&mut self, event: InputEvent, keys: &Actions<WindowKey>, is_typing: bool) -> Filtered {
        self.0.forget_events();
        self.0.apply(event);
        let works = |action: &WindowKey| cfg!(feature = "egui") || *action != WindowKey::Profiler;
        for stroke in self.0.strokes() {
            let key = if let InputEvent::KeyDown(key) | InputEvent::Repeated(key, _) = event {
                Some(key)
            } else {
                stroke.key
            };
            let is_enter = matches!(event, InputEvent::KeyDown(Key::Enter | Key::NumpadEnter));
            if stroke.alt && is_enter && keys.switches(WindowKey::Fullscreen).next().is_some() {
                return Filtered::Taken(Some(WindowKey::Fullscreen));
            }
            // Alt+F4 is the desktop's.
            if stroke.alt && key == Some(Key::F4) || is_typing && key.is_some_and(edits_text) {
                break;
            }
            let has_key = |&(action, own): &(WindowKey, Switch)| works(&action) && key.map(Switch::Key) == Some(own);
            let action = keys.pressed_by(stroke).find(works);
            if action.is_some() || keys.bindings().iter().any(has_key) {
                return Filtered::Taken(action);
            }
        }
        Filtered::Passed
    }
}

fn edits_text(key: Key) -> bool {
    // winit lists the function keys last.
    key < Key::F1 && !matches!(key, Key::PrintScreen | Key::Pause | Key::ScrollLock)
}
