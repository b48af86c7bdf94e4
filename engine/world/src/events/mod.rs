//! The built-in events. Each registers itself.

mod flow;
mod life;
mod maps;
mod motion;
mod sound;

pub(crate) use sound::Sounds;
