//! The entry that is the same on a desktop and in a browser.

use fogline_map::error::Error;

use super::{Game, WindowOptions};

/// Makes a game with `load`, and plays it: in a window on a desktop, and on [the page](crate::web) in a browser. End `main` with it.
///
/// On a desktop it is `run`, whose keys, signals and environment variables it has. A browser cannot wait, so there it returns
/// at once and the game goes on. Errors and panics are shown on the page, so load the game's files in `load`.
///
/// ```no_run
/// use fogline_engine::{Error, Frame, Game, Map, WindowOptions, asset, launch};
///
/// struct Town(Map);
///
/// impl Game for Town {
///     fn draw(&mut self, frame: &mut Frame) {
///         frame.map(&self.0);
///     }
/// }
///
/// fn main() -> Result<(), Error> {
///     launch(WindowOptions::new("Town"), || Ok(Town(Map::load(asset!("assets/town.tmx"))?)))
/// }
/// ```
#[doc(alias("wasm", "spawn"))]
pub fn launch<G: Game + 'static>(
    options: WindowOptions,
    load: impl FnOnce() -> Result<G, Error> + 'static,
) -> Result<(), Error> {
    crate::logger::log_to_stderr();
    cfg_select! {
        target_family = "wasm" => {
            super::browser::spawn(options, load);
            Ok(())
        }
        _ => super::run(options, &mut load()?),
    }
}
