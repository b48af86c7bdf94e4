//! The cached pages of tile layers: the picture never depends on earlier frames, and a frame draws only what is new.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::map::{AnimationFrame, Content, Layer, Orientation, Tile, Tiles, Tileset};
use fogline_engine::{
    Canvas, Cell, Colour, Gpu, Map, MapStyle, Offscreen, Rect, Sheet, Sprite, SpriteSet, TileLayer, View,
};
use support::Random;
use support::drawing::{screen, steady};
use support::maps::orientations;
use support::pictures::*;

const NAMES: [&str; 3] = ["a", "b", "c"];

/// Three layers of tiles that are taller than their cells. Some are half clear, and the fourth is animated.
fn layered(orientation: Orientation, random: &mut Random) -> Map {
    let cells = uvec2(130, 130);
    let mut map = Map::new(orientation, cells, uvec2(16, 12)).unwrap();
    let shades = paint(64, 20, |x, y| [(4 * x) as u8, (12 * y) as u8, 90, if x < 32 { 255 } else { 130 }]);
    let mut tileset = Tileset::new("", &Sheet::cut(shades, uvec2(16, 20)).unwrap());
    let animation = &mut tileset.tiles.entry(3).or_default().animation;
    animation.extend([0, 2].map(|id| AnimationFrame { id, milliseconds: 50 }));
    map.add_tileset(tileset).unwrap();
    for (name, empty) in NAMES.into_iter().zip([0, 4, 200]) {
        let tile = |_| Tile(random.below(5 + empty).saturating_sub(empty) | random.below(4) << 30);
        map.layers.push(Layer::new(name, Content::Tiles(Tiles::from_fn(cells, tile).unwrap())));
    }
    map
}

#[test]
fn whatever_changes_between_frames_the_picture_is_that_of_drawing_afresh() {
    let (mut kept, mut afresh, hero) = (screen(), screen(), swatches(9, &[RED]));
    let (mut frames, mut unsettled) = (0, 0);
    for (seed, orientation) in (0..).zip(orientations().into_iter().step_by(2)) {
        let mut random = Random::new(seed);
        let mut map = layered(orientation, &mut random);
        let (mut view, mut velocity, mut zooming) = (View::new(map.bounds().centre(), 1.0), Vec2::ZERO, 1.0);
        let (mut size, mut clip, mut background, mut smooth) = (uvec2(200, 130), None, Colour::BLACK, true);
        // Until this frame a layer is kept apart, and so filtered before it is blended, not after.
        let mut settles_at = 0;
        for frame in 0..170 {
            let (layer, change) = (random.below(3) as usize, random.below(60));
            let change = if matches!(change, 8 | 9 | 11) && random.below(3) > 0 { u32::MAX } else { change };
            settles_at = if matches!(change, 8 | 9 | 11) { frame + 31 } else { settles_at };
            match change {
                0..3 => (view.zoom, zooming) = (*random.pick(&[1.0, 2.0, 1.37, 0.6, 0.5, 0.3, 0.125, 0.04]), 1.0),
                3 => zooming = *random.pick(&[0.93, 1.07]),
                4 => view.centre = map.bounds().min + random.cell(map.bounds().size().as_uvec2()).centre(),
                5 => size = uvec2(150 + random.below(99), 128),
                6 => background = *random.pick(&[Colour::BLACK, Colour([9, 99, 9, 255])]),
                7 => clip = clip.xor(Some(Rect::new(vec2(20.0, 30.0), vec2(99.0, 70.0)))),
                8 => map.layers[layer].visible ^= true,
                9 => map.layers[layer].opacity = random.between(0.5, 1.0),
                10 => map.layers[layer].parallax.x = *random.pick(&[1.0, 0.5]),
                11 => map.layers[layer].offset = *random.pick(&[Vec2::ZERO, vec2(3.0, -7.0), vec2(0.5, 0.0)]),
                12 => smooth = random.below(3) > 0,
                13 => view.rotation = *random.pick(&[0.0, 0.0, 0.7]),
                14..22 => {
                    // The last is more than a layer logs one by one.
                    for _ in 0..*random.pick(&[1, 1, 30, 7000]) {
                        let cell = map.layout().cell_at(view.centre + random.offset(400.0));
                        map.tiles_mut(NAMES[layer]).unwrap().set(cell, Tile(random.below(5)));
                    }
                }
                22..30 => velocity = random.offset(1.0) * *random.pick(&[3.0, 20.0, 64.0]),
                _ => {}
            }
            view.zoom = (view.zoom * zooming).clamp(0.04, 3.0);
            view.centre = (view.centre + velocity / view.zoom).clamp(map.bounds().min, map.bounds().max);
            // A clone is another map to the renderer.
            let [found, expected] = [(&mut kept, &map), (&mut afresh, &map.clone())].map(|(screen, map)| {
                let picture = screen.picture(size, |canvas| {
                    canvas.set_time(Duration::from_millis(17 * frame));
                    canvas.set_view(view);
                    canvas.set_clip(clip);
                    canvas.set_smoothing(smooth);
                    canvas.map(map);
                    canvas.sprite(&hero, Sprite::new(0, view.centre));
                    canvas.set_background(background);
                });
                picture.unwrap()
            });
            frames += 1;
            let case = format!("seed {seed}, frame {frame}, {view:?}");
            match (smooth, view.zoom.fract() == 0.0 && view.rotation == 0.0) {
                _ if frame < settles_at => unsettled += 1,
                // Filters weigh in steps of 1/256.
                (true, is_exact) => assert_same(&found, &expected, if is_exact { 1 } else { 3 }, case),
                // A pixel just between two texels may take either.
                (false, _) => {
                    let wrong = found.pixels().zip(expected.pixels()).filter(|(a, b)| !is_near(a.0, b.0, 1)).count();
                    assert!(wrong < found.pixels().len() / 50, "{case}: {wrong} pixels differ");
                }
            }
        }
    }
    assert!(unsettled < frames / 2, "only {} frames were compared", frames - unsettled);
}

