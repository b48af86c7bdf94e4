use std::path::PathBuf;

use crate::viewer::Viewer;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Tiled map or world
    map: PathBuf,
    #[command(flatten)]
    window: super::window::Options,
}

pub fn run(Arguments { map, window }: Arguments) -> anyhow::Result<()> {
    let window = window.titled(format!("{} – Fogline", map.file_name().unwrap_or_default().display()));
    Ok(fogline_engine::run(window, &mut Viewer::open(map)?)?)
}
