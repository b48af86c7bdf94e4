//! `fogline bench`: its reports, comparisons and soak test.

use serde_json::{Value, json};
use support::folder::{Folder, repository};
use support::program::assert_refused;
use support::traces;

#[test]
fn bench_reports_every_scene_with_its_adapter() {
    let report: Value = serde_json::from_str(&Folder::new().run("bench --json --frames 1")).unwrap();
    let scenes = report["scenes"].as_array().unwrap();
    let names: Vec<_> = scenes.iter().map(|scene| scene["name"].as_str().unwrap()).collect();
    let expected = "floor tiles overview huge sprites-10k sprites-100k battle scroll zoom edit \
        town units turned-100k forest forest-mixed swarm";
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
        .write("old.json", report("--size 640x480 --zoom 2").to_string())
        .run("bench floor --noop --frames 1 --compare old.json");
    assert!(told.contains("another picture: 640×480 at zoom 2"), "{told}");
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
    folder.refuses(&format!("bench huge --map quest/{level}"), &["`huge`", "generated map"]);
    folder.write("wgsl/fog.wgsl", "\nfn").refuses("bench floor --noop --shaders wgsl", &["fog.wgsl:"]);
    folder.refuses("bench --map nowhere.tmx", &["nowhere.tmx"]);
    folder.refuses(&format!("bench --noop --profile quest/{level}/trace.json"), &["trace.json"]);
}

#[test]
fn a_comparison_tells_what_changed_and_leaves_out_the_noise() {
    let folder = Folder::new();
    let bench = "bench floor tiles --noop --frames 3";
    let mut old: Value = serde_json::from_str(&folder.run(&format!("{bench} --json"))).unwrap();
    // These times are so extreme that the result does not depend on the machine's speed.
    let spread = |noise: f64| json!({"p50": 1e6, "p99": 1e6, "noise": noise});
    for (scene, time) in [(0, "frame_ms"), (0, "cpu_ms"), (1, "cpu_ms")] {
        old["scenes"][scene][time] = spread(1e7);
    }
    (old["scenes"][1]["frame_ms"], old["scenes"][1]["draws"]) = (spread(1.0), json!(9));
    let told = folder.write("old.json", old.to_string()).run(&format!("{bench} --compare old.json"));
    let changes: Vec<Vec<_>> =
        told.split_once("noise:\n").unwrap().1.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(changes.len() == 2 && changes[0][..2] == ["tiles", "frame"] && changes[0].ends_with(&["faster"]), "{told}");
    assert_eq!(changes[1], ["tiles", "draws", "9", "→", "1"]);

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
