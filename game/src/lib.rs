//! Tile games on the Fogline engine.
//!
//! [`nav`] and [`sim`] know nothing of windows or files. Another game can take them alone, with
//! `default-features = false`; the rest is the `program` feature, and no part of the API, even where it is public for
//! the program's own tests.

pub mod nav;
pub mod sim;

#[cfg(feature = "program")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "program")]
mod events;
#[cfg(feature = "program")]
mod games;
#[cfg(feature = "program")]
mod json_lines;
#[cfg(feature = "program")]
mod maps;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod pan_zoom;
#[cfg(feature = "program")]
mod procgen;
#[cfg(feature = "program")]
mod save;
#[cfg(feature = "program")]
mod ui;
#[cfg(feature = "program")]
mod viewer;
