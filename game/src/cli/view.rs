use std::path::PathBuf;

use fogline_engine::WindowOptions;

use crate::viewer::Viewer;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Tiled map or world
    map: PathBuf,
    /// Start in full screen
    #[arg(long)]
    fullscreen: bool,
}

pub fn run(Arguments { map, fullscreen }: Arguments) -> anyhow::Result<()> {
    let mut window = WindowOptions::new(format!("{} – Fogline", map.file_name().unwrap_or_default().display()));
    window.fullscreen = fullscreen;
    Ok(fogline_engine::run(window, &mut Viewer::open(map)?)?)
}
