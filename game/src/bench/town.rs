//! The map of the `town` benchmark, which is built as a real game's are: one full layer, and many sparse ones.

use fogline_engine::glam::{UVec2, uvec2};
use fogline_engine::image::imageops;
use fogline_engine::map::{AnimationFrame, Content, Layer, Tile, Tiles, Tileset};
use fogline_engine::{Error, Map, Orientation, Sheet};

use crate::sim::Digest;

const CELLS: UVec2 = uvec2(256, 256);
const TILE: u32 = 32;
const TREE: UVec2 = uvec2(64, 128);
/// The first tiles of the ground's row are the water's frames.
const WATER_FRAMES: u32 = 4;
const WATER_MILLISECONDS: u32 = 200;
/// A river of this many columns runs down the map, once in every `RIVERS_APART`.
const RIVER: i32 = 12;
const RIVERS_APART: i32 = 56;
/// Above the ground, each layer has a tile in one of this many cells.
const DETAILS: [u32; 8] = [2, 5, 10, 20, 50, 50, 100, 100];
const TREES: u32 = 50;

/// `tiles` is the benchmarks' sheet, with four rows of sixteen frames.
pub(super) fn town(tiles: &Sheet) -> Result<Map, Error> {
    let mut picture = imageops::resize(&**tiles.picture(), 16 * TILE, 4 * TILE, imageops::Nearest);
    for (.., pixel) in picture.enumerate_pixels_mut().filter(|&(x, y, _)| x < WATER_FRAMES * TILE && y < TILE) {
        pixel.0 = [pixel[2] / 2, pixel[0], pixel[1], 255];
    }
    let bushes = imageops::crop_imm(&picture, 0, TILE, 8 * TILE, TILE);
    let trees = imageops::resize(&*bushes, 8 * TREE.x, TREE.y, imageops::Nearest);

    let mut tileset = Tileset::new("town", &Sheet::cut(picture, UVec2::splat(TILE))?);
    let frames = (0..WATER_FRAMES).map(|id| AnimationFrame { id, milliseconds: WATER_MILLISECONDS });
    tileset.tiles.entry(0).or_default().animation.extend(frames);
    let mut map = Map::new(Orientation::Orthogonal, CELLS, UVec2::splat(TILE))?;
    let first = map.add_tileset(tileset)?;
    let first_tree = map.add_tileset(Tileset::new("trees", &Sheet::cut(trees, TREE)?))?;

    let ground = Tiles::from_fn(CELLS, |cell| match cell.x % RIVERS_APART < RIVER {
        true => Tile(first),
        false => Tile(first + WATER_FRAMES + Digest(0).and_cell(cell).0 as u32 % (16 - WATER_FRAMES)),
    })?;
    map.layers.push(Layer::new("ground", Content::Tiles(ground)));
    let mut layers = DETAILS.map(|one_in| ("detail", one_in, first + 16, 32)).to_vec();
    layers.insert(4, ("trees", TREES, first_tree, 8));
    for (seed, (name, one_in, first, count)) in (1..).zip(layers) {
        let tiles = Tiles::from_fn(CELLS, |cell| {
            let bits = Digest(seed).and_cell(cell).0;
            if (bits as u32).is_multiple_of(one_in) { Tile(first + (bits >> 32) as u32 % count) } else { Tile::EMPTY }
        })?;
        map.layers.push(Layer::new(name, Content::Tiles(tiles)));
    }
    Ok(map)
}
