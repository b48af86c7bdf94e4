//! How sprites and tiles take light: by where they stand, with glow maps and normal maps, and in every way of drawing them.

use fogline_engine::glam::{Vec2, Vec4, uvec2, vec2};
use fogline_engine::map::Blend;
use fogline_engine::{
    Canvas, Colour, Light, Lighting, Lights, Material, Picture, Rect, Sheet, Sprite, SpriteSet, TileLayer, View,
};
use support::drawing::{draw, screen, steady};
use support::pictures::*;

use crate::lights::dark;

fn lamp(at: Vec2) -> Lights {
    let mut lights = dark();
    lights.all.push(Light::new(at, 60.0));
    lights
}

fn post() -> Sheet {
    Sheet::whole(paint(8, 100, |_, _| WHITE)).unwrap()
}

fn standing(feet: Vec2) -> Sprite {
    Sprite::new(0, feet).anchor(vec2(0.5, 1.0))
}

fn shot(lights: &Lights, scene: impl Fn(&mut Canvas)) -> Picture {
    draw([128; 2], |canvas| canvas.lit(lights, &scene))
}

#[test]
fn a_sprite_is_lit_by_where_it_stands_however_it_is_drawn_and_with_its_feet_off_the_screen() {
    let (sheet, same) =
        (post(), Material::new("", "fn shade(pixel: Pixel) -> vec4f { return pixel.colour; }").unwrap());
    for feet in [vec2(64.0, 120.0), vec2(64.0, 190.0)] {
        let (sprite, mut set) = (standing(feet), SpriteSet::new(&sheet));
        set.insert(sprite);
        let nothing = SpriteSet::clone(&set);
        let ways: [&dyn Fn(&mut Canvas); 6] = [
            &|canvas| canvas.sprite(&sheet, sprite),
            &|canvas| canvas.sprite(&sheet, sprite.between_pixels()),
            &|canvas| canvas.sprite_set(&set, 1.0),
            &|canvas| (canvas.sprite_set(&nothing, 1.0), canvas.sprite(&sheet, sprite)).1,
            &|canvas| canvas.sprite_with(&sheet, sprite, &same, Vec4::ZERO),
            &|canvas| (canvas.sprite(&sheet, sprite), canvas.rect(Rect::new(Vec2::ZERO, Vec2::ONE), Colour::WHITE)).1,
        ];
        for (way, scene) in ways.into_iter().enumerate() {
            let picture = draw([192, 128], |canvas| canvas.lit(&lamp(feet + vec2(30.0, 0.0)), scene));
            for y in [feet.y as u32 - 98, 118] {
                assert!(is_near(picture[(64, y)].0, [96, 96, 96, 255], 3), "way {way}: {:?}", picture[(64, y)]);
            }
        }
    }
}

#[test]
fn a_tree_is_not_darkened_by_its_own_shadow_from_any_side() {
    let (sheet, feet) = (post(), vec2(64.0, 110.0));
    for turn in 0..12 {
        let mut lights = lamp(feet + 30.0 * Vec2::from_angle(turn as f32 * 0.52));
        let plain = shot(&lights, |canvas| canvas.sprite(&sheet, standing(feet)));
        let round = shot(&lights, |canvas| (canvas.occluder(feet, 5.0), canvas.sprite(&sheet, standing(feet))).1);
        lights
            .occluders
            .add_thing(&[(-4.0, -7.0), (4.0, -7.0), (4.0, -1.0), (-4.0, -1.0)].map(|at| feet + Vec2::from(at)), feet);
        let fixed = shot(&lights, |canvas| canvas.sprite(&sheet, standing(feet)));
        assert_same(&round, &plain, 2, turn);
        assert_same(&fixed, &plain, 2, turn);
    }
}

#[test]
fn the_lighting_can_change_within_one_sort_and_one_draw() {
    let (sheet, lights) = (post(), lamp(vec2(40.0, 120.0)));
    let mut set = SpriteSet::new(&sheet);
    set.insert(standing(vec2(100.0, 121.0)));
    for has_set in [false, true] {
        let scene = |canvas: &mut Canvas| {
            canvas.sorted(|canvas| {
                canvas.sprite(&sheet, standing(vec2(40.0, 120.0)));
                canvas.set_lighting(Lighting::Off);
                canvas.rect(Rect::new(vec2(0.0, 0.0), vec2(8.0, 8.0)), Colour::hex(0x00ff00));
                if has_set {
                    canvas.sprite_set(&set, 1.0);
                }
                canvas.set_lighting(Lighting::Flat);
                canvas.sprite(&sheet, standing(vec2(50.0, 119.0)));
                canvas.set_lighting(Lighting::Standing);
                canvas.sprite(&sheet, standing(vec2(120.0, 110.0)).blend(Blend::Add).tint(Colour::hex(0x0000ff)));
            });
        };
        let picture = shot(&lights, scene);
        assert!(picture[(40, 25)].0[0] > 245 && picture[(50, 115)].0[0] > 200);
        for (at, colour) in
            [((4, 4), GREEN), ((50, 25), BLACK), ((120, 25), BLUE), ((100, 25), if has_set { WHITE } else { BLACK })]
        {
            assert_pixel(&picture, at, colour);
        }
        assert_eq!(steady([128; 2], |canvas| canvas.lit(&lights, scene)).draws, 3);
    }
}

