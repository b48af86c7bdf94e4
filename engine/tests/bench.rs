//! Comparisons of two benchmark runs, on samples that are made up.

use fogline_engine::bench::Report;
use serde_json::json;
use support::pictures::noise;

/// A run of one scene, on a machine that is `slowness` times as slow as usual, and busy in some turns.
fn run(turns: u32, seed: u64, slowness: f64, fog: f64) -> Report {
    let series = |ms: f64, stream: u64| -> Vec<[f64; 2]> {
        let sample = |&[own, reference, busy, _]: &[u8; 4]| {
            let jitter = |dice: u8| slowness * (0.9 + f64::from(dice) / 1275.0) * if busy < 50 { 1.8 } else { 1.0 };
            [ms * jitter(own), jitter(reference)]
        };
        noise(turns, 1, 10 * seed + stream).as_chunks().0.iter().map(sample).collect()
    };
    let spread = json!({"p50": 1, "p99": 1});
    let layers = json!({"sprites": series(20.0, 0), "fog": series(fog, 1), "speck": series(fog / 1e3, 2)});
    let scene = json!({
        "name": "battle", "cpu_ms": spread, "frame_ms": spread, "draws": 1, "instances": 1, "upload_bytes": 1,
        "layers_ms": {"sprites": 20.0, "fog": fog, "speck": fog / 1e3},
        "samples": {"frame": series(20.0 + fog, 3), "cpu": series(0.5, 4), "layers": layers},
    });
    serde_json::from_value(json!({"adapter": "made up", "scenes": [scene]})).unwrap()
}

#[test]
fn one_slower_layer_is_named_though_the_frame_hardly_changes() {
    for seed in 0..20 {
        let (old, new) = (run(20, seed, 1.0, 2.0), run(20, 100 + seed, 1.0, 2.88));
        for (told, verdict) in [(new.changes_since(&old), "× slower\n"), (old.changes_since(&new), "× faster\n")] {
            let ratio = told
                .strip_prefix("Changed beyond the noise:\nbattle: fog is ")
                .and_then(|rest| rest.strip_suffix(verdict));
            assert!(
                ratio.and_then(|ratio| ratio.parse().ok()).is_some_and(|ratio| (1.25..1.65).contains(&ratio)),
                "{told}"
            );
        }
    }
}

#[test]
fn a_machine_that_is_faster_or_slower_all_round_is_no_change() {
    for seed in 0..100 {
        let told = run(20, seed, 0.5 + seed as f64 / 50.0, 2.0).changes_since(&run(20, 1000 + seed, 1.0, 2.0));
        assert_eq!(told, "Nothing changed beyond the noise.\n");
    }
}

#[test]
fn with_too_few_samples_it_says_so_and_claims_nothing() {
    for turns in [1, 2, 5] {
        let told = run(turns, 1, 1.0, 20.0).changes_since(&run(20 * u32::from(turns == 1) + 2, 2, 1.0, 2.0));
        assert_eq!(told, "Too few samples to compare the times of battle: both runs need 30 frames or more.\n");
    }
}
