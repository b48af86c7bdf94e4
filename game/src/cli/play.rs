//! `fogline play`: plays or replays any game in a window.

use std::path::PathBuf;

use anyhow::{Result, bail};
use fogline_engine::Speaker;
use fogline_engine::files::Inputs;

use crate::games::{Mode, Setup, Shell, game_of_save};
use crate::procgen::land::DEFAULT_SEED;
use crate::save::scene::{MAX_UNITS, Sources};
use crate::save::{Player, Scenario};

#[derive(clap::Args)]
pub struct Arguments {
    /// Which game [default: the one that saved --map, or else war]
    #[arg(value_enum)]
    pub mode: Option<Mode>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Clone, clap::Args)]
pub struct Options {
    /// A map picture, a Tiled map, or a saved game to resume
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
    /// The size of the army or the flock [default: 1 in war, 36 in march, 6 in tag, 32 a side in battle]
    #[arg(long, value_name = "N", value_parser = units, allow_negative_numbers = true)]
    units: Option<usize>,
    /// In a battle, a side for the computer at this level. May be given up to three times [default: easy]
    #[arg(long = "opponent", value_name = "LEVEL", value_enum)]
    opponents: Vec<Player>,
    /// Let a lone unit slip diagonally past and between blocked cells
    #[arg(long)]
    cut_corners: bool,
    #[command(flatten)]
    walls: super::WallNames,
    #[command(flatten)]
    window: super::window::Options,
    /// Where to save [default: fogline, or fogline/MODE, in your data folder]
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// On exit, write the game as a scenario, for --replay and `simulate`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Watch a recording, or any other scenario
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["map", "heightmap", "sprite", "tile_size", "seed", "units", "opponents", "cut_corners", "names", "record"])]
    replay: Option<PathBuf>,
    /// How loud, in a build with the feature `sound`. With 0 no device is opened [default: as in the settings, or 80]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u32).range(0..=100))]
    volume: Option<u32>,
}

fn units(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MAX_UNITS).contains(count));
    count.ok_or_else(|| format!("an army has from 1 to {MAX_UNITS} units"))
}

pub fn run(Arguments { mode, options }: Arguments) -> Result<()> {
    let (shell, mut inputs) = Inputs::read_by(|| start(mode, &options))?;
    options.record.iter().try_for_each(|path| inputs.claim_output(path))?;
    open_window(shell, options, inputs)
}

/// Whether the command line has a flag for a game, and not only those for the window and the speaker.
pub fn names_a_game(given: &clap::ArgMatches) -> bool {
    let window = <super::window::Options as clap::Args>::augment_args(clap::Command::new("window"));
    let all = <Options as clap::Args>::augment_args(clap::Command::new("play"));
    let is_for_a_game = |id: &&clap::Id| *id != "volume" && window.get_arguments().all(|own| own.get_id() != *id);
    let mut flags = all.get_arguments().map(clap::Arg::get_id).filter(is_for_a_game);
    flags.any(|id| given.value_source(id.as_str()) == Some(clap::parser::ValueSource::CommandLine))
}

pub fn run_title(options: Options) -> Result<()> {
    let setup = new_game(Mode::default(), options.clone())?;
    super::keep_clear_of_save(&setup.save_folder()?, setup.mode, Inputs::default(), &[&options.window.profile])?;
    open_window(Shell::at_title(setup), options, Inputs::default())
}

fn open_window(shell: Shell, options: Options, inputs: Inputs) -> Result<()> {
    let mut preferences = super::window::preferences();
    preferences.given_volume = options.volume;
    let window = options.window.titled("Fogline", inputs, &preferences)?;
    let shell = shell.with_window(super::window::headless_picture().is_none()).with_preferences(preferences);
    cfg_select! {
        target_family = "wasm" => Ok(fogline_engine::launch(window, || Ok(shell))?),
        _ => super::exit_guard::run(window, shell),
    }
}

/// The title screen, with no command line.
pub fn run_on_page() -> Result<()> {
    let setup = Setup { sources: Sources { seed: DEFAULT_SEED, ..Sources::default() }, ..Setup::default() };
    let preferences = super::window::preferences();
    let mut window = fogline_engine::WindowOptions::new("Fogline");
    window.fps_cap = preferences.fps_cap;
    window.picture_variable = None;
    Ok(fogline_engine::launch(window, || Ok(Shell::at_title(setup).with_window(true).with_preferences(preferences)))?)
}

fn start(mode: Option<Mode>, options: &Options) -> Result<Shell> {
    let setup = match &options.replay {
        Some(path) => Setup { save_dir: options.save_dir.clone(), ..Setup::of_scenario(Scenario::read(path)?) },
        None => new_game(mode.or_else(|| game_of_save(options.map.as_deref()?)).unwrap_or_default(), options.clone())?,
    };
    if let (Some(path), Some(mode)) = (&options.replay, mode)
        && mode.name != setup.mode.name
    {
        bail!("{}: this is a recording of {}, not of {}", path.display(), setup.mode.name, mode.name);
    }
    let outputs = [&setup.record, &options.window.profile];
    super::keep_clear_of_save(&setup.save_folder()?, setup.mode, Inputs::default(), &outputs)?;
    Shell::new(setup, Speaker::silent)
}

fn new_game(mode: Mode, options: Options) -> Result<Setup> {
    let Options {
        map, heightmap, sprite, tile_size, seed, units, opponents, cut_corners, save_dir, record, walls, ..
    } = options;
    let flags = [
        ("heightmap", "terrain", heightmap.is_some()),
        ("sprite", "sprite", sprite.is_some()),
        ("tile-size", "tile_size", tile_size.is_some()),
        ("units", "army", units.is_some()),
        ("opponent", "teams", !opponents.is_empty()),
        ("cut-corners", "cut_corners", cut_corners),
    ];
    for (flag, key, is_given) in flags {
        if is_given && let Some(reason) = (mode.refusal)(key) {
            bail!("--{flag}: {reason}");
        }
    }
    let sources = Sources { map, terrain: heightmap, sprite, tile_size, seed, walls: walls.names };
    Ok(Setup { mode, sources, units, opponents, cut_corners, save_dir, record, scenario: None })
}
