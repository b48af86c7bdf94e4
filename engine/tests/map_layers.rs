//! Drawing a Tiled map's tile layers, image layers and groups.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::image::imageops;
use fogline_engine::map::{Content, Layer, Orientation, RenderOrder, Tile, Tiles, Tileset};
use fogline_engine::{Canvas, Cell, Map, MapStyle, Picture, Rect, Sheet, Sprite, View};
use support::drawing::*;
use support::maps::*;
use support::pictures::*;
use support::{Random, wang};

/// Tiles that are larger than their cells, from two tilesets, over several chunks.
fn overlapping(orientation: Orientation, order: RenderOrder) -> Map {
    let (size, mut random) = (uvec2(70, 45), Random::new(1));
    let mut map = Map::new(orientation, size, uvec2(16, 10)).unwrap();
    for (frame, offset) in [(uvec2(21, 33), (-3, 4)), (uvec2(16, 10), (0, 0))] {
        let mut tileset = Tileset::new("", &Sheet::cut(noise(2 * frame.x, frame.y, 2), frame).unwrap());
        tileset.offset = offset.into();
        map.add_tileset(tileset).unwrap();
    }
    map.layers.push(Layer::new("", Content::Tiles(Tiles::from_fn(size, |_| Tile(random.below(5))).unwrap())));
    map.render_order = order;
    map
}

/// Paints each tile in turn, by the rules in Tiled's manual.
fn painted(map: &Map) -> Picture {
    let (layout, frame, tiles) = (map.layout(), map.bounds(), map.layers[0].tiles().unwrap());
    let is_oblique = matches!(layout.orientation(), Orientation::Oblique { .. });
    let mut cells: Vec<Cell> = map.area().cells().collect();
    cells.sort_by_key(|&cell| match map.render_order {
        _ if layout.orientation() != Orientation::Orthogonal && !is_oblique => {
            (layout.centre(cell).y as i32, layout.centre(cell).x as i32)
        }
        RenderOrder::RightDown => (cell.y, cell.x),
        RenderOrder::RightUp => (-cell.y, cell.x),
        RenderOrder::LeftDown => (cell.y, -cell.x),
        RenderOrder::LeftUp => (-cell.y, -cell.x),
    });
    let mut picture = paint(frame.size().x as u32, frame.size().y as u32, |_, _| BLACK);
    for (cell, (tileset, id)) in cells.into_iter().filter_map(|cell| Some((cell, map.tileset_of(tiles.get(cell))?))) {
        let foot =
            if is_oblique { layout.corners(cell).last().unwrap() } else { layout.centre(cell) + vec2(-8.0, 5.0) };
        let (size, at) = (tileset.tile_size(), (foot - frame.min).as_ivec2() + tileset.offset);
        let tile = imageops::crop_imm(&**tileset.frame(id).unwrap().0.picture(), id * size.x, 0, size.x, size.y);
        imageops::replace(&mut picture, &*tile, at.x.into(), (at.y - size.y as i32).into());
    }
    picture
}

#[test]
fn large_tiles_keep_their_order_across_chunks_and_show_from_outside_the_view() {
    let orders = [RenderOrder::RightUp, RenderOrder::LeftDown, RenderOrder::LeftUp];
    let cases = orientations().into_iter().map(|orientation| (orientation, RenderOrder::LeftUp));
    let (mut screen, mut random) = (screen(), Random::new(3));
    for (orientation, order) in
        cases.chain(orders.map(|order| (Orientation::Orthogonal, order))).chain([Default::default()])
    {
        let map = overlapping(orientation, order);
        let (expected, frame) = (painted(&map), map.bounds());
        let whole = (UVec2::ZERO, frame.size().as_uvec2());
        let parts: Vec<_> = (0..12).map(|_| (random.cell(whole.1 - 9).coordinates().as_uvec2(), uvec2(9, 7))).collect();
        for (corner, size) in parts.into_iter().chain([whole]) {
            let picture = screen.picture(size, |canvas| {
                canvas.set_view(View::pinning(frame.min + corner.as_vec2(), Vec2::ZERO, 1.0, size));
                canvas.map(&map);
            });
            let expected = imageops::crop_imm(&expected, corner.x, corner.y, size.x, size.y).to_image();
            assert_same(&picture.unwrap(), &expected, 0, format!("{orientation:?}, {order:?}, from {corner}"));
        }
        assert_eq!(steady(whole.1, |canvas| canvas.map(&map)).draws, 1);
    }
}

