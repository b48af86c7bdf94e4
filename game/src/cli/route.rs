//! `fogline route`: answers pathfinding queries from standard input.

use std::io::{self, BufRead, BufWriter, Read, Write};

use fogline_engine::Cell;
use fogline_engine::files::FileError;
use fogline_engine::glam::UVec2;
use serde::ser::SerializeMap;

use super::TerrainFile;
use crate::json_lines;
use crate::nav::{Corners, Costs, Route, Router};
use crate::save::outside;

const MAX_LINE_BYTES: u64 = 1024;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    terrain: TerrainFile,
    /// Allow diagonal steps past and between blocked cells
    #[arg(long)]
    cut_corners: bool,
}

enum Request {
    Route(Cell, Cell),
    Set(Cell, u8),
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let terrain = arguments.terrain.load()?;
    let costs = Costs::new(terrain.weights, Corners::cut_if(arguments.cut_corners)).on(terrain.lattice);
    let mut router = Router::new(costs);
    let (mut input, mut out) = (io::stdin().lock(), BufWriter::new(io::stdout().lock()));
    let mut line = Vec::new();
    for number in 1.. {
        let fault = |cause: String| FileError::at("standard input", number, cause);
        line.clear();
        let read = input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line);
        match read.map_err(|error| fault(error.to_string()))? as u64 {
            0 => break,
            1..=MAX_LINE_BYTES => {}
            _ => return Err(fault(format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes")).into()),
        }
        let text = std::str::from_utf8(&line).map_err(|_| fault("this is not UTF-8 text".into()))?;
        match parse(text.trim_start_matches('\u{feff}'), router.costs().size()).map_err(fault)? {
            None => {}
            Some(Request::Set(cell, weight)) => router.set(cell, weight),
            Some(Request::Route(start, goal)) => {
                answer(&mut out, router.route(start, goal))?;
                // Preparing for as long as searching took never wastes more than half the time.
                router.prepare(router.expansions());
            }
        }
    }
    Ok(())
}

/// `None` for a blank line.
fn parse(line: &str, size: UVec2) -> Result<Option<Request>, String> {
    let cell = |x: &str, y: &str| {
        let number =
            |word: &str| word.parse().map_err(|_| format!("{word:?} is not a whole number that a cell can have"));
        let cell = Cell::new(number(x)?, number(y)?);
        if cell.is_within(size) { Ok(cell) } else { Err(outside(cell, size)) }
    };
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [word, x, y, weight] if word.eq_ignore_ascii_case("set") => match weight.parse() {
            Ok(weight @ 1..) => Ok(Some(Request::Set(cell(x, y)?, weight))),
            _ => Err(format!("the weight is {weight:?}, but must be from 1 to 254, or 255 for blocked")),
        },
        [sx, sy, gx, gy] => Ok(Some(Request::Route(cell(sx, sy)?, cell(gx, gy)?))),
        _ => Err(format!("expected `SX SY GX GY` or `set X Y WEIGHT`, but found {:?}", line.trim())),
    }
}

fn answer(out: &mut impl Write, route: Option<Route>) -> io::Result<()> {
    let cost = route.as_ref().map(|route| (route.cost * 1e4).round() / 1e4);
    let path: Vec<_> = route.iter().flat_map(|route| &route.cells).map(|cell| [cell.x, cell.y]).collect();
    json_lines::write(out, |line| {
        line.serialize_entry("cost", &cost)?;
        line.serialize_entry("path", &path)
    })?;
    // The caller may be waiting for this answer before it asks again.
    out.flush()
}
