//! What `fogline bench` prints: a table, JSON, and the changes since an earlier run.

use std::io::{self, Write};
use std::path::Path;

use fogline_engine::Printable;
use fogline_engine::files::{self, FileError};
use serde::{Deserialize, Serialize};

use super::{LogicReport, SCREEN, SceneReport, Setup, Spread};

const FORMAT_VERSION: u32 = 1;
/// Two runs of one program differ by more than the frames within a run do. A change under this share is not reported.
const LEAST_CHANGE: f64 = 0.15;
/// A change under this many milliseconds is not reported.
const LEAST_MILLISECONDS: f64 = 0.05;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "what `fogline bench --json` prints")]
pub(crate) struct Report {
    #[serde(default)]
    version: u32,
    adapter: String,
    /// The user's own map, if the scenes were drawn over that.
    #[serde(default)]
    map: Option<String>,
    #[serde(default)]
    frames: u32,
    #[serde(default = "usual_size")]
    size: [u32; 2],
    #[serde(default = "usual_zoom")]
    zoom: f32,
    pub scenes: Vec<SceneReport>,
    #[serde(default)]
    pub logic: Vec<LogicReport>,
}

fn usual_size() -> [u32; 2] {
    SCREEN.into()
}

fn usual_zoom() -> f32 {
    Setup::default().zoom
}

impl Report {
    pub fn new(adapter: String, map: Option<&Path>, frames: u32, setup: &Setup) -> Self {
        let (size, zoom) = (setup.size.into(), setup.zoom);
        let map = map.map(|map| map.display().to_string());
        Self { version: FORMAT_VERSION, adapter, map, frames, size, zoom, scenes: Vec::new(), logic: Vec::new() }
    }

    pub fn load(path: &Path) -> Result<Self, FileError> {
        let report: Self = files::json(path, &files::text(path, &files::read(path)?)?)?;
        match report.version {
            ..=FORMAT_VERSION => Ok(report),
            version => Err(FileError::new(path, format_args!("version {version} is from a later Fogline"))),
        }
    }

    fn picture(&self) -> String {
        let zoom = if self.zoom == usual_zoom() { String::new() } else { format!(" at zoom {}", self.zoom) };
        format!("{}×{}{zoom}", self.size[0], self.size[1])
    }

    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}, {}. Times in ms: median / p99.", self.adapter, self.picture())?;
        let floor = self.scenes.iter().find(|scene| scene.name == "floor").map(|floor| floor.frame_ms.p50);
        let pair = |spread: Spread, places: usize| format!("{:.places$} / {:.places$}", spread.p50, spread.p99);
        let mut row = |[name, frame, ratio, worst, in_flight, cpu, draws, instances, bytes, gpu]: [&str; 10]| {
            writeln!(
                out,
                "{name:12} {frame:>17} {ratio:>8} {worst:>6} {in_flight:>9} {cpu:>13} {draws:>6} {instances:>10} {bytes:>9}  {gpu}"
            )
        };
        if !self.scenes.is_empty() {
            row(["scene", "frame", "× floor", "worst", "in flight", "cpu", "draws", "instances", "uploaded", "gpu"])?;
        }
        for scene in &self.scenes {
            let (frame, cpu) = (scene.frame_ms, scene.cpu_ms);
            let ratio = floor.map_or("-".into(), |floor| format!("{:.2}", frame.p50 / floor));
            let worst = format!("{:.1}×", frame.worst / frame.p50);
            let in_flight = format!("{:.2}", scene.in_flight_ms);
            let layers = scene.gpu_ms.iter().flatten().map(|(layer, ms)| format!("{layer} {ms:.2}"));
            let gpu = layers.reduce(|all, one| format!("{all}, {one}")).unwrap_or("no timestamps".into());
            let [draws, instances, bytes] =
                [scene.draws, scene.instances, scene.upload_bytes].map(|count| count.to_string());
            row([
                &scene.name,
                &pair(frame, 2),
                &ratio,
                &worst,
                &in_flight,
                &pair(cpu, 2),
                &draws,
                &instances,
                &bytes,
                &gpu,
            ])?;
        }
        self.logic
            .iter()
            .try_for_each(|logic| writeln!(out, "{:12} {:>17}  {}", logic.name, pair(logic.ms, 3), logic.work))
    }

    /// Writes what differs from `old` by more than the noise.
    pub fn write_changes(&self, old: &Self, out: &mut impl Write) -> io::Result<()> {
        if old.adapter != self.adapter {
            writeln!(out, "The earlier run was on another adapter: {}.", Printable(&old.adapter))?;
        }
        if old.map != self.map {
            let map = Printable(old.map.as_deref().unwrap_or("the generated one"));
            writeln!(out, "The earlier run was over another map: {map}.")?;
        }
        if old.picture() != self.picture() {
            writeln!(out, "The earlier run drew another picture: {}.", old.picture())?;
        }
        if old.frames != self.frames {
            writeln!(out, "The earlier run had another number of frames, so its counters are not compared.")?;
        }
        let mut changes = Vec::new();
        let mut new_names = Vec::new();
        for now in &self.scenes {
            let Some(before) = old.scenes.iter().find(|scene| scene.name == now.name) else {
                new_names.push(&now.name[..]);
                continue;
            };
            changes.extend(time_change(&now.name, "frame", before.frame_ms, now.frame_ms));
            changes.extend(time_change(&now.name, "cpu", before.cpu_ms, now.cpu_ms));
            let counters = |scene: &SceneReport| [scene.draws, scene.instances, scene.upload_bytes, scene.gpu_bytes];
            let pairs = counters(before).into_iter().zip(counters(now));
            for (what, (before, after)) in ["draws", "instances", "uploaded", "GPU memory"].into_iter().zip(pairs) {
                if before != after && old.frames == self.frames {
                    changes.push(format!("{:12} {what:10} {before:>10} → {after}", now.name));
                }
            }
        }
        for now in &self.logic {
            match old.logic.iter().find(|logic| logic.name == now.name) {
                Some(before) => changes.extend(time_change(&now.name, "time", before.ms, now.ms)),
                None => new_names.push(&now.name),
            }
        }
        if !new_names.is_empty() {
            writeln!(out, "Not in the earlier run: {}.", new_names.join(", "))?;
        }
        if !changes.is_empty() {
            writeln!(out, "Changed beyond the noise:")?;
        } else if new_names.len() < self.scenes.len() + self.logic.len() {
            writeln!(out, "Nothing changed beyond the noise.")?;
        }
        changes.iter().try_for_each(|change| writeln!(out, "{change}"))
    }
}

fn time_change(name: &str, what: &str, before: Spread, after: Spread) -> Option<String> {
    let [low, high] = [before.p50.min(after.p50), before.p50.max(after.p50)];
    let noise = (before.noise + after.noise).max(LEAST_CHANGE * low).max(LEAST_MILLISECONDS);
    let verdict = if after.p50 > before.p50 { "slower" } else { "faster" };
    (high - low > noise).then(|| {
        format!("{name:12} {what:10} {:>10.2} → {:.2} ms, {:.2}× {verdict}", before.p50, after.p50, high / low)
    })
}
