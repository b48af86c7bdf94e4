//! Benchmarks of any game, off screen: what `fogline bench` is made of.
//!
//! ```no_run
//! use fogline_engine::bench::{Bench, Report};
//! use fogline_engine::{Gpu, glam::uvec2};
//! # struct Colony;
//! # impl Colony { fn load(_: &str) -> Result<Self, fogline_engine::Error> { Ok(Self) } }
//! # impl fogline_engine::Game for Colony { fn draw(&mut self, _: &mut fogline_engine::Frame) {} }
//!
//! let mut bench = Bench::new(&Gpu::headless()?, uvec2(3840, 2160));
//! bench.add_game("winter", 240, 1000, || Colony::load("winter.json"));
//! let report = bench.run(|_, _| {})?;
//! println!("{}\n{}", report.table(), report.scenes[0].details());
//! println!("{}", report.at_rate(240).0);
//! println!("{}", report.changes_since(&Report::load("before.json")?));
//! report.save("after.json")?;
//! # Ok::<(), fogline_engine::Error>(())
//! ```

mod compare;
mod rank_test;
mod reference;
mod report;
mod run;
mod subject;
mod text;

use std::path::PathBuf;

use fogline_map::error::Error;
use glam::UVec2;

use crate::app::Game;
use crate::gpu::Gpu;
use crate::timing::Trace;
use reference::Reference;
pub use report::{LogicReport, Report, SceneReport, Spread};
use run::Run;
use subject::Played;
pub use subject::Subject;

/// Measures subjects side by side. They take turns, so that a busy moment of the machine falls on all of them alike.
///
/// Each is drawn three times over: for its times and counters with the profiler off, for its throughput, and for its layers
/// with the profiler on.
#[non_exhaustive]
pub struct Bench<'a> {
    /// Whether tile layers are [cached](crate::Renderer::keep_backdrop).
    pub keep_backdrop: bool,
    /// A folder of [WGSL files](crate::Renderer::load_shaders) to draw with.
    pub shaders: Option<PathBuf>,
    /// The names of layers to leave out.
    pub hidden: Vec<String>,
    /// Takes the frames that are drawn with the profiler on.
    pub trace: Option<&'a mut Trace>,
    gpu: Gpu,
    size: UVec2,
    runs: Vec<Run<'a>>,
}

impl<'a> Bench<'a> {
    /// For pictures of this size.
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let (shaders, hidden, trace, runs) = Default::default();
        Self { keep_backdrop: true, shaders, hidden, trace, gpu: gpu.clone(), size, runs }
    }

    /// Adds a subject, to be measured for so many frames.
    pub fn add(&mut self, name: &str, frames: u32, subject: impl Subject + 'a) {
        self.runs.push(Run::new(name, frames.max(1), Box::new(subject), &self.gpu, self.size));
    }

    /// Adds a game, to be played with no input for so many frames of a display of `hz`. Its ticks count as its time.
    /// `start` is called each time that it is played from its beginning.
    pub fn add_game<G: Game + 'a>(
        &mut self,
        name: &str,
        hz: u32,
        frames: u32,
        start: impl FnMut() -> Result<G, Error> + 'a,
    ) {
        self.add(name, frames, Played::new(hz, start));
    }

    /// Measures them all. `progress` is told which is next, and the share of the frames that is done.
    pub fn run(mut self, mut progress: impl FnMut(&str, f32)) -> Result<Report, Error> {
        let (mut report, mut runs) = (Report::new(self.gpu.describe(), self.size), std::mem::take(&mut self.runs));
        (report.has_no_backdrop, report.hidden) = (!self.keep_backdrop, self.hidden.clone());
        let Some(rounds) = runs.iter().map(Run::turns).max() else { return Ok(report) };
        let all = runs.iter().map(|run| 2 * run.turns() + 3).sum::<u32>() as f32;
        let mut steps = (0..).map(|steps| steps as f32 / all);
        let mut next = |run: &Run| progress(&run.name, steps.next().unwrap_or(1.0));
        for run in &mut runs {
            let renderer = run.screen.renderer();
            renderer.keep_backdrop(self.keep_backdrop);
            if let Some(folder) = &self.shaders {
                renderer.load_shaders(folder);
            }
            for layer in &self.hidden {
                renderer.profiler().set_hidden(layer, true);
            }
        }
        let mut reference = Reference::new(&self.gpu)?;
        for is_profiled in [false, true] {
            for run in &mut runs {
                next(run);
                run.warm_up()?;
            }
            for turn in 0..rounds {
                for run in runs.iter_mut().filter(|run| turn < run.turns()) {
                    next(run);
                    match is_profiled {
                        false => run.take_turn(turn, &mut reference)?,
                        true => run.take_profiled_turn(turn, &mut reference, self.trace.as_deref_mut())?,
                    }
                }
            }
        }
        for run in runs {
            next(&run);
            report.scenes.push(run.finish()?);
        }
        Ok(report)
    }
}
