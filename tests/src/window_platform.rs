//! The window under keyboard layouts, the window manager, changes of focus, and Wayland.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use fogline_engine::glam::uvec2;
use fogline_engine::image::imageops;
use serde_json::Value;
use support::desktop::{Process, SCREEN, Window, wait_for};
use support::folder::Folder;
use support::maps::tmx;
use support::pictures::*;
use support::program::assert_refused;

/// The X11 key codes of the places that a US keyboard calls A, Q and S.
const PLACE_A: u32 = 38;
const PLACE_Q: u32 = 24;
const PLACE_S: u32 = 39;

fn open(folder: &Folder, arguments: &str) -> Window {
    folder.write_png("map.png", &paint(1600, 960, |_, _| WHITE));
    let window = Window::open(folder.command(&format!("play {arguments} --map map.png --record game.json")));
    window.see("the game", |shot| shot[(60, 700)].0 != BLACK);
    window
}

fn set_layout(window: &Window, layout: &str) {
    // xdotool's first key press switches to its virtual keyboard, which resets the layout.
    window.xdotool("key shift");
    window.tool("setxkbmap", layout);
}

fn recording(folder: &Folder) -> Value {
    serde_json::from_str(&folder.text("game.json")).unwrap()
}

/// Saves by F5, which shows that the keys before it have been taken.
fn save(window: &Window) {
    let before = window.messages().matches("Saved").count();
    window.xdotool("key F5");
    wait_for("the save", || (window.messages().matches("Saved").count() > before).then_some(()));
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn on_a_french_keyboard_the_key_for_left_runs_in_tag_and_quits_in_war() {
    let folder = Folder::new();
    let mut window = open(&folder, "tag");
    set_layout(&window, "fr");
    window.xdotool(&format!("key {PLACE_A} sleep 0.3"));
    save(&window);
    assert!(window.is_running() && recording(&folder)["commands"][0]["way"][0] == -1.0);
    let mut window = open(&folder, "war");
    set_layout(&window, "fr");
    assert!(window.quit_with(&PLACE_A.to_string()).success());
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn on_a_russian_keyboard_the_shortcuts_are_where_a_us_one_has_them() {
    let folder = Folder::new();
    let mut window = open(&folder, "march");
    set_layout(&window, "ru");
    window.xdotool(&format!("key {PLACE_S} sleep 0.3"));
    save(&window);
    assert!(window.quit_with(&PLACE_Q.to_string()).success());
    assert_eq!(recording(&folder)["commands"][0]["do"], "stop");
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn f11_takes_one_press_whatever_the_window_manager_has_done() {
    let folder = Folder::new();
    let mut window = open(&folder, "war");
    let reach = |size| wait_for("the size", || (window.size() == size).then_some(()));
    window.tool("wmctrl", "-i -r WINDOW -b add,fullscreen");
    reach(SCREEN);
    window.xdotool("key F11");
    reach(uvec2(1280, 720));
    window.xdotool("key F11");
    reach(SCREEN);
    window.tool("wmctrl", "-i -r WINDOW -b remove,fullscreen");
    reach(uvec2(1280, 720));
    window.xdotool("key F11");
    reach(SCREEN);
    assert!(window.quit_with("q").success());
    assert!(folder.text("config/fogline/settings.json").contains("1280"));
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_game_with_a_clock_stands_until_the_focus_is_back() {
    let folder = Folder::new();
    let window = open(&folder, "tag");
    let is_dimmed = |shot: &fogline_engine::Picture| shot[(900, 600)][0] < 200;
    window.see("the field", |shot| !is_dimmed(shot));
    let other = Folder::new();
    other.write("config/fogline/settings.json", r#"{"size": [20, 20]}"#).write("m.tmx", tmx(1, 1, "", ""));
    let _viewer = window.beside(other.command("view m.tmx"));
    window.see("the pause", is_dimmed);
    let field = || imageops::crop_imm(&window.screenshot(), 40, 40, 1200, 640).to_image();
    window.xdotool("sleep 0.3");
    let still = field();
    window.xdotool("sleep 0.7");
    assert!(field() == still, "the penguins moved");
    window.xdotool("windowactivate WINDOW");
    window.see("the game again", |shot| !is_dimmed(shot));
}

/// A compositor with no screen, and the program on it. Both end when this is dropped.
struct Wayland {
    game: Process,
    compositor: Process,
    folder: Folder,
}

impl Wayland {
    fn open(output: &str, flags: &str) -> Self {
        Self::with_monitors(1, Folder::new(), output, flags)
    }

    fn with_monitors(count: u32, folder: Folder, output: &str, flags: &str) -> Self {
        folder.write(
            "sway.conf",
            format!("output * {output}\nfloating_maximum_size -1 x -1\nfor_window [title=\".*\"] floating enable\nxwayland disable\n"),
        );
        let mut sway = folder.command_for("sway", "--config sway.conf");
        sway.env("WLR_BACKENDS", "headless").env("WLR_RENDERER", "pixman").env("SWAYSOCK", folder.path("ipc"));
        sway.env("WLR_HEADLESS_OUTPUTS", count.to_string());
        // It does not run as root, which a build server may be.
        if folder.path("").metadata().unwrap().uid() == 0 {
            const NOBODY: u32 = 65534;
            std::os::unix::fs::chown(folder.path(""), Some(NOBODY), Some(NOBODY)).unwrap();
            sway.uid(NOBODY).gid(NOBODY);
        }
        let compositor = Process(sway.stderr(Stdio::null()).spawn().expect("sway is needed: scripts/test installs it"));
        wait_for("sway", || (folder.path("wayland-1").exists() && folder.path("ipc").exists()).then_some(()));
        folder.write_png("map.png", &noise(320, 320, 1));
        let mut game = folder.command(&format!("play --map map.png --save-dir save {flags}"));
        game.env("WAYLAND_DISPLAY", "wayland-1").env("WAYLAND_DEBUG", "client");
        let game = Process(game.stderr(File::create(folder.path("log")).unwrap()).spawn().unwrap());
        let wayland = Self { game, compositor, folder };
        wayland.wait_for_frames();
        wayland
    }

    /// How often `words` are in the program's messages and its log of the protocol.
    fn count(&self, words: &str) -> usize {
        self.folder.text("log").matches(words).count()
    }

    fn frames(&self) -> usize {
        self.count(".attach(wl_buffer")
    }

    fn wait_for_frames(&self) {
        let before = self.frames();
        wait_for("frames", || (self.frames() > before + 12).then_some(()));
    }

    /// Each scale that the window's frames were sent at, with their width, from the log of the protocol.
    fn widths_by_scale(&self) -> Vec<(u32, u32)> {
        let log = self.folder.text("log").replace('#', "@");
        let (mut sizes, mut scales, mut sent) = (HashMap::new(), HashMap::new(), Vec::new());
        for line in log.lines() {
            let Some((call, arguments)) = line.split_once("-> ").and_then(|(_, call)| call.split_once('(')) else {
                continue;
            };
            let arguments: Vec<&str> = arguments.trim_end_matches(')').split(", ").collect();
            let number = |index: usize| arguments[index].parse::<u32>().unwrap();
            match call.split_once('.') {
                Some((_, "create_buffer")) => {
                    _ = sizes.insert(arguments[0].trim_start_matches("new id "), [number(2), number(3)])
                }
                Some((surface, "set_buffer_scale")) => _ = scales.insert(surface, number(0)),
                Some((surface, "attach")) if let Some(&[width, 500..=u32::MAX]) = sizes.get(arguments[0]) => {
                    sent.push((*scales.get(surface).unwrap_or(&1), width));
                }
                _ => {}
            }
        }
        sent.dedup();
        sent
    }

    fn tell(&self, command: &str) -> String {
        let output = Command::new("swaymsg").args(command.split(' ')).env("SWAYSOCK", self.folder.path("ipc")).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn on_wayland_a_window_fits_its_monitor_and_a_lost_compositor_is_named_after_the_save() {
    let mut wayland = Wayland::open("resolution 800x600", "");
    for scale in [2, 1, 3, 1] {
        wayland.tell(&format!("output * scale {scale}"));
        wayland.wait_for_frames();
    }
    assert_eq!(wayland.widths_by_scale(), [(1, 720), (2, 1440), (1, 720), (3, 2160), (1, 720)]);
    wayland.compositor.0.kill().unwrap();
    assert_eq!(wait_for("the program to end", || wayland.game.0.try_wait().unwrap()).code(), Some(1));
    let log = wayland.folder.text("log");
    let said: Vec<&str> = log.lines().filter(|line| !line.starts_with('[')).collect();
    assert!(
        said.last().unwrap().contains("the connection to the desktop was lost") && !log.contains("X11"),
        "{said:?}"
    );
    assert!(wayland.folder.path("save/wargame.tmx").exists());

    let output = wayland.folder.command("play").env("WAYLAND_DISPLAY", "wayland-1").output().unwrap();
    assert_refused(&output, &["Is the Wayland compositor \"wayland-1\" running?"]);
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn full_screen_is_on_the_chosen_monitor_and_one_that_is_gone_does_no_harm() {
    for (wanted, expected) in [("HEADLESS-1", Some("HEADLESS-1")), ("HEADLESS-2", Some("HEADLESS-2")), ("DP-9", None)] {
        let folder = Folder::new();
        folder.write("config/fogline/preferences.json", format!(r#"{{"monitor": "{wanted}"}}"#));
        let wayland = Wayland::with_monitors(2, folder, "resolution 320x240", "--fullscreen");
        let tree: Value = serde_json::from_str(&wayland.tell("-t get_tree")).unwrap();
        let monitor =
            tree["nodes"].as_array().unwrap().iter().find(|node| node.to_string().contains("Fogline")).unwrap();
        assert!(expected.is_none_or(|name| monitor["name"] == name), "{wanted}: {}", monitor["name"]);
    }
}

/// With no keyboard a window never has the focus, and only one that is profiled then draws at its full rate.
const AT_FULL_RATE: &str = "--profile trace.json";

#[test]
#[ignore = "opens a window: run scripts/test"]
fn on_wayland_mailbox_outruns_the_refresh_rate_and_stops_while_the_window_is_hidden() {
    let mut wayland = Wayland::open("resolution 160x120@10Hz", &format!("--present mailbox {AT_FULL_RATE}"));
    let outruns = || {
        let refreshes = || wayland.count(".frame(new id");
        let before = (wayland.frames(), refreshes());
        wait_for("many more frames than refreshes", || {
            (wayland.frames() - before.0 > refreshes() - before.1 + 100).then_some(())
        });
    };
    outruns();

    wayland.tell("workspace elsewhere");
    let mut counts = Vec::new();
    wait_for("the frames to stop", || {
        counts.push(wayland.frames());
        counts.last_chunk::<25>().filter(|last| last[0] == last[24]).map(drop)
    });
    wayland.tell("workspace back_and_forth");
    outruns();

    wayland.tell("kill");
    assert!(wait_for("the program to end", || wayland.game.0.try_wait().unwrap()).success());
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn on_wayland_the_refresh_rate_is_learnt_and_followed() {
    let wayland = Wayland::open("resolution 160x120@144Hz", AT_FULL_RATE);
    wait_for("144 Hz", || (wayland.count("refresh rate 144 Hz") > 0).then_some(()));
    wayland.tell("output * resolution 160x120@240Hz");
    wait_for("240 Hz", || (wayland.count("refresh rate 240 Hz") > 0).then_some(()));
}
