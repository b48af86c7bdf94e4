//! The fixed-timestep accumulator, with smoothing of the frame time.

use std::time::Duration;

use fogline_map::clock::TICKS_PER_SECOND;

/// Time past this in one frame is dropped, so that catching up never causes the next stall (the spiral of death).
const LONGEST_FRAME: Duration = Duration::from_millis(125);
const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Turns the time between frames into whole ticks, and what is left over.
#[derive(Default)]
pub(super) struct Clock {
    /// In nanoseconds times the tick rate, so that a tick is a whole number and nothing drifts.
    accumulator: u64,
    typical_nanos: i64,
    /// Real time that no frame has shown yet: less than half a frame, either way.
    owed_nanos: i64,
}

impl Clock {
    /// Gives the time that this frame shows, and the ticks that are due.
    pub(super) fn advance(&mut self, elapsed: Duration) -> (Duration, u64) {
        let nanos = self.smooth(elapsed.min(LONGEST_FRAME).as_nanos() as i64) as u64;
        self.accumulator += nanos * u64::from(TICKS_PER_SECOND);
        let ticks = self.accumulator / NANOS_PER_SECOND;
        self.accumulator %= NANOS_PER_SECOND;
        (Duration::from_nanos(nanos), ticks)
    }

    /// The interpolation factor: how far the present is from the last tick to the next, from 0 to 1.
    pub(super) fn blend(&self) -> f32 {
        self.accumulator as f32 / NANOS_PER_SECOND as f32
    }

    /// A display shows frames at even times, but the loop wakes at uneven ones. Passing that noise on would make
    /// motion jitter, so it is spread over later frames. A missed frame is passed on at once.
    fn smooth(&mut self, nanos: i64) -> i64 {
        if self.typical_nanos == 0 {
            self.typical_nanos = nanos;
        }
        self.owed_nanos += nanos;
        let surplus = self.owed_nanos - self.typical_nanos;
        let is_noise = 2 * surplus.abs() < self.typical_nanos;
        let step = if is_noise { self.typical_nanos + surplus / 8 } else { self.owed_nanos.max(0) };
        self.owed_nanos -= step;
        self.typical_nanos += (nanos.min(2 * self.typical_nanos) - self.typical_nanos) / 16;
        step
    }
}
