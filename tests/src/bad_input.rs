//! Bad pictures, queries and scenarios get an error that names the cause.

use fogline_engine::image::DynamicImage;
use support::folder::Folder;
use support::pictures::*;
use support::program::assert_refused;

use super::moving_ai;

#[test]
fn a_bad_picture_is_named_with_its_fault_wherever_it_is_given() {
    let (folder, good) = (Folder::new(), DynamicImage::from(noise(64, 64, 1)).to_rgb8());
    for kind in ["png", "jpg", "bmp"] {
        good.save(folder.path(&format!("good.{kind}"))).unwrap();
        let bytes = &folder.files("")[&format!("good.{kind}")];
        folder.write(&format!("cut.{kind}"), &bytes[..bytes.len() * 2 / 3]);
    }
    let mut huge = folder.files("")["good.bmp"].clone();
    huge[18..26].copy_from_slice([30_000u32.to_le_bytes(); 2].as_flattened());
    folder.write("huge.bmp", huge).write("empty.png", "").write("notes.png", "to do").write("scan.tif", "II*\0......");
    for (name, fault) in [
        ("missing.png", "cannot be read"),
        ("empty.png", "empty"),
        ("cut.png", "cut off"),
        ("cut.jpg", "cut off"),
        ("cut.bmp", "cut off"),
        ("notes.png", "PNG, JPEG or BMP"),
        ("scan.tif", "TIFF"),
        ("huge.bmp", "30000×30000"),
    ] {
        for command in ["costs", "play --map", "play --map good.png --heightmap", "play --sprite"] {
            folder.refuses(&format!("{command} {name}"), &[name, fault]);
        }
    }
}

#[test]
fn terrain_that_cannot_be_played_is_refused() {
    let folder = Folder::new();
    folder.write_png("lava.png", &paint(64, 64, |_, _| RED)).write_png("wide.png", &noise(96, 64, 1));
    folder.write("short.map", moving_ai(&["...", ".."])).write("odd.map", moving_ai(&["..", ".x"]));
    folder.write("vast.map", "type octile\nheight 2000000000\nwidth 2000000000\nmap\n.");
    folder.refuses("costs wide.png --tile-size 0", &["--tile-size", "from 1 to"]);
    folder.refuses("route lava.png", &["lava.png", "no open cell"]);
    folder.refuses("play --heightmap lava.png", &["lava.png", "no open cell"]);
    folder.refuses("play --map wide.png --heightmap lava.png", &["wide.png", "lava.png", "96×64", "64×64"]);
    folder.refuses("costs short.map", &["short.map:6", "2 cells"]);
    folder.refuses("costs odd.map", &["odd.map:6", "column 2"]);
    folder.refuses("costs vast.map", &["vast.map:4", "limits"]);
}

#[test]
fn a_malformed_query_is_named_by_its_line() {
    let folder = Folder::new();
    folder.write("a.map", moving_ai(&["..", ".."]));
    for (line, fault) in [
        ("1 2 3", "SX SY GX GY"),
        ("0 0 1 x", "\"x\""),
        ("0 0 2 0", "outside"),
        ("set 0 0 0", "weight"),
        ("set 0 0 256", "weight"),
    ] {
        assert_refused(&folder.feed("route a.map", &format!("0 0 1 1\n{line}\n")), &["standard input:2", fault]);
    }
}

#[test]
fn a_malformed_scenario_is_named_with_its_place_and_leaves_no_output() {
    let folder = Folder::new();
    folder.write("a.map", moving_ai(&[".@", ".."]));
    for (rest, fault) in [
        (r#""tiks": 1"#, "s.json:2: unknown field `tiks`"),
        (r#""ticks": -1"#, "s.json:2: -1 is not a whole number from 0 up at line 2 column 11"),
        (r#""seed": 1"#, "missing field `ticks`"),
        (r#""ticks": 1,"#, "s.json:2"),
        (r#""ticks": 1, "version": 99"#, "version 99"),
        (r#""ticks": 1, "speed": 0"#, "speed"),
        (r#""ticks": 1, "tile_size": 0"#, "tile_size"),
        (r#""ticks": 1, "map": "gone.png""#, "gone.png"),
        (r#""ticks": 1, "units": [[1.5, 0.5]]"#, "units[0]: cell [1, 0] is blocked"),
        (r#""ticks": 1, "units": [[0.5, 0.5], [9, 9]]"#, "units[1]: cell [9, 9] is outside"),
        (r#""ticks": 1, "army": 5"#, "army: it is for the built-in map"),
        (
            r#""ticks": 1, "commands": [{"tick": 0, "do": "move", "to": [0, 0], "formation": "ring"}]"#,
            "no formation \"ring\"",
        ),
        (
            r#""ticks": 1, "commands": [{"tick": 0, "do": "queue", "to": [0, 0], "facing": [0, 0]}]"#,
            "commands[0]: `facing`",
        ),
        (r#""ticks": 1, "commands": [{"tick": 0, "do": "move", "to": [0, 0], "files": 0}]"#, "from 1 up"),
        (r#""ticks": 1, "commands": [{"tick": 0, "do": "stop", "files": 2}]"#, "`stop` takes no `files`"),
        (r#""ticks": 1, "commands": [{"tick": 0, "do": "fly"}]"#, "`fly`"),
        (r#""ticks": 1, "commands": [{"tick": 0, "do": "move"}]"#, "commands[0]: `move` needs `to`"),
        (r#""ticks": 1, "commands": [{"tick": 0, "do": "move", "units": [3], "to": [0, 0]}]"#, "no unit 3"),
    ] {
        folder.write("s.json", format!("{{\"mode\": \"war\", \"terrain\": \"a.map\",\n{rest}}}"));
        folder.refuses("simulate s.json --trace out.jsonl", &["s.json", fault]);
        assert_eq!(folder.files("").len(), 2);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_or_no_adapter_the_message_says_what_to_do() {
    let folder = Folder::new();
    folder.write("a.map", moving_ai(&[".."]));
    folder.refuses("play --map a.map", &["DISPLAY"]);
    assert!(!folder.path("data").exists(), "a game that never showed was saved");
    let output = folder.command("bench floor").env("WGPU_BACKEND", "metal").output().unwrap();
    assert_refused(&output, &["mesa-vulkan-drivers"]);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let folder = Folder::new();
    folder.write("plain.map", super::moving_ai(&["..", ".."])).write("game.json", r#"{"mode": "quest", "ticks": 1}"#);
    for (arguments, status) in [
        ("costs plain.map", 0),
        ("simulate game.json --save-dir save", 0),
        ("bench floor --noop", 0),
        ("costs gone.map", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments}");
    }
}
