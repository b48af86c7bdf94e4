//! The engine's examples, played with no window and compared with `tests/pictures`.

use fogline_engine::picture;
use support::folder::{Folder, repository};
use support::pictures::assert_alike;
use support::program::{executable, succeeded};

/// The keys that each is played with. `embedded` has a loop of its own.
pub const PLAYED: [(&str, &str); 9] = [
    ("stroll", "ArrowLeft ArrowLeft ArrowUp"),
    ("boxes", "ArrowDown ArrowRight ArrowRight ArrowRight ArrowRight ArrowRight KeyZ"),
    ("isometric", "ArrowUp ArrowUp ArrowUp ArrowLeft ArrowUp ArrowUp"),
    ("dungeon", "ArrowUp ArrowUp ArrowLeft ArrowUp ArrowLeft ArrowLeft"),
    ("mist", "ArrowDown"),
    ("butterflies", "ArrowLeft"),
    ("torches", "Click:480,520 Move:560,400"),
    ("faults", ""),
    ("ponds", "Space ArrowRight Space Wait Click:688,312 RightClick:400,312 Move:640,168"),
];

#[test]
fn each_example_draws_its_reference_picture_on_each_backend() {
    let folder = Folder::new();
    let backends: &[_] = if cfg!(target_os = "linux") { &[None, Some("gl")] } else { &[None] };
    for ((name, keys), backend) in PLAYED.into_iter().flat_map(|played| backends.iter().map(move |own| (played, own))) {
        let mut command = folder.command_for(executable(name), "");
        command
            .env("FOGLINE_PICTURE", "shot.png")
            .env("FOGLINE_KEYS", keys)
            .envs(backend.map(|own| ("WGPU_BACKEND", own)));
        succeeded(command.output().unwrap());
        let (found, reference) = (folder.picture("shot.png"), repository().join(format!("tests/pictures/{name}.png")));
        if backend.is_none() && std::env::var_os("UPDATE_PICTURES").is_some() {
            picture::save_png(&found, &reference).unwrap();
        }
        assert_alike(&found, &picture::load(reference).unwrap(), format_args!("{name} on {backend:?}"));
    }
}

#[test]
fn no_example_is_left_out_and_the_first_is_short() {
    let files = std::fs::read_dir(repository().join("engine/examples")).unwrap().map(|file| file.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|kind| kind == "rs")) {
        let name = file.file_stem().unwrap();
        assert!(name == "embedded" || PLAYED.iter().any(|(own, _)| name == *own), "{name:?}");
        assert!(name != "stroll" || std::fs::read_to_string(&file).unwrap().lines().count() <= 25);
    }
}

#[test]
#[ignore = "opens a window: run scripts/test"]
#[cfg(target_os = "linux")]
fn the_embedded_renderer_draws_over_its_hosts_sky_and_hears_its_keys() {
    use support::desktop::Window;
    use support::pictures::BLACK;

    let folder = Folder::new();
    let window = Window::open(folder.command_for(executable("embedded"), ""));
    let is_sky = |[r, g, b, _]: [u8; 4]| r.abs_diff(153) < 4 && g.abs_diff(128) < 4 && b.abs_diff(140) < 4;
    let is_land = |pixel: [u8; 4]| pixel != BLACK && !is_sky(pixel);
    window.see("the map on the sky", |shot| is_sky(shot[(20, 300)].0) && is_land(shot[(400, 300)].0));
    window.xdotool("keydown Up");
    window.see("the map to grow over the sky", |shot| is_land(shot[(20, 300)].0));
}
