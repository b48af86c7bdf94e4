//! `fogline bench`: runs the benchmarks or the soak test, and prints the report.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;
use fogline_engine::files::Inputs;
use fogline_engine::glam::UVec2;
use fogline_engine::profile::Trace;
use fogline_engine::{Gpu, tell};

use crate::bench::{self, Bench, LogicReport, Report, Scene, SceneName, Setup};
use crate::maps::{Maps, print_warnings};

type Measure = fn() -> LogicReport;

const LOGIC: [(Measure, &str); 3] =
    [(bench::routes, "routes"), (bench::simulation, "simulation"), (bench::collisions, "collisions")];

const SOAK: &str = "soak";

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure [default: all but soak]
    #[arg(value_name = "SCENE", value_parser = names())]
    scenes: Vec<String>,
    /// Print one JSON object, not a table
    #[arg(long)]
    json: bool,
    /// How many frames of each scene to measure
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// How long `soak` plays at random. The map and the window's size change every 1,000 ticks
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    size: UVec2,
    /// The zoom of the map, in the scenes that have a fixed one
    #[arg(long, value_name = "Z", default_value_t = 1.0, value_parser = zoom)]
    zoom: f32,
    /// Keep composited tile layers in textures between frames
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set)]
    backdrop: bool,
    /// Draw the scenes over this Tiled map or world, not the generated map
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
    scenes.into_iter().chain(LOGIC.map(|(_, name)| name)).chain([SOAK]).into()
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let is_named = |name: &str| arguments.scenes.iter().any(|given| given == name);
    if is_named(SOAK) {
        return soak(arguments);
    }
    let is_own_map = arguments.map.is_some();
    let mut names = Vec::new();
    for (name, text) in SceneName::ALL {
        match (is_named(text), is_own_map && !name.suits_any_map()) {
            (true, true) => bail!("--map: the scene `{text}` needs the generated map"),
            (is_named, false) if is_named || arguments.scenes.is_empty() => names.push(name),
            _ => {}
        }
    }
    // All that can be refused comes before the long wait.
    let ((old, maps), mut inputs) = Inputs::read_by(|| {
        let old = arguments.compare.as_deref().map(Report::load).transpose()?;
        let maps = arguments.map.as_deref().map(|path| Maps::load(path, &mut Default::default()).map(Rc::new));
        anyhow::Ok((old, maps.transpose()?))
    })?;
    arguments.profile.iter().try_for_each(|path| inputs.claim_output(path))?;
    super::window::refuse_shader(arguments.profile.as_deref(), arguments.shaders.as_deref())?;
    print_warnings(maps.iter().flat_map(|maps| maps.warnings()));
    let gpu = arguments.gpu()?;
    let mut trace = arguments.profile.as_ref().map(|path| Trace::create(path, &gpu.describe())).transpose()?;

    let setup = Setup { size: arguments.size, zoom: arguments.zoom, maps };
    let mut report = Report::new(gpu.describe(), arguments.map.as_deref(), arguments.frames, &setup);
    let status = Status;
    let scenes = names.into_iter().inspect(|name| status.show(format_args!("building {}", name.text())));
    let scenes = scenes.map(|name| Scene::with(name, setup.clone())).collect::<Result<_, _>>()?;
    let (frames, keep_backdrop, shaders) = (arguments.frames, arguments.backdrop, arguments.shaders.as_deref());
    let mut bench = Bench { gpu: &gpu, frames, keep_backdrop, shaders, trace: trace.as_mut() };
    report.scenes = bench.measure(scenes, |name, done| status.show_bar(name, done))?;
    for (measure, name) in LOGIC {
        if is_named(name) || arguments.scenes.is_empty() && !is_own_map {
            status.show(format_args!("measuring {name}"));
            report.logic.push(measure());
        }
    }
    drop(status);
    if trace.as_ref().is_some_and(Trace::is_full) {
        tell!("warning: {}", Trace::FULL);
    }
    let written = trace.map_or(Ok(()), Trace::finish);

    let mut out = io::stdout().lock();
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string(&report)?)?;
        // Standard output stays one JSON object.
        old.iter().try_for_each(|old| report.write_changes(old, &mut io::stderr()))?;
    } else {
        report.write_table(&mut out)?;
        old.iter().try_for_each(|old| writeln!(out).and_then(|()| report.write_changes(old, &mut out)))?;
    }
    Ok(written?)
}

fn soak(arguments: &Arguments) -> Result<()> {
    let others = [&arguments.map, &arguments.compare, &arguments.profile, &arguments.shaders];
    if arguments.scenes.len() > 1 || others.iter().any(|path| path.is_some()) {
        bail!("`soak` runs alone, and takes only --ticks, --noop and --json");
    }
    let status = Status;
    let report = bench::soak(&arguments.gpu()?, arguments.ticks, |done| status.show_bar(SOAK, done))?;
    drop(status);
    match arguments.json {
        true => writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?,
        false => report.write_table(&mut io::stdout())?,
    }
    report.require_flat()
}

impl Arguments {
    fn gpu(&self) -> Result<Gpu> {
        Ok(if self.noop { Gpu::noop() } else { Gpu::headless() }?)
    }
}

/// A line of progress on a terminal, which is wiped when this is dropped.
struct Status;

impl Status {
    fn show_bar(&self, name: &str, done: f32) {
        self.show(format_args!("[{:<20}] {:3.0}% {name}", "=".repeat((20.0 * done) as usize), 100.0 * done));
    }

    fn show(&self, text: std::fmt::Arguments) {
        if io::stderr().is_terminal() {
            _ = write!(io::stderr(), "\r{:42}\r", text.to_string());
        }
    }
}

impl Drop for Status {
    fn drop(&mut self) {
        self.show(format_args!(""));
    }
}
