//! Sprites that flash, add light or have a material, and the uniforms and names of a game's WGSL.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, Vec4, uvec2, vec2, vec3, vec4};
use fogline_engine::map::Blend;
use fogline_engine::{Canvas, Colour, Effect, Material, Rect, Sheet, Sprite, SpriteSet, TextStyle, View};
use support::Random;
use support::drawing::{draw, screen, steady};
use support::pictures::*;

fn material(colour: &str) -> Material {
    Material::new("mine.wgsl", &format!("fn shade(pixel: Pixel) -> vec4f {{ return {colour}; }}")).unwrap()
}

const AT_CORNER: Sprite = Sprite::new(0, Vec2::ZERO).anchor(Vec2::ZERO);

#[test]
fn a_flash_keeps_the_shape_and_light_adds_with_a_material_or_without_and_in_a_set() {
    let sheet = Sheet::whole(paint(3, 1, |x, _| [200, 0, 100, [255, 128, 0][x as usize]])).unwrap();
    let (same, behind) = (material("pixel.colour"), [0, 40, 0, 255]);
    let cases = [
        (AT_CORNER.flash(Colour::WHITE, 1.0), [WHITE, [128, 148, 128, 255]]),
        (AT_CORNER.flash(Colour(BLUE), 0.5), [[100, 0, 178, 255], [50, 20, 89, 255]]),
        (AT_CORNER.flash(Colour::WHITE, 7.0).tint(Colour::WHITE.faded(0.5)), [[128, 148, 128, 255], [64, 94, 64, 255]]),
        (AT_CORNER.flash(Colour::WHITE, f32::NAN), [[200, 0, 100, 255], [100, 20, 50, 255]]),
        (AT_CORNER.blend(Blend::Add), [[200, 40, 100, 255], [100, 40, 50, 255]]),
    ];
    let mut screen = screen();
    for (case, (sprite, [opaque, half])) in cases.into_iter().enumerate() {
        let mut set = SpriteSet::new(&sheet);
        set.insert(sprite);
        for way in 0..4 {
            let picture = screen.picture(uvec2(3, 1), |canvas| {
                canvas.set_background(Colour(behind));
                match way {
                    0 => canvas.sprite(&sheet, sprite),
                    1 => canvas.sprites(&sheet, [Sprite::new(0, Vec2::splat(-9.0)), sprite]),
                    2 => canvas.sprite_set(&set, 1.0),
                    _ => canvas.sprite_with(&sheet, sprite, &same, Vec4::ZERO),
                }
            });
            assert_same(
                &picture.unwrap(),
                &paint(3, 1, |x, _| [opaque, half, behind][x as usize]),
                2,
                format_args!("{case}, {way}"),
            );
        }
    }
}

#[test]
fn three_hundred_with_one_material_are_one_draw_with_their_bars_names_flashes_and_a_set() {
    let (sheet, shaded) = (swatches(4, &[RED]), material("pixel.values"));
    let mut trees = SpriteSet::new(&sheet);
    trees.insert(Sprite::new(0, vec2(9.0, 50.0)));
    for has_set in [false, true] {
        let stats = steady([100, 100], |canvas| {
            let mut random = Random::new(1);
            canvas.sorted(|canvas| {
                if has_set {
                    canvas.sprite_set(&trees, 1.0);
                }
                for _ in 0..300 {
                    let at = random.offset(45.0) + 50.0;
                    canvas.sprite_with(&sheet, Sprite::new(0, at), &shaded, at.extend(0.0).extend(1.0));
                    canvas.rect(Rect::around(at, vec2(4.0, 1.0)), Colour(GREEN));
                    canvas.text("a", at, TextStyle::new(8.0, Colour::WHITE));
                    canvas.sprite(&sheet, Sprite::new(0, at + 1.0).flash(Colour::WHITE, 0.5).blend(Blend::Add));
                }
            });
        });
        assert_eq!((stats.draws, stats.instances, stats.pipelines_compiled), (1, 1500 + u64::from(has_set), 0));
    }
}

