//! The fixed time step of all rules.

/// How many ticks of a game's rules run in a second.
pub const TICKS_PER_SECOND: u32 = 60;
