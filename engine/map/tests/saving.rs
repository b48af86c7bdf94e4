//! Saving maps as XML and JSON, and round trips between the two.

use fogline_map::glam::{uvec2, vec2};
use fogline_map::map::{Content, Encoding, Layer, Object, ObjectLayer, Shape, Tile, Tiles, Value};
use fogline_map::{Cell, Map};
use serde_json::json;
use support::Random;
use support::maps::*;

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
