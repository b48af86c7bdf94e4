use crate::files::FileError;

/// Why the engine could not go on. Each message is meant for the player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop to open a window on.
    #[error(
        "cannot open a window: {0}. Start from a desktop session, or set DISPLAY or WAYLAND_DISPLAY. On Debian and \
         Ubuntu, X11 needs `apt install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2`"
    )]
    NoDisplay(String),
    /// There is no usable GPU or software driver.
    #[error(
        "found no graphics adapter to draw with. Install your GPU's driver, or a software one: on Debian and \
         Ubuntu, `apt install mesa-vulkan-drivers libvulkan1` ({0})"
    )]
    NoAdapter(String),
    /// The driver refused something, or the device was lost.
    #[error("the graphics device failed: {0}")]
    Gpu(String),
    /// A size is zero or past a limit.
    #[error("{0}")]
    Size(String),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}
