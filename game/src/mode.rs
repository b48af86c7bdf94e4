//! The names of the games.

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
