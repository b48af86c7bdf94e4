use std::io::{self, IsTerminal, Write};

use clap::builder::PossibleValuesParser;
use fogline_engine::Gpu;

use crate::bench::{self, LogicReport, SCREEN, SceneName, SceneReport};

type Measure = fn() -> LogicReport;

const LOGIC: [(Measure, &str); 3] =
    [(bench::routes, "routes"), (bench::simulation, "simulation"), (bench::collisions, "collisions")];

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure [default: all]
    #[arg(value_name = "SCENE", value_parser = names())]
    scenes: Vec<String>,
    /// Print one JSON object, not a table
    #[arg(long)]
    json: bool,
    /// How many frames of each scene to measure
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Keep still tile layers in a texture between frames [default: true on a software driver, false on a GPU]
    #[arg(long, value_name = "BOOL")]
    backdrop: Option<bool>,
}

#[derive(serde::Serialize)]
struct Report {
    adapter: String,
    scenes: Vec<SceneReport>,
    logic: Vec<LogicReport>,
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(SceneName::ALL.map(|(_, name)| name).into_iter().chain(LOGIC.map(|(_, name)| name)))
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let wanted = |name: &str| arguments.scenes.is_empty() || arguments.scenes.iter().any(|given| given == name);
    let names: Vec<_> = SceneName::ALL.into_iter().filter(|(_, name)| wanted(name)).collect();
    let gpu = Gpu::headless()?;
    let status = |text: &str| {
        if io::stderr().is_terminal() {
            eprint!("\r{text:20}\r");
        }
    };
    let scenes = bench::measure(&gpu, &names, arguments.frames, arguments.backdrop, |done| {
        status(&format!("measuring: {:.0}%", 100.0 * done))
    })?;
    let logic = LOGIC.into_iter().filter(|(_, name)| wanted(name)).map(|(measure, _)| measure()).collect();
    status("");

    let report = Report { adapter: gpu.describe(), scenes, logic };
    let mut out = io::stdout().lock();
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string(&report)?)?
    } else {
        table(&mut out, &report)?
    }
    Ok(())
}

fn table(out: &mut impl Write, report: &Report) -> io::Result<()> {
    writeln!(out, "{}, {}×{}. Times in ms: median / p99.", report.adapter, SCREEN.x, SCREEN.y)?;
    let floor = report.scenes.iter().find(|scene| scene.name == "floor").map(|floor| floor.frame_ms.p50);
    let pair = |spread: bench::Spread, places: usize| format!("{:.places$} / {:.places$}", spread.p50, spread.p99);
    let mut row = |[name, frame, ratio, cpu, draws, instances, bytes, gpu]: [&str; 8]| {
        writeln!(out, "{name:12} {frame:>17} {ratio:>8} {cpu:>15} {draws:>6} {instances:>10} {bytes:>13}  {gpu}")
    };
    if !report.scenes.is_empty() {
        row(["scene", "frame", "× floor", "cpu", "draws", "instances", "upload bytes", "gpu"])?;
    }
    for scene in &report.scenes {
        let ratio = floor.map_or("-".into(), |floor| format!("{:.2}", scene.frame_ms.p50 / floor));
        let layers = scene
            .gpu_ms
            .as_ref()
            .map(|layers| layers.iter().map(|(layer, ms)| format!("{layer} {ms:.2}")).collect::<Vec<_>>());
        let gpu = layers.map_or("no timestamps".into(), |layers| layers.join(", "));
        let [draws, instances, bytes] =
            [scene.draws.into(), scene.instances, scene.upload_bytes].map(|count| count.to_string());
        row([scene.name, &pair(scene.frame_ms, 2), &ratio, &pair(scene.cpu_ms, 2), &draws, &instances, &bytes, &gpu])?;
    }
    report
        .logic
        .iter()
        .try_for_each(|logic| writeln!(out, "{:12} {:>17}  {}", logic.name, pair(logic.ms, 3), logic.work))
}
