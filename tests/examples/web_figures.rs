//! Measures the figures of `docs/web.md`: the sites' sizes, and the engine's CPU time in Chromium as a ratio to the desktop's.

use std::process::Command;

use support::browser::{Api, Browser};
use support::folder::{Folder, repository};
use support::program::build;
use support::server::serve;
use support::site;

const SCENES: [&str; 2] = ["battle", "units"];
const ROUNDS: usize = 9;
const STROLL: &str = "--game engine --files examples/meadow.tmx --files examples/meadow.png --files examples/trees.png \
    -- --example stroll";

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let folder = Folder::new();
    site::build(&folder.path(""), "-- --bin fogline-play --example probe");
    site::build(&folder.path("stroll"), &format!("{STROLL} --no-default-features"));
    site::build(&folder.path("stroll-text"), &format!("{STROLL} --no-default-features --features text"));
    site::build(&folder.path("stroll-default"), STROLL);
    for name in ["fogline-play", "stroll", "stroll-text", "stroll-default"] {
        let [all, fonts] = ["", "DejaVu"].map(|start| site::gzipped_size(&folder.path(name), start) as f64 / 1e6);
        println!("{name}: {all:.2} MB, of which {fonts:.2} are fonts");
    }

    let jobs = SCENES.map(|scene| format!("time {scene}\n")).concat();
    folder.write("probe/jobs.txt", jobs);
    build(
        Command::new(env!("CARGO"))
            .args("build --release --package fogline --example probe".split(' '))
            .current_dir(repository()),
    );
    let probe = repository().join("target/release/examples/probe");
    let address = serve(vec![folder.path("")]) + "/probe/index.html";
    let milliseconds = |line: &str| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap();
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let output = Command::new(&probe).current_dir(folder.path("probe")).env("FOGLINE_PICTURE", "shot.png").output();
        let messages = String::from_utf8(output.unwrap().stderr).unwrap();
        let mut browser = Browser::open(Api::WebGl, [640, 360]);
        browser.go(&address);
        rounds.push(SCENES.map(|scene| {
            let words = format!("time {scene} =");
            let on_desktop = messages.lines().find(|line| line.starts_with(&words)).unwrap();
            [milliseconds(on_desktop), milliseconds(&browser.hear(&words))]
        }));
    }
    for (index, scene) in SCENES.into_iter().enumerate() {
        let of = |figure: fn([f64; 2]) -> f64| median(rounds.iter().map(|round| figure(round[index])).collect());
        let (desktop, browser, ratio) = (of(|times| times[0]), of(|times| times[1]), of(|times| times[1] / times[0]));
        println!("{scene}: {desktop:.2} ms on the desktop, {browser:.2} ms in Chromium, {ratio:.2} times as long");
    }
}
