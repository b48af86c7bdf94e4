//! Passes on what a game and its interface ask of the page: its title, icon, cursor, full screen, clipboard and rumble.

use fogline_map::picture::Picture;
use glam::UVec2;
use serde_json::json;

use crate::app::{Cursor, Driver, Rumble, WindowOptions};
use crate::web::{post, post_bytes};

/// Applies the options that differ from the `old`.
pub(super) fn change(old: &WindowOptions, new: &WindowOptions) {
    if new.title != old.title {
        post("title", json!([new.title]));
    }
    if let Some(icon) = new.icon.as_ref().filter(|_| new.icon != old.icon) {
        post_picture("icon", icon, UVec2::ZERO);
    }
    if new.fullscreen != old.fullscreen {
        post("fullscreen", json!([new.fullscreen]));
    }
    if new.confirms_leaving != old.confirms_leaving {
        post("confirmLeaving", json!([new.confirms_leaving]));
    }
}

/// `shown` is the cursor that the page has.
pub(super) fn after_frame(driver: &mut Driver, shown: &mut Cursor) {
    for Rumble { gamepad, strength, seconds } in driver.take_rumbles() {
        post("rumble", json!([gamepad, strength.clamp(0.0, 1.0), seconds]));
    }
    #[cfg(feature = "egui")]
    if std::mem::take(&mut driver.interface.requests.has_copied) {
        post("copy", json!([driver.interface.clipboard]));
    }
    let over_interface: Option<Cursor> = cfg_select! {
        feature = "egui" => driver.interface.requests.cursor.map(Cursor::of_interface),
        _ => None,
    };
    let cursor = over_interface.as_ref().unwrap_or(&driver.window.cursor);
    if cursor != shown {
        *shown = cursor.clone();
        match cursor {
            Cursor::System(icon) => post("cursor", json!([icon.name()])),
            Cursor::Picture(picture, hotspot) => post_picture("cursorPicture", picture, *hotspot),
            Cursor::Hidden => post("cursor", json!(["none"])),
        }
    }
}

fn post_picture(command: &str, picture: &Picture, hotspot: UVec2) {
    if !picture.is_empty() {
        post_bytes(command, json!([picture.width(), hotspot]), picture);
    }
}
