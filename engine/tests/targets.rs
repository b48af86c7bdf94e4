//! Render targets: as sheets, as the input of effects, and in chains.

use fogline_engine::glam::{UVec2, Vec2, Vec4, uvec2, vec2};
use fogline_engine::map::Blend;
use fogline_engine::{
    Canvas, Colour, DebugView, Effect, Rect, Sheet, Sprite, SpriteSet, Target, TextStyle, TileLayer, View,
    profile::Timing,
};
use support::drawing::{draw, screen, steady};
use support::pictures::*;

fn effect(colour: &str) -> Effect {
    Effect::new("mine.wgsl", &format!("fn shade(pixel: Pixel) -> vec4f {{ return {colour}; }}")).unwrap()
}

fn at_corner(frame: u32, x: f32, y: f32) -> Sprite {
    Sprite::new(frame, vec2(x, y)).anchor(Vec2::ZERO)
}

/// Every built-in kind of layer, with some parts left clear.
fn scenery() -> impl Fn(&mut Canvas) {
    let sheet = Sheet::cut(noise(32, 8, 1), UVec2::splat(8)).unwrap();
    let ground = TileLayer::from_fn(&sheet, uvec2(6, 4), |cell| (cell.x != 2).then_some(cell.y as u32)).unwrap();
    let veil = effect("vec4f(pixel.inside, 1.0, 0.3)");
    move |canvas| {
        canvas.set_view(View::new(vec2(22.0, 15.0), 1.0));
        canvas.tiles(&ground);
        canvas.sprite(&sheet, Sprite::new(1, vec2(20.0, 9.0)).rotation(0.5));
        canvas.sprite(&sheet, Sprite::new(2, vec2(19.0, 25.0)).blend(Blend::Add));
        canvas.circle(vec2(20.0, 18.0), 5.0, Colour::hex(0x40c080).faded(0.5));
        canvas.text("Hi", vec2(4.0, 4.0), TextStyle::new(14.0, Colour::WHITE));
        canvas.effect(&veil, Rect::new(vec2(30.0, 0.0), vec2(9.0, 20.0)), Vec4::ZERO);
    }
}

#[test]
fn what_goes_through_a_target_looks_as_if_it_were_drawn_directly() {
    let (scene, target, copy) = (scenery(), Target::screen(), effect("source(pixel.inside)"));
    let direct = draw([50, 34], &scene);
    let by_effect = draw([50, 34], |canvas| {
        canvas.draw_to(&target, &scene);
        canvas.effect(&copy.reading(&target), canvas.bounds(), Vec4::ZERO);
    });
    let by_sprite = draw([50, 34], |canvas| {
        canvas.draw_to(&target, &scene);
        canvas.sprite(&target.sheet(), at_corner(0, 0.0, 0.0));
    });
    assert_eq!(target.size(), uvec2(50, 34));
    assert_same(&by_effect, &direct, 2, "as an effect's source");
    assert_same(&by_sprite, &direct, 2, "as a sheet");
}

#[test]
fn effects_chain_and_each_use_sees_what_was_drawn_before_it() {
    let (first, second) = (Target::screen(), Target::screen());
    let (rotate, mut sum) = (effect("source(pixel.inside).brga"), {
        let wgsl = "var other: texture_2d<f32>; fn shade(pixel: Pixel) -> vec4f { return source(pixel.inside) + sample(other, pixel.inside); }";
        Effect::new("sum.wgsl", wgsl).unwrap()
    });
    sum.set("other", &second).unwrap();
    let mut screen = screen();
    for timing in [Timing::Off, Timing::CpuAndGpu] {
        screen.renderer().profiler().set_timing(timing);
        let picture = screen.picture(uvec2(3, 1), |canvas| {
            canvas.draw_to(&first, |canvas| canvas.set_background(Colour(RED)));
            canvas.sprite(&first.sheet(), at_corner(0, 0.0, 0.0));
            canvas.draw_to(&second, |canvas| canvas.effect(&rotate.reading(&first), canvas.bounds(), Vec4::ZERO));
            canvas.draw_to(&first, |canvas| canvas.effect(&rotate.reading(&second), canvas.bounds(), Vec4::ZERO));
            canvas.sprite(&first.sheet(), at_corner(0, 1.0, 0.0));
            canvas.effect(&sum.reading(&first), Rect::new(vec2(2.0, 0.0), Vec2::ONE), Vec4::ZERO);
        });
        assert_eq!(picture.unwrap().as_chunks().0, [RED, BLUE, [0, 255, 255, 255]]);
    }
}

