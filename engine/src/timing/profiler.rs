//! The profiler: a ring of the last frames' spans, GPU times and counters.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use fogline_map::spans::{Listener, TICKS, Timed, WAITING};
use web_time::Instant;

use super::timer::Timer;
use super::{FrameProfile, HISTORY, Latency, Ledger, Stats};
use crate::gpu::Gpu;

/// How long the worst frame is kept.
const MINUTE: Duration = Duration::from_secs(60);

/// What a [`Profiler`] times. The counters are always kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Timing {
    /// Nothing.
    #[default]
    Off,
    /// Spans on the CPU. The GPU's work stays the same.
    Cpu,
    /// Spans on the CPU, and each named layer on the GPU. That takes a render pass for each, and for some a draw more.
    CpuAndGpu,
}

/// Keeps what the last 240 frames of a [`Renderer`](crate::Renderer) cost.
pub struct Profiler {
    gpu: Gpu,
    timing: Timing,
    listener: Option<Listener>,
    timer: Option<Timer>,
    /// The newest may be waiting for the GPU's times.
    frames: VecDeque<FrameProfile>,
    /// Of the frames before those, the worst of each second.
    worst: VecDeque<FrameProfile>,
    count: u64,
    frame_start: Instant,
    /// Spans of the coming frame that have been taken from the listener.
    early_spans: Vec<Timed>,
    stats: Stats,
    hidden: Arc<BTreeSet<Arc<str>>>,
    draw_limit: Option<usize>,
    /// When the oldest event was read that no frame has shown, and how long it may have lain unread.
    undrawn_input: Option<(Instant, Duration)>,
    unticked_input: Option<Instant>,
}

