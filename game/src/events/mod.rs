//! The program's own types of event. `scripts/new-event` adds one.

pub mod play_event;
