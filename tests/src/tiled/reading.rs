use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::{Compression, write};
use fogline_engine::glam::vec2;
use fogline_engine::map::{Area, Loader, Property, Shape, Tile, Value};
use fogline_engine::{Cell, Colour, Map, Rect, picture};
use serde_json::json;

use crate::support::maps::*;
use crate::support::pictures::*;

const TILES: [u32; 4] = [1, 0, 0x8000_0003, 4];

fn tiles_of(map: &Map) -> Vec<u32> {
    map.area().cells().map(|cell| map.layers[0].tiles().unwrap().get(cell).0).collect()
}

#[test]
fn every_encoding_gives_the_same_tiles_in_both_formats() {
    let bytes = TILES.map(u32::to_le_bytes).concat();
    let (mut zlib, mut gzip) =
        (write::ZlibEncoder::new(vec![], Compression::fast()), write::GzEncoder::new(vec![], Compression::fast()));
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    // A Zstandard frame of 16 bytes, in one block that is not compressed.
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, 16 << 3 | 1, 0, 0], &bytes[..]].concat();
    let folder = project();
    let in_json = |layer: serde_json::Value| {
        json!({"width": 2, "height": 2, "tilewidth": 4, "tileheight": 4, "layers": [layer]}).to_string()
    };
    for (compression, packed) in
        [("", bytes.clone()), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)]
    {
        let text = STANDARD.encode(packed);
        let data = format!(
            "<layer><data encoding=\"base64\" compression=\"{compression}\">\n {}\n {}\n</data></layer>",
            &text[..9],
            &text[9..]
        );
        assert_eq!(tiles_of(&folder.map(tmx(2, 2, "", &data))), TILES, "{compression}");
        let layer = json!({"type": "tilelayer", "encoding": "base64", "compression": compression, "data": text});
        assert_eq!(tiles_of(&folder.map(in_json(layer))), TILES, "{compression}");
    }
    let elements =
        r#"<layer><data><tile gid="1"/><tile/><tile gid="2147483651"></tile> <tile gid="4"/></data></layer>"#;
    for content in
        [elements.into(), layer("", "\r\n1,0,\r\n2147483651,4,\r\n"), layer("", "1, 0\n2147483651.0, 00000000000004")]
    {
        assert_eq!(tiles_of(&folder.map(tmx(2, 2, "", &content))), TILES, "{content}");
    }
    assert_eq!(tiles_of(&folder.map(in_json(json!({"type": "tilelayer", "data": TILES})))), TILES);
}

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
fn every_type_of_property_reads_alike_from_xml_and_json() {
    let xml = r##"<properties><property name="s">a &lt;b&gt;&#10;<![CDATA[&c]]></property>
        <property name="i" type="int" propertytype="Mood" value="-5"/><property name="f" type="float" value="1e-3"/>
        <property name="b" type="bool" value="true"/><property name="c" type="color" value="#80ff0000"/>
        <property name="unset" type="color" value=""/><property name="file" type="file" value="sub\..\x.ogg"/>
        <property name="o" type="object" value="3"/>
        <property name="class" type="class" propertytype="Door"><properties>
            <property name="lock" type="class"><properties><property name="keys" type="int" value="2"/></properties></property>
        </properties></property>
        <property name="list" type="list"><item type="float" value="1"/><item type="list"><item value="deep"/></item></property>
        </properties>"##;
    let json = json!({"width": 1, "height": 1, "tilewidth": 4, "tileheight": 4, "layers": [], "properties": [
        {"name": "s", "type": "string", "value": "a <b>\n&c"}, {"name": "i", "type": "int", "propertytype": "Mood", "value": -5},
        {"name": "f", "type": "float", "value": 0.001}, {"name": "b", "type": "bool", "value": true},
        {"name": "c", "type": "color", "value": "#80ff0000"}, {"name": "unset", "type": "color", "value": ""},
        {"name": "file", "type": "file", "value": "x.ogg"}, {"name": "o", "type": "object", "value": 3},
        {"name": "class", "type": "class", "propertytype": "Door", "value": {"lock": {"keys": 2}}},
        {"name": "list", "type": "list", "value": [{"type": "float", "value": 1}, {"type": "list", "value": [{"type": "string", "value": "deep"}]}]},
    ]});
    let folder = project();
    let properties = folder.map(tmx(1, 1, "", xml)).properties;
    assert_eq!(folder.map(json.to_string()).properties, properties);
    let class = |name, value| Value::Class([(name, value)].into_iter().collect());
    let list = |values: Vec<Value>| Value::List(values.into_iter().map(|value| Property::new("", value)).collect());
    let expected = [
        Value::String("a <b>\n&c".into()),
        Value::Int(-5),
        Value::Float(0.001),
        Value::Bool(true),
        Value::Colour(Some(Colour([255, 0, 0, 128]))),
        Value::Colour(None),
        Value::File(folder.path("x.ogg")),
        Value::Object(3),
        class("lock", class("keys", Value::Int(2))),
        list(vec![Value::Float(1.0), list(vec![Value::String("deep".into())])]),
    ];
    assert_eq!(properties.iter().map(Property::value).collect::<Vec<_>>(), expected.each_ref());
    assert_eq!(properties.find("i").unwrap().custom_type(), "Mood");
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
fn maps_share_tilesets_and_pictures_until_the_last_is_dropped() {
    let (folder, mut loader) = (project(), Loader::default());
    folder.write("c.tsx", COLOURS).write("a.tmx", tmx(1, 1, "", r#"<tileset firstgid="1" source="c.tsx"/>"#));
    folder
        .write("sub/b.tmx", tmx(1, 1, "", r#"<tileset firstgid="9" source="../c.tsx"/>"#))
        .write("own.tmx", tmx(1, 1, "", COLOURS));
    let maps = ["a.tmx", "sub/b.tmx", "own.tmx"].map(|name| loader.map(folder.path(name)).unwrap());
    let [a, b, own] = maps.each_ref().map(|map| map.tilesets().next().unwrap().1);
    let picture = Arc::downgrade(a.frame(0).unwrap().0.picture());
    assert!(Arc::ptr_eq(a, b) && picture.as_ptr() == Arc::as_ptr(own.frame(0).unwrap().0.picture()));
    drop(maps);
    assert!(picture.upgrade().is_none());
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
fn a_missing_picture_is_an_error_where_it_shows_and_otherwise_a_warning() {
    let folder = project();
    folder.write("things.tsx", "<tileset>\n<tile id=\"0\"><image source=\"colours.png\"/></tile>\n<tile id=\"1\"><image source=\"gone.png\"/></tile></tileset>");
    let map = |tile, more: &str| {
        tmx(1, 1, "", &format!(r#"<tileset firstgid="1" source="things.tsx"/>{}{more}"#, layer("", tile)))
    };
    assert!(folder.fault(map("2", "")).starts_with("things.tsx:3: gone.png: cannot be read"));
    let sketch = |visible| format!(r#"<imagelayer visible="{visible}"><image source="sketch.png"/></imagelayer>"#);
    assert!(folder.fault(map("1", &sketch(1))).starts_with("map.tmx:2: sketch.png: cannot be read"));
    assert_eq!(folder.map(map("1", &sketch(0))).warnings().len(), 2);
    assert!(
        folder
            .fault(tmx(1, 1, "", &(COLOURS.replace("colours.png", "gone.png") + &layer("", "1"))))
            .contains("gone.png")
    );
}

#[test]
fn a_fault_names_its_file_its_line_and_its_cause() {
    let folder = project();
    folder.write("bad.tsx", "<tileset>\n\n<tile id=\"x\"/></tileset>").write("other.tmx", tmx(1, 1, "", ""));
    for (content, message) in [
        (layer(r#"name="trees""#, "1,1,\n1"), "map.tmx:2: layer \"trees\" has 3 tiles, but the map is 2×2"),
        (layer("", "1,1,1,1,1"), "map.tmx:2: layer \"\" has more than 4 tiles"),
        (layer("", "1,1,\n\n1,4294967296"), "map.tmx:4: layer \"\" has \"4294967296\", which is not a tile's id"),
        (layer("", "1,-1,1,1"), "map.tmx:2: layer \"\" has \"-1\""),
        (layer(r#"opacity="half""#, "1,1,1,1"), "map.tmx:2: the layer's opacity is \"half\", not a number"),
        (r#"<layer><data encoding="base64">!</data></layer>"#.into(), "map.tmx:2: layer \"\" is not base64"),
        (
            r#"<layer><data encoding="base64" compression="zlib">AAAA</data></layer>"#.into(),
            "map.tmx:2: layer \"\" has damaged",
        ),
        (
            r#"<layer><data encoding="base64" compression="lz4"/></layer>"#.into(),
            "map.tmx:2: layer \"\" has the unknown encoding \"base64 lz4\"",
        ),
        (
            r#"<tileset firstgid="1" source="gone.tsx"/>"#.to_owned() + &layer("", "0,0,0,9"),
            "map.tmx:2: gone.tsx: cannot be read",
        ),
        (r#"<tileset firstgid="1" source="bad.tsx"/>"#.into(), "bad.tsx:3: the tile's id is \"x\""),
        (r#"<tileset firstgid="1" source="other.tmx"/>"#.into(), "other.tmx: this is a Tiled map, not a tileset"),
        (r#"<tileset firstgid="1" source="."/>"#.into(), "map.tmx:2: "),
        ("<group>".into(), "map.tmx:3: malformed XML"),
        (
            r#"<properties><property name="hp" type="int" value="lots"/></properties>"#.into(),
            "map.tmx:2: the property \"hp\" is \"lots\"",
        ),
    ] {
        let found = folder.fault(tmx(2, 2, "", &content));
        assert!(found.starts_with(message), "{found}");
    }
    for (text, message) in [
        (
            "{\"layers\": [\n{\"type\": \"tilelayer\",\n\"data\": [1,\n\"x\"]}], \"width\": 2, \"height\": 1, \"tilewidth\": 4, \"tileheight\": 4}",
            "map.tmx:4: layer",
        ),
        ("{\"layers\": [\n\n7]}", "map.tmx:3: `layer` is \"7\", not an object"),
        ("{\"layers\": [", "map.tmx:1: EOF while parsing a list at line 1 column 12"),
        ("{\"name\": \"my-package\"}", "map.tmx: this is not a Tiled map"),
        ("hello", "map.tmx: this is not a Tiled map: it is neither XML nor JSON"),
        ("<map>", "map.tmx:1: the file is cut off"),
    ] {
        assert!(folder.fault(text).starts_with(message), "{}", folder.fault(text));
    }
}

#[test]
fn a_world_lists_its_maps_and_finds_more_by_pattern() {
    let folder = project();
    let world = json!({"type": "world", "maps": [{"fileName": "far/town.tmx", "x": -8, "y": 4, "width": 4, "height": 4}],
        "patterns": [{"regexp": r"p(-?\d+)_(\d+)\.tmx", "multiplierX": 4, "multiplierY": 8, "offsetX": 4}]});
    for (name, tile) in [("far/town.tmx", "1"), ("p-1_0.tmx", "2"), ("p0_1.tmx", "3"), ("px_1.tmx", "4")] {
        let picture = if name.contains('/') { "../colours.png" } else { "colours.png" };
        folder.write(name, tmx(1, 1, "", &(COLOURS.replace("colours.png", picture) + &layer("", tile))));
    }
    let world = Loader::default().world(folder.write("all.WORLD", world.to_string()).path("all.WORLD")).unwrap();
    assert_eq!((world.maps.len(), &world.maps[2].path), (3, &folder.path("p0_1.tmx")));
    assert_eq!(world.maps[2].place, Rect::new(vec2(4.0, 8.0), vec2(4.0, 8.0)));
    folder.run("render all.WORLD -o all.png");
    assert_eq!(sketch(&folder.picture("all.png"), 4), "??G?/R???/???B");
    folder
        .write("bad.world", r#"{"patterns": [{"regexp": "(a"}]}"#)
        .refuses("render bad.world -o x.png", &["bad.world", "patterns[0]"]);
}
