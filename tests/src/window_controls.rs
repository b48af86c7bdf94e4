//! What a game does with its window, and typing through a real desktop.

use std::process::Command;

use fogline_engine::glam::uvec2;
use support::desktop::{Window, wait_for};
use support::folder::Folder;
use support::pictures::BLUE;
use support::program::executable;

fn open(folder: &Folder) -> Window {
    let mut command = folder.command_for(executable("window_controls"), "");
    // The program has switched this off.
    command.env("FOGLINE_PICTURE", "shot.png");
    let window = Window::open(command);
    window.see("the game", |shot| shot[(200, 200)].0 == BLUE);
    window
}

#[track_caller]
fn await_title(window: &Window, part: &str) -> String {
    wait_for(part, || Some(window.xdotool("getwindowname WINDOW")).filter(|title| title.contains(part)))
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_game_sets_its_window_and_rebinds_the_windows_keys() {
    let folder = Folder::new();
    let mut window = open(&folder);
    window.xdotool("key F3 F4 F6");
    await_title(&window, "F3,F4,F6 full=false");
    assert_eq!(window.screenshot()[(200, 100)].0, BLUE);
    window.xdotool("key h");
    window.see("the heat map", |shot| shot[(200, 100)].0 != BLUE);

    window.xdotool("key s i");
    wait_for("the size", || (window.size() == uvec2(500, 300)).then_some(()));
    wait_for("the icon", || window.tool("xprop", "-id WINDOW _NET_WM_ICON").contains("(16 x 16)").then_some(()));
    window.xdotool("mousemove 50 200 key c");
    let escapes = || window.xdotool("mousemove 900 600 getmouselocation").starts_with("x:900");
    wait_for("the pointer to be confined", || (!escapes()).then_some(()));
    window.xdotool("key c");
    wait_for("the pointer to be free", || escapes().then_some(()));

    window.xdotool("key f");
    wait_for("full screen", || (window.size().x > 1000).then_some(()));
    window.xdotool("key F11");
    await_title(&window, "F6,S,I,C,C,F full=false");
    window.xdotool("key p");
    assert!(window.quit_with("q").success(), "{}", window.messages());
    assert!(folder.text("window.json").contains("immediate") && !folder.path("shot.png").exists());
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_field_repeats_keys_and_shares_the_desktops_clipboard() {
    let folder = Folder::new();
    let window = open(&folder);
    window.xdotool("key t");
    await_title(&window, "] T ");
    // H is the window's key, but not while the player types.
    window.xdotool("keydown h");
    await_title(&window, "[hhhh");
    window.xdotool("keyup h key ctrl+a");
    window.xdotool("type Fog");
    await_title(&window, "[Fog] T ");
    window.xdotool("key ctrl+a ctrl+c");
    wait_for("the copy", || (window.tool("xclip", "-selection clipboard -o") == "Fog").then_some(()));

    folder.write("other.txt", "pâté");
    let mut other = Command::new("xclip");
    other.args(["-quiet", "-selection", "clipboard"]).arg(folder.path("other.txt"));
    let _other = window.beside(other);
    wait_for("the other program", || (window.tool("xclip", "-selection clipboard -o") == "pâté").then_some(()));
    window.xdotool("key End ctrl+v");
    await_title(&window, "[Fogpâté] T ");
}
