//! The real window, played with real key presses and clicks.

use fogline_engine::glam::uvec2;
use fogline_engine::{Cell, Picture};
use serde_json::{Value, json};
use support::desktop::{SCREEN, Window, wait_for};
use support::folder::Folder;
use support::pictures::*;
use support::program::json_lines;

/// No marker or panel has this much blue.
const MARK: u8 = 77;

/// 81×61 cells, each in a colour that tells which it is. The unit starts in [40, 30], and column 45 is a wall.
fn folder_with_map() -> Folder {
    let folder = Folder::new();
    folder.write_png("map.png", &paint(81 * 8, 61 * 8, |x, y| [3 * (x / 8) as u8, 3 * (y / 8) as u8, MARK, 255]));
    folder.write_png("heights.png", &paint(81 * 8, 61 * 8, |x, _| if x / 8 == 45 { RED } else { WHITE }));
    folder
}

const PLAY: &str = "play war --map map.png --heightmap heights.png --tile-size 8";

fn cell_at(picture: &Picture, at: (u32, u32)) -> Option<Cell> {
    let [r, g, b, _] = picture[at].0;
    (b == MARK && r % 3 == 0 && g % 3 == 0).then(|| Cell::new(i32::from(r / 3), i32::from(g / 3)))
}

/// Waits for the camera to rest, and gives the cell that shows at a point.
fn resting_cell(window: &Window, at: (u32, u32)) -> Cell {
    let mut seen = Vec::new();
    window.watch("the camera to rest", |picture| {
        seen.push([0, 7, 14, 21].map(|step| cell_at(picture, (at.0 + step, at.1 + step))));
        let last = seen.last_chunk::<12>()?;
        last[0][0].filter(|_| last.iter().all(|cells| cells[0] == last[0][0]))
    })
}

/// Whether a button of a menu has the focus.
fn shows_focus(shot: &Picture) -> bool {
    (0..shot.height()).any(|y| [600, 680].iter().any(|&x| is_near(shot[(x, y)].0, [0x40, 0x3a, 0x28, 255], 0)))
}

