//! Marks on the ground: the selection, its orders, the villages' squares and their rally points.

use std::f32::consts::TAU;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Sprite};

use super::Board;
use crate::games::army::{Pen, Pointing, unit_at};
use crate::games::battle::controls::{ATTACK, Controls, pickable};
use crate::games::battle::rules::{Knowledge, SQUARE_RADIUS, Stance};
use crate::procgen::art::SIDE_COLOURS;
use crate::ui::{GOLD, INK, PAPER, RED};

/// With more orders than this under way, as in a great battle, the rest are not shown.
const MOST_ORDERS: usize = 24;

/// Whether cells are so small on the screen that units are icons.
pub fn is_far(pen: &Pen) -> bool {
    pen.cell < 15.0 * pen.point
}

pub fn colour_of(team: Option<u8>) -> Colour {
    team.map_or(PAPER, |team| SIDE_COLOURS[usize::from(team)].1)
}

/// A part of a ring on the ground, clockwise from the top.
fn arc(canvas: &mut Canvas, pen: &Pen, middle: Vec2, radius: f32, share: f32, (width, colour): (f32, Colour)) {
    const PIECES: f32 = 48.0;
    let at = |piece: f32| middle + Vec2::from_angle(TAU * (share.min(piece / PIECES) - 0.25)) * radius;
    for piece in 0..(share * PIECES).ceil() as u32 {
        pen.line(canvas, at(piece as f32), at(piece as f32 + 1.0), width, colour);
    }
}

pub fn squares(canvas: &mut Canvas, pen: &Pen, known: Knowledge, controls: &Controls) {
    for village in known.villages() {
        let (square, is_selected) = (village.cell.centre(), controls.village == Some(village.index));
        let colour = if is_selected { GOLD } else { colour_of(village.owner).faded(0.55) };
        pen.ring(canvas, square, SQUARE_RADIUS, if is_selected || village.is_home { 0.14 } else { 0.07 }, colour);
        if let Some((team, share)) = village.taking {
            arc(canvas, pen, square, SQUARE_RADIUS, share, (0.42, INK));
            arc(canvas, pen, square, SQUARE_RADIUS, share, (0.28, colour_of(Some(team))));
        }
        if let Some(rally) = village.levy.and_then(|levy| levy.rally) {
            if is_selected || controls.in_hand.is_some_and(|tool| tool != ATTACK) {
                pen.dashes(canvas, pen.at(square), rally.centre(), colour_of(village.owner));
            }
            pen.pennant(canvas, rally.centre(), colour_of(village.owner));
        }
    }
}

/// Over each of the side's villages, what it raises and how far that has come.
pub fn levies(canvas: &mut Canvas, pen: &Pen, board: &Board, known: Knowledge) {
    let radius = 11.0 * pen.point / pen.cell;
    for (village, levy) in known.villages().filter_map(|village| Some((village, village.levy?))) {
        let middle = village.cell.centre() - vec2(0.0, 2.0 + radius);
        canvas.circle(pen.at(middle), (radius + 0.02) * pen.cell + 2.0 * pen.point, INK.faded(0.9));
        arc(canvas, pen, middle, radius, levy.progress, (2.2 * pen.point / pen.cell, GOLD));
        let (icons, tint) = (&board.figures.icons, colour_of(village.owner));
        let scale = Vec2::splat(15.0 * pen.point / icons.frame_size().x as f32);
        canvas.sprite(icons, Sprite::new(levy.arm as u32, pen.at(middle)).scale(scale).tint(tint).between_pixels());
    }
}

pub fn orders(canvas: &mut Canvas, pen: &Pen, board: &Board, known: Knowledge, controls: &Controls) {
    let selection = &controls.selection;
    let selected = || board.figures.all().filter(|(unit, _)| selection.has(unit.id));
    if !is_far(pen) {
        let holds = |id| known.stance_of(id) == Some(Stance::Hold);
        pen.selected(canvas, selected().filter(|(unit, _)| !holds(unit.id)).map(|(_, feet)| feet), PAPER.faded(0.85));
        pen.selected(canvas, selected().filter(|(unit, _)| holds(unit.id)).map(|(_, feet)| feet), GOLD);
    }
    let marching =
        known.formations().filter(|formation| formation.members().any(|member| selection.has(member.unit())));
    let mut routed = Vec::new();
    for formation in marching.take(MOST_ORDERS) {
        formation.route().for_each(|ground| pen.dot(canvas, ground, 0.07, PAPER.faded(0.8)));
        routed.push(formation.order().to);
    }
    // Each queued order is joined to the one before it.
    let mut last_stops: Vec<(usize, Vec2)> = Vec::new();
    let own = known.duties().filter_map(|duty| Some((duty, *duty.ids.iter().find(|&&id| selection.has(id))?)));
    for (duty, first) in own.take(MOST_ORDERS) {
        let places = duty.ids.iter().step_by(duty.ids.len() / 16 + 1).filter_map(|&id| Some(board.figures.get(id)?.1));
        let middle = places.clone().sum::<Vec2>() / places.count().max(1) as f32;
        let before = last_stops.iter().rfind(|&&(id, _)| id == first && !duty.has_begun);
        let to = duty.target.and_then(|id| known.unit(id)).map_or(duty.order.to.centre(), |target| target.at);
        let colour = if duty.stance == Stance::March { GOLD } else { RED };
        if !duty.has_begun || !routed.contains(&duty.order.to) {
            pen.dashes(canvas, before.map_or(middle, |&(_, stop)| pen.at(stop)), to, colour);
        }
        pen.target(canvas, to, colour);
        last_stops.push((first, to));
    }
}

/// What a click would do, at the pointer.
pub fn pointer(
    canvas: &mut Canvas,
    pen: &Pen,
    board: &Board,
    known: Knowledge,
    controls: &Controls,
    (at, pointing): (Vec2, Pointing),
) {
    let (point, count) = (pointing.point_at(at), controls.selection.ids().len());
    let ground = pointing.layout.to_ground(point);
    if let Some(order) = controls.gestures.dragged_order(Some(at), pointing).filter(|_| count > 0) {
        return pen.preview(canvas, known.costs(), order.shaped(controls.shape), count, |_| true);
    }
    match (controls.in_hand, unit_at(point, pen.cell, pickable(board, known.team(), false))) {
        (Some(ATTACK) | None, Some(enemy)) if count > 0 => {
            pen.target(canvas, pointing.layout.to_ground(enemy.feet), RED)
        }
        (Some(ATTACK), _) => {
            pen.target(canvas, ground, RED);
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| way * pen.size(0.4) / pen.cell) {
                pen.line(canvas, ground + 0.6 * way, ground + 1.9 * way, 0.09, RED);
            }
        }
        (Some(_), _) => pen.pennant(canvas, ground, colour_of(known.team())),
        (None, _) => {}
    }
}
