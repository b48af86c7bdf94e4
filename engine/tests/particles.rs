//! Particles: where they go, how they look, and that only the time and the seed decide it.

use std::time::Duration;

use fogline_engine::glam::{Vec2, uvec2, vec2};
use fogline_engine::{Canvas, Colour, Emitter, Lights, Picture, View};
use support::drawing::{draw, screen, steady};
use support::pictures::*;

fn seconds(seconds: f32) -> Duration {
    Duration::from_secs_f32(seconds)
}

fn shot(emitter: &Emitter, time: f32) -> Picture {
    draw([128; 2], |canvas| (canvas.set_time(seconds(time)), canvas.particles(emitter)).1)
}

/// White squares of four pixels that stay where they are born, for two seconds.
fn still(at: Vec2) -> Emitter {
    Emitter::new(at).life(2.0..2.0).speed(0.0..0.0).square().colours([Colour::WHITE])
}

fn one(emitter: Emitter) -> Emitter {
    let mut emitter = emitter;
    emitter.burst(seconds(1.0), emitter.position(), 1);
    emitter
}

fn middle(picture: &Picture) -> Vec2 {
    let weighted = picture
        .enumerate_pixels()
        .map(|(x, y, pixel)| (vec2(x as f32, y as f32) + 0.5).extend(1.0) * f32::from(pixel.0[0]));
    let sum: fogline_engine::glam::Vec3 = weighted.sum();
    sum.truncate() / sum.z
}

#[test]
fn a_particle_goes_where_small_steps_of_its_speed_gravity_and_drag_take_it() {
    for drag in [0.0, 0.03, 1.5] {
        let emitter = one(still(vec2(20.0, 90.0)).speed(70.0..70.0).aim(-1.0, 0.0).gravity(vec2(5.0, 60.0)).drag(drag));
        let (mut at, mut velocity) = (vec2(20.0, 90.0), 70.0 * Vec2::from_angle(-1.0));
        for _ in 0..1500 {
            velocity += (vec2(5.0, 60.0) - drag * velocity) / 1000.0;
            at += velocity / 1000.0;
        }
        assert!(middle(&shot(&emitter, 2.5)).distance(at) < 0.2, "{drag}: {} and {at}", middle(&shot(&emitter, 2.5)));
    }
}

#[test]
fn size_colour_and_frames_follow_the_life_and_then_it_is_gone() {
    let emitter = one(still(Vec2::splat(64.0)).sizes([4.0, 20.0, 4.0]).colours([Colour(RED), Colour(BLUE)]));
    assert_eq!(lit_bounds(&shot(&emitter, 2.0)), [54, 54, 73, 73]);
    assert_pixel(&shot(&emitter, 1.5), (64, 64), [191, 0, 64, 255]);
    let framed = one(still(Vec2::splat(64.0)).frames(&swatches(8, &[RED, GREEN, BLUE]), [2, 1]));
    assert_eq!([0.9, 1.1, 2.1, 3.1].map(|time| shot(&framed, time)[(61, 66)].0), [BLACK, BLUE, GREEN, BLACK]);
}

#[test]
fn the_rate_and_the_shape_say_how_many_start_where() {
    let dots = |emitter: Emitter| shot(&emitter.additive().colours([Colour::hex(0x101010)]), 9.0);
    let count = |picture: &Picture| picture.pixels().map(|pixel| f32::from(pixel.0[0])).sum::<f32>() / (16.0 * 16.0);
    let (boxed, round) = (
        dots(still(Vec2::splat(64.0)).rate(150.0).rect(vec2(100.0, 60.0))),
        dots(still(Vec2::splat(64.0)).bursts(75, 0.45).ellipse(Vec2::splat(100.0))),
    );
    assert!(
        (count(&boxed) - 300.0).abs() < 6.0 && (count(&round) - 375.0).abs() < 8.0,
        "{} and {}",
        count(&boxed),
        count(&round)
    );
    assert!(is_near(lit_bounds(&boxed).map(|edge| edge as u8), [12, 32, 115, 95], 2));
    assert!(
        round
            .enumerate_pixels()
            .all(|(x, y, pixel)| pixel.0 == BLACK || vec2(x as f32, y as f32).distance(Vec2::splat(63.5)) < 54.0)
    );
}

