//! The names of keys and buttons: for a menu, and for the key bindings of maps.

use std::fmt::{self, Display};

use fogline_world::Bindable;

use super::{Button, Key, Pad, Switch, Way};

macro_rules! key_names {
    ($($key:ident $name:literal)*) => {
        const KEYS: &[Key] = &[$(Key::$key),*];

        /// The name of a key's place on a US keyboard.
        pub(super) fn key_name(key: Key) -> &'static str {
            match key {
                $(Key::$key => $name,)*
                _ => "Unknown key",
            }
        }
    };
}

key_names! {
    Backquote "Backquote" Backslash "Backslash" BracketLeft "Bracket Left" BracketRight "Bracket Right" Comma "Comma"
    Digit0 "0" Digit1 "1" Digit2 "2" Digit3 "3" Digit4 "4" Digit5 "5" Digit6 "6" Digit7 "7" Digit8 "8" Digit9 "9"
    Equal "Equal" IntlBackslash "Intl Backslash" IntlRo "Intl Ro" IntlYen "Intl Yen" KeyA "A" KeyB "B" KeyC "C"
    KeyD "D" KeyE "E" KeyF "F" KeyG "G" KeyH "H" KeyI "I" KeyJ "J" KeyK "K" KeyL "L" KeyM "M" KeyN "N" KeyO "O"
    KeyP "P" KeyQ "Q" KeyR "R" KeyS "S" KeyT "T" KeyU "U" KeyV "V" KeyW "W" KeyX "X" KeyY "Y" KeyZ "Z" Minus "Minus"
    Period "Period" Quote "Quote" Semicolon "Semicolon" Slash "Slash" AltLeft "Alt Left" AltRight "Alt Right"
    Backspace "Backspace" CapsLock "Caps Lock" ContextMenu "Context Menu" ControlLeft "Control Left"
    ControlRight "Control Right" Enter "Enter" SuperLeft "Super Left" SuperRight "Super Right" ShiftLeft "Shift Left"
    ShiftRight "Shift Right" Space "Space" Tab "Tab" Convert "Convert" KanaMode "Kana Mode" Lang1 "Lang1"
    Lang2 "Lang2" Lang3 "Lang3" Lang4 "Lang4" Lang5 "Lang5" NonConvert "Non Convert" Delete "Delete" End "End"
    Help "Help" Home "Home" Insert "Insert" PageDown "Page Down" PageUp "Page Up" ArrowDown "Down" ArrowLeft "Left"
    ArrowRight "Right" ArrowUp "Up" NumLock "Num Lock" Numpad0 "Numpad0" Numpad1 "Numpad1" Numpad2 "Numpad2"
    Numpad3 "Numpad3" Numpad4 "Numpad4" Numpad5 "Numpad5" Numpad6 "Numpad6" Numpad7 "Numpad7" Numpad8 "Numpad8"
    Numpad9 "Numpad9" NumpadAdd "Numpad Add" NumpadBackspace "Numpad Backspace" NumpadClear "Numpad Clear"
    NumpadClearEntry "Numpad Clear Entry" NumpadComma "Numpad Comma" NumpadDecimal "Numpad Decimal"
    NumpadDivide "Numpad Divide" NumpadEnter "Numpad Enter" NumpadEqual "Numpad Equal" NumpadHash "Numpad Hash"
    NumpadMemoryAdd "Numpad Memory Add" NumpadMemoryClear "Numpad Memory Clear"
    NumpadMemoryRecall "Numpad Memory Recall" NumpadMemoryStore "Numpad Memory Store"
    NumpadMemorySubtract "Numpad Memory Subtract" NumpadMultiply "Numpad Multiply" NumpadParenLeft "Numpad Paren Left"
    NumpadParenRight "Numpad Paren Right" NumpadStar "Numpad Star" NumpadSubtract "Numpad Subtract" Escape "Escape"
    Fn "Fn" FnLock "Fn Lock" PrintScreen "Print Screen" ScrollLock "Scroll Lock" Pause "Pause"
    BrowserBack "Browser Back" BrowserFavorites "Browser Favorites" BrowserForward "Browser Forward"
    BrowserHome "Browser Home" BrowserRefresh "Browser Refresh" BrowserSearch "Browser Search"
    BrowserStop "Browser Stop" Eject "Eject" LaunchApp1 "Launch App1" LaunchApp2 "Launch App2"
    LaunchMail "Launch Mail" MediaPlayPause "Media Play Pause" MediaSelect "Media Select" MediaStop "Media Stop"
    MediaTrackNext "Media Track Next" MediaTrackPrevious "Media Track Previous" Power "Power" Sleep "Sleep"
    AudioVolumeDown "Audio Volume Down" AudioVolumeMute "Audio Volume Mute" AudioVolumeUp "Audio Volume Up"
    WakeUp "Wake Up" Meta "Meta" Hyper "Hyper" Turbo "Turbo" Abort "Abort" Resume "Resume" Suspend "Suspend"
    Again "Again" Copy "Copy" Cut "Cut" Find "Find" Open "Open" Paste "Paste" Props "Props" Select "Select"
    Undo "Undo" Hiragana "Hiragana" Katakana "Katakana" F1 "F1" F2 "F2" F3 "F3" F4 "F4" F5 "F5" F6 "F6" F7 "F7"
    F8 "F8" F9 "F9" F10 "F10" F11 "F11" F12 "F12" F13 "F13" F14 "F14" F15 "F15" F16 "F16" F17 "F17" F18 "F18"
    F19 "F19" F20 "F20" F21 "F21" F22 "F22" F23 "F23" F24 "F24" F25 "F25" F26 "F26" F27 "F27" F28 "F28" F29 "F29"
    F30 "F30" F31 "F31" F32 "F32" F33 "F33" F34 "F34" F35 "F35"
}

