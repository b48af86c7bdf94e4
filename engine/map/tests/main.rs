//! Integration tests of `fogline-map`. They are one binary, to link once.

mod animations;
mod dialects;
mod files;
mod geometry;
mod live;
mod reading;
mod saving;
mod sight;
mod terrain;
mod walls;
