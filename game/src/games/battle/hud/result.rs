//! The result screen: who has won, each side's figures, and a graph of their strength.

use fogline_engine::egui::{self, Align2, FontId, Sense, Shape, Stroke, Ui, pos2, vec2};
use fogline_engine::{Colour, Frame};

use crate::games::battle::rules::{Knowledge, LIMIT_SECONDS, Player, SAMPLE_SECONDS, Side, Standing};
use crate::procgen::art::SIDE_COLOURS;
use crate::ui::{GREY, PAPER, bold, menu, minutes, text, tint};

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Replay,
    Close,
    Leave,
}

pub fn title(known: Knowledge) -> &'static str {
    match known.outcome().map(|outcome| outcome.winner) {
        Some(None) => "A draw",
        Some(winner) if winner == known.team() => "Victory!",
        _ => "Defeat",
    }
}

pub fn show(frame: &mut Frame, known: Knowledge, sides: &[Side], focus: &mut menu::Focus) -> Option<Choice> {
    let seconds = known.seconds_played();
    let cause = match known.outcome().and_then(|outcome| outcome.winner).map(|team| SIDE_COLOURS[usize::from(team)].0) {
        Some(name) if seconds >= LIMIT_SECONDS => {
            format!("Time is up, and {name} has the most villages, or else the most strength.")
        }
        Some(name) => format!("{name} is the last side left, after {}.", minutes(seconds)),
        None if known.outcome().is_some() => "No side is ahead.".into(),
        None => "You are out, and the others fight on.".into(),
    };
    frame.menu(|ui| {
        focus.keep(ui.ctx());
        menu::dialog(ui.ctx(), title(known), 600.0, |ui| {
            menu::sentence(ui, &cause, PAPER);
            let height = (ui.ctx().content_rect().height() - 190.0 - 22.0 * sides.len() as f32).clamp(50.0, 190.0);
            ui.columns(2, |columns| {
                graph(&mut columns[0], "Strength", height, sides, |standing| standing.strength);
                graph(&mut columns[1], "Villages", height, sides, |standing| standing.villages as f32);
            });
            figures(ui, sides);
            let pressed = menu::buttons(ui, &["Watch the replay", "Look at the field", "Title screen"]);
            pressed.map(|index| [Choice::Replay, Choice::Close, Choice::Leave][index])
        })
    })
}

fn figures(ui: &mut Ui, sides: &[Side]) {
    for (side, (name, colour)) in sides.iter().zip(SIDE_COLOURS) {
        let player = match side.player {
            Player::Human => String::new(),
            computer => format!(", {}", computer.name()),
        };
        let villages = side.history.iter().map(|standing| standing.villages).max().unwrap_or(0);
        ui.columns(4, |columns| {
            columns[0].label(bold(format!("{name}{player}"), 13.0, colour));
            let counts = [(side.raised, "raised"), (side.fallen, "fallen"), (villages, "villages at most")];
            for (column, (count, what)) in columns[1..].iter_mut().zip(counts) {
                column.label(text(format!("{count} {what}"), 13.0, PAPER));
            }
        });
    }
}

fn graph(ui: &mut Ui, name: &str, height: f32, sides: &[Side], value: fn(&Standing) -> f32) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (painter, plot) =
        (ui.painter(), egui::Rect::from_min_max(whole.min + vec2(6.0, 20.0), whole.max - vec2(6.0, 16.0)));
    painter.rect_filled(whole, 5, tint(Colour::hex(0x1c2130)));
    painter.hline(plot.x_range(), plot.bottom(), Stroke::new(1.0, tint(GREY.faded(0.5))));
    let most = sides.iter().flat_map(|side| &side.history).map(value).fold(1.0, f32::max);
    let samples = sides[0].history.len().max(2) - 1;
    for (words, at, anchor) in [
        (format!("{name}, up to {most:.0}"), whole.left_top() + vec2(6.0, 3.0), Align2::LEFT_TOP),
        ("0:00".into(), plot.left_bottom() + vec2(0.0, 2.0), Align2::LEFT_TOP),
        (minutes(samples as u32 * SAMPLE_SECONDS), plot.right_bottom() + vec2(0.0, 2.0), Align2::RIGHT_TOP),
    ] {
        painter.text(at, anchor, words, FontId::proportional(11.0), tint(GREY));
    }
    // The player's line goes on top.
    for (side, (_, colour)) in sides.iter().zip(SIDE_COLOURS).rev() {
        let point = |(index, standing)| {
            pos2(
                plot.left() + plot.width() * index as f32 / samples as f32,
                plot.bottom() - plot.height() * value(standing) / most,
            )
        };
        painter.add(Shape::line(side.history.iter().enumerate().map(point).collect(), Stroke::new(2.0, tint(colour))));
    }
}
