//! The page on which a game shows its options before it starts.

use fogline_engine::egui::{Context, Ui};

use super::{Choice, MenuContext, Request, Shared};
use crate::games::{Beginning, Setup};
use crate::save::BestTimes;
use crate::ui::menu::{button, dialog, number, scrolling, sentence, stepper};
use crate::ui::{GOLD, GREY, stopwatch};

pub(super) struct NewGame {
    setup: Setup,
    times: BestTimes,
}

/// A row for a game's options, which chooses one of the built-in maps.
pub fn choose_map(ui: &mut Ui, label: &str, setup: &mut Setup) {
    let seed = &mut setup.sources.seed;
    *seed = seed.saturating_add_signed(stepper(ui, label, &format!("No. {seed}")).into());
}

/// A row for a game's options, which sets what `--units` does. `usual` is the count without that flag.
pub fn choose_units(ui: &mut Ui, label: &str, setup: &mut Setup, usual: usize, counts: &[usize]) {
    let mut count = setup.units.unwrap_or(usual);
    if number(ui, label, &mut count, counts, |count| count.to_string()) {
        setup.units = Some(count).filter(|&count| count != usual);
    }
}

/// A game reports a faulty file when it starts.
pub(super) fn best_times(setup: &Setup) -> BestTimes {
    setup.save_folder().ok().and_then(|folder| BestTimes::read(&folder).ok()).unwrap_or_default()
}

impl NewGame {
    pub fn of(setup: Setup) -> Self {
        Self { times: best_times(&setup), setup }
    }

    pub fn show(&mut self, egui: &Context, context: &MenuContext, shared: &Shared) -> Option<Choice> {
        let mode = self.setup.mode;
        let is_open = context.games.iter().any(|game| game.is(mode));
        dialog(egui, mode.title, 460.0, |ui| {
            sentence(ui, &format!("{}.", mode.about), GREY);
            shared.show_fault(ui);
            ui.add_space(8.0);
            scrolling(ui, 0.0, |ui| {
                let resumes = is_open && button(ui, "Resume the game in progress");
                let starts = button(ui, if is_open { "Save it, and start another" } else { "Start" });
                ui.add_space(6.0);
                if let Some(options) = mode.options {
                    options(ui, &mut self.setup);
                }
                ui.add_space(6.0);
                let leaves = button(ui, "Back");
                if let Some(ticks) = self.times.of(&Beginning::of(&self.setup).course(mode)) {
                    sentence(ui, &format!("Your best time here is {}", stopwatch(ticks)), GOLD);
                }
                let start = starts.then(|| Choice::Ask(Request::Start(self.setup.clone().into())));
                start.or(resumes.then_some(Choice::Ask(Request::Show(mode)))).or(leaves.then_some(Choice::Back))
            })
        })
    }
}
