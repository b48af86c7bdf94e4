//! The page of settings. Each takes effect at once.

use std::num::NonZeroU32;

use fogline_engine::egui::{Context, Ui};
use fogline_engine::web::{self, IN_BROWSER};
use fogline_engine::{Present, WindowOptions};

use super::Choice;
use crate::games::Preferences;
use crate::pan_zoom::EdgeScrolling;
use crate::ui::RED;
use crate::ui::menu::{button, buttons, choice, dialog, number, row_height, scrolling, sentence};

const VOLUMES: [u32; 11] = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
const SCALES: [u32; 8] = [75, 100, 125, 150, 175, 200, 250, 300];
const UNCAPPED: u32 = u32::MAX;
const CAPS: [u32; 9] = [30, 60, 75, 90, 120, 144, 165, 240, UNCAPPED];

pub(super) fn show(egui: &Context, preferences: &mut Preferences, window: &mut WindowOptions) -> Option<Choice> {
    dialog(egui, "Settings", 460.0, |ui| {
        if let Some(fault) = &preferences.fault {
            sentence(ui, &format!("Changes last only for this run. {fault}"), RED);
        }
        scrolling(ui, row_height(ui) + 12.0, |ui| rows(ui, preferences, window));
        ui.add_space(4.0);
        if !IN_BROWSER {
            return button(ui, "Back").then_some(Choice::Back);
        }
        match buttons(ui, &["Download", "Open a file…", "Back"])? {
            0 => web::download("preferences.json", &serde_json::to_vec_pretty(preferences).ok()?),
            1 => web::choose_files(),
            _ => return Some(Choice::Back),
        }
        None
    })
}

fn rows(ui: &mut Ui, preferences: &mut Preferences, window: &mut WindowOptions) {
    let percent = |number| format!("{number}%");
    let mut volume = preferences.volume();
    if number(ui, "Volume", &mut volume, &VOLUMES, percent) {
        preferences.set_volume(volume);
    }
    number(ui, "Interface scale", &mut preferences.interface_scale, &SCALES, percent);
    choice(ui, "Full screen", &mut window.fullscreen, &[false, true], |&is_on| if is_on { "On" } else { "Off" }.into());
    // A browser chooses these itself.
    if !IN_BROWSER {
        display_rows(ui, preferences, window);
    }
    let mut cap = window.fps_cap.map_or(UNCAPPED, NonZeroU32::get);
    if number(
        ui,
        "Frame cap",
        &mut cap,
        &CAPS,
        |cap| if cap == UNCAPPED { "None".into() } else { format!("{cap} a second") },
    ) {
        window.fps_cap = NonZeroU32::new(cap).filter(|_| cap != UNCAPPED);
        preferences.fps_cap = window.fps_cap;
    }
    let edges = [EdgeScrolling::Never, EdgeScrolling::InFullScreen, EdgeScrolling::Always];
    choice(ui, "Edge scrolling", &mut preferences.edge_scrolling, &edges, |&when| {
        ["Never", "In full screen", "Always"][when as usize].into()
    });
}

fn display_rows(ui: &mut Ui, preferences: &mut Preferences, window: &mut WindowOptions) {
    let monitors: Vec<_> = [None].into_iter().chain(window.monitors().iter().cloned().map(Some)).collect();
    if choice(ui, "Monitor", &mut window.monitor, &monitors, |name| name.clone().unwrap_or("Automatic".into())) {
        preferences.monitor = window.monitor.clone();
    }
    let modes = [Present::Vsync, Present::Mailbox, Present::Immediate];
    choice(ui, "Present mode", &mut window.present, &modes, |mode| {
        let name = mode.to_string();
        name[..1].to_uppercase() + &name[1..]
    });
}
