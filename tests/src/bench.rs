//! `fogline bench`: its reports, comparisons and soak test.

use serde_json::{Value, json};
use support::folder::{Folder, repository};
use support::maps::{COLOURS, layer, project, tmx};
use support::program::assert_refused;
use support::traces;

#[test]
fn bench_reports_every_scene_with_its_adapter() {
    let report: Value = serde_json::from_str(&Folder::new().run("bench --json --frames 1")).unwrap();
    let scenes = report["scenes"].as_array().unwrap();
    let names: Vec<_> = scenes.iter().map(|scene| scene["name"].as_str().unwrap()).collect();
    let expected = "floor tiles overview huge sprites-10k sprites-100k battle scroll zoom edit \
        town units turned-100k forest forest-mixed swarm labels lights-10 lights-1k particles";
    assert_eq!(names.join(" "), expected);
    assert!(!report["adapter"].as_str().unwrap().is_empty());
    for scene in scenes {
        assert!(scene["frame_ms"]["p99"].is_f64() && scene["cpu_ms"]["p50"].is_f64(), "{scene}");
        assert!(scene["in_flight_ms"].as_f64() > Some(0.0), "{scene}");
        assert!(scene["draws"].as_u64() > Some(0) && scene["upload_bytes"].is_u64(), "{scene}");
    }
    let instances = |index: usize| scenes[index]["instances"].as_u64().unwrap();
    assert_eq!([instances(0), instances(4) - instances(1), instances(5) - instances(1)], [1, 10_000, 100_000]);
}

#[test]
fn the_engine_alone_needs_no_adapter() {
    let mut command = Folder::new().command("bench battle --noop --json --frames 2");
    let output = command.env("WGPU_BACKEND", "metal").current_dir(repository()).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        report["adapter"].as_str().unwrap().contains("Noop") && report["scenes"][0]["gpu_ms"].is_null(),
        "{report}"
    );
    assert!(report["scenes"][0]["instances"].as_u64() > Some(10_000));
}

#[test]
fn the_size_and_the_zoom_change_what_is_drawn_and_bad_ones_are_refused() {
    let folder = Folder::new();
    let report = |flags: &str| -> Value {
        serde_json::from_str(&folder.run(&format!("bench forest --noop --json --frames 2 {flags}"))).unwrap()
    };
    let trees = |flags| report(flags)["scenes"][0]["instances"].as_f64().unwrap() - 1000.0;
    let usual = trees("");
    for flags in ["--size 3840x2160", "--zoom 0.5"] {
        assert!((3.6..4.4).contains(&(trees(flags) / usual)), "{flags}");
    }
    let told = folder
        .write("old.json", report("--size 640x480 --zoom 2 --hide fog").to_string())
        .run("bench floor --noop --frames 1 --compare old.json");
    assert!(told.contains("another picture: 640×480 at zoom 2 without fog, not 1920×1080."), "{told}");
    for (flags, word) in [
        ("--size 0x9", "3840x2160"),
        ("--size 1080p", "3840x2160"),
        ("--zoom 0", "0.001"),
        ("--zoom nan", "0.001"),
        ("--size 99999x9", "99999×9"),
    ] {
        let output = folder.feed(&format!("bench floor --noop {flags}"), "");
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(word), "{output:?}");
    }
}

#[test]
fn a_map_of_ones_own_is_measured_and_traced() {
    let folder = Folder::new();
    folder.run("generate quest --quest");
    let level = folder.files("quest").into_keys().find(|name| name.ends_with(".tmx")).unwrap();
    let table = folder.run(&format!("bench tiles zoom --map quest/{level} --frames 3 --profile trace.json"));
    assert!(table.contains("\ntiles ") && table.contains("\nzoom ") && !table.contains("\nfloor "), "{table}");
    let spans = traces::spans(&folder.text("trace.json"));
    assert_eq!(spans["frames"], ["tiles", "tiles", "tiles", "zoom", "zoom", "zoom"]);
    assert!(spans["GPU"].len() >= 6 && spans["CPU"].contains(&"submit".into()), "{spans:?}");
    assert_eq!(spans["input latency"].len(), 6);
    folder.refuses(&format!("bench huge --map quest/{level}"), &["`huge`", "generated map"]);
    folder.write("wgsl/fog.wgsl", "\nfn").refuses("bench floor --noop --shaders wgsl", &["fog.wgsl:"]);
    folder.refuses("bench --map nowhere.tmx", &["nowhere.tmx"]);
    folder.refuses(&format!("bench --noop --profile quest/{level}/trace.json"), &["trace.json"]);
}

