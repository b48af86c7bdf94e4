//! Draws the scenes of `fogline bench` with each engine in turn, checks that the pictures agree, and prints the ratios.
//! `scripts/peers` builds the engines and runs this. The arguments are the scenes to draw, or none for all.

mod filming;
mod likeness;
mod table;

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use fogline::bench::SceneName;
use fogline_engine::{Gpu, Picture, picture};
use peer_scenes::{Outcome, TITLE};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 5;

struct Case {
    name: &'static str,
    scene: SceneName,
    zoom: f32,
    /// The most that are timed in a round.
    frames: usize,
}

const fn case(name: &'static str, scene: SceneName, frames: usize) -> Case {
    Case { name, scene, zoom: 1.0, frames }
}

impl Case {
    fn has_lights(&self) -> bool {
        matches!(self.scene, SceneName::Lights10 | SceneName::Lights1k)
    }
}

const CASES: [Case; 13] = [
    case("floor", SceneName::Floor, 200),
    case("tiles", SceneName::Tiles, 200),
    Case { zoom: 0.6, ..case("tiles-0.6", SceneName::Tiles, 200) },
    case("overview", SceneName::Overview, 200),
    case("huge", SceneName::Huge, 200),
    case("town", SceneName::Town, 200),
    case("sprites-10k", SceneName::Sprites10k, 90),
    case("sprites-100k", SceneName::Sprites100k, 16),
    case("turned-100k", SceneName::Turned100k, 16),
    case("units", SceneName::Units, 30),
    case("battle", SceneName::Battle, 90),
    case("lights-10", SceneName::Lights10, 45),
    case("lights-1k", SceneName::Lights1k, 45),
];

struct Engine {
    name: &'static str,
    program: &'static str,
    way: &'static str,
}

/// Fogline's two come first.
const ENGINES: [Engine; 5] = [
    Engine { name: "Fogline", program: "peer-fogline", way: "usual" },
    Engine { name: "Fogline, frame latency 1", program: "peer-fogline", way: "in-turn" },
    Engine { name: "macroquad", program: "peer-macroquad", way: "usual" },
    Engine { name: "Bevy, TilemapChunk", program: "peer-bevy", way: "chunks" },
    Engine { name: "bevy_ecs_tilemap", program: "peer-bevy", way: "entities" },
];

/// A scene's outcomes: for each of [`ENGINES`], one for each round.
struct Row {
    case: &'static Case,
    outcomes: [Vec<Outcome>; ENGINES.len()],
}

fn main() -> Result<()> {
    let named: Vec<String> = std::env::args().skip(1).collect();
    if let Some(name) = named.iter().find(|name| CASES.iter().all(|case| case.name != *name)) {
        return Err(format!("`{name}` is none of {}", CASES.map(|case| case.name).join(", ")).into());
    }
    let rounds = std::env::var("ROUNDS").map_or(Ok(ROUNDS), |rounds| rounds.parse())?.max(1);
    let programs = std::env::current_exe()?.with_file_name("");
    let (films, pictures) = (tempfile::tempdir()?, programs.join("pictures"));
    std::fs::create_dir_all(&pictures)?;

    let mut rows = Vec::new();
    for case in &CASES {
        // The floor is what the others are measured from.
        if named.is_empty() || case.scene == SceneName::Floor || named.iter().any(|name| name == case.name) {
            filming::film(case)?.save(&films.path().join(case.name))?;
            rows.push(Row { case, outcomes: Default::default() });
        }
    }
    let mut faults = Vec::new();
    for round in 0..rounds {
        for Row { case, outcomes } in &mut rows {
            let mut first_picture = None;
            for (engine, outcomes) in ENGINES.iter().zip(outcomes) {
                // An entity for each of 22 million tiles would take over 40 GB. macroquad has no lights.
                if (case.scene, engine.way) == (SceneName::Huge, "entities")
                    || case.has_lights() && engine.program == "peer-macroquad"
                {
                    continue;
                }
                eprint!("round {} of {rounds}: {}, {}: ", round + 1, case.name, engine.name);
                let path = pictures.join(format!("{}-{}-{}.png", case.name, engine.program, engine.way));
                let (outcome, mut picture) = play(&programs, engine, &films.path().join(case.name), &path)?;
                if case.has_lights() && engine.program == "peer-bevy" {
                    likeness::decode_srgb(&mut picture);
                    picture::save_png(&picture, &path)?;
                }
                let difference = likeness::difference(case, first_picture.get_or_insert(picture.clone()), &picture);
                eprintln!("{:.1} ms, and the picture differs by {difference:.2}", outcome.frame_ms);
                if difference > likeness::MOST_DIFFERENCE {
                    faults.push(format!("{} differs from Fogline's picture by {difference:.1}", path.display()));
                }
                outcomes.push(outcome);
            }
        }
    }
    println!("{}. Medians of {rounds} rounds.", Gpu::headless()?.describe());
    table::print(&rows);
    faults.into_iter().next().map_or(Ok(()), |fault| Err(fault.into()))
}

/// Runs an engine to the end of a film, and takes a picture of its window.
fn play(programs: &Path, engine: &Engine, film: &Path, picture: &Path) -> Result<(Outcome, Picture)> {
    let mut command = Command::new(programs.join(engine.program));
    command.arg(film).arg(engine.way).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY");
    let mut child = command.stdout(Stdio::piped()).spawn().map_err(|error| format!("{}: {error}", engine.program))?;
    let lines = BufReader::new(child.stdout.as_mut().expect("it is piped")).lines();
    let outcome = lines.map_while(|line| line.ok()).find_map(|line| Outcome::parse(&line));
    let taken = outcome
        .map(|_| Command::new("import").args(["-silent", "-depth", "8", "-window", TITLE]).arg(picture).status());
    child.kill()?;
    child.wait()?;
    match outcome.zip(taken.transpose()?) {
        Some((outcome, status)) if status.success() => Ok((outcome, picture::load(picture)?)),
        Some(_) => Err(format!("no picture of {} could be taken", engine.name).into()),
        None => Err(format!("{} stopped before the end of its film", engine.name).into()),
    }
}
