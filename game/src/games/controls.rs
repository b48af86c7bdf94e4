//! The actions that several games share.

use fogline_engine::{Key, Pad, Switch, Way};

use crate::ui::Action;

/// Esc opens the menu too, and cannot be bound anew.
pub const MENU: Action = Action::new("menu", "Menu", &[Switch::Letter('p'), Switch::Pad(Pad::Start)]);
pub const SAVE: Action = Action::new("save", "Save", &[Switch::Key(Key::F5)]);
pub const QUIT: Action = Action::new("quit", "Save and quit", &[Switch::Letter('q')]);
/// Every game has these, besides those that it lists.
pub const COMMON: [Action; 3] = [MENU, SAVE, QUIT];

/// For a game whose session [may be left](super::Session::may_be_left).
pub const NEXT_MAP: Action = Action::new("next_map", "Next map", &[Switch::Letter('n')]);

/// For a game with a [`PanZoom`](crate::pan_zoom::PanZoom) camera.
pub const SCROLL: [Action; 4] = [
    Action::new("scroll_left", "Scroll left", &Way::Left.switches()),
    Action::new("scroll_right", "Scroll right", &Way::Right.switches()),
    Action::new("scroll_up", "Scroll up", &Way::Up.switches()),
    Action::new("scroll_down", "Scroll down", &Way::Down.switches()),
];

/// The usual keys for running one way: one of WASD, and the cursor key, the D-pad and the stick.
pub const fn running(key: Key, way: Way) -> [Switch; 4] {
    let [cursor_key, cross, stick] = way.switches();
    [Switch::Key(key), cursor_key, cross, stick]
}
