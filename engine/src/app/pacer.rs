//! The frame rate limiter.

use std::num::NonZeroU32;
use std::time::Duration;

use web_time::Instant;

/// Holds a loop to a number of frames a second, on a clock that it is given.
#[derive(Clone, Copy, Debug)]
pub struct Pacer {
    period: Duration,
    due: Option<Instant>,
}

impl Pacer {
    /// A pacer whose first frame is due at once.
    pub fn new(frames_per_second: NonZeroU32) -> Self {
        Self { period: Duration::from_secs(1) / frames_per_second.get(), due: None }
    }

    /// The time between two frames.
    pub fn period(&self) -> Duration {
        self.period
    }

    /// When the next frame is due, if that is after `now`.
    pub fn wait_until(&self, now: Instant) -> Option<Instant> {
        self.due.filter(|&due| due > now)
    }

    /// Notes that a frame starts. Waking a little late does not lower the rate, and a stall is not made up for.
    pub fn start_frame(&mut self, now: Instant) {
        let on_time = self.due.filter(|&due| now.saturating_duration_since(due) < self.period / 2);
        self.due = Some(on_time.unwrap_or(now) + self.period);
    }
}
