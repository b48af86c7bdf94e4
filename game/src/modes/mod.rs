//! The games. Each has rules, which know no GPU, and a view, which changes no state.

mod army;
pub mod war;

/// Which game to play.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Find the flags in the fog of war, against the clock
    #[default]
    War,
    /// March an army about in formation, and put obstacles in its way
    March,
}