/// Every switch that a map may have a name for.
pub(crate) fn all_switches() -> impl Iterator<Item = Switch> {
    use Pad::*;
    let buttons = [South, East, West, North, LeftBumper, RightBumper, LeftTrigger, RightTrigger, Select, Start];
    let pads = buttons.into_iter().chain(Way::ALL.map(Cross)).chain(Way::ALL.map(LeftStick));
    KEYS.iter().map(|&key| key.into()).chain([Button::Left.into(), Button::Right.into()]).chain(pads.map(Switch::Pad))
}

fn way_name(way: Way) -> &'static str {
    ["Left", "Right", "Up", "Down"][way as usize]
}

/// A part's name in a menu, and in a map's bindings unless it has a direction or maps cannot bind it.
fn pad_names(pad: Pad) -> (&'static str, Option<&'static str>) {
    match pad {
        Pad::South => ("South", Some("PadSouth")),
        Pad::East => ("East", Some("PadEast")),
        Pad::West => ("West", Some("PadWest")),
        Pad::North => ("North", Some("PadNorth")),
        Pad::LeftBumper => ("Left Bumper", Some("PadLeftBumper")),
        Pad::RightBumper => ("Right Bumper", Some("PadRightBumper")),
        Pad::LeftTrigger => ("Left Trigger", Some("PadLeftTrigger")),
        Pad::RightTrigger => ("Right Trigger", Some("PadRightTrigger")),
        Pad::Select => ("Select", Some("PadSelect")),
        Pad::Start => ("Start", Some("PadStart")),
        Pad::LeftThumb => ("Left Thumb", None),
        Pad::RightThumb => ("Right Thumb", None),
        Pad::Cross(_) => ("Cross", None),
        Pad::LeftStick(_) => ("Left Stick", None),
        Pad::RightStick(_) => ("Right Stick", None),
    }
}

/// A short name in English, for a menu. A key has that of its place on a US keyboard.
impl Display for Switch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Key(key) => out.write_str(key_name(key)),
            Self::Letter(letter) => write!(out, "{}", letter.to_ascii_uppercase()),
            Self::Button(Button::Left) => out.write_str("Mouse Left"),
            Self::Button(Button::Right) => out.write_str("Mouse Right"),
            Self::Button(Button::Middle) => out.write_str("Mouse Middle"),
            Self::Button(Button::Back) => out.write_str("Mouse Back"),
            Self::Button(Button::Forward) => out.write_str("Mouse Forward"),
            Self::Button(Button::Other(number)) => write!(out, "Mouse Other{number}"),
            Self::Pad(pad @ (Pad::Cross(way) | Pad::LeftStick(way) | Pad::RightStick(way))) => {
                write!(out, "Pad {} {}", pad_names(pad).0, way_name(way))
            }
            Self::Pad(pad) => write!(out, "Pad {}", pad_names(pad).0),
            // Players count from 1.
            Self::Gamepad(number, pad) => write!(out, "{} ({})", Self::Pad(pad), u32::from(number) + 1),
        }
    }
}

impl Bindable<Switch> for Key {
    fn control_name(self) -> Option<&'static str> {
        Some(match self {
            Self::ShiftLeft | Self::ShiftRight => "Shift",
            Self::ControlLeft | Self::ControlRight => "Ctrl",
            Self::AltLeft | Self::AltRight => "Alt",
            // The number pad's digits and Enter count as the others do.
            _ => key_name(self).trim_start_matches("Numpad").trim_start(),
        })
    }
}

impl Bindable<Switch> for Button {
    fn control_name(self) -> Option<&'static str> {
        match self {
            Self::Left => Some("Click"),
            Self::Right => Some("RightClick"),
            _ => None,
        }
    }
}

impl Bindable<Switch> for Pad {
    fn control_name(self) -> Option<&'static str> {
        match self {
            // Up is often the key that jumps, which a stick would set off by mistake.
            Self::Cross(way) | Self::LeftStick(way) => Some(["Left", "Right", "PadUp", "PadDown"][way as usize]),
            _ => pad_names(self).1,
        }
    }
}

impl Bindable<Self> for Switch {
    fn control_name(self) -> Option<&'static str> {
        match self {
            Self::Key(key) => key.control_name(),
            Self::Button(button) => button.control_name(),
            Self::Pad(pad) => pad.control_name(),
            Self::Letter(_) | Self::Gamepad(..) => None,
        }
    }
}