impl Profiler {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            timing: Timing::Off,
            listener: None,
            timer: None,
            frames: VecDeque::new(),
            worst: VecDeque::new(),
            count: 0,
            frame_start: Instant::now(),
            early_spans: Vec::new(),
            stats: Stats::default(),
            hidden: Arc::default(),
            draw_limit: None,
            undrawn_input: None,
            unticked_input: None,
        }
    }

    /// Goes on with the numbers and the settings of one that was on another device.
    pub(crate) fn take_over(&mut self, old: &Self) {
        (self.count, self.hidden, self.draw_limit) = (old.count, old.hidden.clone(), old.draw_limit);
        self.set_timing(old.timing);
    }

    /// What is being timed.
    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// Chooses what to time from now on. Switching on forgets the frames from before.
    pub fn set_timing(&mut self, timing: Timing) {
        if timing == Timing::Off {
            self.listener = None;
        } else if self.listener.is_none() {
            self.frames.clear();
            self.worst.clear();
            self.listener = Some(Listener::new());
            self.restart_frame();
        }
        if timing != self.timing {
            self.take_gpu_times();
            self.timer =
                (timing == Timing::CpuAndGpu && self.has_timestamps()).then(|| Timer::new(&self.gpu)).flatten();
        }
        self.timing = timing;
    }

    /// Whether the adapter can time its work.
    pub fn has_timestamps(&self) -> bool {
        self.gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// The last frame's counters.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The frames that have been timed, oldest first. Each shows here once the GPU's times for it have come back, which
    /// takes a frame or two.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = &FrameProfile> + ExactSizeIterator + Clone {
        let in_flight = self.timer.as_ref().and_then(Timer::first_in_flight).unwrap_or(u64::MAX);
        self.frames.range(..self.frames.partition_point(|frame| frame.number < in_flight))
    }

    /// The longest frame of the last minute.
    pub fn worst_frame(&self) -> Option<&FrameProfile> {
        let all = self.worst.iter().chain(self.frames());
        all.filter(|frame| self.is_recent(frame)).max_by_key(|frame| frame.time)
    }

    fn is_recent(&self, frame: &FrameProfile) -> bool {
        self.frame_start.saturating_duration_since(frame.start + frame.time) < MINUTE
    }

    /// Leaves the [layer](super::LayerCost) of this name out of later frames, or draws it again, to see what it costs.
    pub fn set_hidden(&mut self, layer: &str, is_hidden: bool) {
        let hidden = Arc::make_mut(&mut self.hidden);
        _ = if is_hidden { hidden.insert(layer.into()) } else { hidden.remove(layer) };
    }

    /// The names of the layers that are left out.
    pub fn hidden(&self) -> impl Iterator<Item = &str> {
        self.hidden.iter().map(|name| &**name)
    }

    /// Ends later frames after this many of their draws, to step through one. Draws onto other textures do not count.
    pub fn set_draw_limit(&mut self, limit: Option<usize>) {
        self.draw_limit = limit;
    }

    /// The limit on a frame's draws.
    pub fn draw_limit(&self) -> Option<usize> {
        self.draw_limit
    }

    /// Starts the clock of [`Latency`] for an event that has just been read, and may have lain `unread` for so long.
    /// [`run`](crate::run) calls this and the next two, and so may a loop of your own.
    pub fn note_input(&mut self, unread: Duration) {
        if self.listener.is_some() {
            let now = Instant::now();
            self.undrawn_input.get_or_insert((now, unread));
            self.unticked_input.get_or_insert(now);
        }
    }

    /// Stops that clock. Call it just before the last frame is presented.
    pub fn note_present(&mut self) {
        let Some(frame) = self.frames.back_mut().filter(|_| self.listener.is_some()) else { return };
        let (drawn, unread) = self.undrawn_input.take().map(|(read, unread)| (read.elapsed(), unread)).unzip();
        let ticked = self.unticked_input.take_if(|_| frame.cpu.iter().any(|span| span.name == TICKS));
        frame.latency =
            Latency { drawn, ticked: ticked.map(|read| read.elapsed()), unread: unread.unwrap_or_default() };
    }

    /// Books the spans named `waiting` since the last frame to that frame, which caused them, and not to the next.
    pub fn end_wait(&mut self) {
        let (Some(listener), Some(frame)) = (&self.listener, self.frames.back_mut()) else { return };
        self.early_spans.extend(listener.take());
        let Some(end) = self.early_spans.iter().rfind(|span| span.name == WAITING).map(Timed::end) else { return };
        frame.cpu.extend(self.early_spans.drain(..self.early_spans.partition_point(|span| span.start < end)));
        frame.events.extend(listener.take_events());
        (frame.time, self.frame_start) = (end - frame.start, end);
        frame.split_waits();
    }

    /// Takes in the GPU's times that have come back, without waiting. Each frame does this; after the last one, call
    /// [`Gpu::wait`] and then this.
    pub fn collect(&mut self) {
        self.note_submission();
        self.take_gpu_times();
    }

    fn take_gpu_times(&mut self) {
        let Some(timer) = &mut self.timer else { return };
        // A fault of the device is reported by the frame.
        _ = self.gpu.poll(wgpu::PollType::Poll);
        while let Some((number, passes)) = timer.take_finished(&self.gpu) {
            if let Some(frame) = self.frames.iter_mut().rfind(|frame| frame.number == number && !passes.is_empty()) {
                frame.set_passes(passes);
            }
        }
    }

    #[doc(hidden)]
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// For a pause in which no frame was meant to be drawn.
    pub(crate) fn restart_frame(&mut self) {
        if let Some(listener) = &self.listener {
            listener.take();
        }
        self.early_spans.clear();
        (self.frame_start, self.undrawn_input, self.unticked_input) = (Instant::now(), None, None);
    }

    /// The last frame, though it may be waiting for the GPU's times.
    #[cfg(feature = "egui")]
    pub(crate) fn newest_frame(&self) -> Option<&FrameProfile> {
        self.frames.back()
    }

    /// The number of the frame that is being built, or will be next.
    #[cfg(feature = "egui")]
    pub(crate) fn frame_number(&self) -> u64 {
        self.count
    }

    /// A ledger for the next frame, if that needs one.
    pub(crate) fn ledger(&self) -> Option<Ledger> {
        let is_timed = self.timing == Timing::CpuAndGpu;
        (is_timed || !self.hidden.is_empty()).then(|| Ledger::new(self.hidden.clone(), is_timed))
    }

    /// The timer, if the GPU's work in this frame is to be timed. A frame that began without a ledger is not.
    pub(crate) fn timer(&mut self, is_timed: bool) -> Option<&mut Timer> {
        self.timer.as_mut().filter(|timer| is_timed && timer.has_room())
    }

    /// Call it after the last pass of a frame that was timed.
    pub(crate) fn resolve_timestamps(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(timer) = &mut self.timer {
            timer.resolve(encoder, self.count);
        }
    }

    /// Call it once the last frame is known to have been submitted.
    pub(crate) fn note_submission(&mut self) {
        if let Some(timer) = &mut self.timer {
            timer.start_read_back();
        }
    }

    pub(crate) fn end_frame(&mut self, stats: Stats, ledger: Option<Ledger>) {
        let number = self.count;
        (self.count, self.stats) = (number + 1, stats);
        let Some(listener) = &self.listener else { return };
        let (mut cpu, now) = (listener.take(), Instant::now());
        cpu.splice(..0, self.early_spans.drain(..));
        let start = std::mem::replace(&mut self.frame_start, now);
        let mut frame = FrameProfile::new(number, start, now - start, cpu, stats);
        frame.events = listener.take_events();
        if let Some(ledger) = ledger.filter(|ledger| ledger.is_timed) {
            (frame.layers, frame.draws) = (ledger.layers, ledger.draws);
        }
        self.frames.push_back(frame);
        self.take_gpu_times();
        // The second bound is for a GPU that never answers.
        let surplus = self.frames().len().saturating_sub(HISTORY).max(self.frames.len().saturating_sub(2 * HISTORY));
        for _ in 0..surplus {
            self.retire_oldest();
        }
    }

    /// Drops the oldest frame, unless it is the worst of its second.
    fn retire_oldest(&mut self) {
        let Some(frame) = self.frames.pop_front() else { return };
        match self.worst.back_mut().filter(|last| frame.start - last.start < Duration::from_secs(1)) {
            Some(last) if frame.time > last.time => *last = frame,
            Some(_) => {}
            None => self.worst.push_back(frame),
        }
        while self.worst.front().is_some_and(|oldest| !self.is_recent(oldest)) {
            self.worst.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_frame_outlasts_the_graph_by_a_minute_in_little_memory() {
        let mut profiler = Profiler::new(&Gpu::noop().unwrap());
        for number in 0..10_000 {
            let time = Duration::from_millis(if number == 100 {
                80
            } else if number == 3000 {
                40
            } else {
                10
            });
            profiler.frames.push_back(FrameProfile::new(
                number,
                profiler.frame_start,
                time,
                Vec::new(),
                Stats::default(),
            ));
            profiler.frame_start += time;
            if profiler.frames.len() > HISTORY {
                profiler.retire_oldest();
            }
            let worst = profiler.worst_frame().unwrap();
            match number {
                100..6000 => assert_eq!(worst.number, 100),
                6200..8900 => assert_eq!(worst.number, 3000),
                9100.. => assert_eq!(worst.time, time),
                _ => {}
            }
            assert!(profiler.worst.len() <= 61);
        }
    }
}
