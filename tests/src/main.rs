//! End-to-end tests, which run the program or an example, and checks of the whole workspace. They are one binary.

mod bad_input;
mod battle;
mod bench;
mod check;
mod colony;
#[cfg(target_os = "linux")]
mod device;
mod examples;
#[cfg(target_os = "linux")]
mod exits;
mod fixtures;
mod fog;
#[cfg(target_os = "linux")]
mod hostile_files;
mod layers;
mod march;
#[cfg(target_os = "linux")]
mod overwriting;
mod quest;
#[cfg(target_os = "linux")]
mod replay;
mod resuming;
mod saves;
mod simulate;
mod tag;
mod terrain;
mod tiled_maps;
mod title;
mod walls;
#[cfg(target_os = "linux")]
mod web;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_controls;
#[cfg(target_os = "linux")]
mod window_platform;
#[cfg(target_os = "linux")]
mod window_state;
#[cfg(target_os = "linux")]
mod window_tools;

/// A Moving AI map with these rows.
fn moving_ai(rows: &[&str]) -> String {
    format!("type octile\nheight {}\nwidth {}\nmap\n{}\n", rows.len(), rows[0].len(), rows.join("\n"))
}
