//! The backdrop, a cache of static tile layers, gives the same picture as drawing without it.

use std::time::Duration;

use fogline_engine::glam::{Vec2, uvec2, vec2};
use fogline_engine::map::{AnimationFrame, Content, Layer, Tile, Tiles, Tileset};
use fogline_engine::{Canvas, Colour, Map, Rect, Sheet, Sprite, View};
use support::Random;
use support::drawing::screen;
use support::maps::orientations;
use support::pictures::*;

#[test]
fn whatever_changes_between_frames_the_picture_is_that_of_drawing_afresh() {
    let (mut kept, mut afresh, hero, mut copied) = (screen(), screen(), swatches(9, &[RED]), 0);
    kept.renderer().keep_backdrop(true);
    for (seed, orientation) in (0..).zip(orientations().into_iter().step_by(2)) {
        let (mut random, cells) = (Random::new(seed), uvec2(90, 90));
        let mut map = Map::new(orientation, cells, uvec2(16, 12)).unwrap();
        let shades = paint(64, 20, |x, y| [(4 * x) as u8, (12 * y) as u8, 90, if x < 32 { 255 } else { 130 }]);
        let mut tileset = Tileset::new("", &Sheet::cut(shades, uvec2(16, 20)).unwrap());
        let animation = &mut tileset.tiles.entry(3).or_default().animation;
        animation.extend([0, 2].map(|id| AnimationFrame { id, milliseconds: 50 }));
        map.add_tileset(tileset).unwrap();
        for name in ["a", "b", "c"] {
            map.layers.push(Layer::new(
                name,
                Content::Tiles(Tiles::from_fn(cells, |_| Tile(random.below(8).saturating_sub(4))).unwrap()),
            ));
        }
        let (mut view, mut velocity) = (View::new(map.bounds().centre(), 1.0), Vec2::ZERO);
        let (mut size, mut clip, mut background) = (uvec2(200, 130), None, Colour::BLACK);
        for frame in 0..250 {
            let layer = random.below(3) as usize;
            match random.below(140) {
                0 => view.zoom = *random.pick(&[1.0, 2.0, 1.25, 0.125]),
                1 => view.centre = map.bounds().min + random.cell(map.bounds().size().as_uvec2()).centre(),
                2 => size = uvec2(150 + random.below(99), 128),
                3 => background = Colour([9, 99, 9, *random.pick(&[0, 255])]),
                4 => clip = clip.xor(Some(Rect::new(vec2(20.0, 30.0), vec2(99.0, 70.0)))),
                5 => map.layers[layer].visible ^= true,
                6 => map.layers[layer].opacity = random.between(0.5, 1.0),
                7 => map.layers[layer].parallax.x = *random.pick(&[1.0, 0.5]),
                8 | 9 => {
                    let cell = map.layout().cell_at(view.centre);
                    map.tiles_mut(["a", "b", "c"][layer])
                        .unwrap()
                        .set(cell, Tile(random.below(if layer == 0 { 4 } else { 5 })));
                }
                10..20 => velocity = random.offset(1.0) * *random.pick(&[3.0, 20.0, 64.0]),
                _ => {}
            }
            view.centre = (view.centre + velocity / view.zoom).clamp(map.bounds().min, map.bounds().max);
            let scene = |canvas: &mut Canvas| {
                canvas.set_background(background);
                canvas.set_time(Duration::from_millis(17 * frame));
                canvas.set_view(view);
                canvas.set_clip(clip);
                canvas.map(&map);
                canvas.sprite(&hero, Sprite::new(0, view.centre));
            };
            let [found, expected] = [&mut kept, &mut afresh].map(|screen| screen.picture(size, scene).unwrap());
            // At fractional zooms, the rasteriser's subpixel precision of 1/256 shows.
            assert_same(
                &found,
                &expected,
                if view.zoom.fract() == 0.0 { 0 } else { 3 },
                format!("seed {seed}, frame {frame}"),
            );
            if frame % 5 == 0 {
                let [found, expected] = [&mut kept, &mut afresh].map(|screen| screen.draw(size, scene).unwrap());
                copied += u32::from((found.draws, found.instances) != (expected.draws, expected.instances));
            }
        }
    }
    assert!(copied > 100, "the backdrop was used in only {copied} of 300 frames");
}
