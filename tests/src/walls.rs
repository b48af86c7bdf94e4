//! The `--walls` option in commands, saves and recordings, and other options for a map of the user's own.

use serde_json::json;
use support::folder::Folder;
use support::maps::*;
use support::pictures::BLACK;
use support::program::{json_lines, succeeded};

fn folder_with_map() -> Folder {
    let folder = project();
    let layers =
        [layer("", "1,1,1,1,1"), layer(r#"name="collision""#, "0,2,0,0,0"), layer(r#"name="Water""#, "0,0,0,3,0")];
    folder.write("m.tmx", tmx(5, 1, "", &(COLOURS.to_owned() + &layers.concat())));
    folder
}

#[test]
fn each_command_takes_the_walls_that_it_is_told_and_says_which() {
    let folder = folder_with_map();
    assert_eq!(folder.run("costs m.tmx"), "1,255,1,1,1\n");
    assert_eq!(folder.run("costs m.tmx --walls water --walls Collision"), "1,255,1,255,1\n");
    assert_eq!(folder.messages("costs m.tmx"), "m.tmx: the walls are layer \"collision\". Of 5 cells, 1 are blocked\n");
    let unmatched = folder.messages("costs m.tmx --walls lava");
    assert!(
        unmatched.contains("called \"lava\"") && unmatched.contains("nothing was taken as walls. Call a"),
        "{unmatched}"
    );
    assert!(succeeded(folder.feed("route m.tmx --walls water", "0 0 2 0\n")).starts_with(r#"{"cost": 2.0"#));
    assert!(folder.play("--map m.tmx --walls water --save-dir played", "").contains("the walls are layer \"Water\""));
    assert_eq!(folder.run("costs played/wargame.tmx"), "1,1,1,255,1\n");
}

#[test]
fn in_a_save_a_wall_that_was_opened_stays_open() {
    let folder = folder_with_map();
    for walls in [json!("collision"), json!(["collision"])] {
        let commands = json!([{"tick": 0, "do": "unblock", "cell": [1, 0]}]);
        folder.simulate(
            json!({"mode": "war", "map": "m.tmx", "walls": walls, "ticks": 1, "commands": commands}),
            "--save-dir save",
        );
        assert_eq!(folder.run("costs save/wargame.tmx --walls water"), "1,1,1,1,1\n");
        assert_eq!(folder.messages("costs save/wargame.cdc"), "");
    }
}

#[test]
fn a_quests_save_and_its_recording_keep_its_walls() {
    let folder = Folder::new();
    let floor = r#"<objectgroup name="ground"><object y="16" width="32" height="8"/></objectgroup></map>"#;
    folder.write("m.tmx", script("", &["actor hero on_spawn=drop", "fall drop"]).replace("</map>", floor));
    assert!(
        folder
            .play("quest --map m.tmx --walls ground --save-dir . --record r.json", "")
            .contains("the walls are layer \"ground\"")
    );
    let resumed = folder.simulate(json!({"mode": "quest", "map": "quest.json", "ticks": 60}), "").pop().unwrap();
    folder.run("simulate r.json --trace replayed");
    let replayed = json_lines(&folder.text("replayed")).pop().unwrap();
    for line in [resumed, replayed] {
        assert!((line["units"][0]["at"][1].as_f64().unwrap() - 1.0).abs() < 0.01, "{line}");
    }
}

#[test]
fn march_starts_explored_on_ones_own_map() {
    let folder = project();
    folder.write("m.tmx", tmx(30, 1, "", &(COLOURS.to_owned() + &layer("", &["4"; 30].join(",")))));
    for (mode, is_dark) in [("march", false), ("war", true)] {
        folder.simulate(
            json!({"mode": mode, "map": "m.tmx", "ticks": 1, "units": [[0.5, 0.5]]}),
            "--screenshot shot.png",
        );
        assert_eq!(folder.picture("shot.png")[(110, 2)].0 == BLACK, is_dark, "{mode}");
    }
}

#[test]
fn a_whole_number_may_have_a_point() {
    let folder = Folder::new();
    let text = r#"{"version": 2#, "mode": "march", "ticks": 30#, "seed": 3#, "army": 4#, "flags": [],
        "commands": [{"tick": 1#, "do": "move", "to": [45#, 46#], "units": [0#, 2#], "files": 2#}]}"#;
    let traces = ["", ".0", "e0"]
        .map(|point| folder.write("s.json", text.replace('#', point)).run("simulate s.json --trace /dev/stdout"));
    assert!(traces[0].lines().count() == 30 && traces.iter().all(|trace| *trace == traces[0]));
    folder
        .write("s.json", "{\"mode\": \"war\",\n\"ticks\": 2.5\n}")
        .refuses("simulate s.json", &["s.json:2:", "2.5", "a whole number"]);
    folder.write("s.json", r#"{"version": 3.0, "mode": "war", "ticks": 1}"#).refuses("simulate s.json", &["version 3"]);
}
