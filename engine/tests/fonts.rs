//! Fonts: a game's own, pixel fonts, fallback, shaping, alignment, outlines, and Tiled's text objects.

use std::sync::Mutex;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::map::{Align, Content, Layer, Object, ObjectLayer, Shape, Text};
use fogline_engine::{Canvas, Colour, Font, Map, Orientation, Picture, Sheet, TextStyle, View, log};
use support::Random;
use support::drawing::{draw, screen};
use support::pictures::*;

const WHITE_TEXT: TextStyle = TextStyle::new(24.0, Colour::WHITE);

/// The letters H, I and j, in frames of 4×4.
fn tiny_sheet(paper: [u8; 4]) -> Sheet {
    let rows = [".#.#.#.....#", ".###.#......", ".#.#.#.....#", "..........##"];
    let picture = paint(12, 4, |x, y| if rows[y as usize].as_bytes()[x as usize] == b'#' { RED } else { paper });
    Sheet::cut(picture, UVec2::splat(4)).unwrap()
}

fn tiny() -> Font {
    Font::from_sheet("Tiny", &tiny_sheet([0; 4]), "HIj").unwrap()
}

fn written(font: &Font, text: &str, style: TextStyle, size: [u32; 2]) -> Picture {
    draw(size, |canvas| {
        canvas.set_font(font);
        canvas.text(text, Vec2::ONE, style);
    })
}

/// White as `#`, red as `o`, and black as a dot.
fn rows(picture: &Picture) -> Vec<String> {
    let mark = |pixel: &fogline_engine::image::Rgba<u8>| {
        [(WHITE, '#'), (RED, 'o'), (BLACK, '.')].iter().find(|own| own.0 == pixel.0).map_or('?', |own| own.1)
    };
    picture.rows().map(|row| row.map(mark).collect()).collect()
}

#[test]
fn a_pixel_font_is_proportional_sharp_at_any_size_and_has_a_square_outline() {
    let plain =
        ["..............", ".#.#.#....#...", ".###.#........", ".#.#.#....#...", ".........##...", ".............."];
    let on_paper = Font::from_sheet("Tiny", &tiny_sheet(BLUE), "HIj").unwrap();
    for (font, size) in [(tiny(), 4.0), (tiny(), 2.5), (tiny(), 5.9), (on_paper, 4.0)] {
        assert_eq!(rows(&written(&font, "HI j", TextStyle::new(size, Colour::WHITE), [14, 6])), plain, "{size}");
    }
    let large = written(&tiny(), "HI j", TextStyle::new(11.0, Colour::WHITE), [40, 13]);
    assert_same(
        &large,
        &paint(40, 13, |x, y| {
            if plain[(y as usize).div_ceil(3)].as_bytes()[(x as usize).div_ceil(3)] == b'#' { WHITE } else { BLACK }
        }),
        0,
        "at three times",
    );
    let outlined = written(&tiny(), "HI", TextStyle::new(4.0, Colour::WHITE).outline(Colour(RED), 1.0), [8, 6]);
    assert_eq!(rows(&outlined), ["ooooooo.", "o#o#o#o.", "o###o#o.", "o#o#o#o.", "ooooooo.", "........"]);
}

#[test]
fn lines_wrap_and_align() {
    let drawn = |align| {
        rows(&written(&tiny(), "HH I I I\nI", TextStyle::new(4.0, Colour::WHITE).wrap(13.0).align(align), [14, 15]))
    };
    let middles = |align| [2, 7, 12].map(|row| drawn(align)[row].clone());
    assert_eq!(middles(Align::Start), [".###.###...#..", ".#...#........", ".#............"]);
    assert_eq!(middles(Align::End), [".###.###...#..", ".......#...#..", "...........#.."]);
    assert_eq!(middles(Align::Centre), [".###.###...#..", "....#...#.....", "......#......."]);
    assert_eq!(middles(Align::Justify)[0], ".###.###....#.");
}

