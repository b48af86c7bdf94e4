//! The games. Each has rules, which know no GPU, and a view, which changes no state.

pub mod war;

/// Which game to play.
#[derive(Clone, Copy, Default, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Find the flags in the fog of war, against the clock
    #[default]
    War,
}
