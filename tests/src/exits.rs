//! Signals and a lost X server: the game is saved, and no temporary file is left.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use serde_json::{Value, json};
use support::desktop::{Process, Window, wait_for};
use support::folder::Folder;
use support::pictures::{BLACK, noise};
use support::program::{executable, signal};

fn folder_with_map() -> Folder {
    let folder = Folder::new();
    folder.write_png("map.png", &noise(320, 320, 1));
    folder
}

fn ticks_recorded(folder: &Folder) -> u64 {
    serde_json::from_str::<Value>(&folder.text("game.json")).unwrap()["ticks"].as_u64().unwrap()
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_signal_saves_the_game_and_its_recording_even_while_it_is_minimised() {
    for (name, mode, save) in [
        ("INT", "war --map map.png", "wargame.tmx"),
        ("TERM", "tag --map map.png", "wargame.cdc"),
        ("HUP", "quest", "quest.json"),
    ] {
        let folder = folder_with_map();
        // A test runner may have been told to ignore some signals, which its children inherit.
        let mut command = folder.command_for("env", "--default-signal");
        command.arg(executable("fogline")).args(format!("play {mode} --save-dir save --record game.json").split(' '));
        let mut window = Window::open(command);
        window.see("the game", |shot| shot[(60, 700)].0 != BLACK);
        if name == "TERM" {
            window.xdotool("windowminimize WINDOW");
            window.see("an empty desktop", |shot| shot[(60, 700)].0 == BLACK);
        }
        assert!(window.end_with_signal(name).success(), "{name}: {}", window.messages());
        folder.run("simulate game.json");
        let mode = mode.split(' ').next().unwrap();
        folder.simulate(json!({"mode": mode, "map": format!("save/{save}"), "ticks": 1}), "");
    }
}

#[test]
fn a_game_that_is_killed_has_its_last_whole_minute() {
    let folder = folder_with_map();
    folder.write("config/fogline/settings.json", r#"{"size": [64, 64]}"#);
    let mut command = folder.command("play war --map map.png --save-dir save --record game.json");
    command
        .env("FOGLINE_PICTURE", "shot.png")
        .env("FOGLINE_KEYS", "RightClick:5,5".to_owned() + &" Wait".repeat(20_000));
    let game = Process(command.stderr(Stdio::null()).spawn().unwrap());
    wait_for("a second autosave", || {
        (folder.path("game.json").exists() && ticks_recorded(&folder) > 3600).then_some(())
    });
    drop(game);
    assert_eq!(ticks_recorded(&folder) % 3600, 0);
    assert!(!folder.text("save/wargame.tmx").contains(r#""clock_ticks" type="int" value="0""#));
    assert!(folder.files("save").keys().chain(folder.files("").keys()).all(|name| !name.contains("earlier")));
    folder.run("simulate game.json");
}

#[test]
fn an_interrupted_command_leaves_no_temporary_file_and_a_killed_ones_goes_with_the_next_write() {
    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1), ("KILL", 9)] {
        let folder = Folder::new();
        folder
            .write("long.json", r#"{"mode": "march", "ticks": 100000000}"#)
            .write("short.json", r#"{"mode": "tag", "ticks": 1}"#);
        let hidden =
            || folder.files("").into_iter().filter(|(name, bytes)| name.starts_with('.') && !bytes.is_empty()).count();
        let mut command = folder.command_for("env", "--default-signal");
        let mut run = Process(
            command.arg(executable("fogline")).args(["simulate", "long.json", "--trace", "trace"]).spawn().unwrap(),
        );
        wait_for("the trace to grow", || (hidden() == 1).then_some(()));
        signal(&run.0, name);
        assert_eq!((run.0.wait().unwrap().signal(), hidden()), (Some(number), usize::from(name == "KILL")));
        folder.run("simulate short.json --trace other");
        assert_eq!(folder.files("").into_keys().collect::<Vec<_>>(), ["long.json", "other", "short.json"]);
    }
}

#[test]
fn a_signal_that_is_ignored_stays_ignored() {
    let folder = Folder::new();
    folder.write("long.json", r#"{"mode": "march", "ticks": 100000000}"#);
    let mut command = folder.command_for("env", "--default-signal --ignore-signal=HUP");
    let mut run = Process(
        command.arg(executable("fogline")).args(["simulate", "long.json", "--trace", "trace"]).spawn().unwrap(),
    );
    let written = || folder.files("").values().map(Vec::len).sum::<usize>();
    wait_for("the trace to grow", || (written() > 1000).then_some(()));
    signal(&run.0, "HUP");
    let before = written();
    wait_for("it to go on", || (written() > before + 500_000).then_some(()));
    signal(&run.0, "TERM");
    assert_eq!(run.0.wait().unwrap().signal(), Some(15));
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_game_whose_x_server_goes_is_saved() {
    for flags in ["", "--fps-cap 8"] {
        let folder = folder_with_map();
        let mut window =
            Window::open(folder.command(&format!("play --map map.png --save-dir save --record game.json {flags}")));
        window.see("the game", |shot| shot[(60, 700)].0 != BLACK);
        assert!(!window.end_with_desktop().success());
        assert_eq!(window.messages().matches("Saved").count(), 1, "{}", window.messages());
        folder.run("costs save/wargame.cdc");
        folder.run("simulate game.json");
    }
}
