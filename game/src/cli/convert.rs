use std::path::PathBuf;

use fogline_engine::map::Loader;
use fogline_engine::tell;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Tiled map, as XML or as JSON
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, whose extension gives the format: .tmx or .tmj
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

pub fn run(Arguments { input, output }: &Arguments) -> anyhow::Result<()> {
    let map = Loader::default().without_pictures().map(input)?;
    // Each loss is named, however many there are.
    map.warnings().iter().chain(&map.save(output)?).for_each(|warning| tell!("warning: {warning}"));
    Ok(())
}