#[test]
fn a_letter_comes_from_the_first_font_that_has_it() {
    let (mono, serif) = (
        Font::decode("mono.ttf", dejavu::sans_mono::regular()).unwrap(),
        Font::decode("serif.ttf", dejavu::serif::regular()).unwrap(),
    );
    let widths = |font: &Font| {
        let mut widths = [0.0; 2];
        let measure = |canvas: &mut Canvas| {
            canvas.set_font(font);
            widths = ["I", "iii"].map(|text| canvas.text_size(text, WHITE_TEXT).x.round());
        };
        screen().draw(UVec2::ONE, measure).unwrap();
        widths
    };
    assert_eq!([&Font::default(), &mono, &serif].map(widths), [[7.0, 20.0], [14.0, 43.0], [9.0, 23.0]]);
    assert_eq!(
        [tiny(), tiny().or(&mono), tiny().or(&serif).or(&mono)].map(|font| widths(&font)),
        [[12.0, 20.0], [12.0, 43.0], [12.0, 23.0]]
    );

    let ink = |font: &Font, style| {
        written(font, "Hill", style, [90, 30]).pixels().map(|pixel| u32::from(pixel[0])).sum::<u32>()
    };
    assert!(ink(&serif, WHITE_TEXT.bold()) > ink(&serif, WHITE_TEXT) * 5 / 4, "with no bold face, it is thickened");
    let bold = Font::decode("bold.ttf", dejavu::serif::bold()).unwrap();
    assert_eq!(ink(&serif.clone().or(&bold), WHITE_TEXT.bold()), ink(&bold, WHITE_TEXT));
    assert_eq!(ink(&serif.clone().or(&bold), WHITE_TEXT), ink(&serif, WHITE_TEXT));
}

#[test]
fn arabic_is_joined_and_reads_from_the_right() {
    let drawn = |text: &str| written(&Font::default(), text, WHITE_TEXT, [160, 64]);
    // The same word in its presentation forms, forced into the order that it is seen in.
    assert_same(&drawn("سلام"), &drawn("\u{202d}\u{fee1}\u{fefc}\u{feb3}"), 1, "joined");
    assert_same(&drawn("a سلام 12"), &drawn("\u{202d}a 12 \u{fee1}\u{fefc}\u{feb3}"), 1, "among Latin");
    let two = drawn("سلام سلام\nسلام");
    let [first, second] =
        [0, 30].map(|top| lit_bounds(&fogline_engine::image::imageops::crop_imm(&two, 0, top, 160, 28).to_image()));
    assert!(first[2].abs_diff(second[2]) <= 1 && second[0] > first[0] + 30, "{first:?} {second:?}");
}

#[test]
#[cfg(feature = "system-fonts")]
#[ignore = "needs a Chinese font on the system: run scripts/test"]
fn chinese_comes_from_the_systems_fonts_and_breaks_between_its_letters() {
    let drawn = |text: &str| written(&tiny(), text, WHITE_TEXT.wrap(50.0), [80, 80]);
    let [left, top, right, bottom] = lit_bounds(&drawn("一"));
    assert!(right - left > 18 && bottom - top < 5, "the numeral one is a single stroke");
    let [_, _, right, bottom] = lit_bounds(&drawn("国国国"));
    assert!((40..=50).contains(&right) && bottom > 40, "{right} {bottom}");
}

#[test]
fn a_missing_letter_is_a_box_and_is_logged_once() {
    struct Warnings(Mutex<Vec<String>>);

    impl log::Log for Warnings {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }

        fn log(&self, record: &log::Record) {
            self.0.lock().unwrap().push(record.args().to_string());
        }

        fn flush(&self) {}
    }

    static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let picture = draw([60, 40], |canvas| {
        for (text, size) in [("\u{10fffd}", 24.0), ("a\u{10fffd}\u{10fffd}", 9.0), ("b\u{10fffd}", 10.0)] {
            canvas.text(text, vec2(if size > 20.0 { 0.0 } else { 70.0 }, 0.0), TextStyle::new(size, Colour::WHITE));
        }
    });
    assert!(lit_bounds(&picture)[2] > 8);
    assert_eq!(WARNINGS.0.lock().unwrap().iter().filter(|line| line.contains("U+10FFFD")).count(), 1);
}

