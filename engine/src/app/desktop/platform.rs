//! The parts of a window that differ between platforms: its monitor, full screen, and whether it is hidden.

use std::sync::Arc;

use fogline_map::error::Error;
use glam::{UVec2, uvec2};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Window};

use super::x11::{self, X11Window};
use crate::app::WindowOptions;

pub(super) struct DesktopWindow {
    pub(super) window: Arc<Window>,
    pub(super) is_wayland: bool,
    x11: Option<X11Window>,
}

impl DesktopWindow {
    pub(super) fn open(events: &ActiveEventLoop, options: &WindowOptions) -> Result<Self, Error> {
        // Wayland has no primary monitor, and does not say where a window will open.
        let largest = || events.available_monitors().filter_map(room_on).max_by_key(|room| room.element_product());
        let chosen = named(events.available_monitors(), options);
        let room = chosen.clone().or_else(|| events.primary_monitor()).and_then(room_on).or_else(largest);
        let size = room.map_or(options.size, |room| options.size.min(room * 9 / 10)).max(UVec2::ONE);
        let mut attributes = Window::default_attributes()
            .with_title(&options.title)
            .with_window_icon(super::controls::icon_of(&options.icon))
            .with_inner_size(LogicalSize::new(size.x, size.y))
            .with_fullscreen(options.fullscreen.then(|| Fullscreen::Borderless(chosen.clone())));
        if let Some(monitor) = &chosen {
            let size = LogicalSize::new(size.x, size.y).to_physical(monitor.scale_factor());
            attributes = attributes.with_position(centred_on(monitor, size));
        }
        // `set_borderless_game` from the start, or the menu bar and the dock would come up at the screen's edge.
        #[cfg(target_os = "macos")]
        let attributes = winit::platform::macos::WindowAttributesExtMacOS::with_borderless_game(attributes, true);
        let window =
            Arc::new(events.create_window(attributes).map_err(|error| refused("the desktop refused it", error))?);
        let is_wayland =
            window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)));
        Ok(Self { is_wayland, x11: X11Window::of(&window), window })
    }

    /// In pixels.
    pub(super) fn size(&self) -> UVec2 {
        uvec2(self.window.inner_size().width, self.window.inner_size().height)
    }

    pub(super) fn millihertz(&self) -> Option<u32> {
        self.window.current_monitor()?.refresh_rate_millihertz().filter(|&rate| rate > 0)
    }

    /// Whether it is minimised, or on another workspace. On X11 this costs round trips.
    pub(super) fn is_hidden(&self) -> bool {
        self.window.is_minimized() == Some(true) || self.x11.as_ref().and_then(X11Window::is_mapped) == Some(false)
    }

    /// On X11 this costs a round trip.
    pub(super) fn is_fullscreen(&self) -> bool {
        self.x11.as_ref().and_then(X11Window::is_fullscreen).unwrap_or_else(|| self.window.fullscreen().is_some())
    }

    pub(super) fn monitor_names(&self) -> Vec<String> {
        with_names(self.window.available_monitors()).into_iter().map(|(name, _)| name).collect()
    }

    /// Goes to the monitor that the options name, if it is there.
    pub(super) fn move_to_monitor(&self, options: &WindowOptions) {
        match named(self.window.available_monitors(), options) {
            Some(monitor) if self.is_fullscreen() => {
                self.window.set_fullscreen(Some(Fullscreen::Borderless(Some(monitor))));
            }
            Some(monitor) => self.window.set_outer_position(centred_on(&monitor, self.window.outer_size())),
            None => {}
        }
    }

    pub(super) fn set_fullscreen(&self, wanted: bool, options: &WindowOptions) {
        let monitor = named(self.window.available_monitors(), options);
        let state = |is_full: bool| is_full.then(|| Fullscreen::Borderless(monitor.clone()));
        let is_full = self.is_fullscreen();
        // winit ignores a request for the state that it last asked for, so it is told the true one first.
        if self.window.fullscreen().is_some() != is_full {
            self.window.set_fullscreen(state(is_full));
        }
        self.window.set_fullscreen(state(wanted));
    }
}

/// A monitor with no name, or with that of an earlier one, goes by its number.
fn with_names(monitors: impl Iterator<Item = MonitorHandle>) -> Vec<(String, MonitorHandle)> {
    let mut all: Vec<(String, MonitorHandle)> = Vec::new();
    for monitor in monitors {
        let name = monitor.name().filter(|name| !name.is_empty() && all.iter().all(|(other, _)| other != name));
        all.push((name.unwrap_or_else(|| format!("Monitor {}", all.len() + 1)), monitor));
    }
    all
}

fn named(monitors: impl Iterator<Item = MonitorHandle>, options: &WindowOptions) -> Option<MonitorHandle> {
    let wanted = options.monitor.as_ref()?;
    with_names(monitors).into_iter().find(|(name, _)| name == wanted).map(|(_, monitor)| monitor)
}

fn centred_on(monitor: &MonitorHandle, size: PhysicalSize<u32>) -> PhysicalPosition<i32> {
    let (corner, room) = (monitor.position(), monitor.size());
    let margin = |room: u32, size: u32| (room.saturating_sub(size) / 2) as i32;
    PhysicalPosition::new(corner.x + margin(room.width, size.width), corner.y + margin(room.height, size.height))
}

/// A monitor's size in points, if it states one.
fn room_on(monitor: MonitorHandle) -> Option<UVec2> {
    let room: (u32, u32) = monitor.size().to_logical::<u32>(monitor.scale_factor()).into();
    Some(UVec2::from(room)).filter(|room| room.x > 0)
}

/// Why no window could be opened, with the advice that suits the desktop in use.
pub(super) fn no_display(cause: &str) -> Error {
    let advice = match std::env::var("WAYLAND_DISPLAY") {
        Ok(name) if !name.is_empty() => {
            format!(". Is the Wayland compositor {name:?} running? To use X11, unset WAYLAND_DISPLAY")
        }
        _ => x11::ADVICE.into(),
    };
    Error::NoDisplay(format!("{cause}{advice}"))
}

/// winit's own message starts with a place in its source, which is of no use to a player, so that is only logged.
pub(super) fn refused(cause: &str, error: impl std::fmt::Display) -> Error {
    log::debug!("{cause}: {error}");
    no_display(cause)
}
