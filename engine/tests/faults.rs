//! The profiler names each of the three faults that are planted in the example `faults`.

#[path = "../examples/faults.rs"]
#[expect(dead_code, reason = "its `main` is the example's")]
mod example;

use fogline_engine::Gpu;
use fogline_engine::bench::Bench;
use fogline_engine::glam::uvec2;
use fogline_engine::profile::LayerCost;

#[test]
fn the_figures_name_the_costly_layer_the_upload_and_the_slow_tick() {
    let mut bench = Bench::new(&Gpu::headless().unwrap(), uvec2(480, 270));
    bench.add_game("meadow", 60, 40, example::Meadow::load);
    let report = bench.run(|_, _| {}).unwrap();
    let (scene, details) = (&report.scenes[0], report.scenes[0].details());
    let top = |cost: fn(&LayerCost) -> f64| scene.layers.iter().max_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap();

    let haze = top(|layer| layer.gpu_ms.expect("this test needs an adapter with timestamp queries"));
    assert_eq!(
        (&*haze.name, haze.pixels.map(f64::round), haze.draws.round()),
        ("haze", Some(480.0 * 270.0), 1.0),
        "{details}"
    );

    let radar = top(|layer| layer.upload_bytes);
    assert!(&*radar.name == "radar" && radar.upload_bytes > 128.0 * 128.0 * 4.0, "{details}");
    assert!(details.contains("uploaded a sheet of 128×128"), "{details}");

    let cause = &scene.slowest_cause;
    assert!(cause.starts_with("Slow in ticks") && cause.contains("(census: "), "{details}");
    assert!((29..=31).contains(&scene.slowest.as_ref().unwrap().number), "{details}");
}
