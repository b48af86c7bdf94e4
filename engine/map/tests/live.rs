//! Hot reload, and the plain values in saved files.

use fogline_map::files::{self, Watch};
use fogline_map::glam::{uvec2, vec2};
use fogline_map::{Colour, Grid, Live, Map, Rect};
use support::folder::Folder;
use support::maps::tmx;
use support::pictures::noise;

/// How many times it is new, over enough looks to notice a save.
fn reloads<T>(live: &mut Live<T>) -> usize {
    let look = |_: &u32| {
        std::thread::sleep(Watch::INTERVAL);
        live.refresh()
    };
    (0..3).filter(look).count()
}

#[test]
fn a_live_value_follows_the_files_that_its_files_name_and_outlasts_a_fault() {
    let folder = Folder::new();
    let map = |picture: &str| {
        tmx(
            1,
            1,
            r#"tilewidth="8" tileheight="8""#,
            &format!(r#"<imagelayer><image source="{picture}"/></imagelayer>"#),
        )
    };
    folder.write("level.tmx", map("a.png")).write_png("a.png", &noise(2, 2, 1));
    let path = folder.path("level.tmx");
    let width = move || match &Map::load(&path)?.layers[0].content {
        fogline_map::map::Content::Picture(layer) => Ok(layer.sheet().unwrap().frame_size().x),
        _ => unreachable!(),
    };
    let mut live = Live::load(width).unwrap();
    assert_eq!((reloads(&mut live), *live), (0, 2));
    folder.write_png("a.png", &noise(5, 2, 1));
    assert_eq!((reloads(&mut live), *live), (1, 5));
    folder.write("level.tmx", map("later.png"));
    assert_eq!((reloads(&mut live), *live), (0, 5));
    assert!(live.fault().unwrap().to_string().contains("later.png"));
    folder.write_png("later.png", &noise(9, 2, 1));
    assert_eq!((reloads(&mut live), *live, live.fault().is_none()), (1, 9, true));
}

#[test]
fn plain_values_are_saved_and_a_grid_with_the_wrong_count_is_refused() {
    let folder = Folder::new();
    let values = (
        Grid::from_fn(uvec2(3, 2), |cell| cell.x),
        Colour::hex(0x102030).faded(0.5),
        Rect::new(vec2(0.1, 2.0), vec2(3.0, 4.5)),
    );
    files::write_json(folder.path("a.json"), &values).unwrap();
    assert_eq!(files::read_json::<(Grid<i32>, Colour, Rect)>(folder.path("a.json"), "version", 1).unwrap(), values);
    folder.write("b.json", r#"{"size": [3, 2], "values": [1]}"#);
    let fault = files::read_json::<Grid<u8>>(folder.path("b.json"), "version", 1).unwrap_err();
    assert!(fault.cause.starts_with("a grid of 3×2 cells has 1 values"), "{fault}");
}
