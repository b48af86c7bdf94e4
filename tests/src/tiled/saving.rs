use fogline::sim::Random;
use fogline_engine::glam::{uvec2, vec2};
use fogline_engine::map::{Content, Encoding, Layer, Object, ObjectLayer, Shape, Tile, Tiles, Tileset, Value};
use fogline_engine::{Cell, Map, Sheet};
use serde_json::json;

use crate::support::maps::*;
use crate::support::pictures::*;
use crate::support::program::Folder;

pub const EVERYTHING: &str = include_str!("everything.tmx");

/// A folder with all that [`EVERYTHING`] needs.
pub fn whole_project() -> Folder {
    let folder = project();
    folder.write("more.tsx", COLOURS).write("map.tmx", EVERYTHING);
    folder.write(
        "gem.tx",
        r#"<template><tileset firstgid="1" source="more.tsx"/><object gid="2" rotation="45"/></template>"#,
    );
    folder
}

fn convert(folder: &Folder, from: &str, to: &str) -> Vec<String> {
    let losses = Map::load(folder.path(from)).unwrap().save(folder.path(to)).unwrap();
    losses.into_iter().map(|loss| format!("{}: {}", loss.line.unwrap(), loss.cause)).collect()
}

#[test]
fn xml_is_saved_back_to_the_byte() {
    let folder = whole_project();
    assert!(convert(&folder, "map.tmx", "again.tmx").is_empty());
    assert_eq!(folder.text("again.tmx"), EVERYTHING);
}

