//! The keys of `war` and `march` that give no orders, and their key lines.

use fogline_engine::{Key, Switch};

use crate::games::army::{LONG_PRESS_HINT, PINCH_HINT};
use crate::games::controls::{SAVE, SCROLL};
use crate::ui::{Action, Hint};

pub const FOLLOW: Action = Action::new("follow", "Follow the selection", &[Switch::Key(Key::Space)]);
pub const WEIGHTS: Action = Action::new("weights", "Show the weights", &[Switch::Key(Key::F1)]);
pub const FOG: Action = Action::new("fog", "Switch the fog", &[Switch::Key(Key::F2)]);
pub const VIEW: [Action; 3] = [FOLLOW, WEIGHTS, FOG];

pub const FOR_A_RIDER: [(&str, &str); 4] = [
    ("Right click, on the map or the minimap", "Ride there"),
    ("Middle drag; click on the minimap", "Move the camera"),
    ("Wheel", "Zoom"),
    ("Alt+click", "Place or remove an obstacle"),
];

/// With the most useful first.
pub const RIDER_HINTS: [Hint; 11] = [
    Hint::Fixed("Right click", "move"),
    Hint::Ways(SCROLL, "scroll"),
    Hint::Fixed("Wheel", "zoom"),
    Hint::Key(FOLLOW, "follow"),
    Hint::Key(WEIGHTS, "weights"),
    Hint::Key(FOG, "fog"),
    Hint::Key(SAVE, "save"),
    Hint::Fixed("F3", "profiler"),
    Hint::Fixed("F11", "full screen"),
    LONG_PRESS_HINT,
    PINCH_HINT,
];

pub const ARMY_HINTS: [Hint; 11] = [
    Hint::Fixed("Drag", "select"),
    Hint::Fixed("Right click", "move"),
    Hint::Fixed("Right drag", "face"),
    Hint::Ways(SCROLL, "scroll"),
    Hint::Fixed("Shift", "add, queue"),
    Hint::Fixed("Ctrl+A", "all"),
    Hint::Fixed("Ctrl+1", "group"),
    Hint::Key(FOLLOW, "follow"),
    Hint::Fixed("Alt+click", "obstacle"),
    Hint::Key(FOG, "fog"),
    Hint::Fixed("F3", "profiler"),
];
