//! Tiled's blend modes, against the formulas of the W3C's Compositing and Blending. Also the fog's colour.

use fogline_engine::glam::{UVec2, Vec2, Vec4, uvec2, vec2};
use fogline_engine::map::{Axis, Blend, Content, Layer, Stagger, Tile, Tiles, Tileset};
use fogline_engine::{
    Canvas, Cell, Colour, Effect, FogLayer, Layout, Map, Orientation, Picture, Sheet, Sprite, Target, View, Vision,
};
use support::drawing::{draw, shot};
use support::maps::{project, tmx};
use support::pictures::*;

/// A mode's name in Tiled, and its function of the colour behind and its own.
type Mode = (&'static str, Blend, fn(f32, f32) -> f32);

fn hard_light(behind: f32, own: f32) -> f32 {
    if own <= 0.5 { behind * 2.0 * own } else { behind + (2.0 * own - 1.0) - behind * (2.0 * own - 1.0) }
}

const MODES: [Mode; 11] = [
    ("multiply", Blend::Multiply, |behind, own| behind * own),
    ("screen", Blend::Screen, |behind, own| behind + own - behind * own),
    ("exclusion", Blend::Exclusion, |behind, own| behind + own - 2.0 * behind * own),
    ("overlay", Blend::Overlay, |behind, own| hard_light(own, behind)),
    ("darken", Blend::Darken, f32::min),
    ("lighten", Blend::Lighten, f32::max),
    (
        "color-dodge",
        Blend::ColourDodge,
        |behind, own| if behind == 0.0 { 0.0 } else { (behind / (1.0 - own)).min(1.0) },
    ),
    (
        "color-burn",
        Blend::ColourBurn,
        |behind, own| if behind == 1.0 { 1.0 } else { 1.0 - ((1.0 - behind) / own).min(1.0) },
    ),
    ("hard-light", Blend::HardLight, hard_light),
    ("soft-light", Blend::SoftLight, |behind, own| match own <= 0.5 {
        true => behind - (1.0 - 2.0 * own) * behind * (1.0 - behind),
        false if behind <= 0.25 => {
            behind + (2.0 * own - 1.0) * (((16.0 * behind - 12.0) * behind + 4.0) * behind - behind)
        }
        false => behind + (2.0 * own - 1.0) * (behind.sqrt() - behind),
    }),
    ("difference", Blend::Difference, |behind, own| (behind - own).abs()),
];

/// Every pair of six levels, at an alpha that keeps those exact when premultiplied.
fn pictures() -> [Picture; 2] {
    let level = |step: u32| (51 * (step % 6)) as u8;
    [
        paint(6, 18, |x, _| [level(x), level(x + 1), level(x + 3), 255]),
        paint(6, 18, |_, y| [level(y), level(y), level(y + 2), [255, 170, 0][y as usize / 6]]),
    ]
}

fn mixed(behind: &Picture, own: &Picture, mode: fn(f32, f32) -> f32) -> Picture {
    paint(6, 18, |x, y| {
        let [behind, own] = [behind, own].map(|picture| picture[(x, y)].0.map(|channel| f32::from(channel) / 255.0));
        let channel = |index: usize| behind[index] + own[3] * (mode(behind[index], own[index]) - behind[index]);
        [channel(0), channel(1), channel(2), 1.0].map(|channel| (255.0 * channel).round() as u8)
    })
}

#[test]
fn each_mode_is_right_for_tiles_sprites_and_effects_on_the_screen_and_in_a_target() {
    let [behind, own] = pictures();
    let sheets = [&behind, &own].map(|picture| Sheet::whole(picture.clone()).unwrap());
    let effect = Effect::new("own.wgsl", "fn shade(pixel: Pixel) -> vec4f { return picture(pixel.world); }")
        .unwrap()
        .with_picture(own.clone());
    let (sprite, target) = (Sprite::new(0, Vec2::ZERO).anchor(Vec2::ZERO), Target::screen());
    for (name, blend, mode) in MODES {
        let expected = mixed(&behind, &own, mode);
        let sprites = |canvas: &mut Canvas| {
            canvas.sprite(&sheets[1], sprite.blend(blend).layer(1));
            canvas.sprite(&sheets[0], sprite);
        };
        let mut screen = support::drawing::screen();
        let mut check = |what: &str, scene: &dyn Fn(&mut Canvas)| {
            assert_same(&screen.picture(uvec2(6, 18), scene).unwrap(), &expected, 2, format_args!("{name}, {what}"));
        };
        check("a sprite", &sprites);
        check("in a target", &|canvas| {
            canvas.draw_to(&target, sprites);
            canvas.sprite(&target.sheet(), sprite);
        });
        check("an effect", &|canvas| {
            canvas.sprite(&sheets[0], sprite);
            canvas.effect(&effect.clone().with_blend(blend), canvas.bounds(), Vec4::ZERO);
        });
        let map = layered(&sheets, &[blend]);
        check("a layer", &|canvas| canvas.map(&map));
    }
}

/// The first sheet, and over it a layer of the second in each mode.
fn layered(sheets: &[Sheet; 2], modes: &[Blend]) -> Map {
    let mut map = Map::new(Orientation::Orthogonal, UVec2::ONE, uvec2(6, 18)).unwrap();
    let ids = sheets.each_ref().map(|sheet| map.add_tileset(Tileset::new("", sheet)).unwrap());
    for (id, blend) in [(ids[0], Blend::Normal)].into_iter().chain(modes.iter().map(|&blend| (ids[1], blend))) {
        map.layers.push_mut(Layer::new("", Content::Tiles(Tiles::from_fn(UVec2::ONE, |_| Tile(id)).unwrap()))).blend =
            blend;
    }
    map
}

#[test]
fn layers_in_one_mode_are_mixed_in_one_after_the_other() {
    let [behind, own] = pictures();
    let map = layered(&[&behind, &own].map(|picture| Sheet::whole(picture.clone()).unwrap()), &[Blend::Difference; 2]);
    let difference = MODES[10].2;
    assert_same(&shot(&map), &mixed(&mixed(&behind, &own, difference), &own, difference), 2, "twice");
}

#[test]
fn each_mode_is_read_by_tileds_name_with_no_warning() {
    let folder = project();
    let read = |name: &str| {
        folder.map(tmx(1, 1, r#"tilewidth="8" tileheight="8""#, &format!(r#"<objectgroup name="a" mode="{name}"/>"#)))
    };
    for (name, blend, _) in MODES {
        assert_eq!((read(name).layers[0].blend, read(name).warnings().len()), (blend, 0));
    }
    assert!(read("hue").warnings()[0].to_string().contains(r#"has the unknown blend mode "hue""#));
}

#[test]
fn fog_has_its_colour_on_squares_and_on_hexagons() {
    let hexagons = Orientation::Hexagonal { stagger: Stagger { axis: Axis::Y, even: false }, side: 4 };
    for orientation in [Orientation::Orthogonal, hexagons] {
        let layout = Layout::new(orientation, UVec2::splat(8), 9);
        let mut vision = Vision::new(layout.lattice(), UVec2::splat(9));
        vision.set_sight(0, layout.lattice().disc(Cell::new(4, 4), 2));
        vision.set_sight(0, layout.lattice().disc(Cell::new(1, 1), 1));
        let mut fog = FogLayer::new(&vision, layout).unwrap();
        fog.colour = Colour(BLUE);
        for (cell, expected) in [([1, 1], RED), ([4, 4], [127, 0, 128, 255]), ([7, 8], BLUE)] {
            let picture = draw([1, 1], |canvas| {
                canvas.set_background(Colour(RED));
                canvas.set_view(View::pinning(layout.centre(cell.into()), vec2(0.5, 0.5), 16.0, UVec2::ONE));
                canvas.fog(&fog);
            });
            assert_pixel(&picture, (0, 0), expected);
        }
    }
}
