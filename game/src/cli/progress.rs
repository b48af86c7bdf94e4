//! The progress of a long command, on standard error.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use fogline_engine::Instant;
use fogline_engine::tell;

use crate::ui::minutes;

/// In a log or a pipe, a line comes this often, and none for a shorter run.
const LINE_EVERY: Duration = Duration::from_secs(10);

/// On a terminal it is one line, which is wiped when this is dropped.
pub struct Progress {
    start: Instant,
    last_line: Instant,
}

impl Progress {
    pub fn new() -> Self {
        Self { start: Instant::now(), last_line: Instant::now() }
    }

    pub fn show_share(&mut self, name: &str, done: f32) {
        let seconds = self.start.elapsed().as_secs_f32();
        let left = (done > 0.1).then(|| format!(", about {} left", minutes((seconds * (1.0 - done) / done) as u32)));
        let bar = "=".repeat((20.0 * done) as usize);
        self.show(&format!("[{bar:<20}] {:3.0}% {name}{}", 100.0 * done, left.unwrap_or_default()));
    }

    pub fn show(&mut self, text: &str) {
        if io::stderr().is_terminal() {
            _ = write!(io::stderr(), "\r{text:64}\r");
        } else if !text.is_empty() && self.last_line.elapsed() >= LINE_EVERY {
            self.last_line = Instant::now();
            tell!("{text}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.show("");
    }
}
