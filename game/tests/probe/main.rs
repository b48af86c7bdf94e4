//! Runs the same work on a desktop and in a browser, for `tests/src/web` and the example `web_figures` to compare.
//!
//! Each line of `jobs.txt` is one of these, and gets a line in the log:
//!
//! - `hash FILE`: a scenario's last hash.
//! - `time SCENE`: the engine's own median milliseconds for a frame of a benchmark's scene, on wgpu's `noop` backend.
//! - `show SCENE`: has the window show that scene, an effect, a sprite with a material, and a kept one.
//! - `listen`: logs the input and the size of each frame that has news, plays music, and tells when it is suspended.
//!
//! Any other line is a panic. If the file has only the name of one of the engine's examples, that is run instead, since each
//! program takes minutes to link for a browser.

#[path = "../../../engine/examples/butterflies.rs"]
mod butterflies;
#[path = "../../../engine/examples/dungeon.rs"]
mod dungeon;
#[path = "../../../engine/examples/mist.rs"]
mod mist;
#[path = "../../../engine/examples/torches.rs"]
mod torches;

use std::time::Duration;

use fogline::bench::{SCREEN, Scene, SceneName, Spread};
use fogline_engine::bench::Subject;
use fogline_engine::files::{self, FileError};
use fogline_engine::glam::{Vec2, Vec4};
use fogline_engine::{
    Effect, Error, Frame, Game, Gpu, Instant, Material, Offscreen, Picture, Rect, Sheet, Sound, Speaker, Sprite,
    SpriteSet, View, WindowOptions, launch, tell,
};

const JOBS: &str = "jobs.txt";
/// A browser's clock is coarse, so each sample is the mean of this many frames.
const BATCH: u32 = 50;
const WARM_UP_BATCHES: usize = 4;
const BATCHES: usize = 15;
/// Its uniform is smaller than WebGL2 takes.
const EFFECT: &str = "var<uniform> red: f32; fn shade(pixel: Pixel) -> vec4f { return vec4f(red, 0.0, 0.0, 1.0); }";
const MATERIAL: &str = "var<uniform> blue: f32;
    fn shade(pixel: Pixel) -> vec4f { return vec4f(frame(pixel.inside).r, pixel.values.y, blue, 1.0); }";

struct Show {
    scene: Scene,
    effect: Effect,
    material: Material,
    kept: SpriteSet,
}

impl Show {
    fn new(scene: Scene) -> Result<Self, Error> {
        let (mut effect, mut material) = (Effect::new("red.wgsl", EFFECT)?, Material::new("blue.wgsl", MATERIAL)?);
        effect.set("red", 0.8)?;
        material.set("blue", 0.6)?;
        let sheet = Sheet::whole(Picture::from_fn(64, 64, |x, _| [4 * x as u8, 0, 0, 255].into()))?;
        let mut kept = SpriteSet::new(&sheet);
        kept.insert(Sprite::new(0, Vec2::splat(230.0)));
        Ok(Self { scene, effect, material, kept })
    }

    fn draw(&self, frame: &mut Frame) {
        self.scene.draw(frame);
        frame.set_view(View::from_corner(1.0, frame.size()));
        frame.effect(&self.effect, Rect::new(Vec2::ZERO, Vec2::splat(99.0)), Vec4::ZERO);
        frame.sprite_set(&self.kept, 1.0);
        frame.sprite_with(self.kept.sheet(), Sprite::new(0, Vec2::splat(200.0)), &self.material, Vec4::splat(0.4));
    }
}

#[derive(Default)]
struct Probe {
    show: Option<Show>,
    speaker: Option<Speaker>,
    last_state: String,
}

impl Game for Probe {
    fn draw(&mut self, frame: &mut Frame) {
        if let Some(show) = &self.show {
            return show.draw(frame);
        } else if self.speaker.is_none() {
            return frame.quit();
        }
        let input = frame.input();
        for stroke in input.strokes() {
            tell!("{:?} at {}", stroke.event, stroke.at);
        }
        let (size, scale, is_full, wheel) = (frame.size(), frame.scale(), frame.is_fullscreen(), input.wheel());
        let (fingers, pads, arrows) = (input.touches().len(), input.gamepads(), input.arrows());
        let state = format!(
            "size {size} scale {scale} full {is_full} wheel {wheel} fingers {fingers} pads {pads:?} arrows {arrows}"
        );
        if state != self.last_state {
            tell!("{state}");
            self.last_state = state;
        }
    }

    fn on_suspend(&mut self) {
        tell!("suspended");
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
    for _ in 0..WARM_UP_BATCHES + BATCHES {
        let mut time = Duration::ZERO;
        for _ in 0..BATCH {
            scene.play();
            let start = Instant::now();
            scene.update();
            screen.draw(SCREEN, |canvas| Scene::draw(&scene, canvas))?;
            time += start.elapsed();
        }
        times.push(time / BATCH);
    }
    Ok(Spread::of(times.into_iter().skip(WARM_UP_BATCHES)).p50)
}

fn work() -> Result<Probe, Error> {
    let mut probe = Probe::default();
    for job in text(JOBS)?.lines() {
        match job.split_once(' ') {
            Some(("hash", file)) => tell!("{job} = {}", last_hash(file)?),
            Some(("time", name)) => tell!("{job} = {:.3}", frame_time(scene(name)?)?),
            Some(("show", name)) => probe.show = Some(Show::new(scene(name)?)?),
            None if job == "listen" => {
                probe.speaker.insert(Speaker::open()).set_music(Some(&Sound::from_samples(8000, &[0.25; 800])));
            }
            _ => panic!("the job is {job:?}"),
        }
    }
    Ok(probe)
}

fn main() -> Result<(), Error> {
    match text(JOBS).as_deref() {
        Ok("butterflies") => butterflies::main(),
        Ok("dungeon") => dungeon::main(),
        Ok("mist") => mist::main(),
        Ok("torches") => torches::main(),
        _ => launch(WindowOptions::new("Probe"), work),
    }
}
