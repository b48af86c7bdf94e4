//! The title screen, as the program opens it.

use fogline_engine::picture;
use support::desktop::{Window, wait_for};
use support::folder::{Folder, repository};
use support::pictures::{is_near, noise};

/// Runs the program with no command and no window, and gives standard error.
fn open(folder: &Folder, flags: &str, keys: &str) -> String {
    let output = folder.command(flags).env("FOGLINE_PICTURE", "shot.png").env("FOGLINE_KEYS", keys).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{messages}");
    messages
}

#[test]
fn only_a_flag_for_a_game_skips_the_title() {
    let folder = Folder::new();
    for flags in ["", "--windowed --fps-cap 30 --volume 0"] {
        open(&folder, flags, "Escape Escape");
        assert!(!folder.path("data/fogline").exists() && !folder.path("config").exists(), "{flags}");
    }
    folder.write_png("map.png", &noise(320, 320, 1));
    assert!(open(&folder, "--map map.png", "").contains("Resume it with: fogline play --map"));
}

#[test]
fn a_save_opens_in_its_own_game_unless_another_is_named() {
    for (file, game, folder_of_game) in [
        ("3/tag.cdc", "", "tag/"),
        ("3/battle.cdc", "", "battle/"),
        ("1/quest.json", "", "quest/"),
        ("3/tag.cdc", "march", "march/"),
    ] {
        let (folder, save) = (Folder::new(), repository().join("tests/fixtures").join(file));
        let name = save.file_name().unwrap().to_str().unwrap();
        folder.write(name, std::fs::read(&save).unwrap()).play(&format!("{game} --map {name}"), "F5");
        assert!(folder.path(&format!("data/fogline/{folder_of_game}")).exists(), "{file}");
    }
}

#[test]
fn the_title_starts_every_game_and_continue_resumes_the_last_with_its_picture() {
    let folder = Folder::new();
    for (index, game) in ["battle/", "", "march/", "tag/"].into_iter().enumerate() {
        // Up leads from Continue to the first game.
        open(&folder, "", &format!("ArrowUp {} Enter Enter RightClick:700,300", "ArrowRight ".repeat(index)));
        assert!(folder.path(&format!("data/fogline/{game}wargame.tmx")).exists(), "{game}");
    }
    open(&folder, "", "ArrowUp ArrowRight ArrowRight ArrowRight ArrowRight Enter Enter ArrowRight KeyQ");
    assert!(open(&folder, "", "Enter ArrowRight KeyQ").contains("fogline play quest"));
    assert!(!folder.path("data/fogline/quest/quest.earlier-1.json").exists());

    let previews = folder.files("data/fogline/quest/previews");
    let (name, png) = previews.iter().find(|(name, _)| name.ends_with(".png")).unwrap();
    let shot = picture::decode(name.as_ref(), png).unwrap();
    let ([.., sky, _], [earth, _, blue, _]) = (shot[(320, 5)].0, shot[(320, 350)].0);
    assert!(previews.len() == 2 && shot.dimensions() == (640, 360) && sky > 200 && earth > 2 * blue);
}

#[test]
#[ignore = "opens a window: run scripts/test"]
fn the_mouse_changes_a_setting_which_the_next_run_has() {
    let folder = Folder::new();
    let has_focus = |at| move |shot: &fogline_engine::Picture| is_near(shot[at].0, [0x40, 0x3a, 0x28, 255], 0);
    let mut window = Window::open(folder.command(""));
    window.see("the first game", has_focus((60, 615)));
    window.xdotool("mousemove 880 670");
    window.see("Settings under the pointer", has_focus((800, 670)));
    window.xdotool("click 1");
    window.see("the first setting", has_focus((600, 240)));
    window.xdotool("mousemove 833 280 click 1");
    window.see("a larger page", |shot| is_near(shot[(365, 360)].0, [0x12, 0x15, 0x1f, 255], 0));
    window.xdotool("key Escape");
    wait_for("the file", || folder.path("config/fogline/preferences.json").exists().then_some(()));
    assert!(window.quit_with("q").success(), "{}", window.messages());
    assert!(folder.text("config/fogline/preferences.json").contains(r#""interface_scale": 125"#));

    open(&folder, "", "ArrowDown ArrowRight ArrowRight Enter");
    assert!(is_near(folder.picture("shot.png")[(365, 360)].0, [0x12, 0x15, 0x1f, 255], 0));
}
