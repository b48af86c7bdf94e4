//! The games. Each has rules, which know no GPU, and a view, which changes no state.

mod army;
mod desk;
mod gait;
mod ground;
mod play;
pub mod quest;
mod recorder;
mod saver;
mod shell;
mod simulation;
pub mod tag;
pub mod war;

pub use desk::{Desk, Film, Setup};
pub use play::Round;
pub use saver::Snapshot;
pub use shell::{Session, Shell};
pub use simulation::{OnScene, Simulation};
