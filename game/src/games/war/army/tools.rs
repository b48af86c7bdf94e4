//! The actions for commanding an army, and their buttons.

use fogline_engine::Switch::Letter;
use fogline_engine::glam::{Vec2, vec2};

use crate::sim::{Ranks, Shape};
use crate::ui::{Action, Icon, Tool};

const BLOCK: Action = Action::new("block", "Block", &[Letter('b')]);
const LINE: Action = Action::new("line", "Line", &[Letter('l')]);
const COLUMN: Action = Action::new("column", "Column", &[Letter('c')]);
const WEDGE: Action = Action::new("wedge", "Wedge", &[Letter('w')]);
pub const STOP: Action = Action::new("stop", "Stop", &[Letter('s')]);
/// Many desktops take Alt+click for themselves.
pub const OBSTACLE: Action = Action::new("obstacle", "Obstacle", &[Letter('x')]);
pub const OVERLAY: Action = Action::new("overlay", "Overlay", &[Letter('o')]);

pub const ACTIONS: [Action; 7] = [BLOCK, LINE, COLUMN, WEDGE, STOP, OBSTACLE, OVERLAY];

pub const FIXED_CONTROLS: [(&str, &str); 10] = [
    ("Click or drag; with Shift, add", "Select"),
    ("Double click", "Select all of a kind"),
    ("Ctrl+A", "Select everyone"),
    ("Ctrl+1 … Ctrl+0", "Make a group"),
    ("1 … 0; twice to look at it", "Select a group"),
    ("Right click; with Shift, queue", "March there"),
    ("Right drag", "Set the width and the facing"),
    ("Alt+click", "Place or remove an obstacle"),
    ("Middle drag; click on the minimap", "Move the camera"),
    ("Wheel", "Zoom"),
];

pub const TOOLS: [Tool; 7] = [
    Tool { action: BLOCK, icon: |icon| ranks(icon, Shape::Block, 16, 4) },
    Tool { action: LINE, icon: |icon| ranks(icon, Shape::Line, 14, 7) },
    Tool { action: COLUMN, icon: |icon| ranks(icon, Shape::Column, 10, 2) },
    Tool { action: WEDGE, icon: |icon| ranks(icon, Shape::Wedge, 10, 4) },
    Tool { action: STOP, icon: |icon| icon.slab(Vec2::ZERO, Vec2::splat(15.0), 2.0) },
    Tool { action: OBSTACLE, icon: boulders },
    Tool { action: OVERLAY, icon: |icon| icon.route() },
];

/// The formation that an action orders, if it orders one.
pub fn shape_of(action: Action) -> Option<Shape> {
    let shapes = [(BLOCK, Shape::Block), (LINE, Shape::Line), (COLUMN, Shape::Column), (WEDGE, Shape::Wedge)];
    shapes.into_iter().find(|&(own, _)| own == action).map(|(_, shape)| shape)
}

fn ranks(icon: Icon, shape: Shape, count: usize, files: u32) {
    for at in Ranks::new(shape, count, Some(files)).placed(Vec2::ZERO, Vec2::NEG_Y) {
        icon.dot(4.6 * at, 1.9);
    }
}

fn boulders(icon: Icon) {
    for (offset, radius) in [(vec2(-6.5, 4.5), 5.0), (vec2(5.5, 3.5), 6.0), (vec2(-1.5, -4.5), 5.0)] {
        icon.dot(offset, radius);
    }
}
