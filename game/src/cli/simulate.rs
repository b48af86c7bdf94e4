use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use fogline_engine::files::{FileError, StagedFile};
use fogline_engine::{Gpu, Offscreen, View, picture};

use crate::modes::war::{Board, Detail, War};
use crate::scenario::{self, Scenario};
use crate::scene::{self, Looks, Scene};
use crate::sim::{Command, Unit};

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
    let scene = scenario.scene(path)?;
    let mut commands = scenario.commands(path, &scene)?.into_iter().peekable();
    // What can fail before the run does.
    let screenshot = arguments.screenshot.as_deref().map(|path| Screenshot::prepare(path, &scene.looks)).transpose()?;
    let mut trace =
        arguments.trace.as_deref().map(|path| StagedFile::create(path).map(|file| (path, file))).transpose()?;

    let mut war = War::new(&scene.state, scenario.mode);
    for tick in 0..scenario.ticks {
        while let Some((_, command)) = commands.next_if(|&(due, _)| due == tick) {
            if war.apply(&command).is_err() {
                let reason = match command {
                    Command::Move(_, order) | Command::Queue(_, order) => format!("no route to {}", order.to),
                    _ => "it is the last open cell".into(),
                };
                eprintln!("tick {tick}: a command was refused: {reason}");
            }
        }
        war.tick();
        if let Some((path, file)) = &mut trace {
            write_state(file, tick, &war).map_err(|error| FileError::unwritable(path, error))?;
        }
    }
    if commands.len() > 0 {
        eprintln!("{}: {} of the commands come after the last tick, and did not run", path.display(), commands.len());
    }

    trace.map(|(_, file)| file.commit()).transpose()?;
    if let Some(folder) = &arguments.save_dir {
        let saved = scene::save(&Scene { state: war.state(), looks: scene.looks.clone() }, folder)?;
        eprintln!("Saved {}", saved.display());
    }
    screenshot.map_or(Ok(()), |screenshot| screenshot.take(&war, &scene.looks))
}

fn write_state(out: &mut impl Write, tick: u64, war: &War) -> io::Result<()> {
    write!(out, r#"{{"tick": {tick}, "hash": "{:016x}", "units": ["#, war.digest().0)?;
    for (id, unit) in war.world().units().iter().enumerate() {
        let (at, radius) =
            (scenario::in_cells(war.world().costs().lattice(), unit.position()).as_dvec2().to_array(), Unit::RADIUS);
        let (comma, state) = (if id == 0 { "" } else { ", " }, unit.activity().name());
        write!(out, r#"{comma}{{"id": {id}, "at": {at:?}, "radius": {radius}, "state": "{state}"}}"#)?;
    }
    writeln!(out, r#"], "flags_left": {}}}"#, war.flags_left())
}

struct Screenshot<'a> {
    path: &'a Path,
    file: StagedFile,
    gpu: Gpu,
}

impl<'a> Screenshot<'a> {
    fn prepare(path: &'a Path, looks: &Looks) -> Result<Self> {
        picture::check_size(looks.frame.size().as_uvec2())
            .map_err(|error| FileError::new(path, format_args!("{error}; use a smaller tile_size")))?;
        Ok(Self { path, file: super::stage_png(path)?, gpu: Gpu::headless()? })
    }

    fn take(mut self, war: &War, looks: &Looks) -> Result<()> {
        let board = Board::new(war, looks)?;
        let picture = Offscreen::new(&self.gpu).picture(looks.frame.size().as_uvec2(), |canvas| {
            canvas.set_view(View::pinning(looks.frame.min, Default::default(), 1.0, canvas.size()));
            board.draw_land(canvas, war, Detail::Whole);
            board.draw_figures(canvas, war);
        })?;
        self.file.write_all(&picture::encode_png(&picture)).map_err(|error| FileError::unwritable(self.path, error))?;
        Ok(self.file.commit()?)
    }
}
