//! The quest game: its walkthrough, saves, menus, music and generated assets, the tutorial, and `scripts/new-event`.

use std::process::Command;

use fogline_engine::Picture;
use fogline_engine::world::Stage;
use serde_json::{Value, json};
use support::desktop::Window;
use support::folder::{Folder, repository};
use support::maps::script;
use support::pictures::is_near;
use support::program::{artefact, json_lines, succeeded};
use support::stage::variable;

fn read(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap()
}

fn named<'a>(line: &'a Value, name: &'a str) -> impl Iterator<Item = [f64; 2]> + 'a {
    let units = line["units"].as_array().unwrap().iter().filter(move |unit| unit["name"] == name);
    units.map(|unit| serde_json::from_value(unit["at"].clone()).unwrap())
}

#[test]
fn the_walkthrough_pauses_collects_is_hurt_dies_comes_back_at_a_checkpoint_and_wins() {
    let scenario: Value = serde_json::from_str(&read("tests/scenarios/quest-walkthrough.json")).unwrap();
    assert!(
        scenario["commands"].as_array().unwrap().iter().all(|step| step["do"] == "press" || step["do"] == "release")
    );
    let trace = Folder::new().simulate(scenario, "");
    let mut stacks: Vec<&Value> = trace.iter().map(|line| &line["stack"]).collect();
    stacks.dedup();
    let expected = json!([
        ["title"],
        ["red-track"],
        ["red-track", "pause"],
        ["red-track"],
        ["billabong"],
        ["night-ridge"],
        ["ending"]
    ]);
    assert_eq!(json!(stacks), expected);
    let number = |tick: usize, name: &str| trace[tick]["vars"][name].as_u64().unwrap();
    let first = |from: usize, holds: &dyn Fn(usize) -> bool| (from..trace.len()).find(|&tick| holds(tick)).unwrap();
    let hero = |tick: usize| named(&trace[tick], "hero").next().unwrap();

    let paused = first(0, &|tick| trace[tick]["stack"][1] == "pause");
    let resumed = first(paused, &|tick| trace[tick]["stack"][1].is_null());
    assert!(resumed > paused + 30 && hero(resumed) == hero(paused - 1) && hero(resumed + 9) != hero(resumed));
    let hurt = first(0, &|tick| number(tick, "health") == 2);
    let died = first(hurt, &|tick| number(tick, "deaths") == 1);
    let back = first(died, &|tick| number(tick, "health") == 3);
    assert_eq!((number(hurt, "deaths"), number(died, "health")), (0, 0));
    assert!(named(&trace[back], "checkpoint").eq([hero(back)]) && hero(back)[0] > hero(paused - 1)[0] + 20.0);
    let (collected, coins) = (number(back, "coins") as usize, |tick| named(&trace[tick], "coin").count());
    assert!(
        collected > 5 && coins(back) + collected == coins(first(0, &|tick| coins(tick) > 0)),
        "coins stay collected"
    );
    let struck = |tick: usize| named(&trace[tick], "goanna").count() < named(&trace[tick - 1], "goanna").count();
    assert!(trace[first(resumed, &struck)]["units"].as_array().unwrap().iter().any(|unit| unit["state"] == "spin"));
    assert_eq!([&trace[0]["vars"]["won"], &trace[trace.len() - 1]["vars"]["won"]], [false, true]);
}

#[test]
fn a_save_resumes_at_the_checkpoint_with_its_coins() {
    let (folder, mut scenario) =
        (Folder::new(), serde_json::from_str::<Value>(&read("tests/scenarios/quest-walkthrough.json")).unwrap());
    scenario["ticks"] = 850.into();
    let before = folder.simulate(scenario, "--save-dir save --screenshot shot.png").pop().unwrap();
    assert_eq!(folder.picture("shot.png").height(), 480);
    let after = &folder.simulate(json!({"mode": "quest", "map": "save/quest.json", "ticks": 1}), "")[0];
    assert_eq!(after["vars"], before["vars"]);
    assert!(named(after, "coin").eq(named(&before, "coin")) && named(after, "hero").eq(named(after, "checkpoint")));
    folder.write("later.json", folder.text("save/quest.json").replace("quest\": 2", "quest\": 3"));
    folder.refuses("play quest --map later.json", &["later.json", "version 3"]);
    folder.refuses("play quest --units 3", &["--units"]);
    folder.write(
        "bad.json",
        r#"{"mode": "quest", "ticks": 1, "commands": [{"tick": 0, "do": "press", "key": "Rigth"}]}"#,
    );
    folder.refuses("simulate bad.json", &["bad.json", "commands[0]", "\"Right\""]);
}

