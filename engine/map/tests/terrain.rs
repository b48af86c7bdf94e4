//! Autotiling: painting terrain with Wang sets.

use fogline_map::glam::{UVec2, Vec2, vec2};
use fogline_map::map::{TerrainBrush, Tile};
use fogline_map::{Cell, Map};
use support::Random;
use support::folder::{Folder, repository};
use support::maps::*;
use support::wang::*;

fn tiles(map: &Map) -> Vec<Tile> {
    Cell::all(UVec2::splat(SIDE)).map(|cell| map.tiles("ground").unwrap().get(cell)).collect()
}

#[test]
fn the_order_of_painting_makes_no_difference() {
    let staggered = r#"orientation="staggered" staggeraxis="x" staggerindex="even""#;
    for seed in 0..36 {
        let mut random = Random::new(seed);
        let mut ids = complete([&[1, 3, 5, 7][..], &[0, 2, 4, 6], &[0, 1, 2, 3, 4, 5, 6, 7]][seed as usize % 3]);
        // Some are missing and some come twice, and the layer starts with tiles that do not fit together.
        ids = (0..ids.len()).map(|_| *random.pick(&ids)).collect();
        let mut map = map_with(&ids, ["", staggered][seed as usize % 2], r#"<transformations hflip="1"/>"#);
        for cell in Cell::all(UVec2::splat(SIDE)) {
            let (foreign, own) = (ids.len() as u32 + 1, 1 + random.below(ids.len() as u32));
            map.tiles_mut("ground").unwrap().set(cell, Tile(*random.pick(&[0, foreign, own])));
        }
        let mut strokes = everywhere(&mut random, &[Some("red"), Some("green"), None]);
        strokes.retain(|_| random.below(3) > 0);
        let first = tiles(&painted(map.clone(), &strokes));
        assert_ne!(first, tiles(&map));
        for _ in 0..4 {
            strokes.sort_by_cached_key(|_| random.bits());
            assert_eq!(tiles(&painted(map.clone(), &strokes)), first, "seed {seed}");
        }
    }
}

#[test]
fn a_road_joins_the_neighbour_that_lies_that_way_in_each_orientation() {
    let ids = complete(&[0, 2, 4, 6]);
    let slanted = [vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)];
    for (attributes, sides) in [
        ("", [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X]),
        (r#"orientation="isometric""#, slanted),
        (r#"orientation="staggered" staggeraxis="y" staggerindex="odd""#, slanted),
        (r#"orientation="staggered" staggeraxis="x" staggerindex="even""#, slanted),
    ] {
        let (map, middle) = (map_with(&ids, attributes, ""), Cell::new(4, 4));
        for (side, way) in sides.into_iter().enumerate() {
            let is_that_way = |&cell: &Cell| {
                (map.layout().centre(cell) - map.layout().centre(middle)).normalize().dot(way.normalize()) > 0.9
            };
            let next = map.layout().lattice().neighbours(middle).find(is_that_way).unwrap();
            let mut strokes = everywhere(&mut Random::new(0), &[Some("red")]);
            strokes.extend([(middle, Some("green")), (next, Some("green"))]);
            let tile = painted(map.clone(), &strokes).tiles("ground").unwrap().get(middle);
            assert_eq!(tile, Tile(1 + (1 << side)), "{attributes}, side {side}");
        }
    }
}

#[test]
fn it_reads_the_terrain_that_a_map_shows_and_follows_probabilities_in_either_format() {
    let (folder, meadow) = (Folder::new(), Map::load(repository().join("engine/examples/meadow.tmx")).unwrap());
    meadow.save(folder.path("meadow.tmj")).unwrap();
    for mut map in [meadow, Map::load(folder.path("meadow.tmj")).unwrap()] {
        let mut brush = TerrainBrush::new(&map, "ground", "Ponds").unwrap();
        let [grass, water] = ["Grass", "Water"].map(|name| brush.terrain(name).ok());
        assert_eq!([brush.get(Cell::new(0, 0)), brush.get(Cell::new(17, 13))], [grass, water]);
        Cell::block(Cell::new(0, 0), Cell::new(48, 30)).for_each(|cell| brush.paint(&mut map, cell, grass));
        let count = |id| map.tiles("ground").unwrap().iter().filter(|(_, tile)| tile.0 == id).count();
        // Of 1,440 tiles, with weights of 1, 1, 1 and 0.25.
        assert!([1, 17, 18].iter().all(|&id| count(id).abs_diff(443) < 60) && count(19).abs_diff(111) < 35);
    }
}

#[test]
fn the_sets_of_older_files_paint_too_and_faults_are_named() {
    let folder = project();
    let map = |set: &str| {
        folder.map(tmx(
            1,
            1,
            "",
            &(COLOURS.replace("</tileset>", &format!("\n{set}</tileset>")) + &layer(r#"name="ground""#, "0")),
        ))
    };
    let types = r#"<terraintypes><terrain name="a"/><terrain name="b"/></terraintypes>
        <tile id="1" terrain="1,,,"/><tile id="2" terrain=",1,,"/><tile id="3" terrain="0,,,"/>"#;
    let nibbles = r#"<wangsets><wangset name="Terrains"><wangedgecolor name="e"/><wangcornercolor name="a"/><wangcornercolor name="b"/>
        <wangtile tileid="1" wangid="0x20000000"/><wangtile tileid="2" wangid="0x20"/><wangtile tileid="3" wangid="0x10000000"/></wangset></wangsets>"#;
    for mut map in [map(types), map(nibbles)] {
        let mut brush = TerrainBrush::new(&map, "ground", "Terrains").unwrap();
        brush.paint(&mut map, Cell::new(0, 0), brush.terrain("b").ok());
        assert_eq!(tiles(&map)[0], Tile(2));
        brush.paint(&mut map, Cell::new(0, 0), None);
        assert_eq!(tiles(&map)[0], Tile::EMPTY);
    }
    let fault = |set: &str, layer, name| TerrainBrush::new(&map(set), layer, name).err().unwrap().to_string();
    assert!(fault(types, "gruond", "Terrains").contains(r#"the nearest is "ground""#));
    assert!(fault(types, "ground", "Terrain").contains(r#"no Wang set "Terrain"; the nearest is "Terrains""#));
    assert!(
        fault(&nibbles.replace("0x20\"", "0x70\""), "ground", "Terrains").contains(r#"map.tmx:4: the wangid "0x70""#)
    );
}
