//! Integration tests of `fogline-map`. They are one binary, to link once.

mod dialects;
mod files;
mod geometry;
mod reading;
mod saving;
mod sight;
mod terrain;
mod walls;