#[test]
fn every_flip_of_a_tile_that_is_not_square_also_when_it_is_animated() {
    let (folder, tile) = (project(), noise(6, 10, 1));
    folder.write_png("tall.png", &paint(12, 10, |x, y| if x < 6 { RED } else { tile[(x - 6, y)].0 }));
    let tileset = r#"<tileset firstgid="1" tilewidth="6" tileheight="10"><image source="tall.png"/>
        <tile id="0"><animation><frame tileid="1" duration="9"/><frame tileid="0" duration="9"/></animation></tile></tileset>"#;
    for (flips, id) in (0..8).flat_map(|flips| [(flips, 1), (flips, 2)]) {
        let gid: u32 = flips << 29 | id;
        let map = folder.map(tmx(
            1,
            1,
            r#"tilewidth="12" tileheight="12""#,
            &(tileset.to_owned() + &layer("", &gid.to_string())),
        ));
        let mut turned = if flips & 1 == 1 { paint(10, 6, |x, y| tile[(y, x)].0) } else { tile.clone() };
        turned = if flips & 4 == 4 { imageops::flip_horizontal(&turned) } else { turned };
        turned = if flips & 2 == 2 { imageops::flip_vertical(&turned) } else { turned };
        let mut expected = paint(12, 12, |_, _| BLACK);
        imageops::replace(&mut expected, &turned, 0, (12 - turned.height()).into());
        assert_same(&shot(&map), &expected, 0, gid);
    }
}

#[test]
fn hexagonal_tiles_turn_by_sixths_after_their_flips() {
    let folder = project();
    folder.write_png(
        "dot.png",
        &paint(40, 40, |x, y| if (31..37).contains(&x) && (17..23).contains(&y) { WHITE } else { BLACK }),
    );
    let tileset = r#"<tileset firstgid="1" tilewidth="40" tileheight="40"><image source="dot.png"/></tileset>"#;
    for (flips, degrees) in [(0, 0.0f32), (2, 60.0), (1, 120.0), (3, 180.0), (8 + 2, 240.0), (4 + 1, 120.0)] {
        let hexagons = r#"orientation="hexagonal" hexsidelength="20" tilewidth="40" tileheight="40""#;
        let map =
            folder.map(tmx(1, 1, hexagons, &(tileset.to_owned() + &layer("", &(flips << 28 | 1u32).to_string()))));
        let [left, top, right, bottom] = lit_bounds(&shot(&map));
        let middle = vec2((left + right + 1) as f32, (top + bottom + 1) as f32) / 2.0;
        assert!(middle.distance(20.0 + 14.0 * Vec2::from_angle(degrees.to_radians())) < 1.0, "{flips}: {middle}");
    }
}

