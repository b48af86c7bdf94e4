//! Drawing tile layers at any zoom, view transforms, and pictures larger than a texture.

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::image::imageops;
use fogline_engine::map::{Content, Layer, Orientation, Tile, Tiles, Tileset};
use fogline_engine::{Canvas, Cell, Colour, Error, Gpu, Map, Offscreen, Sheet, TileLayer, View};
use support::Random;
use support::drawing::{draw, screen};
use support::maps::for_random_cells;
use support::pictures::*;

#[test]
fn a_picture_cut_into_tiles_is_drawn_back_exactly() {
    for (width, height, tile) in [(64, 64, 32), (101, 67, 32), (330, 45, 7), (5, 3, 16), (70, 70, 1)] {
        let picture = noise(width, height, 1);
        let layer = TileLayer::from_picture(picture.clone(), UVec2::splat(tile)).unwrap();
        assert_same(&draw((width, height), |canvas| canvas.tiles(&layer)), &picture, 0, format!("tiles of {tile}"));
    }
}

#[test]
fn there_are_no_seams_and_no_bleeding_at_any_zoom_or_place() {
    let (mut screen, mut random) = (screen(), Random::new(2));
    for side in [16, 13] {
        // Green has red on both sides in the sheet, and blue behind it on the screen.
        let layer = TileLayer::from_fn(&swatches(side, &[RED, GREEN, RED]), uvec2(16_000, 300), |_| Some(1)).unwrap();
        let zooms = [1.939, 1.0, 2.0, 0.5, 0.999, 1.001, 0.37, 0.17, 0.11, 7.3];
        for zoom in
            zooms.into_iter().chain((0..30).map(|_| Random::new(random.bits()).between(0.1, 4.0)).collect::<Vec<_>>())
        {
            let centre = vec2(random.between(100.0, 15_900.0), random.between(100.0, 200.0)) * side as f32;
            let picture = screen.picture(uvec2(211, 157), |canvas| {
                canvas.set_background(Colour(BLUE));
                canvas.set_view(View::new(centre, zoom));
                canvas.tiles(&layer);
            });
            assert_same(&picture.unwrap(), &paint(211, 157, |_, _| GREEN), 0, format!("zoom {zoom} at {centre}"));
        }
    }
}

#[test]
fn half_clear_tiles_never_overlap_at_their_edges() {
    let layer = TileLayer::from_fn(&swatches(16, &[[255, 255, 255, 128]]), uvec2(99, 99), |_| Some(0)).unwrap();
    for zoom in [1.939, 0.71, 3.0] {
        let picture = draw((200, 200), |canvas| {
            canvas.set_view(View::new(vec2(515.3, 509.9), zoom));
            canvas.tiles(&layer);
        });
        assert_same(&picture, &paint(200, 200, |_, _| [128, 128, 128, 255]), 1, zoom);
    }
}

#[test]
fn fine_detail_averages_out_when_zoomed_out() {
    let chequer = Sheet::whole(paint(16, 16, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK })).unwrap();
    let in_tiles = TileLayer::from_fn(&chequer, uvec2(512, 512), |_| Some(0)).unwrap();
    let of_tiles = TileLayer::from_fn(&swatches(16, &[WHITE, BLACK]), uvec2(2048, 2048), |cell| {
        Some((cell.x + cell.y) as u32 % 2)
    });
    let of_tiles = of_tiles.unwrap();
    let mut screen = screen();
    for (layer, zoom) in
        [(&in_tiles, 0.47), (&in_tiles, 0.23), (&in_tiles, 0.05), (&of_tiles, 0.029), (&of_tiles, 0.007)]
    {
        let picture = screen.picture(uvec2(64, 64), |canvas| {
            canvas.set_view(View::new(layer.size().as_vec2() * 8.1, zoom));
            canvas.tiles(layer);
        });
        assert_same(&picture.unwrap(), &paint(64, 64, |_, _| [128, 128, 128, 255]), 3, zoom);
    }
}

