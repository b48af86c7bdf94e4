//! The war game's marks on the minimap: rumours, routes, flags and units.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Canvas, Colour, Paint, Rect};

use super::rules::RUMOUR_RADIUS;
use super::{Board, Plans, War};
use crate::games::army::Minimap;
use crate::ui::{BLUE, GOLD, INK, PAPER, RED};

const MOST_DOTS: usize = 1000;

/// `in_view` is the part of the world that the camera shows.
pub fn mark(canvas: &mut Canvas, minimap: Minimap, war: &War, board: &Board, plans: &Plans, in_view: Rect) {
    let (place, layout) = (|world: Vec2| minimap.place(world), board.layout());
    let (whole, radius) =
        (minimap.area(board.ground.visuals.frame), minimap.length(RUMOUR_RADIUS * board.cell).clamp(3.0, 14.0));
    for rumour in war.rumours() {
        let inside = place(layout.to_world(rumour)).max(whole.min + radius).min(whole.max - radius);
        canvas.circle(inside, radius, GOLD.faded(0.15));
        canvas.circle(inside, radius, Paint::outline(GOLD, 1.2));
    }
    let world = war.world();
    let alone = plans.walkers.iter().flat_map(|&id| world.units()[id].route());
    let marching = plans.formations.iter().flat_map(|&(index, _)| world.formations()[index].route());
    for ground in alone.map(|cell| layout.lattice().ground_centre(cell)).chain(marching) {
        canvas.circle(place(layout.to_world(ground)), 0.7, PAPER);
    }
    for bearing in &plans.bearings {
        let to = place(layout.to_world(bearing.to));
        canvas.line(place(bearing.from), to, 1.0, GOLD.faded(0.6));
        canvas.circle(to, 1.6, GOLD);
    }
    for flag in war.flags().iter().filter(|flag| board.shows(war, flag.cell)) {
        let foot = place(layout.centre(flag.cell));
        let cloth = Rect::new(foot - vec2(0.0, 9.0), vec2(7.0, 5.0));
        canvas.rect(cloth.grown(1.0), INK);
        canvas.rect(cloth, if flag.taken { BLUE } else { RED });
        canvas.line(foot, cloth.min, 1.2, PAPER);
    }
    canvas.rect(minimap.area(in_view), Paint::outline(PAPER.faded(0.8), 1.0));
    // A large army is one patch, which some of its units are enough to draw.
    let count = war.world().units().len();
    let dot = if count == 1 { 2.7 } else { 1.3 };
    for (radius, colour) in [(dot + 1.3, INK), (dot, Colour::WHITE)] {
        board.positions().step_by(count / MOST_DOTS + 1).for_each(|at| canvas.circle(place(at), radius, colour));
    }
}
