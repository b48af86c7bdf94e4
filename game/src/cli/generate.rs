//! `fogline generate`: exports the built-in map's pictures, or the quest's Tiled project.

use std::path::PathBuf;

use fogline_engine::files::{self, StagedFile};
use fogline_engine::{picture, tell, world};

use crate::games::quest;
use crate::procgen::art;
use crate::procgen::land::{DEFAULT_SEED, Land};
use crate::save::keep_earlier;

const TYPES: &str = "propertytypes.json";

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for map.png and heightmap.png
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Which map
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Write the quest's Tiled project instead. Maps and art that are there already stay as they are
    #[arg(long, conflicts_with = "seed")]
    quest: bool,
}

pub fn run(Arguments { folder, seed, quest }: &Arguments) -> anyhow::Result<()> {
    files::make_folder(folder)?;
    let files = if *quest {
        let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
        files.extend(art::outback().map(|(name, picture)| (name.into(), picture::encode_png(&picture))));
        files.extend(art::quest_sounds().map(|(name, wav)| (name.into(), wav)));
        files.extend(quest::FILES.files().map(|file| (file.path().into(), file.contents().into())));
        files.sort_by(|a, b| a.0.cmp(&b.0));
        files.dedup_by(|a, b| a.0 == b.0);
        files.retain(|(name, _)| !folder.join(name).exists() && name.as_os_str() != TYPES);
        files.push((TYPES.into(), world::custom_types().into()));
        files
    } else {
        let land = Land::generate(*seed);
        let pictures = [("map.png", art::landscape(&land)), ("heightmap.png", land.heightmap(art::CELL))];
        pictures.map(|(name, picture)| (name.into(), picture::encode_png(&picture))).into()
    };
    for (name, bytes) in files {
        let path = folder.join(name);
        let staged = StagedFile::holding(&path, &bytes)?;
        if path.is_file() && !std::fs::read(&path).is_ok_and(|present| present == bytes) {
            tell!("The earlier {} is kept as {}", path.display(), keep_earlier(&path)?.display());
        }
        staged.commit()?;
        tell!("Wrote {}", path.display());
    }
    Ok(())
}
