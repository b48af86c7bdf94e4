//! `fogline bench`: runs the benchmarks or the soak test, and prints the report.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use fogline_engine::bench::{Bench, LogicReport, Report, SceneReport};
use fogline_engine::files::{FileError, Inputs};
use fogline_engine::glam::UVec2;
use fogline_engine::profile::Trace;
use fogline_engine::{Gpu, Speaker, TICKS_PER_SECOND, tell};

use super::progress::Progress;
use crate::bench::{self, Scene, SceneName, Setup};
use crate::games::{self, Shell};
use crate::maps::{Maps, print_warnings};
use crate::save::Scenario;

type Measure = fn() -> LogicReport;

const LOGIC: [(Measure, &str); 5] = [
    (bench::routes, "routes"),
    (bench::simulation, "simulation"),
    (bench::orders, "orders"),
    (bench::great_battle, "great-battle"),
    (bench::collisions, "collisions"),
];

const SOAK: &str = "soak";
const ZOOM_SWEEP: &str = "sweep";
const REPLAY: &str = "replay";
const USUAL_FRAMES: u32 = 100;
const MOST_FRAMES: u32 = 1_000_000;
/// The zooms of a sweep, beside that of `tiles`. A frame costs most just above a power of two.
const SWEEP: [f32; 9] = [0.07, 0.13, 0.19, 0.26, 0.37, 0.51, 0.75, 1.37, 3.0];

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure [default: all but sweep and soak]
    #[arg(value_name = "SCENE", value_parser = names())]
    scenes: Vec<String>,
    /// Print one JSON object, not a table
    #[arg(long)]
    json: bool,
    /// Also print each scene's layers, slowest frame and input latency, as for a single scene
    #[arg(long)]
    details: bool,
    /// How many frames of each scene to measure [default: 100, or all of a recording]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_FRAMES)))]
    frames: Option<u32>,
    /// Say which scenes hold N frames a second at p99, and exit with 1 if any does not
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    hz: Option<u32>,
    /// Measure a recorded game, with its interface, at --hz or else 60 frames a second
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Leave out the layer of this name, to see the difference
    #[arg(long, value_name = "LAYER")]
    hide: Vec<String>,
    /// How long `soak` plays at random. The map and the window's size change every 1,000 ticks
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    size: UVec2,
    /// The zoom of the map, in the scenes that have a fixed one [default: 1]
    #[arg(long, value_name = "Z", value_parser = zoom)]
    zoom: Option<f32>,
    /// Keep composited tile layers in textures between frames
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set)]
    backdrop: bool,
    /// Draw the scenes over this Tiled map or world, not the generated map. With no scene and no --zoom, also sweep the zooms
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Say what changed beyond the noise since a run that was saved from --json
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// Measure the engine alone, on a backend that draws nothing and needs no adapter
    #[arg(long)]
    noop: bool,
    /// Write the frames' CPU and GPU spans as a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Draw with the WGSL files in this folder, and with the built-in ones for any that it lacks
    #[arg(long, value_name = "DIR")]
    shaders: Option<PathBuf>,
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(UVec2::from).ok_or("it must be a width and a height in pixels, such as 3840x2160".into())
}

fn zoom(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|zoom| (0.001..=1000.0).contains(zoom))
        .ok_or("it must be a number from 0.001 to 1000".into())
}

