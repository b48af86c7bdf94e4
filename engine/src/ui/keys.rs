//! What keys and gamepads mean to egui: typing, shortcuts, and moving the focus.

use egui::{Event, Modifiers};

use crate::input::{Input, Key, Pad, Stroke, Way};

pub(super) fn modifiers(input: &Input) -> Modifiers {
    let held = |keys: [Key; 2]| keys.into_iter().any(|key| input.held(key));
    let (ctrl, mac_cmd) = (
        held([Key::ControlLeft, Key::ControlRight]),
        cfg!(target_os = "macos") && held([Key::SuperLeft, Key::SuperRight]),
    );
    let command = if cfg!(target_os = "macos") { mac_cmd } else { ctrl };
    Modifiers {
        alt: held([Key::AltLeft, Key::AltRight]),
        ctrl,
        shift: held([Key::ShiftLeft, Key::ShiftRight]),
        mac_cmd,
        command,
    }
}

/// A key that goes down and comes up again. egui needs no more: what is held repeats.
pub(super) fn tap(key: egui::Key, modifiers: Modifiers) -> Vec<Event> {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }).into()
}

/// The keys that move the focus, or work a widget.
pub(super) fn navigating(key: Key) -> Option<egui::Key> {
    Some(match key {
        Key::ArrowLeft => egui::Key::ArrowLeft,
        Key::ArrowRight => egui::Key::ArrowRight,
        Key::ArrowUp => egui::Key::ArrowUp,
        Key::ArrowDown => egui::Key::ArrowDown,
        Key::Enter | Key::NumpadEnter => egui::Key::Enter,
        Key::Space => egui::Key::Space,
        Key::Tab => egui::Key::Tab,
        _ => return None,
    })
}

/// The keys that edit text.
pub(super) fn editing(key: Key) -> Option<egui::Key> {
    Some(match key {
        Key::Home => egui::Key::Home,
        Key::End => egui::Key::End,
        Key::PageUp => egui::Key::PageUp,
        Key::PageDown => egui::Key::PageDown,
        Key::Backspace => egui::Key::Backspace,
        Key::Delete => egui::Key::Delete,
        Key::Escape => egui::Key::Escape,
        _ => return navigating(key),
    })
}

/// A character in a text field. A paste is left empty, for whoever has the clipboard to fill.
pub(super) fn typed(letter: char, stroke: Stroke, modifiers: Modifiers) -> Vec<Event> {
    // On Windows, AltGr comes as Ctrl and Alt.
    if !(modifiers.command || modifiers.ctrl) || modifiers.alt {
        return vec![Event::Text(letter.into())];
    }
    match stroke.shortcut().unwrap_or(letter) {
        'c' if modifiers.command => vec![Event::Copy],
        'x' if modifiers.command => vec![Event::Cut],
        'v' if modifiers.command => vec![Event::Paste(String::new())],
        other => egui::Key::from_name(&other.to_string()).map_or(Vec::new(), |key| tap(key, modifiers)),
    }
}

/// The key that a gamepad's part stands for. A text field keeps the arrows for itself, so up and down leave it as Tab does.
pub(super) fn of_pad(pad: Pad, is_typing: bool) -> Option<(egui::Key, Modifiers)> {
    let key = match pad {
        Pad::Cross(Way::Up) | Pad::LeftStick(Way::Up) if is_typing => return Some((egui::Key::Tab, Modifiers::SHIFT)),
        Pad::Cross(Way::Down) | Pad::LeftStick(Way::Down) if is_typing => egui::Key::Tab,
        Pad::Cross(way) | Pad::LeftStick(way) => {
            [egui::Key::ArrowLeft, egui::Key::ArrowRight, egui::Key::ArrowUp, egui::Key::ArrowDown][way as usize]
        }
        Pad::South => egui::Key::Enter,
        Pad::East if is_typing => egui::Key::Escape,
        _ => return None,
    };
    Some((key, Modifiers::NONE))
}
