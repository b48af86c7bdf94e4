//! Replaying recordings with `fogline play --replay`.

use serde_json::json;
use support::desktop::{Window, wait_for};
use support::folder::Folder;

use super::fixtures::{fixture, recordings};

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_replay_ends_with_its_hash_at_any_frame_rate_whatever_the_player_does_and_saves_nothing() {
    let folder = Folder::new();
    folder.write("config/fogline/settings.json", r#"{"size": [640, 400]}"#);
    for ((path, hash), rate) in
        recordings().into_iter().zip(["--fps-cap 9", "--fps-cap 23", "--present immediate", ""].into_iter().cycle())
    {
        let mut command = folder.command(&format!("play {rate} --replay"));
        command.arg(&path);
        let mut window = Window::open(command);
        window.xdotool("mousemove 200 150 click 3 key Left key space key s");
        wait_for("the end of the replay", || window.messages().contains("has ended").then_some(()));
        assert!(window.messages().contains(&hash), "{path}: {}", window.messages());
        assert!(window.quit_with("q").success() && !folder.path("data").exists());
    }
}

#[test]
fn a_bad_recording_is_refused_before_a_window_opens() {
    let folder = Folder::new();
    for (mode, word) in [("tag", "not for tag"), ("march", "not for war or march"), ("quest", "needs `key`")] {
        folder
            .write("bad.json", json!({"mode": mode, "ticks": 9, "commands": [{"tick": 1, "do": "press"}]}).to_string());
        folder.refuses("play --replay bad.json", &["bad.json", "commands[0]", word]);
    }
    folder.write("war.json", std::fs::read(fixture("1/war.json")).unwrap());
    folder.refuses("play tag --replay war.json", &["war.json", "of war, not of tag"]);
    folder.refuses("play --replay war.json --seed 3", &["--seed"]);
}
