//! How a window opens, and what of that is remembered from one run to the next.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use fogline_map::files::{self, FileError};
use glam::{UVec2, uvec2};
use serde::{Deserialize, Serialize};

use super::Present;

const FORMAT_VERSION: u32 = 1;

/// How the window opens.
///
/// ```no_run
/// let mut window = fogline_engine::WindowOptions::new("Crypt");
/// window.fullscreen = true;
/// window.remember_in("crypt-window.json")?;
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WindowOptions {
    /// The window's title.
    pub title: String,
    /// Its size in points, when it is not full screen. It is cut down to fit the monitor.
    pub size: UVec2,
    /// Whether it starts in borderless full screen. F11 and Alt+Enter switch.
    pub fullscreen: bool,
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
    settings: Option<PathBuf>,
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
            present: Present::Vsync,
            frame_latency: None,
            fps_cap: None,
            screenshots: PathBuf::new(),
            profile: None,
            shaders: None,
            backdrop: None,
            settings: None,
        }
    }

    /// Takes `size`, `fullscreen` and `present` from this JSON file, if it is there, and has them written to it when
    /// the window closes. After an error the options are as they were, and the file is left alone.
    pub fn remember_in(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        if path.exists() {
            let saved: Settings = files::read_json(path, "version", FORMAT_VERSION)?;
            self.size = saved.size.map_or(self.size, |size| size.map(NonZeroU32::get).into());
            self.fullscreen = saved.fullscreen.unwrap_or(self.fullscreen);
            self.present = saved.present.unwrap_or(self.present);
        }
        self.settings = Some(path.into());
        Ok(())
    }

    pub(super) fn store(&self) -> Result<(), FileError> {
        let Some(path) = &self.settings else { return Ok(()) };
        path.parent().map(files::make_folder).transpose()?;
        let size = NonZeroU32::new(self.size.x).zip(NonZeroU32::new(self.size.y)).map(Into::into);
        let (version, fullscreen, present) = (Some(FORMAT_VERSION), Some(self.fullscreen), Some(self.present));
        files::write_json(path, &Settings { version, size, fullscreen, present })
    }
}