#[test]
fn scrolling_moves_the_picture_without_changing_it() {
    let layer = TileLayer::from_picture(noise(1024, 256, 3), UVec2::splat(16)).unwrap();
    let mut screen = screen();
    for zoom in [0.31, 1.939] {
        let mut shot = |pixels: f32| {
            let view = View::new(vec2(400.0 + pixels / zoom, 128.0), zoom);
            let picture = screen.picture(uvec2(120, 60), |canvas| {
                canvas.set_view(view);
                canvas.tiles(&layer);
            });
            (picture.unwrap(), view.to_screen(Vec2::ZERO, uvec2(120, 60)).x)
        };
        let (first, origin) = shot(0.0);
        for pixels in [0.3, 0.6, 1.4, 7.77, 33.2] {
            let (moved, moved_origin) = shot(pixels);
            let part = |picture, x| imageops::crop_imm(picture, x, 0, 80, 60).to_image();
            // The rasteriser's subpixel precision is 1/256.
            assert_same(
                &part(&moved, 0),
                &part(&first, (origin - moved_origin) as u32),
                4,
                format!("{pixels} at {zoom}"),
            );
        }
    }
}

#[test]
fn random_edits_draw_as_a_layer_built_afresh() {
    let (sheet, size) = (swatches(2, &[RED, GREEN, [0, 0, 255, 90]]), uvec2(100, 70));
    let (mut layer, mut random, mut screen) = (TileLayer::new(&sheet, size).unwrap(), Random::new(4), screen());
    for round in 0..12 {
        for _ in 0..1 << round {
            layer.set(random.cell(size + 3).offset(-1, -1), random.below(4).checked_sub(1));
        }
        let afresh = TileLayer::from_fn(&sheet, size, |cell| layer.get(cell)).unwrap();
        for zoom in [1.0, 0.5] {
            let [edited, expected] = [&layer, &afresh].map(|layer| {
                let picture = screen.picture(size * 2, |canvas| {
                    canvas.set_view(View::from_corner(zoom, size * 2));
                    canvas.tiles(layer);
                });
                picture.unwrap()
            });
            assert_same(&edited, &expected, 0, format!("round {round}, zoom {zoom}"));
        }
    }
    assert_eq!(layer.get(Cell::new(-1, 0)), None);
}

#[test]
fn a_picture_larger_than_a_texture_is_split_on_the_way_in_and_out() {
    let gpu = Gpu::headless_with(|limits| limits.max_texture_dimension_2d = 2048).unwrap();
    let picture = noise(4500, 2100, 5);
    let layer = TileLayer::from_picture(picture.clone(), UVec2::splat(32)).unwrap();
    let sheet = Sheet::whole(picture.clone()).unwrap();
    let mut screen = Offscreen::new(&gpu);
    assert_same(&screen.picture(uvec2(4500, 2100), |canvas| canvas.tiles(&layer)).unwrap(), &picture, 0, "as tiles");
    let sprite = fogline_engine::Sprite::new(0, Vec2::ZERO).anchor(Vec2::ZERO);
    let whole = screen.picture(uvec2(4500, 2100), |canvas| canvas.sprite(&sheet, sprite));
    assert_same(&whole.unwrap(), &picture, 0, "as a sprite");
    let after = screen.picture(uvec2(300, 200), |canvas| canvas.tiles(&layer)).unwrap();
    assert_same(&after, &imageops::crop_imm(&picture, 0, 0, 300, 200).to_image(), 0, "after the atlas grew");
}

#[test]
fn a_view_maps_points_there_and_back() {
    let mut random = Random::new(6);
    for _ in 0..1000 {
        let (view, size) = (View::new(random.offset(5000.0), random.between(0.05, 9.0)), uvec2(1281, 720));
        let view = view.turned(random.below(2) as f32 * random.between(-7.0, 7.0));
        let at = random.cell(size).centre();
        assert!(view.to_screen(view.to_world(at, size), size).distance(at) < 0.02, "{view:?}");
    }
}

#[test]
fn a_cell_comes_back_from_the_screen() {
    for_random_cells(|layout, cell, random| {
        let centre = layout.centre(cell);
        let (view, screen) = (View::new(centre + random.offset(200.0), random.between(0.1, 8.0)), uvec2(801, 600));
        assert_eq!(layout.cell_at(view.to_world(view.to_screen(centre, screen), screen)), cell);
    });
}