#[test]
fn pages_show_what_drawing_each_tile_does() {
    let (mut cached, mut direct, mut random) = (screen(), screen(), Random::new(1));
    direct.renderer().keep_backdrop(false);
    for orientation in orientations() {
        let map = layered(orientation, &mut random);
        for zoom in [1.0, 3.0] {
            let scene = |canvas: &mut Canvas| {
                canvas.set_view(View::new(map.bounds().centre(), zoom));
                canvas.set_time(Duration::from_millis(70));
                canvas.map(&map);
            };
            let [found, expected] =
                [&mut cached, &mut direct].map(|screen| screen.picture(uvec2(1100, 600), scene).unwrap());
            assert_same(&found, &expected, 2, format!("{orientation:?} at {zoom}"));
            assert!(direct.draw(uvec2(1100, 600), scene).unwrap().instances > 200);
        }
    }
}

#[test]
fn a_still_map_is_one_draw_at_any_zoom_and_a_step_of_its_animation_redraws_only_that() {
    let mut map = layered(Orientation::Orthogonal, &mut Random::new(2));
    for name in NAMES {
        let tiles = map.tiles_mut(name).unwrap();
        let animated: Vec<_> = tiles.iter().filter(|&(_, tile)| tile.id() == 4).collect();
        animated.into_iter().for_each(|(cell, _)| _ = tiles.set(cell, Tile(1)));
    }
    map.tiles_mut("a").unwrap().set(Cell::new(65, 65), Tile(4));
    for zoom in [3.0, 1.37, 1.0, 0.6, 0.3] {
        let mut screen = screen();
        let frames = [0, 1, 2, 49, 50, 51].map(|milliseconds| {
            let stats = screen.draw(uvec2(400, 300), |canvas| {
                canvas.set_view(View::new(map.bounds().centre(), zoom));
                canvas.set_time(Duration::from_millis(milliseconds));
                canvas.map(&map);
            });
            stats.map(|stats| (stats.draws, stats.instances)).unwrap()
        });
        let [first, _, still, before, step, after] = frames;
        assert!(still.0 == 1 && still.1 <= 4 && [before, after] == [still; 2], "{zoom}: {frames:?}");
        assert!(step.0 > 1 && step.1 < first.1 / 8, "{zoom}: {frames:?}");
    }
}

