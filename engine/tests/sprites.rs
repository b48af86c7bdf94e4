//! Drawing sprites: transforms, tints, sorting, culling and batching.

use std::f32::consts::FRAC_PI_2;

use fogline_engine::glam::{Vec2, uvec2, vec2};
use fogline_engine::image::imageops;
use fogline_engine::{Colour, Sheet, Sprite, View};
use support::Random;
use support::drawing::{draw, screen};
use support::pictures::*;

#[test]
fn flips_and_quarter_turns_match_the_picture_flipped_and_turned() {
    let picture = noise(12, 8, 1);
    let sheet = Sheet::whole(picture.clone()).unwrap();
    let (wide, tall) = (Sprite::new(0, vec2(6.0, 4.0)), Sprite::new(0, vec2(4.0, 6.0)));
    let mut screen = screen();
    for (sprite, expected) in [
        (wide, picture.clone()),
        (wide.flip_x(true), imageops::flip_horizontal(&picture)),
        (wide.flip_y(true), imageops::flip_vertical(&picture)),
        (tall.rotation(FRAC_PI_2), imageops::rotate90(&picture)),
        (tall.rotation(FRAC_PI_2).flip_x(true), imageops::rotate90(&imageops::flip_horizontal(&picture))),
        (Sprite::new(0, vec2(8.0, 0.0)).anchor(Vec2::ZERO).rotation(FRAC_PI_2), imageops::rotate90(&picture)),
        (
            Sprite::new(0, vec2(18.0, 24.0)).anchor(vec2(0.5, 1.0)).scale(Vec2::splat(3.0)),
            imageops::resize(&picture, 36, 24, imageops::Nearest),
        ),
    ] {
        let drawn = screen.picture(expected.dimensions().into(), |canvas| canvas.sprite(&sheet, sprite)).unwrap();
        assert_same(&drawn, &expected, 2, format!("{sprite:?}"));
    }
}

#[test]
fn a_tint_multiplies_colour_and_alpha() {
    let sheet = swatches(4, &[[200, 100, 50, 255]]);
    let picture = draw((4, 4), |canvas| {
        canvas.set_background(Colour(BLUE));
        canvas.sprite(&sheet, Sprite::new(0, Vec2::splat(2.0)).tint(Colour([255, 128, 0, 128])));
    });
    assert_pixel(&picture, (1, 1), [100, 25, 127, 255]);
}

#[test]
fn sprites_sort_by_layer_then_by_y_then_as_given_across_sheets() {
    let (red, others) = (swatches(8, &[RED]), swatches(8, &[GREEN, BLUE]));
    let at = |frame, y| Sprite::new(frame, vec2(4.0, y));
    let mut screen = screen();
    for (sprites, front) in [
        ([(&red, at(0, 5.0)), (&others, at(0, 4.0)), (&others, at(1, 3.0))], RED),
        ([(&red, at(0, 5.0)), (&others, at(0, 3.0).layer(1)), (&others, at(1, 6.0).layer(-1))], GREEN),
        ([(&others, at(0, 4.0)), (&red, at(0, 4.0)), (&others, at(1, 4.0))], BLUE),
    ] {
        let scene = |canvas: &mut fogline_engine::Canvas| {
            sprites.iter().for_each(|&(sheet, sprite)| canvas.sprite(sheet, sprite))
        };
        assert_pixel(&screen.picture(uvec2(8, 8), scene).unwrap(), (4, 4), front);
        assert_eq!(screen.draw(uvec2(8, 8), scene).unwrap().draws, 1);
    }
}

#[test]
fn only_sprites_wholly_off_the_screen_are_culled() {
    let sheet = swatches(10, &[RED]);
    let mut screen = screen();
    let mut instances = |sprite| screen.draw(uvec2(50, 50), |canvas| canvas.sprite(&sheet, sprite)).unwrap().instances;
    let at = |x| Sprite::new(0, vec2(x, 20.0));
    assert_eq!([at(-4.0), at(54.0), at(-6.0).rotation(0.8)].map(&mut instances), [1; 3]);
    assert_eq!([at(-5.0), at(55.0), at(f32::NAN), at(f32::INFINITY)].map(&mut instances), [0; 4]);
}

#[test]
fn a_frame_that_the_sheet_lacks_is_a_chequer_of_its_size_and_the_rest_is_drawn() {
    let sheet = swatches(16, &[RED]);
    let picture = draw(uvec2(40, 16), |canvas| {
        canvas.sprites(&sheet, [Sprite::new(1, vec2(8.0, 8.0)).tint(Colour::BLACK), Sprite::new(0, vec2(32.0, 8.0))]);
    });
    for (at, colour) in
        [((0, 0), [255, 0, 255, 255]), ((15, 15), [255, 0, 255, 255]), ((17, 15), BLACK), ((30, 8), RED)]
    {
        assert_pixel(&picture, at, colour);
    }
}

