use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fogline_engine::files::StagedFile;
use fogline_engine::{Error, Present, WindowOptions};

use crate::land::DEFAULT_SEED;
use crate::modes::{Mode, Play, PlayOptions};
use crate::nav::Corners;
use crate::scenario::Scenario;
use crate::scene::{self, MAX_UNITS, Origin, Scene, Sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// Which game
    #[arg(value_enum, default_value_t)]
    pub mode: Mode,
    #[command(flatten)]
    pub options: Options,
}

#[derive(clap::Args)]
pub struct Options {
    /// A map picture (PNG, JPEG or BMP), a Tiled map, or a saved wargame.tmx or wargame.cdc to resume
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// A picture of the map's size in which brighter ground is easier and red is blocked
    #[arg(long, value_name = "PNG")]
    heightmap: Option<PathBuf>,
    /// The unit's picture, facing right: one frame, or a row of square ones
    #[arg(long, value_name = "PNG")]
    sprite: Option<PathBuf>,
    /// The side of a cell in your own pictures, in pixels [default: 32]
    #[arg(long, value_name = "N", value_parser = super::tile_size, allow_negative_numbers = true)]
    tile_size: Option<u32>,
    /// Which built-in map, or where the flags go on your own
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// The size of the army or the flock [default: 1 in war, 36 in march, 6 in tag]
    #[arg(long, value_name = "N", value_parser = units, allow_negative_numbers = true)]
    units: Option<usize>,
    /// Let a lone unit slip diagonally past and between blocked cells
    #[arg(long)]
    cut_corners: bool,
    /// Start in full screen
    #[arg(long)]
    fullscreen: bool,
    /// When frames go to the display
    #[arg(long, value_name = "MODE", value_enum, default_value_t)]
    present: PresentMode,
    /// Where to save [default: fogline, or fogline/MODE, in your data folder]
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// On exit, write the game as a scenario that `simulate` replays
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum PresentMode {
    /// One frame for each refresh
    #[default]
    Vsync,
    /// As many as can be drawn, without tearing
    Mailbox,
    /// As many as can be drawn, with tearing
    Immediate,
}

fn units(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MAX_UNITS).contains(count));
    count.ok_or_else(|| format!("an army has from 1 to {MAX_UNITS} units"))
}

pub fn run(Arguments { mode, options }: Arguments) -> Result<()> {
    let Options { map, heightmap, sprite, tile_size, seed, units, save_dir, record, .. } = options;
    // A folder for each game, so that one never saves over the other.
    let (own_folder, command) = match mode {
        Mode::War => ("fogline".into(), "play".into()),
        _ => (format!("fogline/{}", mode.name()), format!("play {}", mode.name())),
    };
    let save_folder = save_dir
        .or_else(|| Some(dirs::data_dir()?.join(own_folder)))
        .context("found no data folder to save in; give --save-dir")?;
    let sources = Sources { mode, map, terrain: heightmap, sprite, tile_size, seed };
    let (mut scene, origin) = sources.new_game(units)?;
    if options.cut_corners {
        scene.state.corners = Corners::Cut;
    }
    let recording =
        record.as_deref().map(|path| start_recording(path, mode, &scene, origin, seed, units)).transpose()?;
    let mut play = Play::new(scene.clone(), PlayOptions { sources, units, save_folder }, recording)?;

    let mut window = WindowOptions::new("Fogline");
    window.fullscreen = options.fullscreen;
    window.present = match options.present {
        PresentMode::Vsync => Present::Vsync,
        PresentMode::Mailbox => Present::Mailbox,
        PresentMode::Immediate => Present::Immediate,
    };
    let played = fogline_engine::run(window, &mut play);
    // A game that never showed must not replace the last save. One that broke off is saved all the same.
    if !play.desk.has_shown {
        return Ok(played?);
    }
    let saved =
        play.save().map(|path| eprintln!("Saved {0}\nResume it with: fogline {command} --map \"{0}\"", path.display()));
    let recorded =
        record.zip(play.desk.recording).map_or(Ok(()), |(path, recording)| finish_recording(&path, &recording, &scene));
    let mut faults = [played, recorded, saved.map_err(Error::from)].into_iter().filter_map(Result::err).peekable();
    while let Some(fault) = faults.next() {
        match faults.peek() {
            Some(_) => eprintln!("error: {fault}"),
            None => return Err(fault.into()),
        }
    }
    Ok(())
}

fn start_recording(
    path: &Path,
    mode: Mode,
    scene: &Scene,
    origin: Origin,
    seed: u64,
    army: Option<usize>,
) -> Result<Scenario> {
    // Better to learn now than after the game that it cannot be written.
    StagedFile::create(path)?;
    let mut recording = Scenario::new(mode);
    recording.seed = Some(seed);
    if origin == Origin::BuiltIn {
        recording.army = army;
        recording.cut_corners = Some(scene.state.corners == Corners::Cut);
    } else {
        // The files that it started from may change, and a resumed save is about to, so the start is kept beside it.
        recording.map = path.with_extension("start.cdc").file_name().map(PathBuf::from);
    }
    Ok(recording)
}

fn finish_recording(path: &Path, recording: &Scenario, start: &Scene) -> Result<(), Error> {
    if let Some(name) = &recording.map {
        scene::archive(start, &path.with_file_name(name))?;
    }
    recording.write(path)?;
    eprintln!("Recorded {}", path.display());
    Ok(())
}
