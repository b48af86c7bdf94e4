//! The profiler: each frame's CPU spans, GPU timestamps and counters, and traces of them.

mod frame;
mod profiler;
mod timer;
mod trace;

pub use frame::{FrameProfile, FrameTimes, Stats};
pub(crate) use profiler::HISTORY;
pub use profiler::{Profiler, Timing};
pub(crate) use timer::Timer;
pub use trace::Trace;

/// The layer that the profiler's own panel is booked to.
pub(crate) const OVERLAY: &str = "overlay";