#[test]
fn the_shipped_types_pictures_and_sounds_are_what_the_code_generates() {
    let folder = Folder::new();
    folder.write("quest/hero.tx", "mine").run("generate --quest quest");
    assert_eq!(folder.text("quest/hero.tx"), "mine");
    let hint = "delete it, and run `fogline generate --quest game/assets/quest`";
    assert!(
        folder.text("quest/propertytypes.json") == read("game/assets/quest/propertytypes.json"),
        "propertytypes.json is stale: {hint}"
    );
    let types: Vec<Value> = serde_json::from_str(&folder.text("quest/propertytypes.json")).unwrap();
    let jump = types.iter().find(|kind| kind["name"] == "jump").unwrap();
    assert_eq!(jump["members"][0], json!({"name": "height", "type": "float", "value": 80}));
    for (name, made) in folder.files("quest").into_iter().filter(|(name, _)| name.ends_with(".wav")) {
        let shipped = std::fs::read(repository().join("game/assets/quest").join(&name)).unwrap();
        assert!(made == shipped, "{name} is stale: {hint}");
    }
    for name in folder.files("quest").into_keys().filter(|name| name.ends_with(".png")) {
        let [painted, shipped] = [folder.path("quest"), repository().join("game/assets/quest")]
            .map(|own| fogline_engine::picture::load(own.join(&name)).unwrap());
        // Platforms round a sine differently.
        let differing = painted.pixels().zip(shipped.pixels()).filter(|(a, b)| a != b).count();
        assert!(painted.dimensions() == shipped.dimensions() && differing < 40, "{name} is stale: {hint}");
    }
}

#[test]
fn the_tutorials_level_plays() {
    let folder = Folder::new();
    folder.run("generate --quest mine");
    folder.write("mine/first.tmx", read("tests/scenarios/tutorial.tmx"));
    let commands = json!([{"tick": 0, "do": "press", "key": "Right"}]);
    let trace =
        folder.simulate(json!({"mode": "quest", "map": "mine/first.tmx", "ticks": 240, "commands": commands}), "");
    let highest = trace.iter().flat_map(|line| named(line, "hero")).map(|at| at[1]).fold(99.0, f64::min);
    assert!(highest < 5.0, "the spring throws the hero to {highest}");
    assert_eq!((&trace[239]["stack"], &trace[239]["vars"]["coins"]), (&json!(["ending"]), &json!(1)));
}

