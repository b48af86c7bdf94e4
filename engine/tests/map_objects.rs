//! Drawing a Tiled map's objects: tiles, text and shapes.

use fogline_engine::glam::vec2;
use fogline_engine::map::Tile;
use fogline_engine::{Cell, Map, MapStyle, Picture, Sprite};
use support::drawing::{framed, shot};
use support::maps::*;
use support::pictures::*;

#[test]
fn a_tile_object_is_aligned_scaled_and_turned_about_its_position() {
    for (map, tileset, object, bounds) in [
        ("", "", "", [20, 16, 23, 19]),
        ("", "", r#"width="12" height="8""#, [20, 12, 31, 19]),
        ("", "", r#"width="12" height="8" rotation="90""#, [20, 20, 27, 31]),
        ("", r#"objectalignment="topleft""#, r#"width="12" height="8""#, [20, 20, 31, 27]),
        ("", r#"objectalignment="right""#, r#"width="12" height="8""#, [8, 16, 19, 23]),
        ("", r#"objectalignment="center""#, r#"width="12" height="8" rotation="-90""#, [16, 14, 23, 25]),
        ("", r#"fillmode="preserve-aspect-fit""#, r#"width="12" height="8""#, [22, 12, 29, 19]),
        (r#"orientation="isometric""#, "", r#"width="12" height="8""#, [14, 12, 25, 19]),
    ] {
        let loaded = objects(map, tileset, "", &format!(r#"<object gid="1" x="20" y="20" {object}/>"#));
        assert_eq!(lit_bounds(&shot(&loaded)), bounds, "{map} {tileset} {object}");
    }
}

#[test]
fn objects_are_drawn_by_y_or_by_index_with_their_own_opacity() {
    let pair = r#"<object gid="1" x="0" y="5"/><object gid="2" x="0" y="4"/><object gid="3" x="0" y="5" visible="0"/>"#;
    assert_pixel(&shot(&objects("", "", "", pair)), (1, 2), RED);
    assert_pixel(&shot(&objects("", "", r#"draworder="index""#, pair)), (1, 2), GREEN);
    assert_pixel(
        &shot(&objects("", "", r#"opacity="0.5""#, r#"<object gid="1" y="4" opacity="0.5"/>"#)),
        (1, 2),
        [64, 0, 0, 255],
    );

    let (map, hero) = (objects("", "", r#"offsety="2""#, r#"<object gid="2" y="4"/>"#), swatches(8, &[RED]));
    for (feet, front) in [(5.0, GREEN), (7.0, RED)] {
        let sprite = Sprite::new(0, vec2(2.0, feet)).anchor(vec2(0.5, 1.0));
        let picture =
            framed(&map, |canvas| canvas.map_with(&map, MapStyle::default(), |canvas, _| canvas.sprite(&hero, sprite)));
        assert_pixel(&picture, (1, 3), front);
    }
}

fn text(object: &str, style: &str, words: &str) -> Picture {
    let object = format!(
        r##"<object x="100" y="40" width="120" height="100" {object}><text color="#ffffff" {style}>{words}</text></object>"##
    );
    shot(&objects(r#"tilewidth="30" tileheight="20""#, "", "", &object))
}

#[test]
fn text_is_aligned_wrapped_and_turned_in_its_box() {
    let near = |found: u32, expected: u32| found.abs_diff(expected) <= 4;
    let [left, top, right, bottom] = lit_bounds(&text("", "", "Hill"));
    assert!(near(left, 100) && near(top, 42) && near(right, 124) && near(bottom, 54), "{left} {top} {right} {bottom}");
    let [_, _, right, bottom] = lit_bounds(&text("", r#"halign="right" valign="bottom""#, "Hill"));
    assert!(near(right, 219) && near(bottom, 136), "{right} {bottom}");
    let [left, top, right, bottom] = lit_bounds(&text("", r#"halign="center" valign="center" pixelsize="40""#, "Hill"));
    assert!(
        near(left + right, 320) && near(top + bottom, 178) && near(bottom - top, 30),
        "{left} {top} {right} {bottom}"
    );
    let [left, top, right, bottom] = lit_bounds(&text(r#"rotation="90""#, "", "Hill"));
    assert!(near(left, 85) && near(top, 40) && near(right, 98) && near(bottom, 64), "{left} {top} {right} {bottom}");

    let words = "over the hills and far away";
    assert!((215..220).contains(&lit_bounds(&text("", "", words))[2]), "it is cut off at its box");
    assert_same(&text("", r#"wrap="1""#, words), &text("", "", "over the hills\nand far away"), 0, "wrapped");
    assert!(near(lit_bounds(&text("", r#"wrap="1" halign="justify""#, words))[2], 219));
    assert!(lit_bounds(&text("", r#"wrap="1""#, &"m".repeat(30)))[2] < 220);
}

#[test]
fn each_style_of_text_shows() {
    let ink = |picture: &Picture| picture.pixels().map(|pixel| u32::from(pixel[0])).sum::<u32>();
    let plain = text("", "", "HHH");
    for style in ["bold", "underline", "strikeout"] {
        assert!(ink(&text("", &format!(r#"{style}="1""#), "HHH")) > ink(&plain) * 11 / 10, "{style}");
    }
    assert!(lit_bounds(&text("", r#"italic="1""#, "HHH"))[2] >= lit_bounds(&plain)[2] + 2);
    assert!(lit_bounds(&text("", r#"kerning="0""#, "AVAVAV"))[2] > lit_bounds(&text("", "", "AVAVAV"))[2]);
}

#[test]
fn shapes_are_outlined_only_when_asked_for() {
    let map = objects("", "", r##"color="#00ff00""##, r#"<object x="8.5" y="8.5" width="20" height="12"/>"#);
    assert_same(&shot(&map), &paint(40, 40, |_, _| BLACK), 0, "no shapes");
    let mut style = MapStyle::default();
    style.shapes = true;
    let picture = framed(&map, |canvas| canvas.map_with(&map, style, |_, _| {}));
    [(8, 14), (28, 14), (18, 8), (18, 20)].into_iter().for_each(|at| assert_pixel(&picture, at, GREEN));
    assert_pixel(&picture, (18, 14), BLACK);
}

#[test]
fn collision_shapes_cover_the_same_pixels_as_the_tile_under_every_flip() {
    let folder = project();
    folder.write_png(
        "mark.png",
        &paint(8, 12, |x, y| if (1..4).contains(&x) && (2..4).contains(&y) { WHITE } else { [0; 4] }),
    );
    let tileset = r#"<tileset firstgid="1" tilewidth="8" tileheight="12"><tileoffset x="2" y="-1"/><image source="mark.png"/>
        <tile id="0"><objectgroup><object name="hurt" x="1" y="2" width="3" height="2"/></objectgroup></tile></tileset>"#;
    let drawn = |map: &Map| {
        lit_bounds(&shot(map))
            .into_iter()
            .zip([0, 0, 1, 1])
            .map(|(edge, past)| (edge + past) as f32)
            .collect::<Vec<_>>()
    };
    for (orientation, flips) in
        ["orthogonal", "isometric", "staggered"].into_iter().flat_map(|name| (0..8).map(move |flips| (name, flips)))
    {
        let (tile, attributes) =
            (Tile(flips << 29 | 1), format!(r#"orientation="{orientation}" tilewidth="32" tileheight="32""#));
        let map = folder.map(tmx(2, 2, &attributes, &(tileset.to_owned() + &layer("", &format!("0,0,0,{}", tile.0)))));
        let shape = map.tile_shapes(Cell::new(1, 1), tile).next().unwrap();
        assert_eq!(
            (shape.object.name.as_str(), &extent(shape)[..]),
            ("hurt", &drawn(&map)[..]),
            "{orientation} {flips}"
        );

        let object = format!(
            r#"<objectgroup><object gid="{}" x="16" y="16" width="16" height="12" rotation="90"/></objectgroup>"#,
            tile.0
        );
        let map = folder.map(tmx(2, 2, &attributes, &(tileset.to_owned() + &object)));
        assert_eq!(
            extent(map.object_tile_shapes(map.objects().next().unwrap()).next().unwrap())[..],
            drawn(&map),
            "{orientation} {flips}"
        );
    }
}
