//! The benchmark's scenes: their draw calls, uploads and allocations, and their pictures on lost and shared devices.

use fogline::bench::{SCREEN, Scene, SceneName};
use fogline_engine::glam::{Vec2, Vec4, uvec2, vec2};
use fogline_engine::profile::Timing;
use fogline_engine::{Canvas, Colour, Effect, Gpu, Offscreen, Rect, Sprite, Stats, TextStyle, View};
use support::pictures::{assert_same, noise};

/// With the backdrop off, so that counters are the same on every adapter.
fn screen() -> Offscreen {
    let mut screen = Offscreen::new(&Gpu::headless().unwrap());
    screen.renderer().keep_backdrop(false);
    screen
}

/// Draws every kind of layer.
fn everything() -> impl Fn(&mut Canvas) {
    let (mut battle, overview) = (Scene::new(SceneName::Battle).unwrap(), Scene::new(SceneName::Overview).unwrap());
    (0..20).for_each(|_| battle.step());
    let effect = Effect::new("", "fn shade(pixel: Pixel) -> vec4f { return picture(pixel.world); }").unwrap();
    let effect = effect.with_picture(noise(5, 7, 1));
    move |canvas| {
        battle.draw(canvas);
        canvas.set_clip(Some(Rect::new(Vec2::ZERO, Vec2::splat(150.0))));
        overview.draw(canvas);
        canvas.set_view(View::from_corner(1.0, canvas.size()));
        canvas.effect(&effect, Rect::new(Vec2::ZERO, Vec2::splat(40.0)), Vec4::ZERO);
        canvas.circle(vec2(90.0, 90.0), 20.0, Colour::WHITE);
        canvas.text("Still here", vec2(10.0, 50.0), TextStyle::new(20.0, Colour::BLACK));
    }
}

#[test]
fn a_destroyed_device_is_replaced_and_the_picture_is_the_same() {
    let (mut screen, scene, size) = (Offscreen::new(&Gpu::headless().unwrap()), everything(), uvec2(480, 270));
    let before = screen.picture(size, &scene).unwrap();
    for timing in [Timing::Off, Timing::CpuAndGpu] {
        screen.renderer().profiler().set_timing(timing);
        screen.renderer().gpu().device.destroy();
        assert_same(&screen.picture(size, &scene).unwrap(), &before, 0, "lost between two frames");

        screen.draw(size, &scene).unwrap();
        let lose = |canvas: &mut Canvas| {
            canvas.gpu().device.destroy();
            scene(canvas);
        };
        screen.draw(size, lose).unwrap();
        (0..6).for_each(|_| _ = screen.draw(size, &scene).unwrap());
        assert_same(&screen.picture(size, &scene).unwrap(), &before, 0, "lost within a frame");
        assert_eq!(screen.renderer().profiler().timing(), timing);
    }
}

#[test]
fn a_shared_device_with_the_default_limits_draws_the_same() {
    let (own, scene) = (Gpu::headless_with(|limits| *limits = Default::default()).unwrap(), everything());
    let shared = Gpu::shared(&own.adapter, &own.device, &own.queue).unwrap();
    let found = Offscreen::new(&shared).picture(uvec2(480, 270), &scene).unwrap();
    assert_same(&found, &screen().picture(uvec2(480, 270), &scene).unwrap(), 0, "shared");
}

/// The counters of the frames after the first, which uploads the scene.
fn later_frames(name: SceneName) -> Vec<Stats> {
    let (mut scene, mut screen) = (Scene::new(name).unwrap(), screen());
    let frames = (0..5).map(|_| {
        (0..40).for_each(|_| scene.step());
        screen.draw(SCREEN, |canvas| scene.draw(canvas)).unwrap()
    });
    frames.collect::<Vec<_>>().split_off(1)
}

#[test]
fn a_battle_takes_at_most_eight_draws() {
    for stats in later_frames(SceneName::Battle) {
        assert!(stats.draws <= 8 && stats.instances > 10_000, "{stats:?}");
    }
}

#[test]
fn a_moving_camera_uploads_under_a_kibibyte_and_the_size_of_the_map_costs_nothing() {
    let tiles = later_frames(SceneName::Tiles);
    for stats in &tiles {
        assert!(stats.upload_bytes < 1024 && stats.draws == 3 && stats.instances <= 3 * 121 * 69, "{stats:?}");
    }
    let work = |stats: Stats| (stats.draws, stats.instances, stats.chunks, stats.upload_bytes);
    assert!(later_frames(SceneName::Huge).into_iter().map(work).eq(tiles.into_iter().map(work)));
}

#[test]
fn the_whole_map_from_afar_is_a_quad_for_each_layer() {
    for stats in later_frames(SceneName::Overview) {
        assert!(stats.instances == 3 && stats.upload_bytes < 1024, "{stats:?}");
    }
}

#[test]
fn zooming_out_over_a_million_cells_spreads_its_uploads_over_the_frames() {
    let (mut scene, mut screen) = (Scene::new(SceneName::Zoom).unwrap(), Offscreen::new(&Gpu::noop().unwrap()));
    let frames = (0..100).map(|_| {
        scene.step();
        screen.draw(SCREEN, |canvas| scene.draw(canvas)).unwrap().upload_bytes
    });
    let uploads: Vec<u64> = frames.skip(1).collect();
    let total: u64 = uploads.iter().sum();
    assert!(total > 3 * 4 * 1024 * 1024 && uploads.iter().all(|&bytes| bytes < total / 6), "{uploads:?}");
}

#[test]
fn scrolling_draws_a_small_part_of_the_tiles_in_few_draws() {
    let (mut scene, mut screen) = (Scene::new(SceneName::Battle).unwrap(), screen());
    screen.renderer().keep_backdrop(true);
    let mut frame = || {
        scene.step();
        screen.draw(SCREEN, |canvas| scene.draw(canvas)).unwrap()
    };
    let frames: Vec<_> = (0..45).map(|_| frame()).collect();
    assert!(frames.iter().all(|stats| stats.draws <= 8), "{frames:?}");
    let tiles = |index: usize| frames[index].instances - 10_000;
    assert!((5..45).all(|index| tiles(index) < tiles(0) / 8) && (5..45).any(|index| tiles(index) > 100), "{frames:?}");
}

#[test]
fn a_frame_allocates_as_often_for_100_sprites_as_for_100_000() {
    let (scene, gpu) = (Scene::new(SceneName::Sprites100k).unwrap(), Gpu::noop().unwrap());
    for scale in [Vec2::ONE, Vec2::splat(1.5)] {
        let [few, many] = [100, 100_000].map(|count| {
            let mut screen = Offscreen::new(&gpu);
            let mut frame = || {
                let stats = screen.draw(SCREEN, |canvas| {
                    canvas.set_view(scene.view());
                    let sprites = scene.sprites().take(count).map(|(frame, at)| Sprite::new(frame, at).scale(scale));
                    sprites.for_each(|sprite| canvas.sprite(scene.sheet(), sprite));
                });
                assert_eq!(stats.unwrap().instances, count as u64);
                gpu.wait().unwrap();
            };
            (0..4).for_each(|_| frame());
            allocation_counter::measure(frame).count_total
        });
        assert!(few == many && few > 0, "{few} and {many}");
    }
}
