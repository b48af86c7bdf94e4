use std::time::Duration;

use fogline_map::clock::TICKS_PER_SECOND;

/// Time past this in one frame is dropped, so that catching up never causes the next stall.
const LONGEST_FRAME: Duration = Duration::from_millis(125);
const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Turns the time between frames into whole ticks, and what is left over.
#[derive(Default)]
pub(super) struct Clock {
    /// In nanoseconds times the tick rate, so that a tick is a whole number and nothing drifts.
    into_tick: u64,
    typical_nanos: i64,
    /// Real time that no frame has shown yet: less than half a frame, either way.
    owed_nanos: i64,
}

impl Clock {
    /// Gives the time that this frame shows, and the ticks that are due.
    pub(super) fn advance(&mut self, elapsed: Duration) -> (Duration, u64) {
        let nanos = self.even_out(elapsed.min(LONGEST_FRAME).as_nanos() as i64) as u64;
        self.into_tick += nanos * u64::from(TICKS_PER_SECOND);
        let ticks = self.into_tick / NANOS_PER_SECOND;
        self.into_tick %= NANOS_PER_SECOND;
        (Duration::from_nanos(nanos), ticks)
    }

    /// How far the present is from the last tick to the next, from 0 to 1.
    pub(super) fn blend(&self) -> f32 {
        self.into_tick as f32 / NANOS_PER_SECOND as f32
    }

    /// A display shows frames at even times, but the loop wakes at uneven ones. Passing that noise on would make
    /// motion tremble, so it is spread over later frames. A missed frame is passed on at once.
    fn even_out(&mut self, nanos: i64) -> i64 {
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
