//! The tag game: its scenarios, saves and mouse controls.

use fogline_engine::Picture;
use serde_json::{Value, json};
use support::desktop::Window;
use support::folder::Folder;
use support::pictures::*;

const SPOT: [u8; 4] = [0x3b, 0x72, 0xdc, 255];

fn count(shot: &Picture, [left, top, right, bottom]: [u32; 4], is_wanted: impl Fn([u8; 4]) -> bool) -> usize {
    (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))).filter(|&at| is_wanted(shot[at].0)).count()
}

fn is_cap([r, g, b, _]: [u8; 4]) -> bool {
    r > 140 && r > g.saturating_add(70) && b < 100
}

#[test]
fn a_scenario_needs_only_a_mode_and_a_save_keeps_the_field() {
    let folder = Folder::new();
    let commands = json!([{"tick": 0, "do": "block", "cell": [21, 20]}, {"tick": 0, "do": "spot", "cell": [19, 20]}]);
    let trace = folder.simulate(json!({"mode": "tag", "ticks": 5, "commands": commands}), "--save-dir save");
    let units = trace[0]["units"].as_array().unwrap();
    assert_eq!((units.len(), &units[0]["state"], &units[1]["state"]), (7, &json!("player"), &json!("seeking")));
    assert_eq!((&trace[4]["round"], &trace[4]["clock"]), (&json!(1), &json!(0)));

    let resumed =
        folder.simulate(json!({"mode": "tag", "map": "save/wargame.cdc", "ticks": 5}), "--screenshot shot.png");
    let whole = folder.simulate(json!({"mode": "tag", "ticks": 10, "commands": commands}), "");
    assert_eq!((&resumed[4]["units"], &resumed[4]["hash"]), (&whole[9]["units"], &whole[9]["hash"]));
    let shot = folder.picture("shot.png");
    assert_eq!(shot.dimensions(), (1280, 1280));
    assert!(
        count(&shot, [672, 630, 704, 672], is_cap) > 200
            && count(&shot, [608, 640, 640, 672], |pixel| pixel == SPOT) > 200
    );
}

#[test]
fn what_tag_cannot_take_is_refused_by_name() {
    let folder = Folder::new();
    for (keys, words) in [
        (r#""mode": "tag", "spots": [[1, 1], [40, 0]]"#, "spots[1]: cell [40, 0] is outside"),
        (r#""mode": "tag", "flags": []"#, "flags: there are none in tag"),
        (r#""mode": "war", "spots": []"#, "spots: only tag"),
        (r#""mode": "tag", "army": 5000"#, "agents on this field, not for 5000"),
        (r#""mode": "tag", "commands": [{"tick": 0, "do": "move", "units": [2], "to": [0, 0]}]"#, "only the player"),
        (r#""mode": "tag", "commands": [{"tick": 0, "do": "queue", "to": [0, 0]}]"#, "`queue` is not for tag"),
        (r#""mode": "tag", "commands": [{"tick": 0, "do": "walk", "way": [2, 0]}]"#, "commands[0]: `walk` needs `way`"),
        (
            r#""mode": "march", "commands": [{"tick": 0, "do": "spot", "cell": [0, 0]}]"#,
            "`spot` is not for war or march",
        ),
    ] {
        folder
            .write("bad.json", format!(r#"{{"ticks": 1, {keys}}}"#))
            .refuses("simulate bad.json", &["bad.json", words]);
    }
    let hexagons =
        r#"<map orientation="hexagonal" width="4" height="4" tilewidth="8" tileheight="8" hexsidelength="4"/>"#;
    folder.write("hex.tmx", hexagons);
    folder.refuses("play tag --map hex.tmx", &["hex.tmx", "square cells"]);
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn real_clicks_place_a_mushroom_and_a_spot_and_switch_the_mode_and_the_camera() {
    let folder = Folder::new();
    // A blue bar along the top shows how the view is turned.
    folder
        .write_png("map.png", &paint(1280, 1280, |_, y| if (500..540).contains(&y) { [0, 0, 90, 255] } else { WHITE }));
    let mut window =
        Window::open(folder.command("play tag --map map.png --units 1 --save-dir save --record game.json"));
    let is_bar = |shot: &Picture, at| is_near(shot[at].0, [0, 0, 90, 255], 3);
    // The camera follows the player, who is in cell [20, 20] at the middle of the window. Cells are 32 pixels.
    window.see("the follow camera", |shot| is_bar(shot, (300, 225)) && is_bar(shot, (1000, 225)));
    window
        .xdotool("keydown alt mousemove 704 360 click 1 keyup alt keydown shift mousemove 576 360 click 1 keyup shift");
    window.see("a mushroom", |shot| count(shot, [688, 335, 720, 376], is_cap) > 200);
    window.see("a spot", |shot| count(shot, [560, 344, 592, 376], |pixel| pixel == SPOT) > 200);
    // The toolbar's mushroom takes it away again.
    let choose = |x: u32, y: u32| {
        window.xdotool(&format!("mousemove {x} {y} click 1"));
        window.see("the tool to be on", |shot| is_near(shot[(x + 25, y - 10)].0, [0x54, 0x48, 0x2a, 255], 2));
    };
    choose(60, 600);
    window.xdotool("mousemove 704 360 click 1 key x");
    window.see("no mushroom", |shot| count(shot, [688, 335, 720, 376], is_cap) == 0);

    // The player faces down, so the chase view has the bar behind them.
    window.xdotool("key c");
    window.see("the chase view", |shot| is_bar(shot, (400, 680)) && is_bar(shot, (900, 680)));
    window.xdotool("keydown Left");
    window.see("the view to turn", |shot| !is_bar(shot, (400, 680)));
    window.xdotool("keyup Left mousemove 60 650 click 1");
    window.see("the whole field", |shot| {
        is_bar(shot, (400, 284)) && is_bar(shot, (900, 284)) && !is_bar(shot, (1000, 284))
    });

    choose(143, 548);
    window.xdotool("mousemove 400 600 click 1");
    window.see("the searched cells", |shot| {
        count(shot, [310, 20, 970, 680], |[r, g, b, _]| r > 235 && g > 210 && b < 170) > 3000
    });
    choose(60, 548);
    window.xdotool("key d");
    assert!(window.quit_with("q").success(), "{}", window.messages());

    let recording: Value = serde_json::from_str(&folder.text("game.json")).unwrap();
    let commands = recording["commands"].as_array().unwrap();
    let actions: Vec<_> = commands.iter().map(|command| command["do"].as_str().unwrap()).collect();
    assert_eq!(actions[..8], ["block", "spot", "unblock", "steer", "stop", "paths", "target", "hide"]);
    assert_eq!([&commands[0]["cell"], &commands[1]["cell"]], [&json!([22, 20]), &json!([18, 20])]);
    folder.run("simulate game.json --save-dir replayed");
    assert_eq!(folder.text("replayed/wargame.tmx"), folder.text("save/wargame.tmx"));
}
