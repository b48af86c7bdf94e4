//! Runs the same work on a desktop and in a browser, for `tests/src/web` and `scripts/web-speed` to compare.
//!
//! Each line of `jobs.txt` is one of these, and gets a line in the log:
//!
//! - `hash FILE`: a scenario's last hash.
//! - `time SCENE`: the engine's own median milliseconds for a frame of a benchmark's scene, on wgpu's `noop` backend.
//! - `show SCENE`: has the window show that scene.
//! - `panic`.

use fogline::bench::{SCREEN, Scene, SceneName, Spread};
use fogline_engine::files::{self, FileError};
use fogline_engine::{Error, Frame, Game, Gpu, Instant, Offscreen, WindowOptions, launch, tell};

const JOBS: &str = "jobs.txt";
const WARM_UP: usize = 100;
const FRAMES: usize = 300;

struct Shown(Option<Scene>);

impl Game for Shown {
    fn draw(&mut self, frame: &mut Frame) {
        match &self.0 {
            Some(scene) => scene.draw(frame),
            None => frame.quit(),
        }
    }
}

fn text(path: &str) -> Result<String, FileError> {
    Ok(files::text(path.as_ref(), &files::read(path)?)?.into())
}

fn scene(name: &str) -> Result<Scene, Error> {
    let found = SceneName::ALL.into_iter().find(|(_, own)| *own == name);
    Scene::new(found.ok_or_else(|| FileError::new(JOBS, format_args!("there is no scene {name:?}")))?.0)
}

fn last_hash(scenario: &str) -> Result<String, FileError> {
    let command = ["fogline", "simulate", scenario, "--trace", "trace.jsonl"];
    fogline::cli::run_words(&command).map_err(|error| FileError::new(scenario, error))?;
    let trace = text("trace.jsonl")?;
    files::remove("trace.jsonl")?;
    let last: serde_json::Value = files::json(scenario.as_ref(), trace.lines().last().unwrap_or_default())?;
    Ok(last["hash"].as_str().unwrap_or_default().into())
}

fn frame_time(mut scene: Scene) -> Result<f64, Error> {
    let (mut screen, mut times) = (Offscreen::new(&Gpu::noop()?), Vec::new());
    for _ in 0..WARM_UP + FRAMES {
        let start = Instant::now();
        scene.step();
        screen.draw(SCREEN, |canvas| scene.draw(canvas))?;
        times.push(start.elapsed());
    }
    Ok(Spread::of(times.into_iter().skip(WARM_UP)).p50)
}

fn work() -> Result<Shown, Error> {
    let mut shown = None;
    for job in text(JOBS)?.lines() {
        match job.split_once(' ') {
            Some(("hash", file)) => tell!("{job} = {}", last_hash(file)?),
            Some(("time", name)) => tell!("{job} = {:.3}", frame_time(scene(name)?)?),
            Some(("show", name)) => shown = Some(scene(name)?),
            _ => panic!("the job is {job:?}"),
        }
    }
    Ok(Shown(shown))
}

fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Probe"), work)
}
