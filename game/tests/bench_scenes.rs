//! The benchmark's scenes: their draw calls, uploads and allocations, and their pictures on lost and shared devices.

use fogline::bench::{SCREEN, Scene, SceneName, Setup};
use fogline_engine::glam::{Vec2, Vec4, uvec2, vec2};
use fogline_engine::profile::Timing;
use fogline_engine::wgpu::Limits;
use fogline_engine::{
    Canvas, Colour, Effect, Emitter, Gpu, Offscreen, Rect, Sprite, SpriteSet, Stats, TextStyle, View,
};
use support::pictures::{assert_same, noise};

fn screen() -> Offscreen {
    Offscreen::new(&Gpu::headless().unwrap())
}

/// Draws every kind of layer.
fn everything() -> impl Fn(&mut Canvas) {
    let (mut battle, overview) = (Scene::new(SceneName::Lights10).unwrap(), Scene::new(SceneName::Overview).unwrap());
    (0..20).for_each(|_| battle.step());
    let mut set = SpriteSet::new(battle.sheet());
    set.insert(Sprite::new(50, vec2(120.0, 20.0)));
    let effect = Effect::new("", "fn shade(pixel: Pixel) -> vec4f { return picture(pixel.world); }").unwrap();
    let effect = effect.with_picture(noise(5, 7, 1));
    move |canvas| {
        battle.draw(canvas);
        canvas.set_clip(Some(Rect::new(Vec2::ZERO, Vec2::splat(150.0))));
        overview.draw(canvas);
        canvas.set_view(View::from_corner(1.0, canvas.size()));
        canvas.effect(&effect, Rect::new(Vec2::ZERO, Vec2::splat(40.0)), Vec4::ZERO);
        canvas.sprite_set(&set, 1.0);
        canvas.particles(&Emitter::new(vec2(60.0, 120.0)).rate(50.0));
        canvas.circle(vec2(90.0, 90.0), 20.0, Colour::WHITE);
        canvas.text("Still here", vec2(10.0, 50.0), TextStyle::new(20.0, Colour::BLACK));
    }
}

#[test]
fn a_destroyed_device_is_replaced_and_the_picture_is_the_same() {
    let (mut screen, scene, size) = (Offscreen::new(&Gpu::headless().unwrap()), everything(), uvec2(480, 270));
    // The first frame at a zoom filters its tiles by another route, which may round differently.
    let settled = |screen: &mut Offscreen| (0..3).map(|_| screen.picture(size, &scene).unwrap()).last().unwrap();
    let before = settled(&mut screen);
    for timing in [Timing::Off, Timing::CpuAndGpu] {
        screen.renderer().profiler().set_timing(timing);
        screen.renderer().gpu().device.destroy();
        assert_same(&settled(&mut screen), &before, 0, "lost between two frames");

        screen.draw(size, &scene).unwrap();
        let lose = |canvas: &mut Canvas| {
            canvas.gpu().device.destroy();
            scene(canvas);
        };
        screen.draw(size, lose).unwrap();
        (0..6).for_each(|_| _ = screen.draw(size, &scene).unwrap());
        assert_same(&settled(&mut screen), &before, 0, "lost within a frame");
        assert_eq!(screen.renderer().profiler().timing(), timing);
    }
}

#[test]
fn a_shared_device_with_webgl2s_limits_draws_the_same() {
    let (own, scene) =
        (Gpu::headless_with(|limits| *limits = Limits::downlevel_webgl2_defaults()).unwrap(), everything());
    let shared = Gpu::shared(&own.adapter, &own.device, &own.queue).unwrap();
    let found = Offscreen::new(&shared).picture(uvec2(480, 270), &scene).unwrap();
    assert_same(&found, &screen().picture(uvec2(480, 270), &scene).unwrap(), 2, "shared");
}

/// The counters of a scene's frames, after the two that upload it and fill the tiles' pages.
fn frames_of(mut scene: Scene, count: usize) -> Vec<Stats> {
    let mut screen = Offscreen::new(&Gpu::noop().unwrap());
    let frames = (0..count + 2).map(|_| {
        scene.step();
        screen.draw(SCREEN, |canvas| scene.draw(canvas)).unwrap()
    });
    frames.collect::<Vec<_>>().split_off(2)
}

fn frames(name: SceneName, count: usize) -> Vec<Stats> {
    frames_of(Scene::new(name).unwrap(), count)
}

fn median(mut values: Vec<u64>) -> u64 {
    values.sort();
    values[values.len() / 2]
}

#[test]
fn a_battle_and_ten_thousand_labelled_units_take_at_most_eight_draws() {
    for (name, instances) in [(SceneName::Battle, 10_000), (SceneName::Units, 39_000)] {
        for stats in frames(name, 60) {
            assert!(stats.draws <= 8 && stats.instances > instances, "{stats:?}");
        }
    }
}

#[test]
fn a_moving_camera_draws_only_what_comes_into_view_and_the_size_of_the_map_costs_nothing() {
    let tiles = frames(SceneName::Tiles, 200);
    assert!(median(tiles.iter().map(|stats| stats.upload_bytes).collect()) < 1024);
    // A strip of four cells on two sides, of the 10,700 tiles in view.
    assert!(tiles.iter().all(|stats| stats.draws <= 3 && stats.instances < 1400), "{tiles:?}");
    let work = |stats: Stats| (stats.draws, stats.instances, stats.chunks, stats.upload_bytes, stats.gpu_bytes);
    assert!(frames(SceneName::Huge, 200).into_iter().map(work).eq(tiles.into_iter().map(work)));
}

