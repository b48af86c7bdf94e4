//! The built-in events. Each registers itself.

mod actors;
mod flow;
mod maps;
mod motion;
mod sound;
mod switches;

pub(crate) use sound::Sounds;
