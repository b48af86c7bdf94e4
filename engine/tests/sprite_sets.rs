//! Kept sprites look as the same sprites drawn one by one, and cost only what changes.

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::map::{Content, Layer, Tile, Tiles, Tileset};
use fogline_engine::{
    Canvas, Colour, Map, MapStyle, Orientation, Picture, Rect, Sheet, Sprite, SpriteId, SpriteSet, View,
};
use support::Random;
use support::drawing::{draw, screen};
use support::pictures::*;

const SIZE: UVec2 = uvec2(120, 90);

/// On whole pixels, so that no rounding decides the picture.
fn place(random: &mut Random) -> Vec2 {
    (random.offset(1.0) * *random.pick(&[100.0, 100.0, 1500.0])).round()
}

fn any_sprite(random: &mut Random, at: Vec2, is_plain: bool) -> Sprite {
    let sprite = Sprite::new(random.below(4), at).flip_x(random.below(2) == 0).layer(random.below(8) as i8 / 7);
    let sprite = sprite.tint(*random.pick(&[Colour::WHITE, Colour([255, 90, 200, 160])]));
    match random.below(if is_plain { 1 } else { 3 }) {
        0 => sprite,
        1 => sprite.scale(vec2(2.0, 3.0)).anchor(vec2(0.5, 1.0)),
        _ => sprite.rotation(random.between(-9.0, 9.0)),
    }
}

#[test]
fn sets_draw_as_their_sprites_would_whatever_is_done_to_them() {
    let smooth = |shade| paint(32, 8, |x, y| [8 * x as u8, 25 * y as u8, shade, 255]);
    let (sheets, mut screen) = ([0, 250].map(|shade| Sheet::cut(smooth(shade), uvec2(8, 8)).unwrap()), screen());
    for seed in 0..4 {
        let (mut random, is_plain) = (Random::new(seed), seed % 2 == 0);
        let mut sets = [0, 1].map(|index| SpriteSet::new(&sheets[index]));
        // Sprites of one depth lie in the order of their slots, so each has a y of its own.
        let mut ids: Vec<(usize, SpriteId, f32)> = Vec::new();
        let (mut view, mut count) = (View::new(Vec2::ZERO, 1.0), 0);
        for frame in 0..90 {
            sets.iter_mut().for_each(SpriteSet::start_tick);
            for _ in 0..if frame == 0 { 5000 } else { *random.pick(&[0, 0, 3, 200]) } {
                let index = random.below(ids.len().max(1) as u32) as usize;
                let (action, at) = (if ids.len() < 4500 { 0 } else { random.below(5) }, place(&mut random));
                if action == 0 {
                    count += 1;
                    let (set, y) = (random.below(2) as usize, (count * 2477 % 16_001 - 8000) as f32 / 16.0);
                    ids.push((set, sets[set].insert(any_sprite(&mut random, at.with_y(y), is_plain)), y));
                    continue;
                }
                let (set, id, y) = ids[index];
                match action {
                    1 => assert!(sets[set].remove(ids.swap_remove(index).1).is_some() && sets[set].get(id).is_none()),
                    2 => sets[set].set(id, any_sprite(&mut random, at.with_y(y), is_plain)),
                    3 => sets[set].move_to(id, at.with_y(y)),
                    _ => sets[set].jump_to(id, at.with_y(y)),
                }
            }
            match random.below(6) {
                0 => view.centre = place(&mut random),
                1 => view.zoom = *random.pick(&[1.0, 2.0]),
                _ => view.centre += random.offset(4.0).round(),
            }
            if frame % 3 == 1 {
                continue;
            }
            let own: Vec<_> = (0..frame % 2 * 30).map(|_| place(&mut random)).collect();
            let [found, expected] = [true, false].map(|is_kept| {
                let picture = screen.picture(SIZE, |canvas| {
                    canvas.set_view(view);
                    match is_kept {
                        true => sets.iter().for_each(|set| canvas.sprite_set(set, 1.0)),
                        false => {
                            ids.iter().for_each(|&(set, id, _)| canvas.sprite(&sheets[set], sets[set].get(id).unwrap()))
                        }
                    }
                    canvas.sprites(&sheets[0], own.iter().map(|&at| Sprite::new(3, at)));
                });
                picture.unwrap()
            });
            // A pixel just on a turned sprite's edge, or between two pixels, may go either way.
            let wrong = found.pixels().zip(expected.pixels()).filter(|(a, b)| !is_near(a.0, b.0, 2)).count();
            assert!(wrong <= if is_plain { 0 } else { 12 }, "seed {seed}, frame {frame}: {wrong} pixels differ");
            assert_eq!(sets[0].len() + sets[1].len(), ids.len());
        }
    }
}

