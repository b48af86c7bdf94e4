//! The five games on a page: their saves in the browser's storage, and files that come and go.

use std::collections::BTreeMap;

use serde_json::json;
use support::browser::{Api, Browser};
use support::desktop::wait_for;
use support::folder::{Folder, repository};
use support::pictures::is_near;

use super::{BOTH, SIZE, Visit};

/// Each file in IndexedDB, and when it was written.
fn stored(browser: &mut Browser) -> BTreeMap<String, u64> {
    let script = "(async () => {
        const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const store = (await answer(indexedDB.open('fogline/fogline-play'))).transaction('files').objectStore('files');
        const [paths, files] = await Promise.all([store.getAllKeys(), store.getAll()].map(answer));
        return Object.fromEntries(paths.map((path, index) => [path, files[index].time]));
    })()";
    serde_json::from_value(browser.evaluate(script)).unwrap()
}

/// Presses keys that start a game, and waits for it.
fn enter(browser: &mut Browser, keys: &str) {
    browser.press(keys);
    browser.frames(8);
}

fn save(browser: &mut Browser) {
    browser.press("F5");
    browser.hear("Saved in this browser");
}

fn start_tag(visit: &mut Visit) -> &mut Browser {
    let browser = visit.start("");
    enter(browser, "ArrowUp ArrowRight ArrowRight ArrowRight Enter Enter");
    browser.press("ArrowLeft");
    browser
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn each_game_is_played_and_saved_and_goes_on_after_a_reload() {
    let saves = ["battle/wargame.tmx", "wargame.tmx", "march/wargame.tmx", "tag/wargame.tmx", "quest/quest.json"];
    for api in BOTH {
        let mut visit = Visit::new(api, "fogline-play");
        for (index, name) in saves.into_iter().enumerate() {
            let (path, browser) = (format!("/storage/{name}"), visit.start(""));
            // Up leads from Continue to the first game.
            enter(browser, &format!("ArrowUp {} Enter Enter", "ArrowRight ".repeat(index)));
            browser.click("right", [350, 150]);
            browser.press("ArrowRight KeyQ");
            browser.until("document.body.innerText.includes('The game has ended')");
            let saved_at = wait_for(name, || stored(browser).remove(&path));

            let browser = visit.start("");
            enter(browser, "Enter");
            save(browser);
            // Only the game that a save holds may replace it with no copy.
            let files = stored(browser);
            assert!(files[&path] > saved_at && !files.keys().any(|path| path.contains("earlier")), "{files:?}");
            assert_eq!(
                files.keys().filter(|path| path.contains("previews") && path.ends_with(".png")).count(),
                index + 1
            );
            browser.press("KeyQ");
            browser.until("document.body.innerText.includes('The game has ended')");
        }
        visit.assert_no_errors();
    }
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn a_tab_that_is_left_saves_and_another_never_saves_over_it() {
    let mut visit = Visit::new(Api::WebGl, "fogline-play");
    start_tag(&mut visit).new_tab(SIZE);
    let browser = start_tag(&mut visit);
    assert!(stored(browser).contains_key("/storage/tag/wargame.tmx"), "the hidden tab has saved");
    browser.start("Page.close", json!({}));
    browser.hear("dialog: \"beforeunload\"");
    // While the question is open, only the worker answers.
    let has_saved = "fogline.files.exists('/storage/tag/wargame.earlier-1.tmx')";
    wait_for("the save", || (browser.evaluate_in_worker(has_saved) == true).then_some(()));
    browser.evaluate_in_worker("fogline.files.batch().answered");
    browser.call("Page.handleJavaScriptDialog", json!({"accept": true}));
    browser.new_tab(SIZE);
    let browser = visit.start("");
    assert!(stored(browser).contains_key("/storage/tag/wargame.earlier-1.tmx"));
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn full_storage_is_reported_and_the_older_save_stays() {
    let mut visit = Visit::new(Api::WebGl, "fogline-play");
    let origin = visit.origin.clone();
    let browser = start_tag(&mut visit);
    save(browser);
    let mut last_good = stored(browser);
    browser.call("Storage.overrideQuotaForOrigin", json!({"origin": origin, "quotaSize": 1}));
    // Chromium trusts its last look at the free room for a while.
    wait_for("a save to fail", || {
        browser.press("ArrowDown F5");
        let is_saved = !browser
            .hear("aved")
            .contains("Not saved. /storage/tag/wargame.tmx: cannot be written: the browser's storage is full");
        if is_saved {
            last_good = stored(browser);
        }
        (!is_saved).then_some(())
    });
    assert!(browser.text().contains("What was saved before is kept"));
    assert_eq!(stored(browser), last_good);

    browser.call("Storage.overrideQuotaForOrigin", json!({"origin": origin}));
    save(browser);
    assert!(!stored(browser).keys().any(|path| path.contains("earlier")));
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn saves_and_settings_go_from_the_desktop_to_the_browser_and_back() {
    let (mut visit, desktop) = (Visit::new(Api::WebGl, "fogline-play"), Folder::new());
    desktop.simulate(json!({"mode": "march", "seed": 3, "ticks": 5, "army": 7}), "--save-dir saves");
    desktop.write("preferences.json", r#"{"version": 1, "volume": 30, "interface_scale": 100}"#);
    let browser = visit.start("");
    browser.drop_files(&[desktop.path("saves/wargame.cdc")]);
    browser.frames(20);
    save(browser);
    browser.drop_files(&[desktop.path("preferences.json")]);
    wait_for("the settings", || stored(browser).remove("/storage/preferences.json"));
    browser.press("KeyQ");
    browser.until("document.body.innerText.includes('The game has ended')");

    let browser = visit.start("");
    browser.press("ArrowRight Enter ArrowRight Enter Escape ArrowRight ArrowRight Enter ArrowUp Enter");
    let [save, settings] = ["march.cdc", "preferences.json"].map(|name| browser.folder.path(name));
    wait_for("the downloads", || (save.exists() && settings.exists()).then_some(()));
    let ends = [save, desktop.path("saves/wargame.cdc")]
        .map(|map| desktop.simulate(json!({"mode": "march", "map": map, "ticks": 1}), ""));
    assert!(ends[0][0]["units"] == ends[1][0]["units"] && ends[0][0]["units"].as_array().unwrap().len() == 7);
    assert!(browser.folder.text("preferences.json").contains(r#""volume": 30"#));
}

#[test]
#[ignore = "opens a browser: run scripts/test"]
fn a_dropped_map_is_shown_with_its_files_whether_or_not_their_folders_come_too() {
    let (mut visit, folder) = (Visit::new(Api::WebGl, "fogline-play"), Folder::new());
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="64" tileheight="64">
        <tileset firstgid="1" name="a" tilewidth="64" tileheight="64"><image source="../art/red.png"/></tileset>
        <layer name="a" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    folder
        .write("game/maps/one.tmx", map)
        .write_png("game/art/red.png", &support::pictures::paint(64, 64, |_, _| [200, 0, 0, 255]));
    let browser = visit.start("");
    for files in [&["game"][..], &["game/maps/one.tmx", "game/art/red.png"]] {
        browser.drop_files(&files.iter().map(|name| folder.path(name)).collect::<Vec<_>>());
        browser.see("the map", |shot| is_near(shot[(320, 180)].0, [200, 0, 0, 255], 2));
        browser.press("Escape");
        browser.see("the title", |shot| !is_near(shot[(320, 180)].0, [200, 0, 0, 255], 2));
    }
    browser.drop_files(&[folder.path("game/maps/one.tmx")]);
    browser.hear("one.tmx:2: /art/red.png: cannot be read: it is not among the files that were dropped");
    browser.drop_files(&[repository().join("README.md")]);
    browser.hear("There is no Tiled map");
}
