//! X11 queries for what winit does not report: the changes that a window manager makes to a window.

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, MapState};
use x11rb::rust_connection::RustConnection;

pub(super) const ADVICE: &str = ". Start from a desktop session, or set DISPLAY or WAYLAND_DISPLAY. On Debian and \
    Ubuntu, X11 needs `apt install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2`";

/// What X11 lacks, if it is the desktop in use. winit panics where the keyboard library is missing, which is common on
/// a fresh machine.
pub(super) fn what_is_missing() -> Option<&'static str> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("WAYLAND_DISPLAY") {
        None
    } else if !is_set("DISPLAY") {
        Some("there is no display")
    } else {
        xkbcommon_dl::x11::xkbcommon_x11_option().is_none().then_some("libxkbcommon-x11 is missing")
    }
}

pub(super) struct X11Window {
    /// A second connection, since winit's cannot be borrowed without `unsafe`.
    connection: RustConnection,
    id: u32,
    state_atom: u32,
    fullscreen_atom: u32,
}

impl X11Window {
    /// `None` on Wayland.
    pub(super) fn of(window: &Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        let (connection, _) = RustConnection::connect(None).ok()?;
        let atom = |name: &[u8]| Some(connection.intern_atom(false, name).ok()?.reply().ok()?.atom);
        let state_atom = atom(b"_NET_WM_STATE")?;
        let fullscreen_atom = atom(b"_NET_WM_STATE_FULLSCREEN")?;
        Some(Self { id: u32::try_from(handle.window).ok()?, connection, state_atom, fullscreen_atom })
    }

    /// `None` if no window manager has given it a state.
    pub(super) fn is_fullscreen(&self) -> Option<bool> {
        let request = self.connection.get_property(false, self.id, self.state_atom, AtomEnum::ATOM, 0, 64);
        let states = request.ok()?.reply().ok()?;
        Some(states.value32()?.any(|state| state == self.fullscreen_atom))
    }

    pub(super) fn is_mapped(&self) -> Option<bool> {
        Some(self.connection.get_window_attributes(self.id).ok()?.reply().ok()?.map_state == MapState::VIEWABLE)
    }
}
