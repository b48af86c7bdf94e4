//! The error type of the whole engine.

use crate::files::FileError;

const ADAPTER_ADVICE: &str = cfg_select! {
    target_family = "wasm" => "This browser offers neither WebGPU nor WebGL2. Switch on its hardware acceleration, or try a newer one",
    target_os = "linux" => "Install your GPU's driver, or a software one: on Debian and Ubuntu, `apt install mesa-vulkan-drivers libvulkan1`",
    _ => "Install or update your GPU's driver",
};

/// Why the engine could not go on. Each message is meant for the player.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop to open a window on. The text has the cause, and what to do about it.
    #[error("cannot open a window: {0}")]
    NoDisplay(String),
    /// The desktop went away under an open window, as when its compositor ends.
    #[error("the connection to the desktop was lost ({0})")]
    DisplayLost(String),
    /// There is no usable GPU or software driver.
    #[error("found no graphics adapter to draw with. {ADAPTER_ADVICE} ({0})")]
    NoAdapter(String),
    /// The device was lost, as when its driver starts again. `run` and `Offscreen` open
    /// another by themselves. With a device of your own, do so and call `Renderer::move_to`.
    #[error("the graphics device was lost")]
    DeviceLost,
    /// The driver refused something.
    #[error("the graphics device failed: {0}")]
    Gpu(String),
    /// A size is zero or past a limit.
    #[error("{0}")]
    Size(String),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

/// The message, since this is what a player sees when `main` returns it.
impl std::fmt::Debug for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{self}")
    }
}
