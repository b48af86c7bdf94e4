//! The program's own types of event. `scripts/new-event` adds one.

mod play_event;
