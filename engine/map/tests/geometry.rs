//! Conversions between cell, ground and world coordinates in every orientation, and object outlines.

use fogline_map::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_map::map::{Axis, Lattice, Layout, Orientation, Stagger, Tile, Tiles};
use fogline_map::{Cell, Rect};
use support::Random;
use support::maps::*;

#[test]
fn a_cell_holds_every_point_inside_its_outline() {
    for_random_cells(|layout, cell, random| {
        let (centre, corners) = (layout.centre(cell), layout.corners(cell).collect::<Vec<_>>());
        for (index, corner) in corners.iter().enumerate() {
            let on_edge = corner.lerp(corners[(index + 1) % corners.len()], random.between(0.05, 0.95));
            assert_eq!(layout.cell_at(centre.lerp(on_edge, 0.98)), cell, "{layout:?}");
            let beyond = layout.cell_at(centre.lerp(on_edge, 1.02));
            assert!(layout.lattice().neighbours(cell).any(|other| other == beyond), "{layout:?}: {beyond} from {cell}");
        }
        assert_eq!(layout.lattice().neighbours(cell).count(), corners.len());
        assert!(layout.cells_around(Rect::around(corners[0].lerp(centre, 0.1), Vec2::splat(0.1))).contains(cell));
    });
}

#[test]
fn the_ground_and_objects_map_to_the_world_and_back() {
    for_random_cells(|layout, cell, random| {
        let lattice = layout.lattice();
        assert_eq!(lattice.cell(lattice.axial(cell)), cell);
        assert!(layout.to_world(lattice.ground_centre(cell)).distance(layout.centre(cell)) < 0.01, "{layout:?}");
        let ground = lattice.ground_centre(cell) + random.offset(2.0);
        assert!(layout.to_ground(layout.to_world(ground)).distance(ground) < 0.001);
        let apart = |cell| lattice.length(lattice.ground_centre(cell) - ground);
        assert!(
            lattice.disc(cell, 5).all(|other| apart(lattice.ground_cell(ground)) <= apart(other) + 1e-4),
            "{lattice:?}"
        );
        let position = random.offset(900.0);
        assert!(layout.world_to_object(layout.object_to_world(position)).distance(position) < 0.01);
        let first = Cell::new(-32, 16);
        assert_eq!(layout.counted_from(first).centre(cell), layout.centre(cell.offset(first.x, first.y)));
    });
}

#[test]
fn a_disc_has_just_the_cells_within_its_radius() {
    for_random_cells(|layout, cell, random| {
        let (lattice, radius) = (layout.lattice(), random.below(7) as u16);
        let is_near = |other: &Cell| {
            lattice.length(lattice.ground_centre(*other) - lattice.ground_centre(cell)) <= f32::from(radius)
        };
        let mut expected: Vec<_> = Cell::block(cell.offset(-12, -12), cell.offset(12, 12)).filter(is_near).collect();
        let mut found: Vec<_> = lattice.disc(cell, radius).collect();
        expected.sort();
        found.sort();
        assert_eq!(found, expected);
    });
    assert_eq!(Lattice::Hexagonal(Stagger { axis: Axis::Y, even: false }).disc(Cell::default(), 3).count(), 37);
}

#[test]
fn cells_and_frames_lie_where_tiled_has_them() {
    let (rows, columns) = (Stagger { axis: Axis::Y, even: false }, Stagger { axis: Axis::X, even: true });
    for (orientation, centre, corner, size) in [
        (Orientation::Orthogonal, (48.0, 30.0), (0.0, 0.0), (160.0, 60.0)),
        (Orientation::Isometric, (48.0, 30.0), (0.0, 0.0), (128.0, 80.0)),
        (Orientation::Oblique { skew: (-4, 2).into() }, (42.0, 33.0), (-12.0, 0.0), (172.0, 70.0)),
        (Orientation::Staggered(rows), (64.0, 20.0), (0.0, 0.0), (176.0, 40.0)),
        (Orientation::Hexagonal { stagger: rows, side: 8 }, (64.0, 24.0), (0.0, 0.0), (176.0, 48.0)),
        (Orientation::Hexagonal { stagger: columns, side: 8 }, (36.0, 30.0), (0.0, 0.0), (112.0, 70.0)),
    ] {
        let layout = Layout::new(orientation, uvec2(32, 20), 3);
        assert_eq!(layout.centre(Cell::new(1, 1)), centre.into(), "{orientation:?}");
        assert_eq!(layout.bounds(uvec2(5, 3).into()), Rect::new(corner.into(), size.into()), "{orientation:?}");
    }
    assert_eq!(
        Layout::new(Orientation::Isometric, uvec2(32, 20), 3).object_to_world(vec2(30.0, 30.0)),
        vec2(48.0, 30.0)
    );
}

#[test]
fn an_infinite_layer_holds_what_was_set_anywhere_within_its_limits() {
    let (mut tiles, mut random, mut expected) = (Tiles::default(), Random::new(2), std::collections::BTreeMap::new());
    for round in 0..3000 {
        let (cell, tile) = (Cell::containing(random.offset(round as f32)), Tile(random.below(3)));
        assert!(tiles.set(cell, tile));
        expected.insert(cell, tile);
    }
    assert!(expected.iter().all(|(&cell, &tile)| tiles.get(cell) == tile));
    assert_eq!(tiles.iter().count(), expected.values().filter(|&&tile| tile != Tile::EMPTY).count());
    for far in [[20_000, 0], [i32::MAX, i32::MIN]].map(Cell::from) {
        assert!(!tiles.set(far, Tile(1)) && tiles.get(far) == Tile::EMPTY);
    }
    assert!(!Tiles::new(UVec2::splat(4)).unwrap().set(Cell::new(4, 0), Tile(1)));
}

#[test]
fn each_kind_of_shape_has_its_outline_in_the_world() {
    for (map, object, expected) in [
        ("", r#"width="8" height="4"><ellipse/>"#, [4.0, 8.0, 12.0, 12.0]),
        ("", r#"width="8" height="4" rotation="90"><capsule/>"#, [0.0, 8.0, 4.0, 16.0]),
        ("", "><point/>", [4.0, 8.0, 4.0, 8.0]),
        ("", r#"><polyline points="0,0 -3,1.5 2,-1"/>"#, [1.0, 7.0, 6.0, 9.5]),
        (
            r#"orientation="isometric" tilewidth="8" tileheight="4""#,
            r#"width="4" height="4">"#,
            [32.0, 6.0, 40.0, 10.0],
        ),
    ] {
        let map = objects(map, "", "", &format!(r#"<object name="it" x="4" y="8" {object}</object>"#));
        assert_eq!(extent(map.object_shape(map.object_named("it").unwrap())), expected, "{object}");
    }
}
