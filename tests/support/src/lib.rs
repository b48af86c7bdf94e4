//! Helpers that the tests of several crates share. Only the feature `engine` brings in wgpu and winit.
#![allow(missing_docs, clippy::new_without_default)]

#[cfg(feature = "program")]
pub mod browser;
#[cfg(feature = "program")]
pub mod desktop;
#[cfg(feature = "engine")]
pub mod drawing;
pub mod folder;
pub mod maps;
pub mod pictures;
#[cfg(feature = "program")]
pub mod program;
// Included as source, so that the engine's tests do not depend on the games.
#[path = "../../../game/src/sim/random.rs"]
pub mod random;
#[cfg(feature = "program")]
pub mod server;
#[cfg(feature = "program")]
pub mod site;
#[cfg(feature = "world")]
pub mod stage;
pub mod traces;
pub mod wang;

pub use random::Random;
