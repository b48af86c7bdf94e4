//! `fogline view`: opens the map viewer.

use std::path::PathBuf;

use fogline_engine::files::Inputs;

use crate::viewer::Viewer;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Tiled map or world
    map: PathBuf,
    #[command(flatten)]
    window: super::window::Options,
}

pub fn run(Arguments { map, window }: Arguments) -> anyhow::Result<()> {
    let title = format!("{} – Fogline", map.file_name().unwrap_or_default().display());
    let preferences = super::window::preferences();
    let (viewer, inputs) = Inputs::read_by(|| Viewer::open(map, preferences.scale()))?;
    Ok(fogline_engine::launch(window.titled(title, inputs, &preferences)?, || Ok(viewer))?)
}
