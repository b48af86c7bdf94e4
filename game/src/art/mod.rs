//! The generator of all the game's art. Everything is painted with one palette and lit from the upper left.

mod figures;
mod ground;
mod landscape;
mod model;
mod noise;
mod palette;
mod scenery;
mod tiles;

pub use figures::{Banner, FEET, Pose, banners, pikeman, rider};
pub use landscape::landscape;
pub use noise::Noise;
pub use scenery::{obstacle, planks};
pub use tiles::{bench_tiles, plain_tile_for, plain_tiles};

/// The side of a cell, in pixels, that the art is made for.
pub const CELL: u32 = 32;
