//! `fogline convert`: rewrites a Tiled map as XML or JSON.

use std::path::PathBuf;

use fogline_engine::files::{FileError, Inputs};
use fogline_engine::map::Loader;
use fogline_engine::tell;

use crate::save::scene;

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
    let (map, mut inputs) = Inputs::read_by(|| Loader::default().without_pictures().map(input))?;
    inputs.claim_output(output)?;
    let losses = map.save_relinked(output, |file| {
        // Pictures and sounds are not read, but the map needs them.
        if file.canonicalize().is_ok_and(|real| output.canonicalize().is_ok_and(|own| own == real)) {
            let cause = "the map names that file, so it is not written over; give another name";
            return Err(FileError::new(output, cause));
        }
        scene::copy_picture_beside(output, file)
    })?;
    // Each loss is named, however many there are.
    map.warnings().iter().chain(&losses).for_each(|warning| tell!("warning: {warning}"));
    Ok(())
}