#[test]
fn a_map_may_show_two_times_and_two_states_in_one_frame() {
    let mut map = Map::new(Orientation::Orthogonal, UVec2::ONE, uvec2(8, 8)).unwrap();
    let mut tileset = Tileset::new("", &swatches(8, &[RED, GREEN, BLUE]));
    tileset.tiles.entry(0).or_default().animation.extend([0, 1].map(|id| AnimationFrame { id, milliseconds: 10 }));
    map.add_tileset(tileset).unwrap();
    map.layers.push(Layer::new("a", Content::Tiles(Tiles::new(UVec2::ONE).unwrap())));
    let mut screen = screen();
    for _ in 0..3 {
        let picture = screen.picture(uvec2(24, 8), |canvas| {
            for (left, tile, milliseconds) in [(0.0, 1, 0), (8.0, 1, 10), (16.0, 3, 10)] {
                map.tiles_mut("a").unwrap().set(Cell::new(0, 0), Tile(tile));
                canvas.set_view(View::pinning(Vec2::ZERO, vec2(left, 0.0), 1.0, canvas.size()));
                canvas.set_time(Duration::from_millis(milliseconds));
                canvas.map(&map);
            }
        });
        assert_same(&picture.unwrap(), &paint(24, 8, |x, _| [RED, GREEN, BLUE][x as usize / 8]), 0, "three states");
    }
}

#[test]
fn a_frame_that_fails_leaves_no_page_undrawn() {
    let (layer, mut screen) = (TileLayer::from_fn(&swatches(8, &[RED]), UVec2::ONE, |_| Some(0)).unwrap(), screen());
    let failed = screen.draw(uvec2(8, 8), |canvas| {
        canvas.tiles(&layer);
        canvas.set_view(View::new(Vec2::ZERO, 0.0));
    });
    assert!(failed.is_err());
    assert_pixel(&screen.picture(uvec2(8, 8), |canvas| canvas.tiles(&layer)).unwrap(), (4, 4), RED);
}

#[test]
fn maps_that_touch_show_no_seam_even_with_trees_at_their_edges() {
    let (cells, mut screen, mut random) = (uvec2(13, 11), screen(), Random::new(3));
    let mut map = Map::new(Orientation::Orthogonal, cells, uvec2(16, 16)).unwrap();
    map.add_tileset(Tileset::new("", &swatches(16, &[GREEN]))).unwrap();
    map.add_tileset(Tileset::new("", &swatches(40, &[[0; 4]]))).unwrap();
    for tile in [1, 2] {
        map.layers.push(Layer::new("", Content::Tiles(Tiles::from_fn(cells, |_| Tile(tile)).unwrap())));
    }
    for _ in 0..30 {
        let view = View::new(map.bounds().size() + random.offset(3.0), random.between(0.13, 4.0));
        for frame in 0..2 {
            let picture = screen.picture(uvec2(30, 30), |canvas| {
                canvas.set_view(view);
                for place in Cell::all(uvec2(2, 2)) {
                    let mut style = MapStyle::default();
                    style.origin = place.coordinates().as_vec2() * map.bounds().size();
                    canvas.map_with(&map, style, |_, _| {});
                }
            });
            assert_same(&picture.unwrap(), &paint(30, 30, |_, _| GREEN), 0, format!("{view:?}, frame {frame}"));
        }
    }
}

#[test]
fn diamonds_show_no_seam_at_any_zoom() {
    let inside = |x: u32, y: u32| (x as f32 - 31.5).abs() + 2.0 * (y as f32 - 15.5).abs() <= 32.0;
    let diamond = Sheet::whole(paint(64, 32, |x, y| if inside(x, y) { GREEN } else { [0; 4] })).unwrap();
    let layer = TileLayer::from_fn(&diamond, uvec2(200, 200), |_| Some(0)).unwrap();
    let (layer, mut screen) = (layer.laid_out(Orientation::Isometric, uvec2(64, 32)), screen());
    for zoom in [2.7, 1.37, 0.8, 0.45, 0.25, 0.2, 0.1, 0.05, 0.02] {
        let picture = screen.picture(uvec2(80, 40), |canvas| {
            canvas.set_view(View::new(layer.bounds().centre(), zoom));
            canvas.tiles(&layer);
        });
        assert_same(&picture.unwrap(), &paint(80, 40, |_, _| GREEN), 16, zoom);
    }
}