#[test]
fn the_room_of_a_dropped_sheet_is_used_again() {
    let gpu = fogline_engine::Gpu::headless_with(|limits| limits.max_texture_array_layers = 2).unwrap();
    let mut screen = fogline_engine::Offscreen::new(&gpu);
    for shade in 0..6 {
        let sheet = swatches(1100, &[[shade * 40, 0, 0, 255]]);
        let picture = screen.picture(uvec2(2, 2), |canvas| canvas.sprite(&sheet, Sprite::new(0, Vec2::ZERO)));
        assert_pixel(&picture.unwrap(), (1, 1), [shade * 40, 0, 0, 255]);
    }
}

#[test]
fn plain_sprites_take_less_room_and_look_the_same_as_among_others() {
    let (mut random, mut screen, clear) = (Random::new(3), screen(), swatches(4, &[[0; 4]]));
    let sheets = [uvec2(7, 5), uvec2(16, 16)].map(|size| Sheet::cut(noise(4 * size.x, size.y, 2), size).unwrap());
    for zoom in [1.0, 3.0, 1.5, 0.5] {
        let mut sprite = || {
            let sprite = Sprite::new(random.below(4), random.offset(70.0)).anchor(random.offset(1.0).abs());
            let sprite = sprite.flip_x(random.below(2) == 0).flip_y(random.below(2) == 0).layer(random.below(2) as i8);
            (random.pick(&sheets), sprite.tint(*random.pick(&[Colour::WHITE, Colour([255, 90, 200, 160])])))
        };
        let sprites: Vec<_> = (0..300).map(|_| sprite()).collect();
        let [plain, before, after] = [None, Some(0), Some(299)].map(|turned_at| {
            let scene = |canvas: &mut fogline_engine::Canvas| {
                canvas.set_view(View::new(vec2(0.3, -0.6), zoom));
                for (index, &(sheet, sprite)) in sprites.iter().enumerate() {
                    if turned_at == Some(index) {
                        canvas.sprite(&clear, Sprite::new(0, Vec2::ZERO).rotation(1.0));
                    }
                    canvas.sprite(sheet, sprite);
                }
            };
            (screen.picture(uvec2(99, 80), scene).unwrap(), screen.draw(uvec2(99, 80), scene).unwrap().upload_bytes)
        });
        let in_runs = screen.picture(uvec2(99, 80), |canvas| {
            canvas.set_view(View::new(vec2(0.3, -0.6), zoom));
            for run in sprites.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
                canvas.sprites(run[0].0, run.iter().map(|&(_, sprite)| sprite));
            }
        });
        assert_same(&in_runs.unwrap(), &plain.0, 0, format!("many at once, at zoom {zoom}"));
        for other in [before, after] {
            assert_same(&plain.0, &other.0, 2, format!("zoom {zoom}"));
            assert!(plain.1 < other.1 * 2 / 3);
        }
    }
}

#[test]
fn many_at_once_are_as_one_by_one_whatever_is_among_them() {
    let (mut random, mut screen, sheet) = (Random::new(4), screen(), Sheet::cut(noise(32, 8, 1), uvec2(8, 8)).unwrap());
    for (count, odd_one) in [(0, 0), (128, 999), (129, 999), (700, 999), (700, 0), (700, 300), (700, 699)] {
        let mut sprites: Vec<_> =
            (0..count).map(|_| Sprite::new(random.below(4), random.offset(90.0) + 40.0)).collect();
        sprites.get_mut(odd_one).into_iter().for_each(|sprite| *sprite = Sprite::new(0, Vec2::ONE).rotation(1.0));
        let at_once = screen.picture(uvec2(80, 80), |canvas| canvas.sprites(&sheet, sprites.iter().copied()));
        let singly =
            screen.picture(uvec2(80, 80), |canvas| sprites.iter().for_each(|&sprite| canvas.sprite(&sheet, sprite)));
        assert_same(&at_once.unwrap(), &singly.unwrap(), 0, format!("{count}, {odd_one}"));
    }
    let frames = [0, 1, 4, 2].map(|frame| Sprite::new(frame, Vec2::ONE));
    assert_eq!(screen.draw(uvec2(8, 8), |canvas| canvas.sprites(&sheet, frames)).unwrap().instances, 4);
}

#[test]
fn a_sprite_turns_about_its_anchor_at_any_angle_and_wherever_that_is() {
    let (sheet, mut random, mut screen) = (swatches(4, &[WHITE]), Random::new(5), screen());
    for _ in 0..40 {
        let (anchor, angle) = (random.offset(4.0), random.between(-1.0, 1.0) * *random.pick(&[4.0, 40_000.0]));
        let sprite = Sprite::new(0, Vec2::splat(60.0)).anchor(anchor).scale(Vec2::splat(2.0)).rotation(angle);
        let picture = screen.picture(uvec2(120, 120), |canvas| canvas.sprite(&sheet, sprite)).unwrap();
        let [left, top, right, bottom] = lit_bounds(&picture);
        let middle = uvec2(left + right + 1, top + bottom + 1).as_vec2() / 2.0;
        assert!(middle.distance(60.0 + Vec2::from_angle(angle).rotate(8.0 * (0.5 - anchor))) < 1.0, "{sprite:?}");
    }
}
