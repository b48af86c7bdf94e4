//! `fogline check`: validates a game that is made in Tiled.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use fogline_engine::{Printable, tell};

use crate::games::quest;
use crate::maps::print_warnings;
use crate::save::scene::terrain;

#[derive(clap::Args)]
pub struct Arguments {
    /// A game's first map. Every map that it leads to is checked too
    map: PathBuf,
    #[command(flatten)]
    walls: super::WallNames,
}

pub fn run(Arguments { map, walls }: &Arguments) -> Result<()> {
    let mut stage = quest::stage(false);
    stage.set_walls(terrain::walls(&walls.names));
    let findings = stage.inspect(map);
    print_warnings(&findings.warnings);
    for fault in &findings.faults {
        tell!("error: {fault}");
    }
    if !findings.faults.is_empty() {
        bail!(super::Reported("the game has faults".into()));
    }
    Ok(writeln!(io::stdout(), "{}: no faults", Printable(map.display()))?)
}
