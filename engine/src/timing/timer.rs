//! GPU timestamp queries around render passes, read back without waiting.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fogline_map::spans::Timed;
use wgpu_profiler::{GpuProfiler, GpuProfilerSettings};

use crate::gpu::Gpu;

/// While this many frames wait for their timestamps, later ones go untimed: nothing ever waits for the GPU.
const MOST_IN_FLIGHT: usize = 8;

/// Timestamps around whole passes. Inside a pass, Mesa's software driver books time to the wrong layer.
pub(crate) struct Timer {
    queries: GpuProfiler,
    /// The names of the passes in the frame that is being recorded.
    passes: Vec<&'static str>,
    /// Each frame's number, its passes, and when it was recorded.
    in_flight: VecDeque<(u64, Vec<&'static str>, Instant)>,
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
        name: &'static str,
        encoder: &mut wgpu::CommandEncoder,
        descriptor: wgpu::RenderPassDescriptor,
        record: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let query = self.queries.begin_pass_query(name, encoder);
        let timestamp_writes = query.render_pass_timestamp_writes();
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor { timestamp_writes, ..descriptor }));
        self.queries.end_query(encoder, query);
        self.passes.push(name);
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

    /// The number and the passes of the first frame in flight, if its timestamps have come back.
    pub(super) fn take_finished(&mut self, gpu: &Gpu) -> Option<(u64, Vec<Timed>)> {
        // wgpu-profiler panics on the buffers of a lost device, and of a shared one nothing tells that beforehand.
        let read = AssertUnwindSafe(|| self.queries.process_finished_frame(gpu.queue.get_timestamp_period()));
        let results = (!gpu.is_lost()).then(|| catch_unwind(read).ok()).flatten().flatten()?;
        let (number, names, submitted) = self.in_flight.pop_front()?;
        let begins = submitted.max(self.busy_until);
        let first = results.iter().find_map(|result| result.time.as_ref()).map_or(0.0, |seconds| seconds.start);
        // Some drivers give timestamps that run backwards, or jump.
        let duration = |seconds: f64| Duration::try_from_secs_f64(seconds.min(60.0)).unwrap_or_default();
        let passes = names.into_iter().zip(results).filter_map(|(name, result)| {
            let seconds = result.time?;
            Some(Timed::new(name, begins + duration(seconds.start - first), duration(seconds.end - seconds.start)))
        });
        let passes: Vec<Timed> = passes.collect();
        // It is done by now, whatever its clock says.
        self.busy_until = passes.iter().map(Timed::end).max().unwrap_or(begins).min(Instant::now());
        Some((number, passes))
    }
}
