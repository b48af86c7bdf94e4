//! No command overwrites the user's files or saves.

use serde_json::json;
use support::desktop::{Window, wait_for};
use support::folder::Folder;
use support::maps::*;
use support::pictures::{BLACK, noise};
use support::program::executable;

const ORDER: &str = "RightClick:700,330 Wait";

fn folder_with_save() -> (Folder, String) {
    let folder = Folder::new();
    folder.write_png("map.png", &noise(320, 320, 1)).write_png("other.png", &noise(320, 320, 2));
    folder.play("war --map map.png --save-dir save", ORDER);
    let saved = folder.text("save/wargame.tmx");
    (folder, saved)
}

fn kept(folder: &Folder) -> Vec<String> {
    folder.files("save").into_keys().filter(|name| name.contains("earlier")).collect()
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn two_games_in_one_folder_keep_each_others_latest_save_and_no_more() {
    let (folder, _) = folder_with_save();
    let windows = ["save/wargame.tmx", "other.png"].map(|map| {
        let window = Window::open(folder.command(&format!("play --map {map} --save-dir save")));
        window.see("the game", |shot| shot[(60, 700)].0 != BLACK);
        window
    });
    let mut latest = [String::new(), String::new()];
    for round in 1..=3 {
        for (window, latest) in windows.iter().zip(&mut latest) {
            window.xdotool(&format!("mousemove {} 330 click 3 key F5", 500 + 70 * round));
            wait_for("the save", || (window.messages().matches("Saved").count() == round).then_some(()));
            *latest = folder.text("save/wargame.tmx");
        }
        let [first] = &kept(&folder)[..] else { panic!("round {round}: {:?}", kept(&folder)) };
        assert!(folder.text(&format!("save/{first}")) == latest[0] && latest[0] != latest[1]);
    }
}

#[test]
fn a_save_that_another_game_starts_from_is_kept() {
    for arguments in ["tag", "march", "war --units 3"] {
        let (folder, saved) = folder_with_save();
        folder.play(&format!("{arguments} --map save/wargame.tmx --save-dir save"), ORDER);
        assert!(folder.text("save/wargame.earlier-1.tmx") == saved, "{arguments}");
    }
}

#[test]
fn edits_in_tiled_outlive_a_game_that_is_resumed_from_the_archive() {
    let (folder, saved) = folder_with_save();
    let edited = saved.replace("<map ", "<!-- mine --><map ");
    let cost = folder.files("save").into_keys().find(|name| name.contains("-fog-")).unwrap();
    folder.write("save/wargame.tmx", &edited).write_png(&format!("save/{cost}"), &noise(64, 32, 3));
    folder.play("--map save/wargame.cdc --save-dir save", ORDER);
    assert!(folder.text("save/wargame.earlier-1.tmx") == edited);
    assert!(folder.picture(&format!("save/{}", cost.replace(".png", ".earlier-1.png"))) == noise(64, 32, 3));
}

#[test]
fn a_game_in_which_nothing_was_done_saves_only_where_there_is_no_save() {
    let (folder, _) = folder_with_save();
    folder.play("quest --save-dir save/quest", "Enter Wait ArrowRight ArrowRight Space");
    let before = [folder.files("save"), folder.files("save/quest")];
    for (arguments, keys) in [
        ("war --map other.png --save-dir save", "F1 F2 KeyS ArrowLeft Click:600,300"),
        ("tag --map other.png --save-dir save", "KeyO KeyC"),
        ("quest --save-dir save/quest", "ArrowDown ArrowUp Enter Wait Wait KeyP Wait KeyP"),
        (
            "war --map other.png --save-dir save",
            "KeyP ArrowDown Enter Wait KeyP ArrowUp ArrowUp Enter ArrowUp ArrowRight ArrowRight ArrowRight Enter Wait Enter",
        ),
    ] {
        assert!(folder.play(arguments, keys).contains("Nothing was done"), "{arguments}");
        assert!([folder.files("save"), folder.files("save/quest")] == before, "{arguments}: {keys}");
    }
    folder
        .write("title.tmx", script("on_press=Enter: go", &["load_map go file=level.tmx"]))
        .write("level.tmx", script("", &[]));
    assert!(folder.play("quest --map title.tmx --save-dir save/quest", "Enter").contains("Nothing was done"));
    assert!(folder.play("war --map other.png --save-dir empty", "").contains("Saved"));
}

#[test]
fn an_older_recording_is_kept_and_still_starts_from_its_own_scene() {
    let (folder, _) = folder_with_save();
    let hash =
        |name: &str| folder.run(&format!("simulate {name} --trace /dev/stdout")).lines().last().unwrap().to_owned();
    folder.play("war --map map.png --record game.json", ORDER);
    let first = hash("game.json");
    assert!(folder.play("march --map other.png --record game.json", ORDER).contains("game.earlier-1.json"));
    assert!(hash("game.earlier-1.json") == first && hash("game.json") != first);
}

#[test]
fn generate_keeps_what_was_edited_and_copies_nothing_else() {
    let folder = Folder::new();
    for (flags, edited, kept) in [
        ("--quest", "propertytypes.json", "propertytypes.earlier-1.json"),
        ("", "heightmap.png", "heightmap.earlier-1.png"),
    ] {
        folder.run(&format!("generate {flags} out"));
        let count = folder.files("out").len();
        folder.write(&format!("out/{edited}"), "mine");
        assert!(folder.messages(&format!("generate {flags} out")).contains(kept));
        assert_eq!((folder.text(&format!("out/{kept}")), folder.files("out").len()), ("mine".into(), count + 1));
    }
}

#[test]
fn no_output_may_be_a_file_that_the_command_reads() {
    let folder = project();
    folder.write("set.json", r#"{"type": "tileset", "tilewidth": 4, "tileheight": 4, "image": "colours.png"}"#);
    folder.write(
        "m.tmx",
        tmx(1, 1, "", &format!(r#"{COLOURS}<tileset firstgid="5" source="set.json"/>{}"#, layer("", "1"))),
    );
    folder.write("s.json", r#"{"mode": "war", "map": "m.tmx", "ticks": 1}"#);
    folder.write("first.tmx", script("on_press=A: go", &["load_map go file=m.tmx"]));
    folder.write("q.json", r#"{"mode": "quest", "map": "first.tmx", "ticks": 1}"#);
    std::os::unix::fs::symlink("colours.png", folder.path("link.png")).unwrap();
    folder.write("quest.json", r#"{"mode": "quest", "ticks": 1}"#);
    let before = folder.files("");
    for command in [
        "simulate s.json --trace ./s.json",
        "simulate s.json --trace m.tmx",
        "simulate s.json --screenshot colours.png",
        "simulate q.json --trace set.json",
        "render m.tmx -o link.png",
        "convert m.tmx m.tmx",
        "simulate quest.json --save-dir .",
        "convert m.tmx set.json",
        "play --map m.tmx --record set.json",
        "play --replay s.json --profile s.json",
        "view m.tmx --profile m.tmx",
        "bench floor --map m.tmx --profile colours.png",
    ] {
        folder.refuses(command, &["reads that file"]);
    }
    for command in [
        "simulate s.json --trace a.png --screenshot a.png",
        "simulate s.json --trace wargame.tmx --save-dir .",
        "play --record a --profile a",
        "play quest --record quest.json --save-dir .",
    ] {
        folder.refuses(command, &["two things"]);
    }
    assert!(folder.files("") == before);
}

#[test]
fn a_trace_to_an_open_stream_is_added_to_it() {
    let folder = Folder::new();
    folder.write("s.json", r#"{"mode": "tag", "ticks": 2}"#);
    for redirection in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/7 7>> log"] {
        folder.write("log", "earlier\n");
        let script = format!("\"$0\" simulate s.json --trace {redirection}");
        assert!(folder.command_for("sh", "-c").args([&script, executable("fogline")]).status().unwrap().success());
        assert!(
            folder.text("log").starts_with("earlier\n{") && folder.text("log").lines().count() == 3,
            "{redirection}"
        );
    }
}

#[test]
fn a_copy_of_a_save_keeps_its_pictures() {
    let (folder, saved) = folder_with_save();
    folder.write("keep/by-hand.tmx", saved.replace("source=\"wargame", "source=\"../save/wargame"));
    folder.play("--map save/wargame.tmx --save-dir save", "KeyX Click:700,400");
    folder.simulate(json!({"mode": "war", "map": "keep/by-hand.tmx", "ticks": 1}), "");
    folder.run("convert save/wargame.tmx keep/mine.tmj");
    std::fs::remove_dir_all(folder.path("save")).unwrap();
    folder.simulate(json!({"mode": "war", "map": "keep/mine.tmj", "ticks": 1}), "--screenshot shot.png");
}

#[test]
fn a_quests_save_resumes_when_its_game_or_it_or_both_have_moved() {
    let folder = Folder::new();
    folder
        .write("game/first.tmx", script("on_load=go", &["load_map go file=maps/cave.tmx"]))
        .write("game/maps/cave.tmx", script("", &[]));
    folder.simulate(json!({"mode": "quest", "map": "game/first.tmx", "ticks": 1}), "--save-dir game/saves");
    let resume =
        |save: &str| folder.simulate(json!({"mode": "quest", "map": save, "ticks": 1}), "")[0]["stack"].clone();
    folder.write("far/away/quest.json", folder.text("game/saves/quest.json"));
    assert_eq!(resume("far/away/quest.json"), json!(["cave"]));

    std::fs::rename(folder.path("game"), folder.path("renamed")).unwrap();
    assert_eq!(resume("renamed/saves/quest.json"), json!(["cave"]));
    folder.refuses("play quest --map far/away/quest.json", &["quest.json", "game/first.tmx, is missing", "`home`"]);
    folder.write(
        "far/away/quest.json",
        folder.text("far/away/quest.json").replace("\"../first.tmx", "\"../../renamed/first.tmx"),
    );
    assert_eq!(resume("far/away/quest.json"), json!(["cave"]));
}

#[test]
fn control_codes_in_a_name_do_not_reach_the_terminal() {
    let folder = Folder::new();
    let name = "a\x1b]0;title\x07.tmx";
    folder.write(name, tmx(1, 1, "", ""));
    for command in [
        format!("check {name}"),
        format!("costs {name}"),
        format!("costs x{name}"),
        format!("costs a {name}"),
        format!("generate --quest q{name}"),
    ] {
        let output = folder.feed(&command, "");
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains("title") && !said.contains(['\x1b', '\x07']), "{said:?}");
    }
}