#[test]
fn a_sprite_is_interpolated_through_its_tick_and_then_stands_still() {
    let (mut set, mut screen) = (SpriteSet::new(&swatches(4, &[RED])), screen());
    let id = set.insert(Sprite::new(0, vec2(10.0, 10.0)).anchor(Vec2::ZERO));
    let mut corners = |set: &SpriteSet| {
        [0.0, 0.25, 1.0].map(|blend| {
            let [left, top, ..] = lit_bounds(&screen.picture(SIZE, |canvas| canvas.sprite_set(set, blend)).unwrap());
            assert!(left == u32::MAX || set.position(id, blend) == Some(uvec2(left, top).as_vec2()));
            left
        })
    };
    set.start_tick();
    set.move_to(id, vec2(30.0, 2.0));
    set.move_to(id, vec2(50.0, 2.0));
    assert_eq!(corners(&set), [10, 20, 50]);
    set.start_tick();
    assert_eq!(corners(&set), [50; 3]);
    set.jump_to(id, vec2(8.0, 2.0));
    assert_eq!(corners(&set), [8; 3]);
    // It leaves the view, but is still in it early in the tick.
    set.move_to(id, vec2(408.0, 2.0));
    assert_eq!(corners(&set), [8, 108, u32::MAX]);
}

#[test]
fn a_step_is_as_exact_in_a_world_of_tiny_units_as_in_one_of_pixels() {
    let mut set = SpriteSet::new(&swatches(4, &[RED]));
    for step in [1e-4, 0.013, 7.7, 3000.3] {
        let id = set.insert(Sprite::new(0, Vec2::ZERO));
        set.move_to(id, vec2(step, -step));
        assert!(set.position(id, 0.0).unwrap().abs().max_element() < step / 100.0, "{step}");
    }
}

#[test]
fn a_frame_uploads_only_what_has_changed_and_draws_only_what_is_near() {
    let (sheet, mut random, mut screen) = (swatches(4, &[RED]), Random::new(1), screen());
    let mut sets = [(); 2].map(|()| SpriteSet::new(&sheet));
    let ids: Vec<_> = (0..50_000).map(|_| sets[0].insert(Sprite::new(0, random.offset(2000.0)))).collect();
    let walker = sets[1].insert(Sprite::new(0, Vec2::ZERO));
    let mut frame = |sets: &[SpriteSet; 2], blend| {
        screen.draw(SIZE, |canvas| sets.iter().for_each(|set| canvas.sprite_set(set, blend))).unwrap()
    };
    assert!(frame(&sets, 0.0).upload_bytes > 50_000 * 48);
    let idle = frame(&sets, 0.5);
    assert!(idle.upload_bytes < 256 && idle.draws == 1 && (20..150).contains(&idle.instances), "{idle:?}");
    sets[0].move_to(ids[7], Vec2::ZERO);
    sets[1].move_to(walker, Vec2::ONE);
    assert!((idle.upload_bytes + 16..4096).contains(&frame(&sets, 0.0).upload_bytes));
    assert_eq!(frame(&sets, 0.5).upload_bytes, idle.upload_bytes);

    let held = frame(&sets, 0.5).gpu_bytes;
    drop(sets);
    assert!(held - screen.draw(SIZE, |_| {}).unwrap().gpu_bytes > 2_000_000);
}

