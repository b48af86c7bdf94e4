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