#[test]
fn no_frame_of_a_town_draws_many_of_its_tiles_at_any_zoom() {
    for zoom in [0.1, 0.23, 0.37, 0.6, 1.0, 1.37, 2.0] {
        let mut setup = Setup::default();
        setup.zoom = zoom;
        let frames = frames_of(Scene::with(SceneName::Town, setup).unwrap(), 60);
        let in_view = 2.0 * (SCREEN.as_vec2() / (32.0 * zoom)).min(Vec2::splat(256.0)).element_product();
        assert!(frames.iter().all(|stats| (stats.instances as f32) < in_view / 3.0), "at {zoom}: {frames:?}");
    }
}

#[test]
fn the_whole_map_from_afar_is_a_few_quads() {
    for stats in frames(SceneName::Overview, 20) {
        assert!(stats.draws == 1 && stats.instances <= 9 && stats.upload_bytes < 1024, "{stats:?}");
    }
}

#[test]
fn a_thousand_edits_upload_under_100_kb() {
    for stats in frames(SceneName::Edit, 40) {
        assert!((10_000..100_000).contains(&stats.upload_bytes), "{stats:?}");
    }
}

#[test]
fn zooming_over_a_million_cells_spreads_its_work_over_the_frames() {
    let frames = frames(SceneName::Zoom, 100);
    for counter in [|stats: &Stats| stats.upload_bytes, |stats: &Stats| stats.instances] {
        let counts: Vec<u64> = frames.iter().map(counter).collect();
        assert!(counts.iter().all(|&count| count < counts.iter().sum::<u64>() / 10), "{counts:?}");
    }
}

#[test]
fn kept_sprites_upload_nothing_between_ticks() {
    for (name, instances) in [(SceneName::Swarm, 99_000..103_000), (SceneName::Forest, 8000..14_000)] {
        let frames = frames(name, 40);
        assert!(median(frames.iter().map(|stats| stats.upload_bytes).collect()) < 2048, "{frames:?}");
        assert!(frames.iter().all(|stats| stats.draws <= 4 && instances.contains(&stats.instances)), "{frames:?}");
    }
}

#[test]
fn no_scene_compiles_a_pipeline_at_any_zoom_or_in_any_blend_mode() {
    use fogline_engine::map::Blend;

    let mut screen = Offscreen::new(&Gpu::noop().unwrap());
    let mut town = Scene::new(SceneName::Town).unwrap().town().unwrap().clone();
    let modes = [Blend::Add, Blend::Multiply, Blend::Screen, Blend::Exclusion];
    town.layers.iter_mut().skip(1).zip(modes).for_each(|(layer, blend)| (layer.blend, layer.opacity) = (blend, 0.5));
    let names = SceneName::ALL.map(|(name, _)| name).into_iter();
    for scene in
        names.filter(|name| !matches!(name, SceneName::Huge | SceneName::Forest)).map(|name| Scene::new(name).unwrap())
    {
        // Light and particles compile theirs in their first frame, so that a game with none never does.
        if matches!(scene.name(), SceneName::Lights10 | SceneName::Particles) {
            assert!(screen.draw(uvec2(320, 200), |canvas| scene.draw(canvas)).unwrap().pipelines_compiled > 0);
        }
        for (zoom, is_plain) in [(1.0, true), (0.4, true), (0.4, true), (1.7, true), (1.7, true), (0.7, false)] {
            screen.renderer().keep_backdrop(is_plain);
            let stats = screen.draw(uvec2(320, 200), |canvas| {
                canvas.set_smoothing(is_plain);
                scene.draw(canvas);
                canvas.set_view(View::new(Vec2::splat(300.0), zoom).turned(if is_plain { 0.0 } else { 1.0 }));
                let mixed = |canvas: &mut Canvas| {
                    canvas.map(&town);
                    canvas.sprite(scene.sheet(), Sprite::new(0, Vec2::splat(300.0)));
                    canvas.map(&town);
                    canvas.circle(Vec2::splat(300.0), 9.0, Colour::WHITE);
                    canvas.text("9", Vec2::splat(300.0), TextStyle::new(9.0, Colour::WHITE));
                };
                mixed(canvas);
                if let Some(lights) = scene.lights() {
                    canvas.lit(lights, mixed);
                }
            });
            assert_eq!(stats.unwrap().pipelines_compiled, 0, "{:?} at {zoom}", scene.name());
        }
    }
    let effect = Effect::new("", "fn shade(pixel: Pixel) -> vec4f { return vec4f(); }").unwrap();
    let compiled = [(); 2].map(|()| {
        screen.draw(SCREEN, |canvas| canvas.effect(&effect, Rect::default(), Vec4::ZERO)).unwrap().pipelines_compiled
    });
    assert_eq!(compiled, [1, 0]);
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

#[test]
fn a_thousand_lights_add_two_draws_and_a_million_particles_one() {
    let most = |name, count: fn(&Stats) -> u64| frames(name, 30).iter().map(count).max().unwrap();
    let draws = |name| most(name, |stats| stats.draws.into());
    assert_eq!([SceneName::Lights10, SceneName::Lights1k].map(draws), [draws(SceneName::Battle) + 2; 2]);
    assert_eq!(draws(SceneName::Particles), draws(SceneName::Tiles) + 1);
    assert!((1_000_000..1_050_000).contains(&most(SceneName::Particles, |stats| stats.instances)));
    assert!(median(frames(SceneName::Particles, 30).iter().map(|stats| stats.upload_bytes).collect()) < 40_000);
}
