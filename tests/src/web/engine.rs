//! The engine on a page: pictures, determinism, input, and what goes wrong.

use std::path::Path;

use fogline_engine::picture;
use serde_json::json;
use support::browser::Api;
use support::folder::{Folder, repository};
use support::pictures::{assert_alike, is_near};
use support::program::{executable, succeeded};

use super::{BOTH, Visit};

/// Those that the probe has.
const EXAMPLES: [&str; 4] = ["butterflies", "dungeon", "mist", "torches"];

fn probe(api: Api, jobs: &str) -> Visit {
    let visit = Visit::new(api, "probe");
    visit.add_file("jobs.txt", jobs);
    visit
}

fn add_folder(visit: &Visit, name: &str, folder: &Path) {
    for file in folder.read_dir().unwrap().map(Result::unwrap) {
        visit.add_file(&format!("{name}/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
    }
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn the_examples_draw_the_desktops_reference_pictures() {
    for api in BOTH {
        let mut visit = probe(api, "");
        visit.browser.resize([1280, 720], 1.0);
        for (name, keys) in crate::examples::PLAYED.into_iter().filter(|(name, _)| EXAMPLES.contains(name)) {
            visit.add_file("jobs.txt", name);
            add_folder(&visit, "examples", &repository().join("engine/examples"));
            let browser = visit.start(&format!("FOGLINE_KEYS={}", keys.replace(' ', "%20")));
            browser.hear("FOGLINE_KEYS has ended");
            browser.frames(3);
            let reference = picture::load(repository().join(format!("tests/pictures/{name}.png"))).unwrap();
            // The references are another rasteriser's, whose sines and filtering differ in their last bits.
            let shot = browser.screenshot();
            let beyond =
                |limit| shot.pixels().zip(reference.pixels()).filter(|(a, b)| !is_near(a.0, b.0, limit)).count();
            let (slightly, plainly, all) = (beyond(4), beyond(16), shot.pixels().len());
            assert_eq!(shot.dimensions(), reference.dimensions());
            assert!(slightly <= all / 200 && plainly <= all / 5000, "{name} on {api:?}: {slightly}, {plainly}");
        }
        visit.assert_no_errors();
    }
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn recordings_end_with_the_desktops_hashes() {
    let fixtures = repository().join("tests/fixtures");
    let list = std::fs::read_to_string(fixtures.join("hashes.txt")).unwrap();
    let mut expected: Vec<_> = list.lines().map(|line| line.replacen(' ', " = ", 1)).collect();
    let mut visit = probe(Api::WebGl, "");
    for version in ["1", "2", "3"] {
        add_folder(&visit, version, &fixtures.join(version));
    }
    // Generated maps, and the computer's players with their fighting.
    for (name, scenario) in [
        (
            "fight.json",
            json!({"mode": "battle", "seed": 5, "ticks": 400, "army": 450, "teams": [{"player": "hard"}, {"player": "normal"}]}),
        ),
        ("four.json", json!({"mode": "battle", "seed": 6, "ticks": 3000, "teams": vec![json!({"player": "hard"}); 4]})),
        ("flock.json", json!({"mode": "tag", "seed": 7, "ticks": 900, "army": 40})),
    ] {
        visit.add_file(name, scenario.to_string());
        let hash = Folder::new().simulate(scenario, "").pop().unwrap()["hash"].take();
        expected.push(format!("{name} = {}", hash.as_str().unwrap()));
    }
    let jobs = expected.iter().map(|line| format!("hash {}\n", line.split(' ').next().unwrap()));
    visit.add_file("jobs.txt", jobs.collect::<String>());
    assert!(visit.load("").contains("The game has ended"));
    for line in expected {
        assert_eq!(visit.browser.hear("hash "), format!("hash {line}"));
    }
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn a_lost_context_comes_back_with_the_same_picture() {
    let folder = Folder::new();
    folder.write("jobs.txt", "show town");
    succeeded(folder.command_for(executable("probe"), "").env("FOGLINE_PICTURE", "shot.png").output().unwrap());
    for api in BOTH {
        let mut visit = probe(api, "show town");
        visit.browser.resize([1280, 720], 1.0);
        let browser = visit.start("");
        for is_lost in [false, true] {
            if is_lost {
                browser.call_browser("Browser.crashGpuProcess", json!({}));
                browser.hear("the graphics device was lost; going on with");
            }
            browser.frames(30);
            assert_alike(&browser.screenshot(), &folder.picture("shot.png"), format_args!("{api:?}, lost: {is_lost}"));
        }
    }
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn chromiums_compiler_takes_every_shader_module() {
    use fogline_shaders::{ALL, EFFECT, MATERIAL, WEBGPU_DIRECTIVES};

    let mut visit = probe(Api::WebGpu, "listen");
    let browser = visit.start("");
    browser
        .evaluate("navigator.gpu.requestAdapter().then((gpu) => gpu.requestDevice()).then((own) => self.device = own)");
    let mut messages = |code: String| {
        let info = format!("device.createShaderModule({}).getCompilationInfo()", json!({"code": code}));
        browser.evaluate(&format!("{info}.then((info) => info.messages.map((own) => own.message))"))
    };
    assert_ne!(messages("fn broken(".into()), json!([]));
    let shade = "fn shade(pixel: Pixel) -> vec4f { return pixel.values; }";
    for (files, own) in ALL.iter().map(|files| (*files, "")).chain([(EFFECT, shade), (MATERIAL, shade)]) {
        let code = [WEBGPU_DIRECTIVES, own].into_iter().chain(files.iter().map(|file| file.text)).collect();
        assert_eq!(messages(code), json!([]), "{}", files[files.len() - 1].name);
    }
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn the_page_says_what_has_gone_wrong() {
    let text = probe(Api::Neither, "listen").load("");
    assert!(text.contains("neither WebGPU nor WebGL2"), "{text}");
    let mut visit = Visit::new(Api::WebGl, "probe");
    let text = visit.load("");
    assert!(text.contains("jobs.txt: cannot be read: the server has no such file"), "{text}");
    visit.add_file("jobs.txt", "<b>fly</b>");
    let text = visit.load("");
    assert!(text.contains("The game has crashed") && text.contains(r#"the job is "<b>fly</b>""#), "{text}");
    visit.add_file("jobs.txt", "mist");
    visit.add_file("examples/meadow.tmx", std::fs::read(repository().join("engine/examples/meadow.tmx")).unwrap());
    let text = visit.load("");
    assert!(
        text.contains("examples/meadow.tmx:") && text.contains(".png: cannot be read: the server has no such file"),
        "{text}"
    );
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn input_reaches_the_game_and_not_the_browser_and_sound_starts_at_the_first_click() {
    BOTH.into_iter().for_each(send_input);
}

fn send_input(api: Api) {
    let mut visit = probe(api, "listen");
    let spy = "var started = [], missed = [];
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function () { started.push(this); start.call(this) };
        for (const name of ['keydown', 'wheel', 'contextmenu'])
            addEventListener(name, (event) => setTimeout(() => event.defaultPrevented || missed.push(name)));";
    visit.browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": spy}));
    let browser = visit.start("");
    browser.hear("size [640, 360] scale 1");
    browser.resize([300, 200], 2.0);
    browser.hear("size [600, 400] scale 2");
    assert_eq!(browser.evaluate("started.length"), 0);
    browser.click("right", [10, 20]);
    browser.hear("ButtonDown(Right) at [20, 40]");
    browser.until(
        "started[0]?.loop && started[0].context.state === 'running' && started[0].buffer.getChannelData(0)[9] === 0.25",
    );

    browser.press("Space KeyA");
    for words in ["KeyDown(Space)", "KeyDown(KeyA)", "Typed('a')", "KeyUp(KeyA)"] {
        browser.hear(words);
    }
    browser
        .call("Input.dispatchMouseEvent", json!({"type": "mouseWheel", "x": 9, "y": 9, "deltaX": 0, "deltaY": -200}));
    browser.hear("wheel 1 ");
    browser.call("Input.dispatchTouchEvent", json!({"type": "touchStart", "touchPoints": [{"x": 30, "y": 40}]}));
    browser.hear("ButtonDown(Left) at [60, 80]");
    browser.hear("fingers 1");
    browser.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
    browser.hear("fingers 0");
    browser.evaluate("navigator.getGamepads = () => [null, {buttons: [{value: 1}], axes: [0, -1, 0.1, 0]}]");
    browser.hear("PadMoved(South, 1.0)");
    browser.hear("pads [1] arrows [0, -1]");
    browser.evaluate("navigator.getGamepads = () => []");
    browser.hear("pads [] arrows [0, 0]");
    for is_full in [true, false] {
        browser.press("F11");
        browser.hear(&format!("full {is_full}"));
    }
    assert_eq!(browser.evaluate("missed"), json!([]));

    let plain = browser.screenshot();
    browser.press("F3");
    browser.see("the profiler", |shot| *shot != plain);
    browser.new_tab([300, 200]);
    browser.hear("suspended");
    visit.assert_no_errors();
}