#[test]
fn the_picture_does_not_pop_where_the_zoom_passes_from_one_scale_to_the_next() {
    let (layer, mut screen) = (TileLayer::from_picture(noise(1024, 1024, 4), UVec2::splat(16)).unwrap(), screen());
    for switch in [1.0f32, 0.5, 0.25, 0.125, 0.0625, 0.03125] {
        let [below, above] = [switch.next_down(), switch.next_up()].map(|zoom| {
            let picture = screen.picture(uvec2(30, 30), |canvas| {
                canvas.set_view(View::from_corner(zoom, canvas.size()));
                canvas.tiles(&layer);
            });
            picture.unwrap()
        });
        assert_same(&below, &above, 3, switch);
    }
}

#[test]
fn tiles_with_more_texels_than_their_cells_have_pixels_show_them_when_zoomed_in() {
    let (picture, mut map) = (noise(32, 32, 5), Map::new(Orientation::Orthogonal, UVec2::ONE, uvec2(8, 8)).unwrap());
    let mut tileset = Tileset::new("", &Sheet::whole(picture.clone()).unwrap());
    tileset.fills_cell = true;
    map.add_tileset(tileset).unwrap();
    map.layers.push(Layer::new("", Content::Tiles(Tiles::from_fn(UVec2::ONE, |_| Tile(1)).unwrap())));
    let drawn = screen().picture(uvec2(32, 32), |canvas| {
        canvas.set_view(View::from_corner(4.0, canvas.size()));
        canvas.map(&map);
    });
    assert_same(&drawn.unwrap(), &picture, 1, "at zoom 4");
}

#[test]
fn memory_is_bounded_however_many_layers_have_parallax_and_is_given_back() {
    let (cells, size, mut screen) = (uvec2(64, 64), uvec2(2000, 2000), Offscreen::new(&Gpu::noop().unwrap()));
    let mut map = Map::new(Orientation::Orthogonal, cells, uvec2(64, 64)).unwrap();
    map.add_tileset(Tileset::new("", &swatches(64, &[RED]))).unwrap();
    for index in 0..100 {
        let layer = map.layers.push_mut(Layer::new("", Content::Tiles(Tiles::from_fn(cells, |_| Tile(1)).unwrap())));
        layer.parallax.x = 1.0 - index as f32 / 1000.0;
    }
    let empty = screen.draw(size, |_| {}).unwrap().gpu_bytes;
    let full = [(); 3].map(|()| screen.draw(size, |canvas| canvas.map(&map)).unwrap().gpu_bytes - empty);
    assert!(full.iter().all(|bytes| (400 << 20..640 << 20).contains(bytes)), "{full:?}");
    let later = (0..125).map(|_| screen.draw(size, |_| {}).unwrap().gpu_bytes).last().unwrap();
    assert!(later - empty < 16 << 20, "{later}");
}

#[test]
fn a_layer_with_few_tiles_covers_few_pixels() {
    let sheet = swatches(16, &[RED]);
    let layer =
        TileLayer::from_fn(&sheet, uvec2(60, 60), |cell| (cell.x % 59 == 0 && cell.y % 59 == 0).then_some(0)).unwrap();
    let mut screen = screen();
    screen.renderer().set_debug_view(fogline_engine::DebugView::Overdraw);
    let picture = screen.picture(uvec2(960, 960), |canvas| canvas.tiles(&layer)).unwrap();
    let covered = picture.pixels().filter(|pixel| pixel.0 != BLACK).count();
    assert!((4 * 16 * 16..960 * 960 / 20).contains(&covered), "{covered}");
    assert_eq!(steady((960, 960), |canvas| canvas.tiles(&layer)).draws, 1);
}