#[test]
fn a_map_with_no_scene_is_swept_and_its_layers_have_their_names() {
    let folder = project();
    let content = format!("{COLOURS}{}{}", layer(r#"name="land""#, "1,2,3,4"), layer("name=\"a\u{9b}b\"", "0,1,0,1"));
    folder.write("a.tmx", tmx(2, 2, "", &content));
    let told = folder.run("bench --map a.tmx --noop --frames 1");
    for words in ["\ntiles@0.26 ", "\nThe worst zoom is ", "one cache for 2 layers", "\n    land "] {
        assert!(told.contains(words) && !told.contains('\u{9b}'), "{told}");
    }
    let alone = folder.run("bench sweep --map a.tmx --noop --frames 1");
    assert!(
        alone.contains("\nThe worst zoom is ") && told.contains("\nswarm ") && !alone.contains("\nswarm "),
        "{alone}"
    );
    folder.refuses("bench sweep --zoom 2", &["--zoom"]);
    for flags in ["tiles", "--zoom 2"] {
        assert!(!folder.run(&format!("bench --map a.tmx --noop --frames 1 {flags}")).contains("worst zoom"));
    }
    let layers = |flags: &str| {
        let report: Value =
            serde_json::from_str(&folder.run(&format!("bench tiles --map a.tmx --json --frames 2 {flags}"))).unwrap();
        report["scenes"][0]["layers_ms"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(layers(""), ["a\u{9b}b", "land", "land + a\u{9b}b"]);
    assert_eq!(layers("--hide land"), ["a\u{9b}b", "land"]);
}

#[test]
fn a_rate_that_is_not_held_is_named_and_fails() {
    let folder = Folder::new();
    // No machine is as slow as the first, or as fast as the second.
    assert!(folder.run("bench floor --noop --frames 2 --hz 1").contains("floor holds it"));
    let output = folder.feed("bench battle --noop --frames 2 --hz 1000000 --json", "");
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("battle does not"),
        "{output:?}"
    );
    assert!(serde_json::from_slice::<Value>(&output.stdout).is_ok());
    folder.refuses("bench routes --hz 60", &["--hz"]);
}

#[test]
fn a_recording_of_each_game_is_measured_with_its_interface_and_nothing_is_saved() {
    let folder = Folder::new();
    for (mode, layer) in [("war", "minimap"), ("march", "flags and units"), ("tag", "interface"), ("quest", "")] {
        folder.write("game.json", json!({"mode": mode, "ticks": 11}).to_string());
        let report: Value = serde_json::from_str(&folder.run("bench --replay game.json --noop --json")).unwrap();
        let [scene] = &report["scenes"].as_array().unwrap()[..] else { panic!("{report}") };
        assert_eq!((&scene["name"], &scene["frames"]), (&json!("replay"), &json!(10)));
        assert!(
            scene["layers"].as_array().unwrap().iter().any(|own| own["name"].as_str().unwrap().contains(layer)),
            "{scene}"
        );
    }
    assert_eq!(folder.files("").into_keys().collect::<Vec<_>>(), ["game.json"]);
    folder.refuses("bench --replay game.json --zoom 2", &["--zoom"]);
    folder.write("bad.json", r#"{"mode": "chess"}"#).refuses("bench --replay bad.json", &["bad.json:1", "chess"]);
}

#[test]
fn a_comparison_tells_what_changed_and_when_it_cannot_tell() {
    let folder = Folder::new();
    let bench = "bench floor tiles --noop --frames 40";
    let mut old: Value = serde_json::from_str(&folder.run(&format!("{bench} --json"))).unwrap();
    // These times are so extreme that the result does not depend on the machine's speed.
    old["scenes"][0]["samples"] = json!({"frame": [], "cpu": [], "layers": {}});
    old["scenes"][1]["samples"] =
        json!({"frame": vec![[1e6, 1.0]; 8], "cpu": ([[1e6, 1.0], [0.0, 1.0]].repeat(4)), "layers": {}});
    old["scenes"][1]["draws"] = json!(99);
    let told = folder.write("old.json", old.to_string()).run(&format!("{bench} --compare old.json"));
    let changes: Vec<_> = told.split_once("noise:\n").unwrap().1.lines().collect();
    assert!(
        changes.len() == 2 && changes[0].starts_with("tiles: the frame is ") && changes[0].ends_with("× faster"),
        "{told}"
    );
    assert!(
        changes[1].starts_with("tiles: draws 99 → ") && told.contains("Too few samples to compare the times of floor:"),
        "{told}"
    );

    folder.write("table.json", "scene frame").refuses("bench --compare table.json", &["table.json:1"]);
    old["version"] = json!(99);
    folder.write("later.json", old.to_string()).refuses("bench --compare later.json", &["later.json", "version 99"]);
}

#[test]
fn a_short_soak_plays_each_game_and_reports_its_memory_but_does_not_pass() {
    let folder = Folder::new();
    let output = folder.feed("bench soak --noop --ticks 4000 --json", "");
    assert_refused(&output, &["4 games are too few", "--ticks 500000"]);
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((report["ticks"].as_u64(), report["games"].as_u64()), (Some(4000), Some(4)));
    assert!(report["gpu_bytes"].as_array().unwrap().iter().all(|bytes| bytes.as_u64() > Some(0)));
    folder.refuses("bench soak tiles", &["alone"]);
}
