//! What a benchmark draws: anything that can step and draw, or a whole game.

use std::time::Duration;

use fogline_map::error::Error;

use crate::app::{Driver, Game};
use crate::render::Canvas;

/// Something to draw frame after frame. Each frame calls `play`, `update` and `draw`. Between turns, `draw` is called alone.
pub trait Subject {
    /// Goes to its beginning, before each pass over its frames. One that is the same all along need not.
    fn restart(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// Moves on by a frame, with work that is not to be timed.
    fn play(&mut self) {}

    /// Moves on by a frame, with work that counts as the frame's.
    fn update(&mut self) {}

    /// Draws it as it is.
    fn draw(&mut self, canvas: &mut Canvas);
}

pub(super) struct Played<G, F> {
    start: F,
    period: Duration,
    playing: Option<(G, Driver)>,
    /// The time that has passed since it was last drawn.
    elapsed: Duration,
}

impl<G, F> Played<G, F> {
    pub(super) fn new(hz: u32, start: F) -> Self {
        Self { start, period: Duration::from_secs(1) / hz.max(1), playing: None, elapsed: Duration::ZERO }
    }
}

impl<G: Game, F: FnMut() -> Result<G, Error>> Subject for Played<G, F> {
    fn restart(&mut self) -> Result<(), Error> {
        // The last is dropped first, so that there are never two.
        self.playing = None;
        self.playing = Some(((self.start)()?, Driver::default()));
        Ok(())
    }

    fn update(&mut self) {
        if let Some((game, driver)) = &mut self.playing {
            self.elapsed = driver.run_ticks(game, self.period);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        if let Some((game, driver)) = &mut self.playing {
            driver.draw(game, std::mem::take(&mut self.elapsed), canvas);
        }
    }
}