#[test]
fn any_mix_of_styles_is_drawn_as_if_each_sprite_were_drawn_alone_in_its_order() {
    let sheet = Sheet::cut(noise(24, 8, 5), UVec2::splat(8)).unwrap();
    let materials = [material("pixel.colour.gbra"), material("vec4f(pixel.values.xyz, 0.8)")];
    let mut screen = screen();
    for seed in 0..8 {
        let mut random = Random::new(seed);
        let mut things: Vec<(f32, Sprite, u32)> = (0..40)
            .map(|index| {
                let at = vec2(random.below(24) as f32, ((index * 17) % 40) as f32 / 2.0);
                let blend = *random.pick(&[Blend::Normal, Blend::Normal, Blend::Add, Blend::Multiply, Blend::Screen]);
                // Two that read the screen would be mixed in together.
                let blend = if index == 9 { Blend::Darken } else { blend };
                let sprite =
                    Sprite::new(random.below(3), at).blend(blend).flash(Colour(GREEN), random.between(-2.0, 0.8));
                (at.y, sprite, random.below(3 + seed as u32 % 2))
            })
            .collect();
        let one = |canvas: &mut Canvas, &(y, sprite, way): &(f32, Sprite, u32)| match materials.get(way as usize) {
            Some(material) => canvas.sprite_with(&sheet, sprite, material, vec4(y / 20.0, 0.5, 1.0, 0.0)),
            None => canvas.sprite(&sheet, sprite),
        };
        let mut set = SpriteSet::new(&sheet);
        for (_, sprite, _) in things.iter().filter(|thing| thing.2 == 3) {
            set.insert(*sprite);
        }
        let together = screen.picture(uvec2(24, 20), |canvas| {
            things.iter().filter(|thing| thing.2 != 3).for_each(|thing| one(canvas, thing));
            canvas.sprite_set(&set, 1.0);
            canvas.rect(Rect::new(Vec2::ZERO, Vec2::splat(3.0)), Colour::WHITE);
        });
        things.sort_by(|a, b| a.0.total_cmp(&b.0));
        let in_turn = screen.picture(uvec2(24, 20), |canvas| {
            things.iter().for_each(|thing| canvas.viewport(canvas.bounds(), |canvas| one(canvas, thing)));
            canvas.rect(Rect::new(Vec2::ZERO, Vec2::splat(3.0)), Colour::WHITE);
        });
        assert_same(&together.unwrap(), &in_turn.unwrap(), 2, seed);
    }
}

#[test]
fn a_material_reads_its_frame_its_place_and_the_time() {
    let pattern = noise(8, 4, 2);
    let sheet = Sheet::cut(pattern.clone(), UVec2::splat(4)).unwrap();
    let drawn = |colour: &str| {
        let own = material(colour);
        draw([8, 8], |canvas| {
            canvas.set_view(View::new(vec2(102.0, 52.0), 2.0));
            canvas.set_time(Duration::from_millis(200));
            canvas.sprite_with(&sheet, Sprite::new(1, vec2(102.0, 52.0)), &own, Vec4::ZERO);
        })
    };
    let shifted = paint(8, 8, |x, y| if x < 6 { pattern[(5 + x / 2, y / 2)].0 } else { BLACK });
    assert_same(&drawn("frame(pixel.inside + vec2f(1.0, 0.0) / pixel.size)"), &shifted, 1, "its neighbour");
    assert_pixel(&drawn("vec4f(pixel.world / 255.0, pixel.time, 1.0)"), (7, 0), [104, 50, 51, 255]);
}

const TYPED: &str = "
struct Look { count: i32, edge: vec3f, shift: vec2f, palette: array<vec4f, 3>, index: u32 }
var<uniform> look: Look;
var<uniform> gain: f32;
var ramp: texture_2d<f32>;

fn shade(pixel: Pixel) -> vec4f {
    let all = array(vec4f(look.edge, 1.0), vec4f(look.shift, f32(-look.count) * gain, 1.0), look.palette[look.index], texel(ramp, vec2f(3.0, 0.0)));
    return all[i32(pixel.world.x)];
}";

#[test]
fn uniforms_and_pictures_are_set_by_name_for_the_draws_that_follow() {
    let (sheet, mut own) =
        (Sheet::whole(paint(4, 1, |_, _| WHITE)).unwrap(), Material::new("typed.wgsl", TYPED).unwrap());
    own.set("count", -2).unwrap();
    own.set("edge", Colour(GREEN)).unwrap();
    own.set("shift", vec2(1.0, 0.2)).unwrap();
    own.set("gain", 0.2).unwrap();
    own.set("palette", &[Colour(RED), Colour(BLUE)][..]).unwrap();
    own.set("ramp", paint(2, 1, |x, _| [RED, GREEN][x as usize])).unwrap();
    let mut screen = screen();
    let picture = screen.picture(uvec2(4, 3), |canvas| {
        for (y, index) in [(0.0, 0), (1.0, 1), (2.0, 1)] {
            own.set("index", index).unwrap();
            canvas.sprite_with(&sheet, Sprite::new(0, vec2(0.0, y)).anchor(Vec2::ZERO), &own, Vec4::ZERO);
        }
    });
    let expected = paint(4, 3, |x, y| [GREEN, [255, 51, 102, 255], if y == 0 { RED } else { BLUE }, GREEN][x as usize]);
    assert_same(&picture.unwrap(), &expected, 1, "each type");
    assert_eq!(screen.renderer().profiler().stats().draws, 2);

    assert_eq!(
        own.set("gian", 1.0).unwrap_err().to_string(),
        r#"typed.wgsl: there is no uniform or texture "gian"; the nearest is "gain""#
    );
    let wrong = [
        own.set("gain", 1),
        own.set("index", -1),
        own.set("shift", vec3(0.0, 0.0, 0.0)),
        own.set("palette", &[Vec4::ZERO; 4][..]),
        own.set("ramp", 1.0),
    ];
    let needs = ["an f32", "a u32", "a Vec2", "a slice of up to 3 of Vec4 or Colour", "a Picture or a Target"];
    for (outcome, needs) in wrong.into_iter().zip(needs) {
        assert!(outcome.unwrap_err().cause.ends_with(&format!("needs {needs}")), "{needs}");
    }
}

