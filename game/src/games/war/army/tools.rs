//! The actions for commanding an army, and their buttons.

use fogline_engine::Switch::Letter;
use fogline_engine::glam::vec2;

use crate::games::army::tools::{SHAPE_TOOLS, STOP_TOOL};
use crate::ui::{Action, Icon, Tool, actions_of};

/// Many desktops take Alt+click for themselves.
pub const OBSTACLE: Action = Action::new("obstacle", "Obstacle", &[Letter('x')]);
pub const OVERLAY: Action = Action::new("overlay", "Overlay", &[Letter('o')]);

pub const ACTIONS: [Action; 7] = actions_of(TOOLS);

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
    SHAPE_TOOLS[0],
    SHAPE_TOOLS[1],
    SHAPE_TOOLS[2],
    SHAPE_TOOLS[3],
    STOP_TOOL,
    Tool { action: OBSTACLE, icon: boulders },
    Tool { action: OVERLAY, icon: |icon| icon.route() },
];

fn boulders(icon: Icon) {
    for (offset, radius) in [(vec2(-6.5, 4.5), 5.0), (vec2(5.5, 3.5), 6.0), (vec2(-1.5, -4.5), 5.0)] {
        icon.dot(offset, radius);
    }
}
