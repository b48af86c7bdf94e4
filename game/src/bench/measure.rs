//! Times the rendering benchmarks' frames on the CPU and the GPU.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use fogline_engine::profile::{FrameTimes, Timing, Trace, span};
use fogline_engine::{Error, Gpu, Offscreen, Stats, wgpu};
use serde::{Deserialize, Serialize};

use super::Scene;

/// Scenes take turns of this many frames, so that a busy moment of the machine falls on all of them alike.
const TURN: u32 = 10;
/// These upload the sheets and fill the first pages of tiles. The scene stands still in them, and they are not counted.
const WARM_UP: u32 = 8;
const TIMED_FRAMES: usize = 7;
/// Throughput is the mean of up to this many frames: a whole cycle of `scroll` and `zoom`, or fewer if they take this long.
const THROUGHPUT_FRAMES: u32 = 100;
const THROUGHPUT_TIME: Duration = Duration::from_secs(3);

/// Percentiles of some times, in milliseconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spread {
    /// The median.
    pub p50: f64,
    /// The 95th percentile.
    #[serde(default)]
    pub p95: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The longest.
    #[serde(default)]
    pub worst: f64,
    /// The interquartile range.
    #[serde(default)]
    pub noise: f64,
}

impl Spread {
    pub(super) fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let times: FrameTimes = times.into_iter().collect();
        let millis = |time: Duration| time.as_nanos() as f64 / 1e6;
        let [p50, p95, p99, worst] = [50, 95, 99, 100].map(|percent| millis(times.percentile(percent)));
        Self { p50, p95, p99, worst, noise: millis(times.percentile(75) - times.percentile(25)) }
    }
}

/// What a scene's frame costs. The counters are the highest of any measured frame.
#[derive(Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneReport {
    /// As on the command line.
    pub name: String,
    /// The engine's time to change the scene, and to build, upload and submit the frame.
    pub cpu_ms: Spread,
    /// The engine's time, and the wait for the GPU.
    pub frame_ms: Spread,
    /// The mean time of a frame when the CPU builds the next while the GPU draws.
    #[serde(default)]
    pub in_flight_ms: f64,
    /// The median for each kind of layer, where the adapter has timestamps.
    pub gpu_ms: Option<BTreeMap<String, f64>>,
    /// Draw calls.
    pub draws: u64,
    /// Quads.
    pub instances: u64,
    /// Bytes sent to the GPU.
    pub upload_bytes: u64,
    /// Bytes held on the GPU.
    #[serde(default)]
    pub gpu_bytes: u64,
}

/// Measures scenes side by side.
pub(crate) struct Bench<'a> {
    pub gpu: &'a Gpu,
    /// Of each scene: at least one.
    pub frames: u32,
    /// Whether tile layers are [cached](fogline_engine::Renderer::keep_backdrop).
    pub keep_backdrop: bool,
    pub shaders: Option<&'a Path>,
    pub trace: Option<&'a mut Trace>,
}

struct Run {
    screen: Offscreen,
    scene: Scene,
    samples: Vec<Sample>,
}

struct Sample {
    cpu: Duration,
    frame: Duration,
    stats: Stats,
}