#[test]
fn no_name_of_the_engines_is_barred_to_a_game() {
    let files = [fogline_shaders::MATERIAL, fogline_shaders::EFFECT].concat();
    let mut declared: Vec<&str> = files
        .iter()
        .flat_map(|file| file.text.lines())
        .filter_map(|line| {
            let rest = ["fn ", "struct ", "const ", "override ", "var<private> "]
                .iter()
                .find_map(|start| line.strip_prefix(start));
            let rest = rest.or_else(|| Some(line.strip_prefix("@group")?.split_once(" var")?.1.split_once(' ')?.1))?;
            rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
        })
        .filter(|&name| name != "Pixel")
        .chain(["saturate", "select", "position", "time", "values"])
        .collect();
    declared.sort_unstable();
    declared.dedup();
    assert!(declared.len() > 60 && declared.contains(&"atlas") && declared.contains(&"vertex"));
    let constants: String = declared.iter().map(|name| format!("const {name} = 1.0; /* {name} /* */ */\n")).collect();
    let wgsl = format!(
        "{constants} struct Own {{ time: f32 }} var<uniform> corner: Own;
        fn shade(pixel: Pixel) -> vec4f {{ return vec4f({}, pixel.values.y, corner.time, 1.0); }}",
        declared.join(" * ")
    );
    let (mut effect, mut own) = (Effect::new("all.wgsl", &wgsl).unwrap(), Material::new("all.wgsl", &wgsl).unwrap());
    effect.set("time", 0.2).unwrap();
    own.set("time", 0.4).unwrap();
    let sheet = swatches(1, &[BLUE]);
    let picture = draw([2, 1], |canvas| {
        canvas.effect(&effect, canvas.bounds(), Vec4::ONE);
        canvas.sprite_with(&sheet, AT_CORNER, &own, Vec4::ZERO);
    });
    assert_same(&picture, &paint(2, 1, |x, _| [[255, 0, 102, 255], [255, 255, 51, 255]][x as usize]), 1, "the names");
}

#[test]
fn a_fault_gives_the_games_own_line_and_names() {
    let shade = "fn shade(pixel: Pixel) -> vec4f { return vec4f(1.0); }";
    for (wgsl, start) in [
        (
            format!("var<uniform> a: f32;\n\nfn turn() -> f32 {{ return nothing; }}\n{shade}"),
            "mine.wgsl:3: no definition in scope",
        ),
        (format!("fn turn() {{}}\nfn turn() {{}}\n{shade}"), "mine.wgsl:2: redefinition of `turn`"),
        (format!("{shade}\nvar<uniform> spin: mat4x4f;"), r#"mine.wgsl:2: "spin" must be an f32,"#),
        (
            format!("{shade}\n\n@group(2) @binding(7) var<uniform> a: f32;"),
            "mine.wgsl:3: leave out `@group` and `@binding`",
        ),
        (format!("{shade}\nvar<uniform> a: array<vec4f, 5000>;"), "mine.wgsl:2: this uniform has 80000 bytes"),
        ("fn other() {}".into(), "mine.wgsl: it needs `fn shade(pixel: Pixel) -> vec4f`"),
        (format!("{shade}\nfn open() {{\n"), "mine.wgsl:2: the file ends before a `{` is closed"),
        (format!("{shade} /* never closed"), "mine.wgsl"),
    ] {
        for fault in [Material::new("mine.wgsl", &wgsl).err(), Effect::new("mine.wgsl", &wgsl).err()] {
            assert!(fault.as_ref().is_some_and(|fault| fault.to_string().starts_with(start)), "{fault:?}");
        }
    }
}
