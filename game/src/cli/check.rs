use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::modes::quest;

#[derive(clap::Args)]
pub struct Arguments {
    /// A game's first map. Every map that it leads to is checked too
    map: PathBuf,
}

pub fn run(Arguments { map }: &Arguments) -> Result<()> {
    let mut faults = quest::stage(false).check(map);
    let Some(last) = faults.pop() else { return Ok(writeln!(io::stdout(), "{}: no faults", map.display())?) };
    faults.iter().for_each(|fault| _ = writeln!(io::stderr(), "error: {fault}"));
    bail!(last)
}
