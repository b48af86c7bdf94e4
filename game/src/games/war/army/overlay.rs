//! The formations' debug overlay: routes, slots, flow fields (breadcrumbs) and waypoints.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Cell, Colour, Frame, Paint, Rect, TextStyle};

use super::marks::Pen;
use crate::games::war::Plans;
use crate::sim::{Activity, World};
use crate::ui::{self, BLUE, GOLD, MARGIN, PAPER, RED};

const CYAN: Colour = Colour::hex(0x6ff0e6);
/// Breadcrumbs are shown this far along each detour, and for at most this many.
const TRAIL: usize = 32;
const MOST_TRAILS: usize = 200;

pub fn draw(canvas: &mut Canvas, pen: &Pen, world: &World, plans: &Plans) {
    for &(index, seen) in &plans.formations {
        let formation = &world.formations()[index];
        let field = formation.field();
        let is_known = |&cell: &Cell| seen.is_none_or(|seen| seen.holds(cell));
        for cell in pen.cells_in_view(canvas).filter(|&cell| field.reaches(cell)).filter(is_known) {
            crumb(canvas, pen, cell, field.next(cell), PAPER.faded(0.45));
        }
        let route: Vec<Vec2> = formation.route().collect();
        route.array_windows().for_each(|&[from, to]| pen.line(canvas, from, to, 0.16, BLUE));
        let detouring =
            formation.members().filter(|member| world.units()[member.unit()].activity() == Activity::Detouring);
        for member in detouring.take(MOST_TRAILS) {
            let trail = field.breadcrumbs(world.units()[member.unit()].cell()).take(TRAIL).take_while(is_known);
            trail.for_each(|cell| crumb(canvas, pen, cell, field.next(cell), GOLD));
        }
        for member in formation.members() {
            pen.ring(canvas, member.place(), 0.24, 0.07, CYAN);
            if let Some(waypoint) =
                member.waypoint().filter(|_| world.units()[member.unit()].activity() != Activity::Marching)
            {
                pen.line_from(canvas, member.unit(), waypoint, 0.05, RED);
                pen.dot(canvas, waypoint, 0.08, RED);
            }
        }
    }
    for &id in &plans.walkers {
        if let Some(next) = world.units()[id].route().next() {
            pen.line_from(canvas, id, world.costs().lattice().ground_centre(next), 0.05, RED);
        }
    }
}

fn crumb(canvas: &mut Canvas, pen: &Pen, cell: Cell, next: Option<Cell>, colour: Colour) {
    if let Some(way) = next.map(|next| next.centre() - cell.centre()) {
        pen.chevron(canvas, cell.centre() + 0.08 * way, 0.14 * way, 0.045, colour);
    }
}

/// Draws the legend at the top right.
pub fn legend(frame: &mut Frame) {
    let rect = Rect::new(vec2(frame.size().x as f32 / frame.scale() - MARGIN - 150.0, MARGIN), vec2(150.0, 96.0));
    ui::panel(frame, rect, 1.0);
    let at = |row: usize| rect.min + vec2(20.0, 18.0 + 20.0 * row as f32);
    for (row, name) in ["route", "slot", "breadcrumb", "waypoint"].into_iter().enumerate() {
        frame.text(name, at(row) + Vec2::X * 18.0, TextStyle::new(13.0, PAPER).anchor(vec2(0.0, 0.5)));
    }
    frame.line(at(0) - Vec2::X * 8.0, at(0) + Vec2::X * 8.0, 4.0, BLUE);
    frame.circle(at(1), 6.5, Paint::outline(CYAN, 2.0));
    [-5.0, 5.0].into_iter().for_each(|side| frame.line(at(2) + Vec2::X * 3.0, at(2) + vec2(-2.0, side), 1.6, GOLD));
    frame.line(at(3) - Vec2::X * 8.0, at(3) + Vec2::X * 6.0, 1.6, RED);
    frame.circle(at(3) + Vec2::X * 6.0, 3.0, RED);
}
