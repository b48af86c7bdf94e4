//! Digital inputs: keys, mouse buttons and gamepad controls.

use serde::{Deserialize, Serialize};
pub use winit::event::MouseButton as Button;
pub use winit::keyboard::KeyCode as Key;

/// A button of a gamepad, or one direction of a stick. By itself it stands for that of any gamepad, and [`of`](Self::of) picks one. A window hears of them only with the
/// feature `gamepad`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pad {
    /// The lowest of the four buttons at the right: A, or the cross.
    South,
    /// B, or the circle.
    East,
    /// X, or the square.
    West,
    /// Y, or the triangle.
    North,
    /// The upper button at the left shoulder.
    LeftBumper,
    /// The upper button at the right shoulder.
    RightBumper,
    /// The lower button at the left shoulder, which can be pulled part of the way.
    LeftTrigger,
    /// The lower button at the right shoulder.
    RightTrigger,
    /// The left one of the two small buttons in the middle.
    Select,
    /// The right one of the two small buttons in the middle.
    Start,
    /// A press on the left stick.
    LeftThumb,
    /// A press on the right stick.
    RightThumb,
    /// The direction pad, or D-pad.
    Cross(Way),
    /// The left stick.
    LeftStick(Way),
    /// The right stick.
    RightStick(Way),
}

impl Pad {
    /// This part of one gamepad alone, by its [number](super::Input::gamepads).
    pub const fn of(self, gamepad: u8) -> Switch {
        Switch::Gamepad(gamepad, self)
    }
}

/// A direction on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Way {
    Left,
    Right,
    Up,
    Down,
}

impl Way {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// One cell that way.
    pub const fn step(self) -> glam::IVec2 {
        [glam::IVec2::NEG_X, glam::IVec2::X, glam::IVec2::NEG_Y, glam::IVec2::Y][self as usize]
    }

    /// Its cursor key, and its direction on a gamepad's D-pad and left stick.
    pub const fn switches(self) -> [Switch; 3] {
        let key = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown][self as usize];
        [Switch::Key(key), Switch::Pad(Pad::Cross(self)), Switch::Pad(Pad::LeftStick(self))]
    }
}

/// Anything that can be bound: a [`Key`], a mouse [`Button`], a part of a [`Pad`] or a letter. Each converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Switch {
    /// A place on the keyboard, whatever is printed on it.
    Key(Key),
    /// On the mouse.
    Button(Button),
    /// On any gamepad.
    Pad(Pad),
    /// On the gamepad with this number.
    Gamepad(u8, Pad),
    /// Whichever key has this letter on it, in any layout: see [`Stroke::shortcut`](super::Stroke::shortcut). A letter is
    /// pressed but never stays held, so bind a [`Key`] for movement.
    Letter(char),
}

impl From<Key> for Switch {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Switch {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

impl From<char> for Switch {
    fn from(letter: char) -> Self {
        Self::Letter(letter)
    }
}

impl From<Pad> for Switch {
    fn from(pad: Pad) -> Self {
        Self::Pad(pad)
    }
}
