//! How a window opens, and what of that is remembered from one run to the next.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fogline_map::files::{self, FileError};
use fogline_map::picture::Picture;
use glam::{UVec2, uvec2};
use serde::{Deserialize, Serialize};
use winit::window::CursorIcon;

use super::{Present, WindowKey};
use crate::input::Actions;

const FORMAT_VERSION: u32 = 1;

/// What the pointer looks like over the game. Over egui it is egui's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cursor {
    /// One of the desktop's own.
    System(CursorIcon),
    /// A picture of up to 2,048 pixels a side, and the pixel of it that points.
    Picture(Arc<Picture>, UVec2),
    /// Nothing.
    Hidden,
}

impl Default for Cursor {
    fn default() -> Self {
        Self::System(CursorIcon::Default)
    }
}

#[cfg(feature = "egui")]
impl Cursor {
    pub(super) fn of_interface(icon: egui::CursorIcon) -> Self {
        use egui::CursorIcon as Egui;

        Self::System(match icon {
            Egui::Text => CursorIcon::Text,
            Egui::PointingHand => CursorIcon::Pointer,
            Egui::Grab => CursorIcon::Grab,
            Egui::Grabbing => CursorIcon::Grabbing,
            Egui::ResizeHorizontal | Egui::ResizeEast | Egui::ResizeWest | Egui::ResizeColumn => CursorIcon::EwResize,
            Egui::ResizeVertical | Egui::ResizeNorth | Egui::ResizeSouth | Egui::ResizeRow => CursorIcon::NsResize,
            Egui::ResizeNwSe | Egui::ResizeNorthWest | Egui::ResizeSouthEast => CursorIcon::NwseResize,
            Egui::ResizeNeSw | Egui::ResizeNorthEast | Egui::ResizeSouthWest => CursorIcon::NeswResize,
            _ => CursorIcon::Default,
        })
    }
}

/// How the window opens. [`Frame::window`](crate::Frame::window) changes it in play, but for `screenshots`, `profile`, `shaders`
/// and `picture_variable`.
///
/// ```no_run
/// let mut window = fogline_engine::WindowOptions::new("Crypt");
/// window.fullscreen = true;
/// window.remember_in("crypt-window.json")?;
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowOptions {
    /// The window's title.
    pub title: String,
    /// Its size in points, when it is not full screen. It is cut down to fit the monitor.
    pub size: UVec2,
    /// Whether it starts in borderless full screen. F11 and Alt+Enter switch.
    pub fullscreen: bool,
    /// The monitor to be on, as one of [`monitors`](Self::monitors). With `None`, or one that is not there, the desktop chooses.
    /// On Wayland it counts only in full screen.
    #[doc(alias = "display", alias = "screen")]
    pub monitor: Option<String>,
    /// When frames go to the display. F6 switches.
    pub present: Present,
    /// The most frames in flight, in any present mode. Fewer mean less input lag; with 1, the CPU and the GPU work in
    /// turn. Unless it is set, it is 1 with vsync, 3 with mailbox and 2 with immediate. It is a hint, which the driver
    /// clamps to what it can do.
    #[doc(alias = "frames in flight")]
    pub frame_latency: Option<NonZeroU32>,
    /// The most frames to draw in a second.
    pub fps_cap: Option<NonZeroU32>,
    /// The folder for F12's pictures: the current one unless it is set.
    pub screenshots: PathBuf,
    /// A file to write a [`Trace`](crate::profile::Trace) of the frames to, when the window closes.
    pub profile: Option<PathBuf>,
    /// A folder of WGSL files to draw with, which are read again whenever one is saved. If it has none of the engine's,
    /// it is given copies.
    pub shaders: Option<PathBuf>,
    /// Whether tile layers are [cached](crate::Renderer::keep_backdrop). They are unless this says otherwise.
    pub backdrop: Option<bool>,
    /// The icon in the title bar and the task bar. Wayland and macOS take theirs from the installed program instead.
    pub icon: Option<Arc<Picture>>,
    /// What the pointer looks like.
    pub cursor: Cursor,
    /// Whether the pointer is kept inside the window while that has the focus, as edge scrolling needs. macOS cannot do it.
    #[doc(alias = "grab")]
    pub confines_cursor: bool,
    /// Whether the first finger on a touch screen also acts as the mouse and its left button. It does unless this is false.
    pub touch_is_mouse: bool,
    /// Whether a browser asks the player before it closes or reloads the page. Set it while there is progress to lose: the
    /// question gives [`Game::on_suspend`](crate::Game::on_suspend) the time to save.
    #[doc(alias = "beforeunload")]
    pub confirms_leaving: bool,
    /// The window's own keys, which the game does not get. Bind each [`WindowKey`] anew, or unbind it to switch it off.
    pub keys: Actions<WindowKey>,
    /// The environment variable that has [`launch`](crate::launch) play off screen: `FOGLINE_PICTURE` unless it is set. With `None`
    /// there is none.
    pub picture_variable: Option<String>,
    settings: Option<PathBuf>,
    pub(super) monitors: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "settings: an object with `size`, `fullscreen` and `present`")]
