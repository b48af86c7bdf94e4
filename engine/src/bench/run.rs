//! Times one subject's frames, on the CPU and the GPU.

use std::collections::BTreeMap;
use std::time::Duration;

use fogline_map::error::Error;
use fogline_map::spans::{self, span};
use glam::UVec2;
use web_time::Instant;

use super::reference::Reference;
use super::report::{Samples, turn_lengths};
use super::{SceneReport, Spread, Subject};
use crate::gpu::Gpu;
use crate::render::Offscreen;
use crate::timing::{FrameProfile, GPU_WAIT, LayerMeans, OVERLAY, Stats, Timing, Trace};

/// These upload the sheets and fill the first pages of tiles. The subject stands still in them, and they are not counted.
const WARM_UP: u32 = 8;
/// Throughput is the mean of up to this many frames, or of fewer if they take this long.
const THROUGHPUT_FRAMES: u32 = 100;
const THROUGHPUT_TIME: Duration = Duration::from_secs(3);

pub(super) struct Run<'a> {
    pub(super) name: String,
    pub(super) screen: Offscreen,
    subject: Box<dyn Subject + 'a>,
    size: UVec2,
    turns: Vec<u32>,
    frames: Vec<Sample>,
    samples: Samples,
    layers: LayerMeans,
    /// The GPU's times for each kind of layer.
    kinds: BTreeMap<&'static str, Vec<Duration>>,
    /// Profiled frames, numbered from the subject's first: the slowest, and one of each turn.
    slowest: Option<FrameProfile>,
    usual: Vec<FrameProfile>,
}

struct Sample {
    cpu: Duration,
    frame: Duration,
    stats: Stats,
}

impl<'a> Run<'a> {
    pub(super) fn new(name: &str, frames: u32, subject: Box<dyn Subject + 'a>, gpu: &Gpu, size: UVec2) -> Self {
        let (name, screen, turns) = (name.into(), Offscreen::new(gpu), turn_lengths(frames).collect());
        let (frames, samples, layers, kinds, slowest, usual) = Default::default();
        Self { name, screen, subject, size, turns, frames, samples, layers, kinds, slowest, usual }
    }

    pub(super) fn turns(&self) -> u32 {
        self.turns.len() as u32
    }

    pub(super) fn warm_up(&mut self) -> Result<(), Error> {
        self.subject.restart()?;
        (0..WARM_UP).try_for_each(|_| self.draw(false).map(drop))
    }

    pub(super) fn take_turn(&mut self, turn: u32, reference: &mut Reference) -> Result<(), Error> {
        let first = self.frames.len();
        let pace = reference.around(|| {
            // This frame refills the processor's caches.
            self.draw(false)?;
            for _ in 0..self.turns[turn as usize] {
                let sample = self.draw(true)?;
                self.frames.push(sample);
            }
            Ok(())
        })?;
        let median = |time: fn(&Sample) -> Duration| Spread::of(self.frames[first..].iter().map(time)).p50;
        self.samples.frame.push(median(|sample| sample.frame), pace.gpu);
        self.samples.cpu.push(median(|sample| sample.cpu), pace.cpu);
        Ok(())
    }

    /// In frames of their own, since a pass for each layer costs more than the usual single one.
    pub(super) fn take_profiled_turn(
        &mut self,
        turn: u32,
        reference: &mut Reference,
        mut trace: Option<&mut Trace>,
    ) -> Result<(), Error> {
        let (mut layers, first) = (LayerMeans::default(), self.turns[..turn as usize].iter().sum::<u32>());
        let pace = reference.around(|| {
            self.screen.renderer().profiler().set_timing(Timing::CpuAndGpu);
            self.draw_profiled(false)?;
            for index in 0..self.turns[turn as usize] {
                let Some(mut frame) = self.draw_profiled(true)? else { continue };
                frame.number = (first + index).into();
                if let Some(trace) = &mut trace {
                    trace.add(&self.name, &frame);
                }
                layers.add(&frame);
                self.keep(frame, index == 0);
            }
            self.screen.renderer().profiler().set_timing(Timing::Off);
            Ok(())
        })?;
        for layer in layers.layers() {
            if let Some(ms) = layer.gpu_ms {
                self.samples.layers.entry(layer.name.to_string()).or_default().push(ms, pace.gpu);
            }
        }
        Ok(())
    }

