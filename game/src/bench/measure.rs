use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fogline_engine::{Error, Gpu, Offscreen, Stats};
use serde::Serialize;

use super::{SCREEN, Scene, SceneName};

/// Scenes take turns of this many frames, so that a busy moment of the machine falls on all of them alike.
const TURN: u32 = 10;
/// These upload the map, compile shaders and fill the backdrop, and are not counted.
const WARM_UP: u32 = 8;
const TIMED_FRAMES: usize = 7;

/// The middle and the slow end of some times, in milliseconds.
#[derive(Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The median.
    pub p50: f64,
    /// What 99 in 100 stay within.
    pub p99: f64,
}

impl Spread {
    /// `times` is not empty.
    pub(super) fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let mut times: Vec<Duration> = times.into_iter().collect();
        times.sort();
        let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1].as_nanos() as f64 / 1e6;
        Self { p50: at(50), p99: at(99) }
    }
}

/// What a scene's frame costs. The counters are the highest of any measured frame.
#[derive(Serialize)]
#[non_exhaustive]
pub struct SceneReport {
    /// As on the command line.
    pub name: &'static str,
    /// The engine's time to build, upload and submit.
    pub cpu_ms: Spread,
    /// The same, and waiting for the GPU.
    pub frame_ms: Spread,
    /// The median for each kind of layer, where the adapter has timestamps.
    pub gpu_ms: Option<BTreeMap<&'static str, f64>>,
    /// Draw calls.
    pub draws: u32,
    /// Quads.
    pub instances: u64,
    /// Bytes sent to the GPU.
    pub upload_bytes: u64,
}

struct Sample {
    cpu: Duration,
    frame: Duration,
    stats: Stats,
}

/// Measures `frames` frames of each scene, at least one, with the renderer's own choice of
/// [backdrop](fogline_engine::Renderer::keep_backdrop) unless one is given. `progress` is told the share that is done.
pub fn measure(
    gpu: &Gpu,
    names: &[(SceneName, &'static str)],
    frames: u32,
    keep_backdrop: Option<bool>,
    mut progress: impl FnMut(f32),
) -> Result<Vec<SceneReport>, Error> {
    let frames = frames.max(1);
    let mut runs = Vec::new();
    for &(name, _) in names {
        let (mut screen, mut scene) = (Offscreen::new(gpu), Scene::new(name)?);
        keep_backdrop.into_iter().for_each(|keep| screen.renderer().keep_backdrop(keep));
        (0..WARM_UP).try_for_each(|_| sample(gpu, &mut screen, &mut scene).map(drop))?;
        runs.push((screen, scene, Vec::new()));
    }
    for done in (0..frames).step_by(TURN as usize) {
        progress(done as f32 / frames as f32);
        for (screen, scene, samples) in &mut runs {
            // The first frame of a turn refills the processor's caches.
            sample(gpu, screen, scene)?;
            for _ in 0..TURN.min(frames - done) {
                samples.push(sample(gpu, screen, scene)?);
            }
        }
    }
    let report = |(&(_, name), (screen, scene, samples)): (_, &mut (Offscreen, Scene, Vec<Sample>))| {
        let most = |counter: fn(&Stats) -> u64| samples.iter().map(|sample| counter(&sample.stats)).max().unwrap_or(0);
        Ok(SceneReport {
            name,
            cpu_ms: Spread::of(samples.iter().map(|sample| sample.cpu)),
            frame_ms: Spread::of(samples.iter().map(|sample| sample.frame)),
            gpu_ms: gpu_times(screen, scene)?,
            draws: most(|stats| stats.draws.into()) as u32,
            instances: most(|stats| stats.instances),
            upload_bytes: most(|stats| stats.upload_bytes),
        })
    };
    names.iter().zip(&mut runs).map(report).collect()
}

fn sample(gpu: &Gpu, screen: &mut Offscreen, scene: &mut Scene) -> Result<Sample, Error> {
    scene.step();
    let start = Instant::now();
    let stats = screen.draw(SCREEN, |canvas| scene.draw(canvas))?;
    let cpu = start.elapsed();
    gpu.wait()?;
    Ok(Sample { cpu, frame: start.elapsed(), stats })
}

/// From frames of their own, since a pass for each layer costs more than the usual single one.
fn gpu_times(screen: &mut Offscreen, scene: &mut Scene) -> Result<Option<BTreeMap<&'static str, f64>>, Error> {
    let mut layers = BTreeMap::<_, Vec<Duration>>::new();
    for _ in 0..TIMED_FRAMES {
        scene.step();
        let Some(times) = screen.draw_timed(SCREEN, |canvas| scene.draw(canvas))? else { return Ok(None) };
        times.into_iter().for_each(|(layer, time)| layers.entry(layer).or_default().push(time));
    }
    Ok(Some(layers.into_iter().map(|(layer, times)| (layer, Spread::of(times).p50)).collect()))
}
