//! What players have stored must always open. A new version of a format gets a new folder, and the old ones never change.

use fogline_engine::{Present, WindowOptions};
use serde_json::json;

use crate::support::pictures::{BLACK, is_near};
use crate::support::program::{Folder, json_lines, repository};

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
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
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
