//! Nothing overlaps, leaves the window or is too small to read, on any screen at any size.

use fogline_engine::glam::uvec2;

use super::player::Player;
use super::*;
use crate::games::{GAMES, tag, war};

/// Each window's size, the desktop's scale, and the interface scale in per cent.
const WINDOWS: [(u32, u32, f32, u32); 9] = [
    (640, 360, 1.0, 100),
    (640, 360, 2.0, 300),
    (800, 600, 1.0, 100),
    (1280, 720, 1.0, 150),
    (640, 1100, 1.0, 100),
    (1170, 2100, 3.0, 100),
    (2560, 400, 1.0, 100),
    (3840, 2160, 1.0, 100),
    (1280, 720, 1.0, 100),
];

/// `needed` are words that must show at every size.
#[track_caller]
fn assert_tidy(player: &mut Player, needed: &[&str]) {
    for (width, height, desktop, percent) in WINDOWS {
        (player.size, player.driver.scale) = (uvec2(width, height), desktop);
        player.shell.preferences.interface_scale = percent;
        player.frames(3);
        let (shown, case) = (&player.shown, format!("{width}×{height} at {percent}%, with {:?}", player.words()));
        let screen = shown.screen.unwrap().expand(0.6);
        for (index, panel) in shown.panels.iter().enumerate() {
            assert!(screen.contains_rect(*panel), "{panel} leaves the window: {case}");
            let other = shown.panels[..index].iter().find(|other| other.shrink(0.1).intersects(*panel));
            assert!(other.is_none(), "{panel} overlaps {other:?}: {case}");
        }
        for (index, text) in shown.texts.iter().enumerate() {
            let (words, rect) = (&text.words, text.rect.intersect(text.clip).shrink(1.0));
            let is_whole = !text.is_cut_short && text.clip.x_range().contains(text.rect.right() - 1.0);
            assert!(is_whole && shown.panels.iter().any(|panel| panel.contains_rect(rect)), "{words:?} is cut: {case}");
            assert!(text.size * shown.scale >= 11.0 * (height as f32 / 1080.0).floor().max(1.0), "{words:?}: {case}");
            let other = shown.texts[..index].iter().find(|other| other.rect.intersect(other.clip).intersects(rect));
            assert!(other.is_none(), "{words:?} overlaps {:?}: {case}", other.map(|other| &other.words));
        }
        for words in needed {
            assert!(player.count(words) > 0, "{words:?} is missing: {case}");
        }
    }
}

#[test]
fn every_games_hud_is_tidy_and_always_names_the_keys_for_the_menu_and_for_quitting() {
    for &game in GAMES {
        let mut player = Player::of(game);
        player.press(Key::KeyO);
        let notice = "Saved /home/somebody/.local/share/fogline/march/wargame.tmx, which takes two lines to say";
        player.game().context.announce(notice.into(), PAPER);
        // The quest's own maps name its keys.
        let has_key_line = !game.fixed_controls.is_empty();
        assert_tidy(&mut player, &[notice, "Esc, Pmenu", "Qquit"][..if has_key_line { 3 } else { 1 }]);
    }
    assert_tidy(Player::of(&tag::TAG).press(Key::Digit2), &["Click anywhere", "searched"]);
}

#[test]
fn every_menu_is_tidy() {
    let mut player = Player::of(&war::WAR);
    player.press(Key::F5).settle().press(Key::Escape);
    assert_tidy(&mut player, &["Resume", "Restart", "Save and quit"]);
    assert_tidy(player.click("Settings"), &["Volume", "Edge scrolling", "Back"]);
    player.click("Back").click("Controls");
    for game in GAMES.iter().cycle().skip_while(|game| !game.is_default()).take(GAMES.len()) {
        assert_tidy(&mut player, &[game.title, "Back"]);
        player.click("▶");
    }
    assert_tidy(player.click("Scroll left"), &["Press a key"]);
    assert_tidy(player.press(Key::Escape).click("Back").click("Load"), &["War game", "Delete", "Back"]);
    assert_tidy(player.click("Delete"), &["Keep it"]);
    player.click("Keep it").click("Back").click("Title screen");
    let titles: Vec<_> = GAMES.iter().map(|game| game.title).chain(["Continue", "Load", "Quit"]).collect();
    assert_tidy(&mut player, &titles);
    player.press(Key::ArrowUp);
    for game in GAMES {
        assert_tidy(&mut player, &[game.about]);
        if game.options.is_some() {
            assert_tidy(player.press(Key::Enter), &["Back"]);
            player.press(Key::Escape);
        }
        player.press(Key::ArrowRight);
    }
}

#[test]
fn the_titles_words_are_whole_in_a_very_narrow_window() {
    let mut player = Player::of(&war::WAR).again();
    player.size = uvec2(390, 700);
    let cut = player.frames(3).sees("Continue").shown.texts.iter().find(|text| text.is_cut_short);
    assert_eq!(cut.map(|text| &text.words), None);
}
