//! Sprites, shapes and text in one draw, and sorting across them.

use fogline_engine::glam::{Vec2, uvec2, vec2};
use fogline_engine::map::{Content, Layer, Tile, Tiles, Tileset};
use fogline_engine::{Canvas, Colour, Map, MapStyle, Orientation, Paint, Rect, Sheet, Sprite, TextStyle, View};
use support::Random;
use support::drawing::{draw, screen};
use support::pictures::*;

/// Draws one thing of a random kind, and says whether it was a sprite.
fn something(canvas: &mut Canvas, sheet: &Sheet, random: &mut Random) -> bool {
    let (at, colour) = (random.offset(30.0) + 40.0, Colour((random.bits() as u32 | 0x8000_0000).to_le_bytes()));
    let kind = random.below(8);
    match kind {
        0 | 1 => canvas.sprite(sheet, Sprite::new(kind, at).tint(colour)),
        2 => canvas.sprite(sheet, Sprite::new(0, at).rotation(at.x).scale(vec2(1.5, 0.8))),
        3 => canvas.rect(Rect::around(at, vec2(15.0, 4.0)), colour),
        4 => canvas.circle(at, 7.0, Paint::outline(colour, 2.0)),
        5 => canvas.line(at, at.perp().abs(), 1.5, colour),
        6 => canvas.polygon([at, at + vec2(12.0, 3.0), at + vec2(4.0, 11.0)], colour),
        _ => canvas.text("Hi", at, TextStyle::new(12.0, colour)),
    }
    kind < 3
}

#[test]
fn any_order_is_one_draw_and_looks_as_a_draw_for_each_run_does() {
    let (sheet, mut screen) = (Sheet::cut(noise(16, 8, 1), uvec2(8, 8)).unwrap(), screen());
    for (seed, zoom) in (0..12).zip([1.0, 2.0, 1.3].into_iter().cycle()) {
        let scene = |canvas: &mut Canvas, is_split: bool| {
            let (mut random, view) = (Random::new(seed), View::from_corner(zoom, canvas.size()));
            for _ in 0..40 {
                canvas.set_view(view);
                let next_is_sprite = |mut random: Random| {
                    _ = (random.offset(30.0), random.bits());
                    random.below(8) < 3
                };
                let both_are_sprites = something(canvas, &sheet, &mut random) && next_is_sprite(random.clone());
                if is_split && !both_are_sprites {
                    canvas.set_clip(Some(Rect::default()));
                    canvas.set_clip(None);
                }
            }
        };
        let [whole, split] = [false, true].map(|is_split| {
            let draws = screen.draw(uvec2(160, 160), |canvas| scene(canvas, is_split)).unwrap().draws;
            (draws, screen.picture(uvec2(160, 160), |canvas| scene(canvas, is_split)).unwrap())
        });
        assert!(whole.0 == 1 && split.0 > 20, "{} and {}", whole.0, split.0);
        assert_same(&whole.1, &split.1, 2, seed);
    }
}

#[test]
fn in_a_sort_a_shape_travels_with_its_sprite_or_lies_where_it_is_told() {
    let sheet = swatches(8, &[RED, GREEN]);
    let (at, bar) = (|frame, y| Sprite::new(frame, vec2(4.0, y)), Rect::new(Vec2::ZERO, Vec2::splat(8.0)));
    let front = |scene: &dyn Fn(&mut Canvas)| {
        assert_eq!(screen().draw(uvec2(8, 8), |canvas| canvas.sorted(scene)).unwrap().draws, 1);
        draw((8, 8), |canvas| canvas.sorted(scene))[(4, 4)].0
    };
    for (y, depth, expected) in
        [(3.0, None, RED), (6.0, None, BLUE), (3.0, Some((1, -1e30)), BLUE), (6.0, Some((0, 4.0)), GREEN)]
    {
        let found = front(&|canvas| {
            canvas.sprite(&sheet, at(0, 5.0));
            canvas.sprites(&sheet, [at(1, -99.0), at(1, y)]);
            depth.into_iter().for_each(|(layer, y)| canvas.set_depth(layer, y));
            canvas.rect(bar, Colour(BLUE));
        });
        assert_eq!(found, expected, "{y}, {depth:?}");
    }
    let across_a_shape = |canvas: &mut Canvas| {
        canvas.sprite(&sheet, at(0, 3.0).layer(1));
        canvas.circle(Vec2::ZERO, 1.0, Colour(BLUE));
        canvas.sprite(&sheet, at(1, 5.0));
    };
    assert_eq!([front(&across_a_shape), draw((8, 8), across_a_shape)[(4, 4)].0], [RED, GREEN]);
    let of_a_sprite_out_of_view = front(&|canvas| {
        canvas.sprite(&sheet, at(0, 5.0));
        canvas.sprite(&sheet, at(1, -99.0));
        canvas.rect(bar, Colour(BLUE));
    });
    assert_eq!(of_a_sprite_out_of_view, RED);
}

