//! Files that lie about their size, refer to themselves, or have been damaged at random.

use std::io::Write;

use base64::Engine;
use fogline::sim::Random;
use fogline_engine::glam::uvec2;
use fogline_engine::map::{Encoding, Loader};
use fogline_engine::{Map, MapStyle, View};

use super::saving::{EVERYTHING, whole_project};
use crate::support::maps::*;
use crate::support::pictures::*;
use crate::support::program::{Folder, assert_refused, succeeded};

/// The system refuses the program any memory past 200 MB, which would end it with a signal.
#[cfg(target_os = "linux")]
fn in_200_mb(folder: &Folder, arguments: &str) -> std::process::Output {
    let program = folder.command("").get_program().to_owned();
    let mut shell = std::process::Command::new("sh");
    shell
        .arg("-c")
        .arg(format!("ulimit -d 200000 && exec \"$0\" {arguments}"))
        .arg(program)
        .current_dir(folder.path(""))
        .output()
        .unwrap()
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[cfg(target_os = "linux")]
#[test]
fn hostile_files_are_refused_within_200_mb() {
    let folder = project();
    let packed = |compression, bytes: &[u8]| {
        let text = base64::engine::general_purpose::STANDARD.encode(bytes);
        format!(r#"<layer><data encoding="base64" compression="{compression}">{text}</data></layer>"#)
    };
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..300).for_each(|_| zlib.write_all(&[1; 1 << 20]).unwrap());
    let zlib = zlib.finish().unwrap();
    // A window of 128 MiB, then blocks that each repeat one byte 131,072 times.
    let zstd = [vec![0x28, 0xb5, 0x2f, 0xfd, 0, 0x88], [2, 0, 0x10, 1].repeat(30_000)].concat();
    let nested_json =
        format!(r#"{{"layers": {}[]{}}}"#, r#"[{"type": "group", "layers": "#.repeat(20_000), "}]".repeat(20_000));
    let far_apart =
        r#"<chunk x="0" y="0" width="1" height="1">1</chunk><chunk x="900000" y="0" width="1" height="1">1</chunk>"#;
    let instance =
        |template: &str| tmx(1, 1, "", &format!(r#"<objectgroup><object template="{template}"/></objectgroup>"#));
    folder.write("self.tx", r#"<template><object template="self.tx"/></template>"#);
    folder.write("loop.tx", r#"<template><tileset firstgid="1" source="loop.tsx"/><object gid="1"/></template>"#);
    folder.write(
        "loop.tsx",
        r#"<tileset><tile id="0"><objectgroup><object template="loop.tx"/></objectgroup></tile></tileset>"#,
    );
    for (text, cause) in [
        (tmx(1 << 31, 1 << 31, "", &layer("", "1")), "2147483648×2147483648 cells is outside the limits"),
        (tmx(1, 1, "", &layer(r#"width="2147483647" height="2147483647""#, "1")), "outside the limits"),
        (tmx(4096, 4096, "", &layer("", "1,2,3")), "has 3 tiles"),
        (tmx(4096, 4096, "", &packed("zlib", &zlib)), "more than 16777216 tiles"),
        (tmx(8, 8, "", &packed("zlib", &zlib)), "more than 64 tiles"),
        (tmx(8, 8, "", &packed("zstd", &zstd)), "inflates past"),
        (tmx(1, 1, r#"infinite="1""#, &layer("", far_apart)), "past the limits"),
        (tmx(1, 1, r#"infinite="1""#, &layer("", &far_apart.replace("900000", "2147483647"))), "past the limits"),
        (tmx(1, 1, "", &("<group>".repeat(20_000) + &"</group>".repeat(20_000))), "nesting"),
        (nested_json, "nesting"),
        (instance("self.tx"), "refers to itself"),
        (instance("loop.tx"), "loop.tx refers to itself"),
        (instance("/dev/zero"), "is not a file"),
    ] {
        assert_refused(&in_200_mb(folder.write("bad.tmx", text), "convert bad.tmx out.tmj"), &[cause]);
    }
    let boastful =
        COLOURS.replace("name=", r#"tilecount="4000000000" columns="4000000000" name="#).replace("16", "4000000000");
    folder.write("boast.tmx", tmx(1, 1, "", &(boastful + &layer("", "2"))));
    succeeded(in_200_mb(&folder, "convert boast.tmx out.tmj"));
    assert_eq!(sketch(&shot(&Map::load(folder.path("out.tmj")).unwrap()), 4), "G");

    let escaping = tmx(1, 1, "", r#"<tileset firstgid="1" source="../loop.tsx"/>"#);
    for (archive, cause) in [
        (
            zip(&[("wargame.tmx", tmx(1, 1, "", "").as_bytes()), ("../evil.png", b"x")]),
            "\"../evil.png\" points outside",
        ),
        (zip(&[("wargame.tmx", escaping.as_bytes())]), "loop.tsx: is outside the archive"),
        (zip(&[("wargame.tmx", &vec![b' '; 70 << 20])]), "limit of 64 MiB"),
    ] {
        assert_refused(&in_200_mb(folder.write("bad.cdc", archive), "costs bad.cdc"), &["bad.cdc", cause]);
    }
}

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
            // Most damage stops at the parser. Another number gets past it.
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
