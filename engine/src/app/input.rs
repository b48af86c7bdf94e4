use glam::{Vec2, vec2};
pub use winit::event::MouseButton as Button;
pub use winit::keyboard::KeyCode as Key;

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
    /// The window lost the keyboard, and will not hear of releases.
    FocusLost,
}

/// A press of a mouse button.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Click {
    /// Which button.
    pub button: Button,
    /// Where the pointer was at that moment.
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
}

/// What is held, and what happened since the last look. Each event reaches exactly one tick, and exactly one frame.
#[derive(Clone, Debug, Default)]
pub struct Input {
    held_keys: Vec<Key>,
    held_buttons: Vec<Button>,
    pointer: Vec2,
    pointer_inside: bool,
    presses: Vec<Key>,
    typed: String,
    clicks: Vec<Click>,
    strokes: Vec<Stroke>,
    wheel: f32,
}

impl Input {
    /// Whether a key is down. One that was tapped since the last look counts, however briefly.
    pub fn held(&self, key: Key) -> bool {
        self.held_keys.contains(&key) || self.pressed(key)
    }

    /// Whether a key went down.
    pub fn pressed(&self, key: Key) -> bool {
        self.presses.contains(&key)
    }

    /// The keys that went down, in order. A held key does not repeat.
    pub fn presses(&self) -> &[Key] {
        &self.presses
    }

    /// The characters that were typed. Use them for keys that are named by their letter, such as Q to quit.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// The cursor keys as a direction, of length 1 or 0.
    pub fn arrows(&self) -> Vec2 {
        let axis = |less, more| f32::from(self.held(more)) - f32::from(self.held(less));
        vec2(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown)).normalize_or_zero()
    }

    /// Whether a mouse button is down.
    pub fn button_held(&self, button: Button) -> bool {
        self.held_buttons.contains(&button)
    }

    /// The mouse buttons that went down, in order.
    pub fn clicks(&self) -> &[Click] {
        &self.clicks
    }

    /// All that keys and buttons did, in order: for drags, and for clicks with Shift or Ctrl.
    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// Where the pointer is. `None` while it is outside the window, unless it is dragging.
    pub fn pointer(&self) -> Option<Vec2> {
        (self.pointer_inside || !self.held_buttons.is_empty()).then_some(self.pointer)
    }

    /// How many notches the wheel turned away from the player.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    pub(super) fn apply(&mut self, event: InputEvent) {
        let is_down = |keys: [Key; 2]| keys.iter().any(|key| self.held_keys.contains(key));
        let stroke = Stroke {
            event,
            at: self.pointer,
            shift: is_down([Key::ShiftLeft, Key::ShiftRight]),
            ctrl: is_down([Key::ControlLeft, Key::ControlRight])
                || cfg!(target_os = "macos") && is_down([Key::SuperLeft, Key::SuperRight]),
            alt: is_down([Key::AltLeft, Key::AltRight]),
        };
        match event {
            InputEvent::KeyDown(key) if self.held_keys.contains(&key) => return,
            InputEvent::KeyDown(key) => {
                self.held_keys.push(key);
                self.presses.push(key);
            }
            InputEvent::KeyUp(key) => self.held_keys.retain(|&held| held != key),
            InputEvent::Typed(letter) => self.typed.push(letter),
            InputEvent::ButtonDown(button) => {
                self.held_buttons.push(button);
                self.clicks.push(Click { button, at: self.pointer });
            }
            InputEvent::ButtonUp(button) => self.held_buttons.retain(|&held| held != button),
            InputEvent::PointerMoved(at) => (self.pointer, self.pointer_inside) = (at, true),
            InputEvent::PointerLeft => self.pointer_inside = false,
            InputEvent::Wheel(notches) => self.wheel += notches,
            InputEvent::FocusLost => {
                self.held_keys.clear();
                self.held_buttons.clear();
                self.pointer_inside = false;
            }
        }
        if !matches!(event, InputEvent::PointerMoved(_) | InputEvent::PointerLeft | InputEvent::Wheel(_)) {
            self.strokes.push(stroke);
        }
    }

    pub(super) fn forget_events(&mut self) {
        self.presses.clear();
        self.typed.clear();
        self.clicks.clear();
        self.strokes.clear();
        self.wheel = 0.0;
    }
}
