//! `fogline costs` and `fogline route`, on height maps and Moving AI maps.

use fogline_engine::image::DynamicImage;
use serde_json::json;
use support::folder::Folder;
use support::pictures::*;
use support::program::{json_lines, succeeded};

use super::moving_ai;

#[test]
fn a_cell_takes_its_middle_pixel_or_the_last_one_of_the_picture() {
    let heightmap = paint(11, 5, |x, y| match (x, y) {
        (2, 2) => WHITE,
        (6, 2) => RED,
        (10, 2) => [30, 60, 91, 0],
        (10, 4) => [100, 100, 100, 255],
        _ => BLACK,
    });
    assert_eq!(
        Folder::new().write_png("h.png", &heightmap).run("costs h.png --tile-size 4"),
        "17,255,102\n128,128,85\n"
    );
}

#[test]
fn every_kind_of_picture_gives_the_same_weights() {
    let (folder, greys) =
        (Folder::new(), DynamicImage::from(paint(64, 32, |x, _| if x < 32 { WHITE } else { [101, 101, 101, 255] })));
    for (name, picture) in [
        ("grey.png", greys.to_luma8().into()),
        ("grey-alpha.png", greys.to_luma_alpha8().into()),
        ("grey16.png", greys.to_luma16().into()),
        ("rgb16.png", greys.to_rgb16().into()),
        ("rgba16.png", greys.to_rgba16().into()),
        ("PHOTO.JPG", greys.to_rgb8().into()),
        ("old.bmp", DynamicImage::from(greys.to_rgb8())),
    ] {
        picture.save(folder.path(name)).unwrap();
        assert_eq!(folder.run(&format!("costs {name}")), "17,84\n", "{name}");
    }
}

#[test]
fn queries_see_the_edits_before_them_and_the_rule_for_corners() {
    let folder = Folder::new();
    folder.write("a.map", moving_ai(&[".T", "@G"]));
    let ask = |flags: &str, input| json_lines(&succeeded(folder.feed(&format!("route a.map {flags}"), input)));
    let none = json!({"cost": null, "path": []});
    assert_eq!(
        ask("", "0 0 1 1\n0 0 1 0\n0 0 0 0\nset 1 0 7\n0 0 1 1"),
        [
            none.clone(),
            none,
            json!({"cost": 0.0, "path": [[0, 0]]}),
            json!({"cost": 8.0, "path": [[0, 0], [1, 0], [1, 1]]})
        ]
    );
    assert_eq!(ask("--cut-corners", "0 0 1 1\n")[0]["path"], json!([[0, 0], [1, 1]]));
}

#[test]
fn text_is_read_as_windows_saves_it() {
    let (folder, map) = (Folder::new(), format!("\u{feff}{}\r\n", moving_ai(&[".W", "S."]).replace('\n', "\r\n")));
    folder.write("8.map", &map).write("16.map", map.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!([folder.run("costs 8.map"), folder.run("costs 16.map")], ["1,255\n1,1\n"; 2]);
    assert_eq!(json_lines(&succeeded(folder.feed("route 8.map", "\u{feff}0\t0  1 1\r\n\r\n")))[0]["cost"], 2.0);
}