    fn keep(&mut self, frame: FrameProfile, is_first_of_turn: bool) {
        self.layers.add(&frame);
        let kinds: std::collections::BTreeSet<_> = frame.passes().map(|(_, pass)| pass.name).collect();
        for kind in kinds {
            self.kinds.entry(kind).or_default().extend(frame.gpu_time(kind));
        }
        self.usual.extend(is_first_of_turn.then(|| frame.clone()));
        let own_time = |frame: &FrameProfile| frame.time.saturating_sub(frame.cpu_time(OVERLAY));
        if Some(own_time(&frame)) > self.slowest.as_ref().map(own_time) {
            self.slowest = Some(frame);
        }
    }

    fn draw_profiled(&mut self, steps: bool) -> Result<Option<FrameProfile>, Error> {
        self.screen.renderer().profiler().restart_frame();
        self.draw(steps)?;
        let profiler = self.screen.renderer().profiler();
        profiler.end_wait();
        profiler.collect();
        Ok(profiler.frames().last().cloned())
    }

    fn draw(&mut self, steps: bool) -> Result<Sample, Error> {
        let mut start = Instant::now();
        if steps {
            let _span = span(spans::TICKS);
            self.subject.play();
            start = Instant::now();
            self.screen.renderer().profiler().note_input(Duration::ZERO);
            self.subject.update();
        }
        let stats = self.screen.draw(self.size, |canvas| self.subject.draw(canvas))?;
        let cpu = start.elapsed();
        self.screen.renderer().profiler().note_present();
        if let Some(fault) = self.screen.renderer().shader_fault() {
            return Err(fault.clone().into());
        }
        let _waiting = span(spans::WAITING);
        let _for_the_gpu = span(GPU_WAIT);
        self.screen.renderer().gpu().wait()?;
        Ok(Sample { cpu, frame: start.elapsed(), stats })
    }

    /// The mean milliseconds with two frames in flight, as in a window that has no vsync.
    fn throughput(&mut self) -> Result<f64, Error> {
        self.warm_up()?;
        let gpu = self.screen.renderer().gpu().clone();
        let (start, mut frames, mut last) = (Instant::now(), 0, None);
        while frames < THROUGHPUT_FRAMES.min(self.frames.len() as u32) && start.elapsed() < THROUGHPUT_TIME {
            self.subject.play();
            self.subject.update();
            self.screen.draw(self.size, |canvas| self.subject.draw(canvas))?;
            if let submission_index @ Some(_) = last.replace(gpu.queue.submit([])) {
                gpu.poll(wgpu::PollType::Wait { submission_index, timeout: None })?;
            }
            frames += 1;
        }
        gpu.wait()?;
        Ok(start.elapsed().as_secs_f64() * 1e3 / f64::from(frames))
    }

    pub(super) fn finish(mut self) -> Result<SceneReport, Error> {
        let (in_flight_ms, layers) = (self.throughput()?, self.layers.layers());
        let most =
            |counter: fn(&Stats) -> u64| self.frames.iter().map(|sample| counter(&sample.stats)).max().unwrap_or(0);
        let kinds = self.kinds.into_iter().map(|(kind, times)| (kind.into(), Spread::of(times).p50));
        let worst = self.frames.iter().enumerate().max_by_key(|(_, sample)| sample.frame);
        Ok(SceneReport {
            worst: worst.map(|(number, sample)| (number, sample.cpu)).unwrap_or_default(),
            name: self.name,
            frames: self.frames.len() as u32,
            cpu_ms: Spread::of(self.frames.iter().map(|sample| sample.cpu)),
            frame_ms: Spread::of(self.frames.iter().map(|sample| sample.frame)),
            in_flight_ms,
            gpu_ms: (kinds.len() > 0).then(|| kinds.collect()),
            layers_ms: layers.iter().filter_map(|layer| Some((layer.name.to_string(), layer.gpu_ms?))).collect(),
            layers,
            draws: most(|stats| stats.draws.into()),
            instances: most(|stats| stats.instances),
            upload_bytes: most(|stats| stats.upload_bytes),
            gpu_bytes: most(|stats| stats.gpu_bytes),
            slowest_cause: self.slowest.as_ref().map_or(String::new(), |frame| frame.cause(self.usual.iter())),
            slowest: self.slowest,
            samples: self.samples,
        })
    }
}
