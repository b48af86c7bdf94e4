//! The profiler's keys and flags, in a real window.

use fogline_engine::Picture;
use support::desktop::{Window, wait_for};
use support::folder::Folder;
use support::pictures::*;
use support::traces;

const GROUND: [u8; 4] = [40, 120, 200, 255];
const PLAY: &str = "play war --map map.png --heightmap heights.png --tile-size 8";
/// Beside the unit, in its sight.
const NEAR: (u32, u32) = (560, 340);

fn folder_with_map() -> Folder {
    let folder = Folder::new();
    folder
        .write_png("map.png", &paint(648, 488, |_, _| GROUND))
        .write_png("heights.png", &paint(648, 488, |_, _| WHITE));
    folder
}

/// Whether the bottom of the window has a banner of about this colour.
fn has_banner(shot: &Picture, colour: [u8; 4]) -> bool {
    (560..720).filter(|&x| is_near(shot[(x, 586)].0, colour, 16)).count() > 150
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn the_overlay_the_debug_views_the_present_mode_and_the_trace() {
    let folder = folder_with_map();
    folder.write("data/fogline/wargame.tmx", "an earlier save");
    let mut window = Window::open(folder.command(&format!("{PLAY} --profile trace.json --fps-cap 30")));
    window.see("the ground", |shot| shot[NEAR].0 == GROUND);
    window.xdotool("key F2");
    let corner = (1260, 200);
    window.see("the fog to lift", |shot| shot[corner].0 == GROUND);
    window.xdotool("key F3");
    window.see("the panel", |shot| shot[(15, 300)].0 == [0x10, 0x14, 0x1c, 255]);
    // The game would take this for an order, and have something to save.
    window.xdotool("mousemove 300 440 click 3");
    window.xdotool("key F3 key F2 key F4");
    window.see("overdraw", |shot| shot[(300, 200)].0 == [128, 48, 16, 255]);
    window.xdotool("key F4");
    window.see("a chunk's border", |shot| shot.pixels().any(|pixel| pixel.0 == [0x30, 0xf0, 0xff, 255]));
    window.xdotool("key F4");
    window.see("the fog's texture", |shot| shot[NEAR].0 == WHITE);
    window.xdotool("key F4 key F2");
    window.see("the game again", |shot| shot[corner].0 == GROUND && has_banner(shot, GROUND));
    window.xdotool("key F6");
    window.see("the new present mode", |shot| has_banner(shot, [18, 26, 38, 255]));
    assert!(window.quit_with("q").success(), "{}", window.messages());

    assert!(window.messages().contains("Nothing was done"), "{}", window.messages());

    let spans = traces::spans(&folder.text("trace.json"));
    for (track, names) in [
        ("CPU", &["input", "ticks", "batching", "upload", "submit", "waiting", "movement", "interface"][..]),
        ("CPU", &["waiting for the GPU"]),
        ("GPU", &["tiles", "flags and units", "fog", "minimap", "egui", "overlay"]),
        ("input latency", &["input to present"]),
    ] {
        names
            .iter()
            .for_each(|name| assert!(spans[track].iter().any(|found| found == name), "no {name} on the {track}"));
    }
    // Nothing waits between reading the input and drawing the frame that it is for.
    let phases: Vec<_> =
        spans["CPU"].iter().filter(|name| ["input", "batching", "waiting"].contains(&&name[..])).collect();
    assert!(phases[1..].array_windows().all(|&[before, after]| after != "batching" || before == "input"));
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn shaders_reload_on_save_and_a_broken_one_is_shown() {
    let folder = folder_with_map();
    let mut window = Window::open(folder.command(&format!("{PLAY} --shaders wgsl")));
    window.see("the ground", |shot| shot[NEAR].0 == GROUND);
    let (pages, sample) = (folder.text("wgsl/pages.wgsl"), "textureSample(pages, pages_sampler, uv)");
    let swapped = [GROUND[2], GROUND[1], GROUND[0], 255];
    folder.write("wgsl/pages.wgsl", pages.replace(sample, &format!("{sample}.bgra")));
    window.see("the new shader", |shot| shot[NEAR].0 == swapped);
    folder.write("wgsl/pages.wgsl", pages.replace(sample, "oops"));
    window.see("the error, and the last good shader", |shot| {
        has_banner(shot, [132, 27, 23, 255]) && shot[NEAR].0 == swapped
    });
    wait_for("the message", || window.messages().contains("error: wgsl/pages.wgsl:").then_some(()));
    folder.write("wgsl/pages.wgsl", pages);
    window.see("the first shader again", |shot| shot[NEAR].0 == GROUND && !has_banner(shot, [132, 27, 23, 255]));
    assert!(window.quit_with("q").success(), "{}", window.messages());
}
