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

/// Which game to play.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Find the flags in the fog of war, against the clock
    #[default]
    War,
    /// March an army about in formation, and put obstacles in its way
    March,
    /// Freeze a flock of penguins before they thaw each other
    Tag,
    /// A platform game in the outback, or with --map any game that is made in Tiled
    Quest,
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["war", "march", "tag", "quest"][self as usize]
    }
}
