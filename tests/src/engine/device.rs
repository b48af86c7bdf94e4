//! Devices that are lost, that are someone else's, or that are another backend's.

use fogline::bench::{Scene, SceneName};
use fogline_engine::glam::{Vec2, Vec4, uvec2, vec2};
use fogline_engine::profile::Timing;
use fogline_engine::{Canvas, Colour, Effect, Error, Gpu, Offscreen, Rect, TextStyle, View};

use crate::support::pictures::*;
use crate::support::program::{Folder, succeeded};

/// Every kind of layer.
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
    assert_same(&found, &draw([480, 270], &scene), 0, "shared");
}

#[test]
fn with_no_background_the_target_keeps_what_it_held() -> Result<(), Error> {
    // A wide picture is drawn in pieces on one target, so the second starts from the first.
    let mut screen = Offscreen::new(&Gpu::headless_with(|limits| limits.max_texture_dimension_2d = 2048)?);
    let mut background = Some(Colour(RED));
    let picture = screen.picture(uvec2(2050, 1), |canvas| canvas.set_background(background.take()))?;
    assert_pixel(&picture, (2049, 0), RED);
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_window_goes_on_with_the_same_picture_after_its_device_is_destroyed() {
    use crate::support::desktop::Window;
    use crate::support::program::executable;

    for (backend, arguments) in [("vulkan", ""), ("vulkan", "trace.json"), ("gl", "")] {
        let folder = Folder::new();
        let mut command = folder.command_for(executable("lose_device"), arguments);
        command.env("WGPU_BACKEND", backend);
        let mut window = Window::open(command);
        let is_after = |losses: u8| move |shot: &fogline_engine::Picture| shot[(3, 3)].0 == [losses, 0, 255, 255];
        window.see("the map", |shot| is_after(0)(shot) && shot[(399, 399)].0 != BLACK);
        let before = window.screenshot();
        for losses in 1..=2 {
            window.xdotool("key space");
            window.see("the same map again", |shot| {
                is_after(losses)(shot) && shot.rows().zip(before.rows()).skip(10).all(|(a, b)| a.eq(b))
            });
        }
        assert!(window.quit_with("Escape").success(), "{}", window.messages());
        assert_eq!(window.messages().matches("device was lost").count(), 2, "{}", window.messages());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn gl_draws_the_games_as_vulkan_does() {
    let folder = Folder::new();
    for (mode, keys) in [("war", "F1"), ("march", "KeyO"), ("tag", "KeyD"), ("quest", "Enter ArrowRight")] {
        let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
            let mut command = folder.command(&format!("play {mode} --save-dir {backend}"));
            command.env("WGPU_BACKEND", backend).env("FOGLINE_PICTURE", "shot.png").env("FOGLINE_KEYS", keys);
            succeeded(command.output().unwrap());
            folder.picture("shot.png")
        });
        assert_alike(&gl, &vulkan, mode);
    }
}
