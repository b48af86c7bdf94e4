use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fogline_engine::files::{FileError, Inputs, StagedFile};
use fogline_engine::{Gpu, Offscreen, View, picture, tell, world};

use crate::games::quest::Quest;
use crate::games::{OnScene, Simulation, tag, war};
use crate::json_lines;
use crate::mode::Mode;
use crate::save::scenario::{Scenario, Step, changed_rule_warning};
use crate::save::scene::Scene;
use crate::save::slot::Slot;
use crate::sim;

#[derive(clap::Args)]
pub struct Arguments {
    /// A JSON file with `mode` and `ticks`, and maybe terrain, units and commands
    scenario: PathBuf,
    /// Write a JSON line after each tick
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Draw the whole map after the last tick
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Save the scene there after the last tick
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct TraceLine<T> {
    tick: u64,
    hash: String,
    #[serde(flatten)]
    rest: T,
}

/// A game at its start, and its commands with their ticks.
enum Loaded {
    Quest(Quest, Vec<(u64, world::Command)>),
    Tag(OnScene<tag::Tag>, Vec<(u64, tag::Command)>),
    War(OnScene<war::War>, Vec<(u64, sim::Command)>),
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (scenario, own_file) = Inputs::read_by(|| Scenario::read(&arguments.scenario))?;
    let (loaded, inputs) = Inputs::read_by(|| load(&scenario, &arguments.scenario))?;
    let outputs = [&arguments.trace, &arguments.screenshot];
    for mut inputs in [own_file.clone(), inputs] {
        outputs.into_iter().flatten().try_for_each(|path| inputs.claim_output(path))?;
    }
    if let Some(folder) = &arguments.save_dir {
        super::keep_clear_of_save(folder, scenario.mode, own_file, &outputs)?;
    }
    match loaded {
        Loaded::Quest(game, commands) => play_out(game, commands, &scenario, arguments),
        Loaded::Tag(game, commands) => play_out(game, commands, &scenario, arguments),
        Loaded::War(game, commands) => play_out(game, commands, &scenario, arguments),
    }
}

fn load(scenario: &Scenario, path: &Path) -> Result<Loaded> {
    Ok(if scenario.mode == Mode::Quest {
        let commands = scenario.commands(path, Step::for_quest)?;
        Loaded::Quest(Quest::of_scenario(scenario, path)?, commands)
    } else {
        let Scene { state, looks } = scenario.scene(path)?;
        if scenario.mode == Mode::Tag {
            let commands = scenario.commands(path, |step| step.for_tag(&state))?;
            Loaded::Tag(OnScene(tag::Tag::new(&state, scenario.seed()), looks), commands)
        } else {
            let commands = scenario.commands(path, |step| step.for_army(&state))?;
            Loaded::War(OnScene(war::War::new(&state, scenario.mode), looks), commands)
        }
    })
}

fn play_out<S: Simulation>(
    mut game: S,
    commands: Vec<(u64, S::Command)>,
    scenario: &Scenario,
    arguments: &Arguments,
) -> Result<()> {
    // What can fail before the run does.
    let screenshot = arguments.screenshot.as_deref().map(|path| Screenshot::prepare(path, &game)).transpose()?;
    let mut trace =
        arguments.trace.as_deref().map(|path| StagedFile::create(path).map(|file| (path, file))).transpose()?;
    let mut commands = commands.into_iter().peekable();
    let mut follows_first_rules = scenario.has_first_rules();
    for tick in 0..scenario.ticks {
        while let Some((_, command)) = commands.next_if(|&(due, _)| due == tick) {
            if let Err(reason) = game.apply(command) {
                tell!("tick {tick}: a command was refused: {reason}");
            }
        }
        game.tick();
        if let Some(rule) = game.changed_rule().filter(|_| follows_first_rules) {
            follows_first_rules = false;
            tell!("warning: {}: tick {tick}: {}", arguments.scenario.display(), changed_rule_warning(rule));
        }
        if let Some((path, file)) = &mut trace {
            json_lines::write(file, &TraceLine { tick, hash: format!("{:016x}", game.digest().0), rest: game.trace() })
                .map_err(|error| FileError::unwritable(path, error))?;
        }
    }
    if commands.len() > 0 {
        let path = arguments.scenario.display();
        tell!("{path}: {} of the commands come after the last tick, and did not run", commands.len());
    }

    trace.map(|(_, file)| file.commit()).transpose()?;
    if let Some(folder) = &arguments.save_dir {
        tell!("Saved {}", game.save(&mut Slot::of_script(folder.clone()))?.display());
    }
    screenshot.map_or(Ok(()), |screenshot| screenshot.take(&game))
}

struct Screenshot<'a> {
    path: &'a Path,
    file: StagedFile,
    gpu: Gpu,
}

impl<'a> Screenshot<'a> {
    fn prepare(path: &'a Path, game: &impl Simulation) -> Result<Self> {
        picture::check_size(game.frame().size().as_uvec2())
            .map_err(|error| FileError::new(path, format_args!("{error}; use a smaller tile_size")))?;
        Ok(Self { path, file: super::stage_png(path)?, gpu: Gpu::headless()? })
    }

    fn take(mut self, game: &impl Simulation) -> Result<()> {
        let (frame, paint) = (game.frame(), game.painter()?);
        let picture = Offscreen::new(&self.gpu).picture(frame.size().as_uvec2(), |canvas| {
            canvas.set_view(View::pinning(frame.min, Default::default(), 1.0, canvas.size()));
            paint(canvas);
        })?;
        self.file.write_all(&picture::encode_png(&picture)).map_err(|error| FileError::unwritable(self.path, error))?;
        Ok(self.file.commit()?)
    }
}
