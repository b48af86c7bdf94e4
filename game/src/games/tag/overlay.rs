//! The agents' debug overlay: their A* searches, routes and fields of view.

use fogline_engine::glam::Vec2;
use fogline_engine::{Canvas, Cell, Colour, Lattice, Paint};

use super::Field;
use super::rules::{AgentState, Drive, SIGHT, Tag, Variant, is_in_sight};
use crate::ui::{INK, PAPER};

pub const SEARCHED: Colour = Colour::hex(0xe9b93a);
pub const ROUTE: Colour = Colour::hex(0x5e5e70);
pub const STRING_PULLED: Colour = Colour::hex(0x1e3180);
pub const WATCHED: Colour = Colour::hex(0xf0503c);
/// The sight of more agents than this would be a blur.
const MOST_WATCHERS: usize = 24;

pub fn draw(canvas: &mut Canvas, tag: &Tag, field: &Field) {
    let (layout, cell) = (field.layout(), field.ground.cell);
    let tint = |canvas: &mut Canvas, mut cells: Vec<Cell>, colour: Colour| {
        cells.sort_unstable();
        cells.dedup();
        cells.into_iter().for_each(|at| field.ground.fill(canvas, at, colour));
    };
    let polyline = |canvas: &mut Canvas, corners: &mut dyn Iterator<Item = Vec2>| {
        corners.map(|corner| layout.to_world(corner)).reduce(|from, to| {
            canvas.line(from, to, 0.11 * cell, STRING_PULLED);
            canvas.circle(to, 0.2 * cell, STRING_PULLED);
            to
        });
    };
    if tag.variant == Variant::Paths {
        tint(canvas, tag.plans().flat_map(|plan| &plan.searched).copied().collect(), SEARCHED.faded(0.5));
        for &[from, to] in tag.plans().flat_map(|plan| plan.route.array_windows()) {
            canvas.line(layout.centre(from), layout.centre(to), 0.05 * cell, ROUTE);
            canvas.circle(layout.centre(to), 0.12 * cell, ROUTE);
        }
        return tag.plans().for_each(|plan| polyline(canvas, &mut plan.string_pulled.iter().copied()));
    }
    let watchers = || tag.agents.iter().filter(|agent| agent.state != AgentState::Frozen).take(MOST_WATCHERS);
    let watched = watchers().flat_map(|agent| {
        let sees = |at: &Cell| is_in_sight(tag.costs(), agent.walker.position(), at.centre(), SIGHT);
        Lattice::Square.disc(agent.walker.cell(), SIGHT as u16 + 2).filter(sees)
    });
    tint(canvas, watched.collect(), WATCHED.faded(0.2));
    for walker in watchers().map(|agent| &agent.walker) {
        polyline(canvas, &mut walker.waypoints.iter().copied().chain([walker.position()]).rev());
    }
}

/// Where the agents, or the player, have been sent.
pub fn target(canvas: &mut Canvas, tag: &Tag, field: &Field) {
    let target = match (tag.variant, tag.player.as_ref().map(|player| player.drive)) {
        (Variant::HideAndSeek, Some(Drive::To(cell))) => Some(cell),
        _ => tag.target,
    };
    if let Some(centre) = target.map(|cell| field.layout().centre(cell)) {
        let radius = field.ground.cell * (0.48 + 0.04 * (6.0 * field.seconds).sin() as f32);
        for (share, colour) in [(1.0, INK), (0.85, PAPER), (0.65, WATCHED), (0.42, PAPER), (0.22, WATCHED)] {
            canvas.circle(centre, share * radius, Paint::fill(colour));
        }
    }
}