#[test]
fn a_targets_frames_serve_sprites_sets_and_tiles_and_follow_it_with_no_upload() {
    let target = Target::new(uvec2(8, 4)).unwrap();
    let (sheet, other) = (target.cut(UVec2::splat(4)).unwrap(), swatches(4, &[WHITE]));
    let (tiles, mut set) = (TileLayer::from_fn(&sheet, uvec2(1, 1), |_| Some(1)).unwrap(), SpriteSet::new(&sheet));
    set.insert(at_corner(0, 4.0, 0.0));
    let mut screen = screen();
    for (left, right) in [(RED, GREEN), (BLUE, RED), (GREEN, BLUE)] {
        let picture = screen.picture(uvec2(16, 4), |canvas| {
            canvas.draw_to(&target, |canvas| {
                canvas.set_background(Colour(left));
                canvas.rect(Rect::new(vec2(4.0, 0.0), Vec2::splat(4.0)), Colour(right));
            });
            canvas.tiles(&tiles);
            canvas.sprite_set(&set, 1.0);
            canvas.sprite(&sheet, Sprite::new(1, vec2(9.0, 1.0)).scale(Vec2::splat(0.5)));
            canvas.sprite(&other, at_corner(0, 12.0, 0.0));
        });
        let picture = picture.unwrap();
        assert_eq!([1, 5, 9, 13].map(|x| picture[(x, 1)].0), [right, left, right, WHITE]);
    }
    assert!(screen.renderer().profiler().stats().upload_bytes < 4096);
}

#[test]
fn a_target_larger_than_a_page_and_a_shrunk_one_are_whole() {
    let (stripes, target) = (
        Sheet::whole(paint(64, 64, |x, _| if x % 4 == 0 { WHITE } else { BLACK })).unwrap(),
        Target::new(UVec2::splat(64)).unwrap(),
    );
    let small = draw([16, 16], |canvas| {
        canvas.draw_to(&target, |canvas| canvas.sprite(&stripes, at_corner(0, 0.0, 0.0)));
        canvas.sprite(&target.sheet(), at_corner(0, 0.0, 0.0).scale(Vec2::splat(0.25)));
    });
    assert_same(&small, &paint(16, 16, |_, _| [64, 64, 64, 255]), 1, "its mipmaps");

    let (pattern, wide) = (noise(2100, 3, 2), Target::screen());
    let sheet = Sheet::whole(pattern.clone()).unwrap();
    let mut screen = fogline_engine::Offscreen::new(&fogline_engine::Gpu::headless().unwrap());
    let picture = screen.picture(uvec2(2100, 3), |canvas| {
        canvas.draw_to(&wide, |canvas| canvas.sprite(&sheet, at_corner(0, 0.0, 0.0)));
        canvas.sprite(&wide.sheet(), at_corner(0, 0.0, 0.0));
    });
    assert_same(&picture.unwrap(), &pattern, 0, "in two pieces");
}

#[test]
fn a_target_keeps_its_pixels_until_it_is_cleared_and_is_freed_when_dropped() {
    let (mut screen, target) = (screen(), Target::new(uvec2(512, 512)).unwrap());
    screen.draw(UVec2::ONE, |canvas| assert!(!canvas.has_drawn(&target))).unwrap();
    let before = screen.renderer().profiler().stats().gpu_bytes;
    for (x, colour) in [(0.0, RED), (1.0, GREEN)] {
        let stamp = |canvas: &mut Canvas| {
            canvas.set_background(None);
            canvas.rect(Rect::new(vec2(x, 0.0), Vec2::ONE), Colour(colour));
        };
        screen.draw(UVec2::ONE, |canvas| canvas.draw_to(&target, stamp)).unwrap();
    }
    let mut shown = |clears: bool| {
        let picture = screen.picture(uvec2(3, 1), |canvas| {
            assert!(canvas.has_drawn(&target));
            if clears {
                canvas.draw_to(&target, |_| {});
            }
            canvas.sprite(&target.sheet(), at_corner(0, 0.0, 0.0));
        });
        picture.unwrap().as_chunks::<4>().0.to_vec()
    };
    assert_eq!([shown(false), shown(true)], [[RED, GREEN, BLACK], [BLACK; 3]]);
    drop(target);
    assert_eq!(screen.draw(UVec2::ONE, |_| {}).unwrap().gpu_bytes, before);
}

