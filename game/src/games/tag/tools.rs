//! Tag's actions, their buttons, and its key lines.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Key, Pad, Switch, Way};

use crate::games::controls::running;
use crate::ui::{Action, Hint, Icon, Tool};

pub const RUN: [Action; 4] = [
    Action::new("left", "Run left", &running(Key::KeyA, Way::Left)),
    Action::new("right", "Run right", &running(Key::KeyD, Way::Right)),
    Action::new("up", "Run up", &running(Key::KeyW, Way::Up)),
    Action::new("down", "Run down", &running(Key::KeyS, Way::Down)),
];
// The digits are bound by place, since some layouts need Shift to type them.
pub const HIDE_AND_SEEK: Action = Action::new("hide_and_seek", "Hide & Seek", &[Switch::Key(Key::Digit1)]);
pub const PATHS: Action = Action::new("path_finding", "Path-finding", &[Switch::Key(Key::Digit2)]);
/// Many desktops take Alt+click for themselves.
pub const MUSHROOM: Action = Action::new("mushroom", "Mushroom", &[Switch::Letter('x')]);
pub const SPOT: Action = Action::new("spot", "Hiding spot", &[Switch::Letter('h')]);
pub const CAMERA: Action = Action::new("camera", "Camera", &[Switch::Letter('c'), Switch::Pad(Pad::North)]);
pub const OVERLAY: Action = Action::new("overlay", "Overlay", &[Switch::Letter('o')]);

pub const ACTIONS: [Action; 6] = [HIDE_AND_SEEK, PATHS, MUSHROOM, SPOT, CAMERA, OVERLAY];

pub const FIXED_CONTROLS: [(&str, &str); 4] = [
    ("Right click; hold it to lead the way", "Run there"),
    ("Click", "Set the path-finding's target"),
    ("Alt+click", "Place or remove a mushroom"),
    ("Shift+click", "Place or remove a hiding spot"),
];

pub const HIDING_HINTS: [Hint; 6] = [
    Hint::Ways(RUN, "run"),
    Hint::Fixed("Right click", "run there"),
    Hint::Key(CAMERA, "camera"),
    Hint::Fixed("Shift+click", "hiding spot"),
    Hint::Fixed("Alt+click", "mushroom"),
    Hint::Touch("Tap or hold", "run there"),
];
pub const PATH_HINTS: [Hint; 3] =
    [Hint::Fixed("Click", "target"), Hint::Touch("Tap", "target"), Hint::Fixed("Alt+click", "mushroom")];

pub const TOOLS: [Tool; 6] = [
    Tool { action: HIDE_AND_SEEK, icon: snowflake },
    Tool { action: PATHS, icon: |icon| icon.route() },
    Tool { action: MUSHROOM, icon: mushroom },
    Tool { action: SPOT, icon: rings },
    Tool { action: CAMERA, icon: camera },
    Tool { action: OVERLAY, icon: cells },
];

fn snowflake(icon: Icon) {
    for arm in [vec2(0.0, 10.0), vec2(8.7, 5.0), vec2(8.7, -5.0)] {
        icon.line(-arm, arm, 2.2);
    }
}

fn mushroom(icon: Icon) {
    icon.slab(vec2(0.0, -4.0), vec2(22.0, 11.0), 5.5);
    icon.slab(vec2(0.0, 5.0), vec2(7.0, 11.0), 2.0);
}

fn rings(icon: Icon) {
    icon.ring(Vec2::ZERO, 10.0, 2.2);
    icon.ring(Vec2::ZERO, 5.0, 2.2);
}

fn camera(icon: Icon) {
    icon.slab(vec2(-3.0, 0.0), vec2(17.0, 14.0), 3.0);
    icon.slab(vec2(9.0, 0.0), vec2(4.0, 10.0), 1.0);
}

fn cells(icon: Icon) {
    for offset in [vec2(-5.0, -5.0), vec2(5.0, -5.0), vec2(-5.0, 5.0), vec2(5.0, 5.0)] {
        icon.slab(offset, Vec2::splat(8.0), 1.0);
    }
}