#[test]
fn a_trip_through_json_loses_only_what_it_names() {
    let folder = whole_project();
    let losses = convert(&folder, "map.tmx", "there.tmj");
    assert!(
        losses.len() == 3 && losses[0].starts_with("2: \"<!-- Every part") && losses[1].contains("Keep the sky"),
        "{losses:?}"
    );
    assert!(losses[2].starts_with("59: \"<script") && losses[2].ends_with("has no form in JSON, and is left out"));
    assert!(convert(&folder, "there.tmj", "back.tmx").is_empty());
    // The order of attributes and the spelling of numbers mean nothing.
    let words = |text: &str| {
        let kept = text.lines().filter(|line| !line.contains("<!--") && !line.contains("<script"));
        let mut words: Vec<String> = kept.flat_map(|line| line.split([' ', '>', '/'])).map(Into::into).collect();
        words.sort();
        words
    };
    let respelt =
        EVERYTHING.replace("0.50", "0.5").replace("1e1", "10").replace(r#"float" value="2""#, r#"float" value="2.0""#);
    assert_eq!(words(&folder.text("back.tmx")), words(&respelt));
}

#[test]
fn json_is_saved_back_with_every_member_and_has_what_tiled_needs() {
    let folder = whole_project();
    convert(&folder, "map.tmx", "first.json");
    let read = |name| serde_json::from_str::<serde_json::Value>(&folder.text(name)).unwrap();
    let mut map = read("first.json");
    let ground = json!({"type": "tilelayer", "id": 2, "name": "ground", "x": 0, "y": 0, "width": 2, "height": 2, "mode": "overlay",
        "offsetx": 1.5, "opacity": 1, "visible": true, "data": [1, 2415919106u32, 0, 5]});
    assert_eq!(map["layers"][0]["layers"][0], ground);
    assert_eq!(map["layers"][1]["objects"][0], json!({"id": 5, "template": "gem.tx", "x": 1, "y": 2, "rotation": 0}));
    assert_eq!(map["tilesets"][0]["tiles"][0]["terrain"], json!([0, -1, 0, 0]));

    map["plugin"] = json!({"deep": [1, null, {"a b": 1e300}]});
    map["layers"][1]["objects"][1]["weight"] = json!(2.5);
    map["properties"][0]["note"] = json!("bell \u{7}");
    folder.write("first.json", map.to_string());
    assert!(convert(&folder, "first.json", "second.tmj").is_empty());
    assert_eq!(read("second.tmj"), map);
    let losses = convert(&folder, "first.json", "second.tmx");
    assert!(losses.len() == 2 && losses[0].contains("\"plugin\"") && losses[1].contains("'\\u{7}'"), "{losses:?}");
    assert!(folder.text("second.tmx").contains(r#"weight="2.5""#));
}

#[test]
fn what_json_cannot_say_is_named() {
    let folder = project();
    let mut map = Map::new(Default::default(), uvec2(1, 1), uvec2(4, 4)).unwrap();
    map.add_tileset(Tileset::new("inside", &swatches(4, &[BLUE]))).unwrap();
    map.layers.push(Layer::new("a", Content::Tiles(Tiles::from_fn(uvec2(1, 1), |_| Tile(1)).unwrap())));
    map.tiles_mut("a").unwrap().encoding = Encoding::Xml;
    map.properties.set("door", Value::Class([("to", Value::Object(4))].into_iter().collect()));
    assert!(map.save(folder.path("a.tmx")).unwrap().is_empty());
    let losses = convert(&folder, "a.tmx", "a.tmj").join("\n");
    for what in ["the type \"object\" of the class member \"to\"", "an embedded picture", "tiles as XML elements"] {
        assert!(losses.contains(what), "{losses}");
    }
    convert(&folder, "a.tmj", "b.tmx");
    assert_eq!(sketch(&shot(&Map::load(folder.path("b.tmx")).unwrap()), 4), "B");
}

#[test]
fn references_hold_from_another_folder() {
    let folder = whole_project();
    folder.write("deep/er/.keep", "");
    folder.run("convert map.tmx deep/er/MOVED.TMJ");
    folder.run("convert deep/er/MOVED.TMJ deep/moved.tmx");
    let moved = folder.text("deep/moved.tmx");
    for reference in ["out/level.lua", "sound/theme.ogg", "colours.png", "more.tsx", "gem.tx"] {
        assert_eq!(
            moved.matches(&format!("\"../{reference}\"")).count(),
            EVERYTHING.matches(reference).count(),
            "{reference}"
        );
    }
    let [before, after] = ["map.tmx", "deep/moved.tmx"].map(|name| Map::load(folder.path(name)).unwrap());
    assert_eq!(after.properties, before.properties);
    assert_same(&shot(&after), &shot(&before), 0, "the moved map");

    folder.refuses("convert map.tmx map.png", &["map.png", ".tmx or .tmj"]);
    folder.refuses("convert map.tmx nowhere/map.tmx", &["nowhere/map.tmx", "cannot be written"]);
    folder.refuses("convert more.tsx more.tmj", &["more.tsx", "tileset, not a map"]);
    std::fs::remove_file(folder.path("colours.png")).unwrap();
    folder.run("convert map.tmx copy.tmx");
    assert_eq!(folder.text("copy.tmx"), EVERYTHING);
}

#[test]
fn random_edits_survive_every_encoding_orientation_and_format() {
    let (folder, mut random) = (project(), Random::new(1));
    let encodings = [Encoding::Xml, Encoding::Csv, Encoding::Base64, Encoding::Zlib, Encoding::Gzip, Encoding::Zstd];
    let infinite =
        tmx(1, 1, r#"infinite="1""#, &layer(r#"name="a""#, r#"<chunk x="-3" y="2" width="2" height="1">7,8</chunk>"#));
    for (round, orientation) in orientations().into_iter().cycle().take(24).enumerate() {
        let mut map = Map::new(orientation, uvec2(37, 19), uvec2(12, 10)).unwrap();
        map.layers.push(Layer::new("a", Content::Tiles(Tiles::new(uvec2(37, 19)).unwrap())));
        let mut map = if round < 12 { map } else { folder.map(&infinite) };
        let tiles = map.tiles_mut("a").unwrap();
        tiles.encoding = encodings[round / 2 % 6];
        (0..300).for_each(|_| _ = tiles.set(Cell::containing(random.offset(40.0)), Tile(random.bits() as u32)));
        let name: String = (0..9)
            .map(|_| *random.pick(&['&', '<', '>', '"', '\'', '\\', '\n', '\r', '\t', ' ', ']', 'я', '🦊']))
            .collect();
        let mut things = ObjectLayer::default();
        let thing = things
            .objects
            .push_mut(Object::new(Shape::Polygon(vec![random.offset(9.0), vec2(1.0, 2.0)]), random.offset(1e6)));
        thing.properties.set(&name, Value::String(name.clone()));
        map.layers.push(Layer::new(&name, Content::Objects(things)));

        let path = folder.path(["saved.tmx", "saved.tmj"][round % 2]);
        map.save(&path).unwrap();
        let saved = Map::load(path).unwrap();
        let sorted = |map: &Map| {
            map.tiles("a")
                .unwrap()
                .iter()
                .map(|(cell, tile)| (cell, tile.0))
                .collect::<std::collections::BTreeMap<_, _>>()
        };
        assert_eq!((saved.layout(), sorted(&saved)), (map.layout(), sorted(&map)), "round {round}");
        let [before, after] = [&map, &saved].map(|map| &map.layer(&name).unwrap().objects()[0]);
        assert_eq!(
            (&after.shape, after.position, &after.properties, after.id),
            (&before.shape, before.position, &before.properties, 1)
        );
    }
}

#[test]
fn a_bundle_needs_no_other_file() {
    let (folder, elsewhere) = (whole_project(), Folder::new());
    let mut map = Map::load(folder.path("map.tmx")).unwrap();
    let ragged = map.add_tileset(Tileset::new("ragged", &Sheet::cut(noise(6, 3, 1), uvec2(4, 4)).unwrap())).unwrap();
    map.tiles_mut("ground").unwrap().set(Cell::new(0, 1), Tile(ragged + 1));
    let mut count = 0..;
    let bundle = map.bundle(elsewhere.path("map.tmx"), |_, _| format!("{}.png", count.next().unwrap()));
    bundle.pictures.iter().for_each(|(name, png)| _ = elsewhere.write(name, png));
    drop(folder);
    assert_same(&shot(&elsewhere.map(bundle.map)), &shot(&map), 0, "the bundle");
}