fn names() -> PossibleValuesParser {
    let scenes = SceneName::ALL.map(|(_, name)| name);
    scenes.into_iter().chain(LOGIC.map(|(_, name)| name)).chain([ZOOM_SWEEP, SOAK]).into()
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.is_named(SOAK) {
        return soak(arguments);
    }
    // All that can be refused comes before the long wait.
    let names = arguments.scene_names()?;
    ensure!(arguments.hz.is_none() || !names.is_empty() || arguments.replay.is_some(), "--hz needs a scene that draws");
    let ((old, maps, replay), mut inputs) = Inputs::read_by(|| {
        let old = arguments.compare.as_deref().map(Report::load).transpose()?;
        let maps = arguments.map.as_deref().map(|path| Maps::load(path, &mut Default::default()).map(Rc::new));
        anyhow::Ok((old, maps.transpose()?, arguments.replay.as_deref().map(Recording::read).transpose()?))
    })?;
    arguments.profile.iter().try_for_each(|path| inputs.claim_output(path))?;
    super::window::refuse_shader(arguments.profile.as_deref(), arguments.shaders.as_deref())?;
    print_warnings(maps.iter().flat_map(|maps| maps.warnings()));
    let gpu = arguments.gpu()?;
    let mut trace = arguments.profile.as_ref().map(|path| Trace::create(path, &gpu.describe())).transpose()?;

    let mut progress = Progress::new();
    let mut bench = Bench::new(&gpu, arguments.size);
    (bench.keep_backdrop, bench.trace) = (arguments.backdrop, trace.as_mut());
    (bench.shaders, bench.hidden) = (arguments.shaders.clone(), arguments.hide.clone());
    let setup = Setup { size: arguments.size, zoom: arguments.zoom.unwrap_or(1.0), maps };
    let frames = arguments.frames.unwrap_or(USUAL_FRAMES);
    for name in names {
        progress.show(&format!("building {}", name.text()));
        bench.add(name.text(), frames, Scene::with(name, setup.clone())?);
    }
    for zoom in SWEEP.into_iter().filter(|_| arguments.sweeps()) {
        bench.add(&swept_name(zoom), frames, Scene::with(SceneName::Tiles, Setup { zoom, ..setup.clone() })?);
    }
    if let Some(replay) = replay {
        replay.add_to(&mut bench, arguments);
    }
    let mut report = bench.run(|name, done| progress.show_share(name, done))?;
    (report.map, report.zoom) = (arguments.map.as_ref().map(|map| map.display().to_string()), setup.zoom);
    for (measure, name) in LOGIC {
        if arguments.is_named(name) || arguments.wants_all() && arguments.map.is_none() {
            progress.show(&format!("measuring {name}"));
            report.logic.push(measure());
        }
    }
    drop(progress);
    if trace.as_ref().is_some_and(Trace::is_full) {
        tell!("warning: {}", Trace::FULL);
    }
    let written = trace.map_or(Ok(()), Trace::finish);
    let holds_rate = print(&report, old.as_ref(), arguments)?;
    written?;
    ensure!(holds_rate, super::Reported("the frame rate is not held".into()));
    Ok(())
}

fn swept_name(zoom: f32) -> String {
    format!("tiles@{zoom}")
}

/// Returns whether every scene holds `--hz`.
fn print(report: &Report, old: Option<&Report>, arguments: &Arguments) -> Result<bool> {
    let zooms = SWEEP.map(|zoom| (swept_name(zoom), zoom)).into_iter().chain([(SceneName::Tiles.text().into(), 1.0)]);
    let swept = zooms.filter_map(|(name, zoom)| Some((report.scenes.iter().find(|scene| scene.name == name)?, zoom)));
    let worst = swept.max_by(|(a, _), (b, _)| a.frame_ms.p50.total_cmp(&b.frame_ms.p50)).filter(|_| arguments.sweeps());
    let but_floor = || report.scenes.iter().filter(|scene| scene.name != SceneName::Floor.text());
    let is_detailed = |scene: &&SceneReport| {
        arguments.details
            || !arguments.json
                && (but_floor().map(|own| &own.name).eq([&scene.name])
                    || worst.is_some_and(|(own, _)| own.name == scene.name))
    };
    let mut parts: Vec<String> = report.scenes.iter().filter(is_detailed).map(SceneReport::details).collect();
    if let Some((scene, zoom)) = worst {
        parts.push(format!(
            "The worst zoom is {zoom}, with {:.2} ms, and {:.2} at p99.\n",
            scene.frame_ms.p50, scene.frame_ms.p99
        ));
    }
    let (verdict, holds_rate) = arguments.hz.map(|hz| report.at_rate(hz)).unzip();
    parts.extend(verdict.into_iter().chain(old.map(|old| report.changes_since(old))));
    for name in &arguments.hide {
        if !report
            .scenes
            .iter()
            .flat_map(|scene| &scene.layers)
            .any(|layer| *layer.name == **name && layer.members.is_empty())
        {
            tell!("warning: --hide {name}: no scene has a layer of that name. --details lists them");
        }
    }
    if arguments.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(report)?)?;
        // Standard output stays one JSON object.
        _ = write!(io::stderr(), "{}", parts.join("\n"));
    } else {
        parts.insert(0, report.table());
        write!(io::stdout(), "{}", parts.join("\n"))?;
    }
    Ok(holds_rate.unwrap_or(true))
}

