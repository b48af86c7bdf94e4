use std::path::PathBuf;

use fogline_engine::files::FileError;
use fogline_engine::picture;

use crate::art;
use crate::land::{DEFAULT_SEED, Land};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for map.png and heightmap.png
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Which map
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

pub fn run(Arguments { folder, seed }: &Arguments) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| FileError::unwritable(folder, error))?;
    let land = Land::generate(*seed);
    for (name, picture) in [("map.png", art::landscape(&land)), ("heightmap.png", land.heightmap(art::CELL))] {
        picture::save_png(&picture, folder.join(name))?;
        eprintln!("Wrote {}", folder.join(name).display());
    }
    Ok(())
}