struct Settings {
    version: Option<u32>,
    size: Option<[NonZeroU32; 2]>,
    fullscreen: Option<bool>,
    present: Option<Present>,
}

impl WindowOptions {
    /// A window of 1280×720 with vsync.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: uvec2(1280, 720),
            fullscreen: false,
            monitor: None,
            present: Present::Vsync,
            frame_latency: None,
            fps_cap: None,
            screenshots: PathBuf::new(),
            profile: None,
            shaders: None,
            backdrop: None,
            icon: None,
            cursor: Cursor::default(),
            confines_cursor: false,
            touch_is_mouse: true,
            confirms_leaving: false,
            keys: WindowKey::USUAL.into_iter().collect(),
            picture_variable: Some("FOGLINE_PICTURE".into()),
            settings: None,
            monitors: Vec::new(),
        }
    }

    /// The names of the monitors that are plugged in, once the window is open.
    pub fn monitors(&self) -> &[String] {
        &self.monitors
    }

    /// Switches off what is meant for developers: the keys of the profiler, the debug views and the present mode, and playing off
    /// screen. Full screen and screenshots stay.
    ///
    /// ```
    /// let mut window = fogline_engine::WindowOptions::new("Crypt");
    /// if !cfg!(debug_assertions) {
    ///     window.remove_developer_tools();
    /// }
    /// ```
    #[doc(alias("ship", "release"))]
    pub fn remove_developer_tools(&mut self) {
        self.keys.unbind(WindowKey::Profiler).unbind(WindowKey::DebugViews).unbind(WindowKey::PresentMode);
        self.picture_variable = None;
    }

    /// Takes `size`, `fullscreen` and `present` from this JSON file, if it is there, and has them written to it when
    /// the window closes. After an error the options are as they were, and the file is left alone.
    pub fn remember_in(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        if files::exists(path) {
            let saved: Settings = files::read_json(path, "version", FORMAT_VERSION)?;
            self.size = saved.size.map_or(self.size, |size| size.map(NonZeroU32::get).into());
            self.fullscreen = saved.fullscreen.unwrap_or(self.fullscreen);
            self.present = saved.present.unwrap_or(self.present);
        }
        self.settings = Some(path.into());
        Ok(())
    }

    pub(super) fn store(&self) {
        self.write().unwrap_or_else(|error| log::warn!("the window's settings are not kept. {error}"));
    }

    fn write(&self) -> Result<(), FileError> {
        let Some(path) = &self.settings else { return Ok(()) };
        path.parent().map(files::make_folder).transpose()?;
        let size = NonZeroU32::new(self.size.x).zip(NonZeroU32::new(self.size.y)).map(Into::into);
        let (version, fullscreen, present) = (Some(FORMAT_VERSION), Some(self.fullscreen), Some(self.present));
        files::write_json(path, &Settings { version, size, fullscreen, present })
    }
}
