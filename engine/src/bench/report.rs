//! A benchmark's figures, and their JSON.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use fogline_map::files::{self, FileError};
use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::reference::cpu_pace;
use crate::timing::{FrameProfile, FrameTimes, LayerCost};

const FORMAT_VERSION: u32 = 1;
/// A turn has at least so many frames, unless there is only one.
pub(super) const SHORTEST_TURN: u32 = 5;
pub(super) const MOST_TURNS: u32 = 40;

/// What a [`Bench`](super::Bench) has measured.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "what `fogline bench --json` prints")]
#[non_exhaustive]
pub struct Report {
    #[serde(default)]
    version: u32,
    /// The adapter's name.
    pub adapter: String,
    /// The map that the scenes were drawn over, if that was chosen.
    #[serde(default)]
    pub map: Option<String>,
    /// The picture's width and height.
    #[serde(default = "first_size")]
    pub size: [u32; 2],
    /// The zoom that the scenes were drawn at: 1 unless it was chosen.
    #[serde(default = "usual_zoom")]
    pub zoom: f32,
    #[serde(default)]
    pub(super) has_no_backdrop: bool,
    #[serde(default)]
    pub(super) hidden: Vec<String>,
    /// The figures of each subject, in the order that they were added.
    pub scenes: Vec<SceneReport>,
    /// Those of work that draws nothing.
    #[serde(default)]
    pub logic: Vec<LogicReport>,
}

/// The only one that 0.1.0 had.
fn first_size() -> [u32; 2] {
    [1920, 1080]
}

fn usual_zoom() -> f32 {
    1.0
}

impl Report {
    pub(super) fn new(adapter: String, size: UVec2) -> Self {
        let (size, zoom) = (size.into(), usual_zoom());
        let (map, has_no_backdrop, hidden, scenes, logic) = Default::default();
        Self { version: FORMAT_VERSION, adapter, map, size, zoom, has_no_backdrop, hidden, scenes, logic }
    }

    /// Reads one that was saved as JSON.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let report: Self = files::json(path, &files::text(path, &files::read(path)?)?)?;
        match report.version {
            ..=FORMAT_VERSION => Ok(report),
            version => Err(FileError::new(path, format_args!("version {version} is from a later Fogline"))),
        }
    }

    /// Writes it as JSON.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        files::write_json(path.as_ref(), self)
    }

    pub(super) fn picture(&self) -> String {
        let zoom = if self.zoom == usual_zoom() { String::new() } else { format!(" at zoom {}", self.zoom) };
        let backdrop = if self.has_no_backdrop { " with no backdrop" } else { "" };
        let hidden =
            if self.hidden.is_empty() { String::new() } else { format!(" without {}", self.hidden.join(", ")) };
        format!("{}×{}{zoom}{backdrop}{hidden}", self.size[0], self.size[1])
    }
}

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
    /// The percentiles of these times.
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let times: FrameTimes = times.into_iter().collect();
        let millis = |time: Duration| time.as_nanos() as f64 / 1e6;
        let [p50, p95, p99, worst] = [50, 95, 99, 100].map(|percent| millis(times.percentile(percent)));
        Self { p50, p95, p99, worst, noise: millis(times.percentile(75) - times.percentile(25)) }
    }
}

/// What a subject's frame costs. The counters are the highest of any measured frame.
#[derive(Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneReport {
    /// The name that it was added under.
    pub name: String,
    /// How many frames were measured.
    #[serde(default)]
    pub frames: u32,
    /// The engine's time to change the scene, and to build, upload and submit the frame. For a game, its ticks too.
    pub cpu_ms: Spread,
    /// That time, and the wait for the GPU.
    pub frame_ms: Spread,
    /// The mean time of a frame when the CPU builds the next while the GPU draws.
    #[serde(default)]
    pub in_flight_ms: f64,
    /// The median for each kind of layer, where the adapter has timestamps.
    pub gpu_ms: Option<BTreeMap<String, f64>>,
    /// The GPU's mean time for each named layer. It is empty without timestamps.
    #[serde(default)]
    pub layers_ms: BTreeMap<String, f64>,
    /// All the means of each named layer, from the back.
    #[serde(default)]
    pub layers: Vec<LayerCost>,
    /// Draw calls.
    pub draws: u64,
    /// Quads.
    pub instances: u64,
    /// Bytes sent to the GPU.
    pub upload_bytes: u64,
    /// Bytes held on the GPU.
    #[serde(default)]
    pub gpu_bytes: u64,
    /// The slowest of the frames that were profiled. It is not saved.
    #[serde(skip)]
    pub slowest: Option<FrameProfile>,
    /// [Why](FrameProfile::cause) that was.
    #[serde(default)]
    pub slowest_cause: String,
    /// The number of the frame that took the worst of `frame_ms`, and its time on the CPU.
    #[serde(skip)]
    pub(super) worst: (usize, Duration),
    #[serde(default)]
    pub(super) samples: Samples,
}

/// What a piece of a game's rules costs.
#[derive(Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogicReport {
    /// A word for it.
    pub name: String,
    /// What was timed.
    pub work: String,
    /// The time for one.
    pub ms: Spread,
    #[serde(default)]
    pub(super) samples: Series,
}

impl LogicReport {
    /// Calls `once` so many times. It does the work, and returns how long that took.
    pub fn measure(name: &str, work: String, count: u32, mut once: impl FnMut() -> Duration) -> Self {
        let (mut times, mut samples) = (Vec::new(), Series::default());
        for length in turn_lengths(count) {
            let before = cpu_pace();
            let turn: Vec<_> = (0..length).map(|_| once()).collect();
            times.extend(&turn);
            samples.push(Spread::of(turn).p50, before.midpoint(cpu_pace()));
        }
        Self { name: name.into(), work, ms: Spread::of(times), samples }
    }
}

/// Frames that follow each other are alike, so a comparison takes each turn as one sample.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Samples {
    pub(super) frame: Series,
    pub(super) cpu: Series,
    pub(super) layers: BTreeMap<String, Series>,
}

/// For each turn, its milliseconds and those of the reference work around it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Series(pub(super) Vec<[f32; 2]>);

impl Series {
    pub(super) fn push(&mut self, ms: f64, reference_ms: f64) {
        self.0.push([ms as f32, reference_ms as f32]);
    }
}

/// Shares out `frames` among turns.
pub(super) fn turn_lengths(frames: u32) -> impl Iterator<Item = u32> {
    let turns = (frames / SHORTEST_TURN).clamp(1, MOST_TURNS);
    (0..turns).map(move |turn| frames / turns + u32::from(turn < frames % turns))
}
