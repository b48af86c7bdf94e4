//! The `fogline` command line, with a file for each command.

mod bench;
mod check;
mod convert;
mod costs;
#[cfg(not(target_family = "wasm"))]
mod exit_guard;
mod generate;
mod play;
mod progress;
mod render;
mod route;
mod simulate;
mod view;
mod window;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};
use fogline_engine::files::{FileError, Inputs, StagedFile};
use fogline_engine::image::ImageFormat;
use fogline_engine::web::IN_BROWSER;
use fogline_engine::{Printable, tell};

use crate::games::Mode;
use crate::save::scene::MAX_TILE_SIZE;
use crate::save::scene::terrain::{self, DEFAULT_TILE_SIZE, WeightMap};

/// Tile games on a GPU-rendered engine. With no command it opens the title screen, or with a flag for a game, the war game.
#[derive(Parser)]
#[command(name = "fogline", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    play: play::Options,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Play a game in a window
    Play(play::Arguments),
    /// Look at a Tiled map or world in a window, which follows its files as they are saved
    View(view::Arguments),
    /// Draw a whole Tiled map or world to a picture
    Render(render::Arguments),
    /// Rewrite a Tiled map as .tmx or .tmj
    Convert(convert::Arguments),
    /// List the faults in the events and actors of a game that is made in Tiled
    Check(check::Arguments),
    /// Print each cell's weight: a row a line, 255 for blocked
    Costs(TerrainFile),
    /// Answer route queries from standard input: `SX SY GX GY`, or `set X Y WEIGHT` to change a cell
    Route(route::Arguments),
    /// Run a scenario as fast as possible, with no window
    Simulate(simulate::Arguments),
    /// Measure the render path, routing and the simulation
    Bench(bench::Arguments),
    /// Write the built-in map's picture and heightmap, or the quest's files, to edit or to use elsewhere
    Generate(generate::Arguments),
}

#[derive(Args)]
struct TerrainFile {
    /// A heightmap picture, a Moving AI .map file, a Tiled map or a saved scene
    terrain: PathBuf,
    /// The side of a heightmap's cells, in pixels
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TILE_SIZE, value_parser = tile_size, allow_negative_numbers = true)]
    tile_size: u32,
    #[command(flatten)]
    walls: WallNames,
}

#[derive(Clone, Args)]
struct WallNames {
    /// In a Tiled map, take the layers of this name and the objects of this class as walls. May be given again
    /// [default: collision, collisions]
    #[arg(long = "walls", value_name = "NAME")]
    names: Vec<String>,
}

/// A failure whose messages have gone to standard error already, with a line for a dialog.
#[derive(Debug)]
struct Reported(String);

impl std::fmt::Display for Reported {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl TerrainFile {
    fn load(&self) -> Result<WeightMap, FileError> {
        let terrain = terrain::load(&self.terrain, self.tile_size, &terrain::walls(&self.walls.names))?;
        terrain::require_open_cell(&self.terrain, &terrain.weights).map(|()| terrain)
    }
}

fn tile_size(text: &str) -> Result<u32, String> {
    let size = text.parse().ok().filter(|size| (1..=MAX_TILE_SIZE).contains(size));
    size.ok_or_else(|| format!("the tile size must be a whole number from 1 to {MAX_TILE_SIZE}"))
}

/// Refuses an output, or an input that is no save, which a save in `folder` would take the place of.
fn keep_clear_of_save(folder: &Path, mode: Mode, mut inputs: Inputs, outputs: &[&Option<PathBuf>]) -> Result<()> {
    let outputs = outputs.iter().copied().flatten().cloned();
    let saves = mode.save_names.iter().map(|name| folder.join(name));
    Ok(outputs.chain(saves).try_for_each(|path| inputs.claim_output(&path))?)
}

/// Starts a picture's file, so that it is known before any drawing whether that can be written.
fn stage_png(path: &Path) -> Result<StagedFile, FileError> {
    if ImageFormat::from_path(path).is_ok_and(|format| format != ImageFormat::Png) {
        return Err(FileError::new(path, "the picture would be a PNG; give it a name that ends in .png"));
    }
    StagedFile::create(path)
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    report(run_process())
}

/// Runs the program where nobody may be reading standard error. A page has no arguments, and gets the title screen.
pub fn main_without_console() -> ExitCode {
    let outcome = if IN_BROWSER { play::run_on_page() } else { run_process() };
    #[cfg(windows)]
    if let Err(error) = &outcome {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Fogline");
        dialog.set_description(error.to_string()).show();
    }
    report(outcome)
}

/// Runs a command such as `["fogline", "simulate", "war.json"]`.
pub fn run_words(words: &[&str]) -> Result<()> {
    run(CommandLine::try_parse_from(words)?)
}

fn run_process() -> Result<()> {
    let line = CommandLine::try_parse().unwrap_or_else(|_| {
        // The message quotes the arguments, which may be names of files.
        CommandLine::parse_from(std::env::args_os().map(|word| Printable(word.display()).to_string()));
        CommandLine::parse()
    });
    #[cfg(not(target_family = "wasm"))]
    fogline_engine::files::clean_up_on_interrupt();
    fogline_engine::log_to_stderr();
    run(line)
}

fn run(line: CommandLine) -> Result<()> {
    match line.command {
        None if !play::names_a_game(&CommandLine::command().get_matches()) => play::run_title(line.play),
        None => play::run(play::Arguments { mode: Default::default(), options: line.play }),
        Some(CliCommand::Play(arguments)) => play::run(arguments),
        Some(CliCommand::View(arguments)) => view::run(arguments),
        Some(CliCommand::Render(arguments)) => render::run(&arguments),
        Some(CliCommand::Convert(arguments)) => convert::run(&arguments),
        Some(CliCommand::Check(arguments)) => check::run(&arguments),
        Some(CliCommand::Costs(terrain)) => costs::run(&terrain),
        Some(CliCommand::Route(arguments)) => route::run(&arguments),
        Some(CliCommand::Simulate(arguments)) => simulate::run(&arguments),
        Some(CliCommand::Bench(arguments)) => bench::run(&arguments),
        Some(CliCommand::Generate(arguments)) => generate::run(&arguments),
    }
}

fn report(outcome: Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Files have errors of their own kind, so a bare one is from standard output.
    match error.downcast_ref::<io::Error>() {
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Some(error) => tell!("error: standard output cannot be written: {error}"),
        None if error.is::<Reported>() => {}
        None => tell!("error: {error}"),
    }
    ExitCode::FAILURE
}
