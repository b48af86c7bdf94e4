//! The options of every command that opens a window.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use fogline_engine::files::{FileError, Inputs};
use fogline_engine::{Present, WindowOptions, tell};

use crate::games::{LOWEST_FPS_CAP, Preferences};
use crate::save::own_folder;

#[derive(Clone, clap::Args)]
#[group(id = "window")]
pub struct Options {
    /// Start in full screen
    #[arg(long)]
    fullscreen: bool,
    /// Start in a window, however it was left
    #[arg(long, conflicts_with = "fullscreen")]
    windowed: bool,
    /// When frames go to the display [default: as last time, or vsync]
    #[arg(long, value_name = "MODE", value_enum)]
    present: Option<PresentMode>,
    /// The most frames in flight: fewer for less input lag [default: 1 with vsync, 3 with mailbox, 2 with immediate]
    #[arg(long, value_name = "N", value_parser = frame_latency, allow_negative_numbers = true)]
    frame_latency: Option<NonZeroU32>,
    /// The most frames to draw in a second [default: as in the settings]
    #[arg(long, value_name = "N", value_parser = fps_cap, allow_negative_numbers = true)]
    fps_cap: Option<NonZeroU32>,
    /// On exit, write each frame's CPU and GPU spans as a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// Draw with the WGSL files in this folder, and reload them on save. A new folder gets the built-in ones
    #[arg(long, value_name = "DIR")]
    shaders: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PresentMode {
    /// One frame for each refresh
    Vsync,
    /// As many as can be drawn, without tearing
    Mailbox,
    /// As many as can be drawn, with tearing
    Immediate,
}

fn fps_cap(text: &str) -> Result<NonZeroU32, String> {
    let cap = text.parse().ok().filter(|cap: &NonZeroU32| cap.get() >= LOWEST_FPS_CAP);
    cap.ok_or_else(|| format!("the cap is a whole number of frames a second, from {LOWEST_FPS_CAP} up"))
}

/// The most that every backend can take.
const HIGHEST_LATENCY: u32 = 15;

fn frame_latency(text: &str) -> Result<NonZeroU32, String> {
    let latency = text.parse().ok().filter(|latency: &NonZeroU32| latency.get() <= HIGHEST_LATENCY);
    latency.ok_or_else(|| format!("the latency is a whole number of frames, from 1 to {HIGHEST_LATENCY}"))
}

impl Options {
    /// `inputs` are the files that the command has read.
    pub fn titled(
        self,
        title: impl Into<String>,
        mut inputs: Inputs,
        preferences: &Preferences,
    ) -> Result<WindowOptions, FileError> {
        [&self.profile, &headless_picture()].into_iter().flatten().try_for_each(|path| inputs.claim_output(path))?;
        refuse_shader(self.profile.as_deref(), self.shaders.as_deref())?;
        let mut window = WindowOptions::new(title);
        if let Some(Err(error)) = configuration("settings.json").map(|path| window.remember_in(path)) {
            tell!("warning: {error}. The usual settings are used, and that file is left as it is");
        }
        window.screenshots = dirs::picture_dir().or_else(dirs::data_dir).unwrap_or_default().join("fogline");
        window.fullscreen = self.fullscreen || window.fullscreen && !self.windowed;
        window.present = match self.present {
            None => window.present,
            Some(PresentMode::Vsync) => Present::Vsync,
            Some(PresentMode::Mailbox) => Present::Mailbox,
            Some(PresentMode::Immediate) => Present::Immediate,
        };
        window.frame_latency = self.frame_latency;
        (window.fps_cap, window.monitor) = (self.fps_cap.or(preferences.fps_cap), preferences.monitor.clone());
        (window.profile, window.shaders) = (self.profile, self.shaders);
        Ok(window)
    }
}

fn configuration(name: &str) -> Option<PathBuf> {
    Some(own_folder(dirs::config_dir)?.join(name))
}

pub fn preferences() -> Preferences {
    configuration("preferences.json").map(Preferences::open).unwrap_or_default()
}

/// The file that takes the place of a window, in a headless run.
pub fn headless_picture() -> Option<PathBuf> {
    std::env::var_os("FOGLINE_PICTURE").filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The shaders are read later than the other inputs, and again whenever one is saved.
pub fn refuse_shader(profile: Option<&Path>, shaders: Option<&Path>) -> Result<(), FileError> {
    match profile.filter(|path| shaders.is_some() && path.extension().is_some_and(|own| own == "wgsl")) {
        Some(path) => {
            Err(FileError::new(path, "the profile would take the place of a shader; give it a name that ends in .json"))
        }
        None => Ok(()),
    }
}
