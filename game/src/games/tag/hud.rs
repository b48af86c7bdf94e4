//! The HUD: the score, the agents' badges and their legend, and the banners. All lengths are in points.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Frame, Rect, TICKS_PER_SECOND, TextStyle, View};

use super::rules::{AgentState, Tag, Variant};
use super::{Field, overlay};
use crate::ui::{self, BLUE, GOLD, HELP_HEIGHT, INK, MARGIN, PAPER, RED};

/// Figures are drawn as for a cell of at least this size.
pub const LEAST_CELL: f32 = 22.0;
const WIDTH: f32 = 184.0;
const ROW: f32 = 23.0;
const LEFT: Vec2 = vec2(0.0, 0.5);
const RIGHT: Vec2 = vec2(1.0, 0.5);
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

pub const HIDING_KEYS: [(&str, &str); 8] = [
    ("WASD, arrows", "run"),
    ("Right click", "run there"),
    ("C", "camera"),
    ("Shift+click", "hiding spot"),
    ("Alt+click", "mushroom"),
    ("P", "menu"),
    ("Esc", "quit"),
    ("F3", "profiler"),
];
pub const PATH_KEYS: [(&str, &str); 5] =
    [("Click", "target"), ("Alt+click", "mushroom"), ("P", "menu"), ("Esc", "quit"), ("F3", "profiler")];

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
pub fn badges(frame: &mut Frame, tag: &Tag, field: &Field, view: View) {
    let (size, scale) = (frame.size(), frame.scale());
    let (cell, screen) = (field.ground.cell * view.zoom / scale, size.as_vec2() / scale - Vec2::Y * HELP_HEIGHT);
    let (middle, reach) = (screen / 2.0, (screen / 2.0 - 2.5 * BADGE).max(Vec2::ONE));
    for part in [Part::Disc, Part::Sign] {
        for (world, state) in field.figures(tag) {
            let feet = view.to_screen(world, size) / scale;
            let beyond = ((feet - middle) / (screen / 2.0)).abs().max_element() > 1.0;
            let at = match beyond {
                true => middle + (feet - middle) / ((feet - middle) / reach).abs().max_element(),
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

fn time(ticks: u32) -> String {
    format!("{}.{}", ui::minutes(ticks / TICKS_PER_SECOND), ticks % TICKS_PER_SECOND * 10 / TICKS_PER_SECOND)
}

/// Draws the score at the top left.
pub fn score(canvas: &mut Canvas, tag: &Tag) {
    let rect = Rect::new(Vec2::splat(MARGIN), vec2(WIDTH, 66.0));
    ui::panel(canvas, rect, 1.0);
    let (at, [large, small]) = (|x, y| rect.min + vec2(x, y), [20.0, 13.0].map(|size| TextStyle::new(size, PAPER)));
    let count = format!("{} / {}", tag.frozen().count(), tag.agents.len());
    canvas.text("❄", at(10.0, 21.0), TextStyle::new(22.0, BADGES[0].2).anchor(LEFT));
    canvas.text(&count, at(34.0, 21.0), if tag.agents.len() < 10 { large } else { small }.bold().anchor(LEFT));
    canvas.text(&ui::minutes(tag.clock / TICKS_PER_SECOND), at(WIDTH - 12.0, 21.0), large.bold().anchor(RIGHT));
    canvas.text(&format!("Round {}", tag.round), at(12.0, 48.0), small.anchor(LEFT));
    if let Some(best) = tag.best {
        canvas.text(&format!("best {}", time(best)), at(WIDTH - 12.0, 48.0), TextStyle::new(13.0, GOLD).anchor(RIGHT));
    }
}

/// Draws a legend at the top right, and returns where each row's sign goes.
fn legend(canvas: &mut Canvas, screen: Vec2, names: &[(&str, String)]) -> impl Fn(usize) -> Vec2 + use<> {
    let size = vec2(150.0, ROW * names.len() as f32 + 12.0);
    let rect = Rect::new(vec2(screen.x - MARGIN - size.x, MARGIN), size);
    ui::panel(canvas, rect, 1.0);
    let at = move |row: usize| rect.min + vec2(20.0, 6.0 + ROW * (row as f32 + 0.5));
    for (row, (name, count)) in names.iter().enumerate() {
        canvas.text(name, at(row) + Vec2::X * 18.0, TextStyle::new(13.0, PAPER).anchor(LEFT));
        canvas.text(count, at(row).with_x(rect.max.x - 12.0), TextStyle::new(13.0, GOLD).bold().anchor(RIGHT));
    }
    at
}

/// What the badges mean, and how many wear each.
pub fn states(canvas: &mut Canvas, tag: &Tag, screen: Vec2) {
    let count = |state| Some(tag.agents.iter().filter(|agent| agent.state == state).count()).filter(|&count| count > 0);
    let rows = BADGES.map(|(state, ..)| (state.name(), count(state).map_or(String::new(), |count| count.to_string())));
    let at = legend(canvas, screen, &rows);
    for part in [Part::Disc, Part::Sign] {
        BADGES.iter().enumerate().for_each(|(row, &(state, ..))| badge(canvas, at(row), state, part));
    }
}

/// What the overlay's marks mean, and how many cells or waypoints there are of each.
pub fn plans(canvas: &mut Canvas, tag: &Tag, screen: Vec2) {
    let lengths = tag.plans().map(|plan| [plan.searched.len(), plan.route.len(), plan.string_pulled.len()]);
    let total = |index: usize| lengths.clone().map(|lengths| lengths[index]).sum::<usize>().to_string();
    let at = legend(canvas, screen, &[("searched", total(0)), ("raw route", total(1)), ("thinned", total(2))]);
    (0..3).for_each(|row| canvas.rect(Rect::around(at(row), vec2(22.0, 17.0)), Colour::hex(0xe8eef5)));
    canvas.rect(Rect::around(at(0), vec2(22.0, 17.0)), overlay::SEARCHED.faded(0.5));
    for (row, width, colour) in [(1, 1.0, overlay::ROUTE), (2, 2.2, overlay::STRING_PULLED)] {
        canvas.line(at(row) - Vec2::X * 9.0, at(row) + Vec2::X * 9.0, width, colour);
        canvas.circle(at(row), 2.0 * width, colour);
    }
}

/// What to do at the start, and how it went at the end.
pub fn banner(canvas: &mut Canvas, tag: &Tag, screen: Vec2) {
    let (title, colour, detail) = match (tag.variant, tag.victory) {
        _ if tag.agents.is_empty() => ("No penguins".into(), RED, "Start again with --units 6 for a flock.".into()),
        (Variant::Paths, _) if tag.target.is_none() => {
            ("Path-finding".into(), GOLD, "Click anywhere, and the penguins find their way there.".into())
        }
        (_, Some(_)) => {
            let record = if tag.round > 1 && tag.best == Some(tag.clock) { " Your best yet!" } else { "" };
            (format!("All frozen in {}", time(tag.clock)), GOLD, format!("Round {} is won.{record}", tag.round))
        }
        (Variant::HideAndSeek, _) if tag.clock == 0 => {
            ("Freeze them all".into(), GOLD, "Your touch freezes a penguin, and a friend's thaws it.".into())
        }
        _ => return,
    };
    ui::banner(canvas, screen, (&title, colour), &detail);
}
