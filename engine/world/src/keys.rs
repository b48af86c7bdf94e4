//! The names of the keys and buttons that maps can bind.

use std::fmt::{self, Display};

/// The names that key bindings use. Letters and digits are places on a US keyboard. `Click` is the left mouse button.
const NAMES: &str = "Left Right Up Down Space Enter Escape Tab Backspace Shift Ctrl Alt Click RightClick \
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 \
    PadUp PadDown PadSouth PadEast PadWest PadNorth PadSelect PadStart PadLeftBumper PadRightBumper PadLeftTrigger \
    PadRightTrigger";

/// A key or a button that a map can bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Control(&'static str);

/// What a map may have a name for. The engine implements it for its keys, mouse buttons and gamepads, as `Device`.
pub trait Bindable<Device> {
    /// The name that key bindings use for it, if there is one.
    fn control_name(self) -> Option<&'static str>;
}

impl Control {
    /// The left mouse button, which also activates the actor that is pointed at.
    pub const CLICK: Self = Self("Click");

    /// What a map calls a key or a button, if it can bind it.
    pub fn of<Device>(switch: impl Bindable<Device>) -> Option<Self> {
        Self::named(switch.control_name()?).ok()
    }

    /// The control with this name, in any letter case. An error says which name is nearest.
    pub fn named(name: &str) -> Result<Self, String> {
        let found = NAMES.split(' ').find(|own| own.eq_ignore_ascii_case(name));
        found.map(Self).ok_or_else(|| fogline_map::suggest::unknown("key", name, NAMES.split(' ')))
    }
}

impl Display for Control {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}