#[test]
fn ten_thousand_labels_are_one_draw_and_are_shaped_once_at_any_zoom_and_only_near_the_view() {
    let (mut screen, font) = (screen(), tiny());
    let names: Vec<String> = (0..10_000).map(|number| format!("H{number}")).collect();
    let stats = [1.0, 1.0, 1.3].map(|zoom| {
        let scene = |canvas: &mut Canvas| {
            canvas.set_view(View::new(Vec2::ZERO, zoom));
            canvas.set_font(&font);
            for name in &names {
                canvas.text(name, Vec2::ZERO, TextStyle::new(8.0, Colour::WHITE).outline(Colour::BLACK, 1.0));
                canvas.text(&name[1..], Vec2::splat(9e3), WHITE_TEXT);
            }
        };
        screen.draw(uvec2(16, 16), scene).unwrap()
    });
    assert_eq!(stats.map(|stats| (stats.draws, stats.texts_shaped)), [(1, 10_000), (1, 0), (1, 0)]);
}

fn with_text(size: Vec2, rotation: f32, change: impl FnOnce(&mut Text)) -> Map {
    let (mut map, mut text) =
        (Map::new(Orientation::Orthogonal, UVec2::ONE, UVec2::splat(64)).unwrap(), Text::default());
    (text.text, text.size, text.colour) = ("HHHHHHHH\nHHHHHHHH".into(), 20, Colour::WHITE);
    change(&mut text);
    let (mut object, mut layer) = (Object::new(Shape::Text(text.into()), vec2(30.0, 10.0)), ObjectLayer::default());
    (object.size, object.rotation) = (size, rotation);
    layer.objects.push(object);
    map.layers.push(Layer::new("", Content::Objects(layer)));
    map
}

#[test]
fn a_text_object_is_cut_off_at_its_box_at_any_rotation() {
    let bounds = |rotation| {
        let map =
            with_text(vec2(22.0, 14.0), rotation, |text| (text.horizontal, text.underline) = (Align::Centre, true));
        lit_bounds(&draw([64, 64], |canvas| canvas.map(&map)))
    };
    let ([left, _, right, bottom], turned) = (bounds(0.0), bounds(90.0));
    assert_eq!([[left, right, bottom], [turned[1], turned[3], turned[0]]], [[30, 51, 23], [10, 31, 16]]);
}

#[test]
fn a_text_object_takes_its_family_from_the_canvass_fonts() {
    let chain = Font::decode("serif.ttf", dejavu::serif::regular()).unwrap().or(&tiny());
    let drawn = |family: &str, font: &Font| {
        let map = with_text(vec2(30.0, 50.0), 0.0, |text| text.font = family.into());
        draw([64, 64], |canvas| {
            canvas.set_font(font);
            canvas.map(&map);
        })
    };
    assert_eq!(rows(&drawn("tiny", &chain))[12][29..51], *".#####.....#####.....#");
    assert!(
        drawn("sans-serif", &chain) == drawn("DejaVu Serif", &chain)
            && drawn("DejaVu Sans", &chain) == drawn("", &Font::default())
    );
    assert!(drawn("sans-serif", &chain) != drawn("DejaVu Sans", &chain));
}

#[test]
fn a_file_that_is_no_font_is_refused_and_no_damage_makes_a_panic() {
    let whole = dejavu::sans_mono::regular();
    for (bytes, cause) in [(&b"hello"[..], "not a TTF"), (b"wOF2....", "WOFF"), (&whole[..9000], "cut off")] {
        let fault = Font::decode("mine.ttf", bytes).err().unwrap().to_string();
        assert!(fault.starts_with("mine.ttf: ") && fault.contains(cause), "{fault}");
    }
    let fault = Font::from_sheet("Tiny", &tiny_sheet(BLUE), "ABCD").err().unwrap();
    assert_eq!(fault.to_string(), r#"the font "Tiny" lists 4 letters, but its sheet gives only 3"#);
    let (mut random, mut screen, mut drawn) = (Random::new(1), screen(), 0);
    for _ in 0..100 {
        let mut bytes = whole.to_vec();
        for _ in 0..300 {
            let most = *random.pick(&[30_000, whole.len() as u32 - 400]);
            bytes[400 + random.below(most) as usize] = random.bits() as u8;
        }
        let Ok(font) = Font::decode("mine.ttf", bytes) else { continue };
        let scene = |canvas: &mut Canvas| {
            canvas.set_font(&font);
            canvas.text("The quick brown föx, 0123", Vec2::ZERO, WHITE_TEXT.wrap(90.0).outline(Colour(RED), 2.0));
        };
        drawn += u32::from(screen.draw(uvec2(99, 99), scene).unwrap().draws > 0);
    }
    assert!(drawn > 50);
}
