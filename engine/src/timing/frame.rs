//! One frame's profile and counters, and percentiles of frame times.

use std::sync::Arc;
use std::time::Duration;

use fogline_map::spans::{Event, PHASES, Timed};
use web_time::Instant;

use super::layers::add_to;
use super::timer::PassLabel;
use super::{DrawCall, GPU_WAIT, LayerCost, OVERLAY, PRESENT_WAIT, VSYNC_WAIT};

/// One frame's counters. They leave out the profiler's own panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls.
    pub draws: u32,
    /// Quads sent to the vertex shader: tiles and their cached pages, sprites, glyphs, shapes and runs of fog.
    pub instances: u64,
    /// Chunks of tile layers that are in view.
    pub chunks: u32,
    /// Chunks that are out of view, and cost nothing.
    pub culled_chunks: u32,
    /// Bytes written to the GPU's buffers and textures.
    pub upload_bytes: u64,
    /// Bytes in the renderer's buffers and textures, without the target and what the driver adds.
    pub gpu_bytes: u64,
    /// Render pipelines that were compiled for this frame, each of which stalls it. Those of the built-in layers are
    /// compiled with the renderer.
    pub pipelines_compiled: u32,
    /// Texts that were shaped for this frame. One that the last frame drew is not shaped again at another size or
    /// zoom, unless it wraps.
    pub texts_shaped: u32,
}

/// What one frame cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrameProfile {
    /// Its place among the renderer's frames, from 0.
    pub number: u64,
    /// When the frame before it ended.
    pub start: Instant,
    /// From then until this one had been submitted, or in a window, until the wait after that had ended.
    pub time: Duration,
    /// The spans on the CPU, in the order of their starts. They may lie inside each other.
    pub cpu: Vec<Timed>,
    /// The passes on the GPU, each named for its kind of layer. It is `None` unless they were timed, and the driver's
    /// timestamps make sense. The GPU has a clock of its own, so the first is taken to start when the frame was submitted,
    /// or when the GPU had done the frame before.
    pub gpu: Option<Vec<Timed>>,
    /// Its counters.
    pub stats: Stats,
    /// What each named layer cost, from the back, with [`Timing::CpuAndGpu`](super::Timing::CpuAndGpu).
    pub layers: Vec<LayerCost>,
    /// Its first 4,096 draw calls, with that timing too.
    pub draws: Vec<DrawCall>,
    /// What happened in it that does not in every frame.
    pub events: Vec<Event>,
    /// How long input took to reach it.
    pub latency: Latency,
    /// The layer of each pass.
    pass_layers: Vec<Arc<str>>,
}

/// The time from reading an input event to the call that presents a frame.
///
/// It leaves out the device and the desktop before that, and the GPU, the swapchain's queue and the display after it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Latency {
    /// For the oldest event that this frame's `draw` was the first to get.
    pub drawn: Option<Duration>,
    /// For the oldest event that this frame's ticks were the first to get.
    pub ticked: Option<Duration>,
    /// The longest that the first of those can have lain unread, while the last frame was drawn and waited for.
    pub unread: Duration,
}

impl Latency {
    pub(crate) const LEAVES_OUT: &str = "This leaves out the device and the desktop before the event is read. After the \
        present call, it leaves out the GPU's work, the swapchain's queue, the compositor and the display.";
}

impl FrameProfile {
    pub(super) fn new(number: u64, start: Instant, time: Duration, cpu: Vec<Timed>, stats: Stats) -> Self {
        let (gpu, layers, draws, events, latency, pass_layers) = Default::default();
        Self { number, start, time, cpu, gpu, stats, layers, draws, events, latency, pass_layers }
    }

    /// The time in all spans of this name. A phase does not count another that lies inside it, nor the profiler's own
    /// `overlay`, so phases add up.
    pub fn cpu_time(&self, name: &str) -> Duration {
        let is_phase = PHASES.contains(&name) || name == OVERLAY;
        let is_left_out = |inner| inner == OVERLAY || is_phase && PHASES.contains(&inner);
        let (mut total, mut counted_until, mut left_out_until) = (Duration::ZERO, None, None);
        for span in &self.cpu {
            let is_inside = Some(span.start) < counted_until;
            if span.name == name && !is_inside {
                (total, counted_until) = (total + span.time, Some(span.end()));
            } else if is_inside && span.name != name && is_left_out(span.name) && Some(span.start) >= left_out_until {
                (total, left_out_until) = (total.saturating_sub(span.time), Some(span.end()));
            }
        }
        total
    }

    /// The GPU's time on a kind of layer: `tiles`, `sprites` with shapes and text, `fog`, `effects`, or the
    /// [`NAME`](crate::layer::LayerRenderer::NAME) of your own.
    pub fn gpu_time(&self, layer: &str) -> Option<Duration> {
        Some(self.gpu.as_ref()?.iter().filter(|pass| pass.name == layer).map(|pass| pass.time).sum())
    }

    /// Each pass on the GPU, with the name of its layer.
    pub fn passes(&self) -> impl Iterator<Item = (&str, &Timed)> {
        self.pass_layers.iter().map(|layer| &**layer).zip(self.gpu.iter().flatten())
    }

    pub(super) fn set_passes(&mut self, passes: Vec<(PassLabel, Timed)>) {
        for layer in &mut self.layers {
            layer.gpu_ms = Some(0.0);
        }
        for (label, pass) in &passes {
            if let Some(layer) = self.layers.iter_mut().find(|layer| Arc::ptr_eq(&layer.name, &label.layer)) {
                let ms = Some(pass.time.as_secs_f64() * 1e3);
                add_to(&mut layer.gpu_ms, ms);
                add_to(&mut layer.fill_ms, ms.filter(|_| label.is_fill));
            }
        }
        let (layers, passes) = passes.into_iter().map(|(label, pass)| (label.layer, pass)).unzip();
        (self.pass_layers, self.gpu) = (layers, Some(passes));
        self.split_waits();
    }

