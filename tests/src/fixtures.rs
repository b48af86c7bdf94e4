//! The saves and recordings of every released format, in `tests/fixtures`, still open and replay.

use fogline_engine::{Present, WindowOptions};
use serde_json::json;
use support::folder::{Folder, repository};
use support::pictures::{BLACK, is_near};
use support::program::json_lines;

pub fn fixture(name: &str) -> String {
    repository().join("tests/fixtures").join(name).display().to_string()
}

/// Each recording, and the hash after its last tick.
pub fn recordings() -> Vec<(String, String)> {
    let list = std::fs::read_to_string(fixture("hashes.txt")).unwrap();
    list.lines().map(|line| line.split_once(' ').unwrap()).map(|(name, hash)| (fixture(name), hash.into())).collect()
}

#[test]
fn a_recording_of_each_game_ends_as_it_did() {
    let folder = Folder::new();
    assert!(recordings().len() >= 4);
    for (path, hash) in recordings() {
        let output = folder.command("simulate --trace trace.jsonl").arg(&path).output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && messages.lines().all(|line| line.contains("the walls are")), "{output:?}");
        assert_eq!(json_lines(&folder.text("trace.jsonl")).last().unwrap()["hash"], hash, "{path}");
    }
}

#[test]
fn the_saves_of_version_1_open_whole() {
    let folder = Folder::new();
    for name in ["1/wargame.tmx", "1/wargame.cdc"] {
        let scenario = json!({"mode": "war", "map": fixture(name), "ticks": 900});
        let trace = folder.simulate(scenario, "--screenshot end.png");
        let places = [0, 1].map(|unit| &trace[899]["units"][unit]["at"]);
        assert_eq!((places, &trace[0]["flags_left"]), ([&json!([14.5, 2.5]), &json!([2.5, 8.5])], &json!(1)), "{name}");
        let picture = folder.picture("end.png");
        // Cell [14, 5] in its own colour, at the edge of sight, and a corner that was never seen.
        assert!(is_near(picture[(116, 44)].0, [168, 100, 77, 255], 3) && picture[(156, 76)].0 == BLACK, "{name}");
        let costs = folder.command("costs").arg(fixture(name)).output().unwrap().stdout;
        assert!(costs == std::fs::read(fixture("1/costs.txt")).unwrap(), "{name}");
    }
    let trace = folder.simulate(json!({"mode": "quest", "map": fixture("1/quest.json"), "ticks": 1}), "");
    assert_eq!((&trace[0]["stack"], &trace[0]["vars"]["coins"]), (&json!(["red-track"]), &json!(3)));

    let mut window = WindowOptions::new("");
    window.remember_in(fixture("1/settings.json")).unwrap();
    assert_eq!((window.size.to_array(), window.fullscreen, window.present), ([1024, 640], true, Present::Mailbox));
}

#[test]
fn a_save_of_version_1_on_odd_hexagons_has_its_pieces_in_their_cells() {
    let folder = Folder::new();
    let trace =
        folder.simulate(json!({"mode": "war", "map": fixture("1-hexagons/wargame.cdc"), "ticks": 1}), "--save-dir .");
    let again = folder.simulate(json!({"mode": "war", "map": "wargame.tmx", "ticks": 1}), "");
    for line in [&trace[0], &again[0]] {
        assert_eq!((&line["units"][0]["at"], &line["flags_left"]), (&json!([1.5, 37.5]), &json!(1)));
    }
}

#[test]
fn the_saves_of_version_2_open_whole() {
    let folder = Folder::new();
    let commands = json!([{"tick": 100, "do": "unblock", "cell": [1, 25]}]);
    let scenario = json!({"mode": "war", "map": fixture("2/wargame.cdc"), "ticks": 500, "commands": commands});
    let trace = folder.simulate(scenario, "--save-dir .");
    assert_eq!([&trace[99]["units"][0]["state"], &trace[499]["units"][0]["at"]], [&json!("idle"), &json!([1.5, 20.5])]);
    assert!(folder.text("wargame.tmx").contains("fog_was_lifted"));

    let trace = folder.simulate(json!({"mode": "quest", "map": fixture("2/quest.json"), "ticks": 60}), "");
    assert!((trace[59]["units"][0]["at"][1].as_f64().unwrap() - 2.0).abs() < 0.01, "the hero stands on its `walls`");
}

#[test]
fn the_saves_of_version_3_go_on_exactly() {
    let folder = Folder::new();
    for (mode, hash) in [("march", "16a528a888ca168e"), ("tag", "5d1f7cb3a15c7b7f"), ("battle", "8ace2af0251360ac")] {
        let trace = folder.simulate(json!({"mode": mode, "map": fixture(&format!("3/{mode}.cdc")), "ticks": 600}), "");
        assert_eq!(trace[599]["hash"], hash, "{mode}");
    }
}

#[test]
fn a_recording_of_version_1_that_meets_a_changed_rule_runs_and_says_so_once() {
    let folder = Folder::new();
    folder.write("m.map", super::moving_ai(&[&*".".repeat(60)]));
    folder.write("walled.tmx", std::fs::read_to_string(fixture("2/first.tmx")).unwrap().replace("ground", "collision"));
    let order = json!({"tick": 0, "do": "move", "to": [50, 0]});
    for (mut scenario, rule) in [
        (
            json!({"mode": "war", "terrain": "m.map", "units": [[0.5, 0.5], [40.5, 0.5]], "commands": [order]}),
            "scattered",
        ),
        (
            json!({"mode": "war", "terrain": "m.map", "units": [[0.5, 0.5]], "commands": [order, {"tick": 1, "do": "block", "cell": [9, 0]}]}),
            "cut off",
        ),
        (json!({"mode": "march", "terrain": "m.map"}), "explored"),
        (json!({"mode": "quest", "map": "walled.tmx"}), "solid"),
    ] {
        for (version, count) in [(1, 1), (2, 0)] {
            (scenario["version"], scenario["ticks"]) = (version.into(), 50.into());
            folder.write("s.json", scenario.to_string());
            for messages in [folder.messages("simulate s.json"), folder.play("--replay s.json", "")] {
                let warnings = messages.lines().filter(|line| line.contains("earlier release") && line.contains(rule));
                assert_eq!(warnings.count(), count, "{rule}, version {version}: {messages}");
            }
        }
    }
}