#[test]
fn cached_tiles_are_lit_as_a_shape_is_at_any_zoom() {
    let (lights, mut screen) = (lamp(vec2(60.0, 70.0)), screen());
    let ground = TileLayer::from_fn(&swatches(16, &[WHITE]), uvec2(64, 64), |_| Some(0)).unwrap();
    for view in [
        View::new(Vec2::splat(70.0), 1.0),
        View::new(Vec2::splat(70.0), 1.7),
        View::new(Vec2::splat(95.0), 1.0).turned(0.5),
    ] {
        let mut of = |scene: &dyn Fn(&mut Canvas)| {
            screen.picture(uvec2(128, 128), |canvas| (canvas.set_view(view), canvas.lit(&lights, scene)).1).unwrap()
        };
        let expected = of(&|canvas| canvas.rect(Rect::new(Vec2::ZERO, Vec2::splat(900.0)), Colour::WHITE));
        (0..3).for_each(|_| assert_same(&of(&|canvas| canvas.tiles(&ground)), &expected, 1, format!("{view:?}")));
    }
}

#[test]
fn glowing_parts_keep_their_colour_and_leave_nothing_behind_in_the_atlas() {
    let mut screen = screen();
    let mut shot = |sheet: &Sheet| {
        let layer = TileLayer::from_fn(sheet, uvec2(1, 1), |_| Some(0)).unwrap();
        let scene = |canvas: &mut Canvas| (canvas.tiles(&layer), canvas.sprite(sheet, Sprite::new(0, vec2(24.0, 8.0))));
        let picture = screen.picture(uvec2(32, 16), |canvas| _ = canvas.lit(&dark(), scene)).unwrap();
        [2, 12, 18, 28].map(|x| picture[(x, 8)].0)
    };
    let glowing = |mask: fn(u32) -> bool| {
        swatches(16, &[RED]).with_glow(&paint(16, 16, |x, _| if mask(x) { WHITE } else { [0; 4] })).unwrap()
    };
    assert_eq!(shot(&glowing(|x| x < 8)), [RED, BLACK, RED, BLACK]);
    let (plain, other) = (swatches(16, &[GREEN]), glowing(|_| true));
    let picture = screen.picture(uvec2(32, 16), |canvas| {
        canvas.lit(&dark(), |canvas| {
            [(&plain, 8.0), (&other, 24.0)].map(|(sheet, x)| canvas.sprite(sheet, Sprite::new(0, vec2(x, 8.0))))
        });
    });
    assert_eq!([2, 18].map(|x| picture.as_ref().unwrap()[(x, 8)].0), [BLACK, RED]);
    let error = plain.with_glow(&paint(3, 4, |_, _| WHITE)).err().unwrap();
    assert_eq!(error.to_string(), "the glow map has 3×4 pixels, but its picture has 16×16");
}

#[test]
fn a_normal_map_shades_by_the_direction_of_the_light_and_follows_a_flip() {
    // From the left: facing left, flat, and facing up.
    let normals =
        paint(24, 24, |x, _| [[38, 128, 218, 255], [128, 128, 255, 255], [128, 218, 218, 255]][x as usize / 8]);
    let plain = swatches(24, &[[128, 128, 128, 255]]);
    let (bumpy, at) = (plain.with_normals(&normals).unwrap(), Vec2::splat(64.0));
    let thirds = |sheet: &Sheet, from: Vec2, flips: bool| {
        let picture = shot(&lamp(at + 30.0 * from), |canvas| canvas.sprite(sheet, Sprite::new(0, at).flip_x(flips)));
        [56, 64, 72].map(|x| i32::from(picture[(x, 64)].0[0]))
    };
    let flat = thirds(&plain, Vec2::X, false)[1];
    let compared = |from, flips| thirds(&bumpy, from, flips).map(|level| ((level - flat) / 20).signum());
    assert_eq!(compared(-Vec2::X, false), [1, 0, 0]);
    assert_eq!(compared(Vec2::X, false), [-1, 0, 0]);
    assert_eq!(compared(-Vec2::Y, false), [0, 0, 1]);
    assert_eq!(compared(Vec2::X, true), [0, 0, 1]);
}
