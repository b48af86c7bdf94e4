//! Replaces `x11.rs` on the platforms that have no X11.

pub(super) const ADVICE: &str = "";

pub(super) fn what_is_missing() -> Option<&'static str> {
    None
}

pub(super) enum X11Window {}

impl X11Window {
    pub(super) fn of(_: &winit::window::Window) -> Option<Self> {
        None
    }

    pub(super) fn is_fullscreen(&self) -> Option<bool> {
        match *self {}
    }

    pub(super) fn is_mapped(&self) -> Option<bool> {
        match *self {}
    }
}