#[test]
fn a_turned_view_draws_each_cell_where_it_says_and_leaves_no_corner_bare() {
    let (colours, mut screen, mut random) = ([RED, GREEN, BLUE], screen(), Random::new(7));
    let colour_of = |cell: Cell| (cell.x + 2 * cell.y) as u32 % 3;
    let layer = TileLayer::from_fn(&swatches(16, &colours), uvec2(300, 300), |cell| Some(colour_of(cell))).unwrap();
    for frame in 0..24 {
        // Some frames are plain, and the turned ones must not come from what those leave in the cache.
        let rotation = if frame < 8 { 0.0 } else { random.between(-7.0, 7.0) };
        let (view, size) = (View::new(vec2(2400.3, 2000.0), 2.0).turned(rotation), uvec2(431, 157));
        let picture = screen.picture(size, |canvas| {
            canvas.set_view(view);
            canvas.tiles(&layer);
            canvas.circle(view.centre + vec2(30.0, 0.0), 3.0, Colour::WHITE);
        });
        let (picture, dot) = (picture.unwrap(), size.as_vec2() / 2.0 + 60.0 * Vec2::from_angle(rotation));
        assert_pixel(&picture, dot.as_uvec2().into(), WHITE);
        for pixel in Cell::all(size).filter(|pixel| pixel.centre().distance(dot) > 9.0) {
            let cell = view.to_world(pixel.centre(), size) / 16.0;
            if (cell.fract() - 0.5).abs().max_element() < 0.45 {
                assert_pixel(
                    &picture,
                    (pixel.x as u32, pixel.y as u32),
                    colours[colour_of(Cell::containing(cell)) as usize],
                );
            }
        }
    }
}

#[test]
fn small_tiles_that_the_cpu_composites_look_as_the_gpus_quads_do() {
    let (mut random, mut screen, size) = (Random::new(8), screen(), uvec2(50, 40));
    let mut map = Map::new(Orientation::Orthogonal, size, UVec2::splat(16)).unwrap();
    let slopes =
        paint(64, 16, |x, y| [12 * (x % 16) as u8, 5 * y as u8, 60 * (x / 16) as u8, if x < 32 { 255 } else { 150 }]);
    map.add_tileset(Tileset::new("", &Sheet::cut(slopes, UVec2::splat(16)).unwrap())).unwrap();
    map.add_tileset(Tileset::new("tall", &Sheet::whole(noise(32, 48, 1)).unwrap())).unwrap();
    for (opacity, most) in [(1.0, 5), (1.0, 5), (0.6, 6)] {
        let tiles = Tiles::from_fn(size, |_| Tile(random.below(most) | random.below(8) << 29)).unwrap();
        map.layers.push_mut(Layer::new("", Content::Tiles(tiles))).opacity = opacity;
    }
    // Just above this zoom, the picture comes from quads that are twice as large.
    let [(found, few), (expected, many)] = [0.25f32, 0.25f32.next_up()].map(|zoom| {
        let scene = |canvas: &mut Canvas| {
            canvas.set_view(View::from_corner(zoom, canvas.size()));
            canvas.map(&map.clone());
        };
        (screen.picture(uvec2(160, 120), scene).unwrap(), screen.draw(uvec2(160, 120), scene).unwrap().instances)
    });
    assert!(few <= 4 && many > 2000, "{few} and {many}");
    assert_same(&found, &expected, 4, "at zoom 0.25");
}

#[test]
fn from_afar_the_picture_does_not_depend_on_where_the_camera_has_been() {
    let (sheet, size, mut random) = (swatches(4, &[RED, GREEN, BLUE]), uvec2(1500, 1500), Random::new(9));
    let mut layer = TileLayer::from_fn(&sheet, size, |cell| Some((cell.x / 7 + cell.y / 5) as u32 % 3)).unwrap();
    let (mut travelled, mut view) = (screen(), View::new(Vec2::splat(3000.0), 0.5));
    for stay in 0..12 {
        view.zoom = *random.pick(&[0.75, 0.5, 0.25, 0.125]);
        (0..2000).for_each(|_| layer.set(random.cell(size), Some(0)));
        let step = random.offset(50.0) / view.zoom;
        let mut look = |screen: &mut Offscreen, step: Vec2| {
            view.centre = (view.centre + step).clamp(Vec2::ZERO, Vec2::splat(6000.0));
            let picture = screen.picture(uvec2(160, 120), |canvas| {
                canvas.set_view(view);
                canvas.tiles(&layer);
            });
            picture.unwrap()
        };
        let last = (0..14).map(|_| look(&mut travelled, step)).last().unwrap();
        assert_same(&last, &look(&mut screen(), Vec2::ZERO), 3, stay);
    }
}

#[test]
fn with_no_background_the_target_keeps_what_it_held() -> Result<(), Error> {
    // A wide picture is drawn in pieces on one target, so the second starts from the first.
    let mut screen = Offscreen::new(&Gpu::headless_with(|limits| limits.max_texture_dimension_2d = 2048)?);
    let mut background = Some(Colour(RED));
    let picture = screen.picture(uvec2(2050, 1), |canvas| canvas.set_background(background.take()))?;
    assert_pixel(&picture, (2049, 0), RED);
    Ok(())
}
