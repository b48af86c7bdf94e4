//! Slides, overlaps and rays against a map's walls, with no stage.

use fogline_map::glam::{Vec2, vec2};
use fogline_map::map::{Loader, Tile, Walls};
use fogline_map::{Cell, Rect};
use fogline_world::{Figure, Obstacles, Partner};
use support::Random;
use support::maps::{layer, tmx};

/// Cells of 16 pixels, where `#` is a wall.
fn walls(rows: &[&str], objects: &str) -> Obstacles {
    let tiles: Vec<&str> = rows.concat().chars().map(|cell| if cell == '#' { "1" } else { "0" }).collect();
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="t.png" width="16" height="16"/></tileset>"#;
    let (width, height) = (rows[0].len() as u32, rows.len() as u32);
    let tiles = layer(&format!(r#"name="collision" width="{width}" height="{height}""#), &tiles.join(","));
    let content = format!(r#"{tileset}{tiles}<objectgroup name="collision">{objects}</objectgroup>"#);
    let text = tmx(width, height, r#"tilewidth="16" tileheight="16""#, &content);
    Obstacles::new(&Loader::default().without_pictures().map_from("test.tmx", text).unwrap(), &Walls::default())
        .unwrap()
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.distance(expected) < 0.05, "{found} is not {expected}");
}

#[test]
fn a_ray_stops_at_the_first_wall_and_passes_neither_a_joint_nor_a_corner() {
    let mut walls = walls(&["..#.#", "..#..", ".#..."], r#"<object id="7" x="60" y="36" width="4" height="8"/>"#);
    let hit = walls.ray(vec2(4.0, 8.0), vec2(74.0, 8.0)).unwrap();
    assert_near(hit.at, vec2(32.0, 8.0));
    assert_eq!((hit.normal, hit.wall), (Vec2::NEG_X, Partner::Tile { cell: Cell::new(2, 0), tile: Tile(1) }));
    assert!((hit.share - 0.4).abs() < 1e-3);
    assert_near(walls.ray(vec2(4.0, 16.0), vec2(1e8, 16.0)).unwrap().at, vec2(32.0, 16.0));
    assert_near(walls.ray(vec2(24.0, 24.0), vec2(40.0, 40.0)).unwrap().at, vec2(32.0, 32.0));
    assert_eq!(walls.ray(vec2(40.0, 40.0), vec2(90.0, 40.0)).unwrap().wall, Partner::Wall { object: 7 });
    assert_eq!(walls.ray(vec2(40.0, 8.0), Vec2::ZERO).map(|hit| (hit.share, hit.normal)), Some((0.0, Vec2::ZERO)));
    for end in [vec2(31.9, 8.0), vec2(4.0, 8.0), Vec2::NAN] {
        assert_eq!(walls.ray(vec2(4.0, 8.0), end), None, "{end}");
    }
    walls.set_tile("collision", Cell::new(2, 0), Tile::EMPTY).unwrap();
    assert_near(walls.ray(vec2(4.0, 8.0), vec2(74.0, 8.0)).unwrap().at, vec2(64.0, 8.0));
    assert!(
        walls
            .set_tile("colision", Cell::new(0, 0), Tile(1))
            .unwrap_err()
            .cause
            .contains(r#"the nearest is "collision""#)
    );
}

#[test]
fn a_figure_slides_along_a_wall_and_a_circle_fits_where_its_box_does_not() {
    let walls = walls(&["....", "####", "...."], "");
    let slide = walls.slide(Rect::around(vec2(8.0, 8.0), Vec2::splat(8.0)), vec2(40.0, 900.0));
    assert_near(slide.moved, vec2(40.0, 4.0));
    assert_eq!(slide.met.iter().map(|&(_, normal)| normal).collect::<Vec<_>>(), [Vec2::NEG_Y]);
    let by_corner = vec2(68.0, 12.0);
    assert!(
        walls.overlaps(Rect::around(by_corner, Vec2::splat(10.0))) && !walls.overlaps(Figure::circle(by_corner, 5.0))
    );
    assert!(!walls.overlaps(Rect::new(Vec2::ZERO, Vec2::splat(16.0))), "touching");
    assert_near(walls.slide(Figure::circle(vec2(30.0, 14.0), 5.0), Vec2::ZERO).moved, vec2(0.0, -3.0));
}

#[test]
fn what_has_weight_stands_on_a_slope_and_keeps_to_it_going_down() {
    let walls = walls(&["......"], r#"<object x="0" y="20"><polygon points="0,0 80,40 0,40"/></object>"#);
    let (mut body, mut is_on_ground) = (Rect::new(vec2(10.0, 0.0), Vec2::splat(8.0)), false);
    for (step, moved) in
        [(vec2(0.0, 50.0), vec2(0.0, 17.0)), (vec2(0.0, 1.0), Vec2::ZERO), (vec2(10.0, 0.1), vec2(10.0, 5.0))]
    {
        let slide = walls.walk(body, step, is_on_ground);
        (body, is_on_ground) = (body.moved(slide.moved), slide.is_on_ground);
        assert_near(slide.moved, moved);
        assert!(is_on_ground);
    }
    assert!(!walls.walk(body, vec2(0.0, -3.0), true).is_on_ground);
}

#[test]
fn no_slide_ends_in_a_wall_or_outside_the_room() {
    let objects = r#"<object x="40" y="50" width="20" height="9" rotation="30"/><object x="70" y="20" width="14" height="20"><ellipse/></object>"#;
    let walls = walls(&["#######", "#.....#", "#.#...#", "#...#.#", "#.....#", "#######"], objects);
    let mut random = Random::new(1);
    for is_round in [false, true] {
        let figure = |at| if is_round { Figure::circle(at, 5.0) } else { Rect::around(at, vec2(9.0, 6.0)).into() };
        let (mut at, mut travelled) = (vec2(24.0, 24.0), 0.0);
        for _ in 0..3000 {
            let reach = *random.pick(&[1.0, 10.0, 5000.0]);
            let step = random.offset(reach);
            assert!(walls.sweep(figure(at), step).is_none_or(|hit| !walls.overlaps(figure(hit.at))), "{at} {step}");
            let moved = walls.slide(figure(at), step).moved;
            (at, travelled) = (at + moved, travelled + moved.length());
            assert!(!walls.overlaps(figure(at)) && Rect::new(Vec2::splat(16.0), vec2(80.0, 64.0)).contains(at), "{at}");
        }
        assert!(travelled > 10_000.0);
    }
}
