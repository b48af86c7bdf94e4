//! Procedural generation of the built-in maps, art and sound, each from a seed.

pub mod art;
pub mod land;
pub mod noise;
