//! The formations' debug overlay: routes, slots, flow fields (breadcrumbs) and waypoints.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Cell, Colour, Frame};

use crate::games::army::Pen;
use crate::games::war::{Board, Plans};
use crate::sim::{Activity, World};
use crate::ui::{BLUE, GOLD, Hud, PAPER, Place, RED, legend_row};

const CYAN: Colour = Colour::hex(0x6ff0e6);
/// Breadcrumbs are shown this far along each detour, and for at most this many.
const TRAIL: usize = 32;
const MOST_TRAILS: usize = 200;

pub fn draw(canvas: &mut Canvas, pen: &Pen, board: &Board, world: &World, plans: &Plans) {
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
                pen.line_from(canvas, board.position(member.unit()), waypoint, 0.05, RED);
                pen.dot(canvas, waypoint, 0.08, RED);
            }
        }
    }
    for &id in &plans.walkers {
        if let Some(next) = world.units()[id].route().next() {
            pen.line_from(canvas, board.position(id), world.costs().lattice().ground_centre(next), 0.05, RED);
        }
    }
}

fn crumb(canvas: &mut Canvas, pen: &Pen, cell: Cell, next: Option<Cell>, colour: Colour) {
    if let Some(way) = next.map(|next| next.centre() - cell.centre()) {
        pen.chevron(canvas, cell.centre() + 0.08 * way, 0.14 * way, 0.045, colour);
    }
}

pub fn legend(frame: &mut Frame, hud: &mut Hud) {
    hud.panel(frame, "legend", Place::TopRight, |ui| {
        legend_row(ui, "route", "", |icon| icon.coloured(BLUE).line(vec2(-8.0, 0.0), vec2(8.0, 0.0), 4.0));
        legend_row(ui, "slot", "", |icon| icon.coloured(CYAN).ring(Vec2::ZERO, 7.0, 2.0));
        legend_row(ui, "breadcrumb", "", |icon| {
            for side in [-5.0, 5.0] {
                icon.coloured(GOLD).line(vec2(3.0, 0.0), vec2(-2.0, side), 1.6);
            }
        });
        legend_row(ui, "waypoint", "", |icon| {
            icon.coloured(RED).line(vec2(-8.0, 0.0), vec2(6.0, 0.0), 1.6);
            icon.coloured(RED).dot(vec2(6.0, 0.0), 3.0);
        });
    });
}
