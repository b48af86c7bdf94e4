//! What all games with an army share: the mouse's gestures, the selection, the formations' buttons, marks and the minimap.

mod gestures;
mod minimap;
mod pen;
mod selection;
pub mod tools;

pub use gestures::{Gesture, Gestures, LONG_PRESS_HINT, PINCH_HINT, Pointing, TOUCH_HINTS};
pub use minimap::Minimap;
pub use pen::Pen;
pub use selection::{Pickable, Selection, unit_at};