fn orders(folder: &Folder) -> Vec<Cell> {
    let recording: Value = serde_json::from_str(&folder.text("game.json")).unwrap();
    let cell = |command: &Value| Cell::from(serde_json::from_value::<[i32; 2]>(command["to"].clone()).unwrap());
    recording["commands"].as_array().unwrap().iter().map(cell).collect()
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_whole_game_from_the_first_frame_to_the_save() {
    let folder = folder_with_map();
    let mut window = Window::open(folder.command(&format!("{PLAY} --save-dir save --record game.json")));
    let (near, far) = ((544, 360), (256, 360));
    window.see("fog all round the unit", |shot| cell_at(shot, near) == Some(Cell::new(38, 30)) && shot[far].0 == BLACK);

    // Behind the wall.
    window.xdotool("mousemove 976 360 click 3");
    window.see("a red cross", |shot| is_near(shot[(976, 360)].0, [240, 80, 60, 255], 8));
    window.xdotool("mousemove 256 408 click 3");
    window.see("the camera to follow the unit", |shot| cell_at(shot, near) == Some(Cell::new(30, 31)));
    window.see("explored ground behind it", |shot| is_near(shot[(1024, 312)].0, [60, 45, 38, 255], 1));

    window.xdotool("key F2");
    window.see("the fog to lift", |shot| cell_at(shot, (1024, 168)) == Some(Cell::new(40, 27)));
    let white_pixels = |shot: &Picture| {
        (200..300).flat_map(|y| (700..800).map(move |x| (x, y))).filter(|&at| shot[at][2] > 230).count()
    };
    window.xdotool("key F1");
    window.see("the weights", |shot| white_pixels(shot) > 60);
    window.xdotool("key F1");
    window.see("the weights to go", |shot| white_pixels(shot) == 0);

    window.xdotool("keydown Left");
    window.see("the map's left edge", |shot| cell_at(shot, (20, 360)) == Some(Cell::new(0, 31)));
    window.xdotool("keyup Left mousemove 600 360 mousedown 2 mousemove 360 456 mouseup 2");
    window.see("the dragged map", |shot| cell_at(shot, (20, 360)) == Some(Cell::new(5, 29)));
    window.xdotool("mousemove 500 456 click 5 click 5");
    window.see("more of the map", |shot| cell_at(shot, (20, 456)).is_some_and(|cell| cell.x < 4 && cell.y == 31));

    window.xdotool("key F11");
    window.see("full screen", |shot| cell_at(shot, (SCREEN.x - 20, 300)).is_some());
    assert_eq!(window.size(), SCREEN);
    window.xdotool("mousemove 700 0");
    window.see("the edge to scroll to the top", |shot| cell_at(shot, (300, 5)).is_some_and(|cell| cell.y == 0));
    window.xdotool("mousemove 500 400 key alt+Return");
    wait_for("a window again", || (window.size() == uvec2(1280, 720)).then_some(()));

    for size in ["1 1", "811 533"] {
        window.xdotool(&format!("windowsize --sync WINDOW {size}"));
    }
    // The camera glides on after the edge scroll, by a distance that depends on timing. So any one pixel may end on the
    // blended edge between two cells, and up to three of these 60 do.
    let shows_map = |shot: &Picture| (441..=500).filter(|&y| cell_at(shot, (5, y)).is_some()).count() >= 57;
    window.see("the key line at the new bottom", |shot| shot[(5, 528)][2] < 50 && shows_map(shot));
    window.xdotool("windowminimize WINDOW");
    window.see("an empty desktop", |shot| shot[(5, 500)].0 == BLACK);
    window.xdotool("windowactivate WINDOW");
    window.see("the window again", shows_map);
    window.xdotool("mousemove 625 420 click 1");
    window.see("the place that was clicked on the minimap", |shot| {
        cell_at(shot, (400, 260)).is_some_and(|cell| cell.y > 25)
    });

    let target = resting_cell(&window, (250, 260));
    window.xdotool("mousemove 250 260 click 3 key F5");
    wait_for("F5 to save", || window.messages().contains("Saved").then_some(()));
    assert!(window.quit_with("q").success(), "{}", window.messages());
    assert!(window.messages().contains("save/wargame.tmx"));
    assert_eq!(orders(&folder), [Cell::new(47, 30), Cell::new(32, 31), target], "the refused order started the clock");

    folder.run("simulate game.json --save-dir replayed --trace trace.jsonl");
    assert!(json_lines(&folder.text("trace.jsonl")).len() > 100);
    assert_eq!(folder.text("replayed/wargame.tmx"), folder.text("save/wargame.tmx"));
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn clicks_land_on_their_cell_at_twice_the_scale_in_full_screen() {
    let folder = folder_with_map();
    let mut command = folder.command(&format!("{PLAY} --fullscreen --present mailbox --record game.json"));
    command.env("WINIT_X11_SCALE_FACTOR", "2");
    let mut window = Window::open(command);
    window.see("cells of twice the size", |shot| cell_at(shot, (720 - 192, 450)) == Some(Cell::new(38, 30)));
    assert_eq!(window.size(), SCREEN);
    window.xdotool("mousemove 528 450 click 3");
    window.see("the unit to move", |shot| cell_at(shot, (720 - 288, 450)) == Some(Cell::new(35, 30)));
    window.xdotool("key Escape");
    window.see("the menu", shows_focus);
    assert!(window.quit_with("q").success(), "{}", window.messages());
    assert_eq!(orders(&folder), [Cell::new(38, 30)]);
    let resumed = folder.simulate(json!({"mode": "war", "map": "data/fogline/wargame.cdc", "ticks": 99}), "");
    assert_eq!(resumed[98]["units"][0]["at"], json!([38.5, 30.5]));
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_save_that_fails_on_exit_gives_a_failing_status() {
    let folder = folder_with_map();
    let mut window = Window::open(folder.command(&format!("{PLAY} --save-dir map.png/save")));
    window.see("the map", |shot| cell_at(shot, (544, 360)).is_some());
    assert_eq!(window.quit_with("q").code(), Some(1));
    assert!(window.messages().contains("error: map.png/save"), "{}", window.messages());
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn an_army_is_selected_grouped_and_ordered_with_the_mouse_and_the_keys() {
    let folder = folder_with_map();
    let play = PLAY.replace("war", "march");
    let mut window = Window::open(folder.command(&format!("{play} --units 9 --save-dir save --record game.json")));
    // Cells are 32 pixels here, and the army's centre is at the middle of the window. Its ranks face down.
    window.see("the army's ground", |shot| cell_at(shot, (544, 360)) == Some(Cell::new(37, 30)));
    let is_cyan = |shot: &Picture| {
        (0..700).step_by(2).any(|y| (0..1100).any(|x| is_near(shot[(x, y)].0, [0x6f, 0xf0, 0xe6, 255], 6)))
    };
    for input in [
        // A box round one rank, another added, and one unit taken out again.
        "key F2 mousemove 570 385 mousedown 1 mousemove 710 420 mouseup 1 key ctrl+1 key s",
        "keydown shift mousemove 570 300 mousedown 1 mousemove 710 330 mouseup 1 mousemove 602 312 click 1 keyup shift key s",
        "mousemove 640 350 click 1 key s",
        "mousemove 200 200 click 1 click 3 key 1 key s",
        "keydown alt mousemove 320 200 click 1 mousemove 352 200 click 1 click 1 keyup alt",
    ] {
        window.xdotool(input);
    }
    // The toolbar's obstacle and wedge.
    for (x, then) in [(375, "mousemove 384 200 click 1 key Escape key ctrl+a"), (245, "")] {
        window.xdotool(&format!("mousemove {x} 650 click 1"));
        window.see("the tool to be on", |shot| is_near(shot[(x as u32 + 22, 640)].0, [0x54, 0x48, 0x2a, 255], 2));
        window.xdotool(&format!("mousemove 500 500 {then}"));
    }
    for input in [
        "key l key o mousemove 256 488 mousedown 3 mousemove 256 360 mouseup 3",
        "keydown shift mousemove 960 360 click 3 keyup shift",
    ] {
        window.xdotool(input);
    }
    window.see("the overlay's slots", is_cyan);
    window.see("the obstacle", |shot| cell_at(shot, (320, 200)).is_none() && cell_at(shot, (340, 188)).is_some());
    assert!(window.quit_with("q").success(), "{}", window.messages());

    let recording: Value = serde_json::from_str(&folder.text("game.json")).unwrap();
    let mut commands = recording["commands"].as_array().unwrap().clone();
    commands.iter_mut().for_each(|command| _ = command.as_object_mut().unwrap().remove("tick"));
    let stops = [json!([0, 1, 2]), json!([0, 1, 2, 6, 7]), json!([4]), json!([0, 1, 2])];
    assert_eq!(commands[..4], stops.map(|units| json!({"do": "stop", "units": units})));
    let edits = [("block", 30), ("block", 31), ("unblock", 31), ("block", 32)];
    assert_eq!(commands[4..8], edits.map(|(edit, x)| json!({"do": edit, "cell": [x, 25]})));
    assert_eq!([&commands[8]["formation"], &commands[9]["formation"]], ["wedge", "line"]);
    let dragged = json!({"do": "move", "to": [28, 32], "formation": "line", "facing": [-1.0, 0.0], "files": 4});
    assert_eq!(commands[10..], [dragged, json!({"do": "queue", "to": [50, 30], "formation": "line"})]);

    folder.run("simulate game.json --save-dir replayed");
    assert_eq!(folder.text("replayed/wargame.tmx"), folder.text("save/wargame.tmx"));
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_game_that_fails_to_open_leaves_the_last_one_in_play() {
    let folder = Folder::new();
    // A folder takes the place of march's recording.
    folder.write_png("map.png", &noise(320, 320, 1)).write("game.march.json/kept", "");
    let arguments = "war --map map.png --save-dir save --record game.json";
    let mut window = Window::open(folder.command(&format!("play {arguments}")));
    window.see("the game", |shot| shot[(60, 40)].0 != BLACK);
    window.xdotool("key p");
    window.see("the pause menu", shows_focus);
    // To the title screen, and to march's Start.
    window.xdotool("mousemove 640 480 click 1");
    window.see("the title", |shot| is_near(shot[(60, 670)].0, [0x40, 0x3a, 0x28, 255], 0));
    window.xdotool("mousemove 640 540 click 1");
    window.see("its options", |shot| (250..350).any(|y| is_near(shot[(500, y)].0, [0x40, 0x3a, 0x28, 255], 0)));
    window.xdotool("key Return");
    wait_for("the notice", || window.messages().contains("Could not open Marching. game.march.json").then_some(()));
    assert!(window.is_running() && !folder.path("save/wargame.tmx").exists());
    assert!(window.quit_with("q").success() && folder.path("save/wargame.tmx").exists());

    let mut headless = folder.command(&format!("play {arguments}"));
    headless
        .env("FOGLINE_PICTURE", "shot.png")
        .env("FOGLINE_KEYS", "KeyP ArrowUp ArrowUp Enter ArrowUp ArrowRight ArrowRight Enter Enter");
    support::program::assert_refused(&headless.output().unwrap(), &["Could not open Marching"]);
}
