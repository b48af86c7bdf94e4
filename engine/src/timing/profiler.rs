//! The profiler: a ring of the last frames' spans, GPU times and counters.

use std::collections::VecDeque;
use std::time::Instant;

use fogline_map::spans::Listener;

use super::timer::Timer;
use super::{FrameProfile, Stats};
use crate::gpu::Gpu;

/// How many frames are kept.
pub(crate) const HISTORY: usize = 240;

/// What a [`Profiler`] times. The counters are always kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Timing {
    /// Nothing.
    #[default]
    Off,
    /// Spans on the CPU. The GPU's work stays the same.
    Cpu,
    /// Spans on the CPU, and each kind of layer on the GPU, which takes a render pass for each.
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
    count: u64,
    frame_start: Instant,
    stats: Stats,
}

impl Profiler {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let (timing, listener, timer, frames, count, stats) = Default::default();
        Self { gpu: gpu.clone(), timing, listener, timer, frames, count, frame_start: Instant::now(), stats }
    }

    /// Goes on with the numbers and the settings of one that was on another device.
    pub(crate) fn take_over(&mut self, old: &Self) {
        self.count = old.count;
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
            (self.listener, self.frame_start) = (Some(Listener::new()), Instant::now());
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
            if let Some(frame) = self.frames.iter_mut().rfind(|frame| frame.number == number) {
                frame.gpu = Some(passes);
            }
        }
    }

    #[doc(hidden)]
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// For a pause in which no frame was meant to be drawn.
    pub(crate) fn restart_frame(&mut self) {
        self.listener.iter().for_each(|listener| drop(listener.take()));
        self.frame_start = Instant::now();
    }

    /// The timer, if the GPU's work in this frame is to be timed.
    pub(crate) fn timer(&mut self) -> Option<&mut Timer> {
        self.timer.as_mut().filter(|timer| timer.has_room())
    }

    /// Call it after the frame's last pass.
    pub(crate) fn resolve_timestamps(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let number = self.count;
        if let Some(timer) = self.timer() {
            timer.resolve(encoder, number);
        }
    }

    /// Call it once the last frame is known to have been submitted.
    pub(crate) fn note_submission(&mut self) {
        if let Some(timer) = &mut self.timer {
            timer.start_read_back();
        }
    }

    pub(crate) fn end_frame(&mut self, stats: Stats) {
        let number = self.count;
        (self.count, self.stats) = (number + 1, stats);
        let Some(listener) = &self.listener else { return };
        let (cpu, now) = (listener.take(), Instant::now());
        let start = std::mem::replace(&mut self.frame_start, now);
        self.frames.push_back(FrameProfile { number, start, time: now - start, cpu, gpu: None, stats });
        self.take_gpu_times();
        // The second bound is for a GPU that never answers.
        let surplus = self.frames().len().saturating_sub(HISTORY).max(self.frames.len().saturating_sub(2 * HISTORY));
        self.frames.drain(..surplus);
    }
}
