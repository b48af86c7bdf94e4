use crate::files::FileError;

/// Why the engine could not go on. Each message is meant for the player.
#[derive(thiserror::Error)]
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
    /// The device was lost, as when its driver starts again. [`run`](crate::run) and [`Offscreen`](crate::Offscreen) open
    /// another by themselves. With a device of your own, do so and call [`Renderer::move_to`](crate::Renderer::move_to).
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

/// As `eprintln!`, but with no panic where standard error is closed.
#[macro_export]
macro_rules! tell {
    ($($message:tt)*) => {{
        _ = ::std::io::Write::write_fmt(&mut ::std::io::stderr(), format_args!("{}\n", format_args!($($message)*)));
    }};
}
