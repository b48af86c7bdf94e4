//! Loading, the menu's keys, and that no game in progress is lost.

use std::fs;
use std::sync::Barrier;

use fogline_engine::glam::{uvec2, vec2};
use fogline_engine::{Button, InputEvent, Pad, Way};

use super::player::Player;
use super::*;
use crate::games::{GAMES, GameInfo, Start, battle, quest, tag, war};
use crate::save::{BestTimes, Replay, Scenario};

/// Gives war's rider an order, and waits until it has been carried out.
fn ride(player: &mut Player, x: f32) -> &mut Player {
    player.click_at(Button::Right, vec2(x, 360.0)).frames(40)
}

fn saved(player: &Player, name: &str) -> String {
    fs::read_to_string(player.path("saves").join(name)).unwrap()
}

fn names_in(player: &Player, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(player.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn while_a_game_loads_the_last_one_stands_and_can_be_quit_and_saved() {
    static GATE: Barrier = Barrier::new(2);
    const SLOW: GameInfo = GameInfo {
        name: "slow",
        title: "Slow",
        start: Start::OnAnyThread(|_| {
            GATE.wait();
            Err(anyhow!("too late"))
        }),
        ..tag::TAG
    };
    let mut player = Player::of(&tag::TAG);
    let hash = player.hash();
    player.shell.carry_out(Request::Show(&SLOW));
    assert_eq!(player.frames(10).press(Key::KeyN).sees("Opening Slow").hash(), hash);
    assert!(player.press(Key::KeyQ).driver.wants_to_quit());
    player.shell.on_exit();
    assert!(player.path("saves/wargame.tmx").exists() && !player.shell.has_failed());
    GATE.wait();
}

#[test]
fn a_loader_that_fails_or_panics_leaves_the_game_in_play() {
    const FAILS: GameInfo = GameInfo { name: "fails", start: Start::OnAnyThread(|_| Err(anyhow!("no"))), ..tag::TAG };
    const PANICS: GameInfo = GameInfo { name: "panics", start: Start::OnAnyThread(|_| panic!("no")), ..tag::TAG };
    let mut player = Player::of(&tag::TAG);
    for mode in [&FAILS, &PANICS] {
        player.shell.carry_out(Request::Show(mode));
        let hash = player.settle().sees("Could not open").hash();
        assert!(player.frames(1).hash() != hash && player.shell.games.len() == 1 && !player.driver.wants_to_quit());
    }
}

#[test]
fn the_next_map_is_the_same_in_the_background_and_without_a_window_it_takes_no_tick() {
    let [first, blocking, background] = [None, Some(false), Some(true)].map(|has_window| {
        let folder = tempfile::tempdir().unwrap();
        let setup = Setup { mode: &tag::TAG, save_dir: Some(folder.path().into()), ..Setup::default() };
        let mut shell = Shell::new(setup, Speaker::silent).unwrap().with_window(has_window == Some(true));
        let mut driver = fogline_engine::Driver::default();
        if let Some(has_window) = has_window {
            driver.send(InputEvent::Typed('n'));
            driver.tick(&mut shell);
            assert!(has_window || shell.loading.is_none());
        }
        while shell.loading.is_some() {
            driver.tick(&mut shell);
            std::thread::yield_now();
        }
        shell.games[0].session.digest().0
    });
    assert!(background == blocking && blocking != first);
}

#[test]
fn escape_opens_and_closes_the_menu_in_every_game_and_only_q_quits() {
    for &game in GAMES {
        let mut player = Player::of(game);
        for _ in 0..2 {
            let hash = player.press(Key::Escape).sees("Restart").hash();
            assert_eq!(player.frames(5).hash(), hash, "{} runs under its menu", game.name);
            assert_eq!(player.press(Key::Escape).count("Restart"), 0);
        }
        player.press(Key::KeyP).click("Title screen").sees("Continue: ").press(Key::Escape);
        assert!(player.shell.menu.is_none() && !player.driver.wants_to_quit());
        assert!(player.press(Key::Escape).press(Key::KeyQ).driver.wants_to_quit());
    }
}

#[test]
fn escape_first_puts_down_a_tool_or_ends_a_drag() {
    for (game, tool) in [(&war::MARCH, "Obstacle"), (&tag::TAG, "Mushroom")] {
        let mut player = Player::of(game);
        player.click(tool).press(Key::Escape).click_at(Button::Left, vec2(900.0, 200.0));
        assert!(player.shell.menu.is_none() && !player.game().context.has_acted);
        assert!(player.click(tool).click_at(Button::Left, vec2(900.0, 200.0)).game().context.has_acted);
        player.press(Key::Escape).press(Key::Escape).sees("Resume");
    }
    let mut player = Player::of(&war::MARCH);
    player.send([InputEvent::PointerMoved(vec2(900.0, 200.0)), InputEvent::ButtonDown(Button::Right)]);
    player.press(Key::Escape).send([InputEvent::ButtonUp(Button::Right)]);
    assert!(player.shell.menu.is_none() && !player.game().context.has_acted);
}

#[test]
fn wars_camera_follows_its_rider_until_the_player_scrolls_and_again_at_the_next_order() {
    let mut player = Player::of(&war::WAR);
    // A click in the middle of the window is on the rider's own cell only if the camera is there.
    let is_centred = |player: &mut Player| {
        let before = player.game().session.preview().unwrap().centre;
        ride(player, 640.0).game().session.preview().unwrap().centre == before
    };
    assert!(is_centred(ride(&mut player, 930.0)));
    player.send([InputEvent::KeyDown(Key::ArrowLeft)]).frames(3).send([InputEvent::KeyUp(Key::ArrowLeft)]).frames(20);
    assert!(!is_centred(&mut player));
    assert!(is_centred(player.frames(40)));
}

#[test]
fn restart_keeps_the_game_in_progress_and_works_after_continue() {
    let mut player = Player::of(&war::WAR);
    let start = player.hash();
    ride(&mut player, 800.0).press(Key::Escape).click("Restart").settle();
    let left = saved(&player, "wargame.tmx");
    assert!(player.hash() == start && !left.contains(r#"name="clock_ticks" type="int" value="0""#));

    ride(&mut player, 400.0);
    let mut player = player.again();
    assert_eq!(saved(&player, "wargame.earlier-1.tmx"), left);
    player.sees("Continue: War game").sees("flags after 0:02").press(Key::Enter).settle();
    assert!(player.game().context.is_resumed && player.hash() != start);
    assert_eq!(player.press(Key::Escape).click("Restart").settle().hash(), start);
}

#[test]
fn loading_a_games_own_save_keeps_both_that_and_the_game_in_progress() {
    let mut player = Player::of(&war::WAR);
    ride(&mut player, 800.0).press(Key::F5).settle();
    let first = saved(&player, "wargame.tmx");
    ride(&mut player, 400.0).press(Key::Escape).click("Load").click("War game").settle();
    assert!(player.shell.menu.is_none() && player.game().context.is_resumed);
    assert!(saved(&player, "wargame.earlier-1.tmx") == first && saved(&player, "wargame.tmx") != first);
    player.press(Key::Escape).click("Load").frames(3).sees("earlier save");
    assert_eq!((player.count("flags after"), names_in(&player, "saves/previews").len()), (2, 4));
}

#[test]
fn a_game_that_cannot_be_saved_is_not_replaced() {
    let mut player = Player::of(&war::WAR);
    fs::write(player.path("saves"), "in the way").unwrap();
    let hash = ride(&mut player, 800.0).press(Key::Escape).hash();
    assert_eq!(player.click("Restart").settle().sees("could not be saved first").hash(), hash);
}

#[test]
fn deleting_asks_first_and_removes_only_that_saves_files() {
    let mut player = Player::of(&war::WAR);
    ride(&mut player, 800.0).press(Key::Escape).click("Restart").settle();
    ride(&mut player, 400.0);
    let mut player = player.again();
    fs::write(player.path("saves/notes.png"), "mine").unwrap();
    fs::write(player.path("saves/empty.json"), "").unwrap();
    fs::write(player.path("saves/utf16.json"), b"\xff\xfe{\0}\0").unwrap();
    let all = names_in(&player, "saves");
    player.click("Load").click("Delete").sees("Delete this save?").press(Key::Enter);
    assert_eq!((player.count("War game"), names_in(&player, "saves")), (2, all.clone()));

    player.click("Delete").click("Delete it");
    let others: Vec<_> = all.into_iter().filter(|name| name != "wargame.tmx" && name != "wargame.cdc").collect();
    assert_eq!((names_in(&player, "saves"), names_in(&player, "saves/previews").len()), (others, 2));
    assert!(player.click("War game").settle().game().context.is_resumed);

    player.press(Key::Escape).click("Load").click("Delete").click("Delete it").sees("no saves yet");
    assert_eq!(names_in(&player, "saves"), ["empty.json", "notes.png", "previews", "utf16.json"]);
    assert!(names_in(&player, "saves/previews").is_empty());
}

#[test]
fn saves_of_the_first_format_are_listed_and_load_and_a_damaged_one_says_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/1");
    fs::create_dir(folder.path().join("quest")).unwrap();
    for (from, to) in [("wargame.cdc", "wargame.earlier-7.cdc"), ("quest.json", "quest/quest.json")] {
        fs::copy(fixtures.join(from), folder.path().join(to)).unwrap();
    }
    fs::write(folder.path().join("wargame.damaged-1.tmx"), "<map").unwrap();
    let setup = Setup { save_dir: Some(folder.path().into()), ..Setup::default() };
    let mut player = Player::with(Shell::at_title(setup), folder);
    player.click("Load").click("wargame.damaged-1.tmx could not be opened").settle().sees("Could not open War game");
    assert!(player.click("wargame.earlier-7.cdc").settle().game().context.is_resumed);
    player.press(Key::Escape).sees("New game").click("Load").click("quest.json").settle();
    assert_eq!(player.game().session.summary(), "Red track, coins: 3");
}

#[test]
fn a_gamepad_alone_starts_a_game_with_its_options_and_opens_the_menu() {
    let folder = tempfile::tempdir().unwrap();
    let setup = Setup { save_dir: Some(folder.path().into()), ..Setup::default() };
    let mut player = Player::with(Shell::at_title(setup), folder);
    let [_, right, up, down] = Way::ALL.map(Pad::Cross);
    for pad in [right, right, right, Pad::South, Pad::East, Pad::South, down, right, down, right, up, up, Pad::South] {
        player.press_pad(pad);
    }
    let setup = &player.settle().game().setup;
    assert_eq!((setup.mode.name, setup.sources.seed, setup.units), ("tag", 1, Some(8)));
    player.press_pad(Pad::Start).press_pad(up).press_pad(Pad::South);
    assert!(player.driver.wants_to_quit());
}

#[test]
fn a_key_is_bound_anew_taken_from_its_old_action_and_kept() {
    let mut player = Player::of(&tag::TAG);
    let path = player.path("preferences.json");
    player.shell.preferences = Preferences::open(path.clone());
    player
        .press(Key::Escape)
        .click("Controls")
        .click("Run left")
        .press(Key::KeyQ)
        .sees("Q was taken from “Save and quit”");
    player.click("Run up").press(Key::Space).click("Run down").press(Key::Escape).sees("S, ↓");
    player.press(Key::Enter).sees("for “Run down”").press(Key::Escape);
    player.press(Key::Escape).press(Key::Escape).sees("Space Q S D");
    for key in [Key::KeyA, Key::ArrowLeft] {
        assert!(!player.press(key).game().context.has_acted);
    }
    assert!(player.press(Key::KeyQ).game().context.has_acted && !player.driver.wants_to_quit());
    assert!(Preferences::open(path.clone()) == player.shell.preferences);

    player.press(Key::Escape).click("Controls").click("Restore the usual keys").press(Key::KeyP).sees("WASD");
    assert!(Preferences::open(path).keys_of(&tag::TAG) == Preferences::default().keys_of(&tag::TAG));
}

#[test]
fn the_quests_hero_follows_new_keys_and_its_own_menus_lead_to_the_programs() {
    let mut player = Player::of(&quest::QUEST);
    player.press(Key::ArrowDown).press(Key::Enter).sees("FOGLINE").press(Key::Escape);
    player.press(Key::ArrowUp).press(Key::Enter).press(Key::Escape).click("Controls").click("Jump").press(Key::KeyK);
    player.press(Key::KeyP).frames(5);
    assert!(!player.press(Key::Space).game().context.has_acted);
    assert!(player.press(Key::KeyK).game().context.has_acted);
}

#[test]
fn settings_reach_the_window_and_their_file() {
    let mut player = Player::of(&war::WAR);
    let path = player.path("preferences.json");
    player.shell.preferences = Preferences::open(path.clone());
    player.press(Key::Escape).click("Settings");
    for key in
        [Key::ArrowLeft, Key::ArrowRight, Key::Enter, Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft, Key::Enter]
    {
        player.press(key).press(Key::ArrowDown);
    }
    player.press(Key::Enter).sees("Resume");
    let window = &player.driver.window;
    assert!(window.fullscreen && window.present == fogline_engine::Present::Mailbox && player.shown.scale == 1.25);
    let expected = serde_json::json!({
        "version": 1, "volume": 70, "interface_scale": 125, "monitor": null, "fps_cap": window.fps_cap.unwrap(),
        "edge_scrolling": "always", "keys": {}
    });
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&fs::read(path).unwrap()).unwrap(), expected);
}

#[test]
fn faulty_preferences_are_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("preferences.json");
    for (text, cause) in [
        ("{\n\"volme\": 3}", "preferences.json:2: unknown field `volme`"),
        (r#"{"volume": 101}"#, "volume: 101 is not from 0 to 100"),
        (r#"{"interface_scale": 0}"#, "interface_scale: 0 is not from 75 to 300"),
        (r#"{"fps_cap": 1}"#, "fps_cap: 1 is under 8"),
        (r#"{"keys": {"wra": {}}}"#, "there is no game \"wra\""),
        (r#"{"keys": {"war": {"fly": []}}}"#, "keys.war: there is no action \"fly\""),
        (r#"{"version": 2}"#, "it has version 2"),
    ] {
        fs::write(&path, text).unwrap();
        let mut preferences = Preferences::open(path.clone());
        assert!(preferences.fault.as_ref().is_some_and(|fault| fault.contains(cause)), "{:?}", preferences.fault);
        preferences.set_volume(10);
        preferences.store().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn no_game_has_two_actions_with_one_name_or_one_usual_key() {
    for game in GAMES {
        let actions: Vec<_> = game.all_actions().collect();
        for (index, action) in actions.iter().enumerate() {
            let names = |own: &ui::Action| own.usual.iter().map(|&switch| ui::key_name(switch)).collect::<Vec<_>>();
            let clashes = |other: &ui::Action| {
                other.name == action.name || names(other).iter().any(|key| names(action).contains(key))
            };
            assert!(!actions[..index].iter().any(clashes), "{}: {}", game.name, action.name);
        }
    }
}

#[test]
fn only_a_better_time_is_kept_and_it_outlives_a_resumed_save() {
    let mut player = Player::of(&war::WAR);
    let beats = [900, 1000, 800].map(|ticks| player.game().context.enter_time(ticks));
    assert_eq!(beats, [false, false, true]);
    let mut player = player.again();
    assert_eq!(player.press(Key::Enter).settle().sees("Your best is 0:13.3").game().context.best_time, Some(800));

    fs::write(player.path("saves/best-times.json"), "{,").unwrap();
    player.game().context.enter_time(700);
    player.frames(1).sees("best-times.json:1");
    assert!(saved(&player, "best-times.json") == "{," && BestTimes::read(&player.path("saves")).is_err());
}

#[test]
fn a_win_in_each_game_sets_a_best_time_but_not_with_the_fog_lifted() {
    for lifts_fog in [false, true] {
        // The flags are at the two ends of a strip.
        let mut player = Player::on_field(&war::WAR, uvec2(13, 1), None);
        if lifts_fog {
            player.press(Key::F2);
        }
        ride(ride(&mut player, 352.0), 928.0).frames(30).sees("Victory");
        assert_eq!(player.path("saves/best-times.json").exists(), !lifts_fog);
    }
    let mut player = Player::on_field(&tag::TAG, uvec2(5, 1), Some(1));
    for key in [Key::KeyA, Key::KeyD] {
        player.send([InputEvent::KeyDown(key)]).frames(15).send([InputEvent::KeyUp(key)]);
    }
    assert!(saved(player.sees("best 0:0"), "best-times.json").contains("1 units"));

    let mut player = Player::of(&quest::QUEST);
    let walkthrough = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/scenarios/quest-walkthrough.json");
    let mut replay = Replay::of(&Scenario::<Mode>::read(walkthrough.as_ref()).unwrap());
    let session = &mut player.game().session;
    while !replay.is_over() {
        replay.next_steps().iter().for_each(|step| session.apply(step).unwrap());
        session.tick();
    }
    assert!(saved(player.frames(2).sees("Home in 0:0"), "best-times.json").contains(r#""quest": "#));
}

#[test]
fn a_dropped_map_is_viewed_and_a_dropped_save_is_resumed_in_its_own_game() {
    let mut player = Player::of(&war::MARCH);
    let fixtures = support::folder::repository().join("tests/fixtures");
    player.driver.drop_file(fixtures.join("2/first.tmx"));
    assert!(player.frames(3).shell.viewer.is_some());
    player.driver.send(InputEvent::KeyDown(Key::Escape));
    assert!(player.frames(1).shell.viewer.is_none() && player.shell.menu.is_some() && !player.driver.wants_to_quit());
    assert!(player.game().is(&war::MARCH));
    for (file, game) in [("3/tag.cdc", "tag"), ("1/quest.json", "quest"), ("3/battle.json", "battle")] {
        player.driver.drop_file(fixtures.join("hashes.txt"));
        player.driver.drop_file(fixtures.join(file));
        let open = player.settle().game();
        assert_eq!((open.setup.mode.name, open.context.is_resumed), (game, game != "battle"));
    }
}

#[test]
fn a_file_that_is_dropped_while_a_game_loads_is_opened_after_it() {
    let mut player = Player::of(&war::MARCH);
    let setup = player.shell.setup.for_game(&quest::QUEST);
    let loader = Some(Loader::Deferred(setup.clone().into(), 5));
    player.shell.loading = Some(Loading { setup, is_next_map: false, loader, loaded: None });
    player.driver.drop_file(support::folder::repository().join("tests/fixtures/2/first.tmx"));
    assert!(player.frames(1).shell.viewer.is_none());
    assert!(player.settle().shell.viewer.is_some() && player.game().is(&quest::QUEST));
}

#[test]
fn dropped_preferences_keep_a_copy_of_those_that_they_replace() {
    let mut player = Player::of(&war::MARCH);
    let [own, other, kept] =
        ["preferences.json", "other.json", "preferences.earlier-1.json"].map(|name| player.path(name));
    fs::write(&own, r#"{"volume": 11}"#).unwrap();
    // As PowerShell saves it.
    let utf16 = "\u{feff}{\"volume\": 22, \"interface_scale\": 100}".encode_utf16();
    fs::write(&other, Vec::from_iter(utf16.flat_map(u16::to_le_bytes))).unwrap();
    player.shell.preferences = Preferences::open(own.clone());
    player.driver.drop_file(other);
    player.frames(3).press(Key::Escape).press(Key::Escape);
    assert_eq!([kept, own].map(|path| Preferences::open(path).volume()), [11, 22]);
}

#[test]
fn only_a_finger_that_rests_alone_gives_an_order() {
    let at = vec2(900.0, 200.0);
    let moved = InputEvent::TouchMoved(1, at + 90.0);
    let second = InputEvent::TouchDown(2, at - 90.0);
    for game in [&war::WAR, &war::MARCH, &battle::BATTLE] {
        for (then, frames, orders) in
            [(None, 0, false), (None, 9, true), (Some(moved), 9, false), (Some(second), 9, false)]
        {
            let mut player = Player::of(game);
            player.send([InputEvent::TouchDown(1, at)].into_iter().chain(then)).frames(frames);
            player.send([InputEvent::TouchUp(1), InputEvent::TouchUp(2)]);
            assert_eq!(player.game().context.has_acted, orders, "{}: {then:?} for {frames} frames", game.name);
        }
    }
}

#[test]
fn a_touch_screen_has_hints_of_its_own_and_a_button_for_the_menu() {
    let tap = |at| [InputEvent::TouchDown(1, at), InputEvent::TouchUp(1)];
    for (game, hint) in [(&war::WAR, "Long press"), (&battle::BATTLE, "Long press"), (&tag::TAG, "Tap or hold")] {
        let mut player = Player::of(game);
        assert_eq!((player.count(hint), player.count("Menu")), (0, 0));
        player.send(tap(vec2(900.0, 300.0))).sees(hint);
        assert_eq!(player.game().context.has_acted, game.name == "tag");
        let button = player.shown.texts.iter().find(|text| text.words == "Menu").unwrap().rect.center();
        player.send(tap(vec2(button.x, button.y))).sees("Resume").press(Key::Escape).press(Key::ArrowLeft);
        assert_eq!((player.count(hint), player.count("Menu")), (0, 0));
    }
}

#[test]
fn the_quests_buttons_do_what_its_keys_do() {
    let hash_after = |down: &[InputEvent], up: &[InputEvent]| {
        let mut player = Player::of(&quest::QUEST);
        let sky = vec2(300.0, 200.0);
        player.press(Key::Enter).frames(10).send([InputEvent::TouchDown(9, sky), InputEvent::TouchUp(9)]).sees("Menu");
        player.send(down.iter().copied()).frames(3).send(up.iter().copied()).frames(1).hash()
    };
    let [right, bottom] = Player::of(&quest::QUEST).size.as_vec2().to_array();
    let buttons = [(Key::KeyA, 50.0), (Key::KeyD, 150.0), (Key::Space, right - 50.0), (Key::KeyX, right - 150.0)];
    let mut hashes = vec![hash_after(&[], &[])];
    for held in [&buttons[..1], &buttons[1..2], &buttons[1..3], &buttons[3..]] {
        let (mut keys, mut fingers): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) = Default::default();
        for (id, &(key, x)) in (0..).zip(held) {
            keys.extend([(InputEvent::KeyDown(key), InputEvent::KeyUp(key))]);
            fingers.extend([(InputEvent::TouchDown(id, vec2(x, bottom - 60.0)), InputEvent::TouchUp(id))]);
        }
        let hash = hash_after(&fingers.0, &fingers.1);
        assert_eq!(hash, hash_after(&keys.0, &keys.1), "{held:?}");
        assert!(!hashes.contains(&hash), "{held:?} changed nothing");
        hashes.push(hash);
    }
}
