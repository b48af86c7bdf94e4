//! Frame animations: which frame of a sheet shows at each time.

use std::ops::Range;
use std::sync::Arc;

/// Frames of a sheet that show in turn. It loops, unless it is told to play [`once`](Self::once).
///
/// It has no clock: keep the time at which yours began, and ask for the frame.
///
/// ```
/// # use fogline_map as fogline_engine;
/// const FALL: fogline_engine::Animation = fogline_engine::Animation::new(4..7, 10.0).once();
/// assert_eq!((FALL.frame_at(0.15), FALL.frame_at(9.0)), (5, 6));
/// assert!(FALL.is_over(0.31));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    timing: Timing,
    plays_once: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Timing {
    /// With the frames in a second.
    Even(Range<u32>, f32),
    /// Each frame, and the second at which it ends.
    Listed(Arc<[(u32, f64)]>),
}

impl Animation {
    /// Plays `frames` in order.
    pub const fn new(frames: Range<u32>, frames_per_second: f32) -> Self {
        Self { timing: Timing::Even(frames, frames_per_second), plays_once: false }
    }

    /// Plays any frames, each for its own number of milliseconds.
    pub fn timed(frames: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut end = 0;
        let ending = |(frame, milliseconds)| {
            end += u64::from(milliseconds);
            (frame, end as f64 / 1000.0)
        };
        Self { timing: Timing::Listed(frames.into_iter().map(ending).collect()), plays_once: false }
    }

    /// This animation, played once. It then rests on its last frame.
    #[must_use]
    pub const fn once(mut self) -> Self {
        self.plays_once = true;
        self
    }

    /// How long its frames take to play once.
    pub fn seconds(&self) -> f64 {
        match &self.timing {
            Timing::Even(frames, rate) => frames.len() as f64 / f64::from(*rate),
            Timing::Listed(frames) => frames.last().map_or(0.0, |&(_, end)| end),
        }
    }

    /// Whether it has ended, this long after the start. One that loops never does.
    pub fn is_over(&self, seconds: f64) -> bool {
        self.plays_once && seconds >= self.seconds()
    }

    /// The frame that shows this long after the start.
    pub fn frame_at(&self, seconds: f64) -> u32 {
        match &self.timing {
            Timing::Even(frames, rate) => {
                let (shown, count) = ((seconds * f64::from(*rate)).floor() as i64, frames.len().max(1) as i64);
                frames.start + if self.plays_once { shown.clamp(0, count - 1) } else { shown.rem_euclid(count) } as u32
            }
            Timing::Listed(frames) => {
                let seconds = if self.plays_once { seconds } else { seconds.rem_euclid(self.seconds()) };
                let index = frames.partition_point(|&(_, end)| end <= seconds);
                frames.get(index).or(frames.last()).map_or(0, |&(frame, _)| frame)
            }
        }
    }
}