#[test]
fn the_same_view_goes_on_with_a_sort_and_all_else_puts_later_sprites_in_front() {
    let sheet = swatches(8, &[RED, GREEN]);
    type Call = fn(&mut Canvas);
    let cases: [(Call, _); 5] = [
        (|canvas| canvas.set_view(canvas.view()), RED),
        (|canvas| canvas.set_view(View::new(canvas.view().centre + 0.1, 1.0)), GREEN),
        (|canvas| canvas.set_clip(None), GREEN),
        (|canvas| canvas.set_smoothing(true), GREEN),
        (|canvas| canvas.sorted(|_| {}), GREEN),
    ];
    for (index, (between, front)) in cases.into_iter().enumerate() {
        let scene = |canvas: &mut Canvas| {
            canvas.sprite(&sheet, Sprite::new(0, vec2(4.0, 5.0)));
            between(canvas);
            canvas.sprite(&sheet, Sprite::new(1, vec2(4.0, 3.0)));
        };
        assert_eq!(
            (draw((8, 8), scene)[(4, 4)].0, screen().draw(uvec2(8, 8), scene).unwrap().draws),
            (front, 1),
            "{index}"
        );
    }
}

#[test]
fn a_bar_goes_behind_a_tree_with_its_unit() {
    let mut map = Map::new(Orientation::Orthogonal, uvec2(1, 3), uvec2(8, 8)).unwrap();
    map.add_tileset(Tileset::new("", &Sheet::whole(paint(8, 16, |_, _| GREEN)).unwrap())).unwrap();
    map.layers
        .push(Layer::new("", Content::Tiles(Tiles::from_fn(uvec2(1, 3), |cell| Tile((cell.y == 1).into())).unwrap())));
    let hero = swatches(2, &[RED]);
    for (y, front) in [(4.0, GREEN), (20.0, BLUE)] {
        let picture = draw((8, 24), |canvas| {
            canvas.map_with(&map, MapStyle::default(), |canvas, _| {
                canvas.sorted(|canvas| {
                    canvas.sprite(&hero, Sprite::new(0, vec2(4.0, y)));
                    canvas.rect(Rect::new(Vec2::ZERO, vec2(8.0, 2.0)), Colour(BLUE));
                });
            });
        });
        assert_pixel(&picture, (4, 1), front);
    }
}

#[test]
fn a_label_that_changes_in_each_frame_and_one_that_comes_into_view_are_right() {
    let (mut screen, style) = (screen(), TextStyle::new(14.0, Colour::WHITE));
    let mut shot =
        |text: &str, x: f32| screen.picture(uvec2(60, 20), |canvas| canvas.text(text, vec2(x, 0.0), style)).unwrap();
    let first = shot("Gold", 0.0);
    assert_eq!(lit_bounds(&shot("Wood", -500.0))[2], 0);
    assert_same(&shot("Wood", 0.0), &draw((60, 20), |canvas| canvas.text("Wood", Vec2::ZERO, style)), 0, "in view");
    for frame in 0..3 {
        let many = |canvas: &mut Canvas| {
            (0..2000).for_each(|count| canvas.text(&format!("{frame} {count}"), Vec2::ZERO, style))
        };
        screen.draw(uvec2(1, 1), many).unwrap();
    }
    assert_same(
        &screen.picture(uvec2(60, 20), |canvas| canvas.text("Gold", Vec2::ZERO, style)).unwrap(),
        &first,
        0,
        "again",
    );
}
