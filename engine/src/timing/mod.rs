//! The profiler: each frame's CPU spans, GPU timestamps, layers and counters, and traces of them.

mod cause;
mod draws;
mod frame;
mod layers;
mod ledger;
mod profiler;
mod timer;
mod trace;
mod units;

pub use draws::{BatchEnd, DrawCall};
pub use frame::{FrameProfile, FrameTimes, Latency, Stats};
pub use layers::{LayerCost, LayerMeans};
pub(crate) use ledger::{Ledger, Row, Scope};
pub use profiler::{Profiler, Timing};
pub(crate) use timer::{PassLabel, Timer};
pub use trace::Trace;
pub(crate) use units::{bytes, count, millis};

/// How many frames are kept.
pub(crate) const HISTORY: usize = 240;

/// The span and the render pass that the profiler's own work is booked to.
pub(crate) const OVERLAY: &str = "overlay";

// The spans inside `waiting`.
pub(crate) const GPU_WAIT: &str = "waiting for the GPU";
pub(crate) const VSYNC_WAIT: &str = "waiting for vsync";
pub(crate) const CAP_WAIT: &str = "waiting for the cap";
/// Presenting a frame and acquiring the next. The GPU's timestamps split it in two.
pub(crate) const PRESENT_WAIT: &str = "waiting for the GPU or vsync";

/// The spans that do not overlap, and add up to a frame.
pub(crate) const PARTS: [&str; 10] = {
    let [input, ticks, batching, upload, submit, _] = fogline_map::spans::PHASES;
    [input, ticks, batching, upload, submit, OVERLAY, GPU_WAIT, PRESENT_WAIT, VSYNC_WAIT, CAP_WAIT]
};
