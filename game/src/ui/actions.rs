//! The actions that a player can bind anew, and the names of their keys.

use fogline_engine::{Actions, Key, Switch};

/// Something that a key does. A game has each as a constant, and lists them in its `GameInfo`.
#[derive(Clone, Copy, PartialEq)]
pub struct Action {
    /// Its name in the preferences' file.
    pub name: &'static str,
    pub label: &'static str,
    /// Its default keys. If the first is a letter, so is a new one. Otherwise that is bound by its place, and can be held.
    pub usual: &'static [Switch],
}

/// A game's keys, as the player has bound them.
pub type Keys = Actions<Action>;

impl Action {
    pub const fn new(name: &'static str, label: &'static str, usual: &'static [Switch]) -> Self {
        Self { name, label, usual }
    }
}

/// An entry of the key line: an input, and a word for what it does.
#[derive(Clone, Copy)]
pub enum Hint {
    Fixed(&'static str, &'static str),
    /// These are shown in place of the others, to a player who uses a touch screen.
    Touch(&'static str, &'static str),
    Key(Action, &'static str),
    /// The actions for left, right, up and down.
    Ways([Action; 4], &'static str),
}

impl Hint {
    /// The input and the word, unless it has no key.
    pub fn words(self, keys: &Keys) -> Option<(String, &'static str)> {
        match self {
            Self::Fixed(input, word) | Self::Touch(input, word) => Some((input.into(), word)),
            Self::Key(action, word) => Some((first_key(keys, action)?, word)),
            Self::Ways([left, right, up, down], word) => {
                let names: Vec<_> = [up, left, down, right].iter().filter_map(|&way| first_key(keys, way)).collect();
                let input = match names.concat() {
                    arrows if arrows == "↑←↓→" => "Arrows".into(),
                    letters if letters.chars().count() == 4 => letters,
                    _ => names.join(" "),
                };
                (!names.is_empty()).then_some((input, word))
            }
        }
    }
}

pub(super) fn first_key(keys: &Keys, action: Action) -> Option<String> {
    keys.switches(action).find(|&switch| !is_on_gamepad(switch)).map(key_name)
}

pub fn is_on_gamepad(switch: Switch) -> bool {
    matches!(switch, Switch::Pad(_) | Switch::Gamepad(..))
}

/// A short name, which is the same for a letter and for its place on a US keyboard.
pub fn key_name(switch: Switch) -> String {
    match switch {
        Switch::Key(Key::ArrowLeft) => "←".into(),
        Switch::Key(Key::ArrowRight) => "→".into(),
        Switch::Key(Key::ArrowUp) => "↑".into(),
        Switch::Key(Key::ArrowDown) => "↓".into(),
        Switch::Pad(_) => {
            let name = switch.to_string().replace("Pad ", "").replace("Cross", "D-pad").replace("Left Stick", "Stick");
            let arrows = [(" Left", " ←"), (" Right", " →"), (" Up", " ↑"), (" Down", " ↓")];
            arrows.iter().fold(name, |name, (word, arrow)| name.replace(word, arrow))
        }
        _ => switch.to_string(),
    }
}
