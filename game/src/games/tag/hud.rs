//! The HUD: the score, the agents' badges and their legend, and the banners. All lengths are in points.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Frame, TICKS_PER_SECOND, TextStyle, View, egui};

use super::rules::{AgentState, Tag, Variant};
use super::{Field, overlay};
use crate::ui::{BLUE, GOLD, Hud, INK, KEY_LINE_HEIGHT, PAPER, Place, RED, bold, legend_row, minutes, stopwatch, text};

/// Figures are drawn as for a cell of at least this size.
pub const LEAST_CELL: f32 = 22.0;
const SCORE_WIDTH: f32 = 150.0;
const BADGE: f32 = 8.5;

/// Each has a sign of its own, so that colour is never needed to tell them apart.
const BADGES: [(AgentState, &str, Colour); 6] = [
    (AgentState::Frozen, "❄", Colour::hex(0xa6e4ff)),
    (AgentState::Fleeing, "!", Colour::hex(0xff7a5c)),
    (AgentState::Rescuing, "✚", Colour::hex(0x8fdc6a)),
    (AgentState::Seeking, "?", GOLD),
    (AgentState::Hidden, "z", BLUE),
    (AgentState::Wandering, "♪", PAPER),
];

fn badge(canvas: &mut Canvas, at: Vec2, state: AgentState, part: Part) {
    let Some(&(_, sign, colour)) = BADGES.iter().find(|badge| badge.0 == state) else { return };
    if part == Part::Disc {
        canvas.circle(at, BADGE + 1.2, INK);
        canvas.circle(at, BADGE, colour);
    } else {
        canvas.text(sign, at, TextStyle::new(13.0, INK).bold().anchor(Vec2::splat(0.5)));
    }
}

/// Drawing all discs and then all signs batches the badges into two draw calls.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Disc,
    Sign,
}

/// Draws a badge over each agent's head, or at the screen's edge if the agent is off screen.
pub fn badges(frame: &mut Frame, hud: &Hud, tag: &Tag, field: &Field, view: View) {
    let (size, scale) = (frame.size(), frame.scale());
    let (cell, screen) = (field.ground.cell * view.zoom / scale, size.as_vec2() / scale - Vec2::Y * KEY_LINE_HEIGHT);
    let (middle, reach) = (screen / 2.0, (screen / 2.0 - 2.5 * BADGE).max(Vec2::ONE));
    for part in [Part::Disc, Part::Sign] {
        for (world, state) in field.figures(tag) {
            let feet = view.to_screen(world, size) / scale;
            let beyond = ((feet - middle) / (screen / 2.0)).abs().max_element() > 1.0;
            let at = match beyond {
                true => clear_of(hud, middle + (feet - middle) / ((feet - middle) / reach).abs().max_element(), middle),
                false => {
                    (feet - Vec2::Y * (0.85 * cell.max(LEAST_CELL.min(1.4 * cell)) + BADGE)).max(Vec2::splat(BADGE))
                }
            };
            match (state, part) {
                (Some(state), Part::Disc) if beyond => {
                    let way = (feet - middle).normalize();
                    let tip = at + way * (BADGE + 8.0);
                    [-7.0, 7.0].into_iter().for_each(|side| frame.line(tip, at + way.perp() * side, 3.0, INK));
                    badge(frame, at, state, part);
                }
                (Some(state), _) => badge(frame, at, state, part),
                // From afar, the player is hard to find.
                (None, Part::Sign) if cell < LEAST_CELL => {
                    frame.text("▼", at - Vec2::Y * 2.0, TextStyle::new(15.0, INK).anchor(Vec2::splat(0.5)))
                }
                (None, _) => {}
            }
        }
    }
}

/// Moves a badge towards the screen's `middle`, until no panel hides it.
fn clear_of(hud: &Hud, at: Vec2, middle: Vec2) -> Vec2 {
    let steps = (0..at.distance(middle) as u32).map(|step| at.move_towards(middle, step as f32));
    steps.into_iter().find(|&at| !hud.covers(at, 2.0 * BADGE)).unwrap_or(at)
}