#[test]
fn animations_keep_their_own_times_upload_nothing_between_steps_and_stay_in_step_off_screen() {
    let frames = |times: [u32; 3]| {
        (1..).zip(times).map(|(id, time)| format!(r#"<frame tileid="{id}" duration="{time}"/>"#)).collect::<String>()
    };
    let tiles = format!(
        r#"<tile id="0"><animation>{}</animation></tile><tile id="3"><animation>{}</animation></tile></tileset>"#,
        frames([100, 250, 50]),
        frames([300, 0, 50])
    );
    let map =
        project().map(tmx(200, 1, "", &(COLOURS.replace("</tileset>", &tiles) + &layer("", &"1,4,".repeat(100)))));
    let mut screen = screen();
    for (milliseconds, expected) in
        [(0, "GG"), (99, "GG"), (100, "BG"), (349, "BB"), (350, "WB"), (400, "GB"), (4_000_360, "WB")]
    {
        for left in [0.0, 600.0] {
            let scene = |canvas: &mut Canvas| {
                canvas.set_view(View::pinning(vec2(left, 0.0), Vec2::ZERO, 1.0, canvas.size()));
                canvas.set_time(Duration::from_millis(milliseconds));
                canvas.map(&map);
            };
            assert_eq!(sketch(&screen.picture(uvec2(8, 4), scene).unwrap(), 4), expected, "at {milliseconds}");
            assert!(screen.draw(uvec2(8, 4), scene).unwrap().upload_bytes < 128);
        }
        let on_cpu = [1, 4].map(|tile| {
            map.tileset_of(Tile(tile))
                .map(|(tileset, id)| b"RGBW"[tileset.shown_at(id, milliseconds as u32) as usize])
                .unwrap()
        });
        assert_eq!(on_cpu, expected.as_bytes());
    }
}

#[test]
fn groups_multiply_tint_and_opacity_add_offsets_and_hide_their_members() {
    let inner = layer(r##"offsetx="1" opacity="0.5" tintcolor="#ff8000""##, "4,0");
    let hidden = format!(r#"<group visible="0">{}</group>"#, layer(r#"offsety="-1.5""#, "1,1"));
    let content = format!(
        r##"{COLOURS}<group offsetx="2" tintcolor="#80ffffff"><group opacity="0.8">{inner}</group></group>{hidden}"##
    );
    let map = project().map(tmx(2, 1, r##"backgroundcolor="#0000c8""##, &content));
    let expected =
        paint(11, 6, |x, y| if (3..7).contains(&x) && y >= 2 { [51, 26, 160, 255] } else { [0, 0, 200, 255] });
    assert_same(&shot(&map), &expected, 1, "a tinted tile on the background");
}

#[test]
fn parallax_moves_a_layer_by_the_views_distance_from_the_origin() {
    let content =
        format!(r#"{COLOURS}<group parallaxx="0.5">{}</group>"#, layer(r#"parallaxx="0.5" parallaxy="0""#, "1"));
    let map = project().map(tmx(1, 1, r#"parallaxoriginx="8""#, &content));
    for (centre, zoom, corner) in
        [((8.0, 0.0), 1.0, [24, 32]), ((48.0, 500.0), 1.0, [14, 32]), ((-8.0, -7.0), 2.0, [24, 32])]
    {
        let picture = draw((64, 64), |canvas| {
            canvas.set_view(View::new(centre.into(), zoom));
            canvas.map(&map);
        });
        assert_eq!(lit_bounds(&picture)[..2], corner, "from {centre:?}");
    }
}

#[test]
fn image_layers_repeat_along_their_axes_with_no_seam_and_few_quads() {
    let folder = project();
    let map = |attributes: &str| {
        folder.map(tmx(
            7,
            3,
            "",
            &format!(r#"<imagelayer {attributes}><image source="colours.png" trans="00ff00"/></imagelayer>"#),
        ))
    };
    assert_eq!(sketch(&shot(&map(r#"offsetx="4" repeatx="1""#)), 4), "WR.BWR.B/......../........");
    assert_eq!(sketch(&shot(&map(r#"repeaty="1""#)), 4), "R.BW.../R.BW.../R.BW...");
    assert_eq!(sketch(&shot(&map(r#"x="8" y="4""#)), 4), "........./..R.BW.../........./.........");

    folder.write_png("colours.png", &paint(3, 1, |_, _| RED));
    let (map, mut screen) = (map(r#"repeatx="1" repeaty="1""#), screen());
    for zoom in [1.939, 0.001] {
        let scene = |canvas: &mut Canvas| {
            canvas.set_view(View::new(vec2(-9000.3, 777.7), zoom));
            canvas.map(&map);
        };
        assert_same(&screen.picture(uvec2(600, 400), scene).unwrap(), &paint(600, 400, |_, _| RED), 0, zoom);
        assert!(screen.draw(uvec2(600, 400), scene).unwrap().instances < 2000);
    }
}

#[test]
fn tiles_are_stretched_or_fitted_to_the_grid_when_their_tileset_says_so() {
    for (attributes, expected) in [("", "..../..../RR../RR.."), (r#"tilerendersize="grid""#, "RRRR/RRRR/RRRR/RRRR")] {
        let tileset = COLOURS.replace("name=", &format!("{attributes} name="));
        assert_eq!(
            sketch(
                &shot(&project().map(tmx(1, 1, r#"tilewidth="8" tileheight="8""#, &(tileset + &layer("", "1"))))),
                2
            ),
            expected
        );
    }
    let tileset = COLOURS.replace("name=", r#"tilerendersize="grid" fillmode="preserve-aspect-fit" name="#);
    let map = project().map(tmx(1, 1, r#"tilewidth="16" tileheight="8""#, &(tileset + &layer("", "2"))));
    assert_eq!(sketch(&shot(&map), 4), ".GG./.GG.");
}

#[test]
fn blend_modes_mix_with_the_layers_behind_and_an_unknown_one_is_named() {
    let folder = project();
    folder.write_png("colours.png", swatches(4, &[[200, 100, 0, 255], [100, 100, 100, 255]]).picture());
    let map = |mode| {
        folder.map(tmx(1, 1, "", &format!("{COLOURS}{}{}", layer("", "1"), layer(&format!("mode=\"{mode}\""), "2"))))
    };
    for (mode, [r, g, b]) in [
        ("add", [255, 200, 100]),
        ("multiply", [78, 39, 0]),
        ("screen", [222, 161, 100]),
        ("exclusion", [143, 122, 100]),
        ("overlay", [188, 78, 0]),
        ("hue", [100; 3]),
    ] {
        assert_pixel(&shot(&map(mode)), (1, 1), [r, g, b, 255]);
        assert_eq!(map(mode).warnings().len(), usize::from(mode == "hue"));
    }
}

#[test]
fn sprites_walk_behind_tall_tiles_and_in_front_of_them_in_one_draw() {
    for orientation in [Orientation::Orthogonal, Orientation::Isometric] {
        let mut map = Map::new(orientation, uvec2(5, 5), uvec2(16, 8)).unwrap();
        map.add_tileset(Tileset::new("", &Sheet::whole(paint(16, 40, |_, _| GREEN)).unwrap())).unwrap();
        map.layers.push(Layer::new("trees", Content::Tiles(Tiles::new(uvec2(5, 5)).unwrap())));
        map.tiles_mut("trees").unwrap().set(Cell::new(3, 3), Tile(1));
        let (hero, trunk) = (swatches(24, &[RED]), map.layout().centre(Cell::new(3, 3)));
        for (row, front) in [(2, GREEN), (4, RED)] {
            let sprite = Sprite::new(0, map.layout().centre(Cell::new(3, row))).anchor(vec2(0.5, 1.0));
            let scene = |canvas: &mut Canvas| {
                canvas.map_with(&map, MapStyle::default(), |canvas, _| canvas.sprite(&hero, sprite))
            };
            assert_pixel(&framed(&map, scene), (trunk.x as u32, trunk.y as u32 - 12), front);
            assert_eq!(screen().draw(uvec2(80, 40), scene).unwrap().draws, 1);
        }
    }
}

#[test]
fn a_layer_looks_the_same_with_sprites_among_its_tiles() {
    let hero = swatches(1, &[RED]);
    for orientation in [Orientation::Orthogonal, Orientation::Isometric] {
        let map = overlapping(orientation, RenderOrder::RightDown);
        let far_away = |canvas: &mut Canvas, _: &Layer| canvas.sprite(&hero, Sprite::new(0, Vec2::splat(-99.0)));
        assert_same(
            &framed(&map, |canvas| canvas.map_with(&map, MapStyle::default(), far_away)),
            &shot(&map),
            0,
            "tiles as sprites",
        );
    }
}

#[test]
fn three_hundred_alternating_tilesets_take_one_draw_and_a_huge_tile_is_whole() {
    let mut map = Map::new(Orientation::Orthogonal, uvec2(600, 1), uvec2(4, 4)).unwrap();
    for shade in 0..300u32 {
        map.add_tileset(Tileset::new("", &swatches(4, &[[shade as u8, (shade / 2) as u8, 9, 255]]))).unwrap();
    }
    map.layers.push(Layer::new(
        "a",
        Content::Tiles(Tiles::from_fn(uvec2(600, 1), |cell| Tile(1 + cell.x as u32 % 300)).unwrap()),
    ));
    assert_same(
        &shot(&map),
        &paint(2400, 4, |x, _| [(x / 4 % 300) as u8, (x / 4 % 300 / 2) as u8, 9, 255]),
        0,
        "shades",
    );
    assert_eq!(steady((2000, 4), |canvas| canvas.map(&map)).draws, 1);

    let wide = noise(2400, 4, 1);
    let first = map.add_tileset(Tileset::new("", &Sheet::whole(wide.clone()).unwrap())).unwrap();
    map.layers[0].content = Content::Tiles(Tiles::from_fn(UVec2::ONE, |_| Tile(first | Tile::FLIP_X)).unwrap());
    assert_same(&shot(&map), &imageops::flip_horizontal(&wide), 0, "a tile wider than a page");
}

#[test]
fn an_infinite_map_grows_in_any_direction_between_frames_near_and_far() {
    let mut map = project().map(tmx(
        1,
        1,
        r#"infinite="1""#,
        &format!(r#"{COLOURS}<layer name="a"><data encoding="csv"/></layer>"#),
    ));
    let mut screen = screen();
    for (cell, tile, colour) in
        [([-1, -1], 1, RED), ([900, 40], 2, GREEN), ([-7000, -9000], 3, BLUE), ([-1, -1], 4, WHITE)]
    {
        let cell = Cell::from(cell);
        Cell::block(cell.offset(-40, -40), cell.offset(40, 40))
            .for_each(|cell| assert!(map.tiles_mut("a").unwrap().set(cell, Tile(tile))));
        for zoom in [1.0, 0.1] {
            let picture = screen.picture(uvec2(8, 8), |canvas| {
                canvas.set_view(View::new(map.layout().centre(cell), zoom));
                canvas.map(&map);
            });
            assert_same(&picture.unwrap(), &paint(8, 8, |_, _| colour), 0, format!("{cell} at {zoom}"));
        }
    }
}

#[test]
fn diamonds_seen_from_afar_are_as_solid_as_they_are_close_up() {
    let diamond =
        paint(
            32,
            16,
            |x, y| if (x as f32 - 15.5).abs() + 2.0 * (y as f32 - 7.5).abs() <= 16.0 { GREEN } else { [0; 4] },
        );
    let mut map = Map::new(Orientation::Isometric, uvec2(300, 300), uvec2(32, 16)).unwrap();
    map.add_tileset(Tileset::new("", &Sheet::whole(diamond).unwrap())).unwrap();
    map.layers.push(Layer::new("", Content::Tiles(Tiles::from_fn(uvec2(300, 300), |_| Tile(1)).unwrap())));
    let scene = |canvas: &mut Canvas| {
        canvas.set_view(View::from_corner(0.01, canvas.size()));
        canvas.map(&map);
    };
    let picture = draw((96, 48), scene);
    [(48, 4), (8, 24), (88, 24), (48, 43)].into_iter().for_each(|inside| assert_pixel(&picture, inside, GREEN));
    [(20, 8), (76, 8), (20, 40), (76, 40)].into_iter().for_each(|outside| assert_pixel(&picture, outside, BLACK));
    assert_eq!(steady((96, 48), scene).instances, 1);
}

#[test]
fn a_clip_keeps_a_map_and_its_background_inside_it() {
    let map =
        project().map(tmx(3, 2, r##"backgroundcolor="#00f""##, &(COLOURS.to_owned() + &layer("", "1,1,0,1,1,0"))));
    let picture = framed(&map, |canvas| {
        canvas.set_clip(Some(Rect::new(vec2(4.0, -9.0), vec2(99.0, 13.0))));
        canvas.map(&map);
    });
    assert_eq!(sketch(&picture, 4), ".RB/...");
}

#[test]
fn what_is_drawn_joins_up_even_where_tiles_have_to_be_turned() {
    let corners = wang::complete(&[1, 3, 5, 7]);
    let few = [0, 1, 3, 5, 7, 15].map(|index| corners[index]);
    let strokes = wang::everywhere(&mut Random::new(3), &[Some("red"), Some("green")]);
    for (ids, more) in [(&corners[..], ""), (&few, r#"<transformations rotate="1" preferuntransformed="1"/>"#)] {
        let map = wang::painted(wang::map_with(ids, "", more), &strokes);
        let picture = framed(&map, |canvas| canvas.map(&map));
        for (&(cell, name), [left, up]) in
            strokes.iter().flat_map(|one| [[0, 0], [0, 1], [1, 0], [1, 1]].map(|by| (one, by)))
        {
            let found = picture.get_pixel_checked((3 * cell.x - left) as u32, (3 * cell.y - up) as u32);
            assert!(found.is_none_or(|pixel| pixel.0 == if name == Some("red") { RED } else { GREEN }), "{cell}{more}");
        }
    }
}
