//! `fogline simulate`: deterministic traces and screenshots.

use fogline_engine::Cell;
use serde_json::{Value, json};
use support::folder::{Folder, repository};
use support::pictures::*;

use super::moving_ai;

#[test]
fn a_trace_has_a_line_for_each_tick_and_is_the_same_every_time() {
    let folder = Folder::new();
    folder.write("a.map", moving_ai(&[".@.", "..."]));
    let scenario = json!({"mode": "war", "terrain": "a.map", "ticks": 90, "speed": 4, "units": [[0.5, 0.5]],
        "commands": [{"tick": 10, "do": "move", "to": [2, 0]}]});
    let trace = folder.simulate(scenario.clone(), "");
    assert!((0..90).eq(trace.iter().map(|line| line["tick"].as_u64().unwrap())));
    assert_eq!(
        [9, 10, 68, 70].map(|tick| trace[tick]["units"][0]["state"].clone()),
        ["idle", "moving", "moving", "idle"]
    );
    assert_eq!(trace[89]["units"], json!([{"id": 0, "at": [2.5, 0.5], "radius": 0.3, "state": "idle"}]));
    assert!(trace[10..69].windows(2).all(|pair| pair[0]["hash"] != pair[1]["hash"]));
    assert_eq!(folder.simulate(scenario, ""), trace);
}

#[test]
fn a_screenshot_is_the_map_under_settled_fog() {
    let folder = Folder::new();
    folder.write_png("map.png", &paint(20 * 15 - 4, 9 * 15, |_, _| [200, 100, 0, 255]));
    let scenario = json!({"mode": "war", "map": "map.png", "tile_size": 15, "ticks": 121, "speed": 4, "units": [[3.5, 4.5]],
        "commands": [{"tick": 0, "do": "move", "to": [11, 4]}]});
    folder.simulate(scenario, "--screenshot shot.png");
    let shot = folder.picture("shot.png");
    assert_eq!(shot.dimensions(), (296, 135));
    let unit = Cell::new(11, 4).coordinates();
    for cell in Cell::all((20, 9).into()).filter(|cell| cell.coordinates().distance_squared(unit) > 4) {
        let seen_from = |x: i32| (cell.x - x).pow(2) + (cell.y - 4).pow(2) <= 9;
        let expected = match (seen_from(11), (3..11).any(seen_from)) {
            (true, _) => [200, 100, 0, 255],
            (false, true) => [100, 50, 0, 255],
            (false, false) => BLACK,
        };
        assert_pixel(&shot, (cell.x as u32 * 15 + 7, cell.y as u32 * 15 + 7), expected);
    }
    assert_ne!(shot[(11 * 15 + 7, 4 * 15 + 4)].0, [200, 100, 0, 255], "the unit is not drawn");
}

#[test]
fn the_tour_that_runs_without_a_display_takes_every_flag() {
    let tour: Value =
        serde_json::from_slice(&std::fs::read(repository().join("game/assets/tour.json")).unwrap()).unwrap();
    let trace = Folder::new().simulate(tour, "");
    assert_eq!([&trace[0]["flags_left"], &trace[trace.len() - 1]["flags_left"]], [6, 0]);
}