#[test]
fn they_are_the_same_at_any_frame_rate_and_differ_by_seed() {
    let new = |seed| Emitter::new(vec2(10.0, 64.0)).rate(90.0).sway(4.0).spin(-3.0..3.0).seed(seed);
    let played = |seed, frames: u32| {
        let (mut emitter, mut screen) = (new(seed), screen());
        for frame in 0..=frames {
            let time = frame as f32 / frames as f32;
            emitter.move_to(seconds(time), vec2(10.0 + 100.0 * time, 64.0));
            screen
                .draw(uvec2(16, 16), |canvas| (canvas.set_time(seconds(time)), canvas.particles(&emitter)).1)
                .unwrap();
        }
        shot(&emitter, 1.0)
    };
    assert_same(&played(1, 240), &played(1, 15), 3, "frame rates");
    assert!(played(1, 15) != played(2, 15));
    assert!(lit_bounds(&played(1, 15))[0] < 50, "they stay behind");
}

#[test]
fn those_that_have_been_made_outlive_the_switch() {
    let mut emitter = still(Vec2::splat(64.0)).rate(10.0).off();
    emitter.switch(seconds(5.0), true);
    emitter.switch(seconds(6.0), false);
    assert_eq!([4.9, 5.0, 7.8, 8.0].map(|time| shot(&emitter, time)[(64, 64)].0), [BLACK, WHITE, WHITE, BLACK]);
}

#[test]
fn they_are_lit_or_glow_or_add_in_one_draw() {
    let at = |x: f32| one(still(vec2(x, 8.0)).colours([Colour::hex(0x808080)]));
    let emitters = [at(8.0), at(24.0).glowing(), at(40.0).additive(), at(40.0).additive()];
    let scene = |canvas: &mut Canvas| {
        canvas.set_time(seconds(2.0));
        emitters.iter().for_each(|emitter| canvas.particles(emitter));
    };
    let picture = draw([48, 16], |canvas| canvas.lit(&Lights::new(uvec2(8, 8), Colour::hex(0xff0000)), scene));
    assert_eq!([8, 24, 40].map(|x| picture[(x, 8)].0), [[128, 0, 0, 255], [128, 128, 128, 255], WHITE]);
    assert_eq!(steady([48, 16], scene).draws, 1);
}

#[test]
fn of_weather_over_a_whole_map_only_what_is_in_view_is_drawn_and_it_stays_on_the_world() {
    let snow = Emitter::new(Vec2::ZERO).rect(Vec2::splat(51_200.0)).rate(2e6).life(3.0..4.0);
    let from = |x: f32, canvas: &mut Canvas| (canvas.set_view(View::new(vec2(x, 0.0), 1.0)), canvas.particles(&snow)).1;
    assert!(steady([128; 2], |canvas| from(0.0, canvas)).instances < 5000);
    let (wide, part) = (draw([640, 128], |canvas| from(0.0, canvas)), draw([128; 2], |canvas| from(256.0, canvas)));
    assert!(part.pixels().any(|pixel| pixel.0[0] > 100));
    assert_same(&part, &paint(128, 128, |x, y| wide[(512 + x, y)].0), 2, "moved");
}

#[test]
fn absurd_values_are_drawn_as_nothing_or_refused() {
    let mut screen = screen();
    for odd in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30] {
        let emitter = || Emitter::new(Vec2::ONE).rate(9.0);
        for emitter in [
            emitter().rate(odd),
            emitter().life(odd..odd),
            emitter().rect(Vec2::splat(odd)),
            emitter().drag(odd).speed(odd..odd).sizes([odd]),
        ] {
            if let Err(error) = screen.draw(uvec2(16, 16), |canvas| canvas.particles(&emitter)) {
                assert!(error.to_string().contains("past the limit of 16777216 particles"), "{error}");
            }
        }
    }
}