/// `best` is the best time on this field, in ticks.
pub fn score(frame: &mut Frame, hud: &mut Hud, tag: &Tag, best: Option<u32>) {
    hud.panel(frame, "score", Place::TopLeft, |ui| {
        ui.set_width(SCORE_WIDTH);
        let count = format!("{} / {}", tag.frozen().count(), tag.agents.len());
        let frozen = |ui: &mut egui::Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.label(text("❄", 20.0, BADGES[0].2));
            ui.label(bold(count, if tag.agents.len() < 10 { 20.0 } else { 13.0 }, PAPER));
        };
        let clock = bold(minutes(tag.clock / TICKS_PER_SECOND), 20.0, PAPER);
        egui::Sides::new().height(24.0).show(ui, frozen, |ui| ui.label(clock));
        let best = text(best.map_or(String::new(), |best| format!("best {}", stopwatch(best))), 13.0, GOLD);
        let round = text(format!("Round {}", tag.round), 13.0, PAPER);
        egui::Sides::new().show(ui, |ui| ui.label(round), |ui| ui.label(best));
    });
}

/// What the badges mean, and how many wear each.
pub fn states(frame: &mut Frame, hud: &mut Hud, tag: &Tag) {
    hud.panel(frame, "legend", Place::TopRight, |ui| {
        for (state, sign, colour) in BADGES {
            let count = tag.agents.iter().filter(|agent| agent.state == state).count();
            legend_row(ui, state.name(), &if count > 0 { count.to_string() } else { String::new() }, |icon| {
                icon.coloured(colour).dot(Vec2::ZERO, BADGE);
                icon.coloured(INK).sign(sign, 13.0);
            });
        }
    });
}

/// What the overlay's marks mean, and how many cells or waypoints there are of each.
pub fn plans(frame: &mut Frame, hud: &mut Hud, tag: &Tag) {
    let lengths = tag.plans().map(|plan| [plan.searched.len(), plan.route.len(), plan.string_pulled.len()]);
    let rows = [
        ("searched", overlay::SEARCHED, None),
        ("raw route", overlay::ROUTE, Some(1.0)),
        ("thinned", overlay::STRING_PULLED, Some(2.2)),
    ];
    hud.panel(frame, "legend", Place::TopRight, |ui| {
        for (index, (name, colour, line)) in rows.into_iter().enumerate() {
            let total: usize = lengths.clone().map(|lengths| lengths[index]).sum();
            legend_row(ui, name, &total.to_string(), |icon| {
                icon.coloured(Colour::hex(0xe8eef5)).slab(Vec2::ZERO, vec2(22.0, 17.0), 0.0);
                let Some(width) = line else {
                    return icon.coloured(colour.faded(0.5)).slab(Vec2::ZERO, vec2(22.0, 17.0), 0.0);
                };
                icon.coloured(colour).line(vec2(-9.0, 0.0), vec2(9.0, 0.0), width);
                icon.coloured(colour).dot(Vec2::ZERO, 2.0 * width);
            });
        }
    });
}

/// What to do at the start, and how it went at the end. `is_record` is whether the round has beaten the best time.
pub fn banner(frame: &mut Frame, hud: &mut Hud, tag: &Tag, is_record: bool) {
    let (title, colour, detail) = match (tag.variant, tag.victory) {
        _ if tag.agents.is_empty() => ("No penguins".into(), RED, "Start again with --units 6 for a flock.".into()),
        (Variant::Paths, _) if tag.target.is_none() => {
            ("Path-finding".into(), GOLD, "Click anywhere, and the penguins find their way there.".into())
        }
        (_, Some(_)) => {
            let record = if is_record { " Your best yet!" } else { "" };
            (format!("All frozen in {}", stopwatch(tag.clock)), GOLD, format!("Round {} is won.{record}", tag.round))
        }
        (Variant::HideAndSeek, _) if tag.clock == 0 => {
            ("Freeze them all".into(), GOLD, "Your touch freezes a penguin, and a friend's thaws it.".into())
        }
        _ => return,
    };
    hud.banner(frame, (&title, colour), &detail);
}
