//! With fog on, no frame leaks information about a cell that has never been seen.

use fogline::sim::Random;
use fogline_engine::{Cell, Picture};
use serde_json::{Value, json};
use support::folder::Folder;
use support::pictures::*;

use super::moving_ai;

const SIZE: [u32; 2] = [40, 25];
const START: Cell = Cell::new(12, 12);

/// Level ground near the start, and past that, walls and weights that follow the seed.
fn write_terrain(folder: &Folder, seed: u64) {
    let mut random = Random::new(seed);
    let heights = paint(SIZE[0], SIZE[1], |x, y| {
        let is_near = Cell::new(x as i32, y as i32).centre().distance(START.centre()) < 5.6;
        // One way round the east of the start is shut, so that routes differ from their first step.
        let is_barrier = x == 18 && (y < 13) == seed.is_multiple_of(2) && (2..23).contains(&y);
        match random.below(8) {
            _ if is_near || (x, y) == (24, 12) => WHITE,
            _ if is_barrier => RED,
            0 => RED,
            shade => [255 - 20 * shade as u8; 4],
        }
    });
    folder.write_png("heights.png", &heights).write_png("map.png", &paint(SIZE[0], SIZE[1], |_, _| GREEN));
}

/// The order comes in the last ticks before the picture, so the units are still in their places. They have no front.
fn frame(seed: u64, units: &Value, keys: &str) -> Picture {
    let folder = Folder::new();
    write_terrain(&folder, seed);
    folder.write_png("unit.png", &paint(1, 1, |_, _| [0; 4]));
    let tick = 60 + 15 * keys.split(' ').count();
    let commands = json!([{"tick": tick, "do": "move", "to": [24, 12]}, {"tick": tick, "do": "queue", "to": [12, 13]}]);
    let scenario = json!({"mode": "war", "map": "map.png", "terrain": "heights.png", "tile_size": 1, "sprite": "unit.png",
        "speed": 0.01, "ticks": 9999, "units": units, "commands": commands});
    folder.write("s.json", scenario.to_string());
    folder.play("--replay s.json", keys);
    folder.picture("shot.png")
}

fn differing(a: &Picture, b: &Picture) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| !is_near(a.0, b.0, 2)).count()
}

#[test]
fn frames_with_every_overlay_on_are_the_same_whatever_lies_in_the_fog() {
    for units in [json!([[12.5, 12.5]]), json!([[11.5, 11.5], [12.5, 11.5], [11.5, 12.5], [12.5, 12.5]])] {
        let keys = "F1 KeyO Move:900,200";
        let first = frame(1, &units, keys);
        for seed in 2..=4 {
            assert_eq!(differing(&frame(seed, &units, keys), &first), 0, "seed {seed}, {units}");
        }
        let lifted = [1, 2].map(|seed| frame(seed, &units, "F2 KeyO Move:900,200"));
        assert!(differing(&lifted[0], &lifted[1]) > 500, "without fog the routes show: {units}");
    }
}

#[test]
fn a_route_shows_where_all_the_ground_around_it_has_been_seen() {
    let folder = Folder::new();
    folder.write("m.map", moving_ai(&[&*".".repeat(60); 5]));
    let dots = |to: i32| {
        let commands = json!([{"tick": 0, "do": "move", "to": [30, 2]}, {"tick": 400, "do": "move", "to": [to, 2]}]);
        folder.simulate(
            json!({"mode": "war", "terrain": "m.map", "ticks": 401, "units": [[0.5, 2.5]], "commands": commands}),
            "--save-dir save",
        );
        let slow = folder
            .text("save/wargame.tmx")
            .replace(r#"name="speed" type="float" value="5""#, r#"name="speed" type="float" value="0.01""#);
        folder.write("save/wargame.tmx", slow).play("--map save/wargame.tmx", "");
        folder
            .picture("shot.png")
            .enumerate_pixels()
            .filter(|(_, y, pixel)| (340..380).contains(y) && pixel.0 == [0xf3, 0xea, 0xd0, 255])
            .count()
    };
    let [known, unknown] = [dots(20), dots(42)];
    assert!(known > 100 && unknown < 10, "{known} and {unknown} pixels");
}

#[test]
fn cheaper_ground_far_off_in_the_fog_does_not_hide_a_route() {
    let frames = [[128, 128, 128, 255], WHITE].map(|far| {
        let folder = Folder::new();
        folder.write_png("heights.png", &paint(60, 1, |x, _| if x == 59 { far } else { [128, 128, 128, 255] }));
        let units: Vec<_> = (0..5).map(|index| [0.5 + 4.0 * index as f32, 0.5]).collect();
        let order = json!({"tick": 62, "do": "move", "units": [2], "to": [10, 0]});
        let scenario = json!({"mode": "war", "terrain": "heights.png", "tile_size": 1, "speed": 0.01, "ticks": 999, "units": units, "commands": [order]});
        folder.write("s.json", scenario.to_string()).play("--replay s.json", "");
        folder.picture("shot.png")
    });
    assert_eq!(differing(&frames[0], &frames[1]), 0);
}

#[test]
fn an_order_with_no_route_starts_the_clock() {
    let folder = Folder::new();
    folder.write("m.map", moving_ai(&["......@."]));
    let scenario = json!({"version": 1, "mode": "war", "terrain": "m.map", "ticks": 90, "units": [[0.5, 0.5]], "flags": [[5, 0]],
        "commands": [{"tick": 30, "do": "move", "to": [7, 0]}]});
    let messages = folder.write("s.json", scenario.to_string()).messages("simulate s.json --save-dir save");
    assert!(
        messages.contains("was refused") && messages.contains("tick 30: This was recorded by an earlier release"),
        "{messages}"
    );
    assert!(folder.text("save/wargame.tmx").contains(r#""clock_ticks" type="int" value="60""#));
}

#[test]
fn a_win_says_whether_the_fog_was_lifted_even_after_a_save() {
    let folder = Folder::new();
    folder.write("m.map", moving_ai(&[&*".".repeat(9)]));
    folder.simulate(
        json!({"mode": "war", "terrain": "m.map", "ticks": 1, "units": [[4.5, 0.5]], "flags": [[8, 0]]}),
        "--save-dir start",
    );
    let win = |name: &str, before: &str, after: &str| {
        folder.play(&format!("--map start/wargame.tmx --save-dir {name}"), &format!("{before} Wait"));
        folder.play(
            &format!("--map {name}/wargame.tmx --save-dir {name}"),
            &format!("RightClick:830,360 Wait Wait Wait Wait {after}"),
        );
        let title = folder
            .picture("shot.png")
            .enumerate_pixels()
            .filter(|(_, y, pixel)| *y < 50 && pixel.0 == [0xed, 0xcb, 0x55, 255])
            .count();
        (title, folder.text(&format!("{name}/wargame.tmx")).contains("fog_was_lifted"))
    };
    let [fair, afterwards, lifted] = [win("a", "", ""), win("b", "", "F2 F2"), win("c", "F2 F2", "")];
    assert!(fair == afterwards && !fair.1 && fair.0 > 100, "{fair:?}, {afterwards:?}");
    assert!(lifted.1 && lifted.0 > 2 * fair.0, "{lifted:?}");
}
