//! Sound events, music and damaged sound files.

use fogline_world::{Sound, Stage};
use support::Random;
use support::folder::{Folder, repository};
use support::maps::script;
use support::stage::tap;

fn folder_with_sounds() -> Folder {
    let folder = Folder::new();
    let coin = std::fs::read(repository().join("game/assets/quest/coin.wav")).unwrap();
    folder.write("coin.wav", &coin).write("theme.wav", &coin).write("text.wav", "no sound at all");
    folder
}

#[test]
fn events_ask_for_sounds_and_the_highest_map_with_music_has_it() {
    let folder = folder_with_sounds();
    folder.write(
        "level.tmx",
        script("music=theme.wav|on_press=A: ring, ring", &["play_sound ring file=coin.wav|volume=0.5"]),
    );
    folder.write("quiet.tmx", script("", &[])).write("other.tmx", script("music=coin.wav", &[]));
    let mut stage = Stage::default();
    stage.push(folder.path("level.tmx")).unwrap();
    let theme = stage.music().cloned().unwrap();
    tap(&mut stage, "A");
    let Ok([(coin, 0.5)]) = <[(Sound, f32); 1]>::try_from(stage.take_sounds()) else { panic!("not one sound at 0.5") };
    assert!(coin != theme && stage.take_sounds().is_empty());
    for (name, music) in [("quiet.tmx", &theme), ("other.tmx", &coin)] {
        stage.push(folder.path(name)).unwrap();
        assert!(stage.music() == Some(music), "{name}");
    }
}

#[test]
fn a_sound_that_is_missing_or_damaged_is_a_fault_of_its_map() {
    let folder = folder_with_sounds();
    for (arguments, words) in [
        ("file=gone.wav", "gone.wav: cannot be read"),
        ("file=text.wav", "text.wav: this is no playable WAV"),
        ("volume=1", "`file`: it must be given"),
        ("file=coin.wav|volume=2", "from 0 to 1"),
    ] {
        folder.write("level.tmx", script("on_load=ring", &[&format!("play_sound ring {arguments}")]));
        let fault = Stage::default().push(folder.path("level.tmx")).unwrap_err().to_string();
        assert!(fault.contains("level.tmx:2: ") && fault.contains(words), "{fault}");
        assert_eq!(Stage::default().check(folder.path("level.tmx")).len(), 1);
    }
}

#[test]
fn no_damage_to_a_sound_file_makes_a_panic() {
    let (whole, mut random) = (folder_with_sounds().files("")["coin.wav"].clone(), Random::new(1));
    let refused = (0..400).filter(|_| {
        let mut bytes = whole[..1 + random.below(2 * whole.len() as u32).min(whole.len() as u32 - 1) as usize].to_vec();
        let place = random.below(bytes.len().min(44) as u32) as usize;
        bytes[place] = *random.pick(&[0, 1, 127, 255]);
        Sound::decode("coin.wav", &bytes).is_err()
    });
    assert!((1..400).contains(&refused.count()));
}