#[test]
fn a_steady_chain_compiles_nothing_and_caches_its_tiles() {
    let (scene, target, copy) = (scenery(), Target::screen(), effect("source(pixel.inside)"));
    let through = steady([50, 34], |canvas| {
        canvas.draw_to(&target, &scene);
        canvas.effect(&copy.reading(&target), canvas.bounds(), Vec4::ZERO);
    });
    assert_eq!((through.draws, through.pipelines_compiled), (steady([50, 34], &scene).draws + 1, 0));
}

#[test]
fn the_overdraw_view_counts_what_goes_to_a_screen_target() {
    let (mut screen, target) = (screen(), Target::screen());
    screen.renderer().set_debug_view(DebugView::Overdraw);
    let twice = |canvas: &mut Canvas| (0..2).for_each(|_| canvas.rect(canvas.bounds(), Colour::WHITE));
    let picture = screen.picture(UVec2::splat(4), |canvas| canvas.draw_to(&target, twice)).unwrap();
    assert_pixel(&picture, (2, 2), [128, 48, 16, 255]);
}

#[test]
fn reading_the_target_that_is_drawn_to_or_one_too_large_is_an_error() {
    let (target, copy) = (Target::screen(), effect("source(pixel.inside)"));
    let fault = screen().draw(UVec2::ONE, |canvas| {
        canvas.draw_to(&target, |canvas| canvas.effect(&copy.reading(&target), canvas.bounds(), Vec4::ZERO));
    });
    assert_eq!(
        fault.unwrap_err().to_string(),
        "mine.wgsl: it reads the target that it is drawn to; draw it to a second one"
    );
    let large = Target::new(uvec2(5000, 1)).unwrap();
    let fault = screen().draw(UVec2::ONE, |canvas| canvas.draw_to(&large, |_| {})).unwrap_err();
    assert!(fault.to_string().starts_with("a target of 5000×1 pixels is outside this adapter's"));
    assert!(Target::new(UVec2::ZERO).is_err());
}

#[test]
fn after_a_lost_device_a_target_asks_to_be_drawn_again() {
    let (mut screen, target) =
        (fogline_engine::Offscreen::new(&fogline_engine::Gpu::headless().unwrap()), Target::new(UVec2::ONE).unwrap());
    let mut fills = 0;
    for loses in [false, true, false] {
        let picture = screen.picture(UVec2::ONE, |canvas| {
            if !canvas.has_drawn(&target) {
                fills += 1;
                canvas.draw_to(&target, |canvas| canvas.set_background(Colour(RED)));
            }
            canvas.sprite(&target.sheet(), at_corner(0, 0.0, 0.0));
        });
        assert_pixel(&picture.unwrap(), (0, 0), RED);
        if loses {
            screen.renderer().gpu().device.destroy();
        }
    }
    assert_eq!(fills, 2);
}

#[test]
fn a_target_is_read_back_as_the_last_frame_left_it() {
    let (mut screen, target, scenery) = (screen(), Target::new(uvec2(44, 30)).unwrap(), scenery());
    let opaque = |canvas: &mut Canvas| {
        canvas.set_background(Colour::BLACK);
        scenery(canvas);
    };
    let mut read = Vec::new();
    for _ in 0..2 {
        let frame = |canvas: &mut Canvas| {
            read.push(canvas.read_target(&target));
            canvas.draw_to(&target, opaque);
        };
        screen.draw(UVec2::splat(8), frame).unwrap();
    }
    assert!(read == [None, Some(draw([44, 30], opaque))]);
}
