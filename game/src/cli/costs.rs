//! `fogline costs`: prints a terrain's weights as CSV.

use std::io::{self, BufWriter, Write};

use super::TerrainFile;

pub fn run(terrain: &TerrainFile) -> anyhow::Result<()> {
    let weights = terrain.load()?.weights;
    let mut out = BufWriter::new(io::stdout().lock());
    for row in weights.rows() {
        for (column, weight) in row.iter().enumerate() {
            write!(out, "{}{weight}", if column == 0 { "" } else { "," })?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
