//! Decompression bombs, huge sizes and cyclic references are refused within a memory limit.

use std::io::Write;

use base64::Engine;
use fogline_engine::Map;
use support::drawing::shot;
use support::folder::Folder;
use support::maps::*;
use support::program::{assert_refused, succeeded};

/// Runs the program with a memory limit of 200 MB. Going over it ends the program with a signal.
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
