//! The march game, through `fogline simulate`: orders, obstacles and saves.

use std::collections::BTreeSet;

use fogline_engine::glam::{Vec2, vec2};
use serde_json::{Value, json};
use support::folder::Folder;
use support::pictures::*;

fn places(line: &Value) -> Vec<Vec2> {
    let place = |unit: &Value| Vec2::from(serde_json::from_value::<[f32; 2]>(unit["at"].clone()).unwrap());
    line["units"].as_array().unwrap().iter().map(place).collect()
}

fn states(trace: &[Value]) -> BTreeSet<&str> {
    trace
        .iter()
        .flat_map(|line| line["units"].as_array().unwrap())
        .map(|unit| unit["state"].as_str().unwrap())
        .collect()
}

/// White ground of 40×20 cells, with a wall that has a gate and a sealed yard behind it.
fn field(folder: &Folder, mode: &str, ticks: u32, commands: Value) -> Value {
    let is_wall = |x, y| x == 15 && y != 10 || x == 36 || x == 3 && y > 14;
    folder.write_png("field.png", &paint(40 * 8, 20 * 8, |x, y| if is_wall(x / 8, y / 8) { RED } else { WHITE }));
    let units: Vec<_> =
        (0..8).map(|index| [5.5 + f64::from(index % 3), 9.5 + f64::from(index / 3)]).chain([[1.5, 18.5]]).collect();
    json!({"mode": mode, "map": "field.png", "terrain": "field.png", "tile_size": 8, "ticks": ticks, "units": units, "commands": commands})
}

#[test]
fn march_goes_as_near_as_it_can_where_war_refuses() {
    let (folder, sealed) = (Folder::new(), json!([{"tick": 0, "do": "move", "to": [38, 10]}]));
    assert_eq!(states(&folder.simulate(field(&folder, "war", 60, sealed.clone()), "")), ["idle"].into());
    let trace = folder.simulate(field(&folder, "march", 1200, sealed), "");
    assert_eq!(states(&trace), ["idle", "forming", "marching", "detouring"].into());
    assert!(places(&trace[1199]).iter().all(|place| place.distance(vec2(35.5, 10.5)) < 3.5 && place.x < 36.0));
}

#[test]
fn a_save_keeps_each_order_and_what_is_queued() {
    let folder = Folder::new();
    let orders = json!([
        {"tick": 0, "do": "move", "to": [25, 4], "formation": "column"},
        {"tick": 0, "do": "queue", "units": [0, 1, 2, 3], "to": [28, 15], "formation": "line", "facing": [0, 1], "files": 4},
    ]);
    folder.simulate(field(&folder, "march", 200, orders), "--save-dir save");
    let resume = |ticks: u32| json!({"mode": "march", "map": "save/wargame.tmx", "ticks": ticks});
    folder.simulate(resume(0), "--save-dir again");
    assert_eq!(folder.text("again/wargame.tmx"), folder.text("save/wargame.tmx"));
    let end = places(&folder.simulate(resume(1200), "")[1199]);
    assert!(end[..4].iter().all(|place| (place.y - 15.5).abs() < 0.1 && (place.x - 28.5).abs() < 2.0), "{end:?}");
    assert!(end[4..].iter().all(|place| place.distance(vec2(25.5, 4.5)) < 3.5), "{end:?}");

    folder.write("save/edited.tmx", folder.text("save/wargame.tmx").replace(r#"value="1 2""#, r#"value="1 7""#));
    folder.refuses("play march --map save/edited.tmx", &["edited.tmx:", "order 7"]);
}

#[test]
fn an_obstacle_under_the_fog_is_not_drawn_until_it_is_seen_even_after_a_save() {
    let folder = Folder::new();
    let is_drawn = |scenario: Value| {
        folder.simulate(scenario, "--screenshot shot.png --save-dir save");
        let [r, g, b, _] = folder.picture("shot.png")[(8 * 8 + 4, 8 * 8 + 3)].0;
        !(r == g && g == b && r >= 127)
    };
    let away = json!([{"tick": 0, "do": "move", "to": [30, 10]}, {"tick": 900, "do": "block", "cell": [8, 8]}]);
    assert!(!is_drawn(field(&folder, "march", 910, away)));
    assert!(!is_drawn(json!({"mode": "march", "map": "save/wargame.cdc", "ticks": 5})));
    let back = json!([{"tick": 0, "do": "move", "units": [0], "to": [10, 9]}]);
    assert!(is_drawn(json!({"mode": "march", "map": "save/wargame.cdc", "ticks": 400, "commands": back})));
}

#[test]
fn the_built_in_army_has_two_kinds_and_any_size_that_fits() {
    let folder = Folder::new();
    for (army, count) in [(json!(null), 36), (json!(2), 2), (json!(700), 700)] {
        let trace = folder.simulate(
            json!({"mode": "march", "army": army, "ticks": 30}),
            if count == 36 { "--save-dir save" } else { "" },
        );
        assert_eq!((places(&trace[0]).len(), &trace[29]["flags_left"]), (count, &json!(0)));
        assert_eq!(places(&trace[0]), places(&trace[29]), "an army of {count} starts on top of itself");
    }
    assert_eq!(["rider", "pikeman"].map(|kind| folder.text("save/wargame.tmx").matches(kind).count()), [12, 24]);
    folder.refuses("play march --units 9000", &["--units", "room for", "9000"]);
    folder.refuses("play march --units 0", &["--units", "from 1 to"]);
}