impl Bench<'_> {
    /// `progress` is told which scene is next, and the share of all that is done.
    pub fn measure(&mut self, scenes: Vec<Scene>, progress: impl Fn(&str, f32)) -> Result<Vec<SceneReport>, Error> {
        let (count, turns) = (scenes.len(), self.frames.div_ceil(TURN) as usize);
        let mut done = (0..).map(|steps| steps as f32 / (count * (turns + 2)) as f32);
        let mut next = |scene: &Scene| progress(scene.name().text(), done.next().unwrap_or(1.0));
        let mut runs = Vec::new();
        for scene in scenes {
            next(&scene);
            let run = runs.push_mut(Run { screen: Offscreen::new(self.gpu), scene, samples: Vec::new() });
            run.screen.renderer().keep_backdrop(self.keep_backdrop);
            self.shaders.into_iter().for_each(|folder| run.screen.renderer().load_shaders(folder));
            (0..WARM_UP).try_for_each(|_| self.sample(run, false).map(drop))?;
        }
        for done in (0..self.frames).step_by(TURN as usize) {
            for run in &mut runs {
                next(&run.scene);
                // This frame refills the processor's caches.
                self.sample(run, false)?;
                self.take_turn(run, TURN.min(self.frames - done))?;
            }
        }
        runs.iter_mut().inspect(|run| next(&run.scene)).map(|run| self.report(run)).collect()
    }

    fn take_turn(&mut self, run: &mut Run, frames: u32) -> Result<(), Error> {
        run.screen.renderer().profiler().set_timing(if self.trace.is_some() { Timing::CpuAndGpu } else { Timing::Off });
        for _ in 0..frames {
            let sample = self.sample(run, true)?;
            run.samples.push(sample);
        }
        let profiler = run.screen.renderer().profiler();
        profiler.set_timing(Timing::Off);
        if let Some(trace) = &mut self.trace {
            profiler.frames().for_each(|frame| trace.add(run.scene.name().text(), frame));
        }
        Ok(())
    }

    fn sample(&self, run: &mut Run, steps: bool) -> Result<Sample, Error> {
        let mut start = Instant::now();
        if steps {
            let _span = span("ticks");
            run.scene.play();
            start = Instant::now();
            run.scene.apply();
        }
        let stats = run.screen.draw(run.scene.size(), |canvas| run.scene.draw(canvas))?;
        let cpu = start.elapsed();
        if let Some(fault) = run.screen.renderer().shader_fault() {
            return Err(fault.clone().into());
        }
        let _span = span("waiting");
        self.gpu.wait()?;
        Ok(Sample { cpu, frame: start.elapsed(), stats })
    }

    fn report(&self, run: &mut Run) -> Result<SceneReport, Error> {
        let (gpu_ms, in_flight_ms) = (self.gpu_times(run)?, self.throughput(run)?);
        let most =
            |counter: fn(&Stats) -> u64| run.samples.iter().map(|sample| counter(&sample.stats)).max().unwrap_or(0);
        Ok(SceneReport {
            name: run.scene.name().text().into(),
            cpu_ms: Spread::of(run.samples.iter().map(|sample| sample.cpu)),
            frame_ms: Spread::of(run.samples.iter().map(|sample| sample.frame)),
            in_flight_ms,
            gpu_ms,
            draws: most(|stats| stats.draws.into()),
            instances: most(|stats| stats.instances),
            upload_bytes: most(|stats| stats.upload_bytes),
            gpu_bytes: most(|stats| stats.gpu_bytes),
        })
    }

    /// With two frames in flight, as in a window that has no vsync.
    fn throughput(&self, run: &mut Run) -> Result<f64, Error> {
        let (start, mut frames, mut last) = (Instant::now(), 0, None);
        while frames < self.frames.min(THROUGHPUT_FRAMES) && start.elapsed() < THROUGHPUT_TIME {
            run.scene.step();
            run.screen.draw(run.scene.size(), |canvas| run.scene.draw(canvas))?;
            if let submission_index @ Some(_) = last.replace(self.gpu.queue.submit([])) {
                let waited = self.gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
                waited.map_err(|error| Error::Gpu(error.to_string()))?;
            }
            frames += 1;
        }
        self.gpu.wait()?;
        Ok(start.elapsed().as_secs_f64() * 1e3 / f64::from(frames))
    }

    /// From frames of their own, since a pass for each layer costs more than the usual single one.
    fn gpu_times(&self, run: &mut Run) -> Result<Option<BTreeMap<String, f64>>, Error> {
        if !run.screen.renderer().profiler().has_timestamps() {
            return Ok(None);
        }
        run.screen.renderer().profiler().set_timing(Timing::CpuAndGpu);
        for _ in 0..TIMED_FRAMES {
            self.sample(run, true)?;
        }
        let profiler = run.screen.renderer().profiler();
        profiler.set_timing(Timing::Off);
        let layers = profiler.frames().flat_map(|frame| frame.gpu.iter().flatten()).map(|pass| pass.name);
        let median = |layer| Spread::of(profiler.frames().filter_map(|frame| frame.gpu_time(layer))).p50;
        Ok(Some(layers.map(|layer| (layer.into(), median(layer))).collect()))
    }
}