#[test]
fn what_new_event_writes_builds_in_another_crate_and_registers_itself_when_optimised() {
    let folder = Folder::new();
    folder.write("events/mod.rs", "");
    let script = |arguments: &[&str]| {
        Command::new(repository().join("scripts/new-event"))
            .args(arguments)
            .arg(folder.path("events"))
            .output()
            .unwrap()
    };
    for arguments in [["shake_screen", "game"], ["loop", "actor"], ["tide", "map"], ["idle", "any"]] {
        succeeded(script(&arguments));
    }
    assert!(
        [["tide", "map"], ["Bad-Name", "map"], ["fine", "nowhere"]]
            .iter()
            .all(|arguments| script(arguments).status.code() == Some(2))
    );
    let main = r#"use events as _; fn main() { for kind in fogline_engine::world::event_types() { println!("{} {}", kind.name, kind.scope) } }"#;
    folder.write("main.rs", main);

    let engine = artefact("fogline_engine");
    let shared = format!(
        "--edition=2024 -Dwarnings -Copt-level=3 -Cstrip=symbols -Ldependency={}",
        engine.parent().unwrap().join("deps").display()
    );
    for own in ["--crate-type=rlib --crate-name=events events/mod.rs", "--extern=events=libevents.rlib main.rs"] {
        let mut rustc = Command::new(std::path::Path::new(env!("CARGO")).with_file_name("rustc"));
        rustc
            .args(shared.splitn(5, ' '))
            .args(own.split(' '))
            .arg(format!("--extern=fogline_engine={}", engine.display()));
        succeeded(rustc.current_dir(folder.path("")).output().unwrap());
    }
    let listed = succeeded(Command::new(folder.path("main")).output().unwrap());
    assert!(
        ["shake_screen game", "loop actor", "tide map", "idle any", "jump actor"]
            .iter()
            .all(|line| listed.contains(line)),
        "{listed}"
    );
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn the_quests_title_works_by_mouse_and_escape_opens_the_programs_menu() {
    let folder = Folder::new();
    let mut window = Window::open(folder.command("play quest --save-dir save --record game.json"));
    let is_chosen = |y: u32| move |shot: &Picture| is_near(shot[(640, y - 31)].0, [0xfb, 0xe9, 0x8f, 255], 3);
    window.see("the title", is_chosen(340));
    let mut sweep = (600..680).cycle();
    window.see("the pointer's choice", |shot| {
        window.xdotool(&format!("mousemove {} 492", sweep.next().unwrap()));
        is_chosen(492)(shot)
    });
    window.xdotool("mousemove 640 340 click 1");
    window.see("the hearts", |shot| shot[(40, 46)].0[0] > 150 && shot[(40, 46)].0[2] < 120);
    window.xdotool("key F1");
    window.see("the hitboxes", |shot| (0..1280).any(|x| is_near(shot[(x, 690)].0, [0x4f, 0xe0, 0xff, 255], 70)));
    window.xdotool("key Escape");
    window.see("the program's menu", |shot| is_near(shot[(540, 240)].0, [0x40, 0x3a, 0x28, 255], 0));
    window.xdotool("key Escape");
    window.see("the quest again", |shot| shot[(540, 240)].0[2] > 150);
    assert!(window.quit_with("q").success(), "{}", window.messages());

    assert!(folder.text("save/quest.json").contains("red-track.tmx"));
    folder.run("simulate game.json --trace trace.jsonl");
    assert_eq!(json_lines(&folder.text("trace.jsonl")).last().unwrap()["stack"], json!(["red-track"]));
}

#[test]
fn a_game_of_your_own_keeps_its_pause_map_which_leads_to_the_other_games() {
    let folder = Folder::new();
    folder.run("generate --quest mine");
    folder.play("quest --map mine/red-track.tmx --save-dir save", "Escape ArrowDown ArrowDown Enter");
    assert!(folder.text("save/march/wargame.tmx").contains(r#"name="fogline_game" value="march""#));
}

#[test]
fn a_tall_window_shows_no_band_above_the_sky_or_below_the_ground() {
    let folder = Folder::new();
    folder.write("config/fogline/settings.json", r#"{"size": [640, 1400]}"#);
    for map in ["title", "red-track", "billabong", "night-ridge", "ending"] {
        let save = json!({"fogline_quest": 2, "map": format!("{map}.tmx"), "memory": {"variables": {"health": 3}, "dead": {}}});
        folder.write("start.json", save.to_string()).play("quest --map start.json", "");
        let shot = folder.picture("shot.png");
        // The sky's picture begins at 380.
        assert!(is_near(shot[(320, 5)].0, shot[(320, 400)].0, 2), "{map}");
        assert!(shot[(320, 1395)][0] > shot[(320, 1395)][2], "{map}");
    }
}

/// ALSA is told to write to a pipe, which stands in for a speaker.
#[test]
#[ignore = "needs the feature `sound`, and opens a window: run scripts/test"]
#[cfg(target_os = "linux")]
fn the_quests_music_reaches_the_device() {
    use std::io::Read;

    let folder = Folder::new();
    let pipe = folder.path("speaker");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    folder.write(
        "alsa.conf",
        format!(r#"pcm.default {{ type file; format "raw"; file "{}"; slave.pcm {{ type null }} }}"#, pipe.display()),
    );
    let listener = std::thread::spawn(move || {
        let (mut pipe, mut bytes) = (std::fs::File::open(pipe).unwrap(), [0; 1 << 14]);
        std::iter::from_fn(|| pipe.read_exact(&mut bytes).ok().map(|()| bytes.iter().any(|&byte| byte != 0)))
            .any(|is_heard| is_heard)
    });
    let _window = Window::open(folder.command("play quest"));
    support::desktop::wait_for("the music", || listener.is_finished().then_some(()));
    assert!(listener.join().unwrap());
}

#[test]
fn the_projects_defaults_reach_events_and_actors_and_the_generated_ones_change_nothing() {
    let folder = Folder::new();
    let mut types: serde_json::Value = serde_json::from_str(&fogline_engine::world::custom_types()).unwrap();
    folder.run("generate --quest .");
    let mut walk: serde_json::Value = serde_json::from_str(&read("tests/scenarios/quest-walkthrough.json")).unwrap();
    (walk["map"], walk["ticks"]) = ("title.tmx".into(), 900.into());
    let without = folder.simulate(walk.clone(), "").pop();
    folder.write("a.tiled-project", json!({"propertyTypes": types}).to_string());
    assert_eq!(folder.simulate(walk, "").pop(), without);

    for (class, member) in [
        ("actor", json!({"name": "hp", "type": "int", "value": 6})),
        ("set", json!({"name": "to", "type": "string", "value": "self.hp"})),
    ] {
        let class = types.as_array_mut().unwrap().iter_mut().find(|own| own["name"] == class).unwrap();
        class["members"].as_array_mut().unwrap().push(member);
    }
    folder.write("a.tiled-project", json!({"propertyTypes": types}).to_string());
    folder.write("own.tmx", script("", &["actor hero on_spawn=tell", "set tell variable=told"]));
    let mut stage = Stage::default();
    stage.push(folder.path("own.tmx")).unwrap();
    assert_eq!(variable(&stage, "told"), "6");
}
