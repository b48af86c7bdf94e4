//! GPU timestamp queries around render passes, read back without waiting.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use fogline_map::spans::Timed;
use web_time::Instant;
use wgpu_profiler::{GpuProfiler, GpuProfilerSettings};

use crate::gpu::Gpu;

/// While this many frames wait for their timestamps, later ones go untimed: nothing ever waits for the GPU.
const MOST_IN_FLIGHT: usize = 8;

/// What a pass is booked to.
pub(crate) struct PassLabel {
    pub(crate) kind: &'static str,
    pub(crate) layer: Arc<str>,
    /// Whether it draws on another texture than the frame's.
    pub(crate) is_fill: bool,
}

/// Timestamps around whole passes. Inside a pass, Mesa's software driver books time to the wrong layer.
pub(crate) struct Timer {
    queries: GpuProfiler,
    /// Those of the frame that is being recorded.
    passes: Vec<PassLabel>,
    /// Each frame's number, its passes, and when it was recorded.
    in_flight: VecDeque<(u64, Vec<PassLabel>, Instant)>,
    awaits_submission: bool,
    busy_until: Instant,
}

impl Timer {
    pub(super) fn new(gpu: &Gpu) -> Option<Self> {
        let settings = GpuProfilerSettings {
            enable_timer_queries: true,
            enable_debug_groups: false,
            max_num_pending_frames: MOST_IN_FLIGHT,
        };
        let queries = GpuProfiler::new(&gpu.device, settings).ok()?;
        Some(Self {
            queries,
            passes: Vec::new(),
            in_flight: VecDeque::new(),
            awaits_submission: false,
            busy_until: Instant::now(),
        })
    }

    pub(super) fn has_room(&self) -> bool {
        self.in_flight.len() < MOST_IN_FLIGHT
    }

    /// The first frame whose times are still to come.
    pub(super) fn first_in_flight(&self) -> Option<u64> {
        self.in_flight.front().map(|&(number, ..)| number)
    }

    pub(crate) fn time_pass(
        &mut self,
        label: PassLabel,
        encoder: &mut wgpu::CommandEncoder,
        descriptor: wgpu::RenderPassDescriptor,
        record: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let query = self.queries.begin_pass_query(label.kind, encoder);
        let timestamp_writes = query.render_pass_timestamp_writes();
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor { timestamp_writes, ..descriptor }));
        self.queries.end_query(encoder, query);
        self.passes.push(label);
    }

    pub(super) fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder, number: u64) {
        self.queries.resolve_queries(encoder);
        self.in_flight.push_back((number, std::mem::take(&mut self.passes), Instant::now()));
        self.awaits_submission = true;
    }

    /// A buffer may be mapped only after the commands that write it have been submitted.
    pub(super) fn start_read_back(&mut self) {
        if std::mem::take(&mut self.awaits_submission) {
            self.queries.end_frame().expect("every query is ended and resolved with its frame");
        }
    }

    /// The number and the passes of the first frame in flight, if its timestamps have come back. It has no passes if those
    /// make no sense.
    pub(super) fn take_finished(&mut self, gpu: &Gpu) -> Option<(u64, Vec<(PassLabel, Timed)>)> {
        // wgpu-profiler panics on the buffers of a lost device, and of a shared one nothing tells that beforehand.
        let read = AssertUnwindSafe(|| self.queries.process_finished_frame(gpu.queue.get_timestamp_period()));
        let results = (!gpu.is_lost()).then(|| catch_unwind(read).ok()).flatten().flatten()?;
        let (number, labels, submitted) = self.in_flight.pop_front()?;
        let stamps: Option<Vec<_>> = results.into_iter().map(|result| result.time).collect();
        let times = stamps.and_then(|stamps| plausible(&stamps, submitted.elapsed())).unwrap_or_default();
        let begins = submitted.max(self.busy_until);
        // It is done by now, whatever its clock says.
        self.busy_until = (begins + times.last().map_or(Duration::ZERO, |last| last.end)).min(Instant::now());
        let pass = |(label, time): (PassLabel, Range<Duration>)| {
            let timed = Timed::new(label.kind, begins + time.start, time.end - time.start);
            (label, timed)
        };
        Some((number, labels.into_iter().zip(times).map(pass).collect()))
    }
}

/// The passes' times from the start of the first, or `None` if their `stamps`, in seconds, cannot be right for work that
/// was done `within` this time. Metal gives zeros and stale values when it resolves queries before they are written.
fn plausible(stamps: &[Range<f64>], within: Duration) -> Option<Vec<Range<Duration>>> {
    let first = stamps.iter().map(|pass| pass.start).reduce(f64::min)?;
    let whole = stamps.iter().map(|pass| pass.end).reduce(f64::max)? - first;
    // A browser rounds timestamps, so a short frame may seem to outlast the wait for it.
    let longest = within.as_secs_f64() + 1e-3;
    let is_sound = first > 0.0 && whole > 0.0 && whole <= longest && stamps.iter().all(|pass| pass.start <= pass.end);
    // A GPU begins a pass before the last has ended. That time counts once, so that passes add up.
    let mut busy_until = first;
    let in_turn = |pass: &Range<f64>| {
        let start = pass.start.max(busy_until);
        busy_until = pass.end.max(start);
        Duration::from_secs_f64(start - first)..Duration::from_secs_f64(busy_until - first)
    };
    is_sound.then(|| stamps.iter().map(in_turn).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_that_are_zero_backwards_stale_or_too_long_give_no_times() {
        let within = Duration::from_secs(4);
        for second in
            [0.0..0.0, 0.0..101.0, 102.0..101.0, 50.0..51.0, 101.0..200.0, 101.0..f64::NAN, 101.0..f64::INFINITY]
        {
            assert_eq!(plausible(&[100.0..101.0, second.clone()], within), None, "{second:?}");
        }
        for all in [0.0, 7.0] {
            assert_eq!(plausible(&[all..all, all..all], within), None);
        }
        let seconds = Duration::from_secs;
        let overlapping = plausible(&[100.0..102.0, 101.0..103.0, 103.0..103.0], within);
        assert_eq!(overlapping.unwrap(), [seconds(0)..seconds(2), seconds(2)..seconds(3), seconds(3)..seconds(3)]);
    }
}
