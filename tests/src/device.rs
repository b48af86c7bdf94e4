//! Recovery of a window from a lost GPU device, and the GL backend against Vulkan.

use support::desktop::Window;
use support::folder::Folder;
use support::pictures::{BLACK, assert_alike};
use support::program::{executable, succeeded};

#[test]
#[ignore = "opens a window: run scripts/test"]
fn a_window_goes_on_with_the_same_picture_after_its_device_is_destroyed() {
    for (backend, arguments) in [("vulkan", ""), ("vulkan", "trace.json"), ("gl", "")] {
        let folder = Folder::new();
        let mut command = folder.command_for(executable("lose_device"), arguments);
        command.env("WGPU_BACKEND", backend);
        let mut window = Window::open(command);
        let is_after = |losses: u8| move |shot: &fogline_engine::Picture| shot[(3, 3)].0 == [losses, 0, 255, 255];
        window.see("the map", |shot| is_after(0)(shot) && shot[(399, 399)].0 != BLACK);
        let before = window.screenshot();
        for losses in 1..=2 {
            window.xdotool("key space");
            window.see("the same map again", |shot| {
                is_after(losses)(shot) && shot.rows().zip(before.rows()).skip(10).all(|(a, b)| a.eq(b))
            });
        }
        assert!(window.quit_with("Escape").success(), "{}", window.messages());
        assert_eq!(window.messages().matches("device was lost").count(), 2, "{}", window.messages());
    }
}

#[test]
fn gl_draws_the_games_as_vulkan_does() {
    let folder = Folder::new();
    for (mode, keys) in [("war", "F1"), ("march", "KeyO"), ("tag", "KeyD"), ("quest", "Enter ArrowRight")] {
        let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
            let mut command = folder.command(&format!("play {mode} --save-dir {backend}"));
            command.env("WGPU_BACKEND", backend).env("FOGLINE_PICTURE", "shot.png").env("FOGLINE_KEYS", keys);
            succeeded(command.output().unwrap());
            folder.picture("shot.png")
        });
        assert_alike(&gl, &vulkan, mode);
    }
}
