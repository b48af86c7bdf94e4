//! Reading TMX and TMJ files: encodings, properties, shared tilesets and error messages.

use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::{Compression, write};
use fogline_map::map::{Loader, Property, Value};
use fogline_map::{Colour, Map};
use serde_json::json;
use support::maps::*;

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
