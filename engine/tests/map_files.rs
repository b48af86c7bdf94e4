//! Reading and saving Tiled maps, where the result is checked by drawing it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fogline_engine::glam::{uvec2, vec2};
use fogline_engine::map::{Area, Content, Encoding, Layer, Shape, Tile, Tiles, Tileset, Value};
use fogline_engine::{Cell, Colour, Map, Sheet, picture};
use serde_json::json;
use support::drawing::shot;
use support::folder::Folder;
use support::maps::*;
use support::pictures::*;

#[test]
fn an_infinite_map_is_framed_by_its_blocks_that_hold_a_tile() {
    let chunk = |x, y, tiles| format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">{tiles}</chunk>"#);
    let chunks = chunk(-33, -1, "1,2") + &chunk(3, 4, "0,3") + &chunk(500, 500, "0,0");
    let map = project().map(tmx(0, 0, r#"infinite="1""#, &(COLOURS.to_owned() + &layer(r#"name="a""#, &chunks))));
    assert_eq!(map.area(), Area::spanning(Cell::new(-48, -16), Cell::new(15, 15)));
    assert_eq!(
        [[-33, -1], [-32, -1], [4, 4], [3, 4]].map(|cell| map.tiles("a").unwrap().get(cell.into()).0),
        [1, 2, 3, 0]
    );
    assert_pixel(&shot(&map), (16 * 4, 15 * 4), GREEN);
}

#[test]
fn tiles_come_from_spaced_keyed_partial_and_embedded_pictures() {
    let folder = project();
    let spaced = paint(14, 8, |x, y| match (x, y) {
        (2..=5, 2..6) => [255, 0, 255, 255],
        (7..11, 2..6) => BLUE,
        _ => RED,
    });
    let embedded = STANDARD.encode(picture::encode_png(&paint(4, 4, |_, _| WHITE)));
    let tilesets = format!(
        r#"<tileset firstgid="1" tilewidth="4" tileheight="4" margin="2" spacing="1" tilecount="99" columns="7">
            <image source="spaced.png" trans="FF00FF" width="999" height="1"/></tileset>
        <tileset firstgid="200000000"><tile id="7" x="4" y="0" width="4" height="4"><image source="colours.png"/></tile>
            <tile id="90000"><image format="png"><data encoding="base64">{embedded}</data></image></tile></tileset>"#
    );
    let map = folder.write_png("spaced.png", &spaced).map(tmx(
        5,
        1,
        "",
        &(tilesets + &layer("", "1,2,200000007,200090000,3")),
    ));
    assert_eq!(sketch(&shot(&map), 4), ".BGW.");
    assert!(map.warnings()[0].cause.contains("no tileset has, such as 3"));
}

#[test]
fn old_files_are_read_like_new_ones() {
    let folder = project();
    let old = json!({"version": 1, "width": 1, "height": 1, "tilewidth": 4, "tileheight": 4,
        "properties": {"depth": 3, "sky": "#0000ff", "old": "7"}, "propertytypes": {"depth": "float", "sky": "color"},
        "tilesets": [{"firstgid": 1, "image": "colours.png", "tilewidth": 4, "tileheight": 4, "terrains": [{"name": "sand", "tile": 0}],
            "tiles": {"2": {"type": "water", "terrain": [0, -1, 0, 0]}}, "tileproperties": {"2": {"wet": true}, "10": {}}}],
        "layers": [{"type": "objectgroup", "properties": null, "objects": [{"gid": 3, "x": 0, "y": 4}, {"class": "door", "x": 0, "y": 0}]}]});
    let map = folder.map(old.to_string());
    assert_eq!(map.properties.get("depth"), Some(&Value::Float(3.0)));
    assert_eq!(map.properties.get("sky"), Some(&Value::Colour(Some(Colour(BLUE)))));
    assert_eq!(map.properties.get("old").unwrap().as_number(), Some(7.0));
    assert_eq!(map.objects().map(|object| map.class_of(object)).collect::<Vec<_>>(), ["water", "door"]);
    assert_eq!(map.property_of(map.objects().next().unwrap(), "wet"), Some(&Value::Bool(true)));
    assert_eq!(sketch(&shot(&map), 4), "B");
    map.save(folder.path("new.tmx")).unwrap();
    let places = ["<terraintypes>", r#"terrain="0,,0,0""#].map(|part| folder.text("new.tmx").find(part).unwrap());
    assert!(places.is_sorted(), "Tiled must meet a terrain before the tiles that have it");
    map.save(folder.path("new.tmj")).unwrap();
    assert_eq!(Map::load(folder.path("new.tmj")).unwrap().objects().next().unwrap().size, vec2(4.0, 4.0));

    let doctype = r#"<?xml version="1.0"?><!DOCTYPE map SYSTEM "http://mapeditor.org/dtd/1.0/map.dtd">"#;
    let moved = layer(r#"x="1" y="0" width="1" height="1""#, "2");
    assert_eq!(
        sketch(&shot(&folder.map(doctype.to_owned() + &tmx(3, 1, "", &(COLOURS.to_owned() + &moved)))), 4),
        ".G."
    );
}

#[test]
fn a_templates_tile_belongs_to_its_own_tileset_and_the_instance_overrides_the_rest() {
    let folder = project();
    folder.write("sets/colours.tsj", json!({"image": "../colours.png", "tilewidth": 4, "tileheight": 4}).to_string());
    folder.write("things/gem.tx", r#"<template><tileset firstgid="11" source="../sets/colours.tsj"/>
        <object name="gem" type="loot" gid="13" width="8" height="4"><properties>
        <property name="worth" type="int" value="5"/><property name="sound" type="file" value="ding.ogg"/></properties></object></template>"#);
    folder.write(
        "things/zone.tj",
        json!({"type": "template", "object": {"ellipse": true, "width": 3, "height": 3}}).to_string(),
    );
    let objects = r#"<objectgroup><object id="1" template="things/gem.tx" x="0" y="4"/>
        <object id="2" template="things\gem.tx" name="big" gid="2" x="8" y="4" width="4" height="4">
        <properties><property name="worth" type="int" value="9"/></properties></object>
        <object id="3" template="things/zone.tj"/></objectgroup>"#;
    for listed in ["", r#"<tileset firstgid="50" source="sets/colours.tsj"/>"#] {
        let map = folder.map(tmx(3, 1, "", &format!("{COLOURS}{listed}{objects}")));
        assert_eq!((sketch(&shot(&map), 4).as_str(), map.tilesets().count()), ("BBG", 2));
        let [gem, big, zone] = [1, 2, 3].map(|id| map.object(id).unwrap());
        assert_eq!(gem.shape, Shape::Tile(Tile(if listed.is_empty() { 7 } else { 52 })));
        assert_eq!([&gem.name, &big.name, &big.class], ["gem", "big", "loot"]);
        assert_eq!(
            [gem, big].map(|object| object.properties.get("worth").cloned()),
            [5, 9].map(|worth| Some(Value::Int(worth)))
        );
        assert_eq!(big.properties.get("sound"), Some(&Value::File(folder.path("things/ding.ogg"))));
        assert_eq!((&zone.shape, zone.size), (&Shape::Ellipse, vec2(3.0, 3.0)));

        map.save(folder.path("again.tmx")).unwrap();
        let saved = folder.text("again.tmx");
        assert!(
            saved.contains(r#"<object id="1" template="things/gem.tx" x="0" y="4"/>"#) && !saved.contains("sound"),
            "{saved}"
        );
        assert_eq!(saved.contains("colours.tsj"), !listed.is_empty());
    }
}

#[test]
fn files_are_read_as_people_have_them() {
    let folder = project();
    folder.write("Art/Tiles.PNG", &folder.files("")["colours.png"]);
    let text = |encoding: &str| {
        let content = COLOURS.replace("colours.png", r"art\tiles.png") + &layer(r#"name="Forêt""#, "\n1,2,\n");
        format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>\n{}", tmx(2, 1, "", &content)).replace('\n', "\r\n")
    };
    let latin = |text: String| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    let wide = |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    assert_eq!(folder.fault(latin(text("UTF-8"))), "map.tmx:3: this is not UTF-8 text; save the file as UTF-8");
    for bytes in [
        format!("\u{feff}{}", text("UTF-8")).into_bytes(),
        text("UTF-16").into_bytes(),
        latin(text("ISO-8859-1")),
        wide(format!("\u{feff}{}", text("UTF-16")), u16::to_le_bytes),
        wide(format!("\u{feff}{}", text("UTF-16")), u16::to_be_bytes),
    ] {
        let map = Map::load(folder.write("MAP.TMX", bytes).path("MAP.TMX")).unwrap();
        assert_eq!(
            (map.layers[0].name.as_str(), sketch(&shot(&map), 4).as_str(), map.warnings().len()),
            ("Forêt", "RG", 1)
        );
        assert!(map.warnings().last().unwrap().cause.contains("Art/Tiles.PNG, which differs only in letter case"));
    }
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
