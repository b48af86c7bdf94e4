//! Fuzzing: maps with random damage are read, drawn and saved without a panic.

use fogline_engine::glam::uvec2;
use fogline_engine::map::{Encoding, Loader};
use fogline_engine::{MapStyle, View};
use support::Random;
use support::drawing::screen;
use support::maps::*;

fn mutated(original: &[u8], random: &mut Random) -> Vec<u8> {
    const NUMBERS: [&str; 14] = [
        "0",
        "1",
        "-1",
        "3",
        "65535",
        "2147483647",
        "-2147483648",
        "4294967295",
        "268435455",
        "1e38",
        "-1e30",
        "1e-30",
        "NaN",
        "",
    ];
    let mut bytes = original.to_vec();
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len() as u32) as usize;
        let end = (at + random.below(60) as usize).min(bytes.len());
        match random.below(10) {
            0 => bytes[at] = random.bits() as u8,
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            // Most random bytes only make a syntax error. A changed number reaches the code after the parser.
            _ => {
                let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                bytes.splice(start..start + length, random.pick(&NUMBERS).bytes());
            }
        }
    }
    bytes
}

#[test]
fn no_damage_to_a_file_makes_reading_drawing_or_saving_panic() {
    let folder = whole_project();
    let chunks = layer(r#"name="ground""#, r#"<chunk x="-2" y="1" width="2" height="1">1,2147483650</chunk>"#);
    let mut originals = vec![EVERYTHING.as_bytes().to_vec(), EVERYTHING.replace("hexagonal", "isometric").into_bytes()];
    for text in [
        EVERYTHING.replace("\"hexagonal\"", r#""oblique" skewx="1" skewy="2""#),
        tmx(2, 2, r#"infinite="1""#, &(COLOURS.to_owned() + &chunks)),
    ] {
        let mut map = folder.map(text);
        for (encoding, name) in
            [(Encoding::Csv, "a.tmj"), (Encoding::Zstd, "a.tmx"), (Encoding::Gzip, "a.tmj"), (Encoding::Xml, "a.tmx")]
        {
            map.tiles_mut("ground").unwrap().encoding = encoding;
            map.save(folder.path(name)).unwrap();
            originals.push(folder.text(name).into_bytes());
        }
    }
    let (files, mut screen, mut style, mut loaded) = (folder.files(""), screen(), MapStyle::default(), 0);
    (style.shapes, style.collision_shapes) = (true, true);
    let rounds = std::env::var("FOGLINE_MUTATIONS").map_or(3000, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = Random::new(seed);
        let (original, victim) =
            (random.pick(&originals), *random.pick(&["map", "map", "map", "map", "map", "more.tsx", "gem.tx"]));
        let mut loader = Loader::reading_with(|path| {
            let name = path.to_str().unwrap();
            let bytes = files.get(name).unwrap_or(original);
            Ok(if name == victim { mutated(bytes, &mut random) } else { bytes.clone() })
        });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let mut map = loader.map("map").ok()?;
            map.for_each_layer(|layer| layer.visible = true);
            let drawn = screen.draw(uvec2(32, 32), |canvas| {
                canvas.set_view(View::new(map.bounds().min, [2.0, 0.3][seed as usize % 2]));
                canvas.map_with(&map, style, |_, _| {});
            });
            assert!(!matches!(drawn, Err(fogline_engine::Error::Gpu(_))), "{drawn:?}");
            let path = folder.path(["out.tmx", "out.tmj"][seed as usize / 2 % 2]);
            map.save(&path).ok().map(drop)
        }));
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}")).is_some());
    }
    assert!(loaded > rounds / 5, "only {loaded} got past the reader");
}
