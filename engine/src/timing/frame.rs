//! One frame's profile and counters, and percentiles of frame times.

use std::time::{Duration, Instant};

use fogline_map::spans::{PHASES, Timed};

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
}

/// What one frame cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrameProfile {
    /// Its place among the renderer's frames, from 0.
    pub number: u64,
    /// When the frame before it had been submitted.
    pub start: Instant,
    /// From then until this one had been.
    pub time: Duration,
    /// The spans on the CPU, in the order of their starts. They may lie inside each other.
    pub cpu: Vec<Timed>,
    /// The passes on the GPU, if they were timed. The GPU has a clock of its own, so the first is taken to start when
    /// the frame was submitted, or when the GPU had done the frame before.
    pub gpu: Option<Vec<Timed>>,
    /// Its counters.
    pub stats: Stats,
}

impl FrameProfile {
    /// The time in all spans of this name. A phase does not count another that lies inside it, so phases add up.
    pub fn cpu_time(&self, name: &str) -> Duration {
        let (mut total, mut open) = (Duration::ZERO, None::<&Timed>);
        for span in &self.cpu {
            let is_inside = open.is_some_and(|open| span.start < open.end());
            if span.name == name && !is_inside {
                (total, open) = (total + span.time, Some(span));
            } else if is_inside && span.name != name && PHASES.contains(&name) && PHASES.contains(&span.name) {
                total = total.saturating_sub(span.time);
            }
        }
        total
    }

    /// The GPU's time on a kind of layer: `tiles`, `sprites`, `fog`, `shapes`, `text`, `effects`, or the
    /// [`NAME`](crate::layer::LayerRenderer::NAME) of your own.
    pub fn gpu_time(&self, layer: &str) -> Option<Duration> {
        Some(self.gpu.as_ref()?.iter().filter(|pass| pass.name == layer).map(|pass| pass.time).sum())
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

    #[test]
    fn a_phase_leaves_out_the_phases_in_it_and_a_span_in_itself_counts_once() {
        let start = Instant::now();
        let spans = [("batching", 0, 10), ("mine", 1, 6), ("mine", 2, 1), ("upload", 4, 2), ("upload", 10, 3)];
        let cpu = spans.map(|(name, from, ms)| Timed::new(name, start + from * MS, ms * MS)).into();
        let frame = FrameProfile { number: 0, start, time: 13 * MS, cpu, gpu: None, stats: Stats::default() };
        assert_eq!(
            ["batching", "upload", "mine", "ticks"].map(|name| frame.cpu_time(name)),
            [8, 5, 6, 0].map(|ms| ms * MS)
        );
    }

    #[test]
    fn percentiles_and_missed_frames() {
        let times: FrameTimes = (1..=200).rev().map(|ms| ms * MS).collect();
        assert_eq!([0, 50, 99, 100].map(|percent| times.percentile(percent)), [1, 100, 198, 200].map(|ms| ms * MS));
        assert_eq!(times.missed(100 * MS), 50);
        assert_eq!(FrameTimes::from_iter([]).percentile(50), Duration::ZERO);
    }
}
