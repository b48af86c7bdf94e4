//! What the games keep in files: scenes (saved games), and scenarios (scripts and recordings).

pub mod scenario;
pub mod scene;
pub mod slot;
