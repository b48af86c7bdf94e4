//! Maps with a Wang set whose tiles show their own ids, and painting on them.

use fogline_map::glam::UVec2;
use fogline_map::map::TerrainBrush;
use fogline_map::{Cell, Map};

use crate::Random;
use crate::folder::Folder;
use crate::maps::{layer, tmx};
use crate::pictures::*;

pub const SIDE: u32 = 8;

const TERRAINS: &str = r#"<wangcolor name="red" tile="-1"/><wangcolor name="green" tile="-1"/>"#;

/// Where each part of a Wang id is in a tile of 3×3 pixels.
const PARTS: [(u32, u32); 8] = [(1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)];

/// Every Wang id in which each of `parts` is one of two terrains, and the other parts are unset.
pub fn complete(parts: &[usize]) -> Vec<[u8; 8]> {
    let part = |bits: u32, part| parts.iter().position(|&own| own == part).map_or(0, |at| 1 + (bits >> at & 1) as u8);
    (0..1 << parts.len()).map(|bits| std::array::from_fn(|at| part(bits, at))).collect()
}

/// An empty map whose tiles show their own Wang ids. The tile after them is no part of the set.
pub fn map_with(ids: &[[u8; 8]], attributes: &str, more: &str) -> Map {
    let folder = Folder::new();
    let colour = |x: u32, y| {
        let part = PARTS.iter().position(|&own| own == (x % 3, y)).zip(ids.get(x as usize / 3));
        [BLUE, RED, GREEN][part.map_or(0, |(part, id)| usize::from(id[part]))]
    };
    folder.write_png("set.png", &paint(3 * ids.len() as u32 + 3, 3, colour));
    let tile = |(index, id): (usize, &[u8; 8])| {
        format!(r#"<wangtile tileid="{index}" wangid="{}"/>"#, id.map(|part| part.to_string()).join(","))
    };
    let tiles: String = ids.iter().enumerate().map(tile).collect();
    let tileset = format!(
        r#"<tileset firstgid="1" tilewidth="3" tileheight="3"><image source="set.png"/>{more}
        <wangsets><wangset name="land">{TERRAINS}{tiles}</wangset></wangsets></tileset>"#
    );
    let ground = layer(r#"name="ground""#, &["0"; (SIDE * SIDE) as usize].join(","));
    folder.map(tmx(SIDE, SIDE, &format!(r#"tilewidth="3" tileheight="3" {attributes}"#), &(tileset + &ground)))
}

pub fn painted(mut map: Map, strokes: &[(Cell, Option<&str>)]) -> Map {
    let mut brush = TerrainBrush::new(&map, "ground", "land").unwrap();
    for &(cell, name) in strokes {
        brush.paint(&mut map, cell, name.map(|name| brush.terrain(name).unwrap()));
    }
    map
}

pub fn everywhere(random: &mut Random, names: &[Option<&'static str>]) -> Vec<(Cell, Option<&'static str>)> {
    Cell::all(UVec2::splat(SIDE + 1)).map(|cell| (cell, *random.pick(names))).collect()
}
