//! The HUD: the score, the clock and the banners.

use fogline_engine::{Colour, Frame, TICKS_PER_SECOND};

use super::War;
use super::rules::Progress;
use crate::games::SessionContext;
use crate::games::controls::{NEXT_MAP, QUIT};
use crate::ui::{BLUE, GOLD, Hud, PAPER, Place, RED, bold, minutes, stopwatch, text};

const HURRY_SECONDS: u32 = 20;

/// The time that is left, or that has run over.
fn clock(war: &War) -> Option<(String, Colour)> {
    let (used, allowed) = war.seconds();
    Some(match war.progress() {
        Progress::FreeRoam => return None,
        Progress::Overtime | Progress::FinishedLate => (format!("+{}", minutes(used - allowed)), RED),
        Progress::Won => (minutes(allowed - used), BLUE),
        Progress::Waiting | Progress::Racing => {
            (minutes(allowed - used), if allowed - used <= HURRY_SECONDS { RED } else { PAPER })
        }
    })
}

pub fn summary(war: &War) -> String {
    let (flags, units) = (war.flags().len(), war.world().units().len());
    match war.progress() {
        Progress::FreeRoam if units == 1 => "A lone rider".into(),
        Progress::FreeRoam => format!("An army of {units}"),
        Progress::Won => format!("Won in {}", minutes(war.seconds().0)),
        _ => format!("{} of {flags} flags after {}", flags - war.flags_left(), minutes(war.seconds().0)),
    }
}

pub fn score(frame: &mut Frame, hud: &mut Hud, war: &War) {
    let Some((clock, colour)) = clock(war) else { return };
    hud.panel(frame, "score", Place::TopLeft, |ui| {
        ui.horizontal(|ui| {
            ui.label(text("⚑", 20.0, BLUE));
            ui.label(bold(format!("{} / {}", war.flags().len() - war.flags_left(), war.flags().len()), 20.0, PAPER));
            ui.add_space(12.0);
            ui.label(bold(clock, 20.0, colour));
        });
    });
}

/// What to do at the start, and how it went at the end. `is_record` is whether the win has beaten the best time.
pub fn banner(frame: &mut Frame, hud: &mut Hud, war: &War, context: &SessionContext, is_record: bool) {
    let ((used, allowed), flags) = (war.seconds(), war.flags().len());
    let again = || match context.offers_new_map {
        true => format!("Press {} for a new map.", context.key(NEXT_MAP)),
        false => format!("Press {} to quit.", context.key(QUIT)),
    };
    let best = || context.best_time.map_or(String::new(), |ticks| format!(" Your best is {}.", stopwatch(ticks)));
    let mut show = |title: &str, colour, detail: String| hud.banner(frame, (title, colour), &detail);
    match war.progress() {
        Progress::FreeRoam | Progress::Racing => {}
        Progress::Waiting => {
            let goal = if flags == 1 { "the flag".into() } else { format!("all {flags} flags") };
            let detail =
                format!("Each gold ring on the minimap hides one. {} to ride out.{}", context.right_click(), best());
            show(&format!("Take {goal} within {}", minutes(allowed)), GOLD, detail);
        }
        Progress::Overtime => show("Time is up", RED, format!("You can still ride on. {}", again())),
        Progress::Won => {
            let title = match (war.fog_was_lifted, is_record) {
                (true, _) => "Victory, with the fog lifted",
                (false, true) => "Victory, in your best time yet!",
                (false, false) => "Victory!",
            };
            let is_quicker = context.best_time.is_some_and(|ticks| ticks / TICKS_PER_SECOND < used);
            let times = format!("Every flag in {}, with {} to spare.", minutes(used), minutes(allowed - used));
            show(title, GOLD, format!("{times}{} {}", if is_quicker { best() } else { String::new() }, again()));
        }
        Progress::FinishedLate => {
            show("Every flag, but too late", RED, format!("It took {}. {}", minutes(used), again()))
        }
    }
}
