//! Units that walk a map under fog of war, one tick at a time.
//!
//! Nothing here reads a clock or calls a platform's `sin`, so the same commands give the same states everywhere.
//! Positions are on the ground of the map's [`Lattice`](fogline_engine::map::Lattice), which is measured in cells.

mod random;
mod unit;
mod world;

pub use random::{Digest, Random};
pub use unit::Unit;
pub use world::{Command, Refused, SIGHT, World};
