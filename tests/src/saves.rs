//! The war game's saves: resuming, damaged files and failed writes.

use serde_json::{Value, json};
use support::folder::Folder;
use support::pictures::*;
#[cfg(target_os = "linux")]
use support::program::{assert_refused, executable};

/// A unit on its way over a ragged map, which has a wall and an obstacle.
fn walk(folder: &Folder, ticks: u32) -> Value {
    let heightmap =
        paint(250, 100, |x, y| if (100..110).contains(&x) && y < 70 { RED } else { [x as u8, 200, 200, 255] });
    folder
        .write_png("map.png", &noise(250, 100, 1))
        .write_png("heights.png", &heightmap)
        .write_png("me.png", &noise(24, 8, 2));
    json!({"mode": "war", "map": "map.png", "terrain": "heights.png", "sprite": "me.png", "tile_size": 8, "ticks": ticks,
        "speed": 9, "units": [[1.5, 1.5], [30.5, 11.5]], "flags": [[3, 3], [30, 1]],
        "commands": [{"tick": 0, "do": "block", "cell": [5, 5]}, {"tick": 0, "do": "move", "units": [0], "to": [25, 2]}]})
}

#[test]
fn either_file_resumes_with_the_same_state_weights_and_picture() {
    let folder = Folder::new();
    let trace = folder.simulate(walk(&folder, 900), "--save-dir save --screenshot saved.png");
    // The archive stands alone.
    folder.write("moved/game.cdc", &folder.files("save")["wargame.cdc"]);
    for file in ["save/wargame.tmx", "moved/game.cdc"] {
        let resumed = folder.simulate(json!({"mode": "war", "map": file, "ticks": 1}), "--screenshot resumed.png");
        assert_eq!(resumed[0]["units"], trace[899]["units"]);
        assert_same(&folder.picture("resumed.png"), &folder.picture("saved.png"), 0, file);
        let [saved, original] = [file, "heights.png --tile-size 8"].map(|file| folder.run(&format!("costs {file}")));
        let differing: Vec<_> =
            saved.split([',', '\n']).zip(original.split([',', '\n'])).filter(|(a, b)| a != b).collect();
        assert!(matches!(differing[..], [("255", _)]), "only the obstacle differs, not {differing:?}");
    }
}

#[test]
fn a_unit_saved_in_mid_step_goes_on_to_its_target() {
    let folder = Folder::new();
    let trace = folder.simulate(walk(&folder, 77), "--save-dir save");
    assert_eq!(trace[76]["units"][0]["state"], "moving");
    let resumed = folder.simulate(json!({"mode": "war", "map": "save/wargame.tmx", "ticks": 900}), "");
    assert_eq!(resumed[899]["units"][0]["at"], json!([25.5, 2.5]));
}

#[test]
fn a_failed_save_is_reported_and_leaves_the_earlier_one_whole() {
    let folder = Folder::new();
    folder.simulate(walk(&folder, 10), "--save-dir save");
    // File permissions would not stop root, but this does.
    std::fs::remove_file(folder.path("save/wargame.cdc")).unwrap();
    std::fs::create_dir(folder.path("save/wargame.cdc")).unwrap();
    let before = folder.files("save");
    folder.write("later.json", walk(&folder, 200).to_string()).write_png("map.png", &noise(250, 100, 9));
    folder.refuses("simulate later.json --save-dir save", &["wargame.cdc", "cannot be written"]);
    assert!(folder.files("save") == before);
    folder.refuses("simulate later.json --save-dir map.png/save", &["map.png/save"]);
}

#[test]
fn a_new_save_removes_only_the_pictures_that_no_map_needs() {
    let folder = Folder::new();
    let scenario = walk(&folder, 1);
    let terrains = |seed| {
        folder.write_png("map.png", &noise(250, 100, seed)).simulate(scenario.clone(), "--save-dir save");
        folder.files("save").keys().filter(|name| name.contains("terrain")).count()
    };
    assert_eq!([terrains(1), terrains(2)], [1, 1]);
    folder.write("save/kept.tmx", folder.text("save/wargame.tmx"));
    assert_eq!(terrains(3), 2);
}

#[test]
fn a_damaged_save_or_one_from_a_later_release_is_refused() {
    let folder = Folder::new();
    folder.simulate(walk(&folder, 1), "--save-dir .");
    let (map, archive) = (folder.text("wargame.tmx"), &folder.files("")["wargame.cdc"]);
    folder.write("cut.tmx", &map[..map.len() / 2]).write("cut.cdc", &archive[..archive.len() / 2]);
    folder.write(
        "later.tmx",
        map.replace(r#""fogline_format" type="int" value="3""#, r#""fogline_format" type="int" value="7""#),
    );
    folder.refuses("play --map cut.tmx", &["cut.tmx:"]);
    folder.refuses("play --map cut.cdc", &["cut.cdc", "damaged"]);
    folder.refuses("play --map later.tmx", &["later.tmx", "format 7"]);
}

#[test]
fn a_damaged_save_is_reported_and_kept_when_the_next_is_made() {
    let folder = Folder::new();
    let games = [(walk(&folder, 1), "wargame", "tmx"), (walk(&folder, 1), "wargame", "cdc")];
    for (scenario, stem, kind) in games.into_iter().chain([(json!({"mode": "quest", "ticks": 1}), "quest", "json")]) {
        folder.simulate(scenario, &format!("--save-dir {kind}"));
        let whole = folder.files(kind)[&format!("{stem}.{kind}")].clone();
        for (number, damaged) in (1..).zip([&whole[..whole.len() / 2], b"", &[0; 64]]) {
            folder.write(&format!("{kind}/{stem}.{kind}"), damaged);
            let output = folder.feed(&format!("simulate scenario.json --save-dir {kind}"), "");
            let (message, files) = (String::from_utf8(output.stderr).unwrap(), folder.files(kind));
            assert!(
                message.contains("cannot be opened") && message.contains(&format!("damaged-{number}")),
                "{message}"
            );
            assert!(
                files[&format!("{stem}.damaged-{number}.{kind}")] == damaged
                    && files[&format!("{stem}.{kind}")] == whole
            );
        }
    }
}

/// A limit on the size of files stops a save part of the way: by killing the program, or as a full disk does.
#[test]
#[cfg(target_os = "linux")]
fn a_save_that_is_killed_or_runs_out_of_room_leaves_the_earlier_one_whole() {
    let folder = Folder::new();
    folder.simulate(walk(&folder, 10), "--save-dir save");
    let before = folder.files("save");
    folder.write("later.json", walk(&folder, 200).to_string()).write_png("map.png", &noise(250, 100, 9));
    let mut sizes: Vec<usize> = before.values().flat_map(|file| [file.len() / 1024, file.len() / 600]).collect();
    sizes.push(0);
    for (blocks, is_killed) in sizes.into_iter().flat_map(|blocks| [(blocks, true), (blocks, false)]) {
        let (trap, program) = (if is_killed { "" } else { "trap '' XFSZ;" }, executable("fogline"));
        let script = format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" simulate later.json --save-dir save");
        let output = folder.command_for("sh", "-c").args([&script, program]).output().unwrap();
        match is_killed {
            true => assert_eq!(output.status.code(), None, "{blocks} blocks"),
            false => assert_refused(&output, &["save/wargame", "cannot be written"]),
        }
        let mut after = folder.files("save");
        after.retain(|name, _| !name.starts_with('.'));
        assert!(after == before, "{blocks} blocks");
    }
}
