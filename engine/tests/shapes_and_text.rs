//! Drawing rectangles, circles, lines and text.

use std::f32::consts::PI;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Paint, Rect, TextStyle, View};
use support::drawing::{draw, screen};
use support::pictures::*;

#[test]
fn a_rectangle_on_whole_pixels_has_hard_edges() {
    let picture = draw((20, 20), |canvas| {
        canvas.rect(Rect::new(vec2(2.0, 3.0), vec2(10.0, 8.0)), Colour(RED));
        canvas.rect(Rect::new(vec2(2.0, 3.0), vec2(10.0, 8.0)), Paint::outline(Colour(GREEN), 2.0));
    });
    let expected = paint(20, 20, |x, y| match (x, y) {
        (4..10, 5..9) => RED,
        (2..12, 3..11) => GREEN,
        _ => BLACK,
    });
    assert_same(&picture, &expected, 1, "a filled and outlined rectangle");
}

#[test]
fn circles_and_lines_cover_their_area() {
    let area = |shape: &dyn Fn(&mut Canvas)| {
        draw((80, 80), shape).pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>()
    };
    let middle = vec2(40.3, 39.6);
    for (found, expected) in [
        (area(&|canvas| canvas.circle(middle, 30.0, Colour::WHITE)), PI * 900.0),
        (area(&|canvas| canvas.circle(middle, 30.0, Paint::outline(Colour::WHITE, 5.0))), PI * (900.0 - 625.0)),
        (area(&|canvas| canvas.line(vec2(10.0, 10.0), vec2(40.0, 50.0), 4.0, Colour::WHITE)), 200.0 + PI * 4.0),
        (area(&|canvas| canvas.line(vec2(10.0, 10.0), vec2(40.0, 50.0), 0.5, Colour::WHITE)), 25.2),
    ] {
        assert!((found / expected - 1.0).abs() < 0.02, "{found} against {expected}");
    }
}

#[test]
fn text_fills_the_box_that_it_measures_at_any_scale() {
    for (zoom, anchor) in [(1.0, Vec2::ZERO), (2.0, Vec2::ONE), (1.5, Vec2::splat(0.5))] {
        let (style, at) = (TextStyle::new(20.0, Colour::WHITE).anchor(anchor), vec2(130.0, 60.0));
        let mut size = Vec2::ZERO;
        let picture = draw((500, 260), |canvas| {
            canvas.set_view(View::from_corner(zoom, canvas.size()));
            size = canvas.text_size("Ångström\nЖук, jag", style);
            canvas.text("Ångström\nЖук, jag", at, style);
        });
        let measured = Rect::new((at - size * anchor) * zoom, size * zoom);
        let [left, top, right, bottom] = lit_bounds(&picture).map(|edge| edge as f32);
        for (lit, edge) in [(vec2(left, top), measured.min), (vec2(right, bottom), measured.max)] {
            assert!((lit - edge).abs().max_element() <= 3.0 * zoom, "{lit} against {edge} at zoom {zoom}");
        }
    }
}

#[test]
fn text_is_the_same_after_its_glyphs_have_been_dropped_and_made_again() {
    let mut screen = screen();
    let mut write = |size| {
        let style = TextStyle::new(size, Colour::WHITE);
        screen.picture((200, 40).into(), |canvas| canvas.text("WMQ@#%&ABCDEGHKNORS", Vec2::ZERO, style)).unwrap()
    };
    let first = write(14.0);
    (230..250).for_each(|size| drop(write(size as f32)));
    assert_same(&write(14.0), &first, 0, "text");
    assert!(lit_bounds(&first)[2] > 150);
}

#[test]
fn a_polygon_covers_its_area_once_either_way_round() {
    let ell = [(10.3, 10.0), (70.0, 14.6), (70.0, 30.0), (30.0, 30.0), (30.0, 70.0), (10.3, 70.0)].map(Vec2::from);
    let edges = || ell.iter().zip(ell.iter().cycle().skip(1));
    let (area, perimeter): (f32, f32) =
        (edges().map(|(a, b)| a.perp_dot(*b) / 2.0).sum(), edges().map(|(a, b)| a.distance(*b)).sum());
    let half = Colour([255, 255, 255, 128]);
    for (paint, expected) in [
        (Paint::fill(half), area),
        (Paint::outline(half, 3.0), 3.0 * perimeter - 36.0),
        (Paint::outline(half, 0.5), 0.5 * perimeter),
    ] {
        for corners in [ell.to_vec(), ell.into_iter().rev().chain([ell[5]]).collect()] {
            let picture = draw((80, 80), |canvas| canvas.polygon(corners.clone(), paint));
            let found = picture.pixels().map(|pixel| f32::from(pixel[0]) / 128.0).sum::<f32>();
            assert!((found / expected - 1.0).abs() < 0.02, "{found} against {expected}");
            assert!(picture.pixels().all(|pixel| pixel[0] <= 129) && picture[(50, 50)].0 == BLACK);
            assert!(picture.pixels().any(|pixel| (20..108).contains(&pixel[0])), "its edge is not soft");
        }
    }
    let filled = draw((80, 80), |canvas| canvas.polygon(ell, half));
    assert!((17..69).all(|y| (12..29).all(|x| is_near(filled[(x, y)].0, [128, 128, 128, 255], 1))));
    for corners in
        [&[][..], &[Vec2::ONE; 3], &[Vec2::ZERO, Vec2::ONE, Vec2::NAN], &[Vec2::ZERO, Vec2::ONE, Vec2::splat(9.0)]]
    {
        assert_eq!(lit_bounds(&draw((9, 9), |canvas| canvas.polygon(corners.iter().copied(), half)))[2], 0);
    }
}
