//! The actions that any army has, and their buttons.

use fogline_engine::Switch::Letter;
use fogline_engine::glam::Vec2;

use crate::sim::{Ranks, Shape};
use crate::ui::{Action, Icon, Tool};

pub const STOP: Action = Action::new("stop", "Stop", &[Letter('s')]);
pub const STOP_TOOL: Tool = Tool { action: STOP, icon: |icon| icon.slab(Vec2::ZERO, Vec2::splat(15.0), 2.0) };

/// In the order of [`Shape::ALL`].
pub const SHAPE_TOOLS: [Tool; 5] = [
    Tool { action: Action::new("block", "Block", &[Letter('b')]), icon: |icon| ranks(icon, Shape::Block, 16, 4) },
    Tool { action: Action::new("line", "Line", &[Letter('l')]), icon: |icon| ranks(icon, Shape::Line, 14, 7) },
    Tool { action: Action::new("column", "Column", &[Letter('c')]), icon: |icon| ranks(icon, Shape::Column, 10, 2) },
    Tool { action: Action::new("wedge", "Wedge", &[Letter('w')]), icon: |icon| ranks(icon, Shape::Wedge, 10, 4) },
    Tool { action: Action::new("loose", "Loose", &[Letter('o')]), icon: |icon| ranks(icon, Shape::Loose, 12, 3) },
];

/// The formation that an action orders, if it orders one.
pub fn shape_of(action: Action) -> Option<Shape> {
    SHAPE_TOOLS.iter().position(|tool| tool.action == action).map(|index| Shape::ALL[index].0)
}

fn ranks(icon: Icon, shape: Shape, count: usize, files: u32) {
    for at in Ranks::new(shape, count, Some(files)).placed(Vec2::ZERO, Vec2::NEG_Y) {
        icon.dot(4.6 * at, 1.9);
    }
}
