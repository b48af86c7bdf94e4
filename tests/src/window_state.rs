//! Window settings, screenshots and earlier saves are kept between runs.

use fogline_engine::glam::uvec2;
use fogline_engine::{Present, WindowOptions};
use serde_json::{Value, json};
use support::desktop::{SCREEN, Window, wait_for};
use support::folder::Folder;
use support::pictures::{BLACK, noise};
use support::program::succeeded;

const SETTINGS: &str = "config/fogline/settings.json";

fn open(folder: &Folder, flags: &str) -> Window {
    folder.write_png("map.png", &noise(320, 320, 1));
    let window = Window::open(folder.command(&format!("play --map map.png {flags}")));
    window.see("the game", |shot| shot[(60, 40)].0 != BLACK);
    window
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn the_size_full_screen_and_the_present_mode_are_remembered() {
    let folder = Folder::new();
    let mut window = open(&folder, "--present immediate");
    window.xdotool("windowsize --sync WINDOW 801 503");
    window.see("the new size", |shot| shot[(5, 498)].0 != BLACK && shot[(5, 710)].0 == BLACK);
    window.xdotool("key F11");
    window.see("full screen", |shot| shot[(5, SCREEN.y - 5)].0 != BLACK);
    assert!(window.quit_with("q").success());
    let stored = json!({"version": 1, "size": [801, 503], "fullscreen": true, "present": "immediate"});
    assert_eq!(serde_json::from_str::<Value>(&folder.text(SETTINGS)).unwrap(), stored);

    let mut window = open(&folder, "");
    wait_for("full screen", || (window.size() == SCREEN).then_some(()));
    assert!(window.quit_with("q").success());
    assert_eq!(serde_json::from_str::<Value>(&folder.text(SETTINGS)).unwrap(), stored);
    assert_eq!(open(&folder, "--windowed").size(), uvec2(801, 503));
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn settings_are_read_as_people_save_them_and_a_misspelt_key_is_named_and_kept() {
    let (folder, mut options) = (Folder::new(), WindowOptions::new(""));
    folder.write(SETTINGS, "\u{feff}\r\n{\r\n\t\"present\":\t\"mailbox\",\r\n\r\n\t\"size\": [640, 400]\r\n}\r\n\r\n");
    options.remember_in(folder.path(SETTINGS)).unwrap();
    assert_eq!((options.size, options.present, options.fullscreen), (uvec2(640, 400), Present::Mailbox, false));

    let misspelt = "{\n\"fulscreen\": true}";
    let mut window = open(folder.write(SETTINGS, misspelt), "");
    assert!(window.quit_with("q").success());
    assert!(window.messages().contains("settings.json:2: unknown field `fulscreen`"), "{}", window.messages());
    assert_eq!(folder.text(SETTINGS), misspelt);
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn f12_writes_what_the_window_shows_and_never_over_an_earlier_picture() {
    let folder = Folder::new();
    folder.write("data/fogline/screenshot-001.png", "earlier");
    let window = open(&folder, "");
    window.xdotool("key F2");
    window.see("the fog to lift", |shot| shot[(420, 160)].0 != BLACK);
    window.xdotool("key F12");
    wait_for("the picture", || window.messages().contains("screenshot-002.png").then_some(()));
    let (shot, shown) = (folder.picture("data/fogline/screenshot-002.png"), window.screenshot());
    assert_eq!(shot.dimensions(), (1280, 720));
    // The desktop may give the window a border of a pixel, and the flags' rings turn.
    let same = |border| (420..520).filter(|&x| shot[(x, 300)] == shown[(x + border, 300 + border)]).count();
    assert!(same(0).max(same(1)) > 90 && shot[(420, 300)].0 != BLACK);
    assert_eq!(folder.text("data/fogline/screenshot-001.png"), "earlier");
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_plain_start_keeps_the_earlier_save_and_a_resumed_game_replaces_its_own() {
    let folder = Folder::new();
    folder.write_png("map.png", &noise(320, 320, 1));
    for (start, keys, stem, kind) in [("war --map map.png", "", "wargame", "tmx"), ("quest", "Enter", "quest", "json")]
    {
        let play = |arguments: &str, keys| {
            let mut command = folder.command(&format!("play {arguments} --save-dir {kind}"));
            succeeded(command.env("FOGLINE_PICTURE", "shot.png").env("FOGLINE_KEYS", keys).output().unwrap());
            folder.files(kind).into_keys().filter(|name| name.contains("earlier") && name.ends_with(kind)).count()
        };
        let (mode, save) = (start.split(' ').next().unwrap(), format!("{kind}/{stem}.{kind}"));
        assert_eq!([play(start, keys), play(&format!("{mode} --map {save}"), "")], [0, 0]);
        let progress = folder.text(&save);
        folder.write_png("map.png", &noise(320, 320, 2));
        // F5 and then the exit are two saves of one game.
        assert_eq!(play(start, "F5"), 1);
        assert!(!folder.path(&format!("{kind}/{stem}.earlier-1.cdc")).exists(), "it would only repeat the map");
        let kept = format!("{kind}/{stem}.earlier-1.{kind}");
        assert!(folder.text(&kept) == progress && folder.text(&save) != progress);
        assert_eq!(play(&format!("{mode} --map {kept}"), ""), 1, "nothing was done");
        assert_eq!(play(&format!("{mode} --map {kept}"), "F5"), 2);
    }
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn the_frame_latency_follows_the_present_mode_unless_it_is_given() {
    for (flag, latencies) in [("", [1, 3, 2]), ("--frame-latency 4", [4, 4, 4])] {
        let folder = Folder::new();
        let mut window = open(&folder, &format!("--profile trace.json {flag}"));
        for (mode, latency) in ["vsync", "mailbox", "immediate"].into_iter().zip(latencies) {
            let line = format!("present mode {mode}, frame latency {latency},");
            wait_for(&line, || window.messages().contains(&line).then_some(()));
            window.xdotool("key F6");
        }
        assert!(window.quit_with("q").success());
        assert!(!folder.text(SETTINGS).contains("latency"));
    }
    for latency in ["0", "-1", "16", "1.5"] {
        Folder::new().refuses(&format!("play --frame-latency {latency}"), &["--frame-latency", "from 1 to 15"]);
    }
}
