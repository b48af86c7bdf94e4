//! Real-world variants of Tiled's formats, and the memory that large files take.

use std::io::Write;

use base64::Engine;
use fogline_map::glam::{uvec2, vec2};
use fogline_map::map::{Axis, Layout, Loader, Orientation, Stagger};
use fogline_map::{Cell, Map};
use support::folder::Folder;
use support::maps::*;

#[test]
fn frames_in_properties_play_and_are_saved_as_they_came() {
    let frames = properties(
        "animation-frame0=2|animation-delay0=10|animation-frame1=3|animation-delay1=5|animation-frame3=1|animation-delay3=9",
    );
    let real = r#"<animation><frame tileid="0" duration="7"/></animation>"#;
    let tiles = format!(r#"<tile id="0">{frames}</tile><tile id="1">{frames}{real}</tile></tileset>"#);
    let folder = project();
    let map = folder.map(tmx(1, 1, "", &COLOURS.replace("</tileset>", &tiles)));
    let (_, tileset) = map.tilesets().next().unwrap();
    assert_eq!([0, 99, 100, 149, 150].map(|time| tileset.shown_at(0, time)), [2, 2, 3, 3, 2]);
    assert_eq!(tileset.shown_at(1, 120), 0, "a real animation comes first");
    map.save(folder.path("copy.tmx")).unwrap();
    assert_eq!(folder.text("copy.tmx").matches("<animation>").count(), 1);
}

#[test]
fn odd_hexagons_keep_their_side_and_round_their_points_down() {
    for axis in [Axis::Y, Axis::X] {
        let turned = |x: u32, y: u32| if axis == Axis::Y { uvec2(x, y) } else { uvec2(y, x) };
        let layout =
            Layout::new(Orientation::Hexagonal { stagger: Stagger { axis, even: false }, side: 17 }, turned(29, 33), 0);
        assert_eq!(layout.bounds(turned(1, 101).into()).size(), turned(28 + 14, 101 * 25 + 8).as_vec2());
        let far = Cell::from(turned(0, 100));
        assert_eq!(layout.centre(far) - layout.centre(Cell::default()), turned(0, 2500).as_vec2());
        assert_eq!(layout.cell_at(layout.centre(far) + vec2(3.0, 3.0)), far);
    }
}

#[test]
fn a_collection_keeps_the_order_of_its_tiles() {
    let tiles: String = [2, 0, 1].map(|id| format!(r#"<tile id="{id}"><image source="colours.png"/></tile>"#)).concat();
    let folder = project();
    folder
        .map(tmx(1, 1, "", &format!(r#"<tileset firstgid="1">{tiles}</tileset>"#)))
        .save(folder.path("a.tmj"))
        .unwrap();
    Map::load(folder.path("a.tmj")).unwrap().save(folder.path("b.tmx")).unwrap();
    let order: String = folder.text("b.tmx").split("<tile id=\"").skip(1).map(|rest| &rest[..1]).collect();
    assert_eq!(order, "201");
}

#[test]
fn too_many_cells_in_all_are_refused_before_any_layer_is_unpacked() {
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&[1, 0, 0, 0].repeat(4096 * 4096)).unwrap();
    let data = base64::engine::general_purpose::STANDARD.encode(packed.finish().unwrap());
    let one = format!(r#"<layer><data encoding="base64" compression="zlib">{data}</data></layer>"#);
    let text = tmx(4096, 4096, "", &format!("{}<group>{one}</group>", one.repeat(16)));
    let used = allocation_counter::measure(|| {
        assert!(Loader::default().map_from("a.tmx", &text).err().unwrap().cause.contains("past the limit"));
    });
    assert!(used.bytes_max < 3 * text.len() as u64, "{} bytes", used.bytes_max);
}

/// At this rate, a file at the limit of two million elements needs under 3 GB.
#[test]
fn converting_takes_under_1500_bytes_for_each_object() {
    const COUNT: u64 = 16_000;
    let object = |id| {
        format!(r#"<object id="{id}" name="n{id}" type="thing" x="{id}.5" y="7" width="8" height="8" rotation="5"/>"#)
    };
    let folder = Folder::new();
    folder.write(
        "a.tmx",
        tmx(1, 1, "", &format!("<objectgroup>{}</objectgroup>", (1..=COUNT).map(object).collect::<String>())),
    );
    for [from, to] in [["a.tmx", "b.tmj"], ["b.tmj", "c.tmx"]] {
        let used =
            allocation_counter::measure(|| _ = Map::load(folder.path(from)).unwrap().save(folder.path(to)).unwrap());
        assert!(used.bytes_max < 1500 * COUNT, "{to}: {} bytes each", used.bytes_max / COUNT);
    }
}