    /// Books the time in presenting to the GPU for as long as that was busy with this frame, and the rest to vsync.
    pub(super) fn split_waits(&mut self) {
        let Some(gpu_done) = self.passes().map(|(_, pass)| pass.end()).max() else { return };
        while let Some(index) = self.cpu.iter().position(|span| span.name == PRESENT_WAIT) {
            let Timed { start, time, .. } = self.cpu[index];
            let busy = gpu_done.saturating_duration_since(start).min(time);
            let parts = [Timed::new(GPU_WAIT, start, busy), Timed::new(VSYNC_WAIT, start + busy, time - busy)];
            self.cpu.splice(index..=index, parts.into_iter().filter(|part| !part.time.is_zero()));
        }
    }
}

/// Frame times, sorted to give their percentiles.
#[derive(Clone, Debug)]
pub struct FrameTimes(Vec<Duration>);

impl FromIterator<Duration> for FrameTimes {
    fn from_iter<I: IntoIterator<Item = Duration>>(times: I) -> Self {
        let mut times = Vec::from_iter(times);
        times.sort_unstable();
        Self(times)
    }
}

impl FrameTimes {
    /// The time that this many in a hundred stay within: 50 for the median, 100 for the worst. Zero if there are none.
    pub fn percentile(&self, percent: u8) -> Duration {
        let count = (self.0.len() * usize::from(percent.min(100))).div_ceil(100);
        self.0.get(count.saturating_sub(1)).copied().unwrap_or_default()
    }

    /// How many were so far over `budget` that the display showed a frame twice. Less than half over is timing noise.
    pub fn missed(&self, budget: Duration) -> usize {
        self.0.iter().filter(|&&time| Self::is_missed(time, budget)).count()
    }

    #[doc(hidden)]
    pub fn is_missed(time: Duration, budget: Duration) -> bool {
        time > budget + budget / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    /// Each span is a name, and the milliseconds of its start and its length.
    fn frame(spans: &[(&'static str, u32, u32)]) -> FrameProfile {
        let start = Instant::now();
        let cpu = spans.iter().map(|&(name, from, ms)| Timed::new(name, start + from * MS, ms * MS)).collect();
        let time = spans.iter().map(|&(_, from, ms)| (from + ms) * MS).max().unwrap();
        FrameProfile::new(0, start, time, cpu, Stats::default())
    }

    #[test]
    fn a_phase_leaves_out_the_phases_in_it_and_a_span_in_itself_counts_once() {
        let plain = frame(&[("batching", 0, 10), ("mine", 1, 6), ("mine", 2, 1), ("upload", 4, 2), ("upload", 10, 3)]);
        assert_eq!(
            ["batching", "upload", "mine", "ticks"].map(|name| plain.cpu_time(name)),
            [8, 5, 6, 0].map(|ms| ms * MS)
        );
        let with_panel = frame(&[("batching", 0, 10), (OVERLAY, 4, 5), ("upload", 5, 2)]);
        assert_eq!(["batching", OVERLAY, "upload"].map(|name| with_panel.cpu_time(name)), [5, 3, 2].map(|ms| ms * MS));
    }

    #[test]
    fn presenting_is_the_gpus_wait_until_the_gpu_is_done_and_then_that_for_vsync() {
        for (gpu_ms, waits) in [(1, [0, 14]), (5, [3, 11]), (30, [14, 0])] {
            let mut frame = frame(&[("submit", 0, 2), ("waiting", 2, 14), (PRESENT_WAIT, 2, 14)]);
            let label = PassLabel { kind: "fog", layer: "mist".into(), is_fill: false };
            frame.set_passes(vec![(label, Timed::new("fog", frame.start, gpu_ms * MS))]);
            assert_eq!([GPU_WAIT, VSYNC_WAIT].map(|name| frame.cpu_time(name)), waits.map(|ms| ms * MS));
            assert_eq!([frame.cpu_time("waiting"), frame.cpu_time(PRESENT_WAIT)], [14 * MS, Duration::ZERO]);
        }
    }

    #[test]
    fn the_cause_is_the_part_that_grew_and_not_the_largest() {
        let usual = frame(&[("ticks", 0, 1), ("rules", 0, 1), ("batching", 1, 20), ("world", 1, 19)]);
        let slow =
            frame(&[("ticks", 0, 12), ("rules", 0, 12), ("routes", 1, 10), ("batching", 12, 20), ("world", 12, 19)]);
        let others = [&usual, &slow, &usual].into_iter();
        assert_eq!(slow.cause(others.clone()), "Slow in ticks: 12.0 ms, where 1.00 is usual (routes: 10.0 ms).");
        assert_eq!(usual.cause(others), "A usual frame. Most of it is batching: 20.0 ms (world: 19.0 ms).");
    }

    #[test]
    fn percentiles_and_missed_frames() {
        let times: FrameTimes = (1..=200).rev().map(|ms| ms * MS).collect();
        assert_eq!([0, 50, 99, 100].map(|percent| times.percentile(percent)), [1, 100, 198, 200].map(|ms| ms * MS));
        assert_eq!(times.missed(100 * MS), 50);
        assert_eq!(FrameTimes::from_iter([]).percentile(50), Duration::ZERO);
    }
}
