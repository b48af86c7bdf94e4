//! `fogline simulate`: runs a scenario of any game headless.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fogline_engine::files::{FileError, Inputs, StagedFile};
use fogline_engine::{Gpu, Offscreen, View, picture, tell};
use serde::ser::SerializeMap;

use crate::games::{Session, Setup};
use crate::json_lines;
use crate::save::{Replay, Scenario, Slot};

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
    let (scenario, own_file) = Inputs::read_by(|| Scenario::read(&arguments.scenario))?;
    let mut replay = Replay::of(&scenario);
    let setup = Setup::of_scenario(scenario);
    let (mut game, inputs) = Inputs::read_by(|| setup.start().map(|started| started.session))?;

    // Everything that can be refused comes before the run.
    let outputs = [&arguments.trace, &arguments.screenshot];
    for mut inputs in [own_file.clone(), inputs] {
        outputs.into_iter().flatten().try_for_each(|path| inputs.claim_output(path))?;
    }
    if let Some(folder) = &arguments.save_dir {
        super::keep_clear_of_save(folder, setup.mode, own_file, &outputs)?;
    }
    let screenshot = arguments.screenshot.as_deref().map(|path| Screenshot::prepare(path, &*game)).transpose()?;
    let mut trace = arguments.trace.as_deref().map(StagedFile::create).transpose()?;

    let name = arguments.scenario.display();
    let mut ran = 0;
    for tick in 0..replay.ticks {
        for step in replay.next_steps() {
            if let Err(reason) = game.apply(&step) {
                tell!("tick {tick}: a command was refused: {reason}");
            }
        }
        game.tick();
        if let Some(warning) = replay.warning(game.changed_rule()) {
            tell!("warning: {name}: tick {tick}: {warning}");
        }
        ran = tick + 1;
        match (&mut trace, &arguments.trace) {
            (Some(file), Some(path)) => {
                write_line(file, tick, &*game).map_err(|error| FileError::unwritable(path, error))?
            }
            _ if game.is_over() == Some(true) => break,
            _ => {}
        }
    }
    if !replay.steps.is_empty() {
        tell!("{name}: {} of the commands come after the last tick, and did not run", replay.steps.len());
    }

    trace.map(StagedFile::commit).transpose()?;
    if let Some(folder) = &arguments.save_dir {
        tell!("Saved {}", game.snapshot()(&mut Slot::of_script(folder.clone()))?.display());
    }
    screenshot.map(|screenshot| screenshot.take(&mut *game)).transpose()?;
    if let (Some(last), Some(_)) = (u64::checked_sub(ran, 1), game.is_over()) {
        write_line(&mut std::io::stdout().lock(), last, &*game)?;
    }
    Ok(())
}

fn write_line(out: &mut dyn Write, tick: u64, game: &dyn Session) -> std::io::Result<()> {
    json_lines::write(out, |line| {
        line.serialize_entry("tick", &tick)?;
        line.serialize_entry("hash", &format!("{:016x}", game.digest().0))?;
        game.trace(line)
    })
}

struct Screenshot<'a> {
    path: &'a Path,
    file: StagedFile,
    gpu: Gpu,
}

impl<'a> Screenshot<'a> {
    fn prepare(path: &'a Path, game: &dyn Session) -> Result<Self> {
        picture::check_size(game.bounds().size().as_uvec2())
            .map_err(|error| FileError::new(path, format_args!("{error}; use a smaller tile_size")))?;
        Ok(Self { path, file: super::stage_png(path)?, gpu: Gpu::headless()? })
    }

    fn take(mut self, game: &mut dyn Session) -> Result<()> {
        game.open_view()?;
        let frame = game.bounds();
        let picture = Offscreen::new(&self.gpu).picture(frame.size().as_uvec2(), |canvas| {
            canvas.set_view(View::pinning(frame.min, Default::default(), 1.0, canvas.size()));
            game.draw_map(canvas);
        })?;
        self.file.write_all(&picture::encode_png(&picture)).map_err(|error| FileError::unwritable(self.path, error))?;
        Ok(self.file.commit()?)
    }
}
