//! Headless runs: a game played from a script of keys, off screen, as on a build server.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fogline_map::error::Error;
use fogline_map::interrupt::Deferral;
use fogline_map::picture;

use crate::app::script::{self, Script};
use crate::app::{Driver, Game};
use crate::gpu::Gpu;
use crate::render::Offscreen;

pub(super) fn run(driver: &mut Driver, game: &mut impl Game, path: &Path) -> Result<(), Error> {
    let mut script = Script::read(&std::env::var(script::KEYS).unwrap_or_default())?;
    let is_interrupted = Arc::new(AtomicBool::new(false));
    let flag = is_interrupted.clone();
    let _signals = Deferral::to(move || flag.store(true, Ordering::Relaxed));
    let mut screen = Offscreen::new(&Gpu::headless()?);
    while script.prepare_frame(driver) {
        if !driver.wants_to_quit() && !is_interrupted.load(Ordering::Relaxed) {
            screen.draw(driver.window.size, |canvas| driver.frame(game, script::FRAME, canvas))?;
        }
    }
    let shot = screen.picture(driver.window.size, |canvas| driver.draw(game, Duration::ZERO, canvas))?;
    Ok(picture::save_png(&shot, path)?)
}