#[test]
fn a_sea_that_fills_the_view_is_redrawn_a_part_in_each_frame_and_still_steps_on_time() {
    let (cells, size, mut random) = (uvec2(150, 150), uvec2(800, 700), Random::new(6));
    let mut map = Map::new(Orientation::Orthogonal, cells, uvec2(16, 16)).unwrap();
    let mut tileset = Tileset::new("", &Sheet::cut(noise(64, 16, 1), uvec2(16, 16)).unwrap());
    for (tile, milliseconds) in [(0, 200), (1, 200), (2, 70)] {
        let frames = (0..3).map(|step| AnimationFrame { id: (tile + step) % 4, milliseconds });
        tileset.tiles.entry(tile).or_default().animation.extend(frames);
    }
    map.add_tileset(tileset).unwrap();
    let sea = Tiles::from_fn(cells, |_| Tile(if random.below(200) == 0 { 3 } else { 1 + random.below(2) })).unwrap();
    map.layers.push(Layer::new("sea", Content::Tiles(sea)));
    for zoom in [1.0, 0.75] {
        let (mut kept, mut afresh, mut instances) = (screen(), screen(), Vec::new());
        for frame in 0..42 {
            map.tiles_mut("sea").unwrap().set(random.cell(uvec2(40, 40)).offset(50, 50), Tile(4));
            let scene = |canvas: &mut Canvas, map: &Map| {
                canvas.set_view(View::new(Vec2::splat(1200.0 + frame as f32), zoom));
                canvas.set_time(Duration::from_millis(17 * frame));
                canvas.map(map);
            };
            instances.push(kept.draw(size, |canvas| scene(canvas, &map)).unwrap().instances);
            if frame % 12 < 2 || frame % 12 == 11 {
                let [found, expected] = [(&mut kept, &map), (&mut afresh, &map.clone())]
                    .map(|(screen, map)| screen.picture(size, |canvas| scene(canvas, map)).unwrap());
                assert_same(&found, &expected, 3, format!("zoom {zoom}, frame {frame}"));
            }
        }
        assert!(instances[2..].iter().all(|&count| count < instances[0] / 2), "{instances:?}");
    }
}

#[test]
fn no_view_is_too_near_too_far_or_too_far_off() {
    let (mut random, mut screen) = (Random::new(7), Offscreen::new(&Gpu::noop().unwrap()));
    let mut set = SpriteSet::new(&swatches(4, &[RED]));
    set.insert(Sprite::new(0, Vec2::ZERO));
    for orientation in orientations() {
        let mut map = layered(orientation, &mut random);
        for _ in 0..150 {
            let [zoom, far] =
                [(); 2].map(|()| 10f32.powf(random.between(-1.0, 1.0) * *random.pick(&[3.0, 12.0, 28.0])));
            let (view, smooth) =
                (View::new(random.offset(far), zoom).turned(random.below(3) as f32), random.below(3) > 0);
            map.layers[1].offset = random.offset(far) * random.below(2) as f32;
            for step in [1.0, 1.0, 1.0, 1.1] {
                let stats = screen.draw(uvec2(300, 200), |canvas| {
                    canvas.set_view(View::new(view.centre, step * zoom).turned(view.rotation));
                    canvas.set_smoothing(smooth);
                    canvas.map(&map);
                    canvas.sprite_set(&set, 0.5);
                });
                assert!(stats.unwrap().gpu_bytes < 300 << 20, "{view:?}");
            }
        }
    }
}

