//! Animations, sheets with margins, and Aseprite's exports.

use fogline_map::glam::{UVec2, uvec2};
use fogline_map::image::imageops;
use fogline_map::{Animation, Aseprite, Picture, Sheet};
use support::folder::Folder;
use support::pictures::*;

fn shown(animation: &Animation, count: u32) -> Vec<u32> {
    (0..count).map(|step| animation.frame_at(0.05 + 0.1 * f64::from(step))).collect()
}

fn frame_of(sheet: &Sheet, frame: u32) -> Picture {
    let (start, size) = sheet.bounds(frame);
    imageops::crop_imm(&**sheet.picture(), start.x, start.y, size.x, size.y).to_image()
}

#[test]
fn an_animation_loops_or_rests_on_its_last_frame() {
    for walk in [Animation::new(4..7, 10.0), Animation::timed([(4, 100), (9, 0), (5, 100), (6, 100)])] {
        assert_eq!((shown(&walk, 5), walk.frame_at(-0.05), walk.is_over(9.0)), (vec![4, 5, 6, 4, 5], 6, false));
        let fall = walk.once();
        assert_eq!((shown(&fall, 5), fall.frame_at(-1.0)), (vec![4, 5, 6, 6, 6], 4));
        assert_eq!([0.29, 0.31].map(|seconds| fall.is_over(seconds)), [false, true]);
    }
    assert_eq!(Animation::timed([]).frame_at(1.0), 0);
}

#[test]
fn a_sheet_may_have_a_margin_and_spacing() {
    let sheet = Sheet::spaced(Picture::new(17, 12), uvec2(4, 3), 1, 2).unwrap();
    assert_eq!((sheet.grid(), sheet.bounds(4)), (uvec2(3, 2), (uvec2(7, 6), uvec2(4, 3))));
    assert!(Sheet::spaced(Picture::new(4, 4), UVec2::splat(4), 1, 0).is_err());
}

/// Eleven frames of 3×2. Each is trimmed to its lower right two pixels, and they are packed from the right.
fn export(is_hash: bool, tags: &str) -> String {
    let frame = |number: u32| {
        let name = if is_hash { format!(r#""hero {number}.aseprite": {{"#) } else { r#"{"filename": "hero","#.into() };
        format!(
            r#"{name} "frame": {{"x": {}, "y": 0, "w": 2, "h": 1}}, "rotated": false, "trimmed": true,
            "spriteSourceSize": {{"x": 1, "y": 1, "w": 2, "h": 1}}, "sourceSize": {{"w": 3, "h": 2}}, "duration": {}}}"#,
            20 - 2 * number,
            if number == 0 { 200 } else { 100 }
        )
    };
    let frames = (0..11).map(frame).collect::<Vec<_>>().join(",\n");
    let frames = if is_hash { format!("{{{frames}}}") } else { format!("[{frames}]") };
    format!(r#"{{"frames": {frames}, "meta": {{"image": "C:\\art\\hero.png", "scale": "1", "frameTags": [{tags}]}}}}"#)
}

fn load(json: impl AsRef<[u8]>) -> Result<Aseprite, String> {
    let folder = Folder::new();
    folder.write_png("hero.png", &noise(22, 1, 1)).write("hero.json", json);
    Aseprite::load(folder.path("hero.json")).map_err(|fault| fault.cause)
}

#[test]
fn aseprites_frames_keep_their_order_their_place_and_their_durations() {
    let packed = noise(22, 1, 1);
    let sorted = serde_json::from_str::<std::collections::BTreeMap<String, serde_json::Value>>(&export(true, "")).map(
        |mut all| {
            all.values_mut().for_each(serde_json::Value::sort_all_objects);
            serde_json::to_string(&all).unwrap()
        },
    );
    for json in [export(false, ""), export(true, ""), sorted.unwrap()] {
        let hero = load(json).unwrap();
        assert_eq!((hero.sheet.frame_count(), shown(&hero.all, 4)), (11, vec![0, 0, 1, 2]));
        for frame in 0..11 {
            let expected = paint(3, 2, |x, y| if x > 0 && y > 0 { packed[(19 + x - 2 * frame, 0)].0 } else { [0; 4] });
            assert_same(&frame_of(&hero.sheet, frame), &expected, 0, frame);
        }
    }
}

#[test]
fn aseprites_tags_play_in_their_direction_and_as_often_as_they_say() {
    for (more, expected) in [
        (r#""forward""#, [1, 2, 3, 1, 2, 3, 1, 2]),
        (r#""reverse""#, [3, 2, 1, 3, 2, 1, 3, 2]),
        (r#""pingpong""#, [1, 2, 3, 2, 1, 2, 3, 2]),
        (r#""pingpong_reverse""#, [3, 2, 1, 2, 3, 2, 1, 2]),
        (r#""forward", "repeat": "2""#, [1, 2, 3, 1, 2, 3, 3, 3]),
        (r#""pingpong", "repeat": "2""#, [1, 2, 3, 2, 1, 1, 1, 1]),
    ] {
        let hero =
            load(export(true, &format!(r#"{{"name": "walk", "from": 1, "to": 3, "direction": {more}}}"#))).unwrap();
        assert_eq!(shown(hero.animation("walk").unwrap(), 8), expected, "{more}");
        assert_eq!(hero.animation("wakl").unwrap_err().cause, r#"there is no tag "wakl"; the nearest is "walk""#);
    }
}

#[test]
fn a_wrong_export_says_what_is_wrong() {
    let tag = |rest: &str| export(false, &format!(r#"{{"name": "a", {rest}}}"#));
    for (json, cause) in [
        (tag(r#""from": 1, "to": 11"#), r#"tag "a" runs from frame 1 to 11, but the last is 10"#),
        (tag(r#""from": 1, "to": 2, "repeat": "999999999999""#), "past the limit"),
        (export(false, "").replace(r#""x": 20"#, r#""x": 21"#), "frame 0 lies outside the picture of 22×1"),
        (export(false, "").replace(r#""w": 3"#, r#""w": 4000000000"#), "outside the limits"),
        (export(false, "").replace(r#""rotated": false"#, r#""rotated": true"#), "is rotated"),
        (r#"{"frames": [], "meta": {"image": "hero.png"}}"#.into(), "it has no frames"),
        (r#"{"frames": [], "meta": {}}"#.into(), "it names no picture"),
    ] {
        let fault = load(json).err().unwrap();
        assert!(fault.contains(cause), "{fault}");
    }
    assert!(load(b"\x80\0\0\0\xe0\xa5\x01\0").err().unwrap().contains("Export Sprite Sheet"));
}