/// A recorded game that is known to start.
struct Recording {
    path: PathBuf,
    setup: games::Setup,
    ticks: u64,
    first: Option<Shell>,
    /// For any save that a quest makes, which must not displace the player's.
    _saves: tempfile::TempDir,
}

impl Recording {
    fn read(path: &Path) -> Result<Self> {
        let scenario = Scenario::read(path)?;
        let saves = tempfile::tempdir().map_err(|error| FileError::unwritable(std::env::temp_dir(), error))?;
        let (ticks, save_dir) = (scenario.ticks, Some(saves.path().into()));
        let setup = games::Setup { save_dir, ..games::Setup::of_scenario(scenario) };
        let first = Some(Shell::new(setup.clone(), Speaker::silent)?);
        Ok(Self { path: path.into(), setup, ticks, first, _saves: saves })
    }

    fn add_to(mut self, bench: &mut Bench, arguments: &Arguments) {
        // Under 8 frames a second, the loop drops ticks.
        let hz = arguments.hz.unwrap_or(TICKS_PER_SECOND).max(8);
        // The last tick would hand the game over to a player.
        let all = self.ticks.saturating_sub(1).saturating_mul(hz.into()) / u64::from(TICKS_PER_SECOND);
        let frames = all.min(arguments.frames.unwrap_or(MOST_FRAMES).into()) as u32;
        bench.add_game(REPLAY, hz, frames, move || Ok(self.start()?));
    }

    fn start(&mut self) -> Result<Shell, FileError> {
        let shell = self.first.take().map_or_else(|| Shell::new(self.setup.clone(), Speaker::silent), Ok);
        shell.map_err(|error| FileError::new(&self.path, error))
    }
}

fn soak(arguments: &Arguments) -> Result<()> {
    let others = [&arguments.map, &arguments.compare, &arguments.profile, &arguments.shaders, &arguments.replay];
    let has_others = others.iter().any(|path| path.is_some()) || arguments.hz.is_some() || !arguments.hide.is_empty();
    ensure!(arguments.scenes.len() == 1 && !has_others, "`soak` runs alone, and takes only --ticks, --noop and --json");
    let mut progress = Progress::new();
    let report = bench::soak(&arguments.gpu()?, arguments.ticks, |done| progress.show_share(SOAK, done))?;
    drop(progress);
    match arguments.json {
        true => writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?,
        false => report.write_table(&mut io::stdout())?,
    }
    report.require_flat()
}

impl Arguments {
    fn is_named(&self, name: &str) -> bool {
        self.scenes.iter().any(|given| given == name)
    }

    fn wants_all(&self) -> bool {
        self.scenes.is_empty() && self.replay.is_none()
    }

    fn sweeps(&self) -> bool {
        self.is_named(ZOOM_SWEEP) || self.wants_all() && self.map.is_some() && self.zoom.is_none()
    }

    fn scene_names(&self) -> Result<Vec<SceneName>> {
        let mut names = Vec::new();
        for (name, text) in SceneName::ALL {
            let is_swept = self.sweeps() && matches!(name, SceneName::Floor | SceneName::Tiles);
            match (self.is_named(text) || is_swept, self.map.is_some() && !name.suits_any_map()) {
                (true, true) => bail!("--map: the scene `{text}` needs the generated map"),
                (is_named, false) if is_named || self.wants_all() => names.push(name),
                _ => {}
            }
        }
        ensure!(
            self.map.is_none() || self.replay.is_none() || !names.is_empty(),
            "--map: a recording names its own map"
        );
        ensure!(
            self.zoom.is_none() || self.replay.is_none() || !names.is_empty(),
            "--zoom: a recorded game has its own camera"
        );
        ensure!(self.zoom.is_none() || !self.sweeps(), "--zoom: `sweep` goes through its own zooms");
        Ok(names)
    }

    fn gpu(&self) -> Result<Gpu> {
        Ok(if self.noop { Gpu::noop() } else { Gpu::headless() }?)
    }
}
