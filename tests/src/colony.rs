//! The example `colony`, played with no window.

use fogline_engine::picture;
use serde_json::Value;
use support::folder::{Folder, repository};
use support::pictures::assert_alike;
use support::program::{executable, succeeded};

fn play(folder: &Folder, keys: &str, backend: Option<&str>) {
    let mut command = folder.command_for(executable("colony"), "");
    command.env("FOGLINE_PICTURE", "shot.png").env("FOGLINE_KEYS", keys).envs(backend.map(|own| ("WGPU_BACKEND", own)));
    succeeded(command.output().unwrap());
}

#[test]
fn it_draws_the_readmes_picture_on_each_backend_in_at_most_400_lines() {
    let (folder, reference) = (Folder::new(), repository().join("docs/colony.png"));
    let backends: &[_] = if cfg!(target_os = "linux") { &[None, Some("gl")] } else { &[None] };
    for &backend in backends {
        play(&folder, &format!("KeyD+ArrowUp {}", "Wait ".repeat(24)), backend);
        if backend.is_none() && std::env::var_os("UPDATE_PICTURES").is_some() {
            picture::save_png(&folder.picture("shot.png"), &reference).unwrap();
        }
        assert_alike(&folder.picture("shot.png"), &picture::load(&reference).unwrap(), format_args!("{backend:?}"));
    }
    assert!(std::fs::read_to_string(repository().join("game/examples/colony/main.rs")).unwrap().lines().count() <= 400);
}

#[test]
fn a_game_that_is_renamed_saved_and_loaded_by_keys_goes_on_as_if_it_had_never_stopped() {
    let saved = |folder: &Folder| serde_json::from_str::<Value>(&folder.text("colony-save.json")).unwrap();
    // The inventory's first item costs 20 crystals. The settings open with the focus on Save, and have Load beside that.
    let (before, after) = (
        "KeyW KeyI Enter Escape ArrowDown KeyX Escape Escape KeyD Escape Enter",
        "Escape KeyA+ArrowLeft Wait Escape Enter",
    );
    let (whole, resumed) = (Folder::new(), Folder::new());
    play(&whole, &format!("{before} {after}"), None);
    play(&resumed, before, None);
    let first = saved(&resumed);
    assert_eq!((&first["players"][0]["name"], &first["crystals"]), (&"Adax".into(), &10.into()));
    assert_eq!(first["bugs"].as_array().unwrap().len(), 300);
    play(&resumed, &format!("Escape ArrowRight Enter {after}"), None);
    assert!(saved(&resumed)["tick"].as_u64() > first["tick"].as_u64() && saved(&resumed) == saved(&whole));
}
