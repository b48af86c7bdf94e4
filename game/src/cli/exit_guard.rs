//! Saves the games when the process ends under the event loop.
//!
//! When the X server goes, as at a logout, Xlib calls `exit` from inside the loop, or winit panics. Either way the main
//! thread's thread-locals are dropped, which is the only hook that needs no `unsafe`.

use std::cell::Cell;

use anyhow::{Result, bail};
use fogline_engine::{Frame, Game, Input, WindowOptions};

use crate::games::Shell;

thread_local! {
    static SHELL: SaveOnDrop = const { SaveOnDrop(Cell::new(None)) };
}

struct SaveOnDrop(Cell<Option<Box<Shell>>>);

impl Drop for SaveOnDrop {
    fn drop(&mut self) {
        if let Some(shell) = self.0.get_mut() {
            shell.on_exit();
        }
    }
}

/// The shell is out of its thread-local during the call, so that a game which panics half way through is not saved.
fn with_shell(call: impl FnOnce(&mut Shell)) {
    if let Some(mut shell) = SHELL.with(|guard| guard.0.take()) {
        call(&mut shell);
        SHELL.with(|guard| guard.0.set(Some(shell)));
    }
}

/// Runs the thread's shell, and holds it once it has saved.
struct Guarded(Option<Box<Shell>>);

impl Game for Guarded {
    fn tick(&mut self, input: &Input) {
        with_shell(|shell| shell.tick(input));
    }

    fn draw(&mut self, frame: &mut Frame) {
        with_shell(|shell| shell.draw(frame));
    }

    fn on_exit(&mut self) {
        self.0 = SHELL.with(|guard| guard.0.take());
        if let Some(shell) = &mut self.0 {
            shell.on_exit();
        }
    }
}

pub fn run(window: WindowOptions, shell: Shell) -> Result<()> {
    SHELL.with(|guard| guard.0.set(Some(shell.into())));
    let mut game = Guarded(None);
    fogline_engine::run(window, &mut game)?;
    if let Some(Err(first)) = game.0.map(|shell| shell.abandon()) {
        bail!(super::Reported(first.to_string()));
    }
    Ok(())
}
