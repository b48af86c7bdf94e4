use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fogline_engine::files::{FileError, StagedFile};
use fogline_engine::{Gpu, Offscreen, View, picture, tell};

use crate::modes::quest::Quest;
use crate::modes::{Mode, OnScene, Simulation, tag, war};
use crate::saves::Slot;
use crate::scenario::{Scenario, Step};
use crate::scene::Scene;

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

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = &arguments.scenario;
    let scenario = Scenario::read(path)?;
    if scenario.mode == Mode::Quest {
        let commands = scenario.commands(path, Step::for_quest)?;
        let quest = Quest::of_scenario(&scenario, path)?;
        return play_out(quest, commands, scenario.ticks, arguments);
    }
    let Scene { state, looks } = scenario.scene(path)?;
    match scenario.mode {
        Mode::Tag => {
            let commands = scenario.commands(path, |step| step.for_tag(&state))?;
            play_out(OnScene(tag::Tag::new(&state, scenario.seed()), looks), commands, scenario.ticks, arguments)
        }
        mode => {
            let commands = scenario.commands(path, |step| step.for_army(&state))?;
            play_out(OnScene(war::War::new(&state, mode), looks), commands, scenario.ticks, arguments)
        }
    }
}

fn play_out<S: Simulation>(
    mut game: S,
    commands: Vec<(u64, S::Command)>,
    ticks: u64,
    arguments: &Arguments,
) -> Result<()> {
    // What can fail before the run does.
    let screenshot = arguments.screenshot.as_deref().map(|path| Screenshot::prepare(path, &game)).transpose()?;
    let mut trace =
        arguments.trace.as_deref().map(|path| StagedFile::create(path).map(|file| (path, file))).transpose()?;
    let mut commands = commands.into_iter().peekable();
    for tick in 0..ticks {
        while let Some((_, command)) = commands.next_if(|&(due, _)| due == tick) {
            if let Err(reason) = game.apply(command) {
                tell!("tick {tick}: a command was refused: {reason}");
            }
        }
        game.tick();
        if let Some((path, file)) = &mut trace {
            game.write_trace(file, tick).map_err(|error| FileError::unwritable(path, error))?;
        }
    }
    if commands.len() > 0 {
        let path = arguments.scenario.display();
        tell!("{path}: {} of the commands come after the last tick, and did not run", commands.len());
    }

    trace.map(|(_, file)| file.commit()).transpose()?;
    if let Some(folder) = &arguments.save_dir {
        tell!("Saved {}", game.save(&Slot { folder: folder.clone(), is_own: true })?.display());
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