#[test]
fn a_layer_that_fades_slides_or_is_made_anew_in_each_frame_leaves_the_others_cached() {
    let (cells, size, mut random) = (uvec2(60, 60), uvec2(400, 300), Random::new(8));
    let (sheet, mut map) = (
        Sheet::cut(noise(64, 16, 1), uvec2(16, 16)).unwrap(),
        Map::new(Orientation::Orthogonal, cells, uvec2(16, 16)).unwrap(),
    );
    map.add_tileset(Tileset::new("", &sheet)).unwrap();
    for (name, empty) in NAMES.into_iter().zip([0, 4, 9]) {
        let tile = |_| Tile((1 + random.below(4 + empty)).saturating_sub(empty));
        map.layers.push(Layer::new(name, Content::Tiles(Tiles::from_fn(cells, tile).unwrap())));
    }
    let ground = TileLayer::from_fn(&sheet, cells, |_| Some(random.below(4))).unwrap();
    let (mut kept, mut afresh) = (screen(), screen());
    for frame in 0..80u8 {
        let step = f32::from(frame.min(40));
        (map.layers[1].opacity, map.layers[2].offset) = (1.0 - step / 50.0, vec2(step, -step));
        let scene = |canvas: &mut Canvas, map: &Map| {
            canvas.set_view(View::new(Vec2::splat(400.0), 1.0));
            canvas.tiles(&ground);
            canvas.tiles(
                &TileLayer::from_fn(&sheet, uvec2(21, 21), |cell| (cell == Cell::new(20, 20)).then_some(0)).unwrap(),
            );
            canvas.circle(Vec2::splat(400.0), 5.0, Colour::WHITE);
            canvas.map(map);
        };
        if frame % 8 == 7 {
            let [found, expected] = [(&mut kept, &map), (&mut afresh, &map.clone())]
                .map(|(screen, map)| screen.picture(size, |canvas| scene(canvas, map)).unwrap());
            assert_same(&found, &expected, 2, frame);
        }
        let instances = kept.draw(size, |canvas| scene(canvas, &map)).unwrap().instances;
        assert!(!(3..40).contains(&frame) || instances < 120, "frame {frame}: {instances}");
    }
}

#[test]
fn two_views_and_a_turned_minimap_of_one_map_each_cost_only_their_own_part() {
    let layer =
        TileLayer::from_fn(&swatches(16, &[RED, GREEN]), uvec2(1500, 1500), |cell| Some((cell.x ^ cell.y) as u32 % 2))
            .unwrap();
    let (size, mut screen) = (uvec2(1900, 1000), Offscreen::new(&Gpu::noop().unwrap()));
    let [first, second, _, later] = [(); 4].map(|()| {
        let stats = screen.draw(size, |canvas| {
            for (left, zoom, rotation) in [(0.0, 0.6, 0.0), (200.0, 0.7, 0.0), (400.0, 0.1, 0.8)] {
                canvas.set_view(View::new(Vec2::splat(12_000.0), zoom).turned(rotation));
                canvas.set_clip(Some(Rect::new(vec2(left, 0.0), Vec2::splat(200.0))));
                canvas.tiles(&layer);
            }
        });
        stats.unwrap()
    });
    assert!(first.upload_bytes < 2 << 20, "{first:?}");
    // In the second frame both upright views are resampled, which takes a texture, and two draws each.
    assert!(
        second.gpu_bytes > first.gpu_bytes + (20 << 20) && second.draws >= 7 && later.draws == 3,
        "{second:?}, {later:?}"
    );
}

#[test]
fn an_animation_is_drawn_ahead_at_every_step_or_at_none_by_how_much_it_covers() {
    for (side, is_ahead) in [(40, false), (50, true)] {
        let (cells, mut screen) = (UVec2::splat(side), Offscreen::new(&Gpu::noop().unwrap()));
        let mut map = Map::new(Orientation::Orthogonal, cells, uvec2(16, 16)).unwrap();
        let mut tileset = Tileset::new("", &Sheet::cut(noise(64, 16, 1), uvec2(16, 16)).unwrap());
        let animation = &mut tileset.tiles.entry(0).or_default().animation;
        animation.extend([0, 1, 2, 3].map(|id| AnimationFrame { id, milliseconds: 100 }));
        map.add_tileset(tileset).unwrap();
        map.layers.push(Layer::new("", Content::Tiles(Tiles::from_fn(cells, |_| Tile(1)).unwrap())));
        for milliseconds in (0..600).step_by(10) {
            let stats = screen.draw(16 * cells, |canvas| {
                canvas.set_view(View::from_corner(1.0, canvas.size()));
                canvas.set_time(Duration::from_millis(milliseconds));
                canvas.map(&map);
            });
            let fills_pages = stats.unwrap().draws > 1;
            assert!(milliseconds % 100 != 50 || fills_pages == is_ahead, "{side} cells, at {milliseconds} ms");
        }
    }
}