#[test]
fn a_removed_id_never_means_another_sprite() {
    let mut set = SpriteSet::new(&swatches(4, &[RED]));
    let (first, second) = (Sprite::new(0, Vec2::ONE), Sprite::new(0, Vec2::NAN));
    let old = set.insert(first);
    assert_eq!([set.remove(old), set.remove(old)], [Some(first), None]);
    let new = set.insert(first);
    set.set(old, second);
    set.jump_to(old, Vec2::INFINITY);
    assert!(old != new && set.get(new) == Some(first) && set.len() == 1);
    set.set(new, second);
    assert_eq!(screen().draw(SIZE, |canvas| canvas.sprite_set(&set, f32::NAN)).unwrap().instances, 0);
    assert!(set.remove(new).is_some() && set.is_empty());
}

#[test]
fn they_are_sorted_with_upright_tiles_and_with_shapes() {
    let mut map = Map::new(Orientation::Orthogonal, uvec2(1, 3), uvec2(8, 8)).unwrap();
    map.add_tileset(Tileset::new("", &Sheet::whole(paint(8, 24, |_, _| GREEN)).unwrap())).unwrap();
    map.layers
        .push(Layer::new("", Content::Tiles(Tiles::from_fn(uvec2(1, 3), |cell| Tile((cell.y == 1).into())).unwrap())));
    let mut set = SpriteSet::new(&swatches(40, &[RED]));
    let id = set.insert(Sprite::new(0, Vec2::ZERO));
    for (y, bar, front) in [(4.0, 4.0, GREEN), (20.0, 19.0, RED), (20.0, 20.0, BLUE)] {
        set.jump_to(id, vec2(4.0, y));
        let scene = |canvas: &mut Canvas| {
            canvas.map_with(&map, MapStyle::default(), |canvas, _| {
                canvas.sorted(|canvas| {
                    canvas.set_depth(0, bar);
                    canvas.rect(Rect::new(Vec2::ZERO, vec2(8.0, 8.0)), Colour(BLUE));
                    canvas.sprite_set(&set, 1.0);
                });
            });
        };
        assert_pixel(&draw((8, 24), scene), (4, 4), front);
        assert_eq!(screen().draw(uvec2(8, 24), scene).unwrap().draws, 1);
    }
}

#[test]
fn many_sets_a_huge_frame_a_missing_frame_and_two_views_all_draw() {
    let one = |sheet: &Sheet, frame, x| {
        let mut set = SpriteSet::new(sheet);
        set.insert(Sprite::new(frame, vec2(x, 0.0)).anchor(Vec2::ZERO));
        set
    };
    let mut sets: Vec<_> =
        (0..20).map(|index| one(&swatches(4, &[[10 * index, 0, 0, 255]]), 0, f32::from(4 * index))).collect();
    sets.insert(0, one(&swatches(4, &[RED]), 1, 80.0));
    sets.insert(0, one(&Sheet::whole(Picture::from_pixel(2100, 4, GREEN.into())).unwrap(), 0, 84.0));
    let picture = draw((100, 8), |canvas| {
        for top in [0.0, 4.0] {
            canvas.set_view(View::pinning(Vec2::ZERO, vec2(0.0, top), 1.0, canvas.size()));
            sets.iter().for_each(|set| canvas.sprite_set(set, 1.0));
        }
    });
    for y in [0, 4] {
        (0..20).for_each(|index| assert_pixel(&picture, (4 * u32::from(index), y), [10 * index, 0, 0, 255]));
        assert_pixel(&picture, (80, y), [255, 0, 255, 255]);
        assert_pixel(&picture, (99, y), GREEN);
    }
}

#[test]
fn a_set_may_show_two_states_in_one_frame() {
    let (mut set, mut screen) = (SpriteSet::new(&swatches(4, &[RED, GREEN])), screen());
    let id = set.insert(Sprite::new(0, Vec2::ZERO));
    for _ in 0..2 {
        let picture = screen.picture(uvec2(8, 4), |canvas| {
            for frame in 0..2 {
                set.set(id, Sprite::new(frame, vec2(4.0 * frame as f32, 0.0)).anchor(Vec2::ZERO));
                canvas.sprite_set(&set, 1.0);
            }
        });
        assert_same(&picture.unwrap(), &paint(8, 4, |x, _| [RED, GREEN][x as usize / 4]), 0, "two states");
    }
}
