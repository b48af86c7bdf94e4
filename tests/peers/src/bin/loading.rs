//! Loads the same map with Fogline and with the `tiled` crate, in turns, and prints the ratios.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use fogline_engine::glam::UVec2;
use fogline_engine::map::{Content, Encoding, Layer, Orientation, Tile, Tiles, Tileset};
use fogline_engine::{Cell, Map, Picture, Sheet};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const ROUNDS: usize = 15;
const SIDE: u32 = 1024;
/// Ten times the cells.
const LARGE_SIDE: u32 = 3238;
const LOADERS: [&str; 2] = ["fogline", "tiled"];

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Ground in every cell, and other tiles in a quarter and in a sixteenth of them, as in `fogline bench`.
fn write_map(folder: &Path, side: u32, encoding: Encoding) -> Outcome<()> {
    let mut map = Map::new(Orientation::Orthogonal, UVec2::splat(side), UVec2::splat(16))?;
    map.add_tileset(Tileset::new("tiles", &Sheet::cut(Picture::new(256, 256), UVec2::splat(16))?))?;
    let mut state = 1u64;
    for (first, one_in) in [(1, 1), (101, 4), (201, 16)] {
        let mut tiles = Tiles::from_fn(UVec2::splat(side), |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            Tile(if ((state >> 40) as u32).is_multiple_of(one_in) { first + (state >> 60) as u32 } else { 0 })
        })?;
        tiles.encoding = encoding;
        map.layers.push(Layer::new(first.to_string(), Content::Tiles(tiles)));
    }
    let bundle = map.bundle(folder.join("map.tmx"), |name, _| format!("{name}.png"));
    bundle.pictures.iter().try_for_each(|(name, png)| std::fs::write(folder.join(name), png))?;
    Ok(std::fs::write(folder.join("map.tmx"), bundle.map)?)
}

/// Prints the milliseconds, the peak of the heap in MB, and a sum of the tiles that were read.
fn load_once(loader: &str, path: &Path) -> Outcome<()> {
    let start = Instant::now();
    let stop = || (start.elapsed().as_secs_f64() * 1e3, HEAP.peak_usage() as f64 / 1e6);
    let weigh = |cell: Cell, id: u32| u64::from(id) * (cell.x + 3 * cell.y) as u64;
    let ((time, heap), sum): (_, u64) = if loader == "fogline" {
        let map = black_box(Map::load(path)?);
        (
            stop(),
            map.layers
                .iter()
                .filter_map(Layer::tiles)
                .flat_map(Tiles::iter)
                .map(|(cell, tile)| weigh(cell, tile.id()))
                .sum(),
        )
    } else {
        let map = black_box(tiled::Loader::new().load_tmx_map(path)?);
        let cells = Cell::all(UVec2::new(map.width, map.height));
        let sum = |layer: tiled::TileLayer| -> u64 {
            cells.clone().filter_map(|cell| Some(weigh(cell, layer.get_tile(cell.x, cell.y)?.id() + 1))).sum()
        };
        (stop(), map.layers().filter_map(|layer| layer.as_tile_layer()).map(sum).sum())
    };
    println!("{time} {heap} {sum}");
    Ok(())
}

/// Each load has a process of its own, as at a game's start, so that none inherits memory that is already mapped.
fn measure(loader: &str, folder: &Path) -> Outcome<[f64; 3]> {
    let output = Command::new(std::env::current_exe()?).arg(loader).arg(folder.join("map.tmx")).output()?;
    let figures =
        String::from_utf8(output.stdout)?.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    figures.try_into().map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}

fn main() -> Outcome<()> {
    if let [loader, path] = &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        return load_once(loader, path.as_ref());
    }
    println!("Three layers; medians of {ROUNDS} loads.");
    println!(
        "{:9}{:>6}{:>13}{:>11}{:>10}{:>13}{:>11}",
        "encoding", "side", "fogline ms", "tiled ms", "× faster", "fogline MB", "tiled MB"
    );
    for (encoding, name) in [(Encoding::Csv, "csv"), (Encoding::Zlib, "zlib")] {
        let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
        [SIDE, LARGE_SIDE]
            .into_iter()
            .zip(&folders)
            .try_for_each(|(side, folder)| write_map(folder.path(), side, encoding))?;
        let mut samples: [[Vec<[f64; 3]>; 2]; 2] = Default::default();
        for _ in 0..ROUNDS {
            for (folder, by_loader) in folders.iter().zip(&mut samples) {
                for (loader, samples) in LOADERS.into_iter().zip(by_loader) {
                    samples.push(measure(loader, folder.path())?);
                }
            }
        }
        let medians = samples.map(|by_loader| {
            by_loader.map(|mut samples| *samples.select_nth_unstable_by(ROUNDS / 2, |a, b| a[0].total_cmp(&b[0])).1)
        });
        for (side, [[ours, our_heap, our_sum], [theirs, their_heap, their_sum]]) in
            [SIDE, LARGE_SIDE].into_iter().zip(medians)
        {
            assert_eq!(our_sum, their_sum, "the two read different tiles");
            println!(
                "{name:9}{side:>6}{ours:>13.1}{theirs:>11.1}{:>10.2}{our_heap:>13.1}{their_heap:>11.1}",
                theirs / ours
            );
        }
        let growth = |figure: usize| medians[1][0][figure] / medians[0][0][figure];
        println!(
            "{name}: ten times the cells take Fogline {:.1} times the time and {:.1} times the memory",
            growth(0),
            growth(1)
        );
    }
    Ok(())
}
