//! `PixelCamera`: whole zooms, smooth scrolling and bounds.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::{Driver, Frame, Game, Gpu, Offscreen, PixelCamera, Rect, View};

/// Follows a target that moves at `speed`, and keeps each frame's view with where the target was.
struct Chase(PixelCamera, Vec2, Vec<(View, Vec2)>);

impl Game for Chase {
    fn draw(&mut self, frame: &mut Frame) {
        let target = self.2.last().map_or(Vec2::splat(500.0), |last| last.1) + self.1 * frame.seconds();
        self.2.push((self.0.follow(target, frame), target));
    }
}

fn chase(camera: PixelCamera, speed: Vec2, size: UVec2, rate: u32) -> Vec<(View, Vec2)> {
    let (mut screen, mut driver) = (Offscreen::new(&Gpu::noop().unwrap()), Driver::default());
    let mut game = Chase(camera, speed, Vec::new());
    for _ in 0..3 * rate {
        screen.draw(size, |canvas| driver.frame(&mut game, Duration::from_secs(1) / rate, canvas)).unwrap();
    }
    game.2
}

#[test]
fn the_zoom_is_the_largest_whole_one_that_fits() {
    let zoom =
        |width, height| chase(PixelCamera::new(vec2(320.0, 180.0)), Vec2::ZERO, uvec2(width, height), 8)[0].0.zoom;
    assert_eq!([zoom(1920, 1080), zoom(1919, 1080), zoom(2000, 400), zoom(100, 100)], [6.0, 5.0, 2.0, 1.0]);
}

#[test]
fn it_scrolls_by_screen_pixels_never_backwards_and_the_target_does_not_shake() {
    let size = uvec2(1920, 1080);
    for (speed, rate) in [(7.0, 60), (23.0, 60), (61.0, 144), (170.0, 240)] {
        let frames = chase(PixelCamera::new(vec2(320.0, 180.0)), Vec2::X * speed, size, rate);
        let per_frame = 6.0 * speed / rate as f32;
        for [(last, was), (view, is)] in frames[2 * rate as usize..].array_windows() {
            let step = last.to_screen(Vec2::ZERO, size).x - view.to_screen(Vec2::ZERO, size).x;
            assert!(step >= 0.0 && (step - per_frame).abs() <= 1.0, "{step} pixels, at {speed} and {rate} Hz");
            let [before, now] = [last.to_screen(*was, size), view.to_screen(*is, size)].map(|at| (at.x + 0.5).floor());
            assert_eq!(before, now, "at {speed} and {rate} Hz");
        }
    }
}

#[test]
fn it_keeps_inside_its_bounds_and_centres_what_is_smaller() {
    let (mut camera, size) = (PixelCamera::new(vec2(320.0, 180.0)), uvec2(640, 360));
    camera.bounds = Some(Rect::new(Vec2::ZERO, vec2(700.0, 100.0)));
    let (view, _) = *chase(camera, Vec2::splat(300.0), size, 60).last().unwrap();
    assert_eq!((view.visible(size).max.x, view.centre.y), (700.0, 50.0));
}
