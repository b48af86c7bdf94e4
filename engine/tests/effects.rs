//! Effects: layers that a game's own shader draws.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, Vec4, uvec2, vec2, vec4};
use fogline_engine::map::Blend;
use fogline_engine::{Colour, Driver, Effect, Frame, Game, Rect, Sprite, TileLayer, View};
use support::drawing::{draw, screen};
use support::pictures::*;

fn effect(colour: &str) -> Effect {
    Effect::new("mine.wgsl", &format!("fn shade(pixel: Pixel) -> vec4f {{ return {colour}; }}")).unwrap()
}

#[test]
fn an_effect_lies_between_two_layers_and_blends_in_one_draw() {
    let (sheet, veil) = (swatches(4, &[RED, GREEN]), effect("pixel.values"));
    let ground = TileLayer::from_fn(&sheet, uvec2(4, 1), |_| Some(0)).unwrap();
    let scene = |canvas: &mut fogline_engine::Canvas| {
        canvas.tiles(&ground);
        canvas.effect(&veil, Rect::new(vec2(4.0, 0.0), vec2(12.0, 4.0)), vec4(0.0, 0.0, 1.0, 0.5));
        canvas.sprite(&sheet, Sprite::new(1, vec2(14.0, 2.0)));
    };
    let picture = draw([16, 4], scene);
    [(3, RED), (4, [128, 0, 128, 255]), (13, GREEN)]
        .into_iter()
        .for_each(|(x, own)| assert_pixel(&picture, (x, 1), own));
    assert_eq!(screen().draw(uvec2(16, 4), scene).unwrap().draws, 3);
}

#[test]
fn it_reads_its_place_the_time_and_its_picture() {
    let (pattern, area) = (noise(3, 5, 4), Rect::new(Vec2::splat(-8.0), Vec2::splat(16.0)));
    let drawn = |effect: Effect| {
        draw([32, 32], |canvas| {
            canvas.set_view(View::new(Vec2::ZERO, 2.0));
            canvas.set_time(Duration::from_millis(200));
            canvas.effect(&effect, area, Vec4::ZERO);
        })
    };
    let texel = |at: u32, side: i32| (at as i32 / 2 - 8).rem_euclid(side) as u32;
    let expected = paint(32, 32, |x, y| pattern[(texel(x, 3), texel(y, 5))].0);
    assert_same(&drawn(effect("picture(pixel.world)").with_picture(pattern)), &expected, 0, "the picture");
    assert_pixel(&drawn(effect("vec4f(pixel.inside, pixel.time, 1.0)")), (8, 24), [68, 195, 51, 255]);
}

#[test]
fn one_that_is_dropped_is_freed_and_the_next_is_its_own() {
    let (mut screen, mut held) = (screen(), Vec::new());
    for shade in [10, 200, 90] {
        let own = effect(&format!("vec4f({shade}.0 / 255.0, 0.0, 0.0, 1.0)")).with_picture(noise(64, 64, 1));
        let picture =
            screen.picture(UVec2::ONE, |canvas| canvas.effect(&own, Rect::new(Vec2::ZERO, Vec2::ONE), Vec4::ZERO));
        assert_pixel(&picture.unwrap(), (0, 0), [shade, 0, 0, 255]);
        held.push(screen.renderer().profiler().stats().gpu_bytes);
    }
    assert_eq!(held, [held[0]; 3]);
}

#[test]
fn a_fault_names_the_file_and_its_line() {
    let fault = |wgsl| Effect::new("mine.wgsl", wgsl).err().unwrap().to_string();
    let misspelt = fault("fn shade(pixel: Pixel) -> vec4f {\r\n    return pixel.valeus;\r\n}");
    assert!(misspelt.starts_with("mine.wgsl:2: ") && misspelt.contains("valeus"), "{misspelt}");
    assert!(misspelt.ends_with("An effect's `Pixel` has world, inside, time, values"), "{misspelt}");
    assert_eq!(
        fault("fn shade(pixel: Pixel) -> vec4f {\n    return vec4f();\n"),
        "mine.wgsl:2: the file ends before a `{` is closed"
    );
    assert_eq!(fault("fn shade(pixel: Pixel) -> vec4f {}"), "mine.wgsl:1: a function ends without returning its value");
    for wgsl in ["", "fn shade() -> f32 { return 1.0; }"] {
        assert!(fault(wgsl).contains("needs `fn shade(pixel: Pixel) -> vec4f`"), "{}", fault(wgsl));
    }
}

#[test]
fn it_can_add_light_and_its_time_stands_behind_a_menu() {
    struct Paused(Effect, bool);
    impl Game for Paused {
        fn draw(&mut self, frame: &mut Frame) {
            frame.set_background(Colour(BLUE));
            let draw = |frame: &mut Frame| frame.effect(&self.0, Rect::new(Vec2::ZERO, Vec2::ONE), Vec4::ZERO);
            if self.1 { frame.frozen(draw) } else { draw(frame) }
        }
    }
    let mut game = Paused(effect("vec4f(pixel.time, 0.0, 0.0, 1.0)").with_blend(Blend::Add), false);
    let (mut screen, mut driver) = (screen(), Driver::default());
    for (is_paused, red) in [(false, 26), (true, 51), (true, 51), (false, 51), (false, 77)] {
        game.1 = is_paused;
        let picture = screen.picture(UVec2::ONE, |canvas| driver.frame(&mut game, Duration::from_millis(100), canvas));
        assert_pixel(&picture.unwrap(), (0, 0), [red, 0, 255, 255]);
    }
}
