use serde_json::Value;

use crate::support::program::Folder;

#[test]
fn bench_reports_every_scene_with_its_adapter() {
    let report: Value = serde_json::from_str(&Folder::new().run("bench --json --frames 1")).unwrap();
    let scenes = report["scenes"].as_array().unwrap();
    let names: Vec<_> = scenes.iter().map(|scene| scene["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["floor", "tiles", "overview", "huge", "sprites-10k", "sprites-100k", "battle"]);
    assert!(!report["adapter"].as_str().unwrap().is_empty());
    for scene in scenes {
        assert!(scene["frame_ms"]["p99"].is_f64() && scene["cpu_ms"]["p50"].is_f64(), "{scene}");
        assert!(scene["draws"].as_u64() > Some(0) && scene["upload_bytes"].is_u64(), "{scene}");
    }
    let instances = |index: usize| scenes[index]["instances"].as_u64().unwrap();
    assert_eq!([instances(0), instances(4) - instances(1), instances(5) - instances(1)], [1, 10_000, 100_000]);
}
