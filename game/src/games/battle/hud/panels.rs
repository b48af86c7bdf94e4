//! The panels of a battle in play: the score, the recruits, and the marks on the minimap.

use fogline_engine::egui::{self, Button, Sense};
use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Frame, Paint, Rect, TICKS_PER_SECOND, UiSheets};

use super::news::News;
use crate::games::SessionContext;
use crate::games::army::Minimap;
use crate::games::battle::controls::{Controls, RAISE, RALLY};
use crate::games::battle::rules::{Arm, Knowledge, LIMIT_SECONDS};
use crate::games::battle::view::{Board, colour_of};
use crate::ui::{GOLD, GREY, Hud, INK, PAPER, Place, RED, bold, minutes, text, tint};

/// A large army is one patch, which some of its units are enough to draw.
const MOST_DOTS: usize = 1500;
const HURRY_SECONDS: u32 = 120;

/// Each side's villages as they were last seen, the side's own army, and the time.
pub fn score(frame: &mut Frame, hud: &mut Hud, known: Knowledge) {
    let seconds = known.seconds_played();
    hud.panel(frame, "score", Place::TopLeft, |ui| {
        ui.horizontal(|ui| {
            ui.label(text(if known.darkness() > 0.5 { "☾" } else { "☀" }, 17.0, GOLD));
            ui.label(bold(minutes(seconds), 17.0, if seconds + HURRY_SECONDS > LIMIT_SECONDS { RED } else { PAPER }));
            for team in
                (0..known.side_count() as u8).filter(|&team| !known.is_out(team) && known.villages().count() > 0)
            {
                let count = known.villages().filter(|village| village.owner == Some(team)).count();
                ui.label(bold(format!("⚑{count}"), 17.0, colour_of(Some(team))));
            }
        });
        let (army, is_fed) = (known.own().count(), known.villages().count() > 0);
        let words = match known.upkeep().filter(|_| is_fed) {
            _ if seconds + HURRY_SECONDS > LIMIT_SECONDS => format!("Most villages wins at {}", minutes(LIMIT_SECONDS)),
            Some(most) => format!("Army {army} of {most}"),
            None if known.team().is_some() => format!("Army {army}"),
            None => return,
        };
        ui.label(text(words, 12.0, GREY));
    });
}

/// What the selected village raises, or all of them.
pub fn recruits(
    frame: &mut Frame,
    hud: &mut Hud,
    board: &Board,
    known: Knowledge,
    controls: &mut Controls,
    context: &SessionContext,
) {
    let villages = known.villages().filter(|village| controls.village.is_none_or(|index| index == village.index));
    let raising: Vec<Option<Arm>> = villages.filter_map(|village| Some(village.levy?.chosen)).collect();
    let Some(team) = known.team().filter(|_| !raising.is_empty()) else { return };
    let is_small = frame.size().y as f32 / frame.scale() < 480.0;
    hud.widgets(frame, "recruits", Place::TopRight, |ui| {
        let width = if is_small { 118.0 } else { 168.0 };
        ui.set_width(width);
        ui.spacing_mut().button_padding = egui::vec2(6.0, 1.0);
        ui.spacing_mut().item_spacing.y = if is_small { 2.0 } else { 4.0 };
        let title = if controls.village.is_some() { "This village raises" } else { "Villages raise" };
        ui.vertical_centered(|ui| ui.label(bold(title, if is_small { 11.0 } else { 13.0 }, PAPER)));
        let mut row = |ui: &mut egui::Ui,
                       action,
                       is_on,
                       picture: Option<egui::Image<'static>>,
                       mut label: egui::text::LayoutJob| {
            label.wrap.max_width = f32::INFINITY;
            let mut atoms = egui::Atoms::new((label, egui::Atom::grow(), bold(context.key(action), 11.0, GOLD)));
            picture.into_iter().for_each(|picture| atoms.push_left(picture));
            // It never takes the focus, which would keep the cursor keys from the game.
            let button = Button::new(atoms)
                .selected(is_on)
                .sense(Sense::CLICK)
                .min_size(egui::vec2(width, if is_small { 19.0 } else { 22.0 }));
            controls.clicked.extend(ui.add(button).clicked().then_some(action));
        };
        let words = |name: &str, detail: String| {
            let mut job = egui::text::LayoutJob::default();
            for (words, size, colour) in [(name.into(), 13.0, PAPER), (detail, 11.0, GREY)] {
                job.append(&words, 0.0, egui::TextFormat::simple(egui::FontId::proportional(size), tint(colour)));
            }
            job
        };
        for (arm, action) in Arm::ALL.into_iter().zip(RAISE) {
            let icon = ui.sprite(&board.figures.icons, arm as u32).fit_to_exact_size(egui::Vec2::splat(17.0));
            let detail = if is_small { String::new() } else { format!("\nbeat {}", arm.beats().stats().plural) };
            let label = words(["Pikemen", "Riders", "Archers"][arm as usize], detail);
            row(ui, action, raising.contains(&Some(arm)), Some(icon.tint(tint(colour_of(Some(team))))), label);
        }
        row(ui, RAISE[3], raising.contains(&None), None, words("A mix", String::new()));
        row(ui, RALLY, controls.in_hand == Some(RALLY), None, words("Rally point", String::new()));
    });
}

/// `in_view` is the part of the world that the camera shows.
pub fn mark_minimap(
    canvas: &mut Canvas,
    minimap: Minimap,
    board: &Board,
    known: Knowledge,
    news: &News,
    in_view: Rect,
) {
    let place = |ground: Vec2| minimap.place(board.layout().to_world(ground));
    for village in known.villages() {
        let rect = Rect::around(place(village.cell.centre()), Vec2::splat(if village.is_home { 10.0 } else { 7.0 }));
        canvas.rect(rect.grown(1.2), Paint::fill(INK).rounded(2.0));
        canvas.rect(rect, Paint::fill(colour_of(village.owner)).rounded(1.5));
        canvas.circle(rect.centre(), 1.3, INK);
    }
    let units = board.figures.all().step_by(board.figures.all().size_hint().0 / MOST_DOTS + 1);
    for (_, at) in units.clone() {
        canvas.rect(Rect::around(minimap.place(at), Vec2::splat(4.0)), INK);
    }
    for (unit, at) in units {
        canvas.rect(Rect::around(minimap.place(at), Vec2::splat(2.6)), colour_of(Some(unit.team)));
    }
    canvas.rect(minimap.area(in_view), Paint::outline(PAPER.faded(0.8), 1.0));
    for &(at, raised) in &news.alarms {
        let share = ((known.tick() - raised) as f32 + board.figures.blend) / TICKS_PER_SECOND as f32 % 1.0;
        canvas.circle(place(at), 16.0 - 11.0 * share, Paint::outline(RED.faded(0.3 + 0.7 * share), 2.2));
    }
}
